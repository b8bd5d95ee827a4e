package graph

import (
	"fmt"
	"strings"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/model"
)

func (o *Origin) writeHeader(p *terminal.Printer) {
	p.SessionLine(&model.Session{
		ID: o.SessionID, Source: o.Source, Project: o.Project, Branch: o.Branch, Title: o.Title,
		Ended: o.Time, Archived: o.Archived, Owner: o.Owner, Machine: o.Machine,
	})
}

// writeLine prints one event of a story: its pointer, if any, what it was, and its text.
func writeLine(p *terminal.Printer, pointer, label string, style func(string) terminal.Text, text string) {
	p.Printf("  %s %s %s\n", terminal.Dim(fmt.Sprintf("%-6s", pointer)), style(fmt.Sprintf("%-8s", label)), text)
}

// writeItems prints as many items as the reader has room for, and returns how
// many that were.
func writeItems(p *terminal.Printer, count int, write func(p *terminal.Printer, i int)) int {
	for i := range count {
		if i == 0 {
			write(p, i)
		} else if !p.Fit(func(p *terminal.Printer) { p.Println(); write(p, i) }) {
			return i
		}
	}
	return count
}

func writeReadOn(p *terminal.Printer, o *Origin, at Pointer, more string) {
	p.Println()
	p.Hintf("%s%s", p.ReadOn(&model.Session{ID: o.SessionID, Source: o.Source, Owner: o.Owner}, at.Subagent, at.Message, true), more)
}

// moreHint says how to get what was left out, for lack of room or on request.
func moreHint(p *terminal.Printer, cut, limited bool) string {
	switch {
	case cut:
		return "; the rest with a larger max_tokens"
	case limited:
		return "; more results with " + p.Pick("-n", p.ArgName("max_results"))
	default:
		return ""
	}
}

func listPaths(paths []string) string {
	const shown = 3
	if len(paths) > shown {
		return fmt.Sprintf("%s (+%d)", strings.Join(paths[:shown], ", "), len(paths)-shown)
	}
	return strings.Join(paths, ", ")
}
