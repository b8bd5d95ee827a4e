package instructions

import "strings"

// Prose returns the lines of a Markdown text, with code blocks and comments
// blanked. So is a block that we manage under a name, such as setup's: it tells
// agents about this program, and is none of the user's instructions.
func Prose(text string) []string {
	lines := strings.Split(text, "\n")
	closer := "" // what ends the part that is being skipped
	for i, line := range lines {
		if closer == "" {
			lines[i], closer = opening(line)
			continue
		}
		lines[i] = ""
		if isComment := strings.HasSuffix(closer, "-->"); isComment && strings.Contains(line, closer) || strings.HasPrefix(strings.TrimSpace(line), closer) {
			closer = ""
		}
	}
	return lines
}

// opening returns what is prose in a line, and the end of what the line opens.
func opening(line string) (prose, closer string) {
	text := strings.TrimSpace(line)
	for _, mark := range []string{"`", "~"} {
		rest := strings.TrimLeft(text, mark)
		if fence := text[:len(text)-len(rest)]; len(fence) >= len("```") && !strings.Contains(rest, mark) {
			return "", fence
		}
	}
	if name, found := strings.CutPrefix(text, "<!-- agent-history:"); found && strings.HasSuffix(name, ":begin -->") {
		return "", strings.TrimSuffix(text, "begin -->") + "end -->"
	}
	before, comment, found := strings.Cut(line, "<!--")
	if !found || strings.Count(before, "`")%2 == 1 {
		return line, ""
	}
	if _, after, closed := strings.Cut(comment, "-->"); closed {
		return before + after, ""
	}
	return before, "-->"
}
