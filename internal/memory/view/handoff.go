// Package view holds the results of the operations on saved memory, and renders
// each for a person or an agent.
package view

import (
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff/claim"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/model"
)

// lineLength is how much of a text stands for it in a list.
const lineLength = 100

// A Place is the project that a result is about.
type Place struct {
	Project    string `json:"project"`
	ProjectKey string `json:"project_key"`
	Paused     bool   `json:"paused"`
}

// withheld tells an agent that a paused project gives nothing, and reports
// whether it did. A person still sees everything, after a reminder.
func (pl Place) withheld(p *terminal.Printer) bool {
	switch {
	case pl.Paused && p.Agent:
		p.Printf("The user has paused the memory of %s: nothing is read or saved.\n", pl.Project)
	case pl.Paused:
		p.Printf("%s is %s. Turn it on with %s.\n\n",
			pl.Project, terminal.Warn(p.Text("paused")), terminal.Accent("agent-history handoff resume"))
	}
	return pl.Paused && p.Agent
}

func (pl Place) noHandoffs(p *terminal.Printer) {
	p.Printf("No handoff is saved for %s (%s).\n", pl.Project, p.Path(pl.ProjectKey))
	p.Hintf("%s", p.Pick(p.Text(`Save one with: agent-history handoff save -s "what was done" -n "what comes next"`),
		"handoff_brief tells what the transcripts show. Before you stop, call memory_save."))
}

// Shown is one handoff in full.
type Shown struct {
	Place
	Handoff *memory.Revision `json:"handoff"` // null if there is none
	Missed  []memory.Handoff `json:"missed"`  // saved between its base and itself
	Drift   *memory.Drift    `json:"drift"`   // null where git cannot tell
	Claims  []claim.Claim    `json:"claims"`  // the summary's
	// Autosave is the newest automatic snapshot, if no handoff came after it.
	Autosave *memory.Autosave `json:"autosave,omitempty"`
}

// WriteText prints the handoff, led by the reasons to doubt it.
func (s Shown) WriteText(p *terminal.Printer) {
	if s.withheld(p) {
		return
	}
	if s.Handoff == nil {
		s.noHandoffs(p)
		Autosave(p, s.Autosave)
		return
	}
	h := s.Handoff.Handoff
	p.Println(terminal.Bold(p.Text("Handoff")), Byline(p, h.Meta))
	if h.RestoredFrom != "" {
		p.Hintf("A copy of %s, restored.", memory.ShortID(h.RestoredFrom))
	}
	Staleness(p, h.Meta, s.Drift)
	if s.Handoff.Diverged {
		p.Printf("%s its author had not seen %s, shown below.\n",
			terminal.Warn(p.Text("⚠ Diverged:")), p.Plural(len(s.Missed), "other handoff"))
	}
	if !p.Fit(func(p *terminal.Printer) { p.Println(); fields(p, h, "") }) {
		p.Println()
		abridged(p, h, p.Room()*3/4)
	}
	verdicts(p, s.Claims)
	missed(p, s.Missed)
	Autosave(p, s.Autosave)
}

// Byline names an entry, its author, its age and what was checked out.
func Byline(p *terminal.Printer, m memory.Meta) terminal.Text {
	dot := terminal.Dim(" · ")
	line := terminal.Join(terminal.Accent(m.ShortID()), dot, agent(m.Agent), dot, p.Ago(m.Saved))
	if m.Branch != "" {
		line = terminal.Join(line, dot, m.Branch)
	}
	if m.Commit != "" {
		line = terminal.Join(line, terminal.Dim(" @ "+shortCommit(m.Commit)))
	}
	if m.Owner != "" {
		line = terminal.Join(line, dot, p.Text("by "), m.Owner)
	}
	if m.File != "" {
		line = terminal.Join(line, dot, p.Text("from "), p.Path(m.File))
	}
	return line
}

func agent(name string) terminal.Text { return terminal.Source(model.Source(name)) }

func shortCommit(id string) string { return id[:min(len(id), 7)] }

// Staleness prints what has changed since m was saved. d may be nil.
func Staleness(p *terminal.Printer, m memory.Meta, d *memory.Drift) {
	noneSince := d != nil && !d.Lost && d.CommitsSince == 0
	if noneSince && strings.HasPrefix(d.Commit, m.Commit) {
		p.Println(terminal.Good("✓"), p.Text("No commits since."))
	}
	for _, doubt := range memory.Doubts(p.Lang, m, d, p.Now) {
		p.Println(terminal.Warn("⚠"), doubt)
	}
}

// verdicts prints the claims that could be checked, and counts the others.
func verdicts(p *terminal.Printer, claims []claim.Claim) {
	checked := claim.Checkable(claims)
	if len(checked) == 0 {
		return
	}
	p.Heading("Claims, checked now")
	shown := 0
	for _, c := range checked {
		mark := terminal.Warn(c.Mark())
		if c.Verified {
			mark = terminal.Good(c.Mark())
		}
		if !p.Fit(func(p *terminal.Printer) {
			p.Println(" ", mark, plain.Line(c.Text, lineLength), terminal.Dim("— "+c.Evidence))
		}) {
			p.Hintf("  %d more; a larger max_tokens gives them.", len(checked)-shown)
			return
		}
		shown++
	}
	if rest := len(claims) - shown; rest > 0 {
		p.Println(" ", terminal.Warn("[?]"), p.Plural(rest, "other statement"),
			terminal.Dim(p.Text("— nothing cited that can be checked")))
	}
}

