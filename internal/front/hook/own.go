package hook

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/agent/hookstate"
	"github.com/agent-history/agent-history/internal/app"
)

// ownTranscript returns the running session up to its last line. It returns
// nil for a session that has not begun.
func (c *call) ownTranscript(ctx context.Context) (*app.Running, error) {
	h, err := c.app.Live(ctx, c.dir())
	if err != nil {
		return nil, err
	}
	own := c.ownSession(ctx, h)
	if own == nil {
		return nil, errNoTranscript
	}
	return h.Running(ctx, own)
}

// ownSession finds the units of the running session, and looks at no other file.
// It returns nil if there are none, or if we do not read this client's history.
func (c *call) ownSession(ctx context.Context, h *app.Live) *index.Live {
	i := slices.IndexFunc(h.Adapters(), func(a adapters.Adapter) bool { return a.Source() == c.agent.Source() })
	if i < 0 || c.Session == "" && c.Transcript == "" {
		return nil
	}
	r := h.Session(h.Adapters()[i], c.Session)
	listing := adapters.Listing{Want: c.leadsToSession}
	r.Adapter.List(ctx, &listing)
	r.Units = slices.DeleteFunc(listing.Units, func(u adapters.Unit) bool {
		return (c.Session == "" || u.Session != c.Session) && !slices.ContainsFunc(u.Paths, c.namesSession)
	})
	named := slices.ContainsFunc(r.Units, func(u adapters.Unit) bool { return slices.Contains(u.Paths, c.transcript()) })
	if info, err := os.Stat(c.transcript()); !named && err == nil && info.Mode().IsRegular() {
		// The agent keeps its history in a place that we were not told of.
		key := cmp.Or(c.Session, strings.TrimSuffix(info.Name(), filepath.Ext(info.Name())))
		u := adapters.FileUnit(key, c.transcript(), info)
		u.Session = key
		r.Units = append(r.Units, u)
	}
	if len(r.Units) == 0 {
		return nil
	}
	return r
}

func (c *call) transcript() string {
	if c.Transcript == "" {
		return ""
	}
	return c.env.Abs(c.Transcript)
}

// namesSession reports whether a path is the transcript's, or has the session's id
// as one of its words: that is how every agent names a subagent's or a later file.
func (c *call) namesSession(path string) bool {
	if path == c.transcript() {
		return true
	}
	before, after, found := strings.Cut(path, c.Session)
	isWord := strings.LastIndexAny(before, `/\-`) == len(before)-1 && (after == "" || strings.IndexAny(after, `/\._`) == 0)
	return c.Session != "" && found && isWord
}

// leadsToSession picks the files and folders to list.
func (c *call) leadsToSession(path string, folder bool) bool {
	couldBeAnywhere := c.Transcript == "" || c.agent.History.Scattered
	return c.namesSession(path) ||
		folder && (couldBeAnywhere || strings.HasPrefix(c.transcript(), path+string(filepath.Separator)))
}

// stamp changes whenever a session may have.
func stamp(l *index.Live) string {
	var stamps []string
	for _, u := range l.Units {
		stamps = append(stamps, u.Stamp)
	}
	return hookstate.Digest(stamps...)
}
