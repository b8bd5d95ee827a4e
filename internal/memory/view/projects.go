package view

import (
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/lang"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/memory"
)

// Stats charts the handoffs of one project.
type Stats struct {
	Place
	memory.Stats
}

// WriteText prints a heatmap of days, and bars by agent and by branch.
func (s Stats) WriteText(p *terminal.Printer) {
	s.withheld(p)
	if s.Handoffs == 0 {
		s.noHandoffs(p)
		return
	}
	p.Printf("%s: %s since %s, the last %s", terminal.Bold(s.Project), p.Plural(s.Handoffs, "handoff"), p.Date(s.First), p.Ago(s.Last))
	if s.Diverged > 0 {
		p.Printf("; %d diverged", s.Diverged)
	}
	p.Print("\n\n")
	heatmap(p, s.Days)
	s.bars(p, p.Text("By agent"), s.Agents, agent)
	s.bars(p, p.Text("By branch"), s.Branches, func(name string) terminal.Text { return terminal.Join(name) })
}

// heatmap draws a column for each week of days, which start on a Monday.
func heatmap(p *terminal.Printer, days []memory.Tally) {
	const margin, cellWidth = "       ", 3
	shades := []terminal.Text{
		terminal.Dim("· "), terminal.Good("░░"), terminal.Good("▒▒"), terminal.Good("▓▓"), terminal.Good("██"),
	}
	var months strings.Builder
	names := strings.Fields(p.Text("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"))
	top := len(shades) - 1
	for i, d := range days {
		top = max(top, d.Handoffs)
		date, _ := time.Parse(time.DateOnly, d.Key) // StatsOf wrote it
		if column := i / 7 * cellWidth; i%7 == 0 && date.Day() <= 7 {
			months.WriteString(strings.Repeat(" ", column-terminal.Width(months.String())) + names[date.Month()-1])
		}
	}
	p.Print(margin, terminal.Dim(months.String()), "\n")
	for weekday, name := range strings.Fields(p.Text("Mon Tue Wed Thu Fri Sat Sun")) {
		p.Print("  ", terminal.Dim(name), " ")
		for i := weekday; i < len(days); i += 7 {
			p.Print(" ", shades[(days[i].Handoffs*(len(shades)-1)+top-1)/top])
		}
		p.Println()
	}
	p.Print(margin, terminal.Dim(p.Text("less ")), shades[1], " ", shades[2], " ", shades[3], " ", shades[4],
		terminal.Dim(p.Text(" more")), "\n")
}

func (s Stats) bars(p *terminal.Printer, title string, tallies []memory.Tally, label func(string) terminal.Text) {
	const shown, width = 8, 20
	if len(tallies) == 0 {
		return
	}
	p.Heading(title)
	t := p.Table(terminal.Left(""), terminal.Left(""), terminal.Right(""), terminal.Right(""))
	t.Indent = 2
	for _, tally := range tallies[:min(len(tallies), shown)] {
		t.Row(label(tally.Key), terminal.Accent(terminal.Bar(tally.Handoffs, s.Handoffs, width)),
			tally.Handoffs, terminal.Dim(terminal.Percent(tally.Handoffs, s.Handoffs)))
	}
	t.End()
	if len(tallies) > shown {
		p.Hintf("  and %d more, see --json", len(tallies)-shown)
	}
}

// Projects lists the projects that have saved memory.
type Projects struct {
	Projects []memory.Overview `json:"projects"`
	Store    string            `json:"store"`
}

