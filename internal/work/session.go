// Package work says what a session means. An adapter records what was said and
// done; this package works out, once for every feature, what was asked, what was
// changed, what failed and how that ended, and what was delivered.
//
//	transcript ── Of ──▶ Session ── Steps ─┬─ requests, and how the work on each stopped
//	                                       ├─ changes to files
//	                                       ├─ failures, and what ended them
//	                                       └─ deliveries: commits, pushes, pull requests
//
// Nothing here is stored, so a better rule reaches every archived session. Most
// answers need only [index.Events]; the few texts that matter are read on demand.
package work

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// A Session is the events of a transcript, or of a part of one, as one sequence.
// It is not safe for concurrent use.
type Session struct {
	*model.Session
	// Steps are the events of all threads, in the order in which they happened.
	Steps []Step

	stashed    bool // at the last step
	load       func(*Step)
	err        error
	scripts    map[[2]string]*shell.Script
	hookChecks map[*model.Event][]model.Check // each open failure asks for them
	failures   []*Failure
	followed   bool // failures have been worked out
}

// A Step is an event in its place among those of all threads.
type Step struct {
	*model.Event
	At        int    // its index in [Session.Steps]
	Subagent  string // empty in the main thread
	Inherited bool   // a fork copied it, so it counts for the parent
	// Lead marks the thread that has the last word: the main one, or where its
	// transcript is missing, the subagent that worked last.
	Lead bool
	// Baseline marks a check that was run with the work stashed.
	Baseline bool

	acts, begins lazyBool
	failure      *Failure // that it is a run of
}

// A lazyBool is an answer about a step that is worked out once, when it is first needed.
type lazyBool struct{ known, value bool }

func (b *lazyBool) get(answer func() bool) bool {
	if !b.known {
		b.known, b.value = true, answer()
	}
	return b.value
}

// Pointer returns the step's [mN].
func (st *Step) Pointer() model.Pointer { return model.Pointer{Message: st.N, Subagent: st.Subagent} }

// Of returns the work of a transcript whose texts are loaded, or not needed.
func Of(t *model.Transcript) *Session {
	main, delegated := t.Main(), delegatedSteps(t)
	s := &Session{Session: &t.Session, Steps: make([]Step, 0, len(main.Events)+len(delegated))}
	for i := range main.Events {
		for len(delegated) > 0 && delegated[0].before <= i {
			s.add(Step{Event: delegated[0].event, Subagent: delegated[0].thread.Subagent})
			delegated = delegated[1:]
		}
		s.add(Step{Event: &main.Events[i], Inherited: main.Events[i].N < main.Inherited, Lead: true})
	}
	for _, d := range delegated {
		lead := len(main.Events) == 0 && d.thread == delegated[len(delegated)-1].thread
		s.add(Step{Event: d.event, Subagent: d.thread.Subagent, Lead: lead})
	}
	return s
}

// OfEvents returns the work in consecutive events of one of a session's threads.
func OfEvents(session *model.Session, subagent string, events []model.Event) *Session {
	s := &Session{Session: session, Steps: make([]Step, 0, len(events))}
	for i := range events {
		s.add(Step{Event: &events[i], Subagent: subagent, Lead: true})
	}
	return s
}

func (s *Session) add(st Step) {
	st.At, st.Baseline = len(s.Steps), s.followStash(&st)
	s.Steps = append(s.Steps, st)
}

// A delegatedStep is a subagent's event.
type delegatedStep struct {
	event  *model.Event
	thread *model.Thread
	// before is the index of the main thread's event that it precedes: the first later
	// one, or where there are no times, the one after the call that started the subagent.
	before int
	clock  int64 // never runs backwards, so that the thread keeps its order
}

