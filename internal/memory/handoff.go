package memory

import (
	"context"
	"fmt"

	"github.com/agent-history/agent-history/internal/base/lang"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/text/prose"
)

// NoBase is the base of a handoff whose author looked and found none.
const NoBase = "none"

const (
	// longField is about 1,000 tokens, which every later session has to read.
	longField = 4 << 10

	// maxMissed bounds the handoffs that a diverged one is said to have missed.
	maxMissed = 20
)

// A Handoff is what one worker tells the next.
type Handoff struct {
	Meta
	Summary     string `json:"summary"`
	NextActions string `json:"next_actions"`
	Stack       string `json:"stack,omitempty"`

	// BasedOn is the id of the handoff that the author started from, or NoBase.
	// If it is empty nobody knows, and this one cannot diverge.
	BasedOn      string `json:"based_on,omitempty"`
	RestoredFrom string `json:"restored_from,omitempty"`
}

// Kind returns KindHandoff.
func (*Handoff) Kind() Kind { return KindHandoff }

func (h *Handoff) vet(v *vetter) {
	v.required("project_key", h.ProjectKey)
	v.text("summary", &h.Summary)
	v.required("summary", h.Summary)
	v.text("next_actions", &h.NextActions)
	v.text("stack", &h.Stack)
	if h.BasedOn != "" && h.BasedOn != NoBase {
		v.id("based_on", h.BasedOn)
	}
	if h.RestoredFrom != "" {
		v.id("restored_from", h.RestoredFrom)
	}
}

// Warnings says what would make h more useful to its reader.
func (h *Handoff) Warnings(l lang.Language) []string {
	warnings := []string{}
	if soundsEmpty(h.Summary) {
		warnings = append(warnings, l.Text("the summary says little: tell what was done, what was decided and where the work stopped"))
	}
	if h.NextActions == "" {
		warnings = append(warnings, l.Text("no next actions: the next agent has to guess where to start"))
	}
	for _, f := range [][2]string{{"summary", h.Summary}, {"next_actions", h.NextActions}, {"stack", h.Stack}} {
		if len(f[1]) > longField {
			warnings = append(warnings, l.Sprintf("%s is over 4 KB: every later session pays to read it", f[0]))
		}
	}
	if AgentName(h.Agent) == Unknown {
		warnings = append(warnings, l.Text("no agent name: pass agent, so that the log shows who wrote this"))
	}
	return warnings
}

var anyWork = prose.NewList(`bug bugs change changed changes code complete completed etc everything finished fix fixed fixes handoff
	made minor misc n none nothing progress session summary task tbd test todo update updated updates various wip work worked working`)

// soundsEmpty reports whether a summary could be said of any work at all.
func soundsEmpty(summary string) bool {
	const minSubstance = 8 // bytes: two short words, or three Chinese characters
	substance := 0
	for _, w := range prose.Words(summary) {
		if !prose.IsFiller(w) && !anyWork(w) {
			substance += len(w)
		}
	}
	return substance < minSubstance
}

// A Revision is a handoff in its place among the others.
type Revision struct {
	Handoff
	// Diverged is true if other handoffs were saved between this one's base and
	// itself. Missed holds the last of them, newest first.
	Diverged bool      `json:"diverged"`
	Missed   []Handoff `json:"-"`
}

func handoffsOf(p project.Project) filter { return ofKind(KindHandoff).in(p).own() }

// SaveHandoff appends h to the handoffs of p. h.BasedOn may be a prefix.
func (s *Store) SaveHandoff(ctx context.Context, p project.Project, h Handoff) (Revision, error) {
	if h.BasedOn != "" && h.BasedOn != NoBase {
		base, err := byPrefix[Handoff](ctx, s, handoffsOf(p), KindHandoff, h.BasedOn)
		if err != nil {
			return Revision{}, fmt.Errorf("based_on: %w", err)
		}
		h.BasedOn = base.ID
	}
	if err := s.save(ctx, p, &h); err != nil {
		return Revision{}, err
	}
	// Later saves get later dates, so the answer no longer depends on the lock.
	// And h is stored: its author must hear so, even if they have stopped waiting.
	return s.place(context.WithoutCancel(ctx), p, h)
}

