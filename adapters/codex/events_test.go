package codex_test

import (
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/codex"
)

const (
	completed = "Script completed\nWall time 1 seconds\nOutput:\n"
	failed    = "Script failed\nWall time 1 seconds\nOutput:\n"
	patch     = "*** Begin Patch\n*** Update File: oven.go\n@@\n-cold\n+hot\n*** End Patch\n"
)

type scene struct{ name, log, want string }

func scenes() []scene {
	legacy, paginated := header(id(1), ""), header(id(1), `,"history_mode":"paginated"`)
	typed := func(text, more string) string {
		return message("user", text) + item("UserMessage", `,"content":[{"type":"text","text":`+quote(text)+`}`+more+`]`)
	}
	return []scene{
		{
			"spoken words are kept",
			legacy + line("realtime_item", `"type":"realtime_session_started"`) +
				line("realtime_item", `"type":"transcript_segment","role":"user","text":"fire the kiln"`),
			`injected/notice "fire the kiln"`,
		},
		{
			"words are logged twice and reported once",
			legacy + message("developer", "Be careful.") + message("user", "# AGENTS.md instructions for /src/kiln\nUse tabs.") +
				message("user", "<environment_context></environment_context>") + prompt("go on") +
				event("agent_reasoning", `,"text":"hm"`) + response("reasoning", `,"summary":[{"text":"hm"}]`) +
				event("agent_message", `,"message":"ok"`) + message("assistant", "ok<oai-mem-citation>1</oai-mem-citation>") +
				message("user", "A warning that nobody typed.") + prompt("go on") + message("assistant", "ok") +
				prompt("<b>bold</b>") + prompt("# Context from my IDE setup:\ntabs\n## My request for Codex:\nrename it"), `
			user/typed "go on"
			thinking "hm"
			assistant "ok"
			user/typed "go on"
			assistant "ok"
			user/typed "<b>bold</b>"
			user/typed "rename it"`,
		},
		{
			"turns",
			paginated + event("task_started", "") + typed("use $glaze", `,{"type":"skill","name":"glaze"}`) +
				message("user", "<skill><name>glaze</name></skill>") + typed("and hurry", "") +
				line("response_item", `"type":"message","role":"developer","content":[{"text":"lint is red"}],`+
					`"internal_chat_message_metadata_passthrough":{"content_item_kinds":["hooks.additional_context"]}`) +
				line("compacted", `"message":"Another language model started this:\nfired twice","replacement_history":[]`) +
				event("turn_aborted", `,"reason":"interrupted"`) +
				item("CommandExecution", `,"id":"u","source":"user_shell","command":["ls"]`) + message("user", "<user_shell_command>ls</user_shell_command>") +
				event("task_complete", `,"error":{"message":"Try later.","codex_error_info":"usage_limit_exceeded"}`), `
			user/typed $glaze "use $glaze"
			injected/skill "<skill><name>glaze</name></skill>"
			user/mid-turn "and hurry"
			injected/hook "lint is red"
			compaction/auto "fired twice"
			signal/interrupt
			injected/user-shell "<user_shell_command>ls</user_shell_command>"
			signal/quota "Try later."`,
		},
		{
			"every shape of a command",
			legacy + call("a", "shell", `{"command":["bash","-lc","fire"]}`) + output("a", `{"output":"no gas","metadata":{"exit_code":2}}`) +
				call("b", "shell_command", `{"command":"fire","workdir":"lab"}`) + output("b", "Exit code: 0\nWall time: 1\nOutput:\nExit code: 9") +
				response("local_shell_call", `,"call_id":"c","action":{"command":["fire","a pot"]}`) +
				event("exec_command_end", `,"call_id":"c","exit_code":0,"aggregated_output":"whole"`) + output("c", "cut") +
				call("d", "exec_command", `{"cmd":"cool"}`) + output("d", "Process running with session ID 7\nOutput:\nwarm\n") +
				call("e", "write_stdin", `{"session_id":7}`) + output("e", "Process exited with code 3\nOutput:\ncrack") +
				call("f", "exec_command", `{"cmd":"smash"}`) + output("f", "exec command rejected by user") + event("turn_aborted", ""),
			"shell shell `fire` failed 2 \"no gas\"\n" +
				"shell shell_command `fire` (in /src/kiln/lab) passed 0 \"Exit code: 9\"\n" +
				"shell local_shell `fire 'a pot'` passed 0 \"whole\"\n" +
				"shell exec_command `cool` failed 3 \"warm\\ncrack\"\n" +
				"other write_stdin passed\n" +
				"shell exec_command `smash` rejected \"exec command rejected by user\"\n" +
				`signal/rejection "exec_command"`,
		},
		{
			"a connector's data",
			legacy + response("function_call", `,"call_id":"c","namespace":"mcp__clay__","name":"order","arguments":"{}"`) +
				event("mcp_tool_call_end", `,"call_id":"c","result":{"Ok":{"content":[{"type":"text","text":"Done."}],"structuredContent":{"order":4711}}}`) +
				output("c", "Done."),
			`mcp mcp__clay__order passed "Done.\n{\"order\":4711}"`,
		},
		{
			"other tools",
			legacy + custom("a", "apply_patch", patch) + output("a", "apply_patch verification failed: no such line") +
				call("b", "exec_command", `{"cmd":`+quote("cd lab && apply_patch <<'EOF'\n"+patch+"EOF")+`}`) + output("b", "Exit code: 0\nOutput:\n") +
				response("function_call", `,"call_id":"c","namespace":"mcp__clay__","name":"order","arguments":"{}"`) +
				event("mcp_tool_call_end", `,"call_id":"c","result":{"Err":"sold out"}`) + output("c", "sold out") +
				response("web_search_call", `,"status":"completed","action":{"query":"cone 6"}`) +
				call("d", "update_plan", `{"plan":[{"step":"Glaze","status":"pending"}]}`) +
				call("e", "spawn_agent", `{"message":"Sweep"}`) + output("e", `{"agent_id":"kid"}`) +
				call("f", "request_user_input", `{}`) + output("f", `{"answers":{"q":{"answers":["blue"]}}}`), `
			edit apply_patch /src/kiln/oven.go failed "apply_patch verification failed: no such line"
			edit apply_patch /src/kiln/lab/oven.go passed
			mcp mcp__clay__order failed "sold out"
			web web_search (cone 6) passed
			other update_plan
			plan "[pending] Glaze"
			subagent spawn_agent (Sweep) passed ->kid "{\"agent_id\":\"kid\"}"
			other request_user_input passed "{\"answers\":{\"q\":{\"answers\":[\"blue\"]}}}"
			user/answer written "blue"`,
		},
		{
			"an item holds the whole output of a slow command",
			paginated + call("a", "exec_command", `{"cmd":"cool"}`) + output("a", "Process running with session ID 7\nOutput:\nwarm\n") +
				ran("a", "cool", 0, "warm\ncold\n"),
			"shell exec_command `cool` passed 0 \"warm\\ncold\"",
		},
		{
			"a script's calls are reported once, as they ran",
			paginated + custom("s", "exec", `// tools.nothing()
				const p = `+quote(patch)+`; await tools.apply_patch(p);
				await tools.exec_command({cmd: 'fire', timeout: 5 * 60});
				await tools.mcp__clay_pit__order({kg: 2});
				for (const cmd of ["one", "two"]) await tools.exec_command({cmd});
				if (false) await tools.exec_command({cmd: "never"});`) +
				item("FileChange", `,"id":"x1","status":"completed","changes":{"/src/kiln/oven.go":{"type":"update"}}`) +
				ran("x2", "fire", 4, "no gas") +
				item("McpToolCall", `,"id":"x3","server":"clay-pit","tool":"order","status":"completed","result":{"content":[{"text":"sent"}]}`) +
				ran("x4", "one", 0, "") + ran("x5", "two", 0, "") + output("s", completed, "no gas"),
			"edit apply_patch /src/kiln/oven.go passed\n" +
				"shell exec_command `fire` failed 4 \"no gas\"\n" +
				"mcp mcp__clay_pit__order passed \"sent\"\n" +
				"shell exec_command `one` passed 0\n" +
				"shell exec_command `two` passed 0",
		},
		{
			"a script prints a command's status in its own way, or not at all",
			legacy + custom("a", "exec", `await tools.exec_command({cmd: "go test", yield_time_ms: 1000})`) +
				output("a", completed, "=== RUN TestFire\n", "SESSION_ID=7", "EXIT=undefined") +
				custom("b", "exec", `await tools.write_stdin({session_id: 7})`) + output("b", completed, "FAIL\tkiln\t2s\n") +
				custom("c", "exec", `await tools.exec_command({cmd: "cool"})`) + output("c", completed, `{"chunk_id":"f","exit_code":3}`, "crack") +
				custom("d", "exec", `await tools.exec_command({cmd: "go vet"})`) + output("d", completed, ""),
			"shell exec_command `go test` failed \"=== RUN TestFire\\nFAIL\\tkiln\\t2s\"\n" +
				"other write_stdin passed\n" +
				"shell exec_command `cool` failed 3 \"crack\"\n" +
				"shell exec_command `go vet` passed \"(no output)\"",
		},
		{
			"a script's command ends turns later, or never",
			paginated + custom("s", "exec", `await tools.exec_command({cmd: "cool"})`) + output("s", completed, `{"session_id":7,"output":"warm\n"}`) +
				custom("t", "exec", `await tools.exec_command({cmd: "serve"})`) + output("t", "Script running with cell ID 1\nOutput:\n") +
				event("task_complete", "") + ran("x", "cool", 3, "warm\ncrack"),
			"shell exec_command `cool` failed 3 \"warm\\ncrack\"\n" +
				"shell exec_command `serve`",
		},
		{
			"an item after the script has told the end",
			paginated + custom("s", "exec", `await tools.exec_command({cmd: "cool"})`) + output("s", completed, `{"exit_code":0,"output":"cold"}`) +
				ran("x", "cool", 0, "cold") +
				custom("t", "exec", `await tools.exec_command({cmd: "serve"})`) + output("t", "aborted by user after 2s") + ran("y", "serve", 130, ""),
			"shell exec_command `cool` passed 0 \"cold\"\n" +
				"shell exec_command `serve` cancelled \"aborted by user after 2s\"",
		},
		{
			"a script fails, or calls nothing",
			paginated + custom("s", "exec", `await tools.apply_patch(`+quote(patch)+`); await tools.exec_command({cmd: "fire"})`) +
				output("s", failed, "Script error:\napply_patch verification failed") +
				custom("t", "exec", `text(1 + 1)`) + output("t", completed, "2") +
				custom("u", "exec", `for (const cmd of []) await tools.exec_command({cmd})`) + output("u", completed),
			"edit apply_patch /src/kiln/oven.go failed \"apply_patch verification failed\"\n" +
				"shell exec_command `fire` cancelled\n" +
				"other exec passed \"2\"\n" +
				"other exec passed",
		},
		{
			"without items, a script's output tells",
			legacy + custom("s", "exec", `const rs = await Promise.all([tools.exec_command({cmd: "one"}), tools.exec_command({cmd: "two"})])`) +
				output("s", "Script running with cell ID 4\nOutput:\n") + call("w", "wait", `{"cell_id":"4"}`) +
				output("w", completed, `{"exit_code":0,"output":"fine"}`, `{"exit_code":5,"output":"bad"}`),
			"shell exec_command `one` passed 0 \"fine\"\n" +
				"shell exec_command `two` failed 5 \"bad\"\n" +
				"other wait passed",
		},
		{
			"lines without a payload", `{"id":"` + id(1) + `","timestamp":"2025-08-01T10:00:00Z"}
			{"record_type":"state"}
			{"type":"message","role":"user","content":[{"text":"<environment_context>\nCurrent working directory: /old\n</environment_context>"}]}
			{"type":"message","role":"user","content":[{"text":"heat it"}]}
			{"type":"function_call","call_id":"a","name":"shell","arguments":` + quote(`{"command":["apply_patch",`+quote(patch)+`]}`) + `}
			{"type":"message","role":"assistant","content":[{"text":"done"}]}`, `
			user/typed "heat it"
			edit apply_patch /old/oven.go
			assistant "done"`,
		},
	}
}

func TestEvents(t *testing.T) {
	for _, s := range scenes() {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			adaptertest.WantEvents(t, read(t, rollout(id(1)), s.log)[0], s.want)
		})
	}
}

func FuzzRead(f *testing.F) {
	var seeds []string
	for _, s := range scenes() {
		seeds = append(seeds, s.log)
	}
	adaptertest.Fuzz(f, codex.New, rollout(id(1)), seeds...)
}
