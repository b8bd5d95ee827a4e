package claude_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/claude"
	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/model"
)

func outlines(threads []*model.Thread) map[string][]string {
	all := make(map[string][]string)
	for _, thread := range threads {
		all[thread.Session+"/"+thread.Subagent] = outline(thread)
	}
	return all
}

func list(t *testing.T, roots ...string) adapters.Listing {
	t.Helper()
	var l adapters.Listing
	claude.New(roots...).List(t.Context(), &l)
	return l
}

func TestStories(t *testing.T) {
	for _, name := range fixtures.Names() {
		t.Run(name, func(t *testing.T) {
			script, err := fixtures.Script(name)
			if err != nil {
				t.Fatal(err)
			}
			home := t.TempDir()
			sessions, err := fixtures.Write(home, model.Claude, script, fixtures.Now())
			if err != nil {
				t.Fatal(err)
			}
			want, got := make(map[string]string), make(map[string]string)
			for _, s := range sessions {
				if s.Source == model.Claude {
					want[s.ID] = s.CWD
				}
			}
			r := adaptertest.Read(t, claude.New(filepath.Join(home, ".claude")))
			for _, thread := range r.Threads() {
				got[thread.Session] = thread.Info.CWD
			}
			equal(t, "folders by session", got, want)
			equal(t, "skipped", r.Skipped, map[string]int{})
		})
	}
}

func TestLayouts(t *testing.T) {
	const ofS = `"sessionId":"s"`
	history := files{
		"p/s.jsonl":                                  {user("main")},
		"p/s/subagents/agent-a1.jsonl":               {user("near", `"isSidechain":true`)},
		"p/s/subagents/workflows/run/agent-a2.jsonl": {user("deep")},
		"p/s/subagents/workflows/run/journal.jsonl":  {`{"type":"started"}`},
		"p/s/tool-results/data.jsonl":                {user("an output")},
		"p/agent-a3.jsonl":                           {user("beside", ofS), says("ok", `"sessionId":"later"`)},
		"p/agent-a4.jsonl":                           {user("Warmup", ofS), says("ready", ofS)},
		"p/empty.jsonl":                              nil,
		"p/log.jsonl":                                {`{"level":"info"}`},
		"q/agent-a3.jsonl":                           {user("same id", `"sessionId":"t"`)},
		"q/t.jsonl":                                  {user("Warmup"), user("inline", `"isSidechain":true,"uuid":"c1-x"`)},
	}
	equal(t, "threads", outlines(history.threads(t)), map[string][]string{
		"s/":   {"user/typed: main"},
		"s/a1": {"injected/task: near"},
		"s/a2": {"injected/task: deep"},
		"s/a3": {"injected/task: beside", "assistant: ok"},
		"t/":   {"user/typed: Warmup"},
		"t/a3": {"injected/task: same id"},
		"t/c1": {"injected/task: inline"},
	})
	equal(t, "skipped", adaptertest.Read(t, claude.New(history.write(t))).Skipped, map[string]int{})
}

func TestKeysSurviveAMove(t *testing.T) {
	for _, folder := range []string{"old", "new"} {
		var got []string
		for _, u := range list(t, files{folder + "/s.jsonl": nil, folder + "/s/subagents/agent-a.jsonl": nil, folder + "/agent-b.jsonl": nil}.write(t)).Units {
			got = append(got, u.Key+" of "+u.Session)
		}
		equal(t, "units", got, []string{"agent-b of ", "s/subagents/agent-a of s", "s of s"})
	}
}

func TestTheLongerCopyOfASessionIsRead(t *testing.T) {
	short, long := files{"p/s.jsonl": {user("a")}}.write(t), files{"q/s.jsonl": {user("a"), user("b")}}.write(t)
	l := list(t, short, filepath.Join(short, "not installed"), long)
	if len(l.Units) != 1 || !strings.HasPrefix(l.Units[0].Paths[0], long) || len(l.Notes) != 1 {
		t.Errorf("got units %v and notes %q, want the longer file and a note of the other", l.Units, l.Notes)
	}
}

