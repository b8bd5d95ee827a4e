package copilot_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/copilot"
	"github.com/agent-history/agent-history/model"
)

const (
	logName = "session-state/s1/events.jsonl"
	header  = `{"type":"session.start","data":{"context":{"cwd":"/src/mill","repository":"a/mill","repositoryHost":"example.com"}}}` + "\n"
)

func event(kind, data string) string { return `{"type":"` + kind + `","data":{` + data + "}}\n" }

func request(id, name, args string) string {
	return event("assistant.message", `"toolRequests":[{"toolCallId":"`+id+`","name":"`+name+`","arguments":`+args+`}]`) +
		event("tool.execution_start", `"toolCallId":"`+id+`","toolName":"`+name+`","arguments":`+args)
}

func complete(id, output string) string {
	return event("tool.execution_complete", `"toolCallId":"`+id+`","success":true,"result":{"content":`+strconv.Quote(output)+`}`)
}

func call(id, name, args, output string) string {
	return request(id, name, args) + complete(id, output)
}

func scenes() map[string]struct{ log, want string } {
	slow := func(id string) string {
		return call(id, "bash", `{"command":"./`+id+`"}`, "<command with shellId: "+id+" is still running after 9 seconds.>")
	}
	return map[string]struct{ log, want string }{
		"commands": {
			call("a", "bash", `{"command":"make"}`, "jam\n<shellId: 1 completed with exit code 2>") + slow("b") + slow("c") + slow("d") +
				call("e", "read_bash", `{"shellId":"b"}`, "late\n<exited with exit code 3>") + call("f", "stop_bash", `{"shellId":"c"}`, "") +
				event("system.notification", `"kind":{"type":"shell_completed","shellId":"d","exitCode":0}`) +
				call("g", "read_bash", `{"shellId":"d"}`, "fine\n<exited with exit code 0>"),
			"shell bash `make` failed 2 \"jam\"\nshell bash `./b` failed 3 \"late\"\nshell bash `./c` cancelled\nshell bash `./d` passed 0 \"fine\"\n" +
				"other read_bash passed\nother stop_bash passed\nother read_bash passed",
		},
		"other calls": {
			call("a", "view", `{"path":"a.go","view_range":[3,4]}`, "3. x") + call("b", "bug-list-get_bug", `{}`, "") +
				call("c", "apply_patch", `"*** Update File: b.go\n"`, "") +
				request("d", "create", `{"path":"c.go"}`) +
				event("permission.completed", `"toolCallId":"d","result":{"kind":"denied-interactively-by-user","feedback":"not there"}`) +
				call("e", "ask_user", `{"question":"Which?","choices":["rye"]}`, "User selected: rye"), `
			read view /src/mill/a.go (lines 3-4) passed "x"
			mcp mcp__bug-list__get_bug passed
			edit apply_patch /src/mill/b.go passed
			write create /src/mill/c.go rejected
			signal/rejection "create"
			user/declining "not there"
			other ask_user passed "User selected: rye"
			user/answer "Which?\n→ rye"`,
		},
		"an empty reply": {
			event("user.message", `"content":"grind"`) + event("assistant.message", `"content":""`),
			"user/typed \"grind\"\nassistant \"[empty reply]\"",
		},
		"who is speaking": {
			event("user.message", `"content":"grind","transformedContent":"Never rush. grind"`) +
				event("user.message", `"content":"gently","delivery":"steering"`) +
				event("user.message", `"content":"go on","isAutopilotContinuation":true`) +
				event("user.message", `"content":"Never rush.","source":"skill-sift"`) +
				event("tool.user_requested", `"toolCallId":"u","arguments":{"command":"ls"}`) + complete("u", "a.go") +
				event("model.messages_snapshot", `"content":"grind"`) + event("abort", "") +
				event("session.compaction_complete", `"success":true,"summaryContent":"so far","trigger":"threshold"`), `
			user/typed "grind"
			user/mid-turn "gently"
			injected/notice "go on"
			injected/user-shell "! ls"
			injected/user-shell "a.go"
			signal/interrupt
			compaction/auto "so far"`,
		},
	}
}

