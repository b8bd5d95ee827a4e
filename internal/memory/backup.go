package memory

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/internal/base/project"
)

// A backup holds more than what people and agents have saved: the pauses, which
// hold on any of the user's machines, and the records and sightings, which are
// true only of the machine that made them.

// Choices returns the pauses and, for a backup, the records and sightings. They
// go out and come back as [Store.Entries] do, but are added by [Store.MergeChoices].
func (s *Store) Choices(ctx context.Context, backup bool) ([]Entry, error) {
	f := ofKind(kindPause)
	if backup {
		f = ofKind(kindPause, KindRecord, kindSighting)
	}
	entries, err := s.decodeAll(ctx, f)
	slices.Reverse(entries)
	return entries, err
}

// IsChoice reports whether entries of a kind come from [Store.Choices].
func IsChoice(kind Kind) bool { return kind == kindPause || kind == KindRecord || kind == kindSighting }

// HoldsEverywhere reports whether choices of a kind hold on the user's other machines too.
func HoldsEverywhere(kind Kind) bool { return kind == kindPause }

// MergeChoices adds the entries that the store lacks, and returns how many
// projects that pauses. It never ends a pause.
func (s *Store) MergeChoices(ctx context.Context, entries []Entry, dryRun bool) (paused int, _ error) {
	before, err := s.Pauses(ctx)
	if err != nil {
		return 0, err
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		p, ok := e.(*pause)
		return ok && before.wouldEnd(p)
	})
	after := Pauses{entries: slices.Clone(before.entries), sightings: before.sightings}
	for _, e := range entries {
		if p, ok := e.(*pause); ok {
			after.entries = append(after.entries, *p)
		}
	}
	slices.SortStableFunc(after.entries, func(a, b pause) int { return b.Saved.Compare(a.Saved) })
	added := slices.DeleteFunc(after.Projects(), func(p project.Project) bool { return before.Cover(p) })
	if dryRun {
		return len(added), nil
	}
	for _, p := range added {
		if err := s.markPause(p); err != nil {
			return 0, err
		}
	}
	_, err = s.Merge(ctx, entries)
	return len(added), err
}

// wouldEnd reports whether a new entry would end one of the pauses.
func (all Pauses) wouldEnd(e *pause) bool {
	names := slices.ContainsFunc(all.entries, func(have pause) bool { return slices.Contains(e.Ends, have.ID) })
	return !e.Paused && (names || all.Cover(e.project()))
}

// Projects returns the paused projects, under the keys that they were paused under.
func (all Pauses) Projects() (paused []project.Project) {
	done := make(map[string]bool)
	for _, e := range all.entries {
		endsIt := func(other pause) bool { return slices.Contains(other.Ends, e.ID) }
		if !done[e.ProjectKey] && e.Paused && !slices.ContainsFunc(all.entries, endsIt) {
			paused = append(paused, e.project())
		}
		done[e.ProjectKey] = true
	}
	return paused
}

func (p *pause) project() project.Project {
	return project.Project{Key: p.ProjectKey, Name: p.Project, Root: p.Root}
}