func TestProgressStandsInForAMissingFile(t *testing.T) {
	threads := files{
		"p/s.jsonl": {
			progress("a1", user("copy")), progress("a2", user("copy")), progress("a3", user("look")),
			progress("a3", response("m", toolUse("x", "Glob", `{"pattern":"*.go"}`), `"input_tokens":7`)), progress("a3", result("x", "a.go")),
			`{"type":"progress","data":{"type":"bash_progress","output":"so far"}}`,
		},
		"p/s/subagents/run/agent-a1.jsonl": {user("own")},
		"p/agent-a2.jsonl":                 {user("own", `"sessionId":"s"`)},
	}.threads(t)
	equal(t, "threads", outlines(threads), map[string][]string{
		"s/a1": {"injected/task: own"},
		"s/a2": {"injected/task: own"},
		"s/a3": {"injected/task: look", "Glob (passed) detail=*.go: a.go"},
	})
	equal(t, "tokens", threads[2].Usage[0].Tokens, model.Tokens{Input: 7})
}

func TestAResponseCountsOnceAtItsLargest(t *testing.T) {
	const cache = `"input_tokens":3,"cache_read_input_tokens":50,"cache_creation_input_tokens":20,"cache_creation":{"ephemeral_1h_input_tokens":15}`
	thread := files{"p/s.jsonl": {
		response("m1", text("a"), cache+`,"output_tokens":1`, `"gitBranch":"main"`),
		response("m1", text("b"), cache+`,"output_tokens":40`),
		response("m2", text("c"), `"output_tokens":"4e1","input_tokens":null`, `"gitBranch":"HEAD"`),
		response("m3", text("d"), `"output_tokens":40,"input_tokens":-1`),
	}}.threads(t)[0]
	equal(t, "usage", thread.Usage, []model.Usage{
		{Key: model.KeyOf("m1"), At: 1, Model: "opus", Branch: "main", Tokens: model.Tokens{Input: 3, Output: 40, CacheRead: 50, CacheWrite: 20}, CacheWriteHour: 15},
		{Key: model.KeyOf("m2"), At: 3, Model: "opus", Branch: "main", Tokens: model.Tokens{Output: 40}},
	})
}

func TestAForkHasItsOriginsKeys(t *testing.T) {
	for _, mark := range []string{`"forkedFrom":{"sessionId":"a"}`, `"requestSessionId":"a"`, `"sessionId":"a"`} {
		prompt, reply, later := user("hi", `"uuid":"u1"`), says("hello", `"uuid":"u2"`, mark), attachment("queued_command", `"prompt":"also"`)
		threads := files{
			"p/a.jsonl": {prompt, queue("enqueue", "also"), reply, queue("remove", ""), later},
			"p/b.jsonl": {queue("enqueue", "new"), queue("dequeue", ""), prompt, reply, later, user("new")},
		}.threads(t)
		origin, fork := threads[0], threads[1]
		equal(t, "parents", []string{origin.Info.Parent, fork.Info.Parent}, []string{"", "a"})
		equal(t, "copied events", fork.Events[:3], origin.Events)
		equal(t, "key", fork.Events[0].Key, model.KeyOf("u1"))
	}
}

func TestTitles(t *testing.T) {
	const custom, generated = `{"type":"custom-title","customTitle":"custom"}`, `{"type":"ai-title","aiTitle":"generated"}`
	summary := func(leaf string) string {
		return fmt.Sprintf(`{"type":"summary","summary":"up to %s","leafUuid":%q}`, leaf, leaf)
	}
	prompt := user("hi", `"uuid":"u"`)
	for _, c := range []struct {
		want  string
		lines []string
	}{
		{"custom", []string{custom, prompt, generated}},
		{"generated", []string{prompt, generated, summary("u")}},
		{"up to u", []string{prompt, summary("u"), summary("elsewhere")}},
		{"up to u", []string{summary("u"), summary("elsewhere"), prompt}},
		{"", []string{summary("elsewhere"), prompt}},
	} {
		equal(t, "title", files{"p/s.jsonl": c.lines}.threads(t)[0].Info.Title, c.want)
	}
}

