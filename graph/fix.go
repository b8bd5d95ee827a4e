package graph

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A FixRequest asks where an error was seen before.
type FixRequest struct {
	Error  string // one line, or a command's whole output
	Filter index.Filter
	Here   string // the key of the caller's project, whose sessions come first
	Max    int    // sessions to return; 0 for all
}

// Fixes is the answer to a FixRequest.
type Fixes struct {
	Errors  []string   `json:"errors"` // the lines that were looked for
	Results []Sighting `json:"results"`
	More    bool       `json:"more"` // further sessions may have the error
}

// A Status says what became of an error.
type Status string

// The statuses, from the most to the least helpful.
const (
	Solved     Status = "solved"     // something was changed and the command then passed, or another command worked
	Reported   Status = "reported"   // a person pasted it, and no run shows that it went away
	Retried    Status = "retried"    // the command passed later, with no change on record
	Unresolved Status = "unresolved" // nothing shows what solved it
)

func (s Status) rank() int { return slices.Index([]Status{Solved, Reported, Retried, Unresolved}, s) }

// A Match says how an error on record is like the one that was asked about.
type Match string

// The matches, from the closest.
const (
	SameError   Match = "same_error"   // but for folders, line numbers and ids
	SameMessage Match = "same_message" // about another identifier
	SameCheck   Match = "same_check"   // of a linter or a compiler, in other words
)

// A Sighting is an error in one session, and what came of it.
type Sighting struct {
	Origin
	Pointer        // where it was seen
	Status  Status `json:"status"`
	Match   Match  `json:"match"`
	Error   string `json:"error"`
	Command string `json:"command,omitempty"` // what failed

	Steps       []Step `json:"steps"`                 // what was done about it
	Pass        *Quote `json:"pass,omitempty"`        // the run that proved it gone
	Explanation *Quote `json:"explanation,omitempty"` // in the agent's words

	// Instead says that the command was at fault, and Pass is the one that worked in its place.
	Instead    bool   `json:"instead,omitempty"`
	Difference string `json:"difference,omitempty"` // between the two, if it is small: "without --lib"

	session model.Session
}

// A Step is an edit, or a command that changes something.
type Step struct {
	Message int      `json:"message"`
	Paths   []string `json:"paths,omitempty"`
	Diff    []string `json:"diff,omitempty"` // the first few lines that changed
	Command string   `json:"command,omitempty"`
}

// maxExamined is how many sessions are read in search of solved cases, for each
// one that is asked for.
const maxExamined = 12

// Fix finds the sessions in which an error was seen, those that solved it first.
// It compares signatures, so paths, line numbers and ids may differ. If none solved
// the error itself, it adds those that solved its like about another identifier.
func Fix(ctx context.Context, ix *index.Index, req FixRequest) (Fixes, error) {
	var result Fixes
	if strings.TrimSpace(req.Error) == "" {
		return result, fail.New(fail.Usage, "the error is empty").Try("give its message, or the output of the command that failed")
	}
	f := &fixer{patterns: patternsOf(req.Error), here: req.Here, want: req.Max}
	for _, p := range f.patterns {
		result.Errors = append(result.Errors, p.line)
	}
	err := ix.Match(ctx, req.Filter, func(m *index.Matcher) (err error) {
		f.m = m
		result.Results, err = f.run(ctx, true)
		return err
	})
	result.More = f.more
	return result, err
}

// Solution returns the latest case in which the very error that a failed
// command's output states was solved, outside the session named, or nil. It is
// for speaking up unasked, so it is stricter than [Fix], and quicker.
func Solution(ctx context.Context, ix *index.Index, filter index.Filter, output, session string) (*Sighting, error) {
	// One word, or that a package failed, is too little to call it the same error.
	patterns := slices.DeleteFunc(patternsOf(output), func(p pattern) bool { return p.telling() < 2 || p.vague })
	if len(patterns) == 0 {
		return nil, nil
	}
	var found *Sighting
	err := ix.Match(ctx, filter, func(m *index.Matcher) error {
		f := &fixer{m: m, patterns: patterns, want: 1, strict: true, exact: true, except: session}
		all, err := f.run(ctx, false)
		if len(all) > 0 && all[0].Status == Solved {
			found = &all[0]
		}
		return err
	})
	return found, err
}

