package transcript

import (
	"context"
	"sort"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/model"
)

// A List is some of the sessions that match a filter, newest first.
type List struct {
	Sessions []model.Session `json:"sessions"`
	Offset   int             `json:"offset"`
	More     bool            `json:"more"` // older ones match too
}

// Sessions lists up to f.Limit sessions, after skipping offset of them.
func Sessions(ctx context.Context, ix *index.Index, f index.Filter, offset int) (List, error) {
	limit := f.Limit
	if limit > 0 {
		f.Limit = offset + limit + 1
	}
	sessions, err := ix.Sessions(ctx, f)
	list := List{Sessions: sessions[min(offset, len(sessions)):], Offset: offset}
	if limit > 0 && len(list.Sessions) > limit {
		list.Sessions, list.More = list.Sessions[:limit], true
	}
	return list, err
}

// WriteText prints as many sessions as the reader has room for.
func (l List) WriteText(p *terminal.Printer) {
	if len(l.Sessions) == 0 {
		p.Println("No sessions.")
		return
	}
	shown := len(l.Sessions)
	if p.Budget > 0 {
		shown = max(1, sort.Search(shown, func(i int) bool {
			rows := terminal.Render(p.Options, func(p *terminal.Printer) { WriteTable(p, l.Sessions[:i+1]) })
			return plain.Tokens(rows) > p.Room()-hintTokens
		}))
	}
	WriteTable(p, l.Sessions[:shown])
	if l.More || shown < len(l.Sessions) {
		p.Hintf("There are older sessions: pass %s%s.", p.Arg("offset", l.Offset+shown), p.Pick(", or -n 0 for all", ""))
	}
}

// hintTokens is the room kept for saying how to get the rest.
const hintTokens = 30

// WriteTable prints a row for each session.
func WriteTable(p *terminal.Printer, sessions []model.Session) {
	const titleLength, projectLength = 72, 24
	t := p.Table(terminal.Left("ID"), terminal.Left("AGENT"), terminal.Left("ACTIVE"), terminal.Left("PROJECT"), terminal.Right("PROMPTS"), terminal.Left("TITLE"))
	for i := range sessions {
		s := &sessions[i]
		title := terminal.Join(plain.Line(s.Title, titleLength))
		if remark := provenance(s); remark != "" {
			title = terminal.Join(terminal.Dim("("+remark+") "), title)
		}
		t.Row(terminal.Accent(terminal.ShortID(s.ID)), terminal.Source(s.Source), p.Time(s.Ended), plain.Line(s.Project, projectLength), s.Prompts, title)
	}
	t.End()
}

// provenance says why a session is not among the agent's files on this machine.
func provenance(s *model.Session) string {
	switch {
	case s.Owner != "" && s.Machine != "":
		return s.Owner + " on " + s.Machine
	case s.Owner != "":
		return s.Owner
	case s.Machine != "":
		return "on " + s.Machine
	case s.Archived:
		return "archived"
	}
	return ""
}
