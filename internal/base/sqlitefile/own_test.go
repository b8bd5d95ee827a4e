package sqlitefile

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/agent-history/agent-history/internal/base/migrate"
)

func newOwn(t *testing.T, path, options string, scripts ...string) *Own {
	t.Helper()
	schema := Schema{PageSize: 4096, Options: options}
	for _, script := range scripts {
		schema.Plan = append(schema.Plan, migrate.Step[*sql.Conn]{Script: script})
	}
	db := NewOwn(path, schema)
	t.Cleanup(func() { _ = db.Close() })
	if err := db.Create(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	if err := db.Migrate(t.Context()); err != nil {
		t.Fatal(err)
	}
	return db
}

func wantValue(t *testing.T, db *Own, query, want string) {
	t.Helper()
	var got string
	if err := db.QueryRowContext(t.Context(), query).Scan(&got); err != nil || got != want {
		t.Errorf("%s gave %q (%v), want %q", query, got, err, want)
	}
}

func TestOwnFollowsAFileThatWasReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "own #1?.db")
	db := newOwn(t, path, "", "CREATE TABLE t AS SELECT 'old' AS a")
	if err := os.Remove(path); err != nil {
		t.Skip("open files cannot be removed here")
	}
	newOwn(t, path, "", "CREATE TABLE t AS SELECT 'new' AS a")
	wantValue(t, db, "SELECT a FROM t", "new")
}

func TestOlderFormatThatCannotBeWrittenIsRead(t *testing.T) {
	const first, second = "CREATE TABLE t AS SELECT 'kept' AS a", "ALTER TABLE t ADD COLUMN b DEFAULT ' and added'"
	path := filepath.Join(t.TempDir(), "own.db")
	old := newOwn(t, path, "", first)
	if err := old.Close(); err != nil {
		t.Fatal(err)
	}
	db := newOwn(t, path, "immutable=1", first, second) // which holds for root too
	wantValue(t, db, "SELECT a || b FROM t", "kept and added")
	if _, err := db.ExecContext(t.Context(), "DELETE FROM t"); !Unwritable(err) {
		t.Errorf("a write to the copy gave %v", err)
	}
	wantValue(t, newOwn(t, path, "", first), "PRAGMA user_version", "1")
}
