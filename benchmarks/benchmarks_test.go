package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/fixtures/fixturetest"
	"github.com/agent-history/agent-history/model"
)

func TestMirrorGrowsAndTheHomeDoesNot(t *testing.T) {
	for _, source := range []model.Source{model.Claude, model.Codex, model.Gemini} {
		t.Run(string(source), func(t *testing.T) {
			home := t.TempDir()
			fixturetest.Write(t, home, source, "redis-timeout")
			largest := fixturetest.Write(t, home, source, "everything")[0].Path
			adaptertest.Append(t, filepath.Join(home, ".codex", "auth.json"), "{}")
			before := adaptertest.Snapshot(t, home)

			m, err := newMirror(home, t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			word, err := m.grow(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			grown, err := os.ReadFile(m.home + strings.TrimPrefix(largest, home))
			if err != nil || !strings.Contains(string(grown), word) {
				t.Errorf("the largest session lacks %q (error %v)", word, err)
			}
			if _, err := os.Lstat(filepath.Join(m.home, ".codex", "auth.json")); err == nil {
				t.Error("a login was mirrored")
			}
			if diff := cmp.Diff(before, adaptertest.Snapshot(t, home)); diff != "" {
				t.Errorf("the home changed:\n%s", diff)
			}
		})
	}
}

func TestMirrorOfAnEmptyHome(t *testing.T) {
	if _, err := newMirror(t.TempDir(), t.TempDir()); err == nil || !strings.Contains(err.Error(), "no agent's history") {
		t.Errorf("got %v", err)
	}
}

func TestSelectCases(t *testing.T) {
	cases, err := selectCases(allCases(), "search/rare,refresh")
	var names []string
	for _, c := range cases {
		names = append(names, c.name)
	}
	if got := strings.Join(names, " "); err != nil || got != "refresh/unchanged refresh/append search/rare" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := selectCases(allCases(), "sea"); err == nil {
		t.Error("half a name selects a case")
	}
}

func TestRowOfMedians(t *testing.T) {
	next := []int{900, 30, 10, 50}
	s, err := median(len(next), func() (sample, error) {
		d := time.Duration(next[0]) * time.Millisecond
		next = next[1:]
		return sample{cpu: d, wall: 50 * d, peak: 123_400_000}, nil
	})
	var out strings.Builder
	table{&out}.cells(comparison("a", result{sample: s, note: "b"}, sample{cpu: time.Second})...)
	if want := "| a | 40 ms | 1.0 s | 0.04× | 2.0 s | 123 MB | b |\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", out.String(), err, want)
	}
}

func TestExcess(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		name       string
		usual, big sample
		over       bool
	}{
		{"search/common", sample{cpu: 10 * ms}, sample{cpu: 120 * ms, peak: 2 * maxBuildMemory}, false},
		{"search/common", sample{cpu: 10 * ms}, sample{cpu: 121 * ms}, true},
		{"build/cold", sample{cpu: 10 * ms}, sample{cpu: 10 * ms, peak: maxBuildMemory + 1}, true},
	} {
		if got := excess(c.name, c.usual, c.big); (got != "") != c.over {
			t.Errorf("%s from %v to %v: got %q", c.name, c.usual, c.big, got)
		}
	}
}

// Commands and flags change, and the benchmarks are seldom run.
func TestEveryGrowthCaseRuns(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "agent-history.exe") // Windows needs the ending
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-tags", "fts5", "-buildvcs=false", "-o", binary, "../cmd/agent-history").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	b, err := newBench(t.Context(), options{binary: binary, scratch: t.TempDir(), runs: 1, rare: plantedWord, common: "test", sentence: defaultSentence})
	if err != nil {
		t.Fatal(err)
	}
	for i, s := range allShapes() {
		h, err := s.history(b, 2)
		if err != nil {
			t.Fatal(err)
		}
		cases := growthCases()
		if i > 0 {
			cases = cases[:1] // the build
		}
		for _, c := range cases {
			if _, err := c.run(h); err != nil {
				t.Errorf("%s, %s: %v", s.name, c.about, err)
			}
		}
	}
}
