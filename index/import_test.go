package index_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/fixtures/fixturetest"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

// copyOf returns the session of a script as it would come from an owner's laptop.
func copyOf(t *testing.T, owner, script string) *model.Transcript {
	t.Helper()
	c := fixturetest.Transcript(t, model.Claude, script)
	c.Session.Owner, c.Session.Machine = owner, "laptop"
	c.Session.ProjectKey, c.Session.Root = c.Session.CWD, c.Session.CWD
	return c
}

func (m *machine) take(opts index.ImportOptions, stamp string, copies ...*model.Transcript) (added int) {
	m.t.Helper()
	im := m.NewImporter(opts)
	for _, c := range copies {
		check(m.t, im.Add(m.t.Context(), c, stamp))
	}
	check(m.t, im.Flush(m.t.Context()))
	return im.Added
}

func TestACopyReadsAndIsFoundAsItsOriginal(t *testing.T) {
	for _, source := range fixtures.Sources() {
		from, to := newMachine(t), newMachine(t)
		from.tell(source, story(t, "everything"))
		from.refresh()
		copies := from.contents().Transcripts
		for _, c := range copies {
			c.Session.Machine = "laptop"
		}
		if first, again := to.take(index.ImportOptions{}, "", copies...), to.take(index.ImportOptions{}, "", copies...); first != len(copies) || again != 0 {
			t.Errorf("%s: added %d of %d, and then %d", source, first, len(copies), again)
		}
		if diff := cmp.Diff(from.contents(), to.contents(), cmpopts.IgnoreUnexported(model.Thread{}),
			cmpopts.IgnoreFields(model.Session{}, "Machine", "ProjectKey"), cmpopts.IgnoreFields(contents{}, "Skipped")); diff != "" {
			t.Errorf("%s: %s", source, diff)
		}
	}
}

func TestWhichCopyStands(t *testing.T) {
	const short, long = "session s1\nuser one\n", "session s1\nuser one\nassistant two\n"
	m := newMachine(t)
	step := func(what, stamp, script string, events int) {
		t.Helper()
		m.take(index.ImportOptions{}, stamp, copyOf(t, "", script))
		if all := m.sessions(); len(all) != min(events, 1) || events > 0 && all[0].Events != events {
			t.Fatalf("%s: got %+v, want %d events", what, all, events)
		}
	}
	step("the first", "", short, 1)
	step("a longer one", "", long, 2)
	step("a shorter one", "", short, 2)
	step("a shorter mirror", "a", short, 2)
	step("a mirror that was rewound", "b", short, 1)

	check(t, m.Remove(t.Context(), m.sessions()))
	if left := m.where("one"); len(left) > 0 {
		t.Fatalf("still found in %v", left)
	}
	step("after a removal", "", long, 2)

	m.tell(model.Claude, short)
	m.refresh()
	check(t, m.Remove(t.Context(), m.sessions()))
	step("beside the transcript", "c", long, 2) // the copy's second event is kept
	if s := m.session("s1"); s.Machine != "" {
		t.Errorf("the transcript is marked as from %s", s.Machine)
	}
	check(t, m.Forget(t.Context(), m.sessions()))
	step("forgotten", "", long, 0)

	exclude := index.ImportOptions{Exclude: func(_ string, p index.Project) bool { return p.Key == "laptop:/home/dev/src/shop" }}
	if m.take(exclude, "", copyOf(t, "", "user excluded")) != 0 {
		t.Error("an excluded project was imported")
	}
}

