package index

import (
	"context"
	"fmt"

	"github.com/agent-history/agent-history/adapters"
)

// An Unread is a unit of which the index lacks something.
type Unread struct {
	Adapter adapters.Adapter
	adapters.Unit
}

// Unread returns the units that a refresh with opts would read. It takes no lock
// and writes nothing. With an error, it returns those that it has found by then.
func (ix *Index) Unread(ctx context.Context, opts RefreshOptions) (units []Unread, err error) {
	if err := ix.prepare(ctx); err != nil {
		return nil, err
	}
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
