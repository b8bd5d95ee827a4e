package index

import (
	"math"
	"strings"

	"github.com/agent-history/agent-history/model"
)

// A Role says what part a passage played in a session.
type Role uint8

// The roles. The numbers are stored.
const (
	Asked     Role = iota // a person's words
	Said                  // the agent's words
	Thought               // its reasoning
	Planned               // a todo list
	Ran                   // a command, or a call to another tool that acts
	Changed               // the names of files that were edited
	Looked                // what was read or searched for
	Failure               // the line that says why a call failed
	Summed                // a compaction's summary
	Harnessed             // other text from the harness
	Roles                 // the number of roles
)

// RoleOf returns the role of an event's [SearchText].
func RoleOf(e *model.Event) Role {
	switch e.Kind {
	case model.User:
		return Asked
	case model.Assistant:
		return Said
	case model.Thinking:
		return Thought
	case model.Plan:
		return Planned
	case model.Compaction:
		return Summed
	case model.Tool:
		return roleOfCall(e.Call)
	default:
		if e.Via == model.Summary {
			return Summed
		}
		return Harnessed
	}
}

func roleOfCall(c *model.Call) Role {
	switch c.Action {
	case model.Edit, model.Write:
		return Changed
	case model.Read, model.Search, model.Web:
		return Looked
	default:
		return Ran
	}
}

// SearchText returns the text under which an event is a passage. For a call
// that is what was called, without its input and output, which are bulk.
func SearchText(e *model.Event) string {
	c := e.Call
	if c == nil {
		return e.Text
	}
	parts := append([]string{c.Command, c.Detail, e.Skill}, c.Paths...)
	if c.Action == model.MCP || c.Action == model.Other {
		parts = append(parts, c.Name)
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

// A Passage is one row of the prose table: a message, a call or a failure.
// It is kept small, since a search for a common word holds a third of them.
type Passage struct {
	N     int // its event
	Turn  int32
	Words uint16 // or the most that this can count
	Role  Role
}

// NewPassage returns the passage of event n.
func NewPassage(n, turn int, role Role, words int) Passage {
	return Passage{N: n, Turn: int32(turn), Words: uint16(min(words, math.MaxUint16)), Role: role}
}

type draftPassage struct {
	Passage
	terms string
}

// passages writes the directory of a span, each number relative to the last.
func (e *encoder) passages(list []draftPassage) {
	var last Passage
	for _, p := range list {
		e.int(p.N - last.N)
		e.int(int(p.Turn-last.Turn)*int(roleSlots) + int(p.Role))
		e.int(int(p.Words))
		last = p.Passage
	}
}

// roleSlots leaves room for more roles.
const roleSlots Role = 16

// passage reads on in a directory, to the passage that is steps after last.
func (d *decoder) passage(last Passage, steps int) Passage {
	n, turn := last.N, int(last.Turn)
	var packed, words int
	rest := d.data[d.at:]
	for range steps {
		// A search for a common word reads nearly all passages, so the usual one is
		// read without a branch: a byte each for its number and role, and one or two
		// for its words. None is negative but the number (BenchmarkPassageDirectory).
		if s := rest; len(s) >= 4 && s[0]|s[1]|s[2]&s[3] < 0x80 {
			long := int(s[2] >> 7)
			n, packed = n+int(unzigzag(s[0])), int(s[1]>>1)
			words, rest = int(s[2]&0x7f)>>1|long*int(s[3])<<6, s[3+long:]
		} else {
			d.at = len(d.data) - len(rest)
			n, packed, words = n+d.int(), d.int(), d.int()
			rest = d.data[d.at:]
		}
		turn += packed / int(roleSlots)
	}
	d.at = len(d.data) - len(rest)
	role := Role(packed % int(roleSlots))
	if role >= Roles {
		d.fail()
	}
	return NewPassage(n, turn, role, words)
}
