package rules

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/text/terms"
)

// A gist is what a rule is about, and which way, whatever its wording:
//
//	never use float64 for money, use Cents     -float64  money  +cents
//
// Its points are sorted by term.
type gist []point

type point struct {
	term   string
	weight int
	stance stance
}

type stance int8

const (
	unwanted stance = -1
	setting  stance = 0 // says where or when: "for money", "before committing"
	wanted   stance = 1
)

// A word counts for more the less it is expected in any request to an agent.
// The weights are fixed, since in a short history the repeated correction is
// made of its commonest words.
const (
	vague      = 1
	common     = 2
	rare       = 4
	identifier = 8
)

var weights = sync.OnceValue(func() map[string]int {
	all := map[string]int{}
	for weight, list := range map[int]string{
		0: `id prefer using always ever every instead rather whenever wherever everywhere since remember forget forgot told said
			repo repository codebase mind beside under onto via across between within time`,
		vague: `add make keep put get go run write change create call take give look see try work start set new more one ones two same other good
			right wrong old code file project stick touch leave think mean know ask say fix help directly straight manually actually maybe before after
			py js ts tsx rs md src`,
		common: `test commit push branch pr error function method name check build update remove delete edit read issue bug case line
			value data message command script pass fail first last next existing type user feature small simple short main review
			module package folder directory handle return move open close continue plan approach version field output step`,
	} {
		for word := range strings.FieldsSeq(list) {
			all[terms.Stem(word)] = weight
		}
	}
	return all
})

var spelling = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("'", "", "’", "", "instead of", "not", "Instead of", "not", "rather than", "not", "—", ", ",
		"modify ", "edit ", "modifying ", "edit ", "folder", "directory")
})

// gistOf reads a sentence clause by clause. A negation holds to the end of its
// clause, or until a word turns it.
func gistOf(text string) gist {
	var g gist
	now, negated, prefers := wanted, false, false
	ousts, clause := false, 0 // a verb that "out" would turn, and where it stands
	listed := -1              // where what may be more of a negated list begins
	for token := range strings.FieldsSeq(spelling().Replace(text)) {
		switch word := strings.ToLower(strings.Trim(token, `,.;:!?()"*_`)); word {
		case "not", "dont", "never", "avoid", "stop", "shouldnt", "mustnt", "doesnt", "nor", "no", "quit", "drop", "omit", "skip", "rid", "dislike", "hate":
			now, negated = unwanted, true
		case "without":
			if now = unwanted; negated { // "never push without asking"
				now = wanted
			}
		case "or":
			if listed >= 0 { // "don't use npm, yarn or bun"
				g[listed:].set(unwanted)
				now, negated, listed = unwanted, true, -1
			}
		case "use":
			listed = -1
		case "but", "always", "only", "forget":
			now, negated, listed = wanted, false, -1
		case "out": // "keep emojis out of it"
			if ousts {
				g[clause:].set(unwanted)
				now = setting
			}
		case "keep", "leave", "take":
			g, ousts, clause = g.with(word, now), !negated, len(g)
		case "prefer":
			prefers = true
		case "over":
			if prefers {
				now = unwanted
			}
		case "for", "in", "on", "when", "if", "unless", "inside", "because", "that", "which", "it":
			now = setting
		case "before", "after":
			now = setting
			g = g.with(word, now)
		default:
			g = g.with(token, now)
		}
		if endsClause(token) && !strings.HasSuffix(token, ":") || strings.EqualFold(token, "no:") {
			if !strings.HasSuffix(token, ",") || len(g) == 0 {
				listed = -1
			} else if negated {
				listed = len(g)
			}
			now, negated, ousts = wanted, false, false
		}
	}
	slices.SortStableFunc(g, func(a, b point) int { return strings.Compare(a.term, b.term) })
	return slices.CompactFunc(g, func(a, b point) bool { return a.term == b.term })
}

func endsClause(token string) bool {
	return token == "-" || token == "->" || strings.ContainsAny(token[len(token)-1:], ",.;:!?")
}

// with adds the words of a token, such as "console.log".
func (g gist) with(token string, s stance) gist {
	for _, word := range terms.Words(token) {
		found := terms.Of(word)
		if first, _ := utf8.DecodeRuneInString(word); !terms.Unspaced(first) {
			found = found[:min(len(found), 1)]
		}
		for _, term := range found {
			weight := weigh(word, term)
			if weight == 0 && strings.HasPrefix(token, "`"+word+"`") {
				weight = rare // code, such as `any`
			}
			if weight > 0 {
				g = append(g, point{term, weight, s})
			}
		}
	}
	return g
}

func weigh(word, term string) int {
	if len(terms.Parts(word)) > 1 || strings.ContainsFunc(word, unicode.IsDigit) {
		return identifier
	}
	if weight, known := weights()[term]; known {
		return weight
	}
	if prose.IsFiller(strings.ToLower(word)) || prose.IsFiller(term) {
		return 0
	}
	return rare
}

// set gives all of g one stance.
func (g gist) set(s stance) {
	for i := range g {
		g[i].stance = s
	}
}

func (g gist) weight() (sum int) {
	for _, p := range g {
		sum += p.weight
	}
	return sum
}
