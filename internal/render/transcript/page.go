// Package transcript lists sessions, and reads one a page at a time.
package transcript

import (
	"context"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

// Options pick a part of a session.
type Options struct {
	Subagent string // its id, or the start of it; empty for the main thread
	Offset   int    // the first [mN] to consider
	Limit    int    // events to return; 0 for all
	Tail     bool   // they are the last ones, not the first
	// Tools picks every event, and not only the conversation. For a whole session
	// it also adds the events of the subagents, after the session's own.
	Tools bool
	Full  bool // print tool output whole
}

// A Page is some events of a session.
type Page struct {
	Session model.Session `json:"session"`
	Events  []Event       `json:"events"`
	// Next is the offset of the following page, if there is one.
	Next        *int     `json:"next_offset,omitempty"`
	SubagentIDs []string `json:"subagent_ids"`

	opts      Options
	length    int // of the thread
	inherited int
}

// Length returns the number of events in the page's thread.
func (p *Page) Length() int { return p.length }

// Subagent returns the whole id of the subagent that was asked for, if any.
func (p *Page) Subagent() string { return p.opts.Subagent }

// An Event is a [model.Event] with its call laid flat, for scripts.
type Event struct {
	Message  int        `json:"message"`
	Subagent string     `json:"subagent,omitempty"` // whose numbering Message is in
	Kind     model.Kind `json:"kind"`
	Via      model.Via  `json:"via,omitempty"`
	Time     time.Time  `json:"time,omitzero"`
	Text     string     `json:"text"`
	Skill    string     `json:"skill,omitempty"`
	// Dropped says that the transcript has lost the event, or the output of its call.
	Dropped bool `json:"dropped,omitempty"`

	Tool     string        `json:"tool,omitempty"`
	Action   model.Action  `json:"action,omitempty"`
	Command  string        `json:"command,omitempty"`
	Paths    []string      `json:"paths,omitempty"`
	Detail   string        `json:"detail,omitempty"`
	Input    string        `json:"input,omitempty"`
	Outcome  model.Outcome `json:"outcome,omitempty"`
	ExitCode *int          `json:"exit_code,omitempty"`
	Failed   *bool         `json:"failed,omitempty"` // set for every call
	Child    string        `json:"child,omitempty"`  // the subagent that the call started

	Todos []model.Todo `json:"todos,omitempty"`

	state string
}

// Read loads one page of a session.
func Read(ctx context.Context, ix *index.Index, session model.Session, opts Options) (Page, error) {
	page := Page{Session: session, opts: opts}
	if opts.Tail && opts.Limit > 0 {
		if err := page.skipToTail(ctx, ix); err != nil {
			return page, err
		}
	}
	if err := page.readThread(ctx, ix); err != nil || session.Subagents == 0 {
		return page, err
	}
	threads, err := ix.Transcript(ctx, session, 0)
	if err != nil {
		return page, err
	}
	for _, t := range threads.Threads[1:] {
		page.SubagentIDs = append(page.SubagentIDs, t.Subagent)
		if opts.Tools && opts.Limit == 0 && opts.Subagent == "" {
			whole, _, err := ix.Page(ctx, session, index.Page{Subagent: t.Subagent}, index.Everything)
			if err != nil {
				return page, err
			}
			for i := range whole.Events {
				page.Events = append(page.Events, flatten(&whole.Events[i], t.Subagent))
			}
		}
	}
	return page, nil
}

// skipToTail moves the offset on to where one page is left.
func (p *Page) skipToTail(ctx context.Context, ix *index.Index) error {
	thread, _, err := ix.Page(ctx, p.Session, index.Page{Subagent: p.opts.Subagent, From: p.opts.Offset}, index.Events)
	if err != nil {
		return err
	}
	for i, left := len(thread.Events)-1, p.opts.Limit; i >= 0 && left > 0; i-- {
		if e := &thread.Events[i]; p.opts.Tools || inConversation(e) {
			p.opts.Offset, left = e.N, left-1
		}
	}
	return nil
}

// readThread reads in steps until the page is full, so that the start of a long
// session costs no more than a short one.
func (p *Page) readThread(ctx context.Context, ix *index.Index) error {
	const eventsPerMessage = 8 // in a typical session, most are tool calls
	parts, step := index.Prose, index.Page{Subagent: p.opts.Subagent, From: p.opts.Offset}
	if p.opts.Tools {
		parts |= index.Inputs | index.Outputs
	}
	if p.opts.Limit > 0 {
		if step.Count = p.opts.Limit + 1; !p.opts.Tools {
			step.Count *= eventsPerMessage
		}
	}
	for {
		thread, length, err := ix.Page(ctx, p.Session, step, parts)
		if err != nil {
			return err
		}
		p.length, p.inherited, p.opts.Subagent = length, thread.Inherited, thread.Subagent
		for i := range thread.Events {
			switch e := &thread.Events[i]; {
			case !p.opts.Tools && !inConversation(e):
			case p.opts.Limit > 0 && len(p.Events) == p.opts.Limit:
				p.Next = new(e.N)
				return nil
			default:
				p.Events = append(p.Events, flatten(e, thread.Subagent))
			}
		}
		if step.From += step.Count; step.Count == 0 || step.From >= length {
			return nil
		}
	}
}

// inConversation reports whether a reader needs e to follow what was said.
func inConversation(e *model.Event) bool {
	switch e.Kind {
	case model.User, model.Assistant, model.Compaction, model.Signal:
		return true
	default:
		return e.Via == model.Task
	}
}

func flatten(e *model.Event, subagent string) Event {
	flat := Event{Message: e.N, Subagent: subagent, Kind: e.Kind, Via: e.Via, Time: e.Time, Text: e.Text, Skill: e.Skill}
	flat.Dropped, flat.state = e.OutlivesSource(), stateOf(e)
	if c := e.Call; c != nil {
		flat.Tool, flat.Action, flat.Command, flat.Paths = c.Name, c.Action, c.Command, c.Paths
		flat.Detail, flat.Input, flat.Child = c.Detail, c.Input, c.Child
		flat.Outcome, flat.ExitCode, flat.Failed = c.Outcome, c.ExitCode, new(c.Outcome == model.Failed)
	}
	if e.Todos != nil {
		flat.Todos = e.Todos.Items
	}
	return flat
}
