package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/model"
)

// A kill after a delay mostly hits a process that is starting or has ended. These
// tests trace the program instead, and kill it on its way into a chosen one of the
// system calls that change a file. So every kill lands in the middle of the work.
//
// A scenario prepares a machine, and gives [killAt] a command and a check of what
// it leaves, usually [wantHoldings].

// killAt kills a command at count moments, each time in a copy of m's stores, and
// has verify look at what is left.
func killAt(t *testing.T, m *machine, count int, args []string, verify func(t *testing.T, m *machine)) {
	t.Helper()
	calls := m.Fork(t).Kill(-1, args...)
	if len(calls) < count {
		t.Fatalf("a whole run makes only %d changes", len(calls))
	}
	// Most calls write a page. The others mark the steps, and get half of the kills.
	moments := rand.New(rand.NewPCG(1, 2)).Perm(len(calls))
	common := []uint64{unix.SYS_FSYNC, unix.SYS_PWRITE64} // the rarest calls come first
	slices.SortStableFunc(moments[count/2:], func(a, b int) int { return slices.Index(common, calls[a]) - slices.Index(common, calls[b]) })
	landed := 0
	for _, n := range moments[:count] {
		t.Run(fmt.Sprint("before change ", n), func(t *testing.T) {
			victim := m.Fork(t)
			if len(victim.Kill(n, args...)) > n {
				landed++
			}
			verify(t, victim)
		})
	}
	// The number of writes varies a little from run to run.
	if t.Logf("%d of %d kills landed, among %d changes", landed, count, len(calls)); landed < count*9/10 {
		t.Error("too few")
	}
}

// wantHoldings returns a check that the next command leaves what a command that
// ran to its end does, the archived session and the handoff included.
func wantHoldings(t *testing.T, m *machine, args ...string) func(*testing.T, *machine) {
	t.Helper()
	clean := m.Fork(t)
	clean.Run(args...)
	want := clean.Holdings()
	wantIn(t, want, "Look at swept, part 2.", `"archived":true`, "in-opencode", "swept]")
	return func(t *testing.T, m *machine) {
		t.Helper()
		wantSame(t, m.Holdings(), want)
		wantIn(t, strings.Join(m.Query("memory.db", "SELECT data FROM entry"), ""), savedSummary)
	}
}

func TestKilledBuild(t *testing.T) {
	t.Parallel()
	m := settled(t).Fresh(t)
	want := m.Fork(t).Holdings()
	wantIn(t, want, "in-claude in-codex in-cursor in-gemini in-opencode]")
	killAt(t, m, 25, []string{"refresh"}, func(t *testing.T, m *machine) {
		t.Helper()
		wantSame(t, m.Holdings(), want)
	})
}

// inSmallSteps builds the program with chunks and commits of a few kilobytes, so
// that a small history goes through all that a large one does.
func inSmallSteps(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	sizes := regexp.MustCompile(`\b(chunkSize|commitSize) += .*`)
	files, _ := filepath.Glob("../index/*.go") // the pattern is valid
	overlay := struct{ Replace map[string]string }{make(map[string]string)}
	for _, file := range files {
		if source := readFile(t, file); sizes.Match(source) {
			overlay.Replace[file] = filepath.Join(dir, filepath.Base(file))
			check(t, os.WriteFile(overlay.Replace[file], sizes.ReplaceAll(source, []byte("$1 = 8 << 10")), 0o600))
		}
	}
	list, err := json.Marshal(overlay)
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, "overlay.json"), list, 0o600))
	program := filepath.Join(dir, "agent-history")
	check(t, compile("-overlay", filepath.Join(dir, "overlay.json"), "-o", program))
	return program
}

func TestKilledBetweenCommits(t *testing.T) {
	t.Parallel()
	program := inSmallSteps(t)
	grow := func(m *machine, turns int) {
		for _, source := range []model.Source{model.Claude, model.Codex, model.Gemini} {
			m.History(source, work("long-"+string(source), turns))
		}
	}
	for name, c := range map[string]struct {
		before int // turns that the index has already
		args   []string
		whole  bool // a transcript that is read again is reconciled, and so stored at once
	}{
		"new transcripts": {0, []string{"refresh"}, false},
		"appended lines":  {20, []string{"refresh"}, false},
		"rebuild":         {100, []string{"refresh", "--rebuild"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			m := settled(t)
			if c.before > 0 {
				grow(m, c.before)
				m.Run("refresh")
			}
			grow(m, 100)
			verify := wantHoldings(t, m, c.args...) // of the usual build
			m.Program = program
			halfRead := 0
			killAt(t, m, 20, c.args, func(t *testing.T, m *machine) {
				t.Helper()
				halfRead += len(m.Fork(t).Query("index.db", "SELECT 1 FROM units WHERE stamp = '' LIMIT 1"))
				verify(t, m)
			})
			if c.whole && halfRead > 0 || !c.whole && halfRead < 2 {
				t.Errorf("%d kills left a transcript half read", halfRead)
			}
		})
	}
}

