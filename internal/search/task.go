package search

import (
	"context"
	"fmt"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/work/task"
	"github.com/agent-history/agent-history/model"
)

// toldTasks is how many results are told how their task ended. Nobody reads further.
const toldTasks = 20

// A Task is the piece of work that a result belongs to.
type Task struct {
	Sessions int         `json:"sessions"`
	Ending   task.Ending `json:"ending"`
}

// AddTasks says of the first results how their tasks ended. It leaves out the sessions
// that only a team's server has.
func (r *Result) AddTasks(ctx context.Context, ix *index.Index, remote bool) error {
	var sessions []model.Session
	told := r.Results[:min(len(r.Results), toldTasks)]
	for i := range told {
		if !remote || told[i].Machine == "" {
			sessions = append(sessions, told[i].session)
		}
	}
	tasks, err := task.Group(ctx, ix, sessions)
	if err != nil {
		return err
	}
	endings := map[string]task.Ending{} // by the latest session
	for i := range told {
		at := slices.IndexFunc(tasks, func(t task.Task) bool { return t.Holds(&told[i].session) })
		if at < 0 {
			continue
		}
		t := tasks[at].Around(&told[i].session)
		ending, known := endings[t.Latest().ID]
		if !known {
			if ending, err = task.EndOf(ctx, ix, &t); err != nil {
				return err
			}
			endings[ending.SessionID] = ending
		}
		told[i].Task = &Task{Sessions: len(t.Sessions), Ending: ending}
	}
	return nil
}

// TaskLine says where the result's work went on and how it ended, or is empty.
func (f *Found) TaskLine() string {
	if f.Task == nil {
		return ""
	}
	how, latest := f.Task.Ending.String(), f.Task.Ending.SessionID
	switch {
	case latest != f.SessionID && how != "":
		return fmt.Sprintf("continued in %s, and ended: %s", terminal.ShortID(latest), how)
	case latest != f.SessionID:
		return "continued in " + terminal.ShortID(latest)
	case how != "":
		return "ended: " + how
	}
	return ""
}
