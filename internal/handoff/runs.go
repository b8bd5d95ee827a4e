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

// label names a run in a line of text. Of a long script it keeps the commands
// that check, and those that do something unless the checks have passed.
func (r *Run) label() string {
	const length = 90
	text := r.Command
	if r.shell && (len(text) > length || strings.ContainsAny(text, "|>\n")) {
		var kept []string
		for _, c := range shell.Parse(text).Commands() {
			if !c.Nested && (c.Check != "" || (r.Check == "" || r.Outcome == model.Failed) && !shell.Inspects(c.Signature)) {
				first, _, cut := strings.Cut(c.Text, "\n")
				if cut {
					first = c.Signature + " …"
				}
				kept = append(kept, first)
			}
		}
		text = cmp.Or(strings.Join(kept, " && "), text)
	}
	return "`" + plain.Line(text, length) + "`"
}

// runs describes a session's calls in the light of its last changes.
type runs struct {
	*work.Session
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
		parsed[st.Call.Command] = true
		before := len(seen)
		for _, command := range w.Script(st).Commands() {
			if command.Check != "" {
				seen[command.Check] = true
			}
		}
		// A build from before the last edit says nothing beside a newer check.
		outdated := st.Call.Check == model.Build && follows(w.changed, st) && len(list) > 0
		if len(seen) > before && !outdated {
			list = append(list, w.run(st))
		}
	}
	return list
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
		for _, check := range w.HookChecks(st) {
			kinds = append(kinds, string(check))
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
