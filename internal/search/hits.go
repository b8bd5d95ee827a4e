package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/text/snippet"
	"github.com/agent-history/agent-history/model"
)

const (
	// lineSize is the room for a line about a call, or of a story, in bytes.
	lineSize = 200
	// maxSubject is the room for a command before its output.
	maxSubject = 60
)

// The values of [Hit.Status].
const undone, dropped = "undone", "dropped"

// A highlighter makes hits of one session's events, with the query's words marked.
type highlighter struct {
	*ranker
	phrases []phrase
	root    string // of the session's worktree, to shorten paths
}

func (h *highlighter) hit(e *model.Event, subagent, label, line string) Hit {
	hit := Hit{Message: e.N, Subagent: subagent, Kind: e.Kind, Label: label, Snippet: line}
	switch {
	case e.OutlivesSource():
		hit.Status = dropped
	case e.Undone:
		hit.Status = undone
	}
	for _, mark := range h.marker.Marks(line) {
		hit.Marks = append(hit.Marks, mark.Span)
	}
	return hit
}

// line returns the most telling stretch of what matched at a place, on one line.
func (h *highlighter) line(at *place, e *model.Event) string {
	var lead, text string
	switch c := e.Call; {
	case c == nil:
		text = readable(e)
	case at.bulk != "":
		lead, text = h.subject(c)+": ", at.bulk
	case c.Cause != "" && (at.role == index.Failure || len(c.Command) <= maxSubject):
		lead, text = h.subject(c)+": ", c.Cause
	case len(c.Paths) > 0:
		text = h.paths(c.Paths, len(c.Paths))
	default:
		text = index.SearchText(e)
	}
	start := h.focus(text)
	if start > 0 && text[start-1] != '\n' {
		lead += "…"
	}
	return lead + plain.Line(text[start:], lineSize)
}

// focus returns where a line about text should begin.
func (h *highlighter) focus(text string) int {
	for _, p := range h.phrases {
		if at, found := p.find(text); found {
			return snippet.Around(text, at, lineSize)[0]
		}
	}
	return snippet.Choose(text, h.marker.Marks(text), h.inPassage, lineSize)[0]
}

// subject names a call in a few words.
func (h *highlighter) subject(c *model.Call) string {
	return plain.Line(cmp.Or(c.Command, h.paths(c.Paths, 1), c.Detail, c.Name), maxSubject)
}

// paths names the first few files, relative to the repository.
func (h *highlighter) paths(paths []string, most int) string {
	var short []string
	for _, p := range paths {
		rel, _ := project.Rel(h.root, p)
		if !slices.Contains(short, rel) {
			short = append(short, rel)
		}
	}
	if len(short) > most {
		return fmt.Sprintf("%s (+%d)", strings.Join(short[:most], ", "), len(short)-most)
	}
	return strings.Join(short, ", ")
}

// label says in one word what an event was.
func label(e *model.Event) string {
	c := e.Call
	switch {
	case e.Kind == model.Assistant:
		return "agent"
	case index.RoleOf(e) == index.Summed:
		return "summary"
	case e.Kind == model.Injected:
		return "context"
	case c == nil:
		return string(e.Kind)
	case c.Outcome == model.Failed || c.Outcome == model.Rejected || c.Outcome == model.Cancelled:
		return string(c.Outcome)
	case c.Action == model.Edit || c.Action == model.Write:
		return "edited"
	case c.Action == model.Shell:
		return "ran"
	case c.Action == model.MCP || c.Action == model.Other:
		return "called"
	default:
		return string(c.Action)
	}
}
