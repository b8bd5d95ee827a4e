package salvage_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/agent-history/agent-history/internal/base/migrate"
	"github.com/agent-history/agent-history/internal/base/salvage"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
)

const (
	pageSize = 4096
	notes    = "CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT NOT NULL, stars INTEGER NOT NULL);"
	names    = "CREATE TABLE names (size INTEGER NOT NULL, name TEXT PRIMARY KEY) WITHOUT ROWID;"
	others   = "CREATE TABLE others (id INTEGER PRIMARY KEY, data BLOB NOT NULL); CREATE VIRTUAL TABLE words USING fts5 (word);"
	second   = "CREATE TABLE later (x TEXT); ALTER TABLE notes ADD COLUMN tag TEXT NOT NULL DEFAULT 'none';"
	rows     = `
		WITH RECURSIVE n (i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 500)
		INSERT INTO notes (body, stars) SELECT hex(zeroblob(100)), i FROM n;
		INSERT INTO names SELECT id, 'name ' || id FROM notes;
		INSERT INTO others SELECT id, zeroblob(50) FROM notes`
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func schema(steps ...string) sqlitefile.Schema {
	s := sqlitefile.Schema{PageSize: pageSize, ApplicationID: 1}
	for _, script := range steps {
		s.Plan = append(s.Plan, migrate.Step[*sql.Conn]{Script: script})
	}
	return s
}

func write(t *testing.T, s sqlitefile.Schema) []byte {
	t.Helper()
	db := sqlitefile.NewOwn(filepath.Join(t.TempDir(), "test.db"), s)
	check(t, db.Create(t.Context(), func(db *sql.DB) error {
		_, err := db.ExecContext(t.Context(), rows)
		return err
	}))
	file, err := os.ReadFile(db.Path)
	check(t, err)
	return file
}

// salvaged returns what today's queries read of a damaged file.
func salvaged(t *testing.T, file []byte) (got string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.db")
	check(t, os.WriteFile(path, file, 0o600))
	aside, err := salvage.Run(t.Context(), path, schema(notes+names+others, second), time.Now(), salvage.Job{
		Damaged: func() (bool, error) { return true, nil },
		Copy: func(old *sql.DB, path string) error {
			var id, notes, names int64
			var tag string
			salvage.Scan(t.Context(), old, "notes", "id, tag", &id, []any{&id, &tag}, func() { notes++ })
			_ = old.QueryRowContext(t.Context(), "SELECT count(size) FROM names").Scan(&names)
			got = fmt.Sprint(notes, " ", tag, " ", names)
			return os.WriteFile(path, nil, 0o600)
		},
	})
	check(t, err)
	if kept, err := os.ReadFile(aside); err != nil || !bytes.Equal(kept, file) {
		t.Errorf("the damaged file was not kept as it was: %v", err)
	}
	return got
}

func TestEveryFormatAndOrderOfTables(t *testing.T) {
	for name, s := range map[string]sqlitefile.Schema{
		"today's":       schema(notes+names+others, second),
		"an older":      schema(notes + names + others),
		"another order": schema(others + names + notes),
	} {
		file := write(t, s)
		if got := salvaged(t, file); got != "500 none 500" {
			t.Errorf("%s: got %s", name, got)
		}
		clear(file[:pageSize])
		if got := salvaged(t, file); got != "500 none 500" {
			t.Errorf("%s, without its first page: got %s", name, got)
		}
	}
}

func TestNoiseIsSurvived(t *testing.T) {
	sound, random := write(t, schema(notes+names+others)), rand.New(rand.NewPCG(1, 2))
	for range 20 {
		file := bytes.Clone(sound)
		clear(file[:100])
		for page := 1; page < len(file)/pageSize; page++ {
			file[page*pageSize+random.IntN(16)] = byte(random.Uint32()) // in its header
		}
		salvaged(t, file)
	}
}