// delegatedSteps returns the subagents' steps in order.
func delegatedSteps(t *model.Transcript) []delegatedStep {
	count := 0
	for _, thread := range t.Threads[1:] {
		count += len(thread.Own())
	}
	if count == 0 {
		return nil
	}
	main, called := t.Main().Events, map[string]int{}
	for i := range slices.Backward(main) {
		if c := main[i].Call; c != nil && c.Child != "" {
			called[c.Child] = i + 1
		}
	}
	placed := make([]delegatedStep, 0, count)
	// In the order of their calls, the steps are nearly sorted already.
	threads := slices.Clone(t.Threads[1:])
	slices.SortFunc(threads, func(a, b *model.Thread) int { return called[a.Subagent] - called[b.Subagent] })
	for _, thread := range threads {
		own, at := thread.Own(), called[thread.Subagent]
		var clock time.Time
		for i := range own {
			e := &own[i]
			if i == 0 && at == 0 && e.Time.IsZero() {
				at = len(main)
			}
			if e.Time.After(clock) {
				clock = e.Time
				// The main thread mostly waits, and then there is nothing to search for.
				if rest := main[at:]; len(rest) > 0 && !rest[0].Time.After(clock) {
					at += sort.Search(len(rest), func(j int) bool { return rest[j].Time.After(clock) })
				}
			}
			placed = append(placed, delegatedStep{e, thread, at, clock.UnixMicro()})
		}
	}
	slices.SortStableFunc(placed, func(a, b delegatedStep) int {
		if a.before != b.before {
			return a.before - b.before
		}
		return cmp.Or(cmp.Compare(a.clock, b.clock), cmp.Compare(a.thread.Subagent, b.thread.Subagent))
	})
	return placed
}

// Standing returns the session without the turns that were undone. They did happen,
// but they are not where the work stands.
func (s *Session) Standing() *Session {
	undone := func(st *Step) bool { return st.Undone || st.Via == model.Rewind }
	if First(s.Steps, undone) == nil {
		return s
	}
	kept := &Session{Session: s.Session, load: s.load}
	for _, st := range s.Steps {
		if !undone(&st) {
			kept.add(st)
		}
	}
	return kept
}

// Load returns the work of an indexed session. Check [Session.Err] after use.
func Load(ctx context.Context, ix *index.Index, session model.Session) (*Session, error) {
	t, err := ix.Transcript(ctx, session, index.Events)
	if err != nil {
		return nil, err
	}
	return Of(t).ReadingFrom(ctx, ix), nil
}

// ReadingFrom makes s read the texts that it lacks from ix, if that is not nil.
func (s *Session) ReadingFrom(ctx context.Context, ix *index.Index) *Session {
	if ix == nil {
		return s
	}
	texts := ix.Texts(s.Session)
	s.load = func(st *Step) {
		rest, err := texts.AfterOutline(ctx, st.Pointer(), st.Call != nil)
		if len(st.Text)+len(rest) <= st.Size { // else it has been added already
			st.Text += rest
		}
		s.err = cmp.Or(s.err, err)
	}
	return s
}

// Text returns a step's whole text, as far as it can be read.
func (s *Session) Text(st *Step) string {
	if len(st.Text) < st.Size && s.load != nil {
		s.load(st)
	}
	return st.Text
}

// Err returns the first error in reading a text. Answers that were given since
// then did without that text.
func (s *Session) Err() error { return s.err }

// Folder returns the top of the session's worktree, or else where it began.
func (s *Session) Folder() string { return cmp.Or(s.Root, s.CWD) }

// Step returns the step that p names, or nil.
func (s *Session) Step(p model.Pointer) *Step {
	if len(s.Steps) > 0 { // in a single thread, the number gives the place
		if i := p.Message - s.Steps[0].N; 0 <= i && i < len(s.Steps) && s.Steps[i].Pointer() == p {
			return &s.Steps[i]
		}
	}
	return First(s.Steps, func(st *Step) bool { return st.Pointer() == p })
}

// First returns the first of the steps that meets a condition, or nil.
func First(steps []Step, meets func(*Step) bool) *Step {
	for i := range steps {
		if meets(&steps[i]) {
			return &steps[i]
		}
	}
	return nil
}

// Last returns the last of the steps that meets a condition, or nil.
func Last(steps []Step, meets func(*Step) bool) *Step {
	for i := range slices.Backward(steps) {
		if meets(&steps[i]) {
			return &steps[i]
		}
	}
	return nil
}
