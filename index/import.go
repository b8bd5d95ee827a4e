package index

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/model"
)

// A copy is a session that was read on another machine. It goes through the
// same drafts and writer as a transcript, and differs in three ways:
//
//   - It has a machine, and an owner unless it is the user's own.
//   - Its project is what its sender says. Its folders are never looked up here.
//   - It has no anchors, so it cannot make another session pass for its fork.

// ImportOptions say how to import.
type ImportOptions struct {
	Unmasked bool                                // as in [RefreshOptions]
	Checks   adapters.Checks                     // likewise
	Exclude  func(folder string, p Project) bool // likewise
	Into     string                              // the key of a project to file all copies under, in place of their own
	IntoDir  string                              // a folder of that project
	DryRun   bool                                // check and count, but store nothing
}

func (o *ImportOptions) rules() rules { return rules{o.Checks, o.Unmasked} }

// An Importer stores copies, many in one transaction. It is for one goroutine,
// and holds the writer's lock only while it writes.
type Importer struct {
	// Added counts the copies that were new, or replaced an earlier one. It is
	// final after [Importer.Flush].
	Added int
	// Moved counts the sessions of this machine that went to [ImportOptions.Into].
	Moved int

	ix      *Index
	opts    ImportOptions
	packer  *packer
	pending []draftCopy
	held    int
}

type draftCopy struct {
	model.Session
	stamp   string
	events  int // in all threads
	threads []draftThread

	restoreTo *folder // set if it is this machine's own, see restore.go
	refiles   bool    // it is to be filed under that folder
	moves     bool    // that takes it out of another project, at the user's word
}

type draftThread struct {
	growth
	inherited int
	own       []byte // the tally without what was inherited
}

// NewImporter returns an Importer, which must be flushed.
func (ix *Index) NewImporter(opts ImportOptions) *Importer {
	return &Importer{ix: ix, opts: opts, packer: newPacker()}
}

// Wants reports whether a copy of s could be stored: it is not forgotten, not
// of an excluded project, and was not read on this machine.
func (im *Importer) Wants(ctx context.Context, s *model.Session) (bool, error) {
	if im.opts.Exclude != nil && im.opts.Exclude(s.CWD, Project{Key: s.ProjectKey, Name: s.Project, Root: s.Root}) {
		return false, nil
	}
	return admits(ctx, im.ix.db, s)
}

func admits(ctx context.Context, q querier, s *model.Session) (ok bool, err error) {
	err = queryRow(ctx, q, `
		SELECT NOT EXISTS (SELECT 1 FROM forgotten WHERE name = ?1 AND source = ?2 AND owner IN ('', ?3))
			AND NOT EXISTS (SELECT 1 FROM sessions WHERE name = ?1 AND source = ?2 AND machine = '')`,
		s.ID, s.Source, s.Owner).Scan(&ok)
	return ok, err
}

// Add takes a copy, which it cleans in place. If t is not sound the error is
// [ErrUnsound], and the Importer can go on.
//
// A copy replaces only a shorter one. One with a stamp mirrors a server's, and
// also replaces a mirror with another stamp.
func (im *Importer) Add(ctx context.Context, t *model.Transcript, stamp string) error {
	if err := Clean(t, im.opts.Unmasked); err != nil {
		return err
	}
	c := draftCopy{Session: t.Session, stamp: stamp, events: countEvents(t)}
	c.ProjectKey = cmp.Or(im.opts.Into, project.Sent(c.ProjectKey, c.Machine))
	if wanted, err := im.Wants(ctx, &c.Session); err != nil || !wanted {
		return err
	}
	replaces, err := c.replaces(ctx, im.ix.db)
	if err != nil || im.opts.DryRun {
		if replaces {
			im.Added++
		}
		return err
	}
	if replaces {
		if err := im.draft(&c, t.Threads); err != nil {
			return err
		}
	} else if stamp == "" {
		return nil
	}
	return im.queue(ctx, c)
}

func countEvents(t *model.Transcript) (n int) {
	for _, thread := range t.Threads {
		n += len(thread.Events)
	}
	return n
}

