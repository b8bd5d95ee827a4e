package team

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
)

// Local is this machine's side of an exchange.
type Local struct {
	Index   *index.Index
	Memory  *memory.Store
	Exclude func(folder string, p index.Project) bool // as in [index.RefreshOptions]

	Notef    func(format string, args ...any) // is told of what is left out
	Progress func(done, total int)            // counts sessions
}

func (l *Local) excludes(m *memory.Meta) bool {
	return l.Exclude(m.Root, index.Project{Key: m.ProjectKey, Name: m.Project, Root: m.Root})
}

// Pushed says what a push did.
type Pushed struct {
	Sessions  int   `json:"sessions"`
	Handoffs  int   `json:"handoffs"`
	Withdrawn int   `json:"withdrawn"`
	Bytes     int64 `json:"bytes"` // of the records, compressed
	// NotGranted are the shared projects of which the server takes nothing.
	NotGranted []string   `json:"not_granted"`
	HeldBack   []HeldBack `json:"held_back,omitempty"`
}

// Failed reports whether a project was refused.
func (done Pushed) Failed() bool { return len(done.NotGranted) > 0 }

// Push carries out a plan. After an error, what it had sent by then stays.
func (s *Server) Push(ctx context.Context, local *Local, plan *Plan) (done Pushed, _ error) {
	if err := s.saveAgreed(local, plan); err != nil {
		return done, err
	}
	if err := s.deleteForgotten(ctx, plan.forgotten); err != nil {
		return done, s.explain(err)
	}
	batch, total := new(pgx.Batch), 0
	if len(plan.purged) > 0 {
		batch.Queue("DELETE FROM agent_history.handoffs WHERE owner = session_user AND id = ANY ($1)", plan.purged)
	}
	var granted []Outgoing
	for _, out := range plan.Projects {
		if !out.Granted {
			done.NotGranted = append(done.NotGranted, out.Key)
			continue
		}
		done.HeldBack = append(done.HeldBack, out.HeldBack...)
		granted, total = append(granted, out), total+len(out.Sessions)
		for _, h := range out.Handoffs {
			data, err := json.Marshal(h)
			if err != nil {
				return done, err
			}
			batch.Queue("INSERT INTO agent_history.handoffs (project, id, installation, data) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
				out.Key, h.ID, s.config.Installation, data)
			done.Handoffs++
		}
	}
	if err := s.conn.SendBatch(ctx, batch).Close(); err != nil {
		return Pushed{}, s.explain(err)
	}
	done.Withdrawn = plan.Withdrawn
	if total == 0 {
		return done, nil
	}
	u := uploader{Server: s, index: local.Index}
	for _, out := range granted {
		for i, session := range out.Sessions {
			local.Progress(done.Sessions, total)
			switch err := u.upload(ctx, session, out.revisions[i]); {
			case errors.Is(err, index.ErrUnsound):
				local.Notef("Left out session %.40q: %v.", session.ID, err)
			case err != nil:
				return done, s.explain(err)
			default:
				done.Sessions, done.Bytes = done.Sessions+1, u.sent
			}
		}
	}
	_, err := s.conn.Exec(ctx, "SELECT agent_history.settle()")
	return done, s.explain(err)
}

// saveAgreed stores what the plan takes as agreed, and tells of each rename once.
func (s *Server) saveAgreed(local *Local, plan *Plan) error {
	maps.DeleteFunc(plan.agreed, func(_ string, ids []string) bool { return len(ids) == 0 })
	if maps.EqualFunc(plan.agreed, s.config.Agreed, slices.Equal) {
		return nil
	}
	for _, out := range plan.Projects {
		agreed := s.config.Agreed[project.Received(out.Key, s.config.Machine)]
		for _, key := range out.RenamedTo {
			if !slices.Contains(agreed, otherKey(key).id) {
				local.Notef("%[1]s is now %[2]s here, and is still shared as %[1]s. "+
					"`agent-history team push %[2]s` shares it under the new key, and `team withdraw %[1]s` stops sharing it.", out.Key, key)
			}
		}
	}
	s.config.Agreed = plan.agreed
	return s.config.Save()
}
