package adaptertest

import (
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "github.com/mattn/go-sqlite3" // the driver
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

// A sample is a small invented history, as a txtar archive of one root. A member
// NAME.db.sql is the script that makes the database NAME.db, and $ROOT is the root.
//
//go:embed samples
var samples embed.FS

// An Opener is an adapter's constructor.
type Opener = func(roots ...string) adapters.Adapter

// Sample lays out a source's sample, and returns the root to give to its adapter.
// The sources that the fixtures package writes have none.
func Sample(tb testing.TB, source model.Source) (root string) {
	tb.Helper()
	return lay(tb, sampleOf(tb, source))
}

func sampleOf(tb testing.TB, source model.Source) []txtar.File {
	tb.Helper()
	archive, err := samples.ReadFile("samples/" + string(source) + ".txtar")
	if err != nil {
		tb.Fatal(err)
	}
	return txtar.Parse(archive).Files
}

func lay(tb testing.TB, files []txtar.File) (root string) {
	tb.Helper()
	root = tb.TempDir()
	for _, f := range files {
		path, isScript := strings.CutSuffix(filepath.Join(root, f.Name), ".sql")
		text := strings.ReplaceAll(string(f.Data), "$ROOT", filepath.ToSlash(root))
		if isScript {
			Append(tb, path, "")
			Exec(tb, path, text)
		} else {
			Append(tb, path, text)
		}
	}
	return root
}

// Exec changes a database.
func Exec(tb testing.TB, path, statements string, args ...any) {
	tb.Helper()
	db, err := sql.Open("sqlite3", path+"?_synchronous=OFF")
	if err != nil {
		tb.Fatal(err)
	}
	defer db.Close()
	if _, err := db.ExecContext(tb.Context(), statements, args...); err != nil {
		tb.Fatal(err)
	}
}

// RunSample is [Run] for an adapter's sample. It also checks that nothing is skipped,
// and that a secret at the end of any JSON string is masked, as [Masks] does.
func RunSample(t *testing.T, open Opener) []*model.Thread {
	t.Helper()
	files := sampleOf(t, open().Source())
	for i, f := range files {
		for field, text := range withSecrets(string(f.Data)) {
			changed := slices.Clone(files)
			changed[i].Data = []byte(text)
			wantMasked(t, Read(t, open(lay(t, changed))), field)
		}
	}
	root := lay(t, files)
	if r := Read(t, open(root)); len(r.Skipped)+len(r.Notes) > 0 {
		t.Errorf("skipped %v, with the notes %q", r.Skipped, r.Notes)
	}
	return Run(t, open(root), root)
}

// FuzzFile checks that an adapter reads its sample whatever one of the files holds.
// Only a document that is no JSON may cost its unit.
func FuzzFile(f *testing.F, open Opener) {
	f.Helper()
	files := sampleOf(f, open().Source())
	for i, file := range files {
		f.Add(uint(i), file.Data)
	}
	f.Fuzz(func(t *testing.T, which uint, data []byte) {
		changed := slices.Clone(files)
		changed[which%uint(len(files))].Data = data
		a := open(lay(t, changed))
		var l adapters.Listing
		a.List(t.Context(), &l)
		for _, u := range l.Units {
			_, err := adapters.ReadUnit(t.Context(), a, u, nil, new(adapters.Collector), adapters.Options{})
			if err != nil && (json.Valid(data) || strings.Contains(err.Error(), "reader failed")) {
				t.Error(err)
			}
		}
	})
}

// FuzzColumn checks that an adapter reads its sample whatever a column of one row holds.
func FuzzColumn(f *testing.F, open Opener, database, table, column string) {
	f.Helper()
	db, err := sql.Open("sqlite3", filepath.Join(Sample(f, open().Source()), database))
	if err != nil {
		f.Fatal(err)
	}
	defer db.Close()
	var byRow []byte
	var seeds map[int64]string
	query := fmt.Sprintf("SELECT json_group_object(rowid, CAST(%s AS TEXT)) FROM %s", column, table)
	err = db.QueryRowContext(f.Context(), query).Scan(&byRow)
	if err := errors.Join(err, json.Unmarshal(byRow, &seeds)); err != nil {
		f.Fatal(err)
	}
	for _, row := range slices.Sorted(maps.Keys(seeds)) {
		f.Add(row, seeds[row])
	}
	f.Fuzz(func(t *testing.T, row int64, text string) {
		root := Sample(t, open().Source())
		Exec(t, filepath.Join(root, database), "UPDATE "+table+" SET "+column+" = ? WHERE rowid = ?", text, row)
		Read(t, open(root))
	})
}
