package index

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/project"
)

// A session is filed under a row of folders when it is first read, and stays
// there. A working folder that comes to hold another repository gets another row
// (locate.go). A repository that gets another remote or place has its rows
// changed (moves.go).

// A folder is a working folder, and the project that it held for some sessions.
type folder struct {
	row    string // its name in the table; empty if it is not stored
	dir    string
	remote string // as a transcript named it
	project.Project
	former   []string // the keys that the repository had before, sorted
	presumed bool     // the repository may have come after these sessions
	moved    bool     // the repository has left Root for Main
	sent     bool     // it is another machine's
}

// rowSeparator sets a number off from the path in the name of a folder's second
// and later rows. Paths from transcripts hold no control characters.
const rowSeparator = "\x01"

func dirOfRow(row string) string {
	dir, _, _ := strings.Cut(row, rowSeparator)
	return dir
}

// settled reports whether the project was learned from this very folder, so that
// what is learned of others cannot change it.
func (f *folder) settled() bool { return f.Seen || f.remote != "" || len(f.former) > 0 }

// identified reports whether the project is known by more than its path.
func (f *folder) identified() bool { return f.settled() || f.Repository != "" }

// same reports whether two folders say the same of their sessions.
func (f *folder) same(other *folder) bool {
	return f.Project == other.Project && f.presumed == other.presumed &&
		f.settled() == other.settled() && slices.Equal(f.former, other.former)
}

// addFormer notes keys that f's repository had, other than its present one.
func (f *folder) addFormer(keys ...string) {
	keys = slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.former, keys))))
	f.former = slices.DeleteFunc(keys, func(key string) bool { return key == "" || key == f.Key })
}

// rename gives f another key, and remembers the present one.
func (f *folder) rename(key string) {
	old := f.Key
	f.Key, f.Name = key, project.NameOf(key)
	f.addFormer(old)
}

func (f *folder) asProject() Project {
	p := Project{Key: f.Key, Name: f.Name, Root: f.Root, Main: f.Main, former: strings.Join(f.former, "\n")}
	if !f.presumed {
		p.Repository = string(f.Repository)
	}
	return p
}

// loadFolders returns all rows. After an error, it returns those read by then.
func loadFolders(ctx context.Context, q querier) (map[string]folder, error) {
	folders := make(map[string]folder)
	var f folder
	var former string
	const columns = "path, remote, key, name, root, main, seen, repository, former, presumed, moved, sent"
	dest := []any{
		&f.row, &f.remote, &f.Key, &f.Name, &f.Root, &f.Main, &f.Seen, &f.Repository, &former, &f.presumed, &f.moved, &f.sent,
	}
	err := eachRow(ctx, q, "SELECT "+columns+" FROM folders", nil, dest, func() error {
		f.dir, f.former = dirOfRow(f.row), splitKeys(former)
		folders[f.row] = f
		return nil
	})
	return folders, err
}

func splitKeys(lines string) []string {
	return strings.FieldsFunc(lines, func(r rune) bool { return r == '\n' })
}

// locator returns the writer's own view of the folders, which follows its writes.
func (w *writer) locator(ctx context.Context) *locator {
	if w.folders == nil {
		var err error
		w.folders, err = newLocator(ctx, w.conn)
		w.check(err)
	}
	return w.folders
}

// saveFolder writes f under its row's name.
func (w *writer) saveFolder(ctx context.Context, f folder) {
	w.exec(ctx, `
		INSERT OR REPLACE INTO folders (path, remote, key, name, root, main, seen, repository, former, presumed, moved)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		f.row, f.remote, f.Key, f.Name, f.Root, f.Main, f.Seen, f.Repository, strings.Join(f.former, "\n"), f.presumed, f.moved)
	w.locator(ctx).put(f)
	w.mark(ctx, markUnlinked)
}

// rowOf returns the name of the row that says the same as f, and adds it if there
// is none.
func (w *writer) rowOf(ctx context.Context, f folder) string {
	l := w.locator(ctx)
	for _, stored := range l.byDir[f.dir] {
		if stored.same(&f) {
			return stored.row
		}
	}
	f.row = f.dir
	for n := 2; l.rows[f.row] != nil; n++ {
		f.row = f.dir + rowSeparator + strconv.Itoa(n)
	}
	w.saveFolder(ctx, f)
	return f.row
}

// file puts a session under a folder.
func (w *writer) file(ctx context.Context, session int64, f folder) {
	w.exec(ctx, "UPDATE sessions SET sent_folder = ? WHERE id = ?", w.rowOf(ctx, f), session)
}

// fileIfNew files a session of this machine that began in dir, unless it is
// filed there already.
func (w *writer) fileIfNew(ctx context.Context, session int64, dir string) {
	var row string
	isOwn := w.get(ctx, "SELECT folder FROM sessions WHERE id = ? AND machine = ''", []any{session}, &row)
	if !isOwn || dir == "" || dirOfRow(row) == dir && w.locator(ctx).rows[row] != nil {
		return
	}
	var remote string
	var written int64
	w.get(ctx, `
		SELECT coalesce(y.whole ->> '$.info.remote', ''), coalesce(u.modified, 0)
		FROM threads t JOIN tallies y ON y.thread = t.id LEFT JOIN units u ON u.id = t.unit
		WHERE t.session = ? ORDER BY t.subagent`, []any{session}, &remote, &written)
	w.file(ctx, session, w.locate(ctx, dir, remote, fromMillis(written)))
}

// locate is [locator.locate], after the rows have caught up with what dir holds.
func (w *writer) locate(ctx context.Context, dir, remote string, written time.Time) folder {
	l := w.locator(ctx)
	w.trackMove(ctx, l.look(dir, ""))
	return l.locate(dir, remote, written)
}

// rememberExcluded keeps what is known of a folder that was left unread, so that
// it is still recognised by its remote once it is gone.
func (w *writer) rememberExcluded(ctx context.Context, f folder) {
	if f.identified() {
		w.trackMove(ctx, w.locator(ctx).look(f.dir, ""))
		w.rowOf(ctx, f)
	}
}

// linkFolders looks again at the folders whose project is not settled, so that
// the order in which sessions were read makes no difference.
func (w *writer) linkFolders(ctx context.Context) {
	if due, err := marked(ctx, w.conn, markUnlinked); !w.check(err) || !due {
		return
	}
	l := w.locator(ctx)
	written, err := lastWritten(ctx, w.conn)
	w.check(err)
	for _, old := range l.sorted() {
		if old.settled() {
			continue
		}
		f := l.locate(old.dir, "", written[old.row])
		f.presumed = f.presumed || old.presumed && old.Repository == f.Repository // time does not dispel the doubt
		keepsRepository := old.Repository == "" || f.identified() && !f.presumed
		if f.same(&old) || !keepsRepository {
			continue
		}
		if f.Seen && project.IsPath(old.Key) {
			f.addFormer(old.Key) // a plain folder that has become a repository
		}
		f.row = old.row
		w.saveFolder(ctx, f)
	}
	w.unmark(ctx, markUnlinked)
}

// lastWritten returns, for each row, when a transcript of its sessions last changed.
func lastWritten(ctx context.Context, q querier) (map[string]time.Time, error) {
	written := make(map[string]time.Time)
	var row string
	var at int64
	err := eachRow(ctx, q, `
		SELECT s.folder, max(iif(u.modified > 0, u.modified, s.ended))
		FROM sessions s JOIN threads t ON t.session = s.id JOIN units u ON u.id = t.unit GROUP BY 1`, nil, []any{&row, &at}, func() error {
		written[row] = fromMillis(at)
		return nil
	})
	return written, err
}