// WriteText prints a row for each project.
func (l Projects) WriteText(p *terminal.Printer) {
	if len(l.Projects) == 0 {
		p.Printf("No project has saved anything in %s.\n", p.Path(l.Store))
		return
	}
	t := p.Table(terminal.Left("PROJECT"), terminal.Left("STATE"), terminal.Right("HANDOFFS"), terminal.Right("NOTES"),
		terminal.Left("LAST AGENT"), terminal.Left("SAVED"), terminal.Left("12 WEEKS"), terminal.Left("KEY"))
	for _, o := range l.Projects {
		t.Row(terminal.Bold(o.Project), state(p, o.State), o.Handoffs, o.Notes, agent(o.LastAgent), p.Ago(o.LastSaved),
			terminal.Accent(terminal.Sparkline(o.Weekly)), terminal.Dim(p.Path(o.ProjectKey)))
	}
	t.End()
}

func state(p *terminal.Printer, s memory.State) terminal.Text {
	switch s {
	case memory.InUse:
		return terminal.Good(p.Text(string(s)))
	case memory.Paused:
		return terminal.Warn(p.Text(string(s)))
	default:
		return terminal.Dim(p.Text(string(s)))
	}
}

// Where says under which key a project's memory is kept, and why.
type Where struct {
	memory.Overview
	Reason string `json:"reason"`
	Store  string `json:"store"`
}

// WriteText prints one fact on each line.
func (w Where) WriteText(p *terminal.Printer) {
	row := func(label string, value any) { p.Printf("%-8s %s\n", terminal.Dim(label), terminal.Join(value)) }
	row(p.Text("Project"), terminal.Join(terminal.Bold(w.Project), " (", state(p, w.State), ")"))
	row(p.Text("Key"), terminal.Accent(w.ProjectKey))
	row(p.Text("Why"), w.Reason)
	row(p.Text("Folder"), p.Path(w.Root))
	row(p.Text("Saved"), Holdings(p.Lang, w.Overview))
	row(p.Text("Store"), p.Path(w.Store))
}

// Holdings says what a project has saved: "2 handoffs, 1 note", or "nothing".
func Holdings(l lang.Language, o memory.Overview) string {
	return Inventory(l, o.Handoffs, o.Checkpoints, o.Autosaves, o.Notes, 0)
}

// Inventory puts counts of entries into words.
func Inventory(l lang.Language, handoffs, checkpoints, autosaves, notes, changes int) string {
	parts := slices.DeleteFunc([]string{
		terminal.PluralIn(l, handoffs, "handoff"), terminal.PluralIn(l, checkpoints, "checkpoint"),
		terminal.PluralIn(l, autosaves, "automatic snapshot"), terminal.PluralIn(l, notes, "note"),
		terminal.PluralIn(l, changes, "note change"),
	}, func(part string) bool { return part[0] == '0' })
	if len(parts) == 0 {
		return l.Text("nothing")
	}
	return strings.Join(parts, ", ")
}

// Switched is the outcome of pausing or resuming.
type Switched struct {
	Place
	Changed bool `json:"changed"`
}

// WriteText says what now holds.
func (s Switched) WriteText(p *terminal.Printer) {
	name := terminal.Bold(s.Project)
	switch {
	case s.Paused && s.Changed:
		p.Printf("%s Paused %s: it is not indexed, saved or handed to agents. What is stored stays.\n", terminal.Good("✓"), name)
		p.Hintf("Turn it on again with: agent-history handoff resume")
	case s.Paused:
		p.Printf("%s is already paused.\n", name)
	case s.Changed:
		p.Printf("%s Resumed %s. Transcripts written in the meantime are indexed too.\n", terminal.Good("✓"), name)
	default:
		p.Printf("%s is not paused.\n", name)
	}
}

// Purged is the outcome of a purge.
type Purged struct {
	Place
	Deleted int `json:"deleted"` // entries
}

// WriteText says how much went.
func (d Purged) WriteText(p *terminal.Printer) {
	if d.Deleted == 0 {
		p.Printf("Nothing was deleted from %s.\n", terminal.Bold(d.Project))
		return
	}
	p.Printf("%s Deleted %s of %s.\n", terminal.Good("✓"), p.Plural(d.Deleted, "entry"), terminal.Bold(d.Project))
	p.Hintf("Its indexed sessions stay; agent-history forget deletes those.")
}
