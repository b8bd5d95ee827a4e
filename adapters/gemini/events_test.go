package gemini_test

import (
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/gemini"
)

type scene struct {
	name, log, want string
	requests        int
}

func scenes() []scene {
	bare := func(n int, text string) string { return message(n, "gemini", `,"content":[{"text":"`+text+`"}]`) }
	compaction := user(3, "<state_snapshot>wove</state_snapshot>") + bare(4, "Got it.") + user(5, "weave") + bare(6, "woven")
	const compacted = `
		user/typed "weave"
		assistant "woven"
		compaction "<state_snapshot>wove</state_snapshot>"
		user/typed "weave"`
	setMessages := func(lines ...string) string { return `{"$set":{"messages":` + list(lines...) + "}}\n" }
	return []scene{
		{
			"a rewind takes turns back, and a cancelled request does not",
			user(1, "weave") + user(2, "unpick") + reply(3, "ok") + `{"$rewindTo":"m2"}` + "\n" +
				user(4, "dye") + message(5, "info", `,"content":"Request cancelled."`) + `{"$rewindTo":"m4"}` + "\n", `
			user/typed "weave"
			user/typed undone "unpick"
			assistant undone "ok"
			signal/rewind
			user/typed "dye"
			signal/interrupt`, 1,
		},
		{
			"the last version wins, in the place of the first",
			reply(1, "draft") + user(2, "and?") + reply(1, "final", scheduled("glob", `"pattern":"*"`)) + `{"$rewindTo":"m1"}` + "\n", `
			assistant "final"
			search glob (*)
			user/typed "and?"`, 1,
		},
		{
			"a compaction's copies are left out",
			user(1, "weave") + reply(2, "woven") + `{"$set":{"sessionId":"abcd1234-top"}}` + "\n" + compaction +
				`{"$patch":{"removeIds":["m1","m2"]}}` + "\n" + user(7, "weave"), compacted, 1,
		},
		{
			"also when they come in a list",
			setMessages(user(1, "weave")) + reply(2, "woven") + setMessages(compaction) + setMessages(compaction, user(7, "weave")), compacted, 1,
		},
		{
			"not every user message is a prompt",
			user(1, "<session_context>dates</session_context>") + user(2, "<hook_context>early</hook_context>") +
				user(3, "<hook_context>a &lt;note&gt;</hook_context>\n\nsee @a", "--- Content from referenced files ---", "text") +
				message(4, "user", `,"content":[{"functionResponse":{}}]`) + user(5, "I ran the following shell command: ls") +
				user(6, "System: Please continue.") + user(7, "/stats") + user(8, "/tmp is full") +
				message(9, "user", `,"content":"Dye it red.","displayContent":"/dye red"`) +
				message(10, "info", `,"content":"Request cancelled."`) + message(11, "info", `,"content":"Update available"`) +
				message(12, "error", `,"content":"Quota exceeded"`), `
			user/typed "see @a"
			injected/hook "a <note>"
			injected/user-shell "I ran the following shell command: ls"
			injected/notice "System: Please continue."
			injected/builtin "/stats"
			user/typed "/tmp is full"
			user/typed $dye "/dye red"
			injected/skill "Dye it red."
			signal/interrupt
			signal/quota "Quota exceeded"`, 0,
		},
		{
			"a command's outcome is in its output",
			reply(1, "",
				shell("one", "<untrusted_context>\nOutput: torn\nExit Code: 2\nProcess Group PGID: 9\n</untrusted_context>\n\n<hook_context>seen before</hook_context>"),
				shell("two", "Output: Exit Code: 5\nProcess Group PGID: 9"),
				shell("old", "Command: old\nDirectory: (root)\nOutput: (empty)\nError: (none)\nExit Code: 3\nSignal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 9"),
				shell("hang", "Output: wait\nSignal: 9\nProcess Group PGID: 9"),
				shell("serve", "Command moved to background"),
				done("run_shell_command", `"command":"cut"`, "cancelled", "User denied execution.")) +
				message(2, "info", `,"content":"Request cancelled."`),
			"shell run_shell_command `one` failed 2 \"torn\"\n" +
				"shell run_shell_command `two` passed 0 \"Exit Code: 5\"\n" +
				"shell run_shell_command `old` failed 3\n" +
				"shell run_shell_command `hang` failed \"wait\\nSignal: 9\"\n" +
				"shell run_shell_command `serve` unknown \"Command moved to background\"\n" +
				"shell run_shell_command `cut` rejected \"User denied execution.\"\n" +
				`injected/hook "seen before"` + "\n" +
				`signal/rejection "run_shell_command"`, 1,
		},
		{
			"other tools",
			message(1, "gemini", `,"thoughts":[{"subject":"Warp","description":"first"}]`) + reply(2, "",
				done("read_file", `"file_path":"a.go","start_line":3,"end_line":9`, "error", "missing"),
				done("replace", `"file_path":"a.go","old_string":"x","new_string":"y"`, "success", ""),
				scheduled("write_todos", `"todos":[{"description":"Hem","status":"blocked"}]`),
				scheduled("activate_skill", `"name":"knit"`),
				scheduled("mcp_wool_find_yarn", ""),
				`{"name":"mcp_wool_shop_buy","displayName":"buy (wool_shop MCP Server)"}`,
				`{"name":"invoke_agent","args":{"agent_name":"scout"},"status":"success","agentId":"kid"}`,
				done("ask_user", `"questions":[{"question":"Which?","options":[{"label":"linen"}]}]`, "success", `{"answers":{"0":"linen"}}`)), `
			thinking "Warp: first"
			read read_file /src/loom/a.go (lines 3-9) failed "missing"
			edit replace /src/loom/a.go passed
			other write_todos
			plan "[pending] Hem"
			skill activate_skill (knit) $knit
			mcp mcp__wool__find_yarn
			mcp mcp__wool_shop__buy
			subagent invoke_agent (scout) passed ->kid
			other ask_user passed "{\"answers\":{\"0\":\"linen\"}}"
			user/answer "Which?\n→ linen"`, 1,
		},
	}
}

func TestEvents(t *testing.T) {
	for _, s := range scenes() {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			r := read(t, "tmp/loom/.project_root", "/src/loom\n", logName, header+s.log)
			thread := r.Threads()[0]
			adaptertest.WantEvents(t, thread, s.want)
			if len(thread.Usage) != s.requests || len(r.Skipped) > 0 {
				t.Errorf("%d requests, want %d; skipped %v", len(thread.Usage), s.requests, r.Skipped)
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	var seeds []string
	for _, s := range scenes() {
		seeds = append(seeds, header+s.log)
	}
	adaptertest.Fuzz(f, gemini.New, logName, seeds...)
}
