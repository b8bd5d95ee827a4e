package qwen_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/qwen"
	"github.com/agent-history/agent-history/model"
)

const (
	logName = "projects/-src-mill/chats/s1.jsonl"
	header  = `{"type":"system","subtype":"attribution_snapshot","cwd":"/src/mill","gitBranch":"rye"}` + "\n"
)

func line(kind, parts string, more ...string) string {
	return `{"type":"` + kind + `",` + strings.Join(more, "") + `"message":{"parts":[` + parts + "]}}\n"
}

func text(words string) string { return `{"text":` + strconv.Quote(words) + `}` }

func system(subtype, payload string, more ...string) string {
	return `{"type":"system",` + strings.Join(more, "") + `"subtype":"` + subtype + `","systemPayload":{` + payload + "}}\n"
}

func call(name, args, response, about string) string {
	return line("assistant", `{"functionCall":{"id":"c","name":"`+name+`","args":`+args+`}}`) +
		line("tool_result", `{"functionResponse":{"id":"c","response":{`+response+`}}}`, `"toolCallResult":{`+about+`},`)
}

func scenes() map[string]struct{ log, want string } {
	after := func(parent string) string { return `"parentUuid":"` + parent + `",` }
	return map[string]struct{ log, want string }{
		"calls": {
			call("run_shell_command", `{"command":"make"}`, `"error":"Command: make\nOutput: jam\nError: (none)\nExit Code: 2\nSignal: (none)"`, "") +
				call("tool_call", `{"name":"todo_write","arguments":{"todos":[{"content":"Bag"}]}}`, "", "") +
				call("edit", `{"file_path":"a.go"}`, `"error":"User did not allow tool call"`, `"status":"cancelled"`) +
				call("ask_user_question", `{"questions":[{"question":"Which?","options":[{"label":"rye"}]}]}`, "",
					`"resultDisplay":{"answers":[{"question":"Which?","answer":"rye"}]}`),
			"shell run_shell_command `make` failed 2 \"jam\"" + `
			other todo_write passed
			plan "[pending] Bag"
			edit edit /src/mill/a.go rejected
			signal/rejection "edit"
			other ask_user_question passed
			user/answer "Which?\n→ rye"`,
		},
		"who is speaking": {
			line("user", text("copied"), `"forkedFrom":{"sessionId":"s0"},`) + line("user", text("grind")+","+text("<qwen:context>hook")) +
				line("user", text("job over"), `"provenance":"system",`) + line("user", text("gently"), `"subtype":"mid_turn_user_message",`) +
				system("slash_command", `"phase":"invocation","rawCommand":"/sift rye","sentToModel":true`) + line("user", text("Never rush.")) +
				strings.Repeat(system("goal_state", `"snapshot":{"goal":{"objective":"flour"}}`), 2) +
				system("chat_compression", `"compressedHistory":[{"parts":[`+text("so far")+`]},{"parts":[`+text("a copy")+`]}]`), `
			user/typed "grind"
			injected/hook "<qwen:context>hook"
			injected/notice "job over"
			user/mid-turn "gently"
			user/typed $sift "/sift rye"
			injected/skill "Never rush."
			user/typed "flour"
			compaction "so far"`,
		},
		"a rewind": {
			line("user", text("one"), after("0")) + line("user", text("two"), after("1")) + system("rewind", "", after("1")), `
			user/typed "one"
			user/typed undone "two"
			signal/rewind`,
		},
	}
}

func TestEachRequestCountsOnceInItsThread(t *testing.T) {
	const counts = `"event.name":"qwen-code.api_response","input_token_count":10,"cached_content_token_count":4,"total_token_count":13`
	reply := line("assistant", text("ok"), `"usageMetadata":{"promptTokenCount":10,"cachedContentTokenCount":4,"totalTokenCount":13},`)
	threads := read(t,
		logName, header+system("ui_telemetry", `"uiEvent":{`+counts+`}`)+reply+
			system("ui_telemetry", `"uiEvent":{"subagent_id":"scout-c",`+counts+`}`)+call("agent", `{}`, "", ""),
		"projects/-src-mill/subagents/s1/agent-scout-c.jsonl", reply)
	adaptertest.WantEvents(t, threads[0], "assistant \"ok\"\nsubagent agent passed ->"+threads[1].Subagent)
	for _, thread := range threads {
		if u := thread.Usage; len(u) != 1 || u[0].At != 1 || u[0].Tokens != (model.Tokens{Input: 6, CacheRead: 4, Output: 3}) {
			t.Errorf("%+v used %+v", thread.ThreadID, u)
		}
	}
}

func read(t *testing.T, files ...string) []*model.Thread {
	t.Helper()
	return adaptertest.RunFiles(t, qwen.New, files...)
}

func TestEvents(t *testing.T) {
	for name, s := range scenes() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			adaptertest.WantEvents(t, read(t, logName, header+s.log)[0], s.want)
			adaptertest.Masks(t, qwen.New, logName, header+s.log)
		})
	}
}

func FuzzRead(f *testing.F) {
	var seeds []string
	for _, s := range scenes() {
		seeds = append(seeds, header+s.log)
	}
	adaptertest.Fuzz(f, qwen.New, logName, seeds...)
}
