package work

import "github.com/agent-history/agent-history/model"

// Todos returns the main thread's todo list as it stands at the end, and the step
// that last changed it. A subagent may tick off the items that it did not create.
func (s *Session) Todos() (list []model.Todo, changed *Step) {
	var replay model.Thread
	created := map[[2]string]bool{} // by subagent and id
	for i := range s.Steps {
		st := &s.Steps[i]
		if st.Todos == nil || st.Subagent != "" && !st.Todos.Partial {
			continue
		}
		change := model.Todos{Partial: st.Todos.Partial}
		for _, item := range st.Todos.Items {
			key := [2]string{st.Subagent, item.ID}
			created[key] = created[key] || item.Text != ""
			if st.Subagent == "" || !created[key] {
				change.Items = append(change.Items, item)
			}
		}
		if st.Subagent == "" || len(change.Items) > 0 {
			replay.Events, changed = append(replay.Events, model.Event{Todos: &change}), st
		}
	}
	return replay.Todos(), changed
}
