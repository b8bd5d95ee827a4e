// Package handoff says where work stands: to the next agent in a [Brief], and to
// the same agent after a compaction in a [Checkpoint].
//
//	work.Session ── Of ──▶ Facts ─┬─ Brief.Compose
//	                              ├─ Checkpoint
//	                              └─ SummaryNote
//
// Everything follows from events, so the same history gives the same text.
// The texts are not framed: whoever hands one to an agent does that.
package handoff

import (
	"context"
	"slices"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// Facts are what one session's events say about the state of its work.
type Facts struct {
	SessionID string       `json:"session_id"`
	Source    model.Source `json:"source"`
	Project   string       `json:"project"`
	Root      string       `json:"root"`
	Branch    string       `json:"branch"`
	Ended     time.Time    `json:"ended"`

	Request *Request `json:"last_request,omitempty"` // nil if the user never spoke
	Stop    Stop     `json:"stop"`
	Next    string   `json:"next_step"`

	Goal        string   `json:"goal"`             // what the session set out to do
	Constraints []Quote  `json:"constraints"`      // the user's own sentences, most binding first
	Choices     []Choice `json:"choices"`          // answers to the agent's questions, newest first
	Earlier     []Quote  `json:"earlier_requests"` // newest first

	OpenTodos []string `json:"open_todos"` // those in progress first
	DoneTodos []string `json:"done_todos"`
	Files     []string `json:"files"` // relative to Root, last edited first

	Checks     []Run      `json:"checks"`              // the last test, lint and build, newest first
	Unresolved []Run      `json:"unresolved"`          // failed, and no later pass covers them; newest first
	DeadEnds   []Run      `json:"dead_ends"`           // declined, reverted or given up; newest first
	Corrected  []Run      `json:"corrected,omitempty"` // commands that worked in another form; newest first
	Delivered  []Delivery `json:"delivered"`           // commits, pushes and pull requests, newest first
	Since      *Changes   `json:"since,omitempty"`     // see [Brief.Verify]

	HookChecks  *Quote `json:"hook_checks,omitempty"`  // the kinds that passed in git's hooks, after all others
	PullRequest *Quote `json:"pull_request,omitempty"` // the last that it opened or worked on

	pullRequest int // its number
	goalAt      model.Pointer
	standing    []Quote  // the constraints that are worth a line in a brief
	chosen      []Choice // likewise
	// unchecked says that code was edited and nothing at all was run that could be a
	// check, and untested that nothing was after the last change.
	unchecked, untested bool
	// beganEarlier says that the transcript opens with a summary, so its first request is not the session's.
	beganEarlier bool
	// staleTodos says that a whole request was answered without a look at the list.
	staleTodos bool
}

// A Quote is text from an event.
type Quote struct {
	model.Pointer
	Text string `json:"text"`
	Note string `json:"note,omitempty"` // the circumstance, such as "declining a call"
}

// Of works out the facts of a session.
func Of(session *work.Session) Facts {
	s := session.Standing()
	f := briefFacts(s)
	f.Earlier = earlierRequests(s, f.Request)
	return f
}

// briefFacts works out those that a brief's text shows.
func briefFacts(s *work.Session) Facts {
	f := Facts{SessionID: s.ID, Source: s.Source, Project: s.Project, Root: s.Folder(), Branch: s.Branch, Ended: s.Ended}

	stop := s.Stop()
	f.Request, f.Stop = lastRequest(s, stop.Prompt), stopOf(s, stop)
	f.Goal, f.goalAt = goalOf(s, stop.Prompt)
	if goal := s.Step(f.goalAt); goal != nil {
		f.beganEarlier = work.First(s.Steps[:goal.At], func(st *work.Step) bool { return st.Kind == model.Compaction }) != nil
	}
	f.Choices = choicesOf(s)
	f.addConstraints(s)

	todos, planned := s.Todos()
	f.OpenTodos, f.DoneTodos = sortTodos(todos)
	w := &runs{Session: s, changed: s.LastChange(false), codeChanged: s.LastChange(true), stop: stop}
	w.failures, w.shipping = s.LatestFailures(followedRuns), s.Shipping()
	f.Files = s.Files()
	f.Unresolved = w.unresolved()
	f.DeadEnds, f.Corrected = w.deadEnds(f.Unresolved), w.corrected()
	f.Checks = slices.DeleteFunc(w.checks(), func(r Run) bool { // less what a check of another kind resolved
		return r.Outcome == model.Failed && !slices.ContainsFunc(f.Unresolved, func(u Run) bool { return u.Pointer == r.Pointer })
	})
	f.HookChecks = w.hookChecks()
	f.PullRequest, f.pullRequest = w.pullRequest()
	f.Delivered = w.delivered(f.PullRequest != nil)
	edited := w.codeChanged != nil && w.codeChanged.File != ""
	f.unchecked = edited && work.First(s.Steps, w.mayHaveChecked) == nil
	f.untested = edited && work.First(s.Steps[w.codeChanged.At:], w.mayHaveChecked) == nil

	f.staleTodos = planned != nil && answeredSince(s, planned)
	f.chosen = f.openChoices(w)
	f.Next = f.nextStep(planned)
	return f
}

// Read returns the facts of an indexed session.
func Read(ctx context.Context, ix *index.Index, session model.Session) (Facts, error) {
	s, err := work.Load(ctx, ix, session)
	if err != nil {
		return Facts{}, err
	}
	f := Of(s)
	return f, s.Err()
}

// answeredSince reports whether a request was begun and answered after a step.
func answeredSince(s *work.Session, st *work.Step) bool {
	for r := range s.LatestRequests {
		if r.Steps[0].At <= st.At {
			break
		}
		if r.Conclusion() != nil {
			return true
		}
	}
	return false
}

func sortTodos(todos []model.Todo) (open, done []string) {
	var pending []string
	for _, todo := range todos {
		switch todo.Status {
		case model.InProgress:
			open = append(open, todo.Text)
		case model.Pending:
			pending = append(pending, todo.Text)
		case model.Completed:
			done = append(done, todo.Text)
		}
	}
	return append(open, pending...), done
}
