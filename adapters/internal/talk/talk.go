// Package talk holds what the readers of all agents need to follow a
// conversation: its turns, and the questions that were asked in it.
package talk

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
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

// Answer returns the event of a person's answer to a question that offered some
// options. An answer may be several of them, with commas between.
func Answer(question, answer string, options []string) model.Event {
	rest := answer
	for _, option := range slices.SortedFunc(slices.Values(options), func(a, b string) int { return len(b) - len(a) }) {
		rest = strings.Replace(rest, option, "", 1)
	}
	choice := model.Choice{Question: question, Answer: answer, Written: strings.Trim(rest, ", \n") != ""}
	return model.Event{Kind: model.User, Via: model.Answer, Text: choice.String(), Choice: &choice}
}

// Options returns the labels of a question's options, in the shape that most
// agents have taken from one another.
func Options(question jsonl.Value) (labels []string) {
	for option := range question.Either("options", "choices").Items() {
		labels = append(labels, cmp.Or(option.Str(), option.Get("label").Str()))
	}
	return labels
}