// A fixer looks for the occurrences of errors, and keeps each session's best.
type fixer struct {
	m        *index.Matcher
	patterns []pattern
	here     string
	want     int
	strict   bool   // only a command's own cause counts, and only as a whole
	exact    bool   // errors that are only like it don't count
	except   string // a session to leave out

	found []occurrence
	more  bool
}

// An occurrence is a sighting whose texts have not been read yet.
type occurrence struct {
	spot
	pattern int
	line    string
	command string // that it came from
	status  Status
	steps   []int
	end     int // the pass, or the end of the work on a report

	direct     bool // a file that the error names was edited
	instead    bool
	difference string
}

// run returns the sightings, with texts also their diffs and explanations.
func (f *fixer) run(ctx context.Context, texts bool) ([]Sighting, error) {
	for i := range f.patterns {
		if err := f.look(ctx, i); err != nil {
			return nil, err
		}
	}
	if err := f.lookForLikes(ctx); err != nil {
		return nil, err
	}
	votes := make(map[string]int) // for each way of correcting a command
	for i := range f.found {
		if f.found[i].difference != "" {
			votes[f.found[i].difference]++
		}
	}
	slices.SortFunc(f.found, func(a, b occurrence) int {
		return cmp.Or(a.compare(&b), f.away(a.Doc)-f.away(b.Doc), votes[b.difference]-votes[a.difference],
			a.vagueness()-b.vagueness(), newer(f.m, a.Doc, b.Doc))
	})
	if f.want > 0 && len(f.found) > f.want {
		f.found, f.more = f.found[:f.want], true
	}
	var sightings []Sighting
	for i := range f.found {
		s, err := f.found[i].describe(ctx, f.m, texts)
		if err != nil {
			return nil, err
		}
		s.Match = f.patterns[f.found[i].pattern].match
		sightings = append(sightings, s)
	}
	return sightings, nil
}

func (o *occurrence) compare(other *occurrence) int {
	return cmp.Or(o.status.rank()-other.status.rank(), o.pattern-other.pattern)
}

// vagueness is 0 for a remedy that is where the error is, and can be taken in at a glance.
func (o *occurrence) vagueness() int {
	const fewSteps = 3
	n := 0
	if len(o.steps) > fewSteps {
		n++
	}
	if !o.direct && !work.IsUnformatted(o.line) {
		n++
	}
	return n
}

// lookForLikes looks for errors like the first, if none was solved. A like that was
// not solved either is of no use.
func (f *fixer) lookForLikes(ctx context.Context) error {
	isSolved := func(o occurrence) bool { return o.status == Solved }
	if f.exact || len(f.patterns) == 0 || slices.ContainsFunc(f.found, isSolved) {
		return nil
	}
	for _, like := range f.patterns[0].likes() {
		f.patterns = append(f.patterns, like)
		spots, err := holding(ctx, f.m, like.words, index.Failure)
		if err == nil {
			err = f.examine(ctx, len(f.patterns)-1, spots)
		}
		if err != nil {
			return err
		}
	}
	f.found = slices.DeleteFunc(f.found, func(o occurrence) bool { return f.patterns[o.pattern].match != SameError && !isSolved(o) })
	return nil
}

// away is 0 for a session of the caller's project, else 1.
func (f *fixer) away(doc int) int {
	if f.m.Docs[doc].ProjectKey == f.here {
		return 0
	}
	return 1
}

func (f *fixer) satisfied() bool {
	solved := 0
	for i := range f.found {
		if f.found[i].status == Solved {
			solved++
		}
	}
	return f.want > 0 && solved >= f.want
}

