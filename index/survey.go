package index

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/project"
)

// A job is a unit that must be read.
type job struct {
	*survey // that found it
	adapters.Unit
	id     int64 // its row; 0 if it has none yet
	resume bool  // its cursor is good

	newAdapter bool         // another version of the adapter read it last time
	followed   []sessionKey // see [RefreshOptions.Follow]
}

// A survey compares what one adapter lists with what is stored.
type survey struct {
	adapter adapters.Adapter
	listing adapters.Listing
	stamp   string                 // of the listing
	stored  map[string]*storedUnit // by key

	jobs     []*job
	vanished []int64 // units that are no longer listed
	returned []int64 // units that are listed again
	failures []string
	// unmatched says that the stored units will still differ from the listing after
	// the refresh: one could not be read, or is not listed and yet not gone.
	unmatched bool
}

// isSettled reports whether the listing is the one that the stored units are known to match.
func (s *survey) isSettled() bool {
	changed := func(c adapters.Container) bool { return !c.Unchanged }
	return s.listing.Known[wholeListing] == s.stamp && !slices.ContainsFunc(s.listing.Containers, changed)
}

func (s *survey) changed() bool {
	return len(s.jobs)+len(s.vanished)+len(s.returned) > 0 || len(s.containersRead()) > 0
}

// containersRead returns the containers that changed and gave no trouble. One
// that did is listed again next time, so that the note about it is repeated.
func (s *survey) containersRead() []adapters.Container {
	return slices.DeleteFunc(slices.Clone(s.listing.Containers), func(c adapters.Container) bool {
		return c.Unchanged || slices.ContainsFunc(s.notes(), func(note string) bool { return strings.Contains(note, c.Path) })
	})
}

func (s *survey) notes() []string { return slices.Concat(s.listing.Notes, s.failures) }

// compare works out what the listing calls for. excluded says whether a folder
// is still to be left unread.
func (s *survey) compare(opts *RefreshOptions, followed map[int64][]sessionKey, excluded func(dir string, written time.Time) bool) {
	stored := s.stored
	s.stored = nil // a build has use for the memory
	for _, u := range s.listing.Units {
		old := stored[u.Key]
		if old == nil {
			old = new(storedUnit)
			stored[u.Key] = old
		} else if old.listed {
			continue
		}
		old.listed = true
		if old.gone {
			s.returned = append(s.returned, old.id)
		}
		// What a later release has read stays, or two releases would take turns for ever.
		outdated := old.version < s.adapter.Version() || old.id == 0
		again := outdated || opts.Rebuild || followed[old.id] != nil
		changed := old.stamp != u.Stamp || old.path != u.Paths[0]
		readmitted := old.excluded != "" && !excluded(old.excluded, u.Modified)
		if again || changed || readmitted {
			newAdapter := old.version != s.adapter.Version()
			s.jobs = append(s.jobs, &job{
				survey: s, Unit: u, id: old.id,
				resume: !again && !newAdapter, newAdapter: newAdapter, followed: followed[old.id],
			})
		}
	}
	if opts.Only != nil {
		s.jobs = slices.DeleteFunc(s.jobs, func(j *job) bool { return !opts.Only(s.adapter.Source(), j.Unit) })
		s.listing.Containers = nil
		return
	}
	unchanged := make(map[string]bool) // containers, whose units the listing leaves out
	for _, c := range s.listing.Containers {
		unchanged[c.Path] = c.Unchanged
	}
	for _, old := range stored {
		switch missing := !old.listed && !old.gone && !unchanged[old.path]; {
		case !missing:
		case s.failedToList(old.path), s.outOfSight(old.path):
			s.unmatched = true
		default:
			s.vanished = append(s.vanished, old.id)
		}
	}
}

// failedToList reports whether a path is in a place that could not be listed.
func (s *survey) failedToList(path string) bool {
	return slices.ContainsFunc(s.listing.Failed, func(failed string) bool {
		return failed == "" || project.Holds(filepath.ToSlash(failed), filepath.ToSlash(path))
	})
}

// outOfSight reports whether a file still exists under a root that was not
// searched. Processes differ in that: one agent's server may lack the variable
// that moves another agent's home.
func (s *survey) outOfSight(path string) bool {
	if slices.ContainsFunc(s.adapter.Roots(), func(root string) bool {
		return project.Holds(filepath.ToSlash(filepath.Clean(root)), filepath.ToSlash(filepath.Clean(path)))
	}) {
		return false
	}
	_, err := os.Stat(path)
	return err == nil
}

// newestFirst returns all jobs in the order in which they are read, so that a
// first build soon has what is most likely to be asked for.
func newestFirst(surveys []*survey) []*job {
	var jobs []*job
	for _, s := range surveys {
		jobs = append(jobs, s.jobs...)
	}
	slices.SortFunc(jobs, func(a, b *job) int {
		return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(a.Key, b.Key))
	})
	return jobs
}
