package team

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/model"
)

// Local is this machine's side of an exchange.
type Local struct {
	Index   *index.Index
	Memory  *memory.Store
	Exclude func(folder string, p index.Project) bool // as in [index.RefreshOptions]

	Notef    func(format string, args ...any) // is told of what is left out
	Progress func(done, total int)            // counts sessions
}

// A Plan is what a push would do.
type Plan struct {
	Server   string     `json:"server"`
	Role     string     `json:"role"`
	Projects []Outgoing `json:"projects"`
	// Withdrawn counts the sessions that were forgotten here and the handoffs that
	// were purged, and that the server still has.
	Withdrawn int `json:"withdrawn"`

	forgotten []int64
	purged    []string
}

// Outgoing is what is new in one project.
type Outgoing struct {
	Key      string            `json:"project_key"` // the server's
	Granted  bool              `json:"granted"`     // if not, nothing is sent
	Sessions []model.Session   `json:"sessions"`
	Handoffs []*memory.Handoff `json:"handoffs"`

	revisions []int64 // of Sessions
}

// A held session is one of the user's own that the server has, or must not have.
type held struct {
	ID                   int64 // 0 if it was forgotten
	Project              string
	Source               model.Source
	SessionID, Installed string
	Revision             int64
	Ended                time.Time
}

func (s *Server) held(ctx context.Context) (map[identity]held, error) {
	rows, err := collect[held](ctx, s, `
		SELECT id, project, source, session_id, installation, revision, ended FROM agent_history.sessions WHERE owner = session_user
		UNION ALL
		SELECT 0, project, source, session_id, '', 0, now() FROM agent_history.forgotten WHERE owner = session_user`)
	all := make(map[identity]held, len(rows))
	for _, h := range rows {
		if key := (identity{source: h.Source, id: h.SessionID}); all[key].ID == 0 {
			all[key] = h
		}
	}
	return all, err
}

// covers reports whether the server needs nothing of v. Where two machines have
// one session, the later state stands.
func (h *held) covers(v *index.Version, key, installation string) bool {
	if h.Installed == installation {
		return h.Revision == v.Revision && h.Project == key
	}
	return h.ID == 0 || !v.Ended.After(h.Ended)
}

// Plan compares the projects with these local keys with the server. It reads no
// transcript, and changes nothing.
func (s *Server) Plan(ctx context.Context, local *Local, keys []string) (*Plan, error) {
	there, err := s.held(ctx)
	if err != nil {
		return nil, s.explain(err)
	}
	plan := &Plan{Server: s.Address, Role: s.Role}
	if plan.forgotten, err = forgottenAmong(ctx, local.Index, there); err != nil {
		return nil, err
	}
	for _, key := range keys {
		out := Outgoing{Key: s.config.Key(key)}
		versions, err := local.Index.Versions(ctx, index.Filter{Projects: []string{key}, Local: true})
		if err != nil {
			return nil, err
		}
		for _, v := range versions {
			h, known := there[identityOf(&v.Session)]
			if (!known || !h.covers(&v, out.Key, s.config.Installation)) && !local.Exclude(v.CWD, index.Project{Key: key, Name: v.Project, Root: v.Root}) {
				out.Sessions, out.revisions = append(out.Sessions, v.Session), append(out.revisions, v.Revision)
			}
		}
		plan.Projects = append(plan.Projects, out)
	}
	if err := errors.Join(s.planGrants(ctx, plan), s.planHandoffs(ctx, local, plan, keys)); err != nil {
		return nil, s.explain(err)
	}
	plan.Withdrawn = len(plan.forgotten) + len(plan.purged)
	return plan, nil
}

func (s *Server) planGrants(ctx context.Context, plan *Plan) error {
	var keys, granted []string
	for _, out := range plan.Projects {
		keys = append(keys, out.Key)
	}
	err := s.conn.QueryRow(ctx, "SELECT array_agg(project) FROM unnest($1::text[]) project WHERE "+isGranted, keys).Scan(&granted)
	for i, key := range keys {
		plan.Projects[i].Granted = slices.Contains(granted, key)
	}
	return err
}

func (s *Server) planHandoffs(ctx context.Context, local *Local, plan *Plan, keys []string) error {
	var id string
	var fromHere bool
	there := make(map[string]bool)
	err := s.each(ctx, "SELECT id, installation = $1 FROM agent_history.handoffs WHERE owner = session_user",
		[]any{s.config.Installation}, []any{&id, &fromHere}, func() error {
			there[id] = fromHere
			return nil
		})
	if err != nil {
		return err
	}
	handoffs, err := local.Memory.OwnHandoffs(ctx)
	if err != nil {
		return err
	}
	for i := range handoffs {
		h := &handoffs[i]
		_, sent := there[h.ID]
		delete(there, h.ID)
		// What was pulled is there already, and so is, for all, a repository's file.
		if at := slices.Index(keys, h.ProjectKey); at >= 0 && !sent && h.Machine == "" && h.File == "" &&
			!local.Exclude(h.Root, index.Project{Key: h.ProjectKey, Name: h.Project, Root: h.Root}) {
			memory.Mask(h)
			h.Machine, h.ProjectKey = s.config.Machine, project.Sent(h.ProjectKey, s.config.Machine)
			plan.Projects[at].Handoffs = append(plan.Projects[at].Handoffs, h)
		}
	}
	for id, fromHere := range there {
		if fromHere {
			plan.purged = append(plan.purged, id)
		}
	}
	return nil
}

// Pushed says what a push did.
type Pushed struct {
	Sessions  int   `json:"sessions"`
	Handoffs  int   `json:"handoffs"`
	Withdrawn int   `json:"withdrawn"`
	Bytes     int64 `json:"bytes"` // of the records, compressed
	// NotGranted are the shared projects of which the server takes nothing.
	NotGranted []string `json:"not_granted"`
}

// Failed reports whether a project was refused.
func (done Pushed) Failed() bool { return len(done.NotGranted) > 0 }

// Push carries out a plan. After an error, what it had sent by then stays.
func (s *Server) Push(ctx context.Context, local *Local, plan *Plan) (done Pushed, _ error) {
	if err := s.bury(ctx, plan.forgotten); err != nil {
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
	if done.Withdrawn = plan.Withdrawn; total == 0 {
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
