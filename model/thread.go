package model

import "slices"

// A ThreadID names the main thread of a session, or one of its subagents.
// A subagent's own subagents belong to the same session.
type ThreadID struct {
	Session  string `json:"session_id"`
	Subagent string `json:"subagent,omitempty"` // empty for the main thread
}

// A Record is one step in the growth of a thread. Exactly one of its pointers
// is set.
type Record struct {
	Info   *Info
	Event  *Event
	Result *Result
	Usage  *Usage
}

// A Thread is the work of one agent: the main one, or a subagent.
type Thread struct {
	ThreadID
	Info Info `json:"info"`
	// Inherited is the number of leading events that a fork copied from its
	// parent. They and their usage count there, not here.
	Inherited int     `json:"inherited,omitempty"`
	Events    []Event `json:"events"` // by N, without gaps; they may start after 0
	Usage     []Usage `json:"usage"`

	requests map[uint64]int // index into Usage, by key
	// sourceBegun says that Apply has seen an event which the source still holds.
	// Dropped events before that one are the lost start of the transcript; those
	// after it were cut out, and the agent goes on without them.
	sourceBegun bool
}

// Apply folds one record into the thread. A result for an event that the
// thread does not hold is ignored.
func (t *Thread) Apply(r Record) {
	switch {
	case r.Info != nil:
		t.Info.Merge(*r.Info)
	case r.Event != nil:
		e := *r.Event
		e.Undone = e.Undone || e.Dropped && t.sourceBegun
		t.sourceBegun = t.sourceBegun || !e.Dropped
		t.undo(e.Rewound)
		t.Events = append(t.Events, e)
	case r.Result != nil:
		if e := t.Event(r.Result.N); e != nil && e.Call != nil {
			e.Call.Ending = r.Result.Ending
			e.Text += r.Result.Output
			e.Size += r.Result.Size
		}
	case r.Usage != nil:
		t.use(*r.Usage)
	}
}

// undo marks the last n events, and steps over those that an earlier rewind marked.
func (t *Thread) undo(n int) {
	first := max(len(t.Events)-max(n, 0), 0)
	for i := len(t.Events) - 1; i >= first; i -= 1 + min(max(t.Events[i].Rewound, 0), i) {
		t.Events[i].Undone = true
	}
}

func (t *Thread) use(u Usage) {
	if t.requests == nil { // also in a thread that was loaded, and not built by Apply
		t.requests = make(map[uint64]int, len(t.Usage))
		for i := range t.Usage {
			t.requests[t.Usage[i].Key] = i
		}
	}
	if i, seen := t.requests[u.Key]; seen && u.Key != 0 {
		t.Usage[i].Merge(u)
		return
	}
	t.requests[u.Key] = len(t.Usage)
	t.Usage = append(t.Usage, u)
}

// Event returns [mN], or nil if the thread does not hold it.
func (t *Thread) Event(n int) *Event {
	if len(t.Events) == 0 {
		return nil
	}
	i := n - t.Events[0].N
	if i < 0 || i >= len(t.Events) {
		return nil
	}
	return &t.Events[i]
}

// Own returns the events that happened in this thread and were not inherited.
func (t *Thread) Own() []Event {
	if len(t.Events) == 0 {
		return nil
	}
	return t.Events[min(max(t.Inherited-t.Events[0].N, 0), len(t.Events)):]
}

// OwnUsage returns the requests that this thread made and did not inherit.
// A request is reported after the first event that it produced.
func (t *Thread) OwnUsage() []Usage {
	if t.Inherited == 0 {
		return t.Usage
	}
	i := slices.IndexFunc(t.Usage, func(u Usage) bool { return u.At > t.Inherited })
	if i < 0 {
		return nil
	}
	return t.Usage[i:]
}

// Todos replays the plan events and returns the list as it stands at the end.
func (t *Thread) Todos() []Todo {
	var list []Todo
	for i := range t.Events {
		change := t.Events[i].Todos
		if change == nil || t.Events[i].Undone {
			continue
		}
		if !change.Partial {
			list = slices.Clone(change.Items)
			continue
		}
		for _, item := range change.Items {
			list = updateTodo(list, item)
		}
	}
	return list
}

func updateTodo(list []Todo, item Todo) []Todo {
	i := slices.IndexFunc(list, func(t Todo) bool { return t.ID == item.ID })
	if i < 0 {
		if item.Text == "" {
			return list // an update to an item that another session created
		}
		return append(list, item)
	}
	if item.Text != "" {
		list[i].Text = item.Text
	}
	if item.Status != "" {
		list[i].Status = item.Status
	}
	return list
}

// A Transcript is a session with its threads.
type Transcript struct {
	Session Session `json:"session"`
	// Threads has the main thread first, even if it is empty, and then the
	// subagents by id.
	Threads []*Thread `json:"threads"`
}

// Main returns the main thread.
func (t *Transcript) Main() *Thread { return t.Threads[0] }
