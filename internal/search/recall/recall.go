// Package recall gets exact text back from one session: the event [mN] whole,
// or the places that hold some words.
//
// It reads the session's text and not the search index. An agent that recalls
// wants the very bytes, such as half an id or a line deep in a long output.
package recall

import (
	"context"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/model"
)

// A Result is what was recalled from a session.
type Result struct {
	SessionID string       `json:"session_id"`
	Source    model.Source `json:"source"`
	Hits      []Hit        `json:"hits"`
	Matches   int          `json:"matches"`              // events that hold a word of the query
	Missing   []string     `json:"missing_words"`        // of the query, that the best hit lacks
	State     string       `json:"checkpoint,omitempty"` // in place of hits, if nothing was asked for

	paged bool // the hit is an event, not a match
}

// A Hit is an event's text, or a part of it.
type Hit struct {
	Message  int        `json:"message"`
	Subagent string     `json:"subagent,omitempty"` // whose numbering Message is in
	Kind     model.Kind `json:"kind"`
	Via      model.Via  `json:"via,omitempty"`
	// Text is exact. That of a call is its input, if any, and then its output.
	Text   string `json:"text"`
	Offset int    `json:"offset"` // where Text begins in the whole, in bytes
	Size   int    `json:"size"`   // of the whole

	Tool    string        `json:"tool,omitempty"`
	Subject string        `json:"subject,omitempty"` // the call's command, files or pattern
	Outcome model.Outcome `json:"outcome,omitempty"`
}

// Pointer reads "[m12]" or "m12".
func Pointer(text string) (n int, ok bool) {
	digits, found := strings.CutPrefix(strings.Trim(text, "[] "), "m")
	n, err := strconv.Atoi(digits)
	return n, found && err == nil && n >= 0
}

// Message returns the event [mN] of a thread, from a byte offset to its end.
func Message(ctx context.Context, ix *index.Index, s model.Session, subagent string, n, offset int) (Result, error) {
	thread, length, err := ix.Page(ctx, s, index.Page{Subagent: subagent, From: n, Count: 1}, index.Everything)
	if err != nil {
		return Result{}, err
	}
	e := thread.Event(n)
	if e == nil {
		return Result{}, fail.New(fail.NotFound, "there is no [m%d]", n).Try("this thread has %d events, numbered from 0", length)
	}
	hit := hitOf(e, thread.Subagent)
	if offset > hit.Size {
		return Result{}, fail.New(fail.Usage, "the offset %d lies beyond the text", offset).Try("[m%d] has %d bytes", n, hit.Size)
	}
	hit.cut(offset, hit.Size)
	return Result{SessionID: s.ID, Source: s.Source, Hits: []Hit{hit}, Matches: 1, paged: true}, nil
}

func hitOf(e *model.Event, subagent string) Hit {
	hit := Hit{Message: e.N, Subagent: subagent, Kind: e.Kind, Via: e.Via, Text: e.Text}
	if c := e.Call; c != nil {
		hit.Tool, hit.Outcome = c.Name, c.Outcome
		if hit.Subject = c.Command; c.Command == "" {
			hit.Subject = strings.TrimSpace(strings.Join(c.Paths, " ") + " " + c.Detail)
		}
		if c.Input != "" {
			hit.Text = strings.TrimSuffix(c.Input, "\n") + "\n" + e.Text
		}
	}
	if e.Todos != nil && hit.Text == "" {
		var b strings.Builder
		for _, todo := range e.Todos.Items {
			b.WriteString(strings.TrimSpace(todo.ID+" "+string(todo.Status)) + ": " + todo.Text + "\n")
		}
		hit.Text = b.String()
	}
	hit.Text = plain.Text(hit.Text)
	hit.Size = len(hit.Text)
	return hit
}

// cut narrows a whole hit to a range of bytes, widened to whole characters.
func (h *Hit) cut(from, to int) {
	from, to = max(from, 0), min(to, len(h.Text))
	for 0 < from && from < len(h.Text) && !utf8.RuneStart(h.Text[from]) {
		from--
	}
	for to < len(h.Text) && !utf8.RuneStart(h.Text[to]) {
		to++
	}
	h.Text, h.Offset = h.Text[from:to], from
}
