// Package adaptertest holds the checks that every adapter must pass.
package adaptertest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

// Run checks an adapter of the history under dir, which the test owns: reading
// changes nothing there, and reading the JSON Lines files as they grow, cut at
// any byte, gives the same threads as reading them whole. It returns those.
func Run(t *testing.T, a adapters.Adapter, dir string) []*model.Thread {
	t.Helper()
	before := Snapshot(t, dir)
	want := Read(t, a).Threads()
	if len(want) == 0 {
		t.Fatalf("found no thread in %s", dir)
	}
	if diff := cmp.Diff(before, Snapshot(t, dir)); diff != "" {
		t.Fatalf("reading changed the source (-before +after):\n%s", diff)
	}
	for seed := range uint64(12) {
		var r Reader
		Grow(t, dir, seed, func() { r.Refresh(t, a) })
		if diff := cmp.Diff(want, r.Threads(), cmpopts.IgnoreUnexported(model.Thread{})); diff != "" {
			t.Fatalf("seed %d: reading in pieces differs (-whole +pieces):\n%s", seed, diff)
		}
	}
	return want
}

// RunFiles is [Run] for a new root that holds pairs of a file's name and its
// content. It also checks that nothing is skipped.
func RunFiles(t *testing.T, open func(roots ...string) adapters.Adapter, files ...string) []*model.Thread {
	t.Helper()
	root := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		Append(t, filepath.Join(root, pair[0]), pair[1])
	}
	if skipped := Read(t, open(root)).Skipped; len(skipped) > 0 {
		t.Errorf("skipped %v", skipped)
	}
	return Run(t, open(root), root)
}

// A Reader follows a history in memory, as the index does on disk.
type Reader struct {
	adapters.Collector
	Notes   []string       // of the last listing
	Skipped map[string]int // by reason, over all units

	read map[string]adapters.Reading
}

// Read reads everything that an adapter lists.
func Read(tb testing.TB, a adapters.Adapter) *Reader {
	tb.Helper()
	var r Reader
	r.Refresh(tb, a)
	return &r
}

// Refresh reads each unit on from where the last call left it.
func (r *Reader) Refresh(tb testing.TB, a adapters.Adapter) {
	tb.Helper()
	if r.read == nil {
		r.read = make(map[string]adapters.Reading)
	}
	var l adapters.Listing
	a.List(context.Background(), &l)
	r.Notes, r.Skipped = l.Notes, make(map[string]int)
	for _, u := range l.Units {
		reading, err := adapters.ReadUnit(context.Background(), a, u, r.read[u.Key].Cursor, r, adapters.Options{})
		if err != nil {
			tb.Fatalf("read %s: %v", u.Paths[0], err)
		}
		r.read[u.Key] = reading
		for reason, n := range reading.Skipped {
			r.Skipped[reason] += n
		}
	}
}

// Grow empties the *.jsonl files under dir and writes them back in pieces of
// random length, one file after another by name, calling step after each piece.
func Grow(tb testing.TB, dir string, seed uint64, step func()) {
	tb.Helper()
	logs := make(map[string][]byte)
	walk(tb, dir, func(path string, info fs.FileInfo) error {
		if !info.Mode().IsRegular() || !strings.HasSuffix(path, ".jsonl") {
			return nil
		}
		var err error
		if logs[path], err = os.ReadFile(path); err != nil {
			return err
		}
		return os.Truncate(path, 0)
	})
	random := rand.New(rand.NewPCG(seed, 0)) // the cuts must be repeatable
	pieces := 2 << (seed % 5)
	step()
	for _, path := range slices.Sorted(maps.Keys(logs)) {
		for rest := logs[path]; len(rest) > 0; step() {
			n := min(1+random.IntN(1+2*len(logs[path])/pieces), len(rest))
			Append(tb, path, string(rest[:n]))
			rest = rest[n:]
		}
	}
}

// Append adds text to a file, creating it and its folders if need be.
func Append(tb testing.TB, path, text string) {
	tb.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		tb.Fatal(err)
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		tb.Fatal(err)
	}
	if _, err := f.WriteString(text); err != nil {
		tb.Fatal(err)
	}
	if err := f.Close(); err != nil {
		tb.Fatal(err)
	}
}

// Snapshot describes every file and folder under dir: mode, time and content.
func Snapshot(tb testing.TB, dir string) map[string]string {
	tb.Helper()
	state := make(map[string]string)
	walk(tb, dir, func(path string, info fs.FileInfo) (err error) {
		var content []byte
		if info.Mode().IsRegular() {
			content, err = os.ReadFile(path)
		}
		state[path] = fmt.Sprintf("%v %v %x", info.Mode(), info.ModTime(), sha256.Sum256(content))
		return err
	})
	return state
}

func walk(tb testing.TB, dir string, visit func(path string, info fs.FileInfo) error) {
	tb.Helper()
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		return visit(path, info)
	})
	if err != nil {
		tb.Fatal(err)
	}
}
