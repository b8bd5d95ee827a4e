package search_test

import (
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/search"
)

func TestGraphWidens(t *testing.T) {
	ix := indexed(t, `
		session fixer
		start -9d
		user The suite is red.
		run go test ./cache
		  cache/pool.go:9:1: panic: semaphore exhausted
		exit 1
		edit cache/pool.go
		  +size = 16
		run go test ./cache
		user Mention the mascot in the changelog.
		edit CHANGELOG.md
		  +otter

		session neighbour
		user Let more workers share the staging server.
		edit cache/pool.go
		  +size = 64

		session declined
		user Make it smaller.
		edit cache/pool.go
		  +size = 1
		reject

		session release
		user Cut a release.
		edit CHANGELOG.md
		  +1.1

		session stranger
		cwd /home/dev/src/ledger
		user Tune it.
		edit cache/pool.go
		  +size = 2`)
	const query = "semaphore exhausted"
	for _, tt := range []struct {
		name string
		req  search.Request
		want string
	}{
		{"by the file that fixed an error", search.Request{Query: query}, "fixer neighbour"},
		{"by the file that a request changed", search.Request{Query: "mascot"}, "fixer release"},
		{"turned off", search.Request{Query: query, Off: []search.Signal{search.Graph}}, "fixer"},
		{"no room", search.Request{Query: query, Max: 1}, "fixer"},
		{"ruled out", search.Request{Query: query, Not: []string{"staging"}}, "fixer"},
		{"a phrase", search.Request{Query: `"` + query + `"`}, "fixer"},
		{"a partial match", search.Request{Query: query + " zeppelin"}, "fixer"},
	} {
		if got := ids(run(t, ix, tt.req)); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
	text := terminal.Render(terminal.Options{}, run(t, ix, search.Request{Query: query}).WriteText)
	if !strings.Contains(text, "not by the words: fixer fixed the error") || !strings.Contains(text, "more workers") {
		t.Errorf("the reply does not say why:\n%s", text)
	}
}
