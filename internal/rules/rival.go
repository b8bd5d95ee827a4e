package rules

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/agent-history/agent-history/internal/text/prose"
)

// A choice is a matter in which a project takes one option.
type choice struct {
	options gist
	topic   gist // words for the matter itself, which limit no rule to a place
	loose   bool // the options have other senses, so the topic must be named: "a single commit"
}

var choices = sync.OnceValue(func() (all []choice) {
	for _, row := range [][2]string{
		{"npm pnpm yarn bun", "packages dependencies installing scripts manager management"},
		{"pip uv poetry pipenv conda", "packages dependencies installing environments manager management python"},
		{"tabs spaces", "indent indentation indenting"},
		{"single double", "quotes strings literals"},
		{"jest vitest mocha jasmine", "unit tests testing"},
		{"pytest unittest", "unit tests testing python"},
		{"playwright cypress selenium", "e2e browser tests testing"},
		{"prettier biome", "formatting"},
		{"maven gradle", "builds building"},
		{"snake_case camelCase PascalCase kebab", "names naming"},
	} {
		all = append(all, choice{gistOf(row[0]), gistOf(row[1]), row[0] == "single double"})
	}
	return all
})

// conflicting returns the places of the statements that cannot be followed together
// with a rule: they say its opposite, or settle the same matter otherwise.
func (d *document) conflicting(rule Statement) []int {
	if places := d.opposing(rule.gist); len(places) > 0 {
		return places
	}
	related := d.rarest(rule.gist, 2) // what differs in one word has one of any two
	var made []choice
	for _, c := range choices() {
		if c.options.overlap(rule.gist).agreed > 0 {
			related, made = append(related, c.options...), append(made, c)
		}
	}
	return slices.DeleteFunc(d.holders(related), func(at int) bool { return !rivals(&rule, &d.said[at], made) })
}

// namePlaces reports whether two headings name different languages or parts of a project.
func namePlaces(a, b string) bool {
	x, y := slices.DeleteFunc(prose.Words(a), notPlace), slices.DeleteFunc(prose.Words(b), notPlace)
	return len(x) > 0 && len(y) > 0 && !slices.ContainsFunc(x, func(word string) bool { return slices.Contains(y, word) })
}

var isPlace = prose.NewList(`python typescript javascript go rust java kotlin ruby php swift sql yaml shell css frontend backend`)

func notPlace(word string) bool { return !isPlace(word) }

// rivals reports whether other takes another option than a rule does, given the choices
// that the rule makes. A short fact counts too: "Package manager: npm".
func rivals(rule, other *Statement, made []choice) bool {
	const factTerms = 5
	if !other.rule && (other.stays || len(other.gist) > factTerms) {
		return false
	}
	divided := slices.ContainsFunc(made, func(c choice) bool { return c.divides(rule.gist, other.gist) })
	return (divided || differInOneWord(rule, other)) && !namePlaces(rule.scope, other.scope)
}

// differInOneWord reports whether two statements are the same but for a number, or for
// what to use for one purpose.
func differInOneWord(rule, other *Statement) bool {
	a, b := rule.gist, other.gist
	if len(a) < 2 || len(a) != len(b) {
		return false
	}
	if o := a.overlap(b); o.terms != len(a)-1 || o.flipped != [2]int{} {
		return false
	}
	x, y := a.without(b), b.without(a)
	numbers := unicode.IsDigit(rune(x[0].term[0])) && unicode.IsDigit(rune(y[0].term[0]))
	tools := x[0].stance == wanted && y[0].stance == wanted && picks(rule) && picks(other)
	return numbers || tools
}

// picks recognises "use Redis for caching".
func picks(s *Statement) bool {
	text := strings.ToLower(s.Text)
	return strings.Contains(text, "use ") && strings.Contains(text, " for ")
}

// divides reports whether a and b each want an option, not the same one, in the same place.
func (c choice) divides(a, b gist) bool {
	taken := func(g gist) gist {
		return slices.DeleteFunc(g.without(g.without(c.options)), func(p point) bool { return p.stance != wanted })
	}
	x, y := taken(a), taken(b)
	if len(x) == 0 || len(y) == 0 || x.overlap(y).terms > 0 {
		return false
	}
	if c.loose {
		return a.overlap(c.topic).terms > 0 && b.overlap(c.topic).terms > 0
	}
	return !a.without(c.topic).placedApart(b.without(c.topic))
}

// without returns the points of g whose terms other lacks.
func (g gist) without(other gist) gist {
	return slices.DeleteFunc(slices.Clone(g), func(p point) bool {
		_, found := other.find(p.term)
		return found
	})
}
