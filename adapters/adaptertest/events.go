package adaptertest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

func eventLines(t *model.Thread) []string {
	var lines []string
	for _, e := range t.Events {
		words := []string{strings.TrimSuffix(string(e.Kind)+"/"+string(e.Via), "/")}
		if e.Call != nil {
			words = callWords(e.Call)
		}
		if e.Undone {
			words = append(words, "undone")
		}
		if e.Choice != nil && e.Choice.Written {
			words = append(words, "written")
		}
		if e.Skill != "" {
			words = append(words, "$"+e.Skill)
		}
		if text := strings.TrimSpace(e.Text); text != "" {
			words = append(words, fmt.Sprintf("%q", text))
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func callWords(c *model.Call) []string {
	words := append([]string{string(c.Action), c.Name}, c.Paths...)
	if c.Command != "" {
		words = append(words, "`"+c.Command+"`")
	}
	if c.Detail != "" {
		words = append(words, "("+c.Detail+")")
	}
	words = append(words, string(c.Outcome))
	if c.ExitCode != nil {
		words = append(words, strconv.Itoa(*c.ExitCode))
	}
	if c.Child != "" {
		words = append(words, "->"+c.Child)
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// WantEvents compares a thread's events with the lines of want, less their
// indentation. They tell more of each event than an [Outline] does:
//
//	user/typed $deploy "ship it"
//	shell exec_command `go vet` failed 1 "x.go:3: unreachable code"
func WantEvents(tb testing.TB, t *model.Thread, want string) {
	tb.Helper()
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(want)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	// A want in backquotes has a command in single quotes.
	same := func(want, got string) bool { return want == got || want == strings.ReplaceAll(got, "`", "'") }
	if got := eventLines(t); !slices.EqualFunc(lines, got, same) {
		tb.Errorf("the events are\n%s\n\nwant\n%s", strings.Join(got, "\n"), strings.Join(lines, "\n"))
	}
}

// WantInfo compares what is known of a thread as a whole, and the sum of its tokens.
func WantInfo(tb testing.TB, t *model.Thread, info model.Info, tokens model.Tokens) {
	tb.Helper()
	var sum model.Tokens
	for _, u := range t.Usage {
		sum = sum.Add(u.Tokens)
	}
	if t.Info != info || sum != tokens {
		tb.Errorf("the thread has %+v and %+v, want %+v and %+v", t.Info, sum, info, tokens)
	}
}

// Fuzz checks that any content of the log at name, below the root given to
// open, is read without an error, and the same in two pieces as in one.
func Fuzz(f *testing.F, open func(roots ...string) adapters.Adapter, name string, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed, uint(len(seed)/2))
	}
	f.Fuzz(func(t *testing.T, log string, cut uint) {
		root := t.TempDir()
		a, path := open(root), filepath.Join(root, name)
		// Only whole lines: an object followed by rubbish is valid until the rubbish comes.
		end := strings.LastIndexByte(log[:cut%uint(len(log)+1)], '\n') + 1
		if strings.HasPrefix(log, "\xff\xfe") || strings.HasPrefix(log, "\xfe\xff") {
			t.Skip("UTF-16 is refused")
		}
		Append(t, path, log[:end])
		pieces := Read(t, a)
		Append(t, path, log[end:])
		pieces.Refresh(t, a)
		whole := Read(t, a).Threads()
		if len(whole) == 0 {
			return // a thread that a later line empties stays as it was
		}
		if diff := cmp.Diff(whole, pieces.Threads(), cmpopts.IgnoreUnexported(model.Thread{})); diff != "" {
			t.Errorf("reading in pieces differs (-whole +pieces):\n%s", diff)
		}
	})
}
