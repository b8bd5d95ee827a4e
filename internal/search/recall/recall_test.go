package recall_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/claude"
	"github.com/agent-history/agent-history/fixtures/fixturetest"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/search/recall"
	"github.com/agent-history/agent-history/model"
)

// longOutput indexes a session whose [m1] printed 3,000 lines.
func longOutput(t *testing.T) (*index.Index, model.Session, []string) {
	t.Helper()
	lines := make([]string, 3000)
	for i := range lines {
		lines[i] = fmt.Sprintf("İ 行 shard %d is in step", i)
	}
	home := t.TempDir()
	written := fixturetest.Write(t, home, model.Claude, "user Sync the shards\nrun ./sync\n  "+strings.Join(lines, "\n  "))
	ix, err := index.Open(t.Context(), filepath.Join(home, "index.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ix.Close() })
	if _, err := ix.Refresh(t.Context(), index.RefreshOptions{Adapters: []adapters.Adapter{claude.New(filepath.Join(home, ".claude"))}}); err != nil {
		t.Fatal(err)
	}
	s, err := ix.Session(t.Context(), written[0].ID)
	if err != nil {
		t.Fatal(err)
	}
	return ix, s, lines
}

func TestPagesAddUpToTheWholeOutput(t *testing.T) {
	ix, s, lines := longOutput(t)
	const budget = 2000
	var got []string
	for offset, more := 0, true; more; {
		result, err := recall.Message(t.Context(), ix, s, "", 1, offset)
		if err != nil {
			t.Fatal(err)
		}
		page := terminal.Render(terminal.Options{Agent: true, Budget: budget}, result.WriteText)
		if plain.Tokens(page) > budget {
			t.Fatalf("a page has %d tokens", plain.Tokens(page))
		}
		body := strings.Split(strings.TrimSpace(page), "\n")[1:]
		var next string
		if _, next, more = strings.Cut(body[len(body)-1], "offset="); more {
			body = body[:len(body)-1]
			if offset, err = strconv.Atoi(strings.TrimSuffix(next, ".")); err != nil {
				t.Fatal(err)
			}
		}
		got = append(got, body...)
	}
	if strings.Join(got, "\n") != strings.Join(lines, "\n") {
		t.Errorf("the pages hold %d lines that are not the %d printed", len(got), len(lines))
	}
}

func TestAMatchDeepInAnOutputSaysWhereItIs(t *testing.T) {
	ix, s, lines := longOutput(t)
	result, err := recall.Find(t.Context(), ix, s, "", "Shard 2718 is", 1)
	if err != nil {
		t.Fatal(err)
	}
	hit := result.Hits[0]
	if !strings.Contains(hit.Text, lines[2718]) || !strings.HasPrefix(strings.Join(lines, "\n")[hit.Offset:], hit.Text) {
		t.Errorf("at byte %d: %q", hit.Offset, hit.Text)
	}
}

func TestAMatchingCommandShowsHowItEnded(t *testing.T) {
	ix, s, lines := longOutput(t)
	result, err := recall.Find(t.Context(), ix, s, "", "./sync", 1)
	if err != nil {
		t.Fatal(err)
	}
	if hit := result.Hits[0]; hit.Subject != "./sync" || !strings.Contains(hit.Text, lines[len(lines)-1]) {
		t.Errorf("got %+v", hit)
	}
}
