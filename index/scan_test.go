package index_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

func TestScanLoadsWhatTranscriptDoes(t *testing.T) {
	m := newMachine(t)
	_, err := fixtures.WriteDemo(m.home, fixtures.Now())
	check(t, err)
	m.refresh()
	sessions, err := m.Sessions(t.Context(), index.Filter{})
	check(t, err)

	scanned := make([][]byte, len(sessions))
	check(t, m.Scan(t.Context(), sessions, index.Outline, func(i int, tr *model.Transcript) { scanned[i], _ = json.Marshal(tr) }))
	for i, s := range sessions {
		tr, err := m.Transcript(t.Context(), s, index.Outline)
		check(t, err)
		if want, _ := json.Marshal(tr); string(scanned[i]) != string(want) {
			t.Errorf("session %s is scanned as\n%s\nwant\n%s", s.ID, scanned[i], want)
		}
	}
}

func TestTextsCompleteEveryEvent(t *testing.T) {
	m := newMachine(t)
	long := strings.Repeat("a long line ", 30_000) // more than two blocks
	m.tell(model.Claude, story(t, "everything"))
	m.tell(model.Claude, fmt.Sprintf("session long\nuser %s\nrun cat log\n  %[1]s\nassistant %[1]s", long))
	m.refresh()
	for _, s := range m.sessions() {
		outline, err := m.Transcript(t.Context(), s, index.Events)
		check(t, err)
		whole, err := m.Transcript(t.Context(), s, index.Everything)
		check(t, err)
		texts := m.Texts(&s)
		for i, thread := range outline.Threads {
			backward := slices.Clone(thread.Events)
			slices.Reverse(backward) // then the block that is held is the last of a long text's
			for _, e := range append(backward, thread.Events...) {
				rest, err := texts.AfterOutline(t.Context(), model.Pointer{Message: e.N, Subagent: thread.Subagent}, e.Call != nil)
				check(t, err)
				if want := whole.Threads[i].Event(e.N).Text; e.Text+rest != want || len(want) != e.Size {
					t.Errorf("%s [m%d] has %d and %d bytes of %d, want %d", s.ID, e.N, len(e.Text), len(rest), e.Size, len(want))
				}
			}
		}
	}
}
