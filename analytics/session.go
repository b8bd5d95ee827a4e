package analytics

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/price"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A session is a transcript with its requests priced.
//
// Its strings point into the blocks that the index loaded. Whatever outlives it
// holds copies, so that a survey needs the memory of a few sessions only.
type session struct {
	*model.Session           // for cells to point to: the transcript's own would keep it alive
	threads        []*thread // the main one first

	transcript *model.Transcript
	meaning    *work.Session // nil until needed

	files map[string]file
	steps map[string]step
}

// A thread holds only its own work, and not what it inherited.
type thread struct {
	*model.Thread
	events   []model.Event
	requests []request
	cuts     []cut // nil until needed
}

type request struct {
	*model.Usage
	rates *price.Rates // nil for a model without a price
}

func (r *request) bill() price.Bill {
	if r.rates == nil {
		return price.Bill{}
	}
	return r.rates.Bill(r.Usage)
}

func (r *request) cost() Cost { return Cost{r.bill().Total(), r.rates == nil} }

func newSession(summary *model.Session, transcript *model.Transcript, prices *schedules) *session {
	s := &session{Session: summary, transcript: transcript, files: map[string]file{}, steps: map[string]step{}}
	for _, source := range transcript.Threads {
		usage := source.OwnUsage()
		t := &thread{Thread: source, events: source.Own(), requests: make([]request, len(usage))}
		var schedule price.Schedule
		for i := range usage {
			u := &usage[i]
			if i == 0 || u.Model != usage[i-1].Model {
				schedule = prices.find(u.Model)
			}
			t.requests[i] = request{u, schedule.At(u)}
		}
		s.threads = append(s.threads, t)
	}
	return s
}

func (s *session) main() *thread { return s.threads[0] }

func (s *session) threadOf(st *work.Step) *thread {
	return s.threads[slices.IndexFunc(s.threads, func(t *thread) bool { return t.Subagent == st.Subagent })]
}

// where returns the thread's own events that meet a condition, other than echoes.
func (t *thread) where(meets func(*model.Event) bool) (events []*model.Event) {
	for i := range t.events {
		if e := &t.events[i]; !e.Echo && meets(e) {
			events = append(events, e)
		}
	}
	return events
}

func (s *session) work() *work.Session {
	if s.meaning == nil {
		s.meaning = work.Of(s.transcript)
	}
	return s.meaning
}

// when gives what has no time of its own the time at which the session began.
func (s *session) when(t time.Time) time.Time {
	if t.IsZero() {
		return s.Started
	}
	return t
}

// after returns the index of the first request that was made with [mN] in its
// prompt. A request is reported just after the first event that it produced.
func (t *thread) after(n int) int {
	i, _ := slices.BinarySearchFunc(t.requests, n+2, func(r request, at int) int { return r.At - at })
	return i
}

// spent returns the active time and the cost of the work that followed [mFrom],
// up to and including [mTo].
func (t *thread) spent(from, to int) (seconds int64, cost Cost) {
	for i := t.after(from); i < t.after(to); i++ {
		cost = cost.Add(t.requests[i].cost())
	}
	var active time.Duration
	for n := from; n < to; n++ {
		if gap := t.Event(n + 1).Time.Sub(t.Event(n).Time); gap > 0 && gap <= idleGap {
			active += gap
		}
	}
	return int64(active.Seconds()), cost
}

// A file is a path that a call named.
type file struct {
	path   string // relative to the repository, if inside
	inside bool
}

func (s *session) file(path string) file {
	f, known := s.files[path]
	if !known {
		f.path, f.inside = project.Rel(cmp.Or(s.Root, s.CWD), path)
		f.path = strings.Clone(f.path)
		s.files[path] = f
	}
	return f
}

// A step is the signature of a simple command.
type step struct {
	name     string
	inspects bool
}

func (s *session) step(signature string) step {
	st, known := s.steps[signature]
	if !known {
		st = step{strings.Clone(signature), shell.Inspects(signature)}
		s.steps[signature] = st
	}
	return st
}

// command names a shell call by the steps that do something, as in "make fmt +
// make lint": a call has one outcome, which cannot be laid on one of its steps.
// A call that only looks around is named by its first step.
func (s *session) command(c *model.Call) (name string) {
	for i, signature := range c.Steps {
		switch st := s.step(signature); {
		case st.inspects, slices.Contains(c.Steps[:i], signature):
		case name == "":
			name = st.name
		default:
			name += " + " + st.name
		}
	}
	if name == "" && len(c.Steps) > 0 {
		return s.step(c.Steps[0]).name
	}
	return name
}
