package gemini

import (
	"slices"
	"strconv"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// maxRecent is how many messages are remembered between readings. A message is
// written again while its calls run, which is within a few messages.
const maxRecent = 64

// state is what a reading leaves for the next one.
type state struct {
	At    jsonl.Cursor   `json:"at"`
	ID    model.ThreadID `json:"id"`
	Phase phase          `json:"phase,omitempty"`

	Located bool   `json:"located,omitempty"` // the session's folder is known
	Hash    string `json:"hash,omitempty"`    // of that folder, until it is

	Begun     bool `json:"begun,omitempty"`     // something was reported
	Declined  bool `json:"declined,omitempty"`  // the last event was a rejection
	Cancelled bool `json:"cancelled,omitempty"` // the last message said that a request was

	Turns talk.Turns `json:"turns,omitempty"` // by the keys of their prompts

	Recent []reported `json:"recent,omitempty"`
	// Forgot says that messages have left Recent, none of them younger than
	// Horizon. A message keeps its time in every version.
	Forgot  bool      `json:"forgot,omitempty"`
	Horizon time.Time `json:"horizon,omitzero"`
}

// A role is the part that a message has in a compaction.
type role int

const (
	original role = iota
	summary
	copied
)

// reported says how much of a message was reported.
type reported struct {
	Key   uint64    `json:"key"`
	Time  time.Time `json:"time,omitzero"`
	Role  role      `json:"role,omitempty"`
	Steps int       `json:"steps,omitempty"`
	Sum   uint32    `json:"sum,omitempty"`  // of those steps
	Ends  []uint32  `json:"ends,omitempty"` // the sum of each call's result, or zero
}

// report passes on what the reading has added.
func (c *chat) report(rank int) error {
	if c.ID.Session == "" {
		return nil
	}
	var dir string
	if !c.Located {
		dir = c.locator.best()
	}
	// Paths were resolved without the folder, if it is only found now.
	if c.doubtful || !c.onlyGrew() || dir != "" && c.Begun {
		return adapters.ErrRewritten
	}
	t := c.rec.Thread(c.ID, rank)
	t.Describe(model.Info{CWD: dir, Title: c.title})
	if c.Located = c.Located || dir != ""; c.Located {
		c.Hash = ""
	} else {
		c.Hash = c.locator.hash
	}
	for _, m := range c.messages {
		if m.read {
			c.reportMessage(t, m)
		}
	}
	c.remember()
	return nil
}

// onlyGrew reports whether the new versions of messages leave all that was
// reported as it is, and in its place.
func (c *chat) onlyGrew() bool {
	followed := false // by a message with events
	for _, m := range slices.Backward(c.messages) {
		if m.read {
			if len(m.steps) < m.Steps || sumOf(m.steps[:m.Steps]) != m.Sum || followed && len(m.steps) > m.Steps {
				return false
			}
			for i, sum := range m.Ends {
				if sum != 0 && (i >= len(m.ends) || m.ends[i].sum != sum) {
					return false
				}
			}
		}
		followed = followed || m.Steps > 0
	}
	return true
}

func (c *chat) reportMessage(t adapters.Thread, m *message) {
	callID := func(i int) string { return strconv.FormatUint(m.Key, 36) + "." + strconv.Itoa(i) }
	if len(m.steps) > m.Steps {
		t.Describe(model.Info{Model: m.model})
	}
	for _, s := range m.steps[m.Steps:] {
		switch {
		case s.rewindTo != 0:
			c.Turns.Rewind(t, c.Turns.Find(s.rewindTo), time.Time{})
			continue
		case s.event.IsPrompt():
			c.Turns.Begin(t, m.Key)
			t.Add(s.event)
		case s.usage != nil:
			t.Use(*s.usage)
		case s.call != nil:
			t.Call(callID(s.index), s.event, *s.call)
		case s.event.Via == model.Hook && !c.Begun:
			continue // starting the program is no session
		case s.event.Via == model.Interrupt && c.Declined:
			// Declining a call also cancels its request; the user acted once.
		default:
			t.Add(s.event)
		}
		c.Begun = true
		c.Declined = s.event.Via == model.Rejection
	}
	sums := make([]uint32, len(m.ends))
	for i, e := range m.ends {
		if sums[i] = e.sum; e.sum != 0 && (i >= len(m.Ends) || m.Ends[i] == 0) {
			t.Finish(callID(i), e.reply)
		}
	}
	m.Steps, m.Sum, m.Ends = len(m.steps), sumOf(m.steps), sums
}

func (c *chat) remember() {
	c.Recent = c.Recent[:0]
	for i, m := range c.messages {
		if i >= len(c.messages)-maxRecent {
			c.Recent = append(c.Recent, m.reported)
		} else if c.Forgot = true; m.Time.After(c.Horizon) {
			c.Horizon = m.Time
		}
	}
}
