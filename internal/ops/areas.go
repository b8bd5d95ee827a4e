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

// translated marks commands as speaking the user's language. The resume pack and
// the one-page snapshot are for agents to read, whoever asks for them.
func translated(ops []op.Op) []op.Op {
	for i, o := range ops {
		ops[i].Translated = o.Tool != "get_resume_pack" && o.Tool != "copy_context"
	}
	return ops
}
