package cursor

import (
	"context"
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path/filepath"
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
	editorTables = `CREATE TABLE ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
		CREATE TABLE cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);`
	inApp = `"workspaceIdentifier":{"uri":{"fsPath":"/src/app"}},`
	clock = "<timestamp>Monday, Mar 9, 2026, 4:05 PM (UTC+5:30)</timestamp>"
)

// A home has both Cursor's folders in one.
type home struct {
	t      *testing.T
	dir    string
	global *sqlitetest.Owner
}

func newHome(t *testing.T) *home {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "Application Support #1 100%")
	return &home{t, dir, sqlitetest.Open(t, filepath.Join(dir, "globalStorage", databaseName), editorTables)}
}

func (h *home) adapter() adapters.Adapter { return New([]string{h.dir}, []string{h.dir}) }

func (h *home) outline() []string {
	return adaptertest.Outline(adaptertest.Read(h.t, h.adapter()).Threads())
}

func (h *home) put(key string, value any) {
	h.global.Exec("INSERT INTO cursorDiskKV VALUES (?, ?)", key, value)
}

// composer names its bubbles so that their keys sort backwards.
func (h *home) composer(id, fields string, bubbles ...string) {
	var headers []string
	for i, b := range bubbles {
		h.put(fmt.Sprintf("bubbleId:%s:%d", id, 99-i), []byte(b))
		headers = append(headers, fmt.Sprintf(`{"bubbleId":"%d"}`, 99-i))
	}
	h.put("composerData:"+id, `{`+fields+`"createdAt":1770000000000,"fullConversationHeadersOnly":[`+strings.Join(headers, ",")+`]}`)
}

func (h *home) workspace(name, folder string) *sqlitetest.Owner {
	dir := filepath.Join(h.dir, "workspaceStorage", name)
	adaptertest.Append(h.t, filepath.Join(dir, "workspace.json"), `{"folder":"`+folder+`"}`)
	return sqlitetest.Open(h.t, filepath.Join(dir, databaseName), editorTables)
}

func (h *home) transcript(slug, name string, lines ...string) {
	adaptertest.Append(h.t, filepath.Join(h.dir, "projects", slug, "agent-transcripts", name), strings.Join(lines, "\n")+"\n")
}

// store writes a chat of the command line, with one root for each list of messages.
func (h *home) store(id, fields string, roots ...[]string) {
	db := sqlitetest.Open(h.t, filepath.Join(h.dir, "chats", "hash", id, storeName),
		"CREATE TABLE blobs (id TEXT PRIMARY KEY, data BLOB); CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT)")
	add := func(data string) string {
		sum := sha256.Sum256([]byte(data))
		db.Exec("INSERT OR IGNORE INTO blobs VALUES (?, ?)", hex.EncodeToString(sum[:]), []byte(data))
		return string(sum[:])
	}
	var latest string
	for _, messages := range roots {
		var root strings.Builder
		for _, m := range messages {
			root.WriteString("\x0a\x20" + add(m))
		}
		latest = add(root.String() + "\x50\x01\x4a\x0ffile:///src/cli")
	}
	db.Exec("INSERT INTO meta VALUES ('0', hex(?))", fmt.Sprintf(`{%s"createdAt":1770000000000,"latestRootBlobId":"%x"}`, fields, latest))
	db.Close()
}

func quote(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}

func ask(text string) string { return `{"type":1,"text":` + quote(text) + `}` }

func tool(name, status, params, result string) string {
	return fmt.Sprintf(`{"type":2,"toolFormerData":{"name":%q,"status":%q,"rawArgs":"","params":%s,"result":%s}}`, name, status, quote(params), quote(result))
}

func said(role, text string) string {
	return `{"role":"` + role + `","message":{"content":[{"type":"text","text":` + quote(text) + `}]}}`
}

