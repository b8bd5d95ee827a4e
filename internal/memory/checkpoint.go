package memory

import (
	"context"

	"github.com/agent-history/agent-history/internal/base/project"
)

// A Checkpoint is a brief that someone chose to keep, with their note on it.
type Checkpoint struct {
	Meta
	Note  string `json:"note"`
	Brief string `json:"brief"`
}

// Kind returns KindCheckpoint.
func (*Checkpoint) Kind() Kind { return KindCheckpoint }

func (c *Checkpoint) vet(v *vetter) {
	v.required("project_key", c.ProjectKey)
	v.text("note", &c.Note)
	v.composed("brief", &c.Brief)
}

// SaveCheckpoint appends c to the checkpoints of p, and returns it as stored.
func (s *Store) SaveCheckpoint(ctx context.Context, p project.Project, c Checkpoint) (Checkpoint, error) {
	err := s.save(ctx, p, &c)
	return c, err
}

// LatestCheckpoint returns the user's own newest checkpoint of p, or nil. Those
// that the Python tool left in our home count too.
func (s *Store) LatestCheckpoint(ctx context.Context, p project.Project) (*Checkpoint, error) {
	ours, err := first(fetch[Checkpoint](ctx, s, ofKind(KindCheckpoint).in(p).own(), 1))
	if err != nil {
		return nil, err
	}
	theirs, err := s.shownLegacy(ctx, p)
	if theirs != nil && (ours == nil || theirs.Saved.After(ours.Saved)) {
		return theirs, nil
	}
	return ours, err
}

// An Autosave is the state of one session, saved with nobody's help before its
// context or quota ran out. It is never the latest handoff, makes none diverge,
// and goes when its session is forgotten.
type Autosave struct {
	Meta          // Session is required
	Reason string `json:"reason"` // what set it off, such as "pre-compact"
	Text   string `json:"text"`
}

// Kind returns KindAutosave.
func (*Autosave) Kind() Kind { return KindAutosave }

func (a *Autosave) vet(v *vetter) {
	v.required("project_key", a.ProjectKey)
	v.required("session_id", a.Session)
	v.text("reason", &a.Reason)
	v.composed("text", &a.Text)
}

// SaveAutosave appends a to the autosaves of p, and returns it as stored.
func (s *Store) SaveAutosave(ctx context.Context, p project.Project, a Autosave) (Autosave, error) {
	err := s.save(ctx, p, &a)
	return a, err
}

// LatestAutosave returns the newest autosave of a session of p, or nil. An
// empty session means any of the user's own.
func (s *Store) LatestAutosave(ctx context.Context, p project.Project, session string) (*Autosave, error) {
	f := ofKind(KindAutosave).in(p).own()
	if session != "" {
		f = f.and("session = ?", session)
	}
	return first(fetch[Autosave](ctx, s, f, 1))
}
