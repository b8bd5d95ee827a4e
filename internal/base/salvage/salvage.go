// Package salvage replaces a damaged SQLite database of ours with a new one that
// holds all that can still be read, and sets the damaged file aside.
//
// The caller reads the old rows with today's queries, whatever format the file
// has. That works because formats only add tables, and columns with defaults: if
// the file's schema is older or unreadable, it reads a copy in which today's
// schema points at the old tables (mend.go).
package salvage

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
)

// patience outlasts another process's salvage of a large database.
const patience = 2 * time.Minute

// A Job says what is particular to one kind of database.
type Job struct {
	// Damaged is asked once no other process is salvaging, since one may have.
	Damaged func() (bool, error)
	// Copy makes the new database at path from the rows that it can read in old,
	// and closes it.
	Copy func(old *sql.DB, path string) error
}

// Run salvages the database at path if it is damaged, and returns the name, made
// from now, under which the damaged file stays.
func Run(ctx context.Context, path string, schema sqlitefile.Schema, now time.Time, job Job) (aside string, err error) {
	old := sqlitefile.NewOwn(path, schema)
	defer old.Close()
	if err := old.CheckFormat(ctx, old); fail.KindOf(err) == fail.Refused {
		return "", err // only the release that wrote it can tell what is damage
	}
	if aside, err = run(ctx, old, now, job); err != nil {
		return "", fail.New(fail.Internal, "%s is damaged, and salvaging it failed: %w", path, err).
			Try("it was not changed; make room for two more copies beside it, close the agents that have it open, and try again; or move it away")
	}
	return aside, nil
}

func run(ctx context.Context, old *sqlitefile.Own, now time.Time, job Job) (aside string, _ error) {
	lock, err := old.Lock(ctx, patience)
	if err != nil {
		return "", err
	}
	if lock == nil {
		return "", errors.New("another process is writing it")
	}
	defer lock.Close()
	if damaged, err := job.Damaged(); err != nil || !damaged {
		return "", err
	}
	// The file and its log are taken away one after the other, and a kill may come between.
	_, _ = old.ExecContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)") // if the damage allows

	scratch := old.Path + ".salvage"
	if err := errors.Join(os.RemoveAll(scratch), os.Mkdir(scratch, 0o700)); err != nil { // one that was killed left it
		return "", err
	}
	defer os.RemoveAll(scratch)
	replacement := filepath.Join(scratch, filepath.Base(old.Path))
	mended := replacement + ".mended"
	readable, err := openReadable(ctx, old, mended)
	if err != nil {
		return "", err
	}
	err = job.Copy(readable, replacement)
	// The mended copy goes first: once the database is sound, nothing would come back for its text.
	if err := errors.Join(err, ctx.Err(), readable.Close(), old.Close(), os.RemoveAll(mended)); err != nil {
		return "", err
	}
	return replace(old.Path, replacement, now)
}

// Scan visits the rows of a table, stepping over the pages that are damaged.
// The first column must be the rowid, scanned into *id.
func Scan(ctx context.Context, db *sql.DB, table, columns string, id *int64, dest []any, visit func()) {
	const rowsPerPage, maxRows = 1 << 10, 1 << 32 // both are upper bounds

	if _, err := db.ExecContext(ctx, "SELECT 1 FROM "+table+" WHERE FALSE"); err != nil { // the name is ours
		return // the schema is damaged, and no step gets past that
	}
	var after int64
	failures, step := 0, int64(1)
	query := "SELECT " + columns + " FROM " + table + " NOT INDEXED WHERE rowid > ? ORDER BY rowid"
	readOn := func() error {
		return eachRow(ctx, db, query, dest, func() {
			after, failures, step = max(after, *id), 0, 1
			visit()
		}, after)
	}
	for ; after < maxRows && ctx.Err() == nil && readOn() != nil; after += step {
		failures++
		if failures > rowsPerPage {
			step *= 2
		}
	}
}

const asideMark = ".damaged-"

// replace moves replacement to path, and returns the name, made from now, under
// which the damaged file stays. Where links can be made, path is never missing.
func replace(path, replacement string, now time.Time) (aside string, _ error) {
	aside = path + asideMark + now.UTC().Format("20060102T150405.000")
	if os.Link(path, aside) != nil {
		if err := os.Rename(path, aside); err != nil {
			return "", err
		}
	}
	for _, suffix := range []string{"-wal", "-shm"} {
		if err := os.Rename(path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return aside, os.Rename(replacement, path)
}

// Asides returns the files that [Run] has left beside path.
func Asides(path string) (files []string) {
	dir, name := filepath.Split(path)
	entries, _ := os.ReadDir(dir) // without the folder there are none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name+asideMark) {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}
