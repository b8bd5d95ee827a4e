package index

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/model"
)

// A Placement says what a session's project rests on. It is about this machine,
// and is not for teammates.
type Placement struct {
	Main       string   `json:"main,omitempty"`       // as in [Project]
	Repository string   `json:"repository,omitempty"` // likewise
	Former     []string `json:"former,omitempty"`     // see [Project.FormerKeys]
	// Presumed says that the repository may have been created or moved in after the
	// session's transcript was last written, so the folder may have held something else then.
	Presumed bool `json:"presumed,omitempty"`
}

// Restore takes back a session that was read on this machine, from a backup or a
// server. It is stored as if its transcript had been read and deleted since, and
// merged with what the index has of it. Errors are as from [Importer.Add].
//
// With [ImportOptions.Into], a session that is here already moves to that project.
func (im *Importer) Restore(ctx context.Context, t *model.Transcript, place Placement) error {
	if err := Clean(t, im.opts.Unmasked); err != nil {
		return err
	}
	c := draftCopy{Session: t.Session, events: countEvents(t)}
	c.Owner, c.ProjectKey = "", project.Received(c.ProjectKey, c.Machine)
	c.restoreTo = im.restoredFolder(&c.Session, place)
	c.ProjectKey, c.Project = c.restoreTo.Key, c.restoreTo.Name
	if im.opts.Exclude != nil && im.opts.Exclude(c.CWD, c.restoreTo.asProject()) {
		return nil
	}
	held, err := c.compare(ctx, im.ix.db)
	if err != nil || held.forgotten {
		return err
	}
	adds := held.lacksEvents
	c.moves = held.here && im.opts.Into != "" && held.Key != c.ProjectKey
	c.refiles = c.moves || !held.here || place.Main != "" && held.knowsLess(c.restoreTo)
	if im.opts.DryRun || !adds && !c.refiles {
		im.count(adds, c.moves)
		return nil
	}
	if adds {
		if err := im.draft(&c, t.Threads); err != nil {
			return err
		}
	}
	return im.queue(ctx, c)
}

func (im *Importer) count(added, moved bool) {
	if added {
		im.Added++
	} else if moved {
		im.Moved++
	}
}

func (im *Importer) restoredFolder(s *model.Session, place Placement) *folder {
	f := &folder{dir: s.CWD, presumed: place.Presumed, Project: project.Project{
		Key: s.ProjectKey, Name: project.NameOf(s.ProjectKey), Root: s.Root, Main: cmp.Or(plain.Text(place.Main), s.Root),
		Seen: true, Repository: project.RepositoryID(plain.Text(place.Repository)),
	}}
	for _, key := range place.Former {
		f.addFormer(splitKeys(plain.Text(key))...)
	}
	if im.opts.Into != "" && im.opts.Into != f.Key {
		f.rename(im.opts.Into)
		into := project.Of(im.opts.IntoDir, "")
		f.Main, f.Repository, f.moved = cmp.Or(into.Main, f.Main), into.Repository, into.Main != ""
	}
	return f
}

// A heldSession is what the index has of a session that is being restored.
type heldSession struct {
	forgotten, here, lacksEvents bool
	folder
}

func (c *draftCopy) compare(ctx context.Context, q querier) (held heldSession, _ error) {
	var former string
	err := queryRow(ctx, q, `
		SELECT EXISTS (SELECT 1 FROM forgotten WHERE name = ?1 AND source = ?2 AND owner = ''), s.id IS NOT NULL,
			(SELECT coalesce(sum(y.whole ->> 'events'), -1) FROM threads t JOIN tallies y ON y.thread = t.id WHERE t.session = s.id) < ?3
				OR (s.started > ?4 AND ?4 > 0) IS TRUE,
			coalesce(f.key, ''), coalesce(f.former, ''), f.presumed IS 1
		FROM (SELECT 1) LEFT JOIN sessions s ON s.name = ?1 AND s.source = ?2 AND s.machine = ''
		LEFT JOIN folders f ON f.path = s.folder`, c.ID, c.Source, c.events, millis(c.Started)).
		Scan(&held.forgotten, &held.here, &held.lacksEvents, &held.Key, &former, &held.presumed)
	held.former = splitKeys(former)
	return held, err
}

// knowsLess reports whether a backup says more of the session's project than the
// index does. A new index has only seen what the folder holds today.
func (held *heldSession) knowsLess(backup *folder) bool {
	if held.Key != backup.Key {
		return !slices.Contains(held.former, backup.Key)
	}
	isNews := func(key string) bool { return !slices.Contains(held.former, key) }
	return held.presumed != backup.presumed || slices.ContainsFunc(backup.former, isNews)
}

// restore writes c on behalf of a unit that is gone. A transcript that still
// exists is then read again, and takes its threads back.
func (w *writer) restore(ctx context.Context, c *draftCopy, judged rules) (added, moved bool) {
	held, err := c.compare(ctx, w.conn) // again, now that nobody else is writing
	if !w.check(err) || held.forgotten {
		return false, false
	}
	const own = "SELECT id FROM sessions WHERE name = ? AND source = ? AND machine = ''"
	var session int64
	w.get(ctx, own, []any{c.ID, c.Source}, &session)
	added = held.lacksEvents && len(c.threads) > 0
	if added {
		by := author{source: c.Source, unit: w.goneUnit(ctx), rules: judged}
		w.disown(ctx, session, by.unit)
		for i := range c.threads {
			c.threads[i].rank = math.MinInt32
			w.grow(ctx, by, &c.threads[i].growth)
		}
	}
	if c.refiles && c.ProjectKey != "" && w.get(ctx, own, []any{c.ID, c.Source}, &session) {
		w.file(ctx, session, *c.restoreTo)
		w.touched[session] = true
	}
	return added, c.moves
}

// disown passes a session's threads to another unit, and has those that wrote
// them read again from the start.
func (w *writer) disown(ctx context.Context, session, heir int64) {
	const authors = "(SELECT unit FROM threads WHERE session = ?)"
	w.exec(ctx, "DELETE FROM containers WHERE path IN (SELECT path FROM units WHERE id IN "+authors+")", session)
	w.exec(ctx, "DELETE FROM containers WHERE path = ?", wholeListing)
	w.exec(ctx, "DELETE FROM readings WHERE unit IN "+authors, session)
	w.exec(ctx, "UPDATE units SET stamp = '' WHERE id IN "+authors, session)
	w.exec(ctx, "UPDATE threads SET unit = ?, rank = ? WHERE session = ?", heir, math.MinInt32, session)
}
