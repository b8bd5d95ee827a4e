package pi_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/pi"
	"github.com/agent-history/agent-history/model"
)

const (
	logName = "--src-mill--/2026-03-04T10-00-00-000Z_s1.jsonl"
	header  = `{"type":"session","id":"s1","timestamp":"2026-03-04T10:00:00Z","cwd":"/src/mill"}` + "\n"
)

func message(role, fields string, entry ...string) string {
	return `{"type":"message",` + strings.Join(entry, "") + `"message":{"role":"` + role + `",` + fields + "}}\n"
}

func user(text string, entry ...string) string {
	return message("user", `"content":`+strconv.Quote(text), entry...)
}

func call(name, args, output string, failed bool) string {
	return message("assistant", `"stopReason":"toolUse","content":[{"type":"toolCall","id":"c","name":"`+name+`","arguments":`+args+`}]`) +
		message("toolResult", fmt.Sprintf(`"toolCallId":"c","isError":%t,"content":[{"type":"text","text":%q}]`, failed, output))
}

func scenes() map[string]struct{ log, want string } {
	node := func(id, parent string) string { return `"id":"` + id + `","parentId":"` + parent + `",` }
	return map[string]struct{ log, want string }{
		"calls": {
			user("grind") + call("bash", `{"command":"make"}`, "jam\n\nCommand exited with code 2", true) + user("gently") +
				call("edit", `{"path":"a.go","edits":[{"oldText":"a","newText":"b"}]}`, "done", false) +
				call("bash", `{"command":"make"}`, "", false) + call("bash", `{"command":"yes"}`, "Command aborted", true) +
				message("assistant", `"stopReason":"aborted","content":[{"type":"thinking","thinking":"hm"}]`),
			"user/typed \"grind\"\nshell bash `make` failed 2 \"jam\"\nuser/mid-turn \"gently\"\nedit edit /src/mill/a.go passed \"done\"\n" +
				"shell bash `make` passed 0\nshell bash `yes` cancelled \"Command aborted\"\nthinking \"hm\"\nsignal/interrupt",
		},
		"what is not typed": {
			user("<skill name=\"sift\" location=\"x\">\nNever rush.\n</skill>\n\nrye") + user("<file name=\"a\">\n</file> never test\n</file>\nwhy?") +
				message("bashExecution", `"command":"ls","output":"a"`) + `{"type":"custom_message","content":"from a plugin"}` + "\n" +
				`{"type":"compaction","summary":"so far"}` + "\n" + message("assistant", `"stopReason":"error","errorMessage":"Rate limit"`), `
			user/typed $sift "/skill:sift rye"
			injected/skill "Never rush."
			user/typed "why?"
			injected/notice "</file> never test"
			injected/user-shell "! ls\na"
			injected/notice "from a plugin"
			compaction "so far"
			signal/quota "Rate limit"`,
		},
		"going back": {
			user("one", node("1", "0")) + user("two", node("2", "1")) +
				`{"type":"branch_summary",` + node("3", "1") + `"summary":"tried two"}` + "\n" + user("three", node("4", "3")), `
			user/typed "one"
			user/typed undone "two"
			signal/rewind
			injected/summary "tried two"
			user/typed "three"`,
		},
	}
}

func TestAForkCountsOnlyItsOwn(t *testing.T) {
	reply := func(at string) string {
		return message("assistant", `"content":"`+at+`","model":"m","usage":{"input":1,"output":2,"cacheRead":3,"cacheWrite":4}`,
			`"timestamp":"2026-03-04T`+at+`:00Z",`)
	}
	thread := read(t, logName, strings.Replace(header, `"cwd"`, `"parentSession":"/a/2026_s0.jsonl","cwd"`, 1)+
		reply("09:00")+reply("11:00")+`{"type":"session_info","name":"Flour"}`+"\n")[0]
	adaptertest.WantEvents(t, thread, `assistant "11:00"`)
	if want := (model.Info{CWD: "/src/mill", Model: "m", Title: "Flour", Parent: "s0"}); thread.Info != want || thread.Session != "s1" {
		t.Errorf("session %s is %+v", thread.Session, thread.Info)
	}
	if len(thread.Usage) != 1 || thread.Usage[0].Tokens != (model.Tokens{Input: 1, Output: 2, CacheRead: 3, CacheWrite: 4}) {
		t.Errorf("usage is %+v", thread.Usage)
	}
}

func read(t *testing.T, files ...string) []*model.Thread {
	t.Helper()
	return adaptertest.RunFiles(t, pi.New, files...)
}

func TestEvents(t *testing.T) {
	for name, s := range scenes() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			adaptertest.WantEvents(t, read(t, logName, header+s.log)[0], s.want)
			adaptertest.Masks(t, pi.New, logName, header+s.log)
		})
	}
}

func FuzzRead(f *testing.F) {
	var seeds []string
	for _, s := range scenes() {
		seeds = append(seeds, header+s.log)
	}
	adaptertest.Fuzz(f, pi.New, logName, seeds...)
}
