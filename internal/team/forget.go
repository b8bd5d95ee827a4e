package team

import (
	"context"

	"github.com/agent-history/agent-history/index"
)

// The index remembers for good which sessions were forgotten, so it is also the
// queue of what the server has yet to delete. The comparison is made here, so
// that the ids of sessions that were never shared stay here too.

func (c *Config) forgottenAmong(ctx context.Context, ix *index.Index, there map[identity]ownRow) (rows []int64, _ error) {
	forgotten, err := ix.AllForgotten(ctx)
	for i := range forgotten {
		if h := there[c.sent(&forgotten[i])]; h.ID != 0 {
			rows = append(rows, h.ID)
		}
	}
	return rows, err
}

// Forget deletes the user's sessions that were forgotten on this machine, and
// returns how many the server had.
func (s *Server) Forget(ctx context.Context, ix *index.Index) (int, error) {
	there, err := s.ownRows(ctx)
	if err != nil {
		return 0, s.explain(err)
	}
	rows, err := s.config.forgottenAmong(ctx, ix, there)
	if err != nil {
		return 0, err
	}
	return len(rows), s.explain(s.deleteForgotten(ctx, rows))
}

// deleteForgotten deletes sessions, and lists them as forgotten for the owner's other machines.
func (s *Server) deleteForgotten(ctx context.Context, rows []int64) error {
	if len(rows) == 0 {
		return nil
	}
	_, err := s.conn.Exec(ctx, `
		WITH gone AS (DELETE FROM agent_history.sessions WHERE owner = session_user AND id = ANY ($1) RETURNING project, source, session_id)
		INSERT INTO agent_history.forgotten (project, source, session_id) SELECT * FROM gone ON CONFLICT DO NOTHING`, rows)
	return err
}

// Withdraw deletes all that the user pushed to a project, from any machine.
func (s *Server) Withdraw(ctx context.Context, key string) (sessions, handoffs int, _ error) {
	err := s.conn.QueryRow(ctx, `
		WITH s AS (DELETE FROM agent_history.sessions WHERE owner = session_user AND project = $1 RETURNING 1),
			h AS (DELETE FROM agent_history.handoffs WHERE owner = session_user AND project = $1 RETURNING 1)
		SELECT (SELECT count(*) FROM s), (SELECT count(*) FROM h)`, key).Scan(&sessions, &handoffs)
	return sessions, handoffs, s.explain(err)
}
