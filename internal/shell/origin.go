package shell

import (
	"slices"
	"strings"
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

// Branch returns the branch to which a run of the script switched the repository in
// which it was started, if the output says so.
func (s *Script) Branch(output string) (branch string) {
	switches := func(c *Command) bool { return c.Signature == "git switch" || c.Signature == "git checkout" }
	if !s.any(switches) || s.any(func(c *Command) bool { return switches(c) && c.dir != "" }) {
		return ""
	}
	for line := range strings.Lines(output) {
		if _, quoted, found := strings.Cut(line, " branch '"); found && strings.HasPrefix(line, "Switched to ") {
			branch = strings.TrimSuffix(strings.TrimSpace(quoted), "'")
		}
	}
	return branch
}
