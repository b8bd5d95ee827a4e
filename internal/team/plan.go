package team

import (
	"context"
	"slices"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/model"
)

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
	agreed    map[string][]string // as in Config, once the plan is carried out
}

// Outgoing is what is new in one project.
type Outgoing struct {
	Key      string            `json:"project_key"` // the server's
	Granted  bool              `json:"granted"`     // if not, nothing is sent
	Sessions []model.Session   `json:"sessions"`
	Handoffs []*memory.Handoff `json:"handoffs"`
	// RenamedTo are the keys that the project has here by now.
	RenamedTo []string   `json:"renamed_to,omitempty"`
	HeldBack  []HeldBack `json:"held_back,omitempty"`

	revisions []int64 // of Sessions
}

// HeldBack counts what is not sent for one reason: see consent.go.
type HeldBack struct {
	Key      string `json:"project_key"`
	Reason   string `json:"reason"`
	Sessions int    `json:"sessions"`
	Handoffs int    `json:"handoffs"`
}

func (out *Outgoing) holdBack(d doubt) *HeldBack {
	i := slices.IndexFunc(out.HeldBack, func(h HeldBack) bool { return h.Reason == d.reason })
	if i < 0 {
		i, out.HeldBack = len(out.HeldBack), append(out.HeldBack, HeldBack{Key: out.Key, Reason: d.reason})
	}
	return &out.HeldBack[i]
}

// An ownRow is one of the user's own sessions that the server has, or must not have.
type ownRow struct {
	ID                      int64 // 0 if it was forgotten
	Project                 string
	Source                  model.Source
	SessionID, Installation string
	Revision                int64
	Ended                   time.Time
}

func (s *Server) ownRows(ctx context.Context) (map[identity]ownRow, error) {
	rows, err := collect[ownRow](ctx, s, `
		SELECT id, project, source, session_id, installation, revision, ended FROM agent_history.sessions WHERE owner = session_user
		UNION ALL
		SELECT 0, project, source, session_id, '', 0, now() FROM agent_history.forgotten WHERE owner = session_user`)
	all := make(map[identity]ownRow, len(rows))
	for _, r := range rows {
		if key := (identity{source: r.Source, id: r.SessionID}); all[key].ID == 0 {
			all[key] = r
		}
	}
	return all, err
}

// covers reports whether the server needs nothing of v. Where two machines have
// one session, the later state stands.
func (r *ownRow) covers(v *index.Version, key, installation string) bool {
	if r.Installation == installation {
		return r.Revision == v.Revision && r.Project == key
	}
	return r.ID == 0 || !v.Ended.After(r.Ended)
}

// holdsMore reports whether the row has a stretch of the session that an index
// has lost. A push must not replace it.
func (r *ownRow) holdsMore(s *model.Session) bool {
	return r.Ended.After(s.Ended) || r.Ended.Before(s.Started)
}

// A planner holds both sides of the comparison.
type planner struct {
	*Server
	local    *Local
	versions []index.Version
	handoffs []memory.Handoff
	sessions map[identity]ownRow
	sent     map[string]bool // ids of handoffs on the server; true if they came from here
}

// Plan compares the projects with these local keys with the server. It reads no
// transcript, and changes nothing. Of the projects that the user is about to be
// asked about, it holds nothing back.
func (s *Server) Plan(ctx context.Context, local *Local, keys, asked []string) (*Plan, error) {
	p := &planner{Server: s, local: local}
	if err := p.load(ctx); err != nil {
		return nil, err
	}
	plan := &Plan{Server: s.Address, Role: s.Role, agreed: make(map[string][]string)}
	if err := p.planDeletions(ctx, plan); err != nil {
		return nil, err
	}
	sightings, err := local.Memory.Sightings(ctx)
	if err != nil {
		return nil, err
	}
	granted, err := s.granted(ctx, keys)
	if err != nil {
		return nil, err
	}
	clones := clonesOf(p.versions, sightings)
	for _, key := range keys {
		share := &sharing{key: key, shared: keys, clones: clones, agreed: slices.Clone(s.config.Agreed[key])}
		if slices.Contains(asked, key) {
			share.agreeToAll()
		}
		if err := share.findRenames(ctx, s); err != nil {
			return nil, err
		}
		out := Outgoing{Key: s.config.Key(key), Granted: slices.Contains(granted, key), RenamedTo: share.renamed}
		p.planSessions(share, &out)
		p.planHandoffs(share, &out)
		plan.Projects, plan.agreed[key] = append(plan.Projects, out), share.agreed
	}
	return plan, nil
}

