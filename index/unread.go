package index

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/model"
)

// An Unread is a unit of which the index lacks something.
type Unread struct {
	Adapter adapters.Adapter
	adapters.Unit
}

// Unread returns the units that a refresh with opts would read, less some that cannot be
// of project p. It takes no lock and writes nothing. With an error, it returns those that
// it has found by then.
func (ix *Index) Unread(ctx context.Context, opts RefreshOptions, p Project) (units []Unread, err error) {
	if err := ix.prepare(ctx); err != nil {
		return nil, err
	}
	elsewhere, err := ix.sessionsElsewhere(ctx, p)
	if err != nil {
		return nil, ix.explain(fmt.Errorf("look for unread history: %w", err))
	}
	// Half of a listing is spent in the folders that hold one session's subagents.
	opts.want = func(path string, folder bool) bool { return !folder || !elsewhere[filepath.Base(path)] }
	opts.Only = func(model.Source, adapters.Unit) bool { return true } // what is not listed is not gone
	r := &refresh{ix: ix, opts: &opts}
	if _, err = r.survey(ctx); err != nil {
		err = ix.explain(fmt.Errorf("look for unread history: %w", err))
	}
	for _, s := range r.surveys {
		for _, j := range s.jobs {
			units = append(units, Unread{j.adapter, j.Unit})
		}
	}
	return units, err
}

// sessionsElsewhere returns the ids of other projects' sessions that have subagents. The
// key alone does not tell, since that of p may have changed after the last refresh.
func (ix *Index) sessionsElsewhere(ctx context.Context, p Project) (map[string]bool, error) {
	ids := map[string]bool{}
	var id, dir string
	err := eachRow(ctx, ix.db, "SELECT s.name, s.cwd"+fromSessions+"s.subagents > 0 AND s.machine = '' AND f.key != ?",
		[]any{p.Key}, []any{&id, &dir}, func() error {
			ids[id] = !project.Holds(p.Root, dir) && !project.Holds(cmp.Or(p.Main, p.Root), dir)
			return nil
		})
	return ids, err
}
