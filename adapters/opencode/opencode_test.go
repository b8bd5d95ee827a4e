package opencode

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/internal/testing/sqlitetest"
	"github.com/agent-history/agent-history/model"
)

const (
	t0     = 1_770_000_000_000
	tables = `
		CREATE TABLE credential (value);
		CREATE TABLE session (id TEXT PRIMARY KEY, parent_id, directory, title, time_created, time_updated);
		CREATE TABLE message (id TEXT PRIMARY KEY, session_id, time_created, time_updated, data);
		CREATE TABLE part (id TEXT PRIMARY KEY, message_id, session_id, time_updated, data);
		CREATE TABLE todo (session_id, content, status, position);
		CREATE TABLE session_message (id TEXT PRIMARY KEY, session_id, type, seq, time_created, time_updated, data);`
	user      = `{"role":"user","summary":{"diffs":[]}}`
	assistant = `{"role":"assistant","modelID":"m1"}`
)

// A store is OpenCode at work on a database. Its clock ticks with every row.
type store struct {
	*sqlitetest.Owner
	dir string
	now int64
}

func newStore(t *testing.T) *store {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "data #1 100%")
	return &store{Owner: sqlitetest.Open(t, filepath.Join(dir, "opencode.db"), tables), dir: dir, now: t0}
}

func (s *store) session(id, parent string) {
	s.now++
	s.Exec("INSERT INTO session VALUES (?1, nullif(?2, ''), '/src/app', 'Title of ' || ?1, ?3, ?3)", id, parent, s.now)
}

func (s *store) message(session, data string, parts ...string) {
	s.now++
	id := fmt.Sprint("msg_", session, s.now)
	s.Exec("INSERT INTO message VALUES (?1, ?2, ?3, ?3, ?4)", id, session, s.now, data)
	for i, part := range slices.Backward(parts) {
		s.Exec("INSERT INTO part VALUES (?, ?, ?, ?, ?)", fmt.Sprint("prt_", id, i), id, session, s.now, part)
	}
}

func text(words string) string {
	quoted, _ := json.Marshal(words)
	return `{"type":"text","text":` + string(quoted) + `}`
}

func call(name, input, state string) string {
	return `{"type":"tool","tool":"` + name + `","callID":"c","state":{"input":` + input + `,` + state + `}}`
}

