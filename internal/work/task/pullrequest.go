package task

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/internal/work/task/ref"
	"github.com/agent-history/agent-history/model"
)

const (
	// maxReports bounds the outputs that are read for a status, and maxReporters the
	// sessions. What is older has mostly been overtaken.
	maxReports   = 12
	maxReporters = 3
)

// The states of a pull request.
const (
	open        = "open"
	conflicting = "open, with conflicts"
	draft       = "draft"
	merged      = "merged"
	closed      = "closed"
)

// A Status is the last that transcripts show of a pull request. What they do not show is nil.
type Status struct {
	Number  int       `json:"number"`
	State   *Sighting `json:"state,omitempty"`   // open, draft, merged or closed
	Review  *Sighting `json:"review,omitempty"`  // the reviewers' decision
	Threads *Sighting `json:"threads,omitempty"` // whether review threads are open
	CI      *Sighting `json:"ci,omitempty"`
}

// A Sighting is one thing that a command showed.
type Sighting struct {
	Text      string `json:"text"`
	SessionID string `json:"session_id"`
	model.Pointer
	Time time.Time `json:"time,omitzero"`
	// Pushed says that commits were pushed afterwards.
	Pushed bool `json:"pushed_since,omitempty"`

	usual     bool // a reader would assume it
	transient bool // a push usually ends it: it starts CI anew, or resolves conflicts
}

// IsNews reports whether the sighting tells a reader anything.
func (s *Sighting) IsNews() bool { return !s.usual && (!s.Pushed || !s.transient) }

// Sightings returns what is known and still matters.
func (s *Status) Sightings() []*Sighting {
	all := []*Sighting{s.State, s.Review, s.Threads, s.CI}
	if s.State != nil && (s.State.Text == merged || s.State.Text == closed) {
		all = all[:1]
	}
	return slices.DeleteFunc(all, func(seen *Sighting) bool { return seen == nil })
}

// StatusOf returns the status of a pull request, as session s and then the task's
// earlier sessions saw it.
func (t *Task) StatusOf(ctx context.Context, ix *index.Index, number int, s *work.Session) (Status, error) {
	r := statusReader{Status: Status{Number: number}, room: maxReports}
	r.read(s, number == t.PullRequest || t.PullRequest == 0)
	earlier := slices.DeleteFunc(slices.Clone(t.Sessions), func(other model.Session) bool {
		return number != t.PullRequest || other.ID == s.ID || other.Ended.After(s.Ended)
	})
	for _, session := range slices.Backward(earlier[max(len(earlier)-maxReporters+1, 0):]) {
		if r.room == 0 || r.State != nil && r.CI != nil {
			break
		}
		before, err := work.Load(ctx, ix, session)
		if err != nil {
			return r.Status, err
		}
		if r.read(before, true); before.Err() != nil {
			return r.Status, before.Err()
		}
	}
	return r.Status, s.Err()
}

// A statusReader goes back through the commands that ask about a pull request.
type statusReader struct {
	Status
	room   int  // outputs that may yet be read
	pushed bool // by a step that it has gone past
}

// read takes in a session. own says that a command which names no pull request means this one.
func (r *statusReader) read(s *work.Session, own bool) {
	for i := len(s.Steps) - 1; i >= 0 && r.room > 0; i-- {
		st := &s.Steps[i]
		if !st.IsRun() || st.Call.Outcome == model.Rejected {
			continue
		}
		if slices.ContainsFunc(st.Call.Steps, ref.AsksForge) {
			if asking := r.asking(s.Script(st).Commands(), own); len(asking) > 0 {
				r.room--
				r.take(s, st, reportOf(s, st, asking))
			}
		}
		r.pushed = r.pushed || st.Attempts(work.Push) && st.Call.Outcome != model.Failed
		// Before a switch of branches, such a command may have meant another one.
		own = own && !st.Attempts(work.PullRequest) && !slices.Contains(st.Call.Steps, "gh pr checkout")
	}
}

// asking returns the commands that are about the pull request. It returns none if others
// in the script may print the state of something else.
func (r *statusReader) asking(commands []shell.Command, own bool) (asking []shell.Command) {
	for _, c := range commands {
		addressed, named := ref.Addressed(&c)
		switch {
		case named && addressed.Number() == r.Number, !named && own && ref.MeansOwn(&c):
			asking = append(asking, c)
		case named, strings.HasPrefix(c.Signature, "gh pr "), strings.HasPrefix(c.Signature, "gh issue "):
			return nil
		}
	}
	return asking
}

// reportOf returns what a run shows: its output, and what its commands did if they passed.
func reportOf(s *work.Session, st *work.Step, asking []shell.Command) report {
	filtered := strings.Contains(st.Call.Command, "|") || slices.ContainsFunc(asking, func(c shell.Command) bool {
		return slices.ContainsFunc(c.Words, func(word string) bool { return word == "--jq" || word == "-q" || word == "--required" })
	})
	output := s.Text(st)
	r := readReport(output, !filtered)
	if st.Call.Outcome != model.Passed {
		return r
	}
	for _, c := range asking {
		has := func(flag string) bool { return slices.Contains(c.Words, flag) }
		switch verb := c.Signature[strings.LastIndexByte(c.Signature, ' ')+1:]; {
		case verb == "checks" && st.Call.Check == model.CI:
			r.ci = ciReport{state: model.Passed}
		case r.state != "":
		case verb == "merge" && !has("--auto") && !has("--disable-auto") && !strings.Contains(output, "merge queue"):
			r.state = merged
		case verb == "close":
			r.state = closed
		case verb == "create" && (has("--draft") || has("-d")), verb == "ready" && has("--undo"):
			r.state = draft
		case verb == "create", verb == "ready", verb == "reopen":
			r.state = open
		}
	}
	return r
}

// take fills in what is not known from a later step.
func (r *statusReader) take(s *work.Session, st *work.Step, shown report) {
	fill := func(known **Sighting, seen Sighting) {
		if *known == nil && seen.Text != "" {
			seen.SessionID, seen.Pointer, seen.Time = s.ID, st.Pointer(), st.Time
			*known = &seen
		}
	}
	conflicts, undecided := shown.state == conflicting, shown.ci.state == model.Unknown || shown.ci.state == model.Cancelled
	fill(&r.State, Sighting{Text: shown.state, Pushed: r.pushed && conflicts, usual: shown.state == open, transient: conflicts})
	fill(&r.Review, Sighting{Text: shown.review, Pushed: r.pushed})
	fill(&r.Threads, Sighting{Text: shown.threads, Pushed: r.pushed})
	fill(&r.CI, Sighting{Text: shown.ci.String(), Pushed: r.pushed, transient: undecided})
}