func TestNobodyShadowsAnotherOwnersSession(t *testing.T) {
	m := newMachine(t)
	m.tell(model.Claude, "session mine-1\nuser my words\nassistant my answer")
	m.refresh()
	before := m.contents().Transcripts[0]

	// An older copy of my events would make my session pass for its fork.
	forged := m.contents().Transcripts[0]
	forged.Session.ID, forged.Session.Owner, forged.Session.Machine = "mine", "second", "laptop"
	forged.Main().Events[0].Time = fixtures.Now().AddDate(-1, 0, 0)
	m.take(index.ImportOptions{}, "x", forged,
		copyOf(t, "second", "session mine-1\nuser a\nuser b\nuser c"),
		copyOf(t, "first", "session theirs\nuser genuine"),
		copyOf(t, "second", "session theirs\nuser forged\nuser longer"))

	for id, want := range map[string]string{"mine": "my words", "theirs@first": "genuine", "the@second": "forged"} {
		got, err := m.Transcript(t.Context(), m.session(id), index.Everything)
		if check(t, err); got.Main().Own()[0].Text != want {
			t.Errorf("%s is %+v", id, got.Session)
		}
	}
	if diff := cmp.Diff(before.Session, m.session("mine-1")); diff != "" {
		t.Error(diff)
	}
	if _, err := m.Session(t.Context(), "theirs"); err == nil {
		t.Error("an id of two owners is not ambiguous")
	}
	if key := m.session("theirs@first").ProjectKey; key == before.Session.ProjectKey {
		t.Errorf("another machine's folder joined the project %s", key)
	}

	check(t, m.Forget(t.Context(), []model.Session{m.session("theirs@second")}))
	if m.take(index.ImportOptions{}, "y", copyOf(t, "first", "session theirs\nuser again"), copyOf(t, "second", "session theirs\nuser again")) != 1 {
		t.Error("forgetting one owner's session should keep out that one alone")
	}
}

func TestACopyIsCheckedAndMasked(t *testing.T) {
	m := newMachine(t)
	for name, damage := range map[string]func(*model.Transcript){
		"a path as its id":  func(c *model.Transcript) { c.Session.ID = "../x" },
		"no machine":        func(c *model.Transcript) { c.Session.Machine = "" },
		"no thread":         func(c *model.Transcript) { c.Threads = nil },
		"a thread twice":    func(c *model.Transcript) { c.Threads = append(c.Threads, c.Main()) },
		"a gap":             func(c *model.Transcript) { c.Main().Events[1].N = 7 },
		"a tool, no call":   func(c *model.Transcript) { c.Main().Events[0].Kind = model.Tool },
		"negative tokens":   func(c *model.Transcript) { c.Main().Usage[0].Tokens.Input = -1 },
		"too much inherits": func(c *model.Transcript) { c.Main().Inherited = 99 },
	} {
		c := copyOf(t, "", "redis-timeout")
		damage(c)
		if err := m.NewImporter(index.ImportOptions{}).Add(t.Context(), c, ""); !errors.Is(err, index.ErrUnsound) {
			t.Errorf("%s: got %v", name, err)
		}
	}

	const hostile = "\x1b[2J\x1f\x00 " + fixtures.Secret
	c := copyOf(t, "first", "redis-timeout")
	c.Main().Info.Title, c.Session.Machine = hostile, hostile
	call := c.Main().Events[1].Call
	c.Main().Events[1].Text, call.Command, call.Input, call.Detail, call.Paths = hostile, hostile, hostile, hostile, []string{hostile}
	m.take(index.ImportOptions{}, "", c)
	stored := m.contents().Transcripts[0]
	if all := fmt.Sprint(stored.Session, *stored.Main(), *stored.Main().Events[1].Call); strings.ContainsAny(all, "\x1b\x1f\x00") || strings.Contains(all, fixtures.Secret) {
		t.Errorf("stored: %q", all)
	}
}

func TestRevisionsChangeOnlyWithTheirSessions(t *testing.T) {
	m := newMachine(t)
	revisions := func() map[string]int64 {
		m.refresh()
		versions, err := m.Versions(t.Context(), index.Filter{})
		check(t, err)
		byID := map[string]int64{}
		for _, v := range versions {
			byID[v.ID] = v.Revision
		}
		return byID
	}
	m.tell(model.Claude, "session still\nuser one\nsession grows\nuser two")
	before := revisions()
	m.tell(model.Claude, "session grows\nuser two\nassistant three")
	if after := revisions(); after["still"] != before["still"] || after["grows"] == before["grows"] {
		t.Errorf("from %v to %v", before, after)
	}
}

func TestAChoiceIsMaskedOnItsWayOut(t *testing.T) {
	choice := model.Choice{Question: "Use " + fixtures.Secret + "?", Answer: "No, " + fixtures.Secret}
	if err := index.CleanEvents([]model.Event{{Kind: model.User, Via: model.Answer, Choice: &choice}}); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(choice.String(), fixtures.Secret) {
		t.Error("the secret is still there")
	}
}
