package terminal

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agent-history/agent-history/model"
)

// SessionLine prints the line that heads a session among results, dated by its
// Ended.
func (p *Printer) SessionLine(s *model.Session) {
	p.Print(Bold(cmp.Or(s.Title, "(untitled)")), " · ", Source(s.Source))
	if s.Project != "" {
		p.Print(" · ", s.Project)
	}
	if s.Branch != "" {
		p.Print(" (", s.Branch, ")")
	}
	if from := strings.Trim(s.Owner+"@"+s.Machine, "@"); from != "" {
		p.Print(" · ", from)
	}
	p.Print(" · ", p.Date(s.Ended), " · ", Accent(ShortID(s.ID)))
	if s.Archived {
		p.Print(Dim(" · archived"))
	}
	p.Println()
}

// Pointer writes an event's number as "[m12]", with its subagent if it has one.
func Pointer(n int, subagent string) string {
	if subagent != "" {
		return fmt.Sprintf("[m%d in subagent %s]", n, ShortID(subagent))
	}
	return fmt.Sprintf("[m%d]", n)
}

// Cite is [Pointer] for a [model.Pointer].
func Cite(p model.Pointer) string { return Pointer(p.Message, p.Subagent) }