// Autosave prints a snapshot that was saved with nobody's help, if there is one.
func Autosave(p *terminal.Printer, a *memory.Autosave) {
	if a == nil {
		return
	}
	p.Heading(p.Lang.Sprintf("Saved automatically %s (%s), from the transcript", p.Ago(a.Saved), a.Reason))
	if !p.Fit(func(p *terminal.Printer) { p.Indent("  ", a.Text) }) {
		p.Hintf("  handoff_brief tells where that session stopped.")
	}
}

func fields(p *terminal.Printer, h memory.Handoff, margin string) {
	for _, f := range [][2]string{
		{p.Text("Summary"), h.Summary}, {p.Text("Next actions"), h.NextActions}, {p.Text("Stack"), h.Stack},
	} {
		if f[1] != "" {
			p.Print(margin, terminal.Bold(f[0]), "\n")
			p.Indent(margin+"  ", f[1])
		}
	}
}

// abridged prints some of every field, so that a long summary cannot crowd out
// the next actions.
func abridged(p *terminal.Printer, h memory.Handoff, room int) {
	whole := plain.Tokens(terminal.Render(p.Options, func(p *terminal.Printer) { fields(p, h, "") }))
	h.Stack = plain.Clip(h.Stack, room/8)
	h.NextActions = plain.Clip(h.NextActions, max(room/3, room-room/8-plain.Tokens(h.Summary)))
	h.Summary = plain.Clip(h.Summary, room-plain.Tokens(h.Stack)-plain.Tokens(h.NextActions))
	fields(p, h, "")
	p.Hintf("This was shortened. Pass max_tokens=%d for all of it.", whole+p.Budget)
}

// missed prints the handoffs that a diverged one did not build on.
func missed(p *terminal.Printer, handoffs []memory.Handoff) {
	if len(handoffs) > 0 {
		p.Heading("Saved in between")
		list(p, handoffs)
	}
}

// list prints handoffs whole while there is room, then by their first words.
func list(p *terminal.Printer, handoffs []memory.Handoff, marks ...terminal.Text) {
	for i, h := range handoffs {
		title := Byline(p, h.Meta)
		if i < len(marks) && marks[i] != nil {
			title = terminal.Join(title, " ", marks[i])
		}
		if i > 0 {
			p.Println()
		}
		whole := func(p *terminal.Printer) { p.Println(title); fields(p, h, "  ") }
		brief := func(p *terminal.Printer) {
			p.Println(title)
			p.Indent("  ", plain.Line(h.Summary, 3*lineLength))
			p.Hintf("  (shortened; memory_history with a larger max_tokens gives all of it)")
		}
		if !p.Fit(whole) && !p.Fit(brief) {
			p.Hintf("%d more; memory_history with a larger max_tokens gives them.", len(handoffs)-i)
			return
		}
	}
}

// Saved acknowledges a handoff.
type Saved struct {
	Handoff  memory.Revision  `json:"handoff"`
	Missed   []memory.Handoff `json:"missed"`
	Warnings []string         `json:"warnings"`
	Claims   []claim.Claim    `json:"claims"`
}

// WriteText prints the id, the warnings, and whatever the author missed.
func (s Saved) WriteText(p *terminal.Printer) {
	h := s.Handoff
	p.Printf("%s Saved handoff %s for %s", terminal.Good("✓"), terminal.Accent(h.ShortID()), terminal.Bold(h.Project))
	if h.RestoredFrom != "" {
		p.Printf(", a copy of %s", memory.ShortID(h.RestoredFrom))
	}
	p.Println(".")
	for _, w := range s.Warnings {
		p.Println(terminal.Warn(p.Text("⚠ Warning:")), w)
	}
	for _, c := range claim.Checkable(s.Claims) {
		if !c.Verified {
			p.Println(terminal.Warn("[?]"), p.Text("Readers will see this as not confirmed:"), c.Evidence)
		}
	}
	if h.Diverged {
		p.Printf("%s you missed %s, saved since you last read. Yours is now the latest: save again with what still matters of theirs.\n",
			terminal.Warn(p.Text("⚠ It diverged:")), p.Plural(len(s.Missed), "handoff"))
	}
	missed(p, s.Missed)
}

// History is the latest handoffs in full, newest first.
type History struct {
	Place
	Handoffs []memory.Revision `json:"handoffs"`
	Total    int               `json:"total"`
}

// WriteText prints each handoff.
func (h History) WriteText(p *terminal.Printer) {
	if h.withheld(p) {
		return
	}
	if len(h.Handoffs) == 0 {
		h.noHandoffs(p)
		return
	}
	handoffs, marks := make([]memory.Handoff, len(h.Handoffs)), make([]terminal.Text, len(h.Handoffs))
	for i, r := range h.Handoffs {
		handoffs[i], marks[i] = r.Handoff, mark(p, r)
	}
	list(p, handoffs, marks...)
	h.more(p)
}

func (h History) more(p *terminal.Printer) {
	if rest := h.Total - len(h.Handoffs); rest > 0 {
		p.Println()
		p.Hintf("%d earlier; %s shows all.", rest, p.Arg("limit", 0))
	}
}

// mark says what is unusual about a revision, if anything.
func mark(p *terminal.Printer, r memory.Revision) terminal.Text {
	switch {
	case r.Diverged && r.BasedOn == memory.NoBase:
		return terminal.Warn(p.Text("[diverged]"))
	case r.Diverged:
		return terminal.Warn(p.Lang.Sprintf("[diverged from %s]", memory.ShortID(r.BasedOn)))
	case r.RestoredFrom != "":
		return terminal.Dim(p.Lang.Sprintf("[restores %s]", memory.ShortID(r.RestoredFrom)))
	}
	return nil
}
