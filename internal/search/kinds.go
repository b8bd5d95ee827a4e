package search

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
)

// A kindSet says which text is searched: a bit for each role, and one each for
// the inputs and the outputs of tools.
type kindSet uint32

const (
	inputs kindSet = 1 << (iota + index.Roles)
	outputs
	anyKind = outputs<<1 - 1
)

type namedKind struct {
	name string
	set  kindSet
}

func namedKinds() []namedKind {
	const command, edit, failure = 1 << index.Ran, 1<<index.Changed | inputs, 1 << index.Failure
	return []namedKind{
		{"user", 1 << index.Asked},
		{"assistant", 1 << index.Said},
		{"thinking", 1 << index.Thought},
		{"tool", command | edit | failure | outputs | 1<<index.Looked},
		{"command", command},
		{"edit", edit},
		{"output", outputs},
		{"error", failure},
		{"plan", 1 << index.Planned},
		{"compaction", 1 << index.Summed},
	}
}

func parseKinds(names []string) (kindSet, error) {
	var set kindSet
	var known []string
	for _, k := range namedKinds() {
		known = append(known, k.name)
	}
	for name := range strings.FieldsFuncSeq(strings.ToLower(strings.Join(names, ",")), func(r rune) bool { return r == ',' || r == ' ' }) {
		i := slices.Index(known, name)
		if i < 0 {
			return 0, fail.New(fail.Usage, "%q is no kind of text", name).Try("use any of: %s", strings.Join(known, ", "))
		}
		set |= namedKinds()[i].set
	}
	if set == 0 {
		return anyKind, nil
	}
	return set, nil
}

func (k kindSet) uses(list []index.Use) []index.Use {
	if k == anyKind {
		return list
	}
	return slices.DeleteFunc(list, func(u index.Use) bool { return k&(1<<u.Role) == 0 })
}

func (k kindSet) bulks(list []index.Bulk) []index.Bulk {
	return slices.DeleteFunc(list, func(b index.Bulk) bool { return b.Input && k&inputs == 0 || !b.Input && k&outputs == 0 })
}
