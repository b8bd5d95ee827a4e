package web

import (
	"bytes"
	"context"
	"html/template"
	"net/url"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/render/document"
	"github.com/agent-history/agent-history/internal/render/markup"
	"github.com/agent-history/agent-history/internal/render/transcript"
	"github.com/agent-history/agent-history/model"
)

const (
	// pageEvents is a few screens, and renders in a few milliseconds.
	pageEvents = 150
	// leadIn is how many events precede the one that a link leads to.
	leadIn = 20
	// pageText is the most text of a page's events, in bytes. Markup about doubles it.
	pageText = 120 << 10
)

// A sessionPage is a stretch of one thread. The address picks it with one of these:
//
//	at=N      around [mN]; the start without any
//	from=N    from [mN] on
//	before=N  up to [mN], without it
//	whole=N   [mN] alone, and not shortened
//	states=N  no events, but the state of each from [mN] on, for a page that follows the session
type sessionPage struct {
	Page    transcript.Page
	Outline transcript.Outline

	From, End   int  // the stretch's first event, and the one after its last
	Alone, Talk bool // it is one event; it leaves out tool calls

	view *view
}

func loadSession(v *view) {
	p := read(v, func(ctx context.Context, a *app.App) (sessionPage, error) {
		p := sessionPage{Alone: v.Query.Has("whole"), Talk: v.Query.Has("talk"), view: v}
		ix, session, err := v.session(ctx, a)
		if err == nil {
			err = p.read(ctx, ix, session)
		}
		return p, err
	})
	if p != nil {
		v.Title, v.Data = p.Document().Title(), p
	}
}

func (v *view) session(ctx context.Context, a *app.App) (*index.Index, model.Session, error) {
	sources, err := v.sources()
	if err != nil {
		return nil, model.Session{}, err
	}
	return a.Session(ctx, v.Subject(), sources)
}

func (p *sessionPage) read(ctx context.Context, ix *index.Index, session model.Session) (err error) {
	v, subagent := p.view, p.view.Query.Get("subagent")
	if p.Outline, err = transcript.ReadOutline(ctx, ix, session, subagent); err != nil {
		return err
	}
	n, earlier, later := v.number("at", 0), leadIn, pageEvents-leadIn
	switch q := v.Query; {
	case q.Has("states"):
		n, earlier, later = p.Outline.Length(), 0, 0
	case q.Has("whole"):
		n, earlier, later = v.number("whole", 0), 0, 1
	case q.Has("before"):
		n, earlier, later = v.number("before", 0), pageEvents, 0
	case q.Has("from"):
		n, earlier, later = v.number("from", 0), 0, pageEvents
	}
	opts := p.Outline.Around(n, earlier, later, p.Alone || !p.Talk)
	opts.Subagent = subagent
	if p.Page, err = transcript.Read(ctx, ix, session, opts); err != nil {
		return err
	}
	p.From, p.End = opts.Offset, p.Page.Length()
	if p.Page.Next != nil {
		p.End = *p.Page.Next
	}
	p.lighten(n)
	return nil
}

// lighten drops the events that are farthest from [mN], until the rest is light enough.
func (p *sessionPage) lighten(n int) {
	events, weight := p.Page.Events, 0
	for i := range events {
		weight += document.Weight(&events[i])
	}
	for weight > pageText && len(events) > 1 {
		if last := len(events) - 1; n-events[0].Message > events[last].Message-n {
			weight, p.From, events = weight-document.Weight(&events[0]), events[1].Message, events[1:]
		} else {
			weight, p.End, events = weight-document.Weight(&events[last]), events[last].Message, events[:last]
		}
	}
	p.Page.Events = events
}

func (p *sessionPage) Document() *document.Document {
	find := markup.NewFinder(p.view.Query.Get("find"))
	return &document.Document{Page: p.Page, Reader: p.view.Format.Options, Full: p.Alone, Links: p, Find: find}
}

func (p *sessionPage) Events() (template.HTML, error) { return p.Document().Events() }

// States answers the parameter of that name.
func (p *sessionPage) States() string {
	if !p.view.Query.Has("states") {
		return ""
	}
	return strings.Join(p.Outline.States(p.view.number("states", 0)), " ")
}

// Link leads to another stretch of the thread, shown in the same way unless pairs say otherwise.
func (p *sessionPage) Link(pairs ...string) string {
	query := url.Values{}
	for _, name := range []string{"source", "subagent", "talk", "find"} {
		query[name] = p.view.Query[name]
	}
	return "?" + changed(query, pairs).Encode()
}

// Message implements [document.Links].
func (p *sessionPage) Message(subagent string, n int) string {
	return p.Link("subagent", subagent, "at", strconv.Itoa(n)) + "#m" + strconv.Itoa(n)
}

// Whole implements [document.Links].
func (p *sessionPage) Whole(subagent string, n int) string {
	return p.Link("subagent", subagent, "whole", strconv.Itoa(n)) + "#m" + strconv.Itoa(n)
}

// Last leads to the thread's last event.
func (p *sessionPage) Last() string { return p.Message(p.Page.Subagent(), max(p.Page.Length()-1, 0)) }

// Rel returns a file's path within the session's repository.
func (p *sessionPage) Rel(path string) string {
	rel, _ := project.Rel(p.Page.Session.Root, path)
	return rel
}

// loadSharedFile gives what "show --format" prints.
func loadSharedFile(v *view) {
	v.Data = read(v, func(ctx context.Context, a *app.App) (download, error) {
		ix, session, err := v.session(ctx, a)
		if err != nil {
			return download{}, err
		}
		doc, err := a.Share(ctx, ix, session, transcript.Options{Subagent: v.Query.Get("subagent")})
		if err != nil {
			return download{}, err
		}
		write, extension := doc.WriteHTML, ".html"
		if v.Query.Get("format") == "md" {
			write, extension = doc.WriteMarkdown, ".md"
		}
		var content bytes.Buffer
		err = write(&content)
		return download{string(session.Source) + "-" + terminal.ShortID(session.ID) + extension, content.Bytes()}, err
	})
}