func (im *Importer) queue(ctx context.Context, c draftCopy) error {
	im.pending = append(im.pending, c)
	if im.held < commitSize {
		return nil
	}
	return im.Flush(ctx)
}

// replaces reports whether c is better than the copy that is stored, if any is.
func (c *draftCopy) replaces(ctx context.Context, q querier) (bool, error) {
	var kept bool
	err := queryRow(ctx, q, `
		SELECT EXISTS (SELECT 1 FROM sessions s WHERE `+isSession+` AND (?4 = '' OR s.stamp IN ('', ?4)) AND (?5, ?6) <= (
			(SELECT coalesce(sum(y.whole ->> 'events'), 0) FROM threads t JOIN tallies y ON y.thread = t.id WHERE t.session = s.id), s.ended))`,
		c.ID, c.Source, c.Owner, c.stamp, c.events, millis(c.Ended)).Scan(&kept)
	return err == nil && !kept, err
}

func (im *Importer) draft(c *draftCopy, threads []*model.Thread) error {
	for _, t := range threads {
		if len(t.Events)+len(t.Usage) == 0 {
			continue
		}
		im.opts.rules().judge(t) // the sender may have had older rules
		done, err := im.packer.draftThread(t, 0)
		if err != nil {
			return err
		}
		if c.restoreTo == nil {
			done.anchors = nil
		}
		c.threads, im.held = append(c.threads, done), im.held+done.size()
	}
	return nil
}

func (p *packer) draftThread(t *model.Thread, rank int) (d draftThread, err error) {
	if d.growth, err = p.draftWhole(t, rank); err != nil || t.Inherited == 0 {
		return d, err
	}
	d.inherited = t.Inherited
	if d.own, err = json.Marshal(ownTally(t)); err != nil {
		return d, fmt.Errorf("sum up session %s: %w", t.Session, err)
	}
	return d, nil
}

// keepInherited takes a copy's word for what it inherited, which no anchors can show.
func (w *writer) keepInherited(ctx context.Context, thread int64, d *draftThread) {
	delete(w.unsettled, thread)
	if d.inherited > 0 {
		w.exec(ctx, "UPDATE threads SET inherited = ? WHERE id = ?", d.inherited, thread)
		w.exec(ctx, "UPDATE tallies SET own = ? WHERE thread = ?", string(d.own), thread)
	}
}

// replay tells a thread as the records that would have built it.
func replay(t *model.Thread, record func(model.Record)) {
	info, requests := t.Info, t.Usage
	if len(requests) > 0 {
		info.Branch = requests[0].Branch
	}
	record(model.Record{Info: &info})
	defer record(model.Record{Info: &t.Info})
	for _, e := range t.Events {
		for ; len(requests) > 0 && requests[0].At <= e.N+1; requests = requests[1:] { // they tell the branch of the time
			if requests[0].Branch != info.Branch {
				info.Branch = requests[0].Branch
				record(model.Record{Info: &model.Info{Branch: info.Branch}})
			}
		}
		if e.Call == nil {
			record(model.Record{Event: &e})
			continue
		}
		call, result := *e.Call, model.Result{N: e.N, Ending: e.Call.Ending, Output: e.Text, Size: e.Size}
		e.Call, call.Ending, e.Text, e.Size = &call, model.Ending{}, "", 0
		record(model.Record{Event: &e})
		if result != (model.Result{N: e.N}) {
			record(model.Record{Result: &result})
		}
	}
	for i := range t.Usage {
		record(model.Record{Usage: &t.Usage[i]})
	}
}

// Flush stores what was added.
func (im *Importer) Flush(ctx context.Context) error {
	pending := im.pending
	im.pending, im.held = nil, 0
	if len(pending) == 0 {
		return nil
	}
	return im.ix.exclusively(ctx, func() error {
		return im.ix.write(ctx, func(w *writer) error {
			for i := range pending {
				if c := &pending[i]; c.restoreTo != nil {
					im.count(w.restore(ctx, c, im.opts.rules()))
				} else {
					im.count(w.saveCopy(ctx, c, im.opts.rules()), false)
				}
			}
			return nil
		})
	})
}

