package claude

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// A queue follows what was typed, or announced, while the agent was busy.
// After its "enqueue", a text leaves the queue in one of three ways:
//
//	dequeue  the turn is over, and a user line follows
//	remove   the running turn takes it in; newer releases then write an attachment
//	popAll   the user takes it back
//
// In older releases a remove does not say what it removes: it is all that waits.
type queue struct {
	Waiting   []queued    `json:"waiting,omitempty"`
	Delivered []delivered `json:"delivered,omitempty"` // reported, so not to be again
}

type queued struct {
	Hash uint64      `json:"hash"`
	Text jsonl.Place `json:"text"`
}

type delivered struct {
	Hash     uint64 `json:"hash"`
	Attached bool   `json:"attached,omitempty"` // its attachment was seen
}

func (e *entry) queueOperation() {
	content := e.Get("content")
	text := strings.TrimSpace(contentText(content))
	switch q, operation := &e.Queue, e.Get("operation").Str(); operation {
	case "enqueue":
		q.Waiting = remember(q.Waiting, queued{Hash: model.KeyOf(text), Text: content.Place()})
		e.notified(text)
	case "dequeue":
		q.Waiting = q.Waiting[min(1, len(q.Waiting)):]
	case "remove":
		e.removed(text)
	case "popAll", "clear":
		q.Waiting = nil
	default:
		e.file.unknown("queue operation", operation)
	}
}

func (e *entry) removed(text string) {
	texts := []string{text}
	if text == "" {
		for _, waiting := range e.Queue.Waiting {
			texts = append(texts, strings.TrimSpace(e.file.textAt(waiting.Text)))
		}
		e.Queue.Waiting = nil
	} else if !e.Queue.take(model.KeyOf(text)) && e.Queue.find(model.KeyOf(text), true) >= 0 {
		return // its attachment came first
	}
	if reason := e.Get("reason").Str(); reason != "" && !strings.HasPrefix(reason, "absorbed") {
		return
	}
	for _, text := range texts {
		e.midTurn(text, false, e.Value)
	}
}

// attached reports a queued_command attachment, unless its remove was.
func (e *entry) attached(attachment jsonl.Value) {
	text := strings.TrimSpace(contentText(attachment.Get("prompt")))
	hash := model.KeyOf(text)
	if i := e.Queue.find(hash, false); i >= 0 {
		e.Queue.Delivered[i].Attached = true
		return
	}
	e.Queue.take(hash)
	if mode := attachment.Get("commandMode").Str(); mode != "" && mode != "prompt" && !isNotification(text) || attachment.Get("isMeta").Bool() {
		e.say(model.Injected, model.Notice, text)
		return
	}
	e.midTurn(text, true, attachment)
}

func (e *entry) midTurn(text string, attached bool, about jsonl.Value) {
	if text == "" {
		return
	}
	hash := model.KeyOf(text)
	e.Queue.Delivered = remember(e.Queue.Delivered, delivered{Hash: hash, Attached: attached})
	// A fork copies the attachment but not the queue's lines, so the key is made
	// of what both have: the text, and the response that it follows.
	e.key = hash ^ e.Response
	if name, ok := strings.CutPrefix(text, "/"); ok && name == markup.LeadingID(name) {
		e.say(model.Injected, model.Builtin, text)
		return
	}
	if goal := goalIn(text); goal != "" {
		text = goal
	}
	e.words([]string{text}, model.MidTurn, about)
}

// take removes a waiting text, and reports whether there was one.
func (q *queue) take(hash uint64) bool {
	i := slices.IndexFunc(q.Waiting, func(w queued) bool { return w.Hash == hash })
	if i >= 0 {
		q.Waiting = slices.Delete(q.Waiting, i, i+1)
	}
	return i >= 0
}

func (q *queue) find(hash uint64, attached bool) int {
	return slices.Index(q.Delivered, delivered{Hash: hash, Attached: attached})
}

// repeats takes note of a user line, and reports whether its text was reported.
func (q *queue) repeats(text string) bool {
	if len(q.Waiting)+len(q.Delivered) == 0 {
		return false
	}
	hash := model.KeyOf(text)
	i := slices.IndexFunc(q.Delivered, func(d delivered) bool { return d.Hash == hash })
	if i < 0 {
		q.take(hash)
		return false
	}
	q.Delivered = slices.Delete(q.Delivered, i, i+1)
	return true
}
