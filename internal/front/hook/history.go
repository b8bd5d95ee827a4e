package hook

import (
	"cmp"
	"context"
	"errors"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/model"
)

// errLeftAlone ends a hook without a word in the log.
var errLeftAlone = errors.New("the user keeps this project or session out")

// A history is a hook's way to the sessions of its project. It only reads:
// indexing takes several times as long, and has to wait for other processes.
type history struct {
	project project.Project
	opts    index.RefreshOptions
	ix      *index.Index // nil if it cannot be opened
	log     func(error)
}

// dir returns the folder in which the agent works.
func (c *call) dir() string { return c.env.Abs(cmp.Or(c.Dir, c.Project, ".")) }

// history returns errLeftAlone for a project that is paused or excluded.
func (c *call) history(ctx context.Context) (*history, error) {
	opts, err := c.stores.RefreshOptions(ctx)
	if err != nil {
		return nil, err
	}
	h := &history{opts: opts, log: c.log}
	h.ix, err = c.stores.StoredIndex(ctx)
	c.log(err)
	if h.project = h.projectAt(ctx, c.dir(), ""); h.excludes(c.dir(), h.project) {
		return nil, errLeftAlone
	}
	return h, nil
}

// projectAt asks the index about a folder that no longer shows its repository.
func (h *history) projectAt(ctx context.Context, dir, remote string) project.Project {
	p := project.Of(dir, remote)
	if p.Seen || remote != "" || h.ix == nil {
		return p
	}
	if known, err := h.ix.ProjectAt(ctx, dir); err == nil {
		p.Key, p.Name, p.Root = known.Key, known.Name, known.Root
	}
	return p
}

func (h *history) excludes(dir string, p project.Project) bool {
	return h.opts.Exclude != nil && h.opts.Exclude(dir, index.Project{Key: p.Key, Name: p.Name, Root: p.Root})
}

func (h *history) live(a adapters.Adapter, session string) *index.Live {
	return &index.Live{Adapter: a, ID: session, Unmasked: h.opts.Unmasked, Checks: h.opts.Checks}
}

// read returns a session up to its last line, or nil if it has not begun. ix may
// be nil.
func (h *history) read(ctx context.Context, ix *index.Index, l *index.Live) (*model.Transcript, error) {
	t, err := l.Read(ctx, ix)
	if errors.Is(err, index.ErrForgotten) {
		return nil, errLeftAlone
	}
	if t == nil {
		return nil, err
	}
	p := h.project
	if info := t.Main().Info; info.CWD != "" {
		if p = h.projectAt(ctx, info.CWD, info.Remote); h.excludes(info.CWD, p) {
			return nil, errLeftAlone
		}
	}
	s := &t.Session
	s.ID, s.Project, s.ProjectKey, s.Root = cmp.Or(l.ID, s.ID), p.Name, p.Key, p.Root
	return t, nil
}
