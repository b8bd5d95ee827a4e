package memory

import (
	"context"
	"slices"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
)

const (
	day = 24 * time.Hour

	staleAfter = 7 * day
	// archiveAfter lets a decision survive a quarter spent on other work.
	archiveAfter = 90 * day
)

// A Status says where a note is in its life.
type Status string

// The statuses. The first three follow from how long a note has gone unused.
const (
	Active      Status = "active"
	Stale       Status = "stale"
	Archived    Status = "archived"
	Done        Status = "done"
	Superseded  Status = "superseded"
	Invalidated Status = "invalidated"
)

// Open reports whether a note with this status is offered without being asked for.
func (s Status) Open() bool { return s == Active || s == Stale }

// An Action is something done to a note.
type Action string

// The actions.
const (
	Pin        Action = "pin"
	Unpin      Action = "unpin"
	Finish     Action = "done"
	Invalidate Action = "invalidate"
	Archive    Action = "archive"
	Reopen     Action = "reopen"
	use        Action = "use"
)

// Actions lists what people and agents can do to a note.
func Actions() []Action { return []Action{Pin, Unpin, Finish, Invalidate, Archive, Reopen} }

// A Change moves a note along its life cycle.
type Change struct {
	Meta
	Note   string `json:"note"` // its id
	Action Action `json:"action"`
	Reason string `json:"reason,omitempty"`
}

// Kind returns KindChange.
func (*Change) Kind() Kind { return KindChange }

func (c *Change) vet(v *vetter) {
	v.id("note", c.Note)
	if c.Action != use {
		vetChoice(v, "action", c.Action, Actions())
	}
	v.text("reason", &c.Reason)
}

// A NoteState is a note with every change applied, Pinned included.
type NoteState struct {
	Note
	Status       Status    `json:"status"`
	Reason       string    `json:"reason,omitempty"` // why it was closed
	SupersededBy string    `json:"superseded_by,omitempty"`
	Used         time.Time `json:"last_used"`      // when it was last saved, changed or found
	Score        float64   `json:"score,omitzero"` // its rank, from Store.Notes
}

// ChangeNote appends c, whose Note may be a prefix, and returns the new state.
func (s *Store) ChangeNote(ctx context.Context, p project.Project, c Change) (NoteState, error) {
	if err := s.CheckActive(ctx, p); err != nil {
		return NoteState{}, err
	}
	n, err := s.Note(ctx, p, c.Note)
	switch {
	case err != nil:
		return NoteState{}, err
	case c.Action == Finish && !n.Type.Actionable():
		return NoteState{}, fail.New(fail.Usage, "note %s is a %s, and only a task, blocker or question can be done", n.ShortID(), n.Type).
			Try("invalidate or archive it instead")
	case n.Status == Superseded:
		return NoteState{}, fail.New(fail.Refused, "note %s was superseded", n.ShortID()).
			Try("change its successor, %s", ShortID(n.SupersededBy))
	}
	c.Note = n.ID
	if err := s.append(ctx, n.home(p), &c); err != nil {
		return NoteState{}, err
	}
	return s.Note(context.WithoutCancel(ctx), p, n.ID)
}

// MarkUsed records that notes of p were of use, which keeps them from going
// stale. It adds at most one entry a day for a note, and none while p is paused.
func (s *Store) MarkUsed(ctx context.Context, p project.Project, notes []NoteState) error {
	if paused, err := s.Paused(ctx, p); err != nil || paused {
		return err
	}
	now := s.opts.Now()
	var uses []Entry
	for _, n := range notes {
		if n.Status.Open() && now.Sub(n.Used) >= day {
			meta := Meta{ID: newID(), Saved: now, Project: n.Project, ProjectKey: n.ProjectKey, Root: n.Root}
			uses = append(uses, &Change{Meta: meta, Note: n.ID, Action: use})
		}
	}
	if len(uses) == 0 {
		return nil
	}
	_, err := s.Merge(ctx, uses)
	return err
}

// Note returns the state of the note, of p or global, whose id starts with prefix.
func (s *Store) Note(ctx context.Context, p project.Project, prefix string) (NoteState, error) {
	n, err := byPrefix[Note](ctx, s, notesOf(p, KindNote), KindNote, prefix)
	if err != nil {
		return NoteState{}, err
	}
	states, err := s.statesOf(ctx, []Note{n})
	if err != nil {
		return NoteState{}, err
	}
	return states[0], nil
}

// states returns every note that holds in p, newest first.
func (s *Store) states(ctx context.Context, p project.Project) ([]NoteState, error) {
	notes, err := fetch[Note](ctx, s, notesOf(p, KindNote), 0)
	if err != nil {
		return nil, err
	}
	return s.statesOf(ctx, notes)
}

// statesOf applies to notes what their owners did to them later.
func (s *Store) statesOf(ctx context.Context, notes []Note) ([]NoteState, error) {
	if len(notes) == 0 {
		return nil, nil
	}
	states := make([]NoteState, len(notes))
	byID := make(map[string]*NoteState, len(notes))
	ids := make([]string, len(notes))
	for i, n := range notes {
		states[i] = NoteState{Note: n, Status: Active, Used: n.Saved}
		byID[n.ID], ids[i] = &states[i], n.ID
	}
	later, err := s.decodeAll(ctx, ofKind(KindChange, KindNote).
		and("coalesce(data ->> 'note', data ->> 'supersedes') IN "+anyOf, list(ids)))
	for _, e := range slices.Backward(later) {
		switch e := e.(type) {
		case *Change:
			if n := byID[e.Note]; n != nil && n.Owner == e.Owner {
				n.apply(e)
			}
		case *Note:
			if n := byID[e.Supersedes]; n != nil && n.Owner == e.Owner {
				n.SupersededBy = e.ID
			}
		}
	}
	now := s.opts.Now()
	for i := range states {
		states[i].age(now)
	}
	return states, err
}

func (n *NoteState) apply(c *Change) {
	if c.Saved.After(n.Used) {
		n.Used = c.Saved
	}
	switch c.Action {
	case Pin, Unpin:
		n.Pinned = c.Action == Pin
	case Finish:
		n.Status, n.Reason = Done, c.Reason
	case Invalidate:
		n.Status, n.Reason = Invalidated, c.Reason
	case Archive:
		n.Status, n.Reason = Archived, c.Reason
	case Reopen:
		n.Status, n.Reason = Active, ""
	case use:
	}
}

// age sets the status that follows from disuse. A pinned note does not age, and open work is never
// archived behind its owner's back.
func (n *NoteState) age(now time.Time) {
	switch idle := now.Sub(n.Used); {
	case n.SupersededBy != "":
		n.Status = Superseded
	case n.Status != Active || n.Pinned:
	case idle >= archiveAfter && !n.Type.Actionable():
		n.Status = Archived
	case idle >= staleAfter:
		n.Status = Stale
	}
}
