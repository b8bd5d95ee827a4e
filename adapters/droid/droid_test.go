package droid_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/droid"
	"github.com/agent-history/agent-history/model"
)

const (
	logName = "sessions/-src-mill/s1.jsonl"
	header  = `{"type":"session_start","id":"s1","title":"grind","cwd":"/src/mill"}` + "\n"
)

func message(role, fields string) string {
	return `{"type":"message","timestamp":"2026-03-04T10:00:00Z","message":{"role":"` + role + `",` + fields + "}}\n"
}

func say(role, text string) string {
	return message(role, `"content":[{"type":"text","text":`+strconv.Quote(text)+`}]`)
}

func call(name, input, output string, failed bool) string {
	return message("assistant", `"content":[{"type":"tool_use","id":"c","name":"`+name+`","input":`+input+`}]`) +
		message("user", fmt.Sprintf(`"content":[{"type":"tool_result","tool_use_id":"c","is_error":%t,"content":%q}]`, failed, output))
}

func scenes() map[string]struct{ log, want string } {
	return map[string]struct{ log, want string }{
		"calls": {
			call("Execute", `{"command":"make"}`, "Error: Command failed (exit code: 2)\njam\n\n[Process exited with code 2]", true) +
				call("Create", `{"file_path":"a.go","content":"x"}`, `{"success":true}`, false) +
				call("TodoWrite", `{"todos":"1. [completed] Sift\n2. [pending] Bag"}`, "", false) +
				call("bugs___get", `{}`, "Error: Tool execution cancelled by user", true),
			"shell Execute `make` failed 2 \"jam\"" + `
			write Create /src/mill/a.go passed
			other TodoWrite passed
			plan "[completed] Sift\n[pending] Bag"
			mcp mcp__bugs__get cancelled "Error: Tool execution cancelled by user"`,
		},
		"who is speaking": {
			message("user", `"visibility":"llm_only","content":[{"type":"text","text":"Never rush."}]`) +
				say("user", "<system-reminder>a.go is open</system-reminder>\ngrind") + say("user", "Request cancelled by user") +
				`{"type":"agent_turn_outcome","reason":"cancelled"}` + "\n" + `{"type":"compaction_state","summaryText":"so far"}` + "\n", `
			user/typed "grind"
			injected/notice "a.go is open"
			signal/interrupt
			compaction "so far"`,
		},
	}
}

func TestTheTotalsCountOnceAsTheyGrow(t *testing.T) {
	root := t.TempDir()
	adaptertest.Append(t, filepath.Join(root, logName), header+say("assistant", "ok"))
	var r adaptertest.Reader
	changed := adaptertest.Watch(t, droid.New(root))
	for _, input := range []int64{5, 120} {
		settings := fmt.Appendf(nil, `{"tokenUsage":{"inputTokens":%d}}`, input)
		if err := os.WriteFile(filepath.Join(root, "sessions/-src-mill/s1.settings.json"), settings, 0o600); err != nil {
			t.Fatal(err)
		}
		r.Refresh(t, droid.New(root))
		if usage := r.Threads()[0].Usage; len(changed()) != 1 || len(usage) != 1 || usage[0].Tokens.Input != input {
			t.Errorf("at %d, the usage is %+v", input, usage)
		}
	}
}

func TestASubagentBelongsToItsCaller(t *testing.T) {
	threads := read(t, logName, header+call("Task", `{"description":"look"}`, "session_id: s2", false),
		"sessions/-src-mill/s2.jsonl", `{"type":"session_start","callingSessionId":"s1"}`+"\n"+say("user", "look"))
	adaptertest.WantEvents(t, threads[0], `subagent Task (look) passed ->s2 "session_id: s2"`)
	adaptertest.WantEvents(t, threads[1], `injected/task "look"`)
	if want := (model.ThreadID{Session: "s1", Subagent: "s2"}); threads[1].ThreadID != want {
		t.Errorf("got %+v", threads[1].ThreadID)
	}
}

func read(t *testing.T, files ...string) []*model.Thread {
	t.Helper()
	return adaptertest.RunFiles(t, droid.New, files...)
}

func TestEvents(t *testing.T) {
	for name, s := range scenes() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			adaptertest.WantEvents(t, read(t, logName, header+s.log)[0], s.want)
			adaptertest.Masks(t, droid.New, logName, header+s.log)
		})
	}
}

func FuzzRead(f *testing.F) {
	var seeds []string
	for _, s := range scenes() {
		seeds = append(seeds, header+s.log)
	}
	adaptertest.Fuzz(f, droid.New, logName, seeds...)
}
