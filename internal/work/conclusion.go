package work

import (
	"slices"

	"github.com/agent-history/agent-history/model"
)

// Concludes reports whether an event of t is the agent's words that end a turn,
// or the last that t holds.
func Concludes(t *model.Thread, e *model.Event) bool {
	next := t.Event(e.N + 1)
	goesOn := []model.Kind{model.Tool, model.Assistant, model.Thinking, model.Plan}
	return e.Kind == model.Assistant && (next == nil || !slices.Contains(goesOn, next.Kind))
}
