package memory_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/lang"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
)

var (
	shop = project.Project{Key: "example.com/acme/shop", Name: "shop", Root: "/src/shop", Main: "/src/shop"}
	blog = project.Project{Key: "/src/blog", Name: "blog", Root: "/src/blog", Main: "/src/blog"}
)

// A bench is a store in a fresh folder, with a clock that only the test moves.
type bench struct {
	*memory.Store
	t   *testing.T
	dir string
	now time.Time
}

func newBench(t *testing.T) *bench {
	t.Helper()
	b := &bench{t: t, dir: filepath.Join(t.TempDir(), "our home?"), now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
	b.Store = memory.Open(memory.Options{Dir: b.dir, Now: func() time.Time { return b.now }})
	t.Cleanup(func() { check(t, b.Close()) })
	return b
}

func (b *bench) handoff(p project.Project, summary, base string) memory.Revision {
	b.t.Helper()
	return must(b.SaveHandoff(b.t.Context(), p, memory.Handoff{Summary: summary, BasedOn: base}))
}

func (b *bench) latest(p project.Project) string {
	if h := must(b.LatestHandoff(b.t.Context(), p)); h != nil {
		return h.Summary
	}
	return ""
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func refused(t *testing.T, err error, kind fail.Kind, mention string) {
	t.Helper()
	if err == nil || fail.KindOf(err) != kind || !strings.Contains(err.Error(), mention) {
		t.Errorf("got %v (kind %d), want kind %d mentioning %q", err, fail.KindOf(err), kind, mention)
	}
}

func missed(r memory.Revision) (summaries []string) {
	for _, h := range r.Missed {
		summaries = append(summaries, h.Summary)
	}
	return summaries
}

func TestDivergence(t *testing.T) {
	b := newBench(t)
	base := b.handoff(shop, "base", memory.NoBase)
	first := b.handoff(shop, "first", base.ShortID())
	b.handoff(blog, "elsewhere", "")
	must(b.SaveAutosave(t.Context(), shop, memory.Autosave{Meta: memory.Meta{Session: "s1"}, Text: "automatic"}))
	second := b.handoff(shop, "second", first.ID)
	late := b.handoff(shop, "late", base.ID)

	equal(t, []bool{base.Diverged, first.Diverged, second.Diverged, late.Diverged}, []bool{false, false, false, true})
	equal(t, missed(late), []string{"second", "first"})
	equal(t, must(b.Handoffs(t.Context(), shop, 0)), []memory.Revision{late, second, first, base})
	equal(t, missed(b.handoff(blog, "thought it was the first", memory.NoBase)), []string{"elsewhere"})
	equal(t, b.handoff(shop, "base unknown", "").Diverged, false)
}

func TestLastSaveIsLatestWhenTheClockGoesBack(t *testing.T) {
	b := newBench(t)
	b.handoff(shop, "before", "")
	b.now = b.now.Add(-time.Hour)
	b.handoff(shop, "after", "")
	equal(t, b.latest(shop), "after")
}

func TestHandoffFromFileKeepsItsDateAndIsSavedOnce(t *testing.T) {
	b := newBench(t)
	b.handoff(shop, "written", "")
	h := memory.Handoff{Meta: memory.Meta{ID: memory.IDOf("text"), Saved: b.now.Add(-time.Hour), File: "HANDOFF.md"}, Summary: "from a file"}
	must(b.SaveHandoff(t.Context(), shop, h))
	must(b.SaveHandoff(t.Context(), shop, h))
	equal(t, len(must(b.Handoffs(t.Context(), shop, 0))), 2)
	equal(t, b.latest(shop), "written")
}

func TestRepositoryKeepsItsMemoryWhenItGetsARemote(t *testing.T) {
	b := newBench(t)
	b.handoff(blog, "before the first push", "")
	pushed := blog
	pushed.Key = "example.com/acme/blog"
	equal(t, b.latest(pushed), "before the first push")
}

func TestRestore(t *testing.T) {
	b := newBench(t)
	good := must(b.SaveHandoff(t.Context(), shop, memory.Handoff{Meta: memory.Meta{Commit: "abc123"}, Summary: "good"}))
	b.handoff(shop, "bad", "")
	restored := must(b.Restore(t.Context(), shop, good.ShortID(), memory.Person))
	equal(t, []string{b.latest(shop), restored.RestoredFrom, restored.Commit}, []string{"good", good.ID, "abc123"})
	equal(t, len(must(b.Handoffs(t.Context(), shop, 0))), 3)

	_, err := b.Restore(t.Context(), blog, good.ID, memory.Person)
	refused(t, err, fail.NotFound, good.ID)
}

func TestAmbiguousPrefix(t *testing.T) {
	b := newBench(t)
	for _, id := range []string{"ab01", "ab02"} {
		must(b.SaveHandoff(t.Context(), shop, memory.Handoff{Meta: memory.Meta{ID: id}, Summary: id}))
	}
	_, err := b.Handoff(t.Context(), shop, "ab")
	refused(t, err, fail.Ambiguous, `"ab"`)
}

func TestBadHandoffIsRefusedByName(t *testing.T) {
	b := newBench(t)
	for mention, h := range map[string]memory.Handoff{
		"summary is empty":                       {Summary: " \n"},
		"summary is over the limit of 16 KiB":    {Summary: strings.Repeat("x", memory.MaxField+1)},
		"stack is over the limit":                {Summary: "s", Stack: strings.Repeat("é", memory.MaxField/2+1)},
		"next_actions has a control character":   {Summary: "s", NextActions: "a\x1b[2Jb"},
		"summary has a control character (U+009": {Summary: "a\u009bb"},
		"summary is not valid UTF-8":             {Summary: "a\xffb"},
		"agent has a control character":          {Summary: "s", Meta: memory.Meta{Agent: "a\x00"}},
	} {
		_, err := b.SaveHandoff(t.Context(), shop, h)
		refused(t, err, fail.Usage, mention)
	}
	_, err := b.SaveHandoff(t.Context(), shop, memory.Handoff{Summary: "s", BasedOn: "abc"})
	refused(t, err, fail.NotFound, "based_on")
	if _, err := os.Stat(b.dir); err == nil {
		t.Error("refused saves created the store")
	}
	equal(t, b.handoff(shop, "one\r\n\ttwo\r\n", "").Summary, "one\n\ttwo")
	equal(t, len(b.handoff(shop, strings.Repeat("x", memory.MaxField), "").Summary), memory.MaxField)
}

func TestWarnings(t *testing.T) {
	good := memory.Handoff{Meta: memory.Meta{Agent: "codex"}, Summary: "Raised the pool timeout", NextActions: "Deploy"}
	equal(t, good.Warnings(lang.English), []string{})
	for mention, spoil := range map[string]func(*memory.Handoff){
		"says little":     func(h *memory.Handoff) { h.Summary = "Made some changes, all done." },
		"no next actions": func(h *memory.Handoff) { h.NextActions = "" },
		"stack is over":   func(h *memory.Handoff) { h.Stack = strings.Repeat("x", 5000) },
		"no agent name":   func(h *memory.Handoff) { h.Agent = "" },
	} {
		h := good
		spoil(&h)
		if got := h.Warnings(lang.English); len(got) != 1 || !strings.Contains(got[0], mention) {
			t.Errorf("got %q, want one warning with %q", got, mention)
		}
	}
}

func TestAgentName(t *testing.T) {
	for want, spellings := range map[string][]string{
		"claude":         {"Claude", "claude-code", "Claude Code", "ClaudeCode", "claude_code/2.1"},
		"claude-desktop": {"Claude Desktop", "claude-ai"},
		"codex":          {"codex-mcp-client", "OpenAI Codex"},
		"gemini":         {"gemini-cli-mcp-client"},
		"opencode":       {"OpenCode", "open-code"},
		"copilot":        {"GitHub Copilot"},
		"my-bot":         {" My  Bot "},
		"unknown":        {"", "?"},
	} {
		for _, s := range append(spellings, want) {
			equal(t, memory.AgentName(s), want)
		}
	}
}
