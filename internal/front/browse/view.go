package browse

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// The screen is the query, the list, a rule, the preview and a line of keys.
const (
	prompt     = "> "
	fixedLines = 3
	keys       = "Enter resume · Ctrl-Y copy the brief · ↑↓ move · Esc quit"
)

func (p *picker) listHeight() int { return max((p.height-fixedLines)*2/5, 1) }

// View implements [tea.Model].
func (p *picker) View() tea.View {
	lines := p.lines(1, p.writeQuery)
	lines = append(lines, p.lines(p.listHeight(), p.writeList)...)
	lines = append(lines, p.lines(1, func(out *terminal.Printer) { out.Print(terminal.Dim(strings.Repeat("─", p.width))) })...)
	lines = append(lines, p.lines(p.height-fixedLines-p.listHeight(), p.writePreview)...)
	lines = append(lines, p.lines(1, p.writeStatus)...)

	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	view.Cursor = tea.NewCursor(terminal.Width(prompt+p.visibleQuery()), 0)
	return view
}

// lines returns exactly count lines of what write prints, cut to the screen.
func (p *picker) lines(count int, write func(*terminal.Printer)) []string {
	style := p.style
	style.Width = p.width
	lines := make([]string, max(count, 0))
	copy(lines, strings.Split(terminal.Render(style, write), "\n"))
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, p.width, "")
	}
	return lines
}

// visibleQuery is as much of the query's end as fits.
func (p *picker) visibleQuery() string {
	return ansi.TruncateLeft(p.query, terminal.Width(prompt+p.query)+1-p.width, "")
}

func (p *picker) writeQuery(out *terminal.Printer) {
	out.Print(terminal.Accent(prompt), p.visibleQuery())
	if p.query == "" {
		out.Print(terminal.Dim("type to search"))
	} else if p.listed.note != "" {
		out.Print(terminal.Dim("   " + p.listed.note))
	}
}

func (p *picker) writeList(out *terminal.Printer) {
	rows := p.listed.rows
	switch {
	case p.listed.err != nil:
		out.Println(terminal.Bad(p.listed.err.Error()))
	case len(rows) == 0 && !p.searching:
		out.Println(terminal.Dim("  No session matches."))
	}
	first := p.at / p.listHeight() * p.listHeight()
	table := out.Table(terminal.Left(""), terminal.Left(""), terminal.Right(""), terminal.Left(""), terminal.Left(""))
	for i, r := range rows[first:min(first+p.listHeight(), len(rows))] {
		const maxProject = 20
		mark, title := " ", terminal.Join(cmp.Or(r.Title, "(untitled)"))
		if first+i == p.at {
			mark, title = ">", terminal.Bold(title.String())
		}
		table.Row(terminal.Accent(mark), terminal.Source(r.Source), terminal.Dim(out.Ago(r.Ended)), plain.Line(r.Project, maxProject), title)
	}
	table.End()
}

// writePreview shows what matched, and then where the work stands.
func (p *picker) writePreview(out *terminal.Printer) {
	r, ok := p.selected()
	if !ok {
		return
	}
	if r.found != nil {
		r.found.WriteText(out)
	}
	if p.preview.id == r.ID {
		out.Print(ansi.Wrap(p.preview.text, max(p.width, 1), ""))
	}
}

func (p *picker) writeStatus(out *terminal.Printer) {
	if p.status != "" {
		out.Print(terminal.Warn(plain.Line(p.status, p.width)))
		return
	}
	out.Print(terminal.Dim(keys))
}
