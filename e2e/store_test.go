package e2e

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

// This file has what the tests of faults share: ways to run a command that may
// fail, and to look into the stores afterwards.

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func wantIn(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("want %q in:\n%.2000s", text, got)
		}
	}
}

func wantSame(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Fatalf("%.3000s", udiff.Unified("want", "got", want, got))
	}
}

// work returns the script of a session in ~/shop. With more turns it only grows.
func work(name string, turns int) string {
	var script strings.Builder
	fmt.Fprintf(&script, "session %s\ncwd ~/shop\nstart 2026-03-02T09:00:00Z\n", name)
	random := rand.New(rand.NewPCG(1, uint64(len(name))))
	for i := range turns {
		fmt.Fprintf(&script, "user Look at %s, part %d.\nrun make part%d\n  built %x %x\nassistant Part %d is done.\n",
			name, i, i, random.Uint64(), random.Uint64(), i)
	}
	return script.String()
}

// Data returns a path in the data folder.
func (m *machine) Data(name string) string {
	for _, v := range slices.Backward(m.Vars) {
		if dir, ok := strings.CutPrefix(v, "AGENT_HISTORY_HOME="); ok {
			return filepath.Join(dir, name)
		}
	}
	return filepath.Join(m.Home, dataFolder, name)
}

// Fresh returns the same machine with a new data folder, for use in t.
func (m *machine) Fresh(t *testing.T) *machine {
	t.Helper()
	return &machine{t: t, Home: m.Home, Dir: m.Dir, Program: m.Program, Vars: append(slices.Clip(m.Vars), "AGENT_HISTORY_HOME="+t.TempDir())}
}

// Fork is [machine.Fresh] with a copy of the data folder.
func (m *machine) Fork(t *testing.T) *machine {
	t.Helper()
	fork := m.Fresh(t)
	if err := os.CopyFS(fork.Data(""), os.DirFS(m.Data(""))); !errors.Is(err, fs.ErrNotExist) {
		check(t, err)
	}
	return fork
}

// hangTime is so long that only a command that hangs takes it.
const hangTime = time.Minute

// Try returns both streams and the exit code of a run that may fail, but must
// neither hang nor crash.
func (m *machine) Try(args ...string) (output string, code int) {
	m.t.Helper()
	return m.Finish(m.Command(args...))
}

