package shell

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
)

// A pattern is one line of the table of runners.
type pattern struct {
	mark
	// needle is a text in every line that matches. Few lines have it, so few
	// patterns are ever compiled.
	needle   string
	pairs    pairSet // the needle's
	compiled func() *regexp.Regexp
}

// A pairSet has a bit for each pair of neighbouring bytes in a text. Many pairs share a
// bit, and still a line's set rules out most needles more quickly than a search for each.
type pairSet [4]uint64

func pairsOf(text string) (set pairSet) {
	for i := 1; i < len(text); i++ {
		bit := 37*text[i-1] + text[i]
		set[bit/64] |= 1 << (bit % 64)
	}
	return set
}

func (s *pairSet) holds(other *pairSet) bool {
	return other[0]&^s[0]|other[1]&^s[1]|other[2]&^s[2]|other[3]&^s[3] == 0
}

// A runnerIndex finds the patterns of the table of runners. Only a reader of outputs pays for it.
type runnerIndex struct {
	byInitial [256][]*pattern // by the first byte of the lines that they match
	anywhere  []*pattern      // those that may start with any byte
}

var runnerTable = sync.OnceValue(func() *runnerIndex {
	x := new(runnerIndex)
	for i := range runners {
		r := &runners[i]
		x.add(r, mark{weight: failedTest}, r.tests)
		x.add(r, mark{weight: summary}, r.exits)
		x.add(r, mark{weight: count}, r.failed)
		x.add(r, mark{weight: diagnostic}, r.findings)
		x.add(r, mark{weight: stated}, r.errors)
		x.add(r, mark{progress: passedAll}, r.passed)
		x.add(r, mark{progress: passedPart}, r.partly)
		x.add(r, mark{progress: beganPart}, r.begun)
	}
	return x
})

func (x *runnerIndex) add(r *runner, m mark, expressions []string) {
	m.runner, m.check = r, r.check
	for _, expression := range expressions {
		p := &pattern{mark: m, compiled: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^(?:" + expression + ")") })}
		var leads bool
		p.needle, leads = needleOf(expression)
		switch p.pairs = pairsOf(p.needle); {
		case leads:
			x.byInitial[p.needle[0]] = append(x.byInitial[p.needle[0]], p)
		case strings.HasPrefix(expression, `\d`):
			for digit := '0'; digit <= '9'; digit++ {
				x.byInitial[digit] = append(x.byInitial[digit], p)
			}
		default:
			x.anywhere = append(x.anywhere, p)
		}
	}
}

// needleOf returns literal text that an expression starts with, or else the longest
// that it requires. Any alternatives must stand in parentheses.
func needleOf(expression string) (needle string, leads bool) {
	// Most start with plain words, and parsing them all would take a millisecond.
	const enough = 4 // bytes
	plain := strings.IndexAny(expression+"$", `\.+*?()|[]{}^$`)
	if plain >= enough && !strings.ContainsAny(expression[plain:min(plain+1, len(expression))], "*?{") {
		return expression[:plain], true
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return "", false // compiling it says why
	}
	for i, part := range sequence(tree) {
		if text := string(part.Rune); part.Op == syntax.OpLiteral && i == 0 {
			return text, true
		} else if part.Op == syntax.OpLiteral && len(text) > len(needle) {
			needle = text
		}
	}
	return needle, false
}

// sequence returns the parts of an expression that match one after the other.
func sequence(tree *syntax.Regexp) []*syntax.Regexp {
	if tree.Op != syntax.OpConcat && tree.Op != syntax.OpCapture {
		return []*syntax.Regexp{tree}
	}
	var all []*syntax.Regexp
	for _, sub := range tree.Sub {
		all = append(all, sequence(sub)...)
	}
	return all
}

// match returns what the table says of a line that is not empty or indented.
func (x *runnerIndex) match(line string) (m mark, ok bool) {
	anywhere := x.anywhere
	if isData := len(line) >= maxLine || line[0] == '"' || line[0] == '{'; isData {
		anywhere = nil
	}
	pairs := pairsOf(line)
	for _, patterns := range [...][]*pattern{x.byInitial[line[0]], anywhere} {
		for _, p := range patterns {
			if !pairs.holds(&p.pairs) || !strings.Contains(line, p.needle) || !p.compiled().MatchString(line) {
				continue
			}
			if m = p.mark; m.weight == failedTest {
				m.test = strings.TrimSpace(p.compiled().FindStringSubmatch(line)[1])
			}
			return m, true
		}
	}
	return mark{}, false
}

var runnersByCommand = sync.OnceValue(func() map[string]*runner {
	byCommand := map[string]*runner{}
	for i := range runners {
		for command := range strings.FieldsSeq(string(runners[i].commands)) {
			byCommand[command] = &runners[i]
		}
	}
	return byCommand
})

// runnerOf returns the table's entry for a program and its subcommand, or nil.
func runnerOf(tool, verb string) *runner {
	tool = strings.ToLower(tool)
	if r := runnersByCommand()[tool+":"+verb]; r != nil {
		return r
	}
	return runnersByCommand()[tool]
}

func (r *runner) is(t trait) bool { return r != nil && r.traits&t != 0 }

// speaks returns the language that r is tied to, if any.
func (r *runner) speaks() string {
	if r == nil {
		return ""
	}
	return r.language
}

// compatible reports whether a and b may be tools of one language.
func compatible(a, b *runner) bool {
	return a.speaks() == "" || b.speaks() == "" || a.language == b.language
}
