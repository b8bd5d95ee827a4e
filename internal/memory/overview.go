package memory

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/agent-history/agent-history/internal/base/project"
)

// Weeks is how far back activity is charted.
const Weeks = 12

// OldAfter is the age at which a handoff is no longer taken on trust, and a
// project with nothing newer is idle.
const OldAfter = 14 * day

// A State says whether a project's memory is being kept.
type State string

// The states.
const (
	InUse  State = "active"
	Idle   State = "idle"
	Paused State = "paused"
)

// An Overview sums up what one project has saved.
type Overview struct {
	Project     string    `json:"project"`
	ProjectKey  string    `json:"project_key"`
	Root        string    `json:"root"` // where it was last saved from
	State       State     `json:"state"`
	Handoffs    int       `json:"handoffs"`
	Checkpoints int       `json:"checkpoints"`
	Autosaves   int       `json:"autosaves"`
	Notes       int       `json:"notes"`
	LastAgent   string    `json:"last_agent"`
	LastSaved   time.Time `json:"last_saved,omitzero"`
	Weekly      []int     `json:"weekly"` // entries in each of the last Weeks spans of 7 days, oldest first
}

// Overviews lists the projects that have entries of the user's own or are
// paused, the most recently saved to first.
func (s *Store) Overviews(ctx context.Context) ([]Overview, error) {
	rows, err := s.outline(ctx, counted().and("project <> ''"))
	if err != nil {
		return nil, err
	}
	sightings, err := s.Sightings(ctx)
	if err != nil {
		return nil, err
	}
	byKey, latestKey := map[string][]outlined{}, map[string]string{}
	for _, r := range rows { // from the newest, so that a project goes by its latest key
		if latestKey[r.ProjectKey] == "" {
			for _, key := range sightings.lineageOf(project.Project{Key: r.ProjectKey, Root: r.Root}).keys {
				latestKey[key] = cmp.Or(latestKey[key], r.ProjectKey)
			}
		}
		key := latestKey[r.ProjectKey]
		byKey[key] = append(byKey[key], r)
	}
	overviews := []Overview{}
	for _, rows := range byKey {
		if o := s.sum(rows); !o.LastSaved.IsZero() || o.State == Paused {
			overviews = append(overviews, o)
		}
	}
	slices.SortFunc(overviews, func(a, b Overview) int {
		return cmp.Or(b.LastSaved.Compare(a.LastSaved), cmp.Compare(a.ProjectKey, b.ProjectKey))
	})
	return overviews, nil
}

// Overview sums up p.
func (s *Store) Overview(ctx context.Context, p project.Project) (Overview, error) {
	rows, err := s.outline(ctx, counted().in(p))
	if err != nil {
		return Overview{}, err
	}
	legacy, err := s.shownLegacy(ctx, p)
	if legacy != nil {
		rows = append(rows, outlined{Meta: legacy.Meta, kind: KindCheckpoint})
		slices.SortStableFunc(rows, func(a, b outlined) int { return b.Saved.Compare(a.Saved) })
	}
	o := s.sum(rows)
	o.Project, o.ProjectKey, o.Root = p.Name, p.Key, p.Root
	return o, err
}

func counted() filter {
	return ofKind(KindHandoff, KindCheckpoint, KindAutosave, KindNote, kindPause).own()
}

// outlined is an entry of any kind without its text.
type outlined struct {
	Meta
	Paused bool `json:"paused"`
	kind   Kind
}

func (s *Store) outline(ctx context.Context, f filter) (rows []outlined, err error) {
	err = s.read(ctx, func(q querier) error {
		return scan(ctx, q, f, 0, func(kind Kind, data []byte) error {
			rows = append(rows, outlined{kind: kind})
			return json.Unmarshal(data, &rows[len(rows)-1])
		})
	})
	return rows, err
}

// sum folds the rows of one project, which come newest first.
func (s *Store) sum(rows []outlined) Overview {
	o, now, paused := Overview{Weekly: make([]int, Weeks)}, s.opts.Now(), false
	counts := map[Kind]int{}
	for _, r := range slices.Backward(rows) {
		o.Project, o.ProjectKey, o.Root = r.Project, r.ProjectKey, r.Root
		if r.kind == kindPause {
			paused = r.Paused
			continue
		}
		counts[r.kind]++
		o.LastAgent, o.LastSaved = r.Agent, r.Saved
		if weeksAgo := int(max(now.Sub(r.Saved), 0) / (7 * day)); weeksAgo < Weeks {
			o.Weekly[Weeks-1-weeksAgo]++
		}
	}
	o.Handoffs, o.Checkpoints, o.Autosaves, o.Notes = counts[KindHandoff], counts[KindCheckpoint], counts[KindAutosave], counts[KindNote]
	switch {
	case paused:
		o.State = Paused
	case now.Sub(o.LastSaved) > OldAfter:
		o.State = Idle
	default:
		o.State = InUse
	}
	return o
}
