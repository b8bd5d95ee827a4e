package index

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/model"
)

// listTimeout is how long an agent's folders may take to list before the other
// agents go on without it. A mount that hangs never answers.
const listTimeout = 20 * time.Second

// A storedUnit is a row of units.
type storedUnit struct {
	id          int64
	path, stamp string
	version     int
	gone        bool
	excluded    string
	listed      bool // the survey has come across it
}

// A job is a unit that must be read.
type job struct {
	adapter adapters.Adapter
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

	jobs     []*job
	vanished []int64 // units that are no longer listed
	returned []int64 // units that are listed again
	failures []string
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

// list asks all adapters at once what they have.
func (ix *Index) list(ctx context.Context, opts *RefreshOptions) ([]*survey, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	listed := make([]chan adapters.Listing, len(opts.Adapters))
	known, err := ix.knownContainers(ctx, opts)
	if err != nil {
		return nil, err
	}
	for i, a := range opts.Adapters {
		listed[i] = make(chan adapters.Listing, 1)
		go func() { listed[i] <- listSafely(ctx, a, known[a.Source()]) }()
	}
	surveys := make([]*survey, len(opts.Adapters))
	for i, a := range opts.Adapters {
		surveys[i] = &survey{adapter: a}
		select {
		case surveys[i].listing = <-listed[i]:
		case <-ctx.Done():
			select {
			case surveys[i].listing = <-listed[i]:
			default:
				surveys[i].listing = failedListing(a, fmt.Errorf("no answer within %v", listTimeout))
			}
		}
	}
	return surveys, nil
}

func listSafely(ctx context.Context, a adapters.Adapter, known map[string]string) (l adapters.Listing) {
	defer func() {
		if p := recover(); p != nil {
			l = failedListing(a, fmt.Errorf("the %s reader failed, please report it: %v", a.Source(), p))
		}
	}()
	l.Known = known
	a.List(ctx, &l)
	return l
}

func failedListing(a adapters.Adapter, err error) adapters.Listing {
	var l adapters.Listing
	l.Fail(strings.Join(a.Roots(), ", "), err)
	l.Failed = []string{""}
	return l
}

// knownContainers returns the stamps of the containers that need not be listed
// if they are unchanged. One with an excluded unit is not among them, since the
// exclusion may have been lifted.
func (ix *Index) knownContainers(ctx context.Context, opts *RefreshOptions) (map[model.Source]map[string]string, error) {
	known := make(map[model.Source]map[string]string)
	if opts.Rebuild || len(opts.Follow) > 0 {
		return known, nil
	}
	var (
		source      model.Source
		path, stamp string
		version     int
	)
	err := eachRow(ctx, ix.db, `
		SELECT source, path, stamp, version FROM containers
		WHERE path NOT IN (SELECT path FROM units WHERE excluded != '' AND NOT gone)`,
		nil, []any{&source, &path, &stamp, &version}, func() error {
			if slices.ContainsFunc(opts.Adapters, func(a adapters.Adapter) bool { return a.Source() == source && a.Version() <= version }) {
				if known[source] == nil {
					known[source] = make(map[string]string)
				}
				known[source][path] = stamp
			}
			return nil
		})
	return known, err
}

// compare works out what the listing calls for. excluded says whether a folder
// is still to be left unread.
func (s *survey) compare(ctx context.Context, q querier, opts *RefreshOptions, excluded func(dir string, written time.Time) bool) error {
	stored, err := loadUnits(ctx, q, s.adapter.Source(), len(s.listing.Units))
	if err != nil {
		return err
	}
	followed, err := followedUnits(ctx, q, opts.Follow)
	if err != nil {
		return err
	}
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
				adapter: s.adapter, Unit: u, id: old.id,
				resume: !again && !newAdapter, newAdapter: newAdapter, followed: followed[old.id],
			})
		}
	}
	if opts.Only != nil {
		s.jobs = slices.DeleteFunc(s.jobs, func(j *job) bool { return !opts.Only(s.adapter.Source(), j.Unit) })
		s.listing.Containers = nil
		return nil
	}
	unchanged := make(map[string]bool) // containers, whose units the listing leaves out
	for _, c := range s.listing.Containers {
		unchanged[c.Path] = c.Unchanged
	}
	for _, old := range stored {
		missing := !old.listed && !old.gone && !unchanged[old.path]
		if missing && !s.failedToList(old.path) && !s.outOfSight(old.path) {
			s.vanished = append(s.vanished, old.id)
		}
	}
	return nil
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

func loadUnits(ctx context.Context, q querier, source model.Source, expected int) (map[string]*storedUnit, error) {
	// char(31) parts the values of a row and char(30) the rows, see fields. The IN has the
	// rows read in the table's order; in that of their keys, each would cost a page of the file.
	var packed string
	if err := queryRow(ctx, q, `
		SELECT coalesce(group_concat(concat_ws(char(31), id, version, gone, stamp, excluded, key, path), char(30)), '')
		FROM units WHERE id IN (SELECT id FROM units WHERE source = ?)`, source).Scan(&packed); err != nil {
		return nil, err
	}
	units := make(map[string]*storedUnit, expected)
	for row := range strings.SplitSeq(packed, "\x1e") {
		f := fields{rest: row}
		u := &storedUnit{id: int64(f.int()), version: f.int(), gone: f.int() != 0, stamp: f.next(), excluded: f.next()}
		if key := f.next(); u.id != 0 {
			u.path = f.rest
			units[key] = u
		}
	}
	return units, nil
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