// look tries the causes of failures first. An error that came second in an
// output is only among the bulk, which costs more to read.
func (f *fixer) look(ctx context.Context, i int) error {
	if f.satisfied() {
		return nil
	}
	p, roles := &f.patterns[i], []index.Role{index.Failure, index.Asked}
	if f.strict {
		roles = roles[:1]
	}
	spots, err := holding(ctx, f.m, p.words, roles...)
	if err == nil {
		err = f.examine(ctx, i, spots)
	}
	if err != nil || f.strict || f.satisfied() {
		return err
	}
	if spots, err = inBulk(ctx, f.m, p.words, false, func(text string) bool { return p.lineIn(text) != "" }); err != nil {
		return err
	}
	return f.examine(ctx, i, spots)
}

func (f *fixer) examine(ctx context.Context, pattern int, spots []spot) error {
	const perSession = 30 // the latest; one long session can have a thousand
	groups := bySession(f.m, spots)
	groups = slices.DeleteFunc(groups, func(g []spot) bool { return f.m.Docs[g[0].Doc].ID == f.except })
	slices.SortStableFunc(groups, func(a, b []spot) int { return f.away(a[0].Doc) - f.away(b[0].Doc) })
	for examined, group := range groups {
		if f.satisfied() || f.want > 0 && examined/maxExamined >= f.want {
			f.more = true
			break
		}
		session, err := f.m.Session(ctx, group[0].Doc)
		if err != nil {
			return err
		}
		latest := group[max(len(group)-perSession, 0):]
		err = visit(ctx, f.m, &session, latest, index.Events, func(at spot, w *work.Session, st *work.Step) {
			if line := f.lineAt(&f.patterns[pattern], at, st.Event); line != "" {
				o := occurrence{spot: at, pattern: pattern, line: line}
				o.follow(w, st)
				f.keep(o)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// lineAt returns the line with which an event shows the error, or "". In a file
// that was read or in a plan, the same words are not an error.
func (f *fixer) lineAt(p *pattern, at spot, e *model.Event) string {
	switch c := e.Call; {
	case e.Kind == model.User && e.Headline() == e.Text:
		return p.lineIn(e.Text)
	case c == nil || c.Outcome != model.Failed:
		return ""
	case p.match != SameError && !p.matches(c.Cause):
		return ""
	case f.strict && p.equals(c.Cause), !f.strict && p.matches(c.Cause):
		return c.Cause
	case c.Action == model.Shell:
		return p.lineIn(at.bulk)
	default:
		return ""
	}
}

// keep notes o unless its session has a better occurrence. Of equals it takes
// the later, but of the runs that one pass resolved, the first.
func (f *fixer) keep(o occurrence) {
	i := slices.IndexFunc(f.found, func(have occurrence) bool { return have.Doc == o.Doc })
	if i < 0 {
		f.found = append(f.found, o)
		return
	}
	have := &f.found[i]
	sameStreak := have.Strand == o.Strand && have.end == o.end && o.status == Solved
	if order := o.compare(have); order < 0 || order == 0 && sameStreak == (o.n < have.n) {
		*have = o
	}
}

// follow works out what came of the error that a step shows.
func (o *occurrence) follow(w *work.Session, seen *work.Step) {
	o.status, o.end = Unresolved, o.n
	if seen.Kind == model.User {
		o.status = Reported
		for _, st := range w.RequestOf(seen).Steps {
			if st.N > o.n && st.Call != nil && st.Call.Changed() {
				o.steps = append(o.steps, st.N)
			}
			o.end = st.N
		}
		return
	}
	o.command = wording(seen.Call, w.Blamed(seen))
	remedy := w.RemedyOf(seen, o.line)
	if remedy.Proof == nil {
		return
	}
	o.status, o.end = Retried, remedy.Proof.N
	if o.instead = remedy.Instead; o.instead {
		o.status, o.difference = Solved, correction(w, seen, remedy.Proof)
	}
	for _, st := range remedy.Changes {
		o.status, o.steps = Solved, append(o.steps, st.N)
		o.direct = o.direct || slices.ContainsFunc(st.Call.Paths, func(file string) bool { return names(o.line, file) })
	}
}
