package terms

import (
	"strings"
	"sync"
)

// irregular maps the English forms that no stemmer can undo to their base.
// People ask "when did the build break" about "the build broke". Forms that are
// as often another word (left, bit, saw, lit) are not among them. It also
// spells the names of languages that a term could not hold.
var irregular = sync.OnceValue(func() map[string]string {
	const table = `
		become became; begin began begun; break broke broken; bring brought; build built; buy bought; catch caught;
		child children; choose chose chosen; come came; draw drew drawn; drive drove driven; eat ate eaten; fall fell fallen;
		feel felt; find found; fly flew flown; forget forgot forgotten; freeze froze frozen; get got gotten; give gave given;
		go went gone goes; grow grew grown; hang hung; hear heard; hide hid hidden; hold held; index indices; keep kept;
		know knew known; lose lost; make made; mean meant; meet met; override overrode overridden;
		overwrite overwrote overwritten; pay paid; rebuild rebuilt; rerun reran; rewind rewound; rewrite rewrote rewritten;
		run ran; say said; see seen; sell sold; send sent; show shown; sleep slept; speak spoke spoken; spend spent;
		stick stuck; take took taken; teach taught; tell told; think thought; throw threw thrown; understand understood;
		win won; write wrote written;
		cpp c++; csharp c#; fsharp f#`
	bases := make(map[string]string)
	for row := range strings.SplitSeq(table, ";") {
		forms := strings.Fields(row)
		for _, form := range forms[1:] {
			bases[form] = forms[0]
		}
	}
	return bases
})
