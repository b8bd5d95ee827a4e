package team

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/model"
)

// Pulled says what a pull did.
type Pulled struct {
	Sessions        int `json:"sessions"` // new or changed
	Handoffs        int `json:"handoffs"`
	RemovedSessions int `json:"removed_sessions"`
	RemovedHandoffs int `json:"removed_handoffs"`
}

func (done *Pulled) remove(ctx context.Context, ix *index.Index, copies []model.Session) error {
	done.RemovedSessions = len(copies)
	if len(copies) == 0 {
		return nil
	}
	return ix.Remove(ctx, copies)
}

// offered holds for the rows that may be mirrored here. $1 is the installation.
const offered = isGranted + " AND NOT " + fromHere

// visible holds for the rows that may be fetched.
const visible = "(" + isGranted + " OR " + fromHere + ")"

// fromHere holds for the rows that this installation has pushed: see recover.go.
const fromHere = "(owner = session_user AND installation = $1)"

// mirrors returns the copies that came from a server.
func mirrors(ctx context.Context, ix *index.Index) (map[identity]index.Version, error) {
	versions, err := ix.Versions(ctx, index.Filter{})
	found := make(map[identity]index.Version)
	for _, v := range versions {
		if v.Stamp != "" {
			found[identityOf(&v.Session)] = v
		}
	}
	return found, err
}

// Pull brings the mirror in line with the server: the projects that were chosen,
// and the single sessions that were fetched. What the server no longer offers
// is erased first, as is, on the server, what was forgotten here.
func (s *Server) Pull(ctx context.Context, local *Local, im *index.Importer) (done Pulled, _ error) {
	if _, err := s.Forget(ctx, local.Index); err != nil {
		return done, err
	}
	stale, gone, err := s.compare(ctx, local.Index)
	if err != nil {
		return done, s.explain(err)
	}
	lost, err := s.recoverable(ctx, local.Index)
	if err != nil {
		return done, err
	}
	stale = append(lost, stale...)
	if err := done.remove(ctx, local.Index, gone); err != nil {
		return done, err
	}
	if err := s.pullHandoffs(ctx, local, &done); err != nil {
		return done, s.explain(err)
	}
	for i := 0; i < len(stale) && err == nil; i++ {
		local.Progress(i, len(stale))
		err = s.download(ctx, &stale[i], im)
		if errors.Is(err, index.ErrUnsound) {
			local.Notef("Left out session %.40q of %s: %v.", stale[i].SessionID, stale[i].Owner, err)
			err = nil
		}
	}
	err = errors.Join(s.explain(err), im.Flush(context.WithoutCancel(ctx)))
	done.Sessions = im.Added
	return done, err
}

func (s *Server) compare(ctx context.Context, ix *index.Index) (stale []row, gone []model.Session, _ error) {
	here, err := mirrors(ctx, ix)
	if err != nil {
		return nil, nil, err
	}
	var fetched []string
	for _, v := range here {
		if !s.config.pulls(v.ProjectKey) {
			fetched = append(fetched, v.ID)
		}
	}
	rows, err := collect[row](ctx, s, "SELECT "+rowColumns+" FROM agent_history.sessions WHERE "+offered+
		" AND ($2 OR project = ANY ($3) OR session_id = ANY ($4)) ORDER BY ended DESC, id",
		s.config.Installation, s.config.pulls(Everything), s.config.Pull, fetched)
	if err != nil {
		return nil, nil, err
	}
	for _, r := range rows {
		key := identity{r.Source, r.SessionID, s.owner(r.Owner)}
		v, mirrored := here[key]
		delete(here, key)
		if v.Stamp != r.stamp() && (mirrored || s.config.pulls(r.Project)) {
			stale = append(stale, r)
		}
	}
	for _, v := range here {
		gone = append(gone, v.Session)
	}
	return stale, gone, nil
}

// A handoffRow is a handoff as the server has it.
type handoffRow struct {
	ID, Project, Owner string
	Data               []byte
	FromHere           bool
}

// offeredHandoffs returns those of the mirrored projects, and the user's own of the
// shared ones. Ids are random, so of two with one id the first is its author's.
func (s *Server) offeredHandoffs(ctx context.Context) ([]handoffRow, error) {
	var shared []string
	for _, key := range s.config.Push {
		shared = append(shared, s.config.Key(key))
	}
	return collect[handoffRow](ctx, s, `
		SELECT id, project, owner, data, `+fromHere+` FROM agent_history.handoffs
		WHERE `+visible+` AND ($2 OR project = ANY ($3) OR `+fromHere+` AND project = ANY ($4)) ORDER BY pushed`,
		s.config.Installation, s.config.pulls(Everything), s.config.Pull, shared)
}

