package migrate_test

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"testing"

	_ "github.com/mattn/go-sqlite3"
	"golang.org/x/sync/errgroup"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/migrate"
)

func plan() migrate.Plan[*sql.Conn] {
	return migrate.Plan[*sql.Conn]{
		{Script: "CREATE TABLE steps (name); INSERT INTO steps VALUES ('a')"},
		{Script: "INSERT INTO steps VALUES ('b')"},
		{Script: "INSERT INTO steps VALUES ('c'); -- and a comment\n"},
	}
}

func open(t *testing.T) migrate.SQLite {
	t.Helper()
	db, err := sql.Open("sqlite3", filepath.Join(t.TempDir(), "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return migrate.SQLite{DB: db}
}

func wantState(t *testing.T, db migrate.SQLite, want string) {
	t.Helper()
	const query = "SELECT (SELECT user_version FROM pragma_user_version) || group_concat(name, '') FROM steps"
	var got string
	if err := db.DB.QueryRowContext(t.Context(), query).Scan(&got); err != nil || got != want {
		t.Fatalf("format and steps are %q (%v), want %q", got, err, want)
	}
}

func TestResumesAtTheStepThatFailed(t *testing.T) {
	db, broken, full := open(t), plan(), errors.New("the disk is full")
	broken[1].Then = func(context.Context, *sql.Conn) error { return full }
	if err := broken.Run(t.Context(), "test", db); !errors.Is(err, full) {
		t.Fatalf("got %v", err)
	}
	wantState(t, db, "1a")
	if err := plan().Run(t.Context(), "test", db); err != nil {
		t.Fatal(err)
	}
	wantState(t, db, "3abc")
}

func TestEachStepRunsOnceAmongManyMigrations(t *testing.T) {
	db := open(t)
	var group errgroup.Group
	for range 8 {
		group.Go(func() error { return plan().Run(t.Context(), "test", db) })
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	wantState(t, db, "3abc")
}

func TestNewerFormatIsRefused(t *testing.T) {
	db := open(t)
	if err := plan().Run(t.Context(), "test", db); err != nil {
		t.Fatal(err)
	}
	if err := plan()[:2].Run(t.Context(), "test", db); fail.KindOf(err) != fail.Refused {
		t.Errorf("got %v", err)
	}
	wantState(t, db, "3abc")
}