func TestTodosFollowTheStatements(t *testing.T) {
	const insert = `INSERT OR REPLACE INTO todos (id, title, description) VALUES ('a', 'Sift; it''s lumpy', lower('X, y')), ('b', 'Bag', NULL);`
	for query, want := range map[string]string{
		"SELECT * FROM todos; INSERT INTO todo_deps VALUES ('a', 'b')":               "Sift; it's lumpy: pending, Bag: pending",
		"update todos set status = 'done', updated_at = now() where id = 'a' -- a's": "Sift; it's lumpy: completed, Bag: pending",
		"UPDATE todos SET status='in_progress' WHERE id IN ('a', 'b')":               "Sift; it's lumpy: in_progress, Bag: in_progress",
		"DELETE FROM todos WHERE id = 'b'":                                           "Sift; it's lumpy: pending, Bag: dropped",
		"UPDATE todos SET status = 'done' WHERE id = 'a' OR id = 'b'":                "",
		"UPDATE todos SET status = 'done'":                                           "",
	} {
		sql := func(id, query string) string { return call(id, "sql", `{"query":`+strconv.Quote(query)+`}`, "") }
		var got []string
		for _, todo := range read(t, logName, header+sql("1", insert)+sql("2", query))[0].Todos() {
			got = append(got, todo.Text+": "+string(todo.Status))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("after %s: got %q, want %q", query, got, want)
		}
	}
}

func TestTokens(t *testing.T) {
	shutdown := func(input string) string {
		return event("session.shutdown", `"modelMetrics":{"m":{"usage":{"inputTokens":`+input+`,"cacheReadTokens":4}}}`)
	}
	reply := event("assistant.message", `"content":"ok"`)
	for name, log := range map[string]string{
		"totals over a resume":  reply + shutdown("10") + shutdown("30"),
		"records before totals": event("session.usage_record", `"usage":{"inputTokens":30,"cacheReadTokens":4}`) + reply + shutdown("30"),
	} {
		var sum model.Tokens
		for _, u := range read(t, logName, header+log)[0].Usage {
			sum = sum.Add(u.Tokens)
		}
		if sum != (model.Tokens{Input: 26, CacheRead: 4}) {
			t.Errorf("%s: got %+v", name, sum)
		}
	}
}

func TestASubagentAndATitle(t *testing.T) {
	inChild := func(line string) string { return `{"agentId":"kid",` + line[1:] }
	threads := read(t, "session-state/s1/workspace.yaml", "name: 'Flour: rye'\nuser_named: true\n", logName,
		header+request("t", "task", `{}`)+inChild(event("subagent.started", `"toolCallId":"t"`))+
			inChild(event("user.message", `"content":"look"`))+complete("t", "none"))
	adaptertest.WantEvents(t, threads[0], `subagent task passed ->kid "none"`)
	adaptertest.WantEvents(t, threads[1], `injected/task "look"`)
	if want := (model.Info{CWD: "/src/mill", Remote: "https://example.com/a/mill", Title: "Flour: rye"}); threads[0].Info != want {
		t.Errorf("got %+v", threads[0].Info)
	}
}

func read(t *testing.T, files ...string) []*model.Thread {
	t.Helper()
	return adaptertest.RunFiles(t, copilot.New, files...)
}

func TestEvents(t *testing.T) {
	for name, s := range scenes() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			adaptertest.WantEvents(t, read(t, logName, header+s.log)[0], s.want)
			adaptertest.Masks(t, copilot.New, logName, header+s.log)
		})
	}
}

func FuzzRead(f *testing.F) {
	var seeds []string
	for _, s := range scenes() {
		seeds = append(seeds, header+s.log)
	}
	adaptertest.Fuzz(f, copilot.New, logName, seeds...)
}
