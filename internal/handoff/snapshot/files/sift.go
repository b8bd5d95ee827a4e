package files

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/text/markdown"
)

func (s section) sifted(sift func(body string) (read, added string)) section {
	s.sift = sift
	return s
}

// siftLines sets apart the code blocks, and the other lines for which isAdded holds.
func siftLines(body string, isAdded func(line string) bool) (read, added string) {
	var ours, theirs strings.Builder
	lines := strings.Split(body, "\n")
	for i, code := range fenced(lines) {
		if code || strings.TrimSpace(lines[i]) != "" && isAdded(lines[i]) {
			theirs.WriteString(lines[i] + "\n")
		} else {
			ours.WriteString(lines[i] + "\n")
		}
	}
	return ours.String(), theirs.String()
}

// siftSettled sets apart the items that are ticked or struck out, with what is indented below them.
func siftSettled(body string) (read, added string) {
	settled, indent := false, 0
	return siftLines(body, func(raw string) bool {
		if line := markdown.Read(raw); !settled || line.Indent() <= indent {
			text := strings.ToLower(strings.TrimLeft(strings.TrimPrefix(line.Text, "[ ]"), "*| "))
			settled = slices.ContainsFunc([]string{"[x]", "~~", "✅", "✓", "✔"}, func(mark string) bool { return strings.HasPrefix(text, mark) })
			indent = line.Indent()
		}
		return settled
	})
}

// siftFields sets apart all but the fields or rows with the given names.
func siftFields(names ...string) func(body string) (read, added string) {
	return func(body string) (read, added string) {
		return siftLines(body, func(line string) bool {
			name, _ := fieldOf(line)
			return !isRule(line) && !isNothing(line) && !slices.ContainsFunc(names, func(ours string) bool { return key(ours) == name })
		})
	}
}

// siftCode sets apart the code blocks of a log, each under its entry's title.
func siftCode(body string) (read, added string) {
	var ours, theirs strings.Builder
	var heading string
	lines := strings.Split(body, "\n")
	for i, code := range fenced(lines) {
		if code {
			theirs.WriteString(heading + lines[i] + "\n")
			heading = ""
			continue
		}
		if title := entryTitle(lines[i]); title != "" {
			heading = "\nFor " + title + ":\n\n"
		}
		ours.WriteString(lines[i] + "\n")
	}
	return ours.String(), theirs.String()
}
