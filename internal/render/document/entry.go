// Package document lays a transcript out for reading: as HTML for the web app,
// and as one HTML or Markdown file to share.
package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/render/markup"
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
	// Find has the words to highlight, if any. A long text keeps the passage that has most of them.
	Find *markup.Finder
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

// Weight returns about how many bytes of an event are shown.
func Weight(e *transcript.Event) int {
	return min(len(e.Text), textLimit(e)) + min(len(e.Input), longestInput) + min(len(e.Command), longestInput)
}

func textLimit(e *transcript.Event) int {
	if e.Kind == model.Tool {
		return longestOutput
	}
	return longestMessage
}

// An entry is an event as a reader sees it.
type entry struct {
	*transcript.Event
	doc *Document
	// Opens is set for the first event of a subagent that follows another thread.
	Opens bool
	// Clock is set for a prompt, and for the first event after a long pause.
	Clock string
	// Churn is what an edit changed. A file that was written counts as added.
	Churn diff
	// arguments is the call's input; for an edit, its diff.
	arguments string
}

func (d *Document) entries() []entry {
	const pauseMinutes = 30
	printer := terminal.New(nil, d.Reader)
	list := make([]entry, len(d.Page.Events))
	for i := range list {
		e, before := &d.Page.Events[i], &d.Page.Events[max(i-1, 0)]
		list[i] = entry{Event: e, doc: d, Opens: e.Subagent != before.Subagent, arguments: e.Input}
		switch e.Action {
		case model.Edit:
			list[i].Churn = diffOf(e.Input)
			list[i].arguments = list[i].Churn.text(func(line string) bool { return d.Full || d.Find.In(line) })
		case model.Write:
			for range strings.Lines(e.Input) {
				list[i].Churn.Added++
			}
		default:
		}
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

// typed reports whether a person wrote the text, which is then not taken for Markdown.
func (e entry) typed() bool { return e.Kind == model.User && e.Via != model.FromPlan }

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
func (e entry) input() string   { return e.doc.shorten(e.arguments, longestInput) }
func (e entry) text() string    { return e.doc.shorten(e.Text, textLimit(e.Event)) }

// shortened reports whether some text of the event has lost its middle.
func (e entry) shortened() bool {
	return !e.doc.Full && (len(e.Text) > textLimit(e.Event) || max(len(e.arguments), len(e.Command)) > longestInput)
}

// shorten keeps both ends of a text, and the words that the reader looks for: output
// says what ran at its start, and how that went at its end.
func (d *Document) shorten(text string, limit int) string {
	text = strings.TrimRight(text, "\n")
	if d.Full || len(text) <= limit {
		return text
	}
	kept := [][2]int{{0, limit / 2}, {len(text) - limit/2, len(text)}}
	if at := d.Find.Best(text); at >= 0 {
		kept = slices.Insert(kept, 1, [2]int{max(at-limit/4, 0), min(at+limit/4, len(text))})
	}
	var out strings.Builder
	done := 0
	for _, part := range kept {
		from, to := wholeLines(text, part[0], part[1], limit/8)
		if from > done {
			fmt.Fprintf(&out, "\n… %s left out …\n", terminal.Bytes(from-done))
		}
		from = max(from, done)
		done = max(to, done)
		out.WriteString(text[from:done])
	}
	return strings.ToValidUTF8(out.String(), "")
}

// wholeLines narrows a part of a text to whole lines, where that costs at most slack bytes on a side.
func wholeLines(text string, from, to, slack int) (int, int) {
	if from > 0 {
		from += strings.IndexByte(text[from:from+slack], '\n') + 1
	}
	if i := strings.LastIndexByte(text[to-slack:to], '\n'); i >= 0 && to < len(text) {
		to -= slack - i
	}
	return from, to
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
