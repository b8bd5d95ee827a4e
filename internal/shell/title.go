package shell

import "strings"

// Title returns the subject that c gives to a commit, or the title that it gives
// to a new pull request, if it spells that out.
func (c *Command) Title() string {
	switch c.Signature {
	case "git commit":
		if c.input != "" { // git commit -F - <<EOF
			subject, _, _ := strings.Cut(strings.TrimSpace(c.input), "\n")
			return subject
		}
		return firstLineOfFlag(c.Words, "--message", 'm')
	case "gh pr create", "glab mr create":
		return firstLineOfFlag(c.Words, "--title", 't')
	}
	return ""
}

func firstLineOfFlag(words []string, long string, short byte) string {
	for i, word := range words {
		value, found := strings.CutPrefix(word, long+"=")
		isShort := isFlag(word) && word[1] != '-' && word[len(word)-1] == short // also "-am"
		if (word == long || isShort) && i+1 < len(words) {
			value, found = words[i+1], true
		}
		if !found {
			continue
		}
		line, rest, _ := strings.Cut(value, "\n")
		if startsWithAny(line, "$", "@") { // a variable, or a here-document
			line, _, _ = strings.Cut(rest, "\n")
		}
		return strings.TrimSpace(line)
	}
	return ""
}
