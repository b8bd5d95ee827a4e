package instructions

import (
	"strings"

	"github.com/agent-history/agent-history/internal/text/markdown"
)

// Prose returns the lines of a Markdown text, with code blocks and comments
// blanked. So is a block that we manage under a name, such as setup's: it tells
// agents about this program, and is none of the user's instructions.
func Prose(text string) []string {
	var lines []string
	closer := "" // what ends the comment that is being skipped
	for line := range markdown.Lines(text) {
		prose := ""
		switch {
		case closer != "" && strings.Contains(line.Raw, closer):
			closer = ""
		case closer == "" && !line.InCode():
			prose, closer = uncommented(line.Raw)
		}
		lines = append(lines, prose)
	}
	return lines
}

// uncommented returns what is prose in a line, and the end of the comment that it leaves open.
func uncommented(line string) (prose, closer string) {
	text := strings.TrimSpace(line)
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
