package claim

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/text/markdown"
	"github.com/agent-history/agent-history/internal/text/prose"
)

// Split returns the statements of a text: its list items and sentences, each on
// one line and without a bullet or a mark. Code blocks state nothing.
func Split(text string) []string {
	var statements []string
	for _, block := range markdown.Blocks(text) {
		if block.Kind == markdown.Heading || strings.HasSuffix(strings.TrimRight(block.Text, "*"), ":") {
			continue
		}
		for _, statement := range prose.Statements(unmarked(block.Text)) {
			statements = append(statements, unmarked(strings.TrimSuffix(statement, ";")))
		}
	}
	return slices.DeleteFunc(statements, func(s string) bool { return s == "" })
}

// Items returns the blocks of a text without bullets and marks.
func Items(text string) []string {
	var items []string
	for _, block := range markdown.Blocks(text) {
		if block.Kind == markdown.Heading {
			block.Text = strings.TrimSpace(block.Raw)
		}
		if item := unmarked(block.Text); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// unmarked drops a check box and the author's own verdict, at either end.
func unmarked(item string) string {
	for _, box := range []string{"[ ]", "[x]", "[X]"} {
		item = strings.TrimSpace(strings.TrimPrefix(item, box))
	}
	for _, mark := range []string{"[V]", "[v]", "[?]"} {
		for _, form := range []string{"`" + mark + "`", "**" + mark + "**", mark} {
			item = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(item, form), form))
		}
	}
	return item
}
