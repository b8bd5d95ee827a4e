package index

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
	"github.com/agent-history/agent-history/model"
)

// RefreshOptions say what to read, and how.
type RefreshOptions struct {
	Adapters []adapters.Adapter
	// Rebuild reads everything that still exists again. The rest stays.
	Rebuild bool
	// Follow names sessions that are to hold no more than their transcripts do now.
	// What these have lost is erased, as by [Index.Forget]. A session whose
	// transcript is gone, cannot be read or is excluded stays as it is.
	Follow []model.Session
	// Quick says that somebody is waiting. Of the sessions that were judged by outdated
	// rules, only a few small ones are then judged again.
	Quick bool
	// Unmasked leaves secrets in the text that is stored from now on. Without it, they
	// are masked in what is stored already, too.
	Unmasked bool
	// Checks are the commands that the user has declared to be checks.
	Checks adapters.Checks
	// Exclude, if set, names the projects that are not to be read. It is asked
	// about a working folder and its project, from several goroutines.
	Exclude func(folder string, p Project) bool
	// Only, if set, picks among the units that changed, and nothing else is done. Such a
	// refresh takes no session to be gone, so its adapters need not list everything.
	Only func(model.Source, adapters.Unit) bool
	// Patience is how long to wait for another process's refresh.
	Patience time.Duration
	// Progress, if set, is told how many of the units' bytes have been read.
	Progress func(done, total int64)

	want func(path string, folder bool) bool // see [adapters.Listing.Want]
}

func (o *RefreshOptions) rules() rules { return rules{o.Checks, o.Unmasked} }

// A Report says how a refresh went.
type Report struct {
	// Busy says that something changed, but another process is refreshing.
	Busy bool
	// Read counts the units that were read.
	Read int
	// Followed counts the sessions of [RefreshOptions.Follow] that were read again.
	Followed int
	// Rejudged counts the sessions whose masking, verdicts, titles and terms were worked out again.
	Rejudged int
	// Notes name what could not be listed or read this time.
	Notes map[model.Source][]string
}

// A refresh is one run of [Index.Refresh].
type refresh struct {
	ix      *Index
	opts    *RefreshOptions
	surveys []*survey

	folders   *locator
	forgotten map[sessionKey]bool
}

// Refresh reads what changed in the agents' histories. When nothing did, it
// takes no lock and writes nothing. If ctx ends, what was read by then is kept.
func (ix *Index) Refresh(ctx context.Context, opts RefreshOptions) (Report, error) {
	if err := ix.prepare(ctx); err != nil {
		return Report{}, err
	}
	if err := ix.applyForgottenList(ctx); err != nil {
		return Report{}, err
	}
	r := &refresh{ix: ix, opts: &opts}
	report, err := r.run(ctx)
	if err == nil && !report.Busy && opts.Only == nil {
		err = r.rejudge(ctx, &report)
	}
	if err != nil {
		return report, ix.explain(fmt.Errorf("refresh: %w", err))
	}
	report.Notes = make(map[model.Source][]string)
	for _, s := range r.surveys {
		slices.Sort(s.failures)
		report.Notes[s.adapter.Source()] = s.notes()
	}
	return report, nil
}

func (r *refresh) run(ctx context.Context) (report Report, err error) {
	if due, err := r.survey(ctx); err != nil || !due {
		r.ix.db.Checkpoint(ctx) // which a reader may have kept the last writer from
		return report, err
	}
	asked := time.Now()
	lock, err := r.ix.db.Lock(ctx, r.opts.Patience)
	if lock == nil {
		return Report{Busy: err == nil}, err
	}
	defer lock.Close()

	// Another process may have written since. A job that it has done finds
	// nothing after its cursor, but it may also have seen files that our listing
	// lacks: nothing is taken to be gone unless it is missing under the lock.
	if time.Since(asked) >= sqlitefile.LockRetry || slices.ContainsFunc(r.surveys, func(s *survey) bool { return len(s.vanished) > 0 }) {
		if _, err := r.survey(ctx); err != nil {
			return report, err
		}
	}
	if r.forgotten, err = loadForgotten(ctx, r.ix.db); err != nil {
		return report, err
	}
	err = r.ix.write(ctx, func(w *writer) error {
		r.recordPresence(ctx, w)
		if report.Read, err = r.readAll(ctx, w); err == nil && ctx.Err() == nil {
			r.recordEnd(ctx, w)
		}
		report.Followed = len(w.followed)
		return err
	})
	if err != nil || ctx.Err() != nil || r.opts.Only != nil {
		return report, errors.Join(err, ctx.Err())
	}
	return report, r.ix.scrub(ctx, markResidue)
}