// LatestHandoff returns the user's own newest handoff of p, or nil.
func (s *Store) LatestHandoff(ctx context.Context, p project.Project) (*Revision, error) {
	return first(s.Handoffs(ctx, p, 1))
}

// LatestByAgent returns the newest handoff of p that an agent saved itself, or nil.
func (s *Store) LatestByAgent(ctx context.Context, p project.Project) (*Handoff, error) {
	return first(fetch[Handoff](ctx, s, handoffsOf(p).and("data ->> 'agent' <> ? AND data ->> 'from_file' IS NULL", Person), 1))
}

// Handoffs returns the user's own handoffs of p, newest first. A limit of zero
// means all of them.
func (s *Store) Handoffs(ctx context.Context, p project.Project, limit int) ([]Revision, error) {
	handoffs, err := fetch[Handoff](ctx, s, handoffsOf(p), limit)
	if err != nil {
		return nil, err
	}
	revisions := make([]Revision, len(handoffs))
	for i, h := range handoffs {
		if i+1 < len(handoffs) && h.BasedOn == handoffs[i+1].ID {
			revisions[i] = Revision{Handoff: h} // the usual case needs no query
		} else if revisions[i], err = s.place(ctx, p, h); err != nil {
			return nil, err
		}
	}
	return revisions, nil
}

// CountHandoffs returns how many handoffs of the user's own p has.
func (s *Store) CountHandoffs(ctx context.Context, p project.Project) (n int, err error) {
	f := handoffsOf(p)
	err = s.read(ctx, func(q querier) error {
		return queryRow(ctx, q, "SELECT count(*) FROM entry", f, &n)
	})
	return n, err
}

// Handoff returns the handoff of p, the user's own or a teammate's, whose id
// starts with prefix.
func (s *Store) Handoff(ctx context.Context, p project.Project, prefix string) (Revision, error) {
	h, err := byPrefix[Handoff](ctx, s, ofKind(KindHandoff).in(p), KindHandoff, prefix)
	if err != nil {
		return Revision{}, err
	}
	return s.place(ctx, p, h)
}

// Restore makes a copy of an earlier handoff the latest. The copy keeps the
// branch and commit that its text describes.
func (s *Store) Restore(ctx context.Context, p project.Project, prefix, agent string) (Revision, error) {
	old, err := s.Handoff(ctx, p, prefix)
	if err != nil {
		return Revision{}, err
	}
	return s.SaveHandoff(ctx, p, Handoff{
		Meta:    Meta{Agent: agent, Branch: old.Branch, Commit: old.Commit},
		Summary: old.Summary, NextActions: old.NextActions, Stack: old.Stack,
		RestoredFrom: old.ID,
	})
}

// place finds what was saved between h's base and h. Since this is never
// stored, it also holds for handoffs that two machines saved apart.
func (s *Store) place(ctx context.Context, p project.Project, h Handoff) (Revision, error) {
	if h.BasedOn == "" {
		return Revision{Handoff: h}, nil
	}
	between := ofKind(KindHandoff).in(p).and("owner = ? AND (saved, id) < (?, ?)", h.Owner, h.Saved.UnixMicro(), h.ID)
	if h.BasedOn != NoBase {
		between = between.and("(saved, id) > (SELECT saved, id FROM entry WHERE id = ?)", h.BasedOn)
	}
	missed, err := fetch[Handoff](ctx, s, between, maxMissed)
	return Revision{Handoff: h, Diverged: len(missed) > 0, Missed: missed}, err
}

// first returns the first of entries, or nil.
func first[E any](entries []E, err error) (*E, error) {
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	return &entries[0], nil
}
