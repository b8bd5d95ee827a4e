package handoff

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// A Run is a call and how it ended.
type Run struct {
	Ref
	Command string        `json:"command"` // for another call than a command, its action and subject
	Outcome model.Outcome `json:"outcome"`
	Error   string        `json:"error"` // why it failed, or why it was dropped
	Check   model.Check   `json:"check,omitempty"`
	Times   int           `json:"times,omitempty"` // how often it failed
	// ChangedAfter is the last change that came later: to the code, else to a document.
	ChangedAfter *Quote `json:"changed_after,omitempty"`
	// Retried is a later run of the same programs that does not settle this one.
	Retried *Ref `json:"retried,omitempty"`
	// Pressing marks an unresolved failure that the session had not left behind.
	Pressing bool `json:"pressing,omitempty"`

	shell, acts bool
	stale       bool // more than documents changed afterwards
}

func runOf(e *model.Event, subagent, root string) Run {
	c := e.Call
	r := Run{Ref: Ref{e.N, subagent}, Command: c.Command, Outcome: c.Outcome, Error: c.Cause, Check: c.Check}
	r.shell, r.acts = c.Action == model.Shell, acts(c)
	if r.shell {
		return r
	}
	name, subject := string(c.Action), c.Detail
	if c.Action == model.Other || c.Action == model.MCP {
		name = c.Name
	}
	if len(c.Paths) > 0 {
		subject, _ = project.Rel(root, c.Paths[0])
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

// acts reports whether a call does more than look around.
func acts(c *model.Call) bool {
	if c.Action != model.Shell {
		return c.Action == model.Edit || c.Action == model.Write
	}
	return len(c.Steps) == 0 || slices.ContainsFunc(c.Steps, func(step string) bool { return !shell.Inspects(step) })
}

// work is a session's commands and edits, its subagents' among them, in order
// of time.
type work struct {
	calls     []model.Event
	subagents map[*model.Call]string
	main      *model.Thread
	root, cwd string
	// The places of the last change, and of the last to more than documents, or -1.
	changed, codeChanged int
}

func workOf(t *model.Transcript) *work {
	w := &work{subagents: map[*model.Call]string{}, main: t.Main(), root: rootOf(&t.Session), cwd: t.Session.CWD}
	counts := func(e *model.Event) bool {
		return e.Call != nil && !e.Echo && (e.Call.Action == model.Shell || acts(e.Call)) && !isBaseline(e.Call)
	}
	var delegated []*model.Event
	for _, thread := range t.Threads[1:] {
		own := thread.Own()
		for i := range own {
			if e := &own[i]; counts(e) {
				delegated, w.subagents[e.Call] = append(delegated, e), thread.Subagent
			}
		}
	}
	slices.SortStableFunc(delegated, func(a, b *model.Event) int { return a.Time.Compare(b.Time) })
	w.calls = make([]model.Event, 0, len(delegated)+len(w.main.Events)/2)
	for i := range w.main.Events {
		e := &w.main.Events[i]
		for ; len(delegated) > 0 && (delegated[0].Time.Before(e.Time) || i == len(w.main.Events)-1); delegated = delegated[1:] {
			w.calls = append(w.calls, *delegated[0])
			w.calls[len(w.calls)-1].Turn = e.Turn
		}
		if counts(e) {
			w.calls = append(w.calls, *e)
		}
	}
	w.changed = lastIndex(w.calls, func(e *model.Event) bool { return w.change(e.Call) != "" })
	w.codeChanged = lastIndex(w.calls, func(e *model.Event) bool {
		change := w.change(e.Call)
		return change != "" && !slices.Contains([]string{".md", ".rst", ".adoc"}, path.Ext(change))
	})
	return w
}

// isBaseline recognises "git stash && make test; git stash pop", which checks the
// code as it was before the work.
func isBaseline(c *model.Call) bool {
	return c.Check != "" && len(c.Steps) > 2 && strings.HasPrefix(c.Steps[0], "git stash") && strings.HasPrefix(c.Steps[len(c.Steps)-1], "git stash")
}

func (w *work) ref(e *model.Event) Ref { return Ref{e.N, w.subagents[e.Call]} }

// run describes the call at a place.
func (w *work) run(at int) Run {
	e := &w.calls[at]
	r := runOf(e, w.subagents[e.Call], w.root)
	if w.changed > at {
		last := &w.calls[w.changed]
		if r.stale = w.codeChanged > at; r.stale {
			last = &w.calls[w.codeChanged]
		}
		r.ChangedAfter = &Quote{Ref: w.ref(last), Text: w.change(last.Call)}
	}
	return r
}

// change says how a call changed the project, or is empty.
func (w *work) change(c *model.Call) string {
	if c.Changed() {
		for _, file := range c.Paths {
			if rel, ok := project.WorkFile(w.root, file); ok {
				return "the edit of " + path.Base(rel)
			}
		}
	}
	for _, step := range c.Steps {
		switch step {
		case "git rebase", "git merge", "git pull", "git cherry-pick", "git revert", "git apply":
			if c.Outcome == model.Passed {
				return step
			}
		}
	}
	return ""
}

func (w *work) files() []string {
	var files []string
	seen, named := map[string]bool{}, map[string]bool{}
	for i := range slices.Backward(w.calls) {
		c := w.calls[i].Call
		for _, file := range c.Paths {
			if !c.Changed() || seen[file] {
				continue
			}
			seen[file] = true
			if rel, ok := project.WorkFile(w.root, file); ok && !named[rel] {
				files, named[rel] = append(files, rel), true
			}
		}
	}
	return files
}

// checks returns the last run of each kind of check. One run may be of several.
func (w *work) checks() []Run {
	const kinds, lookBack = 3, 100 // distinct commands
	var runs []Run
	seen, parsed := map[model.Check]bool{}, map[string]bool{}
	for i := len(w.calls) - 1; i >= 0 && len(seen) < kinds && len(parsed) < lookBack; i-- {
		c := w.calls[i].Call
		if c.Check == "" || c.Outcome == model.Rejected || c.Outcome == model.Cancelled || parsed[c.Command] {
			continue
		}
		if seen[c.Check] && len(c.Steps) == 1 {
			continue
		}
		parsed[c.Command] = true
		before := len(seen)
		for _, command := range shell.Parse(c.Command).Commands() {
			if command.Check != "" {
				seen[command.Check] = true
			}
		}
		// A build from before the last edit says nothing beside a newer check.
		outdated := c.Check == model.Build && i < w.changed && len(runs) > 0
		if len(seen) > before && !outdated {
			runs = append(runs, w.run(i))
		}
	}
	return runs
}
