// Package document lays a transcript out for reading: as HTML for the web app,
// and as one HTML or Markdown file to share.
package document

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/render/transcript"
	"github.com/agent-history/agent-history/model"
)

// A Document is some events of a session, and how to show them.
type Document struct {
	Page   transcript.Page
	Reader terminal.Options // for the time zone
	// Full keeps long texts whole. Otherwise they lose their middle.
	Full bool
	// Links is nil for a file, where every link leads to a place within it.
	Links Links
}

// Links gives the addresses of a session's parts.
type Links interface {
	Message(subagent string, n int) string // among its neighbours
	Whole(subagent string, n int) string   // alone, and not shortened
}

// The sizes, in bytes, beyond which a text loses its middle.
const (
	longestOutput  = 6 << 10 // about 150 lines
	longestInput   = 16 << 10
	longestMessage = 40 << 10
)

// An entry is an event as a reader sees it.
type entry struct {
	*transcript.Event
	doc *Document
	// Opens is set for the first event of a subagent that follows another thread.
	Opens bool
	// Clock is set for a prompt, and for the first event after a long pause.
	Clock string
}

func (d *Document) entries() []entry {
	const pauseMinutes = 30
	printer := terminal.New(nil, d.Reader)
	list := make([]entry, len(d.Page.Events))
	for i := range list {
		e, before := &d.Page.Events[i], &d.Page.Events[max(i-1, 0)]
		list[i] = entry{Event: e, doc: d, Opens: e.Subagent != before.Subagent}
		if !e.Time.IsZero() && (e.Kind == model.User || !before.Time.IsZero() && e.Time.Sub(before.Time).Minutes() > pauseMinutes) {
			list[i].Clock = printer.Time(e.Time)
		}
	}
	return list
}

// Spoken reports whether the event is part of the conversation, and never folded.
func (e entry) Spoken() bool {
	return e.Kind == model.User || e.Kind == model.Assistant || e.Via == model.Task
}

// Label says who or what the event is from.
func (e entry) Label() string {
	switch {
	case e.Kind == model.Tool:
		return strings.ReplaceAll(strings.TrimPrefix(e.Tool, "mcp__"), "__", " ")
	case e.Kind == model.Assistant:
		return string(e.doc.Page.Session.Source)
	case e.Kind == model.Compaction:
		return strings.TrimSuffix("context compacted, "+string(e.Via), ", ")
	case e.Kind == model.User && e.Via != "" && e.Via != model.Typed:
		return "user, " + string(e.Via)
	case e.Kind == model.User:
		return "user"
	}
	return cmp.Or(string(e.Via), string(e.Kind))
}

// Subject is the one line that stands for a folded event.
func (e entry) Subject() string {
	const length = 200
	var words []string
	switch {
	case e.Command != "":
		words = []string{e.Command}
	case e.Kind == model.Tool:
		for _, path := range e.Paths {
			rel, _ := project.Rel(e.doc.Page.Session.Root, path)
			words = append(words, rel)
		}
		words = append(words, cmp.Or(e.Detail, e.Skill))
	case e.Kind == model.Plan:
		for _, todo := range e.Todos {
			words = append(words, box(todo.Status), todoText(todo))
		}
	case e.Kind != model.Compaction:
		words = []string{cmp.Or(e.Skill, e.Text)}
	}
	subject := cmp.Or(strings.TrimSpace(strings.Join(words, " ")), e.Input)
	return plain.Line(strings.ToValidUTF8(subject[:min(len(subject), 8*length)], ""), length)
}

// Ending says how a call ended, unless it simply worked.
func (e entry) Ending() string {
	switch {
	case e.Kind != model.Tool, e.Outcome == model.Passed, e.Outcome == model.Unknown:
		return ""
	case e.Outcome == model.Failed && e.ExitCode != nil && *e.ExitCode != 0:
		return fmt.Sprintf("exit %d", *e.ExitCode)
	}
	return cmp.Or(string(e.Outcome), "no result")
}

// language is what a call's input is written in: a name, or a file's path.
func (e entry) language() string {
	switch {
	case (e.Action == model.Edit || e.Action == model.Write) && len(e.Paths) > 0:
		return e.Paths[0]
	case strings.HasPrefix(e.Input, "{"):
		return "json"
	}
	return ""
}

func (e entry) command() string { return e.doc.shorten(e.Command, longestInput) }
func (e entry) input() string   { return e.doc.shorten(e.Input, longestInput) }
func (e entry) text() string    { return e.doc.shorten(e.Text, e.textLimit()) }

func (e entry) textLimit() int {
	if e.Kind == model.Tool {
		return longestOutput
	}
	return longestMessage
}

// shortened reports whether some text of the event has lost its middle.
func (e entry) shortened() bool {
	return !e.doc.Full && (len(e.Text) > e.textLimit() || max(len(e.Input), len(e.Command)) > longestInput)
}

// shorten keeps both ends of a text: output says what ran at its start, and how
// that went at its end.
func (d *Document) shorten(text string, limit int) string {
	if d.Full || len(text) <= limit {
		return strings.TrimRight(text, "\n")
	}
	head, tail := text[:limit/2], strings.TrimRight(text[len(text)-limit/2:], "\n")
	if i := strings.LastIndexByte(head, '\n'); i > 0 {
		head = head[:i]
	}
	tail = tail[strings.IndexByte(tail, '\n')+1:]
	return strings.ToValidUTF8(fmt.Sprintf("%s\n… %s left out …\n%s", head, terminal.Bytes(len(text)-len(head)-len(tail)), tail), "")
}

func box(status model.TodoStatus) string {
	switch status {
	case model.Completed:
		return "✓"
	case model.InProgress:
		return "▸"
	case model.Dropped:
		return "×"
	default:
		return "○"
	}
}

func todoText(todo model.Todo) string { return cmp.Or(todo.Text, "task "+todo.ID) }

// Title is the session's.
func (d *Document) Title() string { return cmp.Or(d.Page.Session.Title, "Untitled") }

// Facts sums the session up in a few phrases.
func (d *Document) Facts() []string {
	s, printer := &d.Page.Session, terminal.New(nil, d.Reader)
	end := printer.Time(s.Ended)
	if printer.Date(s.Started) == printer.Date(s.Ended) {
		end = printer.Clock(s.Ended)
	}
	var facts []string
	for _, fact := range []string{s.Branch, s.Model, printer.Time(s.Started) + " to " + end, terminal.Plural(s.Prompts, "prompt"), terminal.Plural(s.ToolCalls, "tool call")} {
		if fact != "" {
			facts = append(facts, fact)
		}
	}
	return facts
}