// admitHandoff overwrites what a handoff says of itself with what the server enforces.
func (s *Server) admitHandoff(store *memory.Store, r *handoffRow) (memory.Entry, error) {
	e, err := memory.Decode(memory.KindHandoff, r.Data)
	if err != nil {
		return nil, err
	}
	m := e.Head()
	m.ID, m.ProjectKey, m.Project, m.Owner = r.ID, r.Project, project.NameOf(r.Project), s.owner(r.Owner)
	if r.FromHere {
		m.ProjectKey = project.Received(r.Project, s.config.Machine)
	}
	return e, store.Admit(e)
}

func (s *Server) pullHandoffs(ctx context.Context, local *Local, done *Pulled) error {
	rows, err := s.offeredHandoffs(ctx)
	if err != nil {
		return err
	}
	purged, err := local.Memory.PurgedHandoffs(ctx)
	if err != nil {
		return err
	}
	byProject, taken := make(map[string][]memory.Entry), make(map[string]bool)
	for _, id := range purged {
		taken[id] = true
	}
	for _, r := range rows {
		e, err := s.admitHandoff(local.Memory, &r)
		if err != nil {
			local.Notef("Left out a damaged handoff of %s.", r.Owner)
			continue
		}
		if m := e.Head(); !taken[r.ID] && !local.excludes(m) {
			byProject[m.ProjectKey], taken[r.ID] = append(byProject[m.ProjectKey], e), true
		}
	}
	all := func(string) bool { return true }
	done.Handoffs, done.RemovedHandoffs, err = mirrorHandoffs(ctx, local.Memory, byProject, all)
	return err
}

// mirrorHandoffs makes the teammates' handoffs of the chosen projects be those given.
func mirrorHandoffs(
	ctx context.Context, store *memory.Store, byProject map[string][]memory.Entry, chosen func(key string) bool,
) (added, removed int, _ error) {
	keys, err := store.MirroredProjects(ctx)
	if err != nil {
		return 0, 0, err
	}
	keys = slices.AppendSeq(keys, maps.Keys(byProject))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if !chosen(key) {
			continue
		}
		plus, minus, err := store.Mirror(ctx, key, byProject[key])
		added, removed = added+plus, removed+minus
		if err != nil {
			return added, removed, err
		}
	}
	return added, removed, nil
}

// Drop erases what was mirrored of the chosen projects. It needs no server.
func Drop(ctx context.Context, local *Local, chosen func(key string) bool) (done Pulled, _ error) {
	here, err := mirrors(ctx, local.Index)
	if err != nil {
		return done, err
	}
	var gone []model.Session
	for _, v := range here {
		if chosen(v.ProjectKey) {
			gone = append(gone, v.Session)
		}
	}
	if err := done.remove(ctx, local.Index, gone); err != nil {
		return done, err
	}
	_, done.RemovedHandoffs, err = mirrorHandoffs(ctx, local.Memory, nil, chosen)
	return done, err
}

// Fetch mirrors the one session that id names, as it would for
// [index.Index.Session], and returns the id that finds it there.
func (s *Server) Fetch(ctx context.Context, im *index.Importer, id string, preferred []model.Source) (string, error) {
	const enough = 50 // to tell that an id is ambiguous
	start, owner, _ := strings.Cut(id, "@")
	rows, err := collect[row](ctx, s, `
		SELECT `+rowColumns+` FROM agent_history.sessions
		WHERE `+visible+` AND session_id ~>=~ $2 AND session_id ~<~ ($2::text || $3::text) AND $4::text IN ('', owner::text)
		ORDER BY owner != session_user, id LIMIT $5`,
		s.config.Installation, start, "\U0010FFFF", owner, enough)
	if err != nil {
		return "", s.explain(err)
	}
	if len(rows) == 0 {
		return "", fail.New(fail.NotFound, "no session, here or on %s, has an id that starts with %q", s.Address, id).
			Try("find ids with: agent-history search --team")
	}
	sessions := make([]model.Session, len(rows))
	for i := range rows {
		sessions[i] = s.session(&rows[i])
	}
	chosen, err := index.Choose(slices.Clone(sessions), id, preferred...)
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(sessions, func(s model.Session) bool { return identityOf(&s) == identityOf(&chosen) })
	if err := s.download(ctx, &rows[at], im); err != nil {
		return "", s.explain(err)
	}
	return strings.TrimSuffix(chosen.ID+"@"+chosen.Owner, "@"), im.Flush(ctx)
}
