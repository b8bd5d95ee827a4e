package web

import (
	"html/template"
	"strconv"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/ops"
	"github.com/agent-history/agent-history/internal/render/document"
)

const (
	// pageEvents is a few screens, and renders in a few milliseconds.
	pageEvents = 150
	// leadIn is how many events precede the one that a link leads to.
	leadIn = 20
)

// A sessionPage is a stretch of one thread.
type sessionPage struct {
	*document.Document
	HTML       template.HTML
	From, Back int  // the first event, and that of the page before
	Alone      bool // it shows one event, whole
}

func loadSession(v *view) {
	q, count := v.Query, pageEvents
	p := &sessionPage{From: v.number("from", max(v.number("at", 0)-leadIn, 0)), Alone: q.Has("whole")}
	if p.Alone {
		p.From, count = v.number("whole", 0), 1
	}
	page := call(v, ops.Show(), "session_id", v.request.PathValue("id"), "source", q.Get("source"), "subagent", q.Get("subagent"),
		"offset", strconv.Itoa(p.From), "max_messages", strconv.Itoa(count), "include_tools", strconv.FormatBool(!q.Has("talk")))
	if page == nil {
		return
	}
	p.Back = max(p.From-pageEvents, 0)
	p.Document = &document.Document{Page: page.Page, Reader: v.Format.Options, Full: p.Alone, Links: p}
	var err error
	p.HTML, err = p.Events()
	v.fail(err)
	v.Title, v.Data = p.Title(), p
}

// id tells a teammate's session from the user's own.
func (p *sessionPage) id() string {
	if s := &p.Page.Session; s.Owner != "" {
		return s.ID + "@" + s.Owner
	}
	return p.Page.Session.ID
}

// Link leads to the start of the session, with some parameters.
func (p *sessionPage) Link(pairs ...string) string {
	return sessionLink(p.id(), p.Page.Session.Source, pairs...)
}

// Message implements [document.Links].
func (p *sessionPage) Message(subagent string, n int) string {
	return messageLink(p.id(), p.Page.Session.Source, subagent, n)
}

// Whole implements [document.Links].
func (p *sessionPage) Whole(subagent string, n int) string {
	return p.Link("subagent", subagent, "whole", strconv.Itoa(n))
}

// Rel returns a file's path within the session's repository.
func (p *sessionPage) Rel(path string) string {
	rel, _ := project.Rel(p.Page.Session.Root, path)
	return rel
}

// End leads to the thread's last event.
func (p *sessionPage) End() string { return p.Message(p.Page.Subagent(), max(p.Page.Length()-1, 0)) }
