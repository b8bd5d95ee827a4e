package team

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/index"
)

// What this installation has pushed is not mirrored, since it was read here. But
// if the index has lost it, it comes back as this machine's own.

// lost returns the ids of the rows that were pushed from here, and that the index
// lacks in whole or in part.
func (s *Server) lost(ctx context.Context, ix *index.Index) (ids []int64, _ error) {
	rows, err := s.ownRows(ctx)
	if err != nil {
		return nil, s.explain(err)
	}
	here, err := ix.Sessions(ctx, index.Filter{Local: true})
	if err != nil {
		return nil, err
	}
	for i := range here {
		if row := rows[s.config.sent(&here[i])]; !row.holdsMore(&here[i]) {
			delete(rows, s.config.sent(&here[i]))
		}
	}
	forgotten, err := ix.AllForgotten(ctx)
	for i := range forgotten {
		delete(rows, s.config.sent(&forgotten[i]))
	}
	for _, row := range rows {
		if row.Installation == s.config.Installation {
			ids = append(ids, row.ID)
		}
	}
	return ids, err
}

// HasLost reports whether the index lacks sessions that were pushed from here.
func (s *Server) HasLost(ctx context.Context, ix *index.Index) (bool, error) {
	ids, err := s.lost(ctx, ix)
	return len(ids) > 0, err
}

// recoverable returns the lost rows of the projects that are shared or mirrored.
func (s *Server) recoverable(ctx context.Context, ix *index.Index) ([]row, error) {
	ids, err := s.lost(ctx, ix)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	rows, err := collect[row](ctx, s, "SELECT "+rowColumns+" FROM agent_history.sessions WHERE id = ANY ($1) ORDER BY ended DESC, id", ids)
	return slices.DeleteFunc(rows, func(r row) bool { return !s.config.exchanges(r.Project) }), s.explain(err)
}

func (s *Server) isFromHere(r *row) bool {
	return r.Owner == s.Role && r.Installation == s.config.Installation
}