func TestKilledAppend(t *testing.T) {
	t.Parallel()
	m := settled(t)
	for _, source := range fixtures.Sources() {
		m.History(source, work("in-"+string(source), 6))
	}
	killAt(t, m, 25, []string{"refresh"}, wantHoldings(t, m, "refresh", "--rebuild"))
}

func TestKilledMigration(t *testing.T) {
	t.Parallel()
	m := withStores(t, "testdata/stores/format1")
	want := m.Fork(t).Holdings()
	wantIn(t, want, `"archived":true`)
	killAt(t, m, 20, []string{"refresh"}, func(t *testing.T, m *machine) {
		t.Helper()
		wantSame(t, m.Holdings(), want)
		wantIn(t, m.Run("notes", "search", "cents", "--project", "shop"), "integer cents")
		for _, file := range []string{"index.db", "memory.db"} {
			if m.Query(file, "PRAGMA user_version")[0] == "1" {
				t.Errorf("%s was not migrated", file)
			}
		}
	})
}

// A release that reads transcripts differently reads those that still exist again,
// and keeps the rest.
func TestKilledRereading(t *testing.T) {
	t.Parallel()
	m := settled(t)
	const stale = "SELECT key FROM units WHERE version = 0 AND NOT gone"
	m.Query("index.db", "UPDATE units SET version = 0")
	m.Query("index.db", "UPDATE containers SET version = 0")
	if len(m.Query("index.db", stale)) < len(fixtures.Sources()) {
		t.Fatal("there is too little to read again")
	}
	verify := wantHoldings(t, m, "refresh", "--rebuild")
	killAt(t, m, 25, []string{"refresh"}, func(t *testing.T, m *machine) {
		t.Helper()
		verify(t, m)
		if left := m.Query("index.db", stale); len(left) > 0 {
			t.Errorf("not read again: %v", left)
		}
	})
}

func TestKilledSalvage(t *testing.T) {
	t.Parallel()
	m := settled(t)
	verify := wantHoldings(t, m, "refresh")
	m.Spoil("index.db", 0, 50)
	m.Spoil("memory.db", 0, 50)
	killAt(t, m, 50, []string{"refresh"}, verify)
}

func TestKilledForget(t *testing.T) {
	t.Parallel()
	m := settled(t)
	m.History(model.Claude, "session private\ncwd ~/shop\nuser Plan the xylophone.\nrun make xylophone\n  no xylophone")
	m.Run("checkpoint", "halfway")
	forget := []string{"forget", "private", "--apply"}
	verify := wantHoldings(t, m, forget...)
	if len(m.Traces("xylophon")) == 0 {
		t.Fatal("there is nothing to forget")
	}
	killAt(t, m, 50, forget, func(t *testing.T, m *machine) {
		t.Helper()
		m.Try(forget...) // which finds no such session, if the first had got that far
		if traces := m.Traces("xylophon"); len(traces) > 0 {
			t.Error(traces)
		}
		verify(t, m)
	})
}

// Twenty processes save at once into a store that does not exist yet, and half of
// them are killed in the middle of every other save.
func TestKilledSavers(t *testing.T) {
	t.Parallel()
	const savers, savesEach, changes = 20, 4, 12 // a save makes a few more changes than that
	m := newMachine(t)
	m.Dir = t.TempDir()
	summary := func(saver, save int) string {
		return fmt.Sprintf("Saver %d, save %d: %sthe end", saver, save, strings.Repeat("word ", 800*save))
	}
	var acknowledged [savers][]string
	var killed [savers]int
	var running sync.WaitGroup
	for i := range savers {
		running.Go(func() {
			t.Run(fmt.Sprint("saver ", i), func(t *testing.T) {
				own, random := *m, rand.New(rand.NewPCG(3, uint64(i)))
				own.t = t
				for j := range savesEach {
					args := []string{"handoff", "save", "-s", summary(i, j)}
					if n := random.IntN(changes); i%2 == 1 || j%2 == 1 {
						own.Run(args...)
						acknowledged[i] = append(acknowledged[i], summary(i, j))
					} else if len(own.Kill(n, args...)) > n {
						killed[i]++
					}
				}
			})
		})
	}
	running.Wait()

	expect(t, m.Query("memory.db", "PRAGMA integrity_check"), "ok")
	stored := m.Query("memory.db", "SELECT data ->> 'summary' FROM entry WHERE kind = 'handoff'")
	for _, text := range slices.Concat(acknowledged[:]...) {
		if !slices.Contains(stored, text) {
			t.Errorf("%.20q was acknowledged, and is lost", text)
		}
	}
	for _, text := range stored {
		if !strings.HasSuffix(text, "the end") {
			t.Errorf("%.20q is incomplete", text)
		}
	}
	if aside, _ := filepath.Glob(m.Data("*.damaged-*")); len(aside) > 0 {
		t.Errorf("the store was damaged on the way: %v", aside)
	}
	if slices.Max(killed[:]) == 0 {
		t.Error("no process was killed")
	}
}
