package talk

import (
	"slices"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

// maxTurns is how far back a rewind can be followed. Few sessions have more.
const maxTurns = 256

// Turns remembers where the turns began that a user can still rewind to. It is
// meant to be part of a reader's state.
type Turns []Turn

// A Turn is one that began with event N. Its Key is whatever the agent's record
// of a rewind names it by.
type Turn struct {
	Key uint64 `json:"k,omitempty"`
	N   int    `json:"n"`
}

// Begin notes that the thread's next event begins a turn.
func (t *Turns) Begin(thread adapters.Thread, key uint64) {
	if len(*t) == maxTurns {
		*t = slices.Delete(*t, 0, 1)
	}
	*t = append(*t, Turn{Key: key, N: thread.Events})
}

// Find returns the index of the first turn with a key, or -1.
func (t *Turns) Find(key uint64) int {
	return slices.IndexFunc(*t, func(turn Turn) bool { return turn.Key == key })
}

// Rewind reports that the turn at an index, and all since, were taken back. It
// does nothing for an index that has no turn.
func (t *Turns) Rewind(thread adapters.Thread, index int, when time.Time) {
	if index < 0 || index >= len(*t) {
		return
	}
	if count := thread.Events - (*t)[index].N; count > 0 {
		thread.Add(model.Event{Kind: model.Signal, Via: model.Rewind, Time: when, Rewound: count})
	}
	*t = (*t)[:index]
}
