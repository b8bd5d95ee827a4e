package index

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/work/task/ref"
	"github.com/agent-history/agent-history/internal/work/title"
	"github.com/agent-history/agent-history/model"
)

// A tally sums up a thread as its records go by. It is stored with the thread,
// so that an append need not read what came before.
type tally struct {
	title.Title
	Info        model.Info   `json:"info"`
	Started     int64        `json:"started,omitempty"`
	Ended       int64        `json:"ended,omitempty"`
	Events      int          `json:"events,omitempty"`
	Turn        int          `json:"turn,omitempty"`
	Prompts     int          `json:"prompts,omitempty"`
	Calls       int          `json:"calls,omitempty"`
	Compactions int          `json:"compactions,omitempty"`
	Tokens      model.Tokens `json:"tokens"`
	Files       []string     `json:"files,omitempty"` // sorted
	Notes       ref.Notes    `json:"notes,omitzero"`

	// Edits and Echoes are about calls whose results are still to come.
	Edits  map[int][]string `json:"edits,omitempty"`
	Echoes []int            `json:"echoes,omitempty"`
	// Anchored says that an anchor was noted since the last compaction.
	Anchored bool `json:"anchored,omitempty"`
}

func (t *tally) event(e *model.Event) {
	t.count(e)
	if e.Call != nil {
		t.await(e)
	}
}

func (t *tally) count(e *model.Event) {
	t.Events, t.Turn = e.N+1, e.Turn
	t.at(millis(e.Time))
	t.Take(e)
	switch {
	case e.IsPrompt():
		t.Prompts++
	case e.Kind == model.Compaction:
		t.Compactions++
	case e.Call != nil:
		t.Calls++
	}
}

// await keeps what the result of a call will need.
func (t *tally) await(e *model.Event) {
	if e.Echo {
		t.Echoes = append(t.Echoes, e.N)
	}
	if e.Call.Action != model.Edit && e.Call.Action != model.Write {
		return
	}
	if t.Edits == nil {
		t.Edits = make(map[int][]string)
	}
	for _, p := range e.Call.Paths {
		t.Edits[e.N] = append(t.Edits[e.N], strings.Clone(p))
	}
}

func (t *tally) result(n int, end model.Ending) {
	t.at(millis(end.Ended))
	if end.Outcome == model.NoResult {
		return
	}
	if edit := (model.Call{Action: model.Edit, Ending: end}); edit.Changed() {
		t.edited(t.Edits[n])
	}
	delete(t.Edits, n)
	t.Echoes = slices.DeleteFunc(t.Echoes, func(echo int) bool { return echo == n })
}

func (t *tally) edited(paths []string) {
	for _, p := range paths {
		if i, found := slices.BinarySearch(t.Files, p); !found {
			t.Files = slices.Insert(t.Files, i, p)
		}
	}
}

func (t *tally) at(ms int64) {
	if ms == 0 {
		return
	}
	if t.Started == 0 || ms < t.Started {
		t.Started = ms
	}
	t.Ended = max(t.Ended, ms)
}

func sumTokens(requests []model.Usage) model.Tokens {
	var sum model.Tokens
	for i := range requests {
		sum = sum.Add(requests[i].Tokens)
	}
	return sum
}

// ownTally sums up what a thread did not inherit.
func ownTally(t *model.Thread) tally {
	own := tally{Info: t.Info, Tokens: sumTokens(t.OwnUsage())}
	events := t.Own()
	for i := range events {
		e := &events[i]
		own.count(e)
		if e.Call == nil {
			continue
		}
		own.at(millis(e.Call.Ended))
		if e.Call.Outcome == model.NoResult {
			own.await(e)
		} else if e.Call.Changed() {
			own.edited(e.Call.Paths)
		}
	}
	own.Events = len(t.Events)
	return own
}
