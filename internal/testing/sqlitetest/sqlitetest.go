// Package sqlitetest plays the program that owns a database.
package sqlitetest

import (
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/mattn/go-sqlite3" // the driver
)

// An Owner holds a database open for writing.
type Owner struct {
	Path string
	tb   testing.TB
	db   *sql.DB
}

// Open opens or creates a database in write-ahead mode and runs a script in it.
// Until Close, what is written stays in the log.
func Open(tb testing.TB, path, script string) *Owner {
	tb.Helper()
	must(tb, os.MkdirAll(filepath.Dir(path), 0o750))
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_sync=0"}
	db, err := sql.Open("sqlite3", uri.String())
	must(tb, err)
	db.SetMaxOpenConns(1)
	o := &Owner{Path: path, tb: tb, db: db}
	tb.Cleanup(o.Close)
	o.Exec("PRAGMA journal_mode = wal; PRAGMA wal_autocheckpoint = 0;" + script)
	return o
}

// Exec runs statements.
func (o *Owner) Exec(statements string, args ...any) {
	o.tb.Helper()
	_, err := o.db.Exec(statements, args...)
	must(o.tb, err)
}

// Close moves the log into the database and removes the files beside it.
func (o *Owner) Close() { must(o.tb, o.db.Close()) }

// Lock keeps readers out until the owner runs COMMIT.
func (o *Owner) Lock() { o.Exec("PRAGMA journal_mode = delete; BEGIN EXCLUSIVE") }

// CopyTo copies the database, and the files beside it that have these suffixes,
// as a crash or a backup would leave them.
func (o *Owner) CopyTo(path string, suffixes ...string) {
	o.tb.Helper()
	must(o.tb, os.MkdirAll(filepath.Dir(path), 0o750))
	for _, suffix := range append(suffixes, "") {
		content, err := os.ReadFile(o.Path + suffix)
		must(o.tb, err)
		must(o.tb, os.WriteFile(path+suffix, content, 0o600))
	}
}

// Ruin closes the database and wipes the first page of a table, so that any
// query of that table fails.
func (o *Owner) Ruin(table string) {
	o.tb.Helper()
	o.Exec("PRAGMA wal_checkpoint(truncate)") // closing does not, while a reader is connected
	var page, size int64
	must(o.tb, o.db.QueryRow("SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = ?", table).Scan(&page, &size))
	o.Close()
	content, err := os.ReadFile(o.Path)
	must(o.tb, err)
	clear(content[(page-1)*size : page*size])
	must(o.tb, os.WriteFile(o.Path, content, 0o600))
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