func (p *planner) load(ctx context.Context) (err error) {
	if p.versions, err = p.local.Index.Versions(ctx, index.Filter{Local: true}); err != nil {
		return err
	}
	if p.handoffs, err = p.local.Memory.OwnHandoffs(ctx); err != nil {
		return err
	}
	if p.sessions, err = p.ownRows(ctx); err != nil {
		return p.explain(err)
	}
	var id string
	var fromHere bool
	p.sent = make(map[string]bool)
	return p.explain(p.each(ctx, "SELECT id, installation = $1 FROM agent_history.handoffs WHERE owner = session_user",
		[]any{p.config.Installation}, []any{&id, &fromHere}, func() error {
			p.sent[id] = fromHere
			return nil
		}))
}

// granted returns those of some local keys that the user may push to.
func (s *Server) granted(ctx context.Context, keys []string) ([]string, error) {
	var remote, granted []string
	for _, key := range keys {
		remote = append(remote, s.config.Key(key))
	}
	err := s.conn.QueryRow(ctx, "SELECT array_agg(project) FROM unnest($1::text[]) project WHERE "+isGranted, remote).Scan(&granted)
	for i, key := range granted {
		granted[i] = project.Received(key, s.config.Machine)
	}
	return granted, s.explain(err)
}

// planDeletions lists what the user has forgotten or purged. What is merely
// missing here stays: the server may have the last copy.
func (p *planner) planDeletions(ctx context.Context, plan *Plan) (err error) {
	if plan.forgotten, err = p.config.forgottenAmong(ctx, p.local.Index, p.sessions); err != nil {
		return err
	}
	purged, err := p.local.Memory.PurgedHandoffs(ctx)
	plan.purged = slices.DeleteFunc(purged, func(id string) bool { return !p.sent[id] })
	plan.Withdrawn = len(plan.forgotten) + len(plan.purged)
	return err
}

func (p *planner) planSessions(share *sharing, out *Outgoing) {
	// A repository that has sessions on the server was shared, whatever team.json recalls.
	for i := range p.versions {
		v := &p.versions[i]
		if project.IsPath(share.key) && p.sessions[p.config.sent(&v.Session)].Project == out.Key {
			share.agree(otherRepository(v.Placement.Repository, v.Placement.Main))
		}
	}
	for i := range p.versions {
		v := &p.versions[i]
		c := &clone{v.ProjectKey, v.Placement}
		row, known := p.sessions[p.config.sent(&v.Session)]
		upToDate := known && row.covers(v, out.Key, p.config.Installation)
		if !share.takes(c) || upToDate || p.local.Exclude(v.CWD, v.AsProject()) {
			continue
		}
		switch doubts := share.doubts(c, row.Project == out.Key); {
		case len(doubts) > 0 && row.Project == out.Key && v.Ended.Equal(row.Ended): // nothing is new
		case len(doubts) > 0:
			out.holdBack(doubts[0]).Sessions++
		case row.Installation == p.config.Installation && row.holdsMore(&v.Session):
			p.local.Notef("The server has more of session %.40q than this machine. `agent-history team pull` brings it back.", v.ID)
		default:
			session := v.Session
			session.ProjectKey, session.Project = share.key, project.NameOf(share.key)
			out.Sessions, out.revisions = append(out.Sessions, session), append(out.revisions, v.Revision)
		}
	}
}

func (p *planner) planHandoffs(share *sharing, out *Outgoing) {
	for _, h := range p.handoffs {
		// What was pulled is there already, and so is, for all, a repository's file.
		if _, sent := p.sent[h.ID]; sent || h.Machine != "" || h.File != "" {
			continue
		}
		doubts, ours := share.handoffDoubts(&h)
		switch {
		case !ours || p.local.excludes(&h.Meta):
		case len(doubts) > 0:
			out.holdBack(doubts[0]).Handoffs++
		default:
			memory.Mask(&h)
			h.Machine, h.ProjectKey, h.Project = p.config.Machine, out.Key, project.NameOf(share.key)
			out.Handoffs = append(out.Handoffs, &h)
		}
	}
}
