package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// manual returns the text of each page, by its path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("../../../docs/*.md") // the pattern is valid
	pages := map[string]string{}
	for _, path := range append(paths, filepath.Clean("../../../README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

func TestManualNamesRealCommandsAndFlags(t *testing.T) {
	examples := regexp.MustCompile("(?m)(?:^|^\\$ |\\| |`)agent-history ([a-z](?:\"[^\"\n]*\"|'[^'\n]*'|[^`|#<>;&\n])*)")
	words := regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
	for path, text := range manual(t) {
		code := regexp.MustCompile("(?s)```.*?```|`[^`]*`").FindAllString(text, -1)
		for _, example := range examples.FindAllStringSubmatch(strings.Join(code, "\n"), -1) {
			if err := parse(t, words.FindAllString(strings.TrimPrefix(example[1], "demo "), -1)); err != nil {
				t.Errorf("%s: %s: %v", path, example[1], err)
			}
		}
	}
}

func TestManualHasNoBrokenLinkOrLostPage(t *testing.T) {
	links := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	pages, readme := manual(t), filepath.Clean("../../../README.md")
	for path, text := range pages {
		if path != readme && !strings.Contains(pages[readme], "(docs/"+filepath.Base(path)) {
			t.Errorf("the README does not lead to %s", path)
		}
		for _, link := range links.FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			if _, err := os.Stat(target); err != nil || link[2] != "" && !slices.Contains(anchors(pages[target]), link[2]) {
				t.Errorf("%s: %s leads nowhere", path, link[0])
			}
		}
	}
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(text string) (names []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(text, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}
