package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Origin returns the address of the remote "origin", if a run of the script
// printed it for the repository in which the script was started.
func (s *Script) Origin(output string) string {
	asked := false
	for _, c := range s.Commands() {
		if len(c.Words) < 2 || c.Words[0] != "git" {
			continue
		}
		if c.dir != "" || strings.HasPrefix(c.Words[1], "-") || c.Words[1] == "clone" || c.Words[1] == "submodule" {
			return "" // perhaps another repository
		}
		if slices.Contains([]string{"push", "pull", "fetch", "remote"}, c.Words[1]) {
			operands := slices.DeleteFunc(slices.Clone(c.Words[2:]), func(w string) bool { return strings.HasPrefix(w, "-") && w != "--all" })
			if len(operands) > 0 && operands[0] != "origin" {
				return ""
			}
			asked = true
		}
	}
	if !asked {
		return ""
	}
	for line := range strings.Lines(output) {
		switch words := strings.Fields(line); {
		case len(words) == 2 && (words[0] == "To" || words[0] == "From"), len(words) == 3 && words[0] == "origin" && words[2] == "(fetch)":
			return words[1]
		}
	}
	return ""
}

// Branch returns the last branch that a run's output shows to be checked out in the
// repository in which the script was started, or "".
func (s *Script) Branch(output string) (branch string) {
	const telling set = "switch checkout status commit"
	tells := func(c *Command) bool { return c.tool == "git" && telling.has(c.verb) }
	elsewhere := func(c *Command) bool {
		return tells(c) && (c.dir != "" || set("ssh docker kubectl").hasAny(c.Wrappers))
	}
	if !s.any(tells) || s.any(elsewhere) {
		return ""
	}
	quotes := s.quotes() // a file that is printed may have any line
	for line := range strings.Lines(output) {
		if !startsWithAny(line, "Switched to ", "On branch ", "## ", "[") {
			continue
		}
		if m := branchLine().FindStringSubmatch(line); m != nil && (!quotes || m[1] != "") {
			branch = strings.Join(m[1:], "")
		}
	}
	return branch
}

// branchLine matches what git switch, git status in both its forms and git commit say.
var branchLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:Switched to .*branch '(\S+)'|On branch (\S+)\s*$|## (\S+?)\.\.\.\S+|\[(\S+) [0-9a-f]{7,}\] )`)
})