func check[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEditor(t *testing.T) {
	h := newHome(t)
	const summary = `{"summary":"so far","truncationLastBubbleIdInclusive":"95"}`
	h.composer("a", inApp+`"name":"Build","createdOnBranch":"dev","latestConversationSummary":{"summary":`+summary+`},
		"todos":[{"id":"1","content":"ship","status":"completed"}],`,
		ask("build it"),
		`{"type":2,"thinking":{"text":"hm"},"text":"on it","toolFormerData":{},"tokenCount":{"inputTokens":7,"outputTokens":3}}`,
		tool("run_terminal_cmd", "completed", `{"command":"make"}`, `{"output":"no rule","exitCodeV2":2}`),
		tool("run_terminal_command_v2", "completed", `{"command":"rm x"}`, `{"rejected":true}`),
		tool("edit_file_v2", "completed", `{"relativeWorkspacePath":"a.go"}`, `{"afterContentId":"x"}`),
		tool("todo_write", "completed", `{"todos":[{"id":"1","content":"ship","status":"pending"}]}`, ""),
		tool("mcp_my_jira_get", "loading", `{"tools":[{"serverName":"my_jira","name":"get"}]}`, ""),
		`{"type":1,"text":"go on","conversationSummary":`+quote(summary)+`}`,
		`{"type":2,"conversationSummary":`+summary+`}`, `{"type":7}`, `{"ty`)
	h.composer("b", inApp+`"subagentInfo":{"parentComposerId":"a"},`, ask("look"))
	h.composer("c", inApp+`"subagentInfo":{"parentComposerId":"b"},`, ask("deeper"))
	h.composer("draft", "")
	h.put("composerData:null", nil)
	h.put("bubbleId:a:abandoned", ask("edited away"))
	h.put("agentKv:blob:0", []byte{0xff})
	h.global.Exec("INSERT INTO ItemTable VALUES ('cursorAuth/accessToken', ?)", ask("a token"))
	h.global.Close()
	h.transcript("src-app", "a/a.jsonl", said("user", "build it"))

	threads := adaptertest.Run(t, h.adapter(), h.dir)
	check(t, []string{
		"a/ in /src/app",
		"user typed: build it", "thinking: hm", "assistant: on it",
		"tool run_terminal_cmd make failed 2: no rule",
		"tool run_terminal_command_v2 rm x rejected:", "signal rejection: run_terminal_command_v2",
		"tool edit_file_v2 /src/app/a.go passed:",
		"tool todo_write passed:", "plan: [pending] ship",
		"tool mcp__my_jira__get:",
		"compaction: so far", "user typed: go on", "plan: [completed] ship",
		"a/b in /src/app", "injected task: look",
		"a/c in /src/app", "injected task: deeper",
	}, adaptertest.Outline(threads))
	check(t, model.Info{CWD: "/src/app", Branch: "dev", Title: "Build"}, threads[0].Info)
	check(t, model.Tokens{Input: 7, Output: 3}, threads[0].Usage[0].Tokens)
	check(t, map[string]int{"damaged message": 1, `unknown message type "7"`: 1}, adaptertest.Read(t, h.adapter()).Skipped)
}

func TestWorkspaces(t *testing.T) {
	h := newHome(t)
	h.composer("header", "", ask("1"))
	h.composer("homeless", "", ask("2"))
	h.put("composerData:inline", `{"conversation":[`+ask("3")+`]}`)
	h.global.Exec("CREATE TABLE composerHeaders (composerId, workspaceId, value); INSERT INTO composerHeaders VALUES ('header', 'w2', '{}')")
	h.workspace("w1", "file:///src/my%20app").Exec("INSERT INTO ItemTable VALUES ('composer.composerData', ?), (?, ?)",
		`{"allComposers":[{"composerId":"inline"}]}`,
		tabsItem, `{"tabs":[{"tabId":"tab","bubbles":[{"type":"user","text":"4"},{"type":"ai","rawText":"5"}]}]}`)
	h.workspace("w2", "vscode-remote://ssh-remote%2Bbox/srv/api").Close()
	check(t, []string{
		"header/ in /srv/api", "user typed: 1",
		"homeless/ in", "user typed: 2",
		"inline/ in /src/my app", "user typed: 3",
		"tab/ in /src/my app", "user typed: 4", "assistant: 5",
	}, h.outline())
}

func TestOnlyWhatChangedIsListed(t *testing.T) {
	h := newHome(t)
	h.composer("a", inApp, tool("Shell", "loading", `{"command":"make"}`, ""))
	h.composer("b", "", ask("hello"))
	workspace := h.workspace("w", "file:///src/b")
	changed := adaptertest.Watch(t, h.adapter())

	check(t, nil, changed())
	h.put("bubbleId:a:99", tool("Shell", "loading", `{"command":"mark"}`, ""))
	check(t, []string{"composer/a"}, changed())
	h.global.Exec("UPDATE cursorDiskKV SET value = replace(value, 'loading', 'completed') WHERE key = 'bubbleId:a:99'")
	check(t, []string{"composer/a"}, changed())
	workspace.Exec("INSERT INTO ItemTable VALUES ('composer.composerData', ?)", `{"allComposers":[{"composerId":"b"}]}`)
	check(t, []string{"composer/b"}, changed())
}

func TestAnOldChatThatChangesIsListed(t *testing.T) {
	h := newHome(t)
	h.composer("old", inApp, ask("one"))
	for i := range liveChats {
		h.composer(strconv.Itoa(i), inApp+`"lastUpdatedAt":1780000000000,`)
	}
	changed := adaptertest.Watch(t, h.adapter())
	h.put("bubbleId:old:99", ask("two"))
	check(t, []string{"composer/old"}, changed())
}

func TestRowsOnlyInTheLog(t *testing.T) {
	h := newHome(t)
	h.composer("a", inApp, ask("hello"))
	h.global.Exec("BEGIN; DELETE FROM cursorDiskKV")
	for _, suffixes := range [][]string{{"-wal"}, {"-wal", "-shm"}} {
		dir := t.TempDir()
		h.global.CopyTo(filepath.Join(dir, "globalStorage", databaseName), suffixes...)
		check(t, []string{"a/ in /src/app", "user typed: hello"}, adaptertest.Outline(adaptertest.Run(t, New([]string{dir}, nil), dir)))
	}
}

func TestABadDatabaseCostsOnlyItself(t *testing.T) {
	h, future := newHome(t), newHome(t)
	h.composer("a", "", ask("hello"))
	locked, ruined := h.workspace("locked", ""), h.workspace("ruined", "")
	locked.Lock()
	ruined.Exec("INSERT INTO ItemTable VALUES ('composer.composerData', '{}')")
	ruined.Ruin("ItemTable")
	future.global.Exec("ALTER TABLE cursorDiskKV RENAME value TO sealed")

	var l adapters.Listing
	New([]string{h.dir, future.dir, t.TempDir()}, nil).List(t.Context(), &l)
	check(t, []string{locked.Path, ruined.Path, future.global.Path}, l.Failed)
	check(t, 1, len(l.Units))
}

func TestStore(t *testing.T) {
	h := newHome(t)
	before := []string{
		`{"role":"system","content":"rules"}`,
		`{"role":"user","content":"<user_info>\nShell: sh\n</user_info>\n<git_status>clean</git_status>"}`,
		said("user", clock+"<user_query>build</user_query>"),
		`{"role":"assistant","content":[{"type":"tool-call","toolCallId":"1","toolName":"Shell","args":{"command":"make"}}]}`,
		`{"role":"tool","providerOptions":{"cursor":{"highLevelToolCallResult":{"output":{"failure":{}}}}},
			"content":[{"type":"tool-result","toolCallId":"1","result":` + quote("Exit code: 2\n\nCommand output:\n\n```\nno rule\n```\nShell state persists.") + `}]}`,
		`{"role":"assistant","content":"it fails"}`,
	}
	summary := `{"role":"user","content":"so far","providerOptions":{"cursor":{"isSummary":true}}}`
	h.store("a", "", before[:3], before, []string{before[0], summary, before[5], said("user", "<b>fix</b> it")})
	h.store("b", `"subagentInfo":{"parentAgentId":"a"},`, []string{said("user", "look")})
	h.store("c", `"subagentInfo":{"parentAgentId":"b"},`, []string{said("user", "deeper")})
	sqlitetest.Open(t, filepath.Join(h.dir, "chats", "hash", "new", storeName), "").Close()
	h.transcript("src-cli", "a.jsonl", said("user", "build"))
	h.global.Close()

	threads := adaptertest.Run(t, h.adapter(), h.dir)
	check(t, []string{
		"a/ in /src/cli",
		"injected notice: <git_status>clean</git_status>", "user typed: build",
		"tool Shell make failed 2: no rule", "assistant: it fails",
		"compaction: so far", "user typed: <b>fix</b> it",
		"a/b in /src/cli", "injected task: look",
		"a/c in /src/cli", "injected task: deeper",
	}, adaptertest.Outline(threads))
	check(t, time.Date(2026, 3, 9, 10, 35, 0, 0, time.UTC), threads[0].Events[1].Time)
}

func TestTranscripts(t *testing.T) {
	h := newHome(t)
	h.transcript("src-my-app", "a/a.jsonl", said("user", clock+"\n<user_query>\nrename\n</user_query>"), "{oops",
		`{"role":"assistant","message":{"content":[{"type":"tool_use","name":"StrReplace","input":{"path":"/src/my_app/a.go"}},`+
			`{"type":"tool_use","name":"ApplyPatch","input":"*** Begin Patch\n*** Add File: b.go\n+x"}]}}`,
		`{"type":"turn_ended","status":"aborted"}`)
	h.transcript("src-my-app", "a/subagents/b.jsonl", said("user", "look"))
	h.workspace("w", "file:///src/my_app")
	h.transcript("nowhere-order-api", "t.txt", "user:", "<user_query>", "what is", "user:", "</user_query>", "assistant:",
		"[Thinking] hm", "[Tool call] Shell", "  command: ls", "[Tool result] Shell", "", "A field.")
	sum := md5.Sum([]byte("/nowhere/order-api"))
	adaptertest.Append(t, filepath.Join(h.dir, "chats", hex.EncodeToString(sum[:]), "note"), "")
	h.transcript("nowhere-else", "u.jsonl", said("user", "hi"))

	check(t, []string{
		"a/ in /src/my_app", "user typed: rename",
		"tool StrReplace /src/my_app/a.go unknown:", "tool ApplyPatch /src/my_app/b.go unknown:", "signal interrupt:",
		"a/b in /src/my_app", "injected task: look",
		"t/ in /nowhere/order-api", "user typed: what is user:", "thinking: hm", "tool Shell ls unknown:", "assistant: A field.",
		"u/ in", "user typed: hi",
	}, h.outline())
}

// fuzzed reads what is already in memory.
type fuzzed struct {
	adapters.Adapter
	text string
}

func (f fuzzed) Read(_ context.Context, _ adapters.Unit, r *adapters.Recorder) error {
	id := model.ThreadID{Session: "a"}
	reportComposer(r, placement{thread: id}, `{"fullConversationHeadersOnly":[{"bubbleId":"b"}]}`, map[string]string{"b": f.text})
	reportComposer(r, placement{thread: id}, f.text, nil)
	reportTab(r, object(f.text), "")
	c := newChat(r, id, 0)
	c.message(object(f.text))
	c.user(f.text)
	splitText(f.text)
	unwrapShell(f.text)
	_, _, _ = parseRoot(f.text)
	return nil
}

func FuzzRecord(f *testing.F) {
	f.Add(tool("mcp-a-b", "completed", `{}`, `{"result":"{}"}`))
	f.Add(said("user", clock+"<a_b>x</a_b>y"))
	f.Add("\x0a\x02ab\x50\x01\x4a\xff\xff\x01")
	f.Add("assistant:\n[Tool call] Read\n  path: a\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := adapters.ReadUnit(t.Context(), fuzzed{New(nil, nil), text}, adapters.Unit{}, nil, &adapters.Collector{}, adapters.Options{}); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAMessageWrittenTwiceCountsOnce(t *testing.T) {
	h := newHome(t)
	h.put("bubbleId:a:1", ask("again"))
	h.put("bubbleId:a:2", ask("again"))
	h.put("composerData:a", `{"fullConversationHeadersOnly":[{"bubbleId":"1"},{"bubbleId":"2"},{"bubbleId":"1"}]}`)
	prompt, answer := said("user", clock+"<user_query>again</user_query>"), said("assistant", "yes")
	h.transcript("src-app", "b.jsonl", prompt, prompt, answer, answer, prompt)
	call := func(id string) string {
		return `{"role":"assistant","content":[{"type":"tool-call","toolCallId":"` + id + `","toolName":"Shell","args":{"command":"make"}}]}`
	}
	h.store("c", "", []string{call("1"), call("2"), call("1")})

	events := make(map[string]int)
	for _, thread := range adaptertest.Read(t, h.adapter()).Threads() {
		events[thread.Session] = len(thread.Events)
	}
	check(t, map[string]int{"a": 2, "b": 4, "c": 2}, events)
}
