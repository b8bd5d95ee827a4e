package graph

import (
	"cmp"
	"context"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/internal/work/task"
	"github.com/agent-history/agent-history/model"
)

// A Task is a piece of work that had to do with a node.
type Task struct {
	Origin          // its session that had most to do with it
	Pointer         // where
	Request  string `json:"request,omitempty"` // what was asked for there, unless the title says it
	Commit   string `json:"commit,omitempty"`  // for a path: the subject of the commit that followed
	Sessions int    `json:"sessions"`          // in the task
	Outcome  string `json:"outcome,omitempty"` // how it ended

	session model.Session
	weight  float64
}

// candidateTasks returns a task for each session of a hub, whose episodes are in order of weight.
func (h *hub) candidateTasks(q *query) (tasks []Task) {
	for _, e := range h.episodes {
		if i := slices.IndexFunc(tasks, func(t Task) bool { return t.SessionID == e.work.ID }); i >= 0 {
			tasks[i].weight += e.weight
			continue
		}
		t := Task{Pointer: e.at.Pointer, Request: laterRequest(e.request), session: *e.work.Session, weight: e.weight}
		if q.isIn(e.work.Title) {
			t.Request = ""
		}
		st := e.work.Step(e.at.Pointer)
		if t.Origin = originOf(e.work.Session, st.Time); h.Kind == Path {
			if commit := newCommitFinder(e.work).after(st.At, h.Name); commit != nil {
				t.Commit = commit.Subject
			}
		}
		tasks = append(tasks, t)
	}
	return tasks
}

// laterRequest returns a request's words if it is not the session's first, which the title
// has, and says enough to stand alone.
func laterRequest(r work.Request) string {
	const fewestWords = 4 // that are no stop words
	if r.Prompt == nil || r.Prompt.Turn <= 1 {
		return ""
	}
	text := plain.Line(speech.Own(r.Prompt.Headline()), quoteSize)
	if len(slices.DeleteFunc(prose.Words(text), prose.IsStop)) < fewestWords {
		return ""
	}
	return text
}

// settleTasks turns e's candidates into the few tasks that were most about it: the latest
// first, but for a topic the closest.
func (e *Entry) settleTasks(ctx context.Context, ix *index.Index) error {
	const passing = 0.2 // with less than this share of the best task's weight, one only touched on it
	sessions := make([]model.Session, len(e.Tasks))
	for i := range e.Tasks {
		sessions[i] = e.Tasks[i].session
	}
	whole, err := task.Group(ctx, ix, sessions)
	if err != nil {
		return err
	}
	tasks := make([]Task, len(whole))
	for i := range whole {
		for _, candidate := range e.Tasks {
			switch {
			case !whole[i].Holds(&candidate.session):
			case tasks[i].SessionID == "":
				tasks[i] = candidate
			default:
				tasks[i].weight += candidate.weight
			}
		}
	}
	slices.SortStableFunc(tasks, func(a, b Task) int { return cmp.Compare(b.weight, a.weight) })
	tasks = slices.CompactFunc(tasks, func(a, b Task) bool { return a.Title+a.Request+a.Commit == b.Title+b.Request+b.Commit })
	e.Tasks = nil
	for _, t := range tasks[:min(len(tasks), mostLeads)] {
		if (e.Kind == Topic || e.Kind == Command) && t.weight < passing*tasks[0].weight {
			break
		}
		its := whole[slices.IndexFunc(whole, func(w task.Task) bool { return w.Holds(&t.session) })].Around(&t.session)
		ending, err := task.EndOf(ctx, ix, &its)
		if err != nil {
			return err
		}
		t.Sessions, t.Outcome = len(its.Sessions), ending.String()
		e.Tasks = append(e.Tasks, t)
	}
	if e.Kind != Topic {
		slices.SortStableFunc(e.Tasks, func(a, b Task) int { return b.Time.Compare(a.Time) })
	}
	return nil
}