// Finish is [machine.Try] for a prepared command.
func (m *machine) Finish(cmd *exec.Cmd) (output string, code int) {
	m.t.Helper()
	var out bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &out
	check(m.t, cmd.Start())
	defer time.AfterFunc(hangTime, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait() // the state says how it went
	if code = cmd.ProcessState.ExitCode(); code < 0 || code > 2 || strings.Contains(out.String(), "\ngoroutine ") {
		m.t.Errorf("%.200q hung or crashed (%v):\n%.2000s", cmd.Args[1:], cmd.ProcessState, &out)
	}
	return out.String(), code
}

// Holdings describes all that the index holds, and requires it to be sound. The
// search refreshes it, and shows that its full text is in step.
func (m *machine) Holdings() string {
	m.t.Helper()
	var all strings.Builder
	var found []string
	for _, id := range gjson.Get(m.Run("search", "part", "-n", "0", "--json"), "results.#.session_id").Array() {
		found = append(found, id.String())
	}
	slices.Sort(found)
	fmt.Fprintln(&all, "found:", found)

	ctx := context.WithoutCancel(m.t.Context())
	ix, err := index.Open(ctx, m.Data("index.db"))
	check(m.t, err)
	defer ix.Close()
	if faults, err := ix.Check(ctx); err != nil || len(faults) > 0 {
		m.t.Fatalf("the index is damaged: %v %v", faults, err)
	}
	sessions, err := ix.Sessions(ctx, index.Filter{})
	check(m.t, err)
	slices.SortFunc(sessions, func(a, b model.Session) int { return strings.Compare(a.ID, b.ID) })
	lines := json.NewEncoder(&all)
	for _, s := range sessions {
		transcript, err := ix.Transcript(ctx, s, index.Everything)
		check(m.t, errors.Join(err, lines.Encode(s)))
		for _, thread := range transcript.Threads {
			for _, e := range thread.Events {
				check(m.t, lines.Encode(e))
			}
			check(m.t, lines.Encode(thread.Usage))
		}
	}
	return all.String()
}

// Query runs SQL on a file of the data folder, and returns its only column.
func (m *machine) Query(file, query string) (values []string) {
	m.t.Helper()
	db, err := sql.Open("sqlite3", m.Data(file))
	check(m.t, err)
	defer db.Close()
	rows, err := db.QueryContext(m.t.Context(), query)
	check(m.t, err)
	defer rows.Close()
	for rows.Next() {
		var value string
		check(m.t, rows.Scan(&value))
		values = append(values, value)
	}
	check(m.t, rows.Err())
	return values
}

// Traces returns the places in the data folder that hold any of the words, which
// are in lower case. It looks at every byte and name, into every compressed
// frame, live or left in a free page, and at the terms, which share prefixes.
func (m *machine) Traces(words ...string) (places []string) {
	m.t.Helper()
	look := func(place string, content []byte) {
		content = bytes.ToLower(content)
		for _, word := range words {
			if at := bytes.Index(content, []byte(word)); at >= 0 {
				places = append(places, fmt.Sprintf("%s: %q", place, content[max(at-60, 0):at+len(word)]))
			}
		}
	}
	z, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	check(m.t, err)
	defer z.Close()
	check(m.t, filepath.WalkDir(m.Data(""), func(path string, d fs.DirEntry, err error) error {
		if look("a name", []byte(path)); err != nil || !d.Type().IsRegular() {
			return err
		}
		content := readFile(m.t, path)
		look(path, content)
		const magic = "\x28\xb5\x2f\xfd"
		for _, frame := range bytes.Split(content, []byte(magic))[1:] {
			text, _ := z.DecodeAll(append([]byte(magic), frame...), nil) // what follows the frame is an error
			look("a frame in "+path, text)
		}
		return nil
	}))
	for _, block := range m.Query("index.db", "SELECT data FROM blocks") { // a long one is not in one piece in the file
		text, err := z.DecodeAll([]byte(block), nil)
		check(m.t, err)
		look("a block", text)
	}
	for file, tables := range map[string][]string{"index.db": {"prose", "bulk"}, "memory.db": {"entry_terms"}} {
		for _, table := range tables {
			look("the terms of "+table, m.terms(file, table))
		}
	}
	return places
}

func (m *machine) terms(file, table string) []byte {
	m.t.Helper()
	if _, err := os.Stat(m.Data(file)); err != nil {
		return nil
	}
	db, err := sql.Open("sqlite3", m.Data(file))
	check(m.t, err)
	defer db.Close()
	db.SetMaxOpenConns(1) // a temporary table is one connection's
	_, err = db.ExecContext(m.t.Context(), "CREATE VIRTUAL TABLE temp.v USING fts5vocab (main, "+table+", row)")
	check(m.t, err)
	var terms []byte
	check(m.t, db.QueryRowContext(m.t.Context(), "SELECT group_concat(term, ' ') FROM v").Scan(&terms))
	return terms
}

// Spoil overwrites a stretch of a file in the data folder with noise.
func (m *machine) Spoil(file string, from, length int) {
	m.t.Helper()
	data := readFile(m.t, m.Data(file))
	_, _ = rand.NewChaCha8([32]byte{}).Read(data[from:min(from+length, len(data))]) // never fails
	check(m.t, os.WriteFile(m.Data(file), data, 0o600))
}

// settled returns a machine with a session of each agent, an archived one named
// "swept", and a saved handoff.
func settled(t *testing.T) *machine {
	t.Helper()
	m := newMachine(t)
	for _, source := range fixtures.Sources() {
		m.History(source, work("in-"+string(source), 3))
	}
	swept := m.History(model.Claude, work("swept", 3))[0]
	m.Dir = swept.CWD
	m.Run("handoff", "save", "-s", savedSummary, "-n", "Ship it")
	m.Run("refresh")
	check(t, os.Remove(swept.Path))
	m.Run("refresh")
	return m
}

const savedSummary = "Refunds are rounded half up"
