package gemini

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// A phase says where the log is in writing out a compaction.
type phase int

const (
	talking    phase = iota
	reopened         // the session's id was set again: a compaction or a resume
	summarised       // the last message was the summary
	copying          // the kept messages are being copied
)

// A chat folds the edits of one reading.
type chat struct {
	*state
	rec     *adapters.Recorder
	path    string
	locator locator
	title   string

	messages []*message // those remembered, and then the new ones
	byKey    map[uint64]*message
	doubtful bool // a message may be a version of one that was forgotten
}

// A message is the last version of one, and how much of it was reported.
type message struct {
	reported
	read  bool // it was in this reading
	model string
	steps []step
	ends  []end
}

func newChat(s *state, rec *adapters.Recorder, path string) *chat {
	c := &chat{state: s, rec: rec, path: path, byKey: make(map[uint64]*message), locator: locator{hash: s.Hash}}
	for _, r := range s.Recent {
		c.push(r)
	}
	if !s.Located {
		c.locator.lookAround(path)
	}
	return c
}

func (c *chat) push(r reported) *message {
	m := &message{reported: r}
	c.messages = append(c.messages, m)
	if r.Key != 0 {
		c.byKey[r.Key] = m
	}
	return m
}

// edit takes in a line of the log.
func (c *chat) edit(line jsonl.Value) {
	if c.ID.Session == "" {
		c.ID = threadID(c.path, line)
	}
	switch set := line.Get("$set"); {
	case line.Get("type").Exists():
		c.message(line)
	case set.Exists():
		if c.Phase == talking && set.Get("sessionId").Exists() {
			c.Phase = reopened
		}
		c.set(set)
	case line.Get("$patch").Exists():
		c.Phase = talking
	case line.Get("$rewindTo").Exists():
		c.Phase = talking
		c.rewind(model.KeyOf(line.Get("$rewindTo").Text()))
	case line.Get("sessionId").Exists():
		c.set(line)
	default:
		name := ""
		for name = range line.Members() {
			break
		}
		c.rec.Skip(fmt.Sprintf("unknown record type %q", name))
	}
}

// rewind adds a message that stands for the user's taking turns back. Cancelling
// a request is logged like that too, and takes nothing back.
func (c *chat) rewind(target uint64) {
	if !c.Cancelled && target != 0 {
		m := c.push(reported{})
		m.read, m.steps = true, []step{{rewindTo: target, sum: 1}}
	}
	c.Cancelled = false
}

// set takes in a header, or a change to one.
func (c *chat) set(header jsonl.Value) {
	if hash := header.Get("projectHash").Str(); hash != "" && !c.Located {
		c.locator.hash = hash
	}
	c.locator.search(header.Get("directories"))
	if c.ID.Subagent == "" { // a subagent's summary is its result
		c.title = cmp.Or(header.Get("summary").Str(), c.title)
	}
	if list := header.Get("messages"); list.IsArray() {
		for m := range list.Items() {
			c.message(m)
		}
		c.Phase = talking
	}
}

func (c *chat) message(v jsonl.Value) {
	when, key := timeOf(v), model.KeyOf(v.Get("id").Text())
	m, known := c.byKey[key]
	if !known {
		c.doubtful = c.doubtful || c.Forgot && key != 0 && !when.After(c.Horizon)
		m = c.push(reported{Key: key, Time: when})
		m.Role = c.advance(v)
		c.Cancelled = isCancellation(v)
	}
	if m.Role == copied {
		return
	}
	c.locator.search(v)
	b := builder{when: when, subagent: c.ID.Subagent != "", locator: &c.locator, counter: c.rec.Counter()}
	switch kind := v.Get("type").Str(); {
	case m.Role == summary:
		b.say(model.Compaction, "", textOf(v.Get("content")))
	case kind == "user":
		b.user(v)
	case kind == "gemini":
		b.gemini(v)
	case kind == "error":
		text := textOf(v.Get("content"))
		b.say(model.Signal, adapters.Fault(text), text)
	case kind == "info", kind == "warning":
		if isCancellation(v) {
			b.say(model.Signal, model.Interrupt, "")
		}
	case !known:
		c.rec.Skip(fmt.Sprintf("unknown message type %q", kind))
	}
	m.read, m.model, m.steps, m.ends = true, v.Get("model").Str(), b.steps, b.ends
}

func isCancellation(message jsonl.Value) bool {
	kind := message.Get("type").Str()
	return (kind == "info" || kind == "warning") && strings.HasPrefix(textOf(message.Get("content")), "Request cancelled")
}

// advance moves the phase past a new message, and returns its role.
func (c *chat) advance(v jsonl.Value) role {
	before, kind := c.Phase, v.Get("type").Str()
	// A reply that is copied has lost all but its content.
	bare := kind == "gemini" && !v.Either("model", "tokens", "toolCalls").Exists()
	c.Phase = talking
	if before == summarised && bare || before == copying && (bare || kind == "user") {
		c.Phase = copying
		return copied
	}
	if kind != "user" {
		return original
	}
	text := strings.TrimSpace(textOf(v.Get("content")))
	if i := strings.Index(text, summaryTag); i == 0 || i > 0 && before == reopened {
		c.Phase = summarised
		return summary
	}
	return original
}