// saveCopy asks again whether c is wanted, now that nobody else is writing.
func (w *writer) saveCopy(ctx context.Context, c *draftCopy, judged rules) (saved bool) {
	if ok, err := admits(ctx, w.conn, &c.Session); !w.check(err) || !ok {
		return false
	}
	var session int64
	held := w.get(ctx, "SELECT id FROM sessions s WHERE "+isSession, []any{c.ID, c.Source, c.Owner}, &session)
	if replaces, err := c.replaces(ctx, w.conn); !w.check(err) || !replaces || c.threads == nil {
		w.exec(ctx, "UPDATE sessions SET stamp = ?1 WHERE id = ?2 AND ?1 != ''", c.stamp, session)
		return false
	}
	if held {
		w.removeSession(ctx, session)
	}
	session = w.exec(ctx, "INSERT INTO sessions (source, name, owner, machine, sent_folder, stamp) VALUES (?, ?, ?, ?, ?, ?)",
		c.Source, c.ID, c.Owner, c.Machine, w.saveSentFolder(ctx, &c.Session), c.stamp)
	for i := range c.threads {
		t := &c.threads[i]
		w.grow(ctx, author{source: c.Source, session: session, rules: judged}, &t.growth)
		w.keepInherited(ctx, w.heldThread(ctx, session, t.id.Subagent).id, t)
	}
	return true
}

// saveSentFolder gives a copy's project a row of folders, under a name that no
// path has.
func (w *writer) saveSentFolder(ctx context.Context, s *model.Session) string {
	key := s.ProjectKey
	row := rowSeparator + key + rowSeparator + s.Root
	if key != "" {
		// The name follows from the key, so that nobody can rename a project.
		w.exec(ctx, "INSERT OR IGNORE INTO folders (path, remote, key, name, root, main, seen, sent) VALUES (?1, '', ?2, ?3, ?4, ?4, 0, 1)",
			row, key, project.NameOf(key), s.Root)
	}
	return row
}

// A Version tells one state of a session from another.
type Version struct {
	model.Session
	// Revision is different after every change to the session in this index.
	Revision int64
	// Stamp is what a mirrored copy was imported with, and otherwise empty.
	Stamp string
	// Placement is set for a session that was read on this machine.
	Placement Placement
}

// Versions returns the sessions that match, without reading their events.
func (ix *Index) Versions(ctx context.Context, f Filter) (versions []Version, _ error) {
	where, args := f.where()
	err := ix.view(ctx, func(q querier) error {
		var (
			count  int
			r      sessionRow
			v      Version
			former string
		)
		// A list that grew row by row would take five times the memory.
		if err := queryRow(ctx, q, "SELECT count(*)"+fromSessions+where, args...).Scan(&count); err != nil {
			return err
		}
		versions = slices.Grow(versions, count)
		const more = ", s.revision, s.stamp, iif(f.sent IS 0, f.main, ''), coalesce(f.repository, ''), coalesce(f.former, ''), f.presumed IS 1"
		dest := r.dest(&v.Revision, &v.Stamp, &v.Placement.Main, &v.Placement.Repository, &former, &v.Placement.Presumed)
		columns := sessionColumns
		if f.NoFiles {
			columns = strings.Replace(columns, "s.files", "''", 1)
		}
		return eachRow(ctx, q, "SELECT "+columns+more+fromSessions+where, args, dest, func() error {
			v.Session, v.Placement.Former = r.session(), splitKeys(former)
			if f.NoFiles {
				v.FilesEdited = nil
			}
			versions = append(versions, v)
			return nil
		})
	})
	if err != nil {
		return nil, fmt.Errorf("list sessions: %w", err)
	}
	slices.SortFunc(versions, func(a, b Version) int { return byRecency(&a.Session, &b.Session) })
	return versions, nil
}

// AsProject returns the session's project, as [RefreshOptions.Exclude] takes it.
func (v *Version) AsProject() Project {
	place := &v.Placement
	f := folder{former: place.Former, presumed: place.Presumed, Project: project.Project{
		Key: v.ProjectKey, Name: v.Project, Root: v.Root, Main: place.Main, Repository: project.RepositoryID(place.Repository),
	}}
	return f.asProject()
}
