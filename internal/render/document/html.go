package document

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/render/markup"
	"github.com/agent-history/agent-history/model"
)

//go:embed document.css
var documentCSS string

// CSS has the colours, the type, and the looks of [Document.Events].
func CSS() string { return documentCSS + agent.CSS() }

//go:embed document.html
var documentHTML string

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("file").Funcs(template.FuncMap{"box": box, "todo": todoText}).Parse(documentHTML))
})

// Events returns an <article> for each event.
func (d *Document) Events() (template.HTML, error) {
	var out strings.Builder
	err := templates().ExecuteTemplate(&out, "events", d.entries())
	return template.HTML(out.String()), err
}

// WriteHTML writes a page that loads nothing and runs nothing.
func (d *Document) WriteHTML(w io.Writer) error {
	digest := sha256.Sum256([]byte(CSS()))
	return templates().Execute(w, struct {
		*Document
		Entries []entry
		Style   template.CSS
		Policy  string
	}{
		d, d.entries(), template.CSS(CSS()),
		"default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'",
	})
}

// anchor is the id of an event's element. A file has several threads.
func (d *Document) anchor(subagent string, n int) string {
	if d.Links != nil || subagent == "" {
		return fmt.Sprintf("m%d", n)
	}
	return fmt.Sprintf("%s-m%d", subagent, n)
}

func (d *Document) link(subagent string, n int) string {
	if d.Links == nil {
		return "#" + d.anchor(subagent, n)
	}
	return d.Links.Message(subagent, n)
}

func (e entry) Anchor() string { return e.doc.anchor(e.Subagent, e.Message) }
func (e entry) Link() string   { return e.doc.link(e.Subagent, e.Message) }

// ChildLink leads to the work of the subagent that a call started, if that was recorded.
func (e entry) ChildLink() string {
	for _, id := range e.doc.Page.SubagentIDs {
		if id == e.Child {
			return e.doc.link(id, 0)
		}
	}
	return ""
}

// WholeLink leads to all of a text that was shortened.
func (e entry) WholeLink() string {
	if e.doc.Links == nil || !e.shortened() {
		return ""
	}
	return e.doc.Links.Whole(e.Subagent, e.Message)
}

// Unfolded reports whether the event is short and telling enough to be shown at once.
func (e entry) Unfolded() bool {
	const screenful = 24 // lines
	shortEdit := e.Action == model.Edit && e.Ending() == "" && strings.Count(e.arguments, "\n") < screenful
	return shortEdit || e.doc.Full && len(e.doc.Page.Events) == 1
}

// Body is all that the event holds, with the words that the reader looks for highlighted.
func (e entry) Body() (template.HTML, error) {
	var out strings.Builder
	err := templates().ExecuteTemplate(&out, "body", e)
	return e.doc.Find.Highlight(template.HTML(out.String())), err
}

// SubjectHTML is the subject, highlighted likewise.
func (e entry) SubjectHTML() template.HTML { return e.doc.Find.Highlight(markup.Verbatim(e.Subject())) }

func (e entry) CommandHTML() template.HTML { return markup.Code("sh", e.command()) }

func (e entry) InputHTML() template.HTML {
	if e.Action == model.Edit {
		return markup.Diff(e.language(), e.input())
	}
	return markup.Code(e.language(), e.input())
}

// Typed is the text of an event that a person wrote.
func (e entry) Typed() template.HTML {
	if !e.typed() {
		return ""
	}
	return markup.Verbatim(e.text())
}

// Prose is the text of an event that an agent wrote in Markdown.
func (e entry) Prose() template.HTML {
	summary := e.Kind == model.Compaction || e.Via == model.Summary
	working := e.Kind == model.Thinking || e.Via == model.SkillBody || e.Action == model.Subagent
	if e.Spoken() || summary || working {
		return markup.Markdown(e.text())
	}
	return ""
}

// Output is the text of any other event. That an edit worked goes without saying.
func (e entry) Output() string {
	if e.Action == model.Edit && e.Outcome == model.Passed && e.Input != "" && !e.doc.Full {
		return ""
	}
	return e.text()
}