func check[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSession(t *testing.T) {
	s := newStore(t)
	adaptertest.Append(t, filepath.Join(s.dir, "tool-output", "tool_1"), "start and end")
	adaptertest.Append(t, filepath.Join(s.dir, "auth.json"), "a key")
	s.session("a", "")
	s.message("a", user, text(`"say \"hi\" twice"`), `{"type":"text","text":"from a plugin","synthetic":true}`)
	s.message("a", `{"role":"assistant","time":{"completed":1770000000005},"tokens":{"total":70,"input":10,"output":5,"reasoning":15,"cache":{"read":30,"write":10}}}`,
		`{"type":"step-start"}`, `{"type":"reasoning","text":"hm"}`, `{"type":"hologram"}`, `{"type":"te`,
		call("bash", `{"command":"make"}`, `"status":"completed","output":"end","metadata":{"exit":2,"outputPath":"C:\\old\\tool_1"}`),
		call("bash", `{"command":"ls"}`, `"status":"completed","output":"cut","metadata":{"exit":0,"outputPath":"../auth.json"}`),
		call("edit", `{"filePath":"a.go"}`, `"status":"error","error":"The user rejected permission to use this specific tool call with the following feedback: not there"`),
		call("jira_get_issue", `{}`, `"status":"running"`))
	s.message("a", user, text("hurry"))
	s.message("a", `{"role":"assistant","error":{"name":"MessageAbortedError"}}`,
		call("todowrite", `{"todos":[{"content":"ship","status":"pending"}]}`, `"status":"completed"`),
		call("read", `{"filePath":"a.go"}`, `"status":"completed","output":"<path>a.go</path>\n<content>\n1: package a\n</content>"`),
		call("question", `{"questions":[{"question":"Which?"}]}`, `"status":"completed","metadata":{"answers":[["both"]]}`))
	s.message("a", user, `{"type":"compaction","auto":true}`)
	s.message("a", `{"role":"assistant","summary":true}`, text("so far"))
	s.message("a", user, `{"type":"text","synthetic":true,"text":"`+userShellNotice+`"}`)
	s.message("a", assistant, call("bash", `{"command":"pwd"}`, `"status":"completed","output":"/src"`))
	s.message("a", `{"role":"assistant","error":{"name":"APIError","data":{"message":"Rate limit"}}}`)
	s.Ruin("credential")

	threads := adaptertest.Run(t, New(s.dir, s.Path), s.dir)
	check(t, []string{
		"a/ in /src/app",
		`user typed: say "hi" twice`,
		"injected notice: from a plugin",
		"thinking: hm",
		"tool bash make failed 2: start and end",
		"tool bash ls passed 0: cut",
		"tool edit /src/app/a.go rejected: The user rejected permission to use this specific tool call with the following feedback: not there",
		"tool mcp__jira__get_issue:",
		"signal rejection: edit",
		"user declining: not there",
		"user mid-turn: hurry",
		"tool todowrite passed:",
		"plan: [pending] ship",
		"tool read /src/app/a.go passed: package a",
		"tool question passed:",
		"user answer: Which? → both",
		"signal interrupt:",
		"compaction auto: so far",
		"injected user-shell: pwd /src",
		"signal quota: Rate limit",
	}, adaptertest.Outline(threads))
	check(t, model.Tokens{Input: 10, Output: 20, CacheRead: 30, CacheWrite: 10}, threads[0].Usage[0].Tokens)
	check(t, map[string]int{"damaged part": 1, `unknown part type "hologram"`: 1}, adaptertest.Read(t, New(s.dir)).Skipped)
}

func TestSubagentsAndForks(t *testing.T) {
	s := newStore(t)
	for _, id := range [][2]string{{"a", ""}, {"b", "a"}, {"c", "b"}, {"loop", "loop"}} {
		s.session(id[0], id[1])
		s.message(id[0], user, text("do "+id[0]))
	}
	s.message("fork", `{"role":"assistant","tokens":{"input":9}}`, text("copied"))
	s.session("fork", "")
	s.message("fork", user, text("new"))
	s.Exec("INSERT INTO todo VALUES ('fork', 'rest', 'pending', 0)")

	threads := adaptertest.Read(t, New(s.dir)).Threads()
	check(t, []string{
		"a/ in /src/app", "user typed: do a",
		"a/b in /src/app", "injected task: do b",
		"a/c in /src/app", "injected task: do c",
		"fork/ in /src/app", "user typed: new", "plan: [pending] rest",
		"loop/ in /src/app", "user typed: do loop",
	}, adaptertest.Outline(threads))
	check(t, 0, len(threads[3].Usage))
}

func TestOnlyWhatChangedIsListed(t *testing.T) {
	s := newStore(t)
	s.session("a", "")
	s.message("a", assistant, call("bash", `{"command":"make"}`, `"status":"running"`), text("later"))
	s.session("b", "")
	s.message("b", user, text("hello"))
	a := New(s.dir)
	changed := adaptertest.Watch(t, a)

	check(t, nil, changed())
	s.Exec(`UPDATE part SET time_updated = time_updated + 1, data = replace(data, 'running', 'pending') WHERE session_id = 'a'`)
	check(t, []string{"opencode.db/a"}, changed())
	s.Exec(`UPDATE part SET data = replace(data, '"pending"', '"completed","metadata":{"exit":0}')`)
	check(t, []string{"opencode.db/a"}, changed())
	s.Exec("UPDATE session SET title = 'Renamed' WHERE id = 'b'")
	check(t, []string{"opencode.db/b"}, changed())
	s.Exec("BEGIN; DELETE FROM part")
	check(t, []string{"a/ in /src/app", "tool bash make passed 0:", "assistant: later", "b/ in /src/app", "user typed: hello"},
		adaptertest.Outline(adaptertest.Read(t, a).Threads()))
}

func TestAnOldSessionThatGrowsIsListed(t *testing.T) {
	s := newStore(t)
	s.session("old", "")
	for i := range liveSessions {
		s.session(strconv.Itoa(i), "")
	}
	changed := adaptertest.Watch(t, New(s.dir))
	s.message("old", user, text("again"))
	check(t, []string{"opencode.db/old"}, changed())
}

func TestRowsOnlyInTheLog(t *testing.T) {
	s := newStore(t)
	s.session("a", "")
	s.message("a", user, text("hello"))
	for _, suffixes := range [][]string{{"-wal"}, {"-wal", "-shm"}} {
		dir := t.TempDir()
		s.CopyTo(filepath.Join(dir, "opencode-beta.db"), suffixes...)
		check(t, []string{"a/ in /src/app", "user typed: hello"}, adaptertest.Outline(adaptertest.Run(t, New(dir), dir)))
	}
}

func TestABadDatabaseCostsOnlyItself(t *testing.T) {
	s := newStore(t)
	s.session("a", "")
	path := func(name string) string { return filepath.Join(s.dir, "opencode-"+name+".db") }
	adaptertest.Append(t, path("damaged"), strings.Repeat("x", 999))
	sqlitetest.Open(t, path("future"), "CREATE TABLE conversation (id)").Close()
	sqlitetest.Open(t, path("half"), tables+"CREATE TABLE session_v2 (blob)").Close()
	sqlitetest.Open(t, path("locked"), tables).Lock()
	sqlitetest.Open(t, path("new"), "").Close()

	var l adapters.Listing
	New(s.dir, filepath.Join(s.dir, "absent")).List(t.Context(), &l)
	check(t, []string{path("damaged"), path("future"), path("half"), path("locked")}, l.Failed)
	check(t, 1, len(l.Units))
}

func TestAFailedReadReportsNothing(t *testing.T) {
	s := newStore(t)
	s.session("a", "")
	s.message("a", user, text("hello"))
	a := New(s.dir)
	var l adapters.Listing
	a.List(t.Context(), &l)
	s.Ruin("todo") // the last to be read

	var got adapters.Collector
	if _, err := adapters.ReadUnit(t.Context(), a, l.Units[0], nil, &got, adapters.Options{}); err == nil || len(got.Threads()) > 0 {
		t.Errorf("got %d threads and error %v", len(got.Threads()), err)
	}
}

func TestSecondGeneration(t *testing.T) {
	s := newStore(t)
	s.session("a", "")
	s.message("a", user, text("before the upgrade"))
	s.session("b", "")
	s.message("b", user, text("left behind"))
	s.Exec(`CREATE TABLE session_v2 AS SELECT *, 'b' AS fork_session_id FROM session WHERE id = 'a';
		CREATE TABLE session_part (message_id, session_id, ordinal, time_updated, data);
		INSERT INTO session_part VALUES ('1', 'a', 10, 0, '{"type":"text","text":"two"}'), ('1', 'a', 9, 0, '{"type":"reasoning","text":"one"}')`)
	for seq, row := range [][2]string{
		{"user", `{"text":"carried over"}`},
		{"assistant", `{"model":{"id":"m2"},"tokens":{"input":1,"output":2,"reasoning":3},"content":[{"type":"tool","name":"shell",
			"state":{"status":"completed","input":{"command":"make"},"content":[{"type":"text","text":"no rule"}],"metadata":{"exit":2}}}]}`},
		{"idle", `{}`},
		{"compaction", `{"status":"completed","reason":"manual","summary":"so far"}`},
		{"telepathy", `{}`},
	} {
		s.Exec("INSERT INTO session_message VALUES (?1, 'a', ?2, ?1, ?3, ?3, ?4)", seq, row[0], s.now, row[1])
	}
	r := adaptertest.Read(t, New(s.dir))
	check(t, []string{
		"a/ in /src/app", "user typed: carried over", "thinking: one", "assistant: two", "tool shell make failed 2: no rule", "compaction manual: so far",
		"b/ in /src/app", "user typed: left behind",
	}, adaptertest.Outline(r.Threads()))
	check(t, model.Info{CWD: "/src/app", Title: "Title of a", Model: "m2", Parent: "b"}, r.Threads()[0].Info)
	check(t, model.Tokens{Input: 1, Output: 5}, r.Threads()[0].Usage[0].Tokens)
	check(t, map[string]int{`unknown message type "telepathy"`: 1}, r.Skipped)
}

func TestStorage(t *testing.T) {
	s := newStore(t)
	s.session("moved", "")
	s.message("moved", user, text("from the database"))
	s.Close()
	file := func(name string) string { return filepath.Join(s.dir, "storage", name+".json") }
	for name, content := range map[string]string{
		"session/p/a": `{"directory":"/old"}`, "session/p/b": `{"directory":"/old","parentID":"a"}`, "session/p/moved": `{}`,
		"message/a/m9":     `{"role":"user","time":{"created":1770000000001}}`,
		"message/a/m1":     `{"role":"assistant","time":{"created":1770000000002},"tokens":{"output":7,"reasoning":3}}`,
		"message/b/m2":     user,
		"message/moved/m3": user,
		"part/m9/p":        text("first"), "part/m1/p": text("second"), "part/m2/p": text("help"), "part/m3/p": text("from a file"),
		"todo/a": `[{"content":"rest","status":"pending"}]`,
	} {
		adaptertest.Append(t, file(name), content)
	}
	old := time.UnixMilli(t0)
	for _, path := range []string{file("session/p/b"), filepath.Dir(file("message/b/m2"))} {
		if err := os.Chtimes(path, old, old); err != nil {
			t.Fatal(err)
		}
	}
	threads := adaptertest.Run(t, New(s.dir), s.dir)
	check(t, []string{
		"a/ in /old", "user typed: first", "assistant: second", "plan: [pending] rest",
		"a/b in /old", "injected task: help",
		"moved/ in /src/app", "user typed: from the database",
	}, adaptertest.Outline(threads))
	check(t, model.Tokens{Output: 7}, threads[0].Usage[0].Tokens)

	changed := adaptertest.Watch(t, New(s.dir))
	adaptertest.Append(t, file("part/m1/p"), " ")
	check(t, []string{"storage/a"}, changed())
	adaptertest.Append(t, file("message/b/m4"), user)
	check(t, []string{"storage/b"}, changed())
}

// fuzzed reads one session that is already in memory.
type fuzzed struct {
	adapters.Adapter
	session
}

func (f fuzzed) Read(_ context.Context, _ adapters.Unit, r *adapters.Recorder) error {
	f.report(r)
	return nil
}

func FuzzMessage(f *testing.F) {
	f.Add("", user, text(`"a b"`))
	f.Add("", assistant, call("read", `{"offset":3}`, `"status":"completed","output":"<file>\n1| a</file>"`))
	f.Add("assistant", `{"content":[{"type":"tool","name":"question","state":{"status":"error","metadata":{"answers":[1]}}}]}`, "{")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, kind, data, part string) {
		for _, rank := range []int{rankV1, rankV2} {
			s := session{id: model.ThreadID{Session: "a"}, rank: rank, folder: dir, messages: []message{{kind: kind, data: data, parts: []string{part}}}}
			if _, err := adapters.ReadUnit(t.Context(), fuzzed{New(), s}, adapters.Unit{}, nil, &adapters.Collector{}, adapters.Options{}); err != nil {
				t.Fatal(err)
			}
		}
	})
}
