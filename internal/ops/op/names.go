package op

import (
	"slices"
	"strings"
	"unicode"
)

// A synonym is one argument under several names, all of which are accepted.
// Commands and the lean tool list show the common name. The full tool list shows
// the declared one, which clients rely on.
type synonym struct {
	common   string
	declared []string
	guessed  []string // an argument that is declared under such a name means something else
}

func synonyms() []synonym {
	return []synonym{
		{"limit", []string{"max_results", "max_messages", "max_hits", "max_candidates", "max_suggestions", "top"}, nil},
		{"source", []string{"sources"}, []string{"agent", "agents"}},
		{"project", []string{"project_path"}, []string{"path"}},
		{"days_back", nil, []string{"days"}},
		{"session_id", nil, []string{"id"}},
		{"candidate_id", nil, []string{"id"}},
	}
}

// CommonName returns the name that the argument has in every operation.
func (p Param) CommonName() string {
	for _, s := range synonyms() {
		if hasName(p.Name, s.declared...) {
			return s.common
		}
	}
	return p.Name
}

// Lookup returns the argument that a caller means by a name: its own, in any
// letter case and with or without dashes, or else a synonym.
func (in *Input) Lookup(name string) (Param, bool) {
	i := slices.IndexFunc(in.params, func(p Param) bool { return hasName(name, p.Name) })
	for _, s := range synonyms() {
		if i < 0 && hasName(name, slices.Concat([]string{s.common}, s.declared, s.guessed)...) {
			i = slices.IndexFunc(in.params, func(p Param) bool { return hasName(p.CommonName(), s.common) })
		}
	}
	if i < 0 {
		return Param{}, false
	}
	return in.params[i], true
}

func hasName(name string, names ...string) bool {
	name = squeeze(name)
	return slices.ContainsFunc(names, func(other string) bool { return squeeze(other) == name })
}

// squeeze makes max_results, max-results and maxResults equal.
func squeeze(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
