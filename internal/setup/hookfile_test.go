package setup

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/base/jsonedit"
)

// hookFiles draws Claude Code's settings with any mix of other people's hooks and
// the Python tool's.
func hookFiles() *rapid.Generator[[]byte] {
	commands := rapid.SampledFrom([]string{
		"theirs", "other-tool hook session-start", "agent-history hook session-start", "uvx agent-history hook pre-compact",
		"/venv/bin/agent-history hook pre-tool-use", "agent-history hook session-start | tee log",
	})
	group := rapid.Custom(func(t *rapid.T) handler {
		g := handler{Matcher: rapid.SampledFrom([]string{"", "compact", "Read"}).Draw(t, "matcher")}
		for _, command := range rapid.SliceOfN(commands, 1, 3).Draw(t, "commands") {
			g.Hooks = append(g.Hooks, handler{Type: "command", Command: command})
		}
		return g
	})
	events := rapid.SampledFrom([]string{"SessionStart", "PreCompact", "PreToolUse", "Notification"})
	return rapid.Custom(func(t *rapid.T) []byte {
		lists := rapid.MapOf(events, rapid.SliceOfN(group, 0, 3)).Draw(t, "hooks")
		file, _ := json.MarshalIndent(map[string]any{"hooks": lists}, "", " ")
		return file
	})
}

// hooksOf lists each hook of a file with its event and matcher.
func hooksOf(file []byte) (all []string) {
	var lists map[string][]handler
	_, _ = jsonedit.Get(file, []string{"hooks"}, &lists)
	for event, groups := range lists {
		for _, g := range groups {
			for _, h := range g.Hooks {
				all = append(all, event+" "+g.Matcher+" "+h.Command)
			}
		}
	}
	slices.Sort(all)
	return all
}

func TestHooksGoInOnceAndComeOut(t *testing.T) {
	entries := newMachine(t, nil).installer().hookEntries(Clients()[0])
	rapid.Check(t, func(t *rapid.T) {
		before := hookFiles().Draw(t, "file")
		after, err := entries.put(before)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := entries.put(after); err != nil || string(again) != string(after) {
			t.Fatalf("a second put made %s of %s: %v", again, after, err)
		}
		for _, e := range entries.Events[:3] {
			found, _ := entries.find(after, e)
			if wrapped := slices.ContainsFunc(found, isWrapped); !wrapped && (len(found) != 1 || found[0].Matcher != "") {
				t.Fatalf("%s is wired as %+v", e.Name, found)
			}
		}
		if strings.Count(string(after), "theirs") != strings.Count(string(before), "theirs") {
			t.Fatalf("someone's hook is gone: %s", after)
		}
		back, err := entries.take(after, origin{known: true, text: before})
		if err != nil || !slices.Equal(hooksOf(back), hooksOf(before)) {
			t.Fatalf("%s came back as %s: %v", before, back, err)
		}
	})
}