// survey lists the units, and reports whether there is anything to write.
func (r *refresh) survey(ctx context.Context) (due bool, err error) {
	if r.surveys, err = r.ix.list(ctx, r.opts); err != nil {
		return false, err
	}
	if unsettled := slices.DeleteFunc(slices.Clone(r.surveys), (*survey).isSettled); len(unsettled) > 0 {
		if err := r.compare(ctx, unsettled); err != nil {
			return false, err
		}
		due = slices.ContainsFunc(unsettled, (*survey).changed)
	}
	if due || r.opts.Only != nil {
		return due, nil
	}
	marks, err := column[string](ctx, r.ix.db, "SELECT name FROM marks")
	owed := func(mark string) bool { return mark == markUnlinked || mark == markUnmerged || mark == markResidue }
	return !slices.Contains(marks, markBuilt) || slices.ContainsFunc(marks, owed), err
}

// compare has each survey work out what its listing calls for.
func (r *refresh) compare(ctx context.Context, surveys []*survey) error {
	return r.ix.view(ctx, func(q querier) (err error) {
		if r.folders, err = newLocator(ctx, q); err != nil {
			return err
		}
		followed, err := followedUnits(ctx, q, r.opts.Follow)
		if err == nil {
			err = loadUnits(ctx, q, surveys)
		}
		for i := 0; err == nil && i < len(surveys); i++ {
			surveys[i].compare(r.opts, followed, r.stillExcludes)
		}
		return err
	})
}

// excludes reports whether a transcript's project is to be left unread.
func (r *refresh) excludes(dir, remote string, written time.Time) (folder, bool) {
	if r.opts.Exclude == nil || dir == "" {
		return folder{}, false
	}
	f := r.folders.locate(dir, remote, written)
	return f, r.opts.Exclude(dir, f.asProject())
}

func (r *refresh) stillExcludes(dir string, written time.Time) bool {
	_, excluded := r.excludes(dir, "", written)
	return excluded
}

// recordPresence notes which units are gone, and which are back. Until the refresh
// has ended, the units of a source that changed match no listing.
func (r *refresh) recordPresence(ctx context.Context, w *writer) {
	for _, s := range r.surveys {
		if s.changed() {
			w.exec(ctx, "DELETE FROM containers WHERE source = ? AND path = ?", s.adapter.Source(), wholeListing)
		}
		for i, id := range slices.Concat(s.vanished, s.returned) {
			w.exec(ctx, "UPDATE units SET gone = ? WHERE id = ?", i < len(s.vanished), id)
			for _, session := range w.ids(ctx, "SELECT session FROM threads WHERE unit = ?", id) {
				w.touched[session] = true
			}
		}
		if len(s.vanished) > 0 {
			w.exec(ctx, "DELETE FROM containers WHERE (source, path) IN (SELECT source, path FROM units WHERE gone)")
		}
	}
}

func (r *refresh) recordEnd(ctx context.Context, w *writer) {
	for _, s := range r.surveys {
		read := s.containersRead()
		if r.opts.Only == nil && !s.unmatched && !s.isSettled() {
			read = append(read, adapters.Container{Path: wholeListing, Stamp: s.stamp})
		}
		for _, c := range read {
			w.exec(ctx, "INSERT OR REPLACE INTO containers VALUES (?, ?, ?, ?)", s.adapter.Source(), c.Path, c.Stamp, s.adapter.Version())
		}
	}
	w.linkFolders(ctx)
	if r.opts.Only == nil {
		w.mergeIfOwed(ctx)
		w.mark(ctx, markBuilt)
	}
}
