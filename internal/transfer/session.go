package transfer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/model"
)

// A session travels as a Head and then its Pages, each as JSON: lines of an
// export, or rows on a team's server. Pages are cut from the front, so when a
// session grows, the full ones stay as they were and need not travel again.

const (
	// A page is full at pageSize bytes of text, or at pageProse bytes of messages
	// and commands: a few turns, which is what a search result needs to read.
	pageSize  = 128 << 10
	pageProse = 24 << 10
	// eventSize is about what an event's JSON takes besides its texts.
	eventSize = 300

	// MaxSession bounds the JSON of a session, which is held in memory whole.
	MaxSession = 1 << 30
)

// A Head is all of a session but its events and requests.
type Head struct {
	model.Session
	Threads []ThreadHead `json:"threads"`
	Pages   int          `json:"pages"`
	// Placement is set only in a backup.
	Placement index.Placement `json:"placement,omitzero"`
}

// A ThreadHead is all of a thread but its events and requests.
type ThreadHead struct {
	Subagent  string     `json:"subagent,omitempty"`
	Info      model.Info `json:"info"`
	Inherited int        `json:"inherited,omitempty"`
}

// A Page is a stretch of one thread.
type Page struct {
	Thread int           `json:"thread"` // its place in the head's Threads
	Events []model.Event `json:"events"`
	Usage  []model.Usage `json:"usage"`
}

// SentID returns the id under which a session of this machine is known on others. Where
// an agent only counts its sessions, the machine is added to it, so that none passes for another.
func SentID(s *model.Session, machine string) string {
	if !agent.Of(s.Source).History.Counted || strings.Contains(s.ID, ".") {
		return s.ID
	}
	return fmt.Sprintf("%s.%06x", s.ID, model.KeyOf(machine)&0xffffff)
}

// Restore takes back a session that was sent from this machine, under the id that it had here.
func Restore(ctx context.Context, im *index.Importer, t *model.Transcript, place index.Placement) error {
	if agent.Of(t.Session.Source).History.Counted {
		id, _, _ := strings.Cut(t.Session.ID, ".")
		rename(t, id)
	}
	return im.Restore(ctx, t, place)
}

func rename(t *model.Transcript, id string) {
	t.Session.ID = id
	for _, thread := range t.Threads {
		thread.Session = id
	}
}

// Pack loads a session, and cleans and cuts it for the way. One that was read
// here is marked as from machine. The error may be [index.ErrUnsound].
func Pack(ctx context.Context, ix *index.Index, s model.Session, machine string, unmasked bool) (Head, []Page, error) {
	t, err := ix.Transcript(ctx, s, index.Everything)
	if err != nil {
		return Head{}, nil, err
	}
	if s.Machine == "" {
		t.Session.Machine, t.Session.ProjectKey = machine, project.Sent(s.ProjectKey, machine)
		rename(t, SentID(&s, machine))
	}
	if err := index.Clean(t, unmasked); err != nil {
		return Head{}, nil, err
	}
	head := Head{Session: t.Session}
	var pages []Page
	for i, thread := range t.Threads {
		head.Threads = append(head.Threads, ThreadHead{thread.Subagent, thread.Info, thread.Inherited})
		pages = appendPages(pages, i, thread.Events, thread.Usage)
	}
	head.Pages = len(pages)
	return head, pages, nil
}

func appendPages(pages []Page, thread int, events []model.Event, usage []model.Usage) []Page {
	for len(events)+len(usage) > 0 {
		n, requests := fill(events), len(usage)
		if n < len(events) {
			if later := slices.IndexFunc(usage, func(u model.Usage) bool { return u.At > events[n].N }); later >= 0 {
				requests = later
			}
		}
		pages = append(pages, Page{thread, events[:n], usage[:requests]})
		events, usage = events[n:], usage[requests:]
	}
	return pages
}

// fill returns how many of the events go on one page.
func fill(events []model.Event) (n int) {
	for size, prose := 0, 0; n < len(events) && size < pageSize && prose < pageProse; n++ {
		e := &events[n]
		size += eventSize + len(e.Text)
		prose += len(index.SearchText(e))
		if e.Call != nil {
			size += len(e.Call.Input) + len(e.Call.Command)
		}
	}
	return n
}

// Unpack puts a session together again. It is still to be cleaned, as
// [index.Importer.Add] does. The error is [index.ErrUnsound].
func Unpack(head *Head, pages []Page) (*model.Transcript, error) {
	if len(pages) != head.Pages {
		return nil, fmt.Errorf("%w: it has %d of its %d pages", index.ErrUnsound, len(pages), head.Pages)
	}
	t := &model.Transcript{Session: head.Session}
	for _, h := range head.Threads {
		id := model.ThreadID{Session: head.ID, Subagent: h.Subagent}
		t.Threads = append(t.Threads, &model.Thread{ThreadID: id, Info: h.Info, Inherited: h.Inherited})
	}
	for _, p := range pages {
		if p.Thread < 0 || p.Thread >= len(t.Threads) {
			return nil, fmt.Errorf("%w: a page is of no thread", index.ErrUnsound)
		}
		thread := t.Threads[p.Thread]
		thread.Events, thread.Usage = append(thread.Events, p.Events...), append(thread.Usage, p.Usage...)
	}
	return t, nil
}
