package skills

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// nameFor says what j does: in the words of its requests, or else of its commands.
func (j *job) nameFor(parts []part) string {
	var words []string
	if j.ordered {
		words = j.askedName()
	}
	if len(words) < 2 {
		for _, w := range commandName(parts) {
			words = appendNew(words, w)
		}
	}
	for len(strings.Join(words, "-")) > longestName {
		words = words[:len(words)-1]
	}
	return cmp.Or(strings.Join(words, "-"), j.id)
}

// askedName is the commonest verb of the asks, and the words that most of them have
// beside it, in the order in which they do.
func (j *job) askedName() []string {
	const mostNouns, compound, apart = 3, 0.4, 0.7 // shares of the asks
	counts, spellings := map[string]int{}, map[string]map[string]int{}
	for _, a := range j.asks {
		for _, w := range a.words {
			if spellings[w.stem] == nil {
				spellings[w.stem] = map[string]int{}
			}
			spellings[w.stem][w.text]++
			if w.text != a.verb || a.opensWithNoun() {
				counts[w.stem]++
			}
		}
	}
	verb := j.verb()
	delete(counts, stemOf(verb))
	var nouns []string
	for i, stem := range ranked(counts) {
		share := ratio(counts[stem], len(j.asks))
		if i < mostNouns && counts[stem] > 1 && (i == 0 || share >= apart || i == 1 && share >= compound && j.joins(stem, nouns[0])) {
			nouns = append(nouns, stem)
		}
	}
	slices.SortStableFunc(nouns, j.precedence)
	words := []string{verb}
	if stemOf(verb) == stemOf("reply") && verb != "answer" && len(nouns) > 0 {
		words = append(words, "to")
	}
	for _, stem := range nouns {
		if stem == "fail" && verb == "fix" {
			words = slices.Insert(words, 1, "failing")
		} else {
			words = append(words, ranked(spellings[stem])[0])
		}
	}
	if words[len(words)-1] == "failing" {
		words = append(words, "checks")
	}
	return slices.DeleteFunc(words, func(w string) bool { return !validName(w) })
}

// verb returns the commonest verb of the asks.
func (j *job) verb() string {
	verbs := map[string]int{}
	for _, a := range j.asks {
		if a.verb == "" || a.opensWithNoun() {
			continue
		}
		if verbs[a.verb]++; a == a.asks[0] { // what a request opens with is its point
			verbs[a.verb]++
		}
	}
	if len(verbs) > 1 {
		delete(verbs, "check") // it is said of any job that begins with looking
	}
	return append(ranked(verbs), "fix")[0]
}

// opensWithNoun recognises "merge conflicts" and "review comments".
func (a *ask) opensWithNoun() bool {
	return len(a.words) > 1 && among("merge review", a.verb) && among("conflict conflicts comment comments feedback", a.words[1].text)
}

func (a *ask) at(stem string) int {
	return slices.IndexFunc(a.words, func(w word) bool { return w.stem == stem })
}

// joins reports whether people write two words side by side, as in "release notes".
func (j *job) joins(a, b string) bool {
	return slices.ContainsFunc(j.asks, func(said *ask) bool {
		first, second := min(said.at(a), said.at(b)), max(said.at(a), said.at(b))
		return first >= 0 && strings.Contains(strings.ToLower(said.text), said.words[first].text+" "+said.words[second].text)
	})
}

// precedence is negative if people say a before b.
func (j *job) precedence(a, b string) (sum int) {
	for _, said := range j.asks {
		if said.at(a) >= 0 && said.at(b) >= 0 {
			sum += cmp.Compare(said.at(a), said.at(b))
		}
	}
	return sum
}

// commandName joins the first and the last of the parts that tell most.
func commandName(parts []part) []string {
	const filler = "npm pnpm yarn bun mise make just task run exec python node api x repos server"
	parts = slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return p.role < act || p.edits() })
	if len(parts) == 0 {
		return nil
	}
	var words []string
	for _, p := range []part{parts[0], parts[len(parts)-1]} {
		name := p.name
		if ext := path.Ext(name); ext != "" && !strings.Contains(ext, " ") {
			name = strings.TrimSuffix(path.Base(name), ext) // a script
		}
		own := slices.DeleteFunc(nameWords(name), func(w string) bool { return len(w) == 1 || among(filler, w) || !validName(w) })
		words = append(words, own[:min(len(own), 3)]...)
	}
	return words
}

// titleOf turns a name into a heading.
func titleOf(name string) string {
	words := strings.Split(name, "-")
	for i, w := range words {
		if among("pr mr ci api db sql ui url aws e2e", w) {
			words[i] = strings.ToUpper(w)
		}
	}
	return capitalised(strings.Join(words, " "))
}
