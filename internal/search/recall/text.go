package recall

import (
	"fmt"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// hintTokens is the room kept for saying how to get the rest.
const hintTokens = 40

// WriteText prints the hits, and says how to get what does not fit.
func (r Result) WriteText(p *terminal.Printer) {
	switch {
	case r.State != "":
		p.Println(r.State)
	case r.paged:
		r.Hits[0].writePage(p)
	case len(r.Hits) == 0:
		p.Printf("Nothing in session %s matches.\n", terminal.ShortID(r.SessionID))
	default:
		r.writeMatches(p)
	}
}

func (r *Result) writeMatches(p *terminal.Printer) {
	const subjectLength = 200
	if len(r.Missing) > 0 {
		p.Hintf("The best match lacks: %s", strings.Join(r.Missing, ", "))
	}
	shown, cut := 0, false
	for _, h := range r.Hits {
		write := func(p *terminal.Printer) {
			if shown > 0 {
				p.Println()
			}
			h.writeHeading(p, plain.Line(h.Subject, subjectLength))
			p.Println(strings.TrimRight(h.Text, "\n"))
		}
		if shown == 0 {
			write(p)
		} else if !p.Fit(write) {
			break
		}
		shown, cut = shown+1, cut || len(h.Text) < h.Size
	}
	if shown < r.Matches || cut {
		p.Println()
		p.Hintf("%d of %s. For a whole text, pass %s.", shown, terminal.Plural(r.Matches, "matching event"), p.Arg("message", "N"))
	}
}

func (h *Hit) writePage(p *terminal.Printer) {
	subject, text := h.Subject, h.Text
	if p.Budget > 0 {
		subject = plain.Clip(subject, p.Room()/2)
	}
	h.writeHeading(p, subject)
	rest := ""
	if p.Budget > 0 {
		text, rest = plain.Split(text, max(p.Room()-hintTokens, 1))
	}
	p.Println(strings.TrimSuffix(text, "\n"))
	if rest != "" {
		p.Hintf("%s more: pass %s.", terminal.Bytes(len(rest)), p.Arg("offset", h.Size-len(rest)))
	}
}

func (h *Hit) writeHeading(p *terminal.Printer, subject string) {
	p.Print(terminal.Dim(fmt.Sprintf("[m%d] ", h.Message)))
	if h.Subagent != "" {
		p.Print("(", p.Arg("subagent", h.Subagent), ") ")
	}
	if h.Tool != "" {
		p.Print(terminal.Accent(h.Tool), " ", subject)
	} else {
		p.Print(terminal.Bold(string(h.Kind)))
	}
	if how := string(h.Via) + string(h.Outcome); how != "" {
		p.Print(" (", how, ")")
	}
	if len(h.Text) < h.Size {
		p.Print(terminal.Dim(fmt.Sprintf(" from byte %d of %d", h.Offset, h.Size)))
	}
	p.Println()
}
