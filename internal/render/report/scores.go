package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// A dimension is one of a scorecard's scores.
type dimension struct {
	name   string
	points int
}

func dimensions(s analytics.Scores) []dimension {
	return []dimension{
		{"overall", s.Overall},
		{"prompt clarity", s.Clarity},
		{"context efficiency", s.Context},
		{"rework", s.Rework},
		{"consistency", s.Consistency},
		{"completion", s.Completion},
	}
}

// Scores lists scorecards.
type Scores struct {
	Sessions []analytics.Scorecard `json:"sessions"`
	Path     string                `json:"path,omitempty"` // of the Markdown report, if one was written
	Top      int                   `json:"-"`              // how many to print; 0 for all
}

// WriteText prints a row for each session, and what can be learned from them.
func (s Scores) WriteText(p *terminal.Printer) {
	if s.Path != "" {
		p.Println("Wrote", p.Path(s.Path))
	}
	if len(s.Sessions) == 0 {
		p.Println("No sessions.")
		return
	}
	shown := s.Sessions
	if s.Top > 0 {
		shown = shown[:min(len(shown), s.Top)]
	}
	p.Printf("%s · %s\n", terminal.Bold(terminal.Plural(len(s.Sessions), "session")), s.averages())
	p.Hintf("100 means that nothing was found, and ? that there was little to go by. The lowest come first.\n")
	const titleLength = 40
	t := p.Table(terminal.Left("ID"), terminal.Left("AGENT"), terminal.Right("SCORE"),
		terminal.Right("CLARITY"), terminal.Right("CONTEXT"), terminal.Right("REWORK"), terminal.Right("CONSIST."),
		terminal.Right("COMPLETE"), terminal.Right("COST"), terminal.Left("TITLE"))
	for _, c := range shown {
		n := c.Scores
		t.Row(terminal.Accent(terminal.ShortID(c.SessionID)), terminal.Source(c.Source), overall(&c),
			n.Clarity, n.Context, n.Rework, n.Consistency, n.Completion, money(c.Totals), plain.Line(c.Title, titleLength))
	}
	t.End()
	writeLessons(p, shown)
	if rest := len(s.Sessions) - len(shown); rest > 0 {
		p.Hintf("%d more: pass %s.", rest, p.Arg("top", 0))
	}
	p.Hintf("For all findings of a session: %s.", p.Pick("agent-history scorecard ID", "get_session_scorecard"))
}

// writeLessons prints a few instructions that follow from what the user said in some
// sessions. What follows from their errors is a matter for the list of friction.
func writeLessons(p *terminal.Printer, cards []analytics.Scorecard) {
	var lines []string
	for _, c := range cards {
		for _, f := range c.Findings {
			said := f.Kind == analytics.Corrections || f.Kind == analytics.Restated || f.Kind == analytics.Declined
			if said && f.Instruction != "" && len(lines) < examples && !slices.Contains(lines, f.Instruction) {
				lines = append(lines, f.Instruction)
				p.Printf("\n%s “%s”\n  → %s\n", terminal.Accent(cite(f.Evidence, 4)), f.Quote, f.Remedy)
			}
		}
	}
	p.Println()
}

// overall writes a session's score with its confidence.
func overall(c *analytics.Scorecard) string {
	switch c.Confidence {
	case analytics.NoConfidence:
		return "?"
	case analytics.LowConfidence:
		return fmt.Sprint(c.Scores.Overall, "?")
	default:
		return strconv.Itoa(c.Scores.Overall)
	}
}

// averages leaves out the sessions that are too short to judge.
func (s *Scores) averages() string {
	sums, judged := dimensions(analytics.Scores{}), 0
	for i := range s.Sessions {
		if s.Sessions[i].Confidence == analytics.NoConfidence {
			continue
		}
		judged++
		for j, d := range dimensions(s.Sessions[i].Scores) {
			sums[j].points += d.points
		}
	}
	if judged == 0 {
		return "too short to judge"
	}
	parts := make([]string, len(sums))
	for i, d := range sums {
		parts[i] = fmt.Sprintf("%s %d", d.name, d.points/judged)
	}
	return "average " + strings.Join(parts, ", ")
}

const scorecardsTitle = "# Session scorecards from agent-history"

// Markdown returns every scorecard as a document. Whatever comes from history
// is in code blocks, where it can be no markup.
func (s Scores) Markdown(o terminal.Options) string {
	return terminal.Render(o, func(p *terminal.Printer) {
		p.Println(scorecardsTitle)
		for i, c := range s.Sessions {
			p.Printf("\n## Session %d: score %s\n\n", i+1, overall(&c))
			p.Indent("    ", strings.TrimSpace(terminal.Render(o, Scorecard{c}.WriteText)))
		}
	})
}

// A Scorecard is one session's.
type Scorecard struct{ analytics.Scorecard }

// WriteText prints the scores, and each finding with its evidence.
func (c Scorecard) WriteText(p *terminal.Printer) {
	writeSession(p, &c.Scorecard)
	p.Printf("%s · %s · %s active · %s\n\n", terminal.Plural(c.Totals.Prompts, "prompt"),
		terminal.Plural(c.Totals.ToolCalls, "tool call"),
		duration(c.Totals.ActiveSeconds), estimate(c.Totals, c.Pricing)+" at list prices")
	const barWidth = 20
	t := p.Table(terminal.Left(""), terminal.Right(""), terminal.Left(""))
	for _, d := range dimensions(c.Scores) {
		t.Row(d.name, d.points, p.Pick(terminal.Bar(d.points, 100, barWidth), ""))
	}
	t.End()
	p.Println()
	if caveat := Caveat(c.Confidence); caveat != "" {
		p.Println(caveat)
	}
	if len(c.Findings) == 0 {
		p.Println("No findings.")
	}
	findings := slices.SortedStableFunc(slices.Values(c.Findings), func(a, b analytics.Finding) int { return b.Points - a.Points })
	for i, f := range findings {
		writeFinding(p, f)
		if i+1 == len(findings) || findings[i+1].Remedy != f.Remedy {
			p.Println("  →", f.Remedy)
		}
	}
}

// Caveat says how little a score can be trusted, or nothing if it can.
func Caveat(c analytics.Confidence) string {
	switch c {
	case analytics.NoConfidence:
		return "No confidence: too little happened in this session to judge it."
	case analytics.LowConfidence:
		return "Low confidence: the session is short, or the user never reacted to the work."
	default:
		return ""
	}
}

func kindsOf(findings []analytics.Finding) []analytics.Kind {
	var kinds []analytics.Kind
	for _, f := range findings {
		if !slices.Contains(kinds, f.Kind) {
			kinds = append(kinds, f.Kind)
		}
	}
	return kinds
}

func writeSession(p *terminal.Printer, c *analytics.Scorecard) {
	p.Printf("%s · %s · %s · %s · %s\n", terminal.Bold(c.Title), terminal.Source(c.Source), c.Project, p.Date(c.Started),
		terminal.Accent(terminal.ShortID(c.SessionID)))
}

func writeFinding(p *terminal.Printer, f analytics.Finding) {
	where := messages(f.Messages, 6)
	if f.Subagent != "" {
		where = "subagent " + f.Subagent + " " + where
	}
	p.Print(terminal.Bad(fmt.Sprintf("-%d", f.Points)), " ", f.Summary, " ", terminal.Accent(where))
	if spent := took(f.Seconds, f.Cost); spent != "" {
		p.Print(terminal.Dim(" (" + spent + ")"))
	}
	p.Println()
	if f.Quote != "" {
		p.Println(" ", terminal.Dim("“"+f.Quote+"”"))
	}
}
