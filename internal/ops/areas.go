package ops

import (
	"github.com/agent-history/agent-history/internal/ops/op"
)

// All returns every operation.
func All() []op.Op {
	var all []op.Op
	for _, area := range Areas() {
		all = append(all, area.Ops...)
	}
	return all
}

// Areas lists the feature areas, in the order in which they are shown. Each has
// a file of its own.
func Areas() []op.Area {
	return []op.Area{
		historyArea(),
		graphArea(),
		handoffArea(),
		memoryArea(),
		rulesArea(),
		skillsArea(),
		analyticsArea(),
		teamArea(),
		setupArea(),
	}
}
