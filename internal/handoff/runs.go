package handoff

import (
	"cmp"
	"path"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A Run is a call and how it ended.
type Run struct {
	model.Pointer
	Command string        `json:"command"` // for another call than a command, its action and subject
	Outcome model.Outcome `json:"outcome"`
	Error   string        `json:"error"` // why it failed, or why it was dropped
	Check   model.Check   `json:"check,omitempty"`
	Times   int           `json:"times,omitempty"` // how often it failed
	// ChangedAfter is the last change that came later: to the code, else to a document.
	ChangedAfter *Quote `json:"changed_after,omitempty"`
	// Retried is a later run of the same check that shows no result.
	Retried *model.Pointer `json:"retried,omitempty"`
	// Instead is a later command that worked in its place.
	Instead *Quote `json:"instead,omitempty"`
	// Pressing marks an unresolved failure that the session had not left behind.
	Pressing bool `json:"pressing,omitempty"`
	// Preexisting marks one that does not come from the session's changes.
	Preexisting bool `json:"preexisting,omitempty"`

	shell, acts, givenUp bool
	final                bool // it passed, and no edit or command that may edit followed
	pending              bool // its output shows CI jobs that had not ended
	overtaken            bool // it failed, and then something was changed and another check passed
	stale                bool // more than documents changed afterwards
}

func runOf(s *work.Session, st *work.Step) Run {
	c := st.Call
	r := Run{Pointer: st.Pointer(), Command: c.Command, Outcome: c.Outcome, Error: c.Cause, Check: c.Check}
	r.shell, r.acts = c.Action == model.Shell, work.Acts(c)
	if r.shell {
		return r
	}
	name, subject := string(c.Action), c.Detail
	if c.Action == model.Other || c.Action == model.MCP {
		name = c.Name
	}
	if len(c.Paths) > 0 {
		subject, _ = project.Rel(s.Folder(), c.Paths[0])
	}
	r.Command = strings.TrimSpace(name + " " + subject)
	return r
}

const labelLength = 90 // characters

// label names a run in a line of text. Of a long script it keeps the commands
// that check, and those that do something unless the checks have passed.
func (r *Run) label() string {
	text := r.Command
	if r.shell && (len(text) > labelLength || r.Check == model.CI || strings.ContainsAny(text, "|>\n")) {
		var kept []string
		commands := shell.Parse(text).Commands()
		for _, c := range commands {
			if !c.Nested && (c.Check != "" || (r.Check == "" || r.Outcome == model.Failed) && !shell.Inspects(c.Signature)) {
				kept = append(kept, shortText(&c, len(commands) > 1))
			}
		}
		text = cmp.Or(strings.Join(kept, " && "), text)
	}
	return "`" + plain.Line(text, labelLength) + "`"
}

// shortText writes a command without what would crowd out the rest of a label.
func shortText(c *shell.Command, chained bool) string {
	switch long := c.Check == "" && len(c.Text) > labelLength/2; {
	case c.Check == model.CI: // its flags only shape the output
		text, _, _ := strings.Cut(c.Text, " -")
		return text
	case strings.Contains(c.Text, "\n"), long && chained:
		return c.Signature + " …"
	}
	return c.Text
}

// runs describes a session's calls in the light of its last changes.
type runs struct {
	*work.Session
	failures             []*work.Failure
	shipping             []*work.Step
	changed, codeChanged *work.Change // nil if there is none
	stop                 work.Stop
}

func (w *runs) run(st *work.Step) Run {
	r := runOf(w.Session, st)
	r.stale = follows(w.codeChanged, st)
	if last := w.changed; follows(last, st) {
		if r.stale {
			last = w.codeChanged
		}
		r.ChangedAfter = &Quote{Pointer: last.Pointer(), Text: describe(last)}
	}
	return r
}

func follows(c *work.Change, st *work.Step) bool { return c != nil && c.At > st.At }

func describe(c *work.Change) string {
	return cmp.Or(c.Command, "the edit of "+plain.Line(path.Base(c.File), itemLength))
}

// checks returns the last run of each kind of check. One run may be of several.
func (w *runs) checks() []Run {
	const kinds, lookBack = 4, 100 // distinct commands
	var list []Run
	seen, parsed := map[model.Check]bool{}, map[string]bool{}
	for i := len(w.Steps) - 1; i >= 0 && len(seen) < kinds && len(parsed) < lookBack; i-- {
		st := &w.Steps[i]
		if st.Attempts(work.Push) && st.Call.Check != model.CI {
			seen[model.CI] = true // an earlier result is for other commits
		}
		if !st.Checks() || parsed[st.Call.Command] || seen[st.Call.Check] && len(st.Call.Steps) == 1 {
			continue
		}
		if w.saysLess(st) || w.checkedNothing(st) {
			continue
		}
		parsed[st.Call.Command] = true
		adds, repeat := false, seen[st.Call.Check]
		for _, command := range w.Script(st).Commands() {
			// Beside a newer check, a build says nothing, nor does a repeat from before the last edit.
			outdated := command.Check == model.Build && (seen[model.Test] || seen[model.Lint]) || repeat && follows(w.changed, st)
			if command.Check != "" {
				adds, seen[command.Check] = adds || !seen[command.Check] && !outdated, true
			}
		}
		if r := w.check(st); adds && (r.Check != model.CI || r.pending || ended(r.Outcome)) {
			list = append(list, r)
		}
	}
	return list
}

func ended(o model.Outcome) bool { return o == model.Passed || o == model.Failed }

// saysLess reports whether a check shows no result, and the code has changed since
// or one of its kind passed just before it, on the same code.
func (w *runs) saysLess(st *work.Step) bool {
	const near = 20 // steps
	if ended(st.Call.Outcome) || st.Call.Check == model.CI {
		return false
	}
	if follows(w.codeChanged, st) {
		return true
	}
	before := work.Last(w.Steps[max(st.At-near, 0):st.At], func(b *work.Step) bool {
		return b.Checks() && b.Call.Check == st.Call.Check && ended(b.Call.Outcome)
	})
	return before != nil && before.Call.Outcome == model.Passed && !follows(w.codeChanged, before)
}

// checkedNothing reports whether a check passed because it found nothing to look at.
func (w *runs) checkedNothing(st *work.Step) bool {
	return st.Call.Outcome == model.Passed && len(st.Call.Steps) == 1 && shell.CheckedNothing(w.Text(st))
}

func (w *runs) check(st *work.Step) Run {
	r := w.run(st)
	if r.Check != model.CI {
		r.final = r.Outcome == model.Passed && r.ChangedAfter == nil && work.First(w.Steps[st.At+1:], (*work.Step).MayEdit) == nil
		return r
	}
	r.stale = false // CI ran on what was pushed
	if r.Outcome == model.Unknown {
		r.pending = showsPending(w.Text(st))
	}
	return r
}

// showsPending reports whether CI's output has a job that has not ended, and not
// merely a count of none: "0 pending", `"pending": []`.
func showsPending(output string) bool {
	output = strings.NewReplacer(" ", "", "\n", "", `"`, "").Replace(strings.ToLower(output))
	for _, state := range []string{"pending", "in_progress", "queued"} {
		none := strings.Count(output, state+":[]") + strings.Count(output, state+":0") + strings.Count(output, "and0"+state)
		if strings.Count(output, state) > none {
			return true
		}
	}
	return false
}

// hookChecks says which checks passed in the hooks of the last commit or push that
// shows any, unless a check of the session's own came later.
func (w *runs) hookChecks() *Quote {
	const lookBack = 4 // commits and pushes
	for i, tried := len(w.Steps)-1, 0; i >= 0 && tried < lookBack && !w.Steps[i].Checks(); i-- {
		st := &w.Steps[i]
		if !st.Attempts(work.Commit) && !st.Attempts(work.Push) {
			continue
		}
		tried++
		var kinds []string
		passed := w.HookChecks(st)
		for _, check := range passed {
			if check != model.Build || len(passed) == 1 { // beside the others it is mostly a type check
				kinds = append(kinds, string(check))
			}
		}
		if len(kinds) > 0 && !follows(w.codeChanged, st) {
			return &Quote{Pointer: st.Pointer(), Text: strings.Join(kinds, ", ")}
		}
	}
	return nil
}

// mayHaveChecked reports whether a step may have run a check that we do not see: it
// runs something that we do not understand, or git's hooks, or is another's work.
func (w *runs) mayHaveChecked(st *work.Step) bool {
	switch {
	case st.IsRun():
		return st.Call.Check != "" || st.Attempts(work.Commit) || st.Attempts(work.Push) || st.Acts() && w.Script(st).Opaque()
	case st.Call != nil:
		return st.Call.Action == model.MCP && !st.Echo || st.Call.Action == model.Subagent && w.Subagents == 0
	}
	return st.Via == model.UserShell
}