func TestLongOutputComesOnlyFromTheSessionsFolder(t *testing.T) {
	preview := func(path string) string { return "<persisted-output>\nsaved to: " + path + "\n</persisted-output>" }
	root := files{
		"p/s/tool-results/long.txt":  {"the end"},
		"p/s/tool-results/long.json": {"[" + text("a block") + "]"},
		"p/private.txt":              {"private"},
		"p/s.jsonl": {
			bash("a", "./a"), result("a", preview("cut"), `"toolUseResult":{"persistedOutputPath":"C:\\old home\\long.txt"}`),
			bash("b", "./b"), result("b", preview("/old/long.json")),
			bash("c", "./c"), result("c", preview("../../private.txt")),
			bash("d", "./d"), result("d", preview("link.txt")),
			bash("e", "./e"), result("e", preview("gone"), `"toolUseResult":{"stdout":"all of it, kept in the line"}`),
		},
	}.write(t)
	if err := os.Symlink("../../private.txt", filepath.Join(root, "projects/p/s/tool-results/link.txt")); err != nil {
		t.Skip("no links here:", err)
	}
	var got []string
	for _, e := range adaptertest.Read(t, claude.New(root)).Threads()[0].Events {
		got = append(got, e.Text)
	}
	equal(t, "outputs", got, []string{"the end\n", "a block", "saved to: ../../private.txt", "saved to: link.txt", "all of it, kept in the line"})
}

func TestWhatIsLeftOutIsCounted(t *testing.T) {
	r := adaptertest.Read(t, claude.New(files{"p/s.jsonl": {
		user("before"), `{"type":"user","mess`, `{"type":"novel","text":"a"}`,
		system("novel", `"content":"a"`), attachment("novel", `"content":"a"`), response("m", `{"type":"novel"}`, ""),
		`{"type":"last-prompt","lastPrompt":"before"}`, `{"type":"file-history-snapshot"}`, attachment("task_reminder"), user("after"),
	}}.write(t)))
	equal(t, "events", outline(r.Threads()[0]), []string{"user/typed: before", "user/typed: after"})
	equal(t, "skipped", r.Skipped, map[string]int{
		"damaged line": 1, `unknown record type "novel"`: 1, `unknown system record type "novel"`: 1,
		`unknown attachment type "novel"`: 1, `unknown block type "novel"`: 1,
	})
}

func TestTheCursorIsBoundedAndHoldsNoWords(t *testing.T) {
	var lines []string
	for i := range 12_000 {
		id := strconv.Itoa(i)
		lines = append(lines, says("private", `"uuid":"u`+id+`"`), queue("enqueue", "private "+id), attachment("queued_command", `"prompt":"private"`),
			`{"type":"summary","summary":"private","leafUuid":"other`+id+`"}`)
	}
	u := list(t, files{"p/s.jsonl": lines}.write(t)).Units[0]
	reading, err := adapters.ReadUnit(t.Context(), claude.New(), u, nil, new(adapters.Collector), adapters.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if cursor := string(reading.Cursor); len(cursor) > 72<<10 || strings.Contains(cursor, "private") {
		t.Errorf("cursor of %d bytes: %.2000s", len(cursor), cursor)
	}
}

func TestARepeatedLineCountsOnce(t *testing.T) {
	at := func(n int) string {
		return `"uuid":"u` + strconv.Itoa(n) + `","timestamp":"2026-03-02T10:00:0` + strconv.Itoa(n) + `Z"`
	}
	first := []string{user("yes", at(1)), response("m1", toolUse("t1", "Bash", `{"command":"ls"}`), "", at(2)), result("t1", "a.go", at(3))}
	lines := slices.Concat(first, first, []string{user("yes", at(4)), user("other words under that id", at(4))}, first[:1])
	equal(t, "events", outline(files{"p/s.jsonl": lines}.threads(t)[0]), []string{
		"user/typed: yes", "Bash (passed) exit=0: a.go", "user/typed: yes", "user/typed: other words under that id",
	})
}
