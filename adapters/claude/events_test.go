package claude_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/claude"
	"github.com/agent-history/agent-history/model"
)

// A scene is the lines of a session, and the outline of its main thread.
type scene struct {
	name        string
	lines, want []string
}

const (
	meta     = `"isMeta":true`
	declined = "The user doesn't want to proceed with this tool use."
	jobEnded = "<task-notification>\n<task-id>b1</task-id>\n<status>failed</status>\n<summary>\"exit code 9\" failed with exit code 3</summary>\n</task-notification>"
)

var promptScenes = []scene{
	{
		"notices around a prompt",
		[]string{
			userBlocks("[" + text("<ide_opened_file>a.go</ide_opened_file>") + "," + text("fix it\n<system-reminder>be brief</system-reminder>") + "]"),
			user("why is <system-reminder>x</system-reminder> logged?"),
			user("<system-reminder>alone</system-reminder>"),
			user("<div> is not centred"),
		},
		[]string{
			"user/typed: fix it", "injected/notice: a.go", "injected/notice: be brief",
			"user/typed: why is <system-reminder>x</system-reminder> logged?", "injected/notice: alone", "user/typed: <div> is not centred",
		},
	},
	{
		"a plan is a prompt",
		[]string{user("Implement the following plan:\n\n# Retry", `"planContent":"# Retry"`)},
		[]string{"user/from-plan: Implement the following plan:\n\n# Retry"},
	},
	{
		"pictures leave a mark",
		[]string{
			userBlocks(`[{"type":"image","source":{"data":"QUJD"}}]`),
			call("a", "mcp__web__shot", `{"full":true}`),
			userBlocks("[" + toolResult("a", `[`+text("done")+`,{"type":"image","source":{"data":"QUJD"}}]`) + `,{"type":"image"}]`),
		},
		[]string{"user/typed: [image]", "mcp__web__shot (passed) input=full: true: done\n[image]"},
	},
	{
		"commands",
		[]string{
			user("<command-message>ship</command-message>\n<command-name>/ship</command-name>\n<command-args>v2 now</command-args>"),
			user("Tag and push.", meta),
			user("<local-command-caveat>Do not answer.</local-command-caveat>", meta),
			user("<command-name>/model</command-name>\n  <command-message>model</command-message>\n  <command-args></command-args>"),
			system("local_command", `"content":"<local-command-stdout>Set</local-command-stdout>"`),
			user("<bash-input>ls</bash-input>"),
			user("<bash-stdout>a.go</bash-stdout><bash-stderr></bash-stderr>"),
		},
		[]string{
			"user/typed skill=ship: /ship v2 now", "injected/skill: Tag and push.", "injected/builtin: /model", "injected/builtin: Set",
			"injected/user-shell: ! ls", "injected/user-shell: a.go",
		},
	},
	{
		"hooks and other senders",
		[]string{
			attachment("hook_additional_context", `"content":["on call: none"]`),
			attachment("hook_success", `"content":""`),
			user("Operation stopped by hook: busy"),
			user("status?", `"origin":{"kind":"peer"}`),
		},
		[]string{"injected/hook: on call: none", "injected/hook: Operation stopped by hook: busy", "injected/notice: status?"},
	},
	{
		"mid-turn, only in the queue",
		[]string{queue("enqueue", "one"), queue("enqueue", "/help"), says("working"), queue("remove", ""), queue("remove", "")},
		[]string{"assistant: working", "user/mid-turn: one", "injected/builtin: /help"},
	},
	{
		"mid-turn, in every record",
		[]string{queue("enqueue", "one"), queue("remove", "one", `"reason":"absorbed_mid_turn"`), attachment("queued_command", `"prompt":"one"`), user("one")},
		[]string{"user/mid-turn: one"},
	},
	{
		"mid-turn, attached before it is removed",
		[]string{queue("enqueue", "one"), attachment("queued_command", `"prompt":[`+text("one")+`]`), queue("remove", "one")},
		[]string{"user/mid-turn: one"},
	},
	{
		"the same words, said again",
		[]string{queue("enqueue", "go"), queue("remove", ""), queue("enqueue", "go"), queue("remove", ""), system("turn_duration"), user("go")},
		[]string{"user/mid-turn: go", "user/mid-turn: go", "user/typed: go"},
	},
	{
		"queued, then taken back or left for the next turn",
		[]string{queue("enqueue", "oops"), queue("popAll", "oops"), queue("enqueue", "next"), queue("dequeue", ""), user("next"), queue("remove", "")},
		[]string{"user/typed: next"},
	},
	{
		"words with an approval",
		[]string{bash("a", "ls"), userBlocks("[" + toolResult("a", `"a.go"`) + "," + text("and add a test") + "]")},
		[]string{"Bash (passed) exit=0: a.go", "user/mid-turn: and add a test"},
	},
	{
		"one rejection of two calls",
		[]string{
			response("m", toolUse("a", "Bash", `{"command":"rm a"}`)+","+toolUse("b", "Bash", `{"command":"rm b"}`), ""),
			failure("a", declined+" To tell you how to proceed, the user said:\nkeep them"),
			failure("b", declined+" To tell you how to proceed, the user said:\nkeep them"),
			user("[Request interrupted by user for tool use]"),
			user("explain"),
			user("[Request interrupted by user]"),
		},
		[]string{
			"Bash (rejected)", "Bash (rejected)", "signal/rejection: Bash", "user/declining: keep them",
			"user/typed: explain", "signal/interrupt: Request interrupted by user",
		},
	},
	{
		"answers",
		[]string{
			call("a", "AskUserQuestion", `{"questions":[{"question":"Which?","options":[{"label":"Red","description":"warm"}]}]}`),
			result("a", "answered", `"toolUseResult":{"answers":{"Which?":"Red"}}`),
			call("b", "AskUserQuestion", `{}`),
			result("b", `User has answered your questions: "Size?"="L", "When?"="now". Go on.`),
			call("c", "AskUserQuestion", `{}`),
			failure("c", declined+" the user said:\nThe user wants to clarify these questions."),
		},
		[]string{
			"AskUserQuestion (passed) input=Which?\n- Red: warm", "user/answer: Which?\n→ Red",
			"AskUserQuestion (passed)", "user/answer: Size?\n→ L", "user/answer: When?\n→ now",
			"AskUserQuestion (rejected)", "signal/rejection: AskUserQuestion",
		},
	},
}

var toolScenes = []scene{
	{
		"exit codes, with results in any order",
		[]string{
			bash("a", "./a"), bash("b", "./b"), bash("c", "./c"), bash("d", "./d"),
			result("c", "", `"toolUseResult":{"returnCodeInterpretation":"No matches"}`), failure("b", "Exit code 2\nbroken"), result("a", "Exit code 5"),
		},
		[]string{"Bash (passed) exit=0: Exit code 5", "Bash (failed) exit=2: broken", "Bash (unknown)", "Bash ()"},
	},
	{
		"an error flag is not a failure",
		[]string{
			bash("a", "./a"), failure("a", "<tool_use_error>Sibling tool call errored</tool_use_error>"),
			bash("b", "./b"), failure("b", "Exit code 137\n[Request interrupted by user for tool use]"),
			bash("c", "./c"), failure("c", "no", `"permissionDecision":{"decision":"reject","source":"hook"}`),
			bash("d", "./d"), failure("d", "PreToolUse:Bash hook error: no"),
			call("e", "Glob", `{}`), failure("e", "bad path", `"permissionDecision":{"decision":"accept","source":"hook"}`),
		},
		[]string{
			"Bash (cancelled): Sibling tool call errored", "Bash (cancelled): [Request interrupted by user for tool use]",
			"Bash (rejected): no", "Bash (rejected): PreToolUse:Bash hook error: no", "Glob (failed): bad path",
		},
	},
	{
		"reads",
		[]string{
			call("a", "Read", `{"file_path":"a.go","offset":9,"limit":2}`),
			result("a", "     9→// <system-reminder>\n    10→\t7→x\n\n<system-reminder>\nbeware\n</system-reminder>\n"),
			call("b", "Read", `{"file_path":"/b.tsv"}`), result("b", "1\t5\tfive"),
		},
		[]string{"Read (passed) paths=/src/app/a.go detail=lines 9-10: // <system-reminder>\n\t7→x", "Read (passed) paths=/b.tsv: 5\tfive"},
	},
	{
		"edits",
		[]string{
			call("a", "Edit", `{"file_path":"/a","old_string":"x","new_string":"y"}`), failure("a", "<tool_use_error>not found</tool_use_error>"),
			call("b", "MultiEdit", `{"file_path":"/b","edits":[{"old_string":"1","new_string":"2"},{"old_string":"3"}]}`),
			call("c", "Write", `{"file_path":"/c","content":"new"}`),
		},
		[]string{"Edit (failed) paths=/a input=-x\n+y\n: not found", "MultiEdit () paths=/b input=-1\n+2\n-3\n", "Write () paths=/c input=new"},
	},
	{
		"a skill and a plan",
		[]string{
			call("a", "Skill", `{"skill":"ship"}`), result("a", ""), user("Tag and push.", meta, `"sourceToolUseID":"a"`),
			call("b", "ExitPlanMode", `{"plan":"# Retry\nback off"}`),
		},
		[]string{"Skill (passed) detail=ship skill=ship", "injected/skill: Tag and push.", "assistant/proposal: # Retry\nback off", "ExitPlanMode () detail=Retry"},
	},
	{
		"todos",
		[]string{
			call("a", "TodoWrite", `{"todos":[{"content":"lint","status":"in_progress"}]}`), result("a", "Keep using the list."),
			call("b", "TaskCreate", `{"subject":"docs"}`), result("b", "ok", `"toolUseResult":{"task":{"id":"4","subject":"docs"}}`),
			call("c", "TaskUpdate", `{"taskId":4,"status":"deleted"}`),
		},
		[]string{
			"TodoWrite (passed)", "plan: [in_progress] lint", "TaskCreate (passed) detail=docs: ok", "plan: [pending] docs",
			"TaskUpdate () input=taskId: 4\nstatus: deleted", "plan: [dropped] #4",
		},
	},
	{
		"a background command ends once",
		[]string{bash("a", "./a"), result("a", "started", `"toolUseResult":{"backgroundTaskId":"b1"}`), queue("enqueue", jobEnded), queue("dequeue", ""), user(jobEnded)},
		[]string{"Bash (failed) exit=3: started\n\"exit code 9\" failed with exit code 3\n", "injected/notice: " + jobEnded},
	},
	{
		"a background command is judged by the output that the agent reads afterwards",
		[]string{
			bash("a", "go test | tail"), result("a", "", `"toolUseResult":{"backgroundTaskId":"b1"}`),
			queue("enqueue", "<task-notification><task-id>b1</task-id><status>completed</status><summary>exit code 0</summary></task-notification>"),
			bash("b", "tail -3 /tmp/tasks/b1.output"), result("b", "FAIL"),
		},
		[]string{"Bash (failed) exit=0: exit code 0\nFAIL", "Bash (passed) exit=0: FAIL"},
	},
	{
		"background commands that are polled, stopped or left",
		[]string{
			bash("a", "./a"), result("a", "", `"toolUseResult":{"backgroundTaskId":"b1"}`),
			bash("b", "./b"), result("b", "", `"toolUseResult":{"backgroundTaskId":"b2"}`),
			bash("c", "./c"), result("c", "Command running in background with ID: b3."),
			call("d", "TaskOutput", `{}`), result("d", "", `"toolUseResult":{"task":{"task_id":"b1","status":"completed","exitCode":0,"output":"built"}}`),
			call("e", "TaskStop", `{}`), result("e", "", `"toolUseResult":{"task_id":"b2"}`),
		},
		[]string{"Bash (passed) exit=0: built", "Bash (cancelled)", "Bash (): Command running in background with ID: b3.\n", "TaskOutput (passed)", "TaskStop (passed)"},
	},
	{
		"subagents that answer at once and later",
		[]string{
			call("a", "Task", `{"description":"look"}`), result("a", "none\nagentId: a1 (for resuming)"),
			call("b", "Agent", `{}`), result("b", "launched", `"toolUseResult":{"isAsync":true,"agentId":"a2"}`),
			queue("enqueue", "<task-notification><tool-use-id>b</tool-use-id><status>completed</status><result>two</result></task-notification>"),
		},
		[]string{"Task (passed) detail=look child=a1: none", "Agent (passed) child=a2: two"},
	},
	{
		"results whose calls are lost",
		[]string{result("a", "still here"), failure("b", declined)},
		[]string{"injected/notice: still here"},
	},
}

var harnessScenes = []scene{
	{
		"compactions, with and without a boundary",
		[]string{
			system("compact_boundary", `"compactMetadata":{"trigger":"auto"}`),
			user("This session is being continued from a previous conversation.\nSo far: a.\nPlease continue the conversation from where we were.", `"isCompactSummary":true`),
			user("So far: b.", `"isCompactSummary":true`),
		},
		[]string{"compaction/auto", "injected/summary: So far: a.", "compaction: So far: b."},
	},
	{
		"faults and filler",
		[]string{
			system("api_error", `"retryAttempt":1,"error":{"status":529,"error":{"error":{"message":"Busy"}}}`),
			system("api_error", `"retryAttempt":2`),
			`{"type":"assistant","isApiErrorMessage":true,"error":"rate_limit","message":{"model":"<synthetic>","content":[` + text("Back at 5") + `]}}`,
			`{"type":"assistant","message":{"model":"<synthetic>","content":[` + text("No response requested.") + `]}}`,
			response("m", `{"type":"thinking","thinking":"hm"},{"type":"redacted_thinking","data":"QUJD"}`, ""),
		},
		[]string{"signal/api-error: API Error 529: Busy", "signal/quota: Back at 5", "thinking: hm"},
	},
}

func scenes() []scene { return slices.Concat(promptScenes, toolScenes, harnessScenes) }

// respelled sorts each line's members by name, and spaces them out.
func respelled(t *testing.T, lines []string) (out []string) {
	t.Helper()
	for _, line := range lines {
		var members map[string]json.RawMessage
		if err := json.Unmarshal([]byte(line), &members); err != nil {
			t.Fatal(err)
		}
		spaced, err := json.MarshalIndent(members, "", " ")
		if err != nil {
			t.Fatal(err)
		}
		out = append(out, strings.ReplaceAll(string(spaced), "\n", "\t"))
	}
	return out
}

func TestEvents(t *testing.T) {
	for _, s := range scenes() {
		t.Run(s.name, func(t *testing.T) {
			equal(t, "events", outline(files{"p/s.jsonl": s.lines}.threads(t)[0]), s.want)

			// Stop after every line, which random cuts may not.
			root := t.TempDir()
			var r adaptertest.Reader
			for _, line := range respelled(t, s.lines) {
				adaptertest.Append(t, filepath.Join(root, "projects/p/s.jsonl"), line+"\n")
				r.Refresh(t, claude.New(root))
			}
			equal(t, "events, line by line", outline(r.Threads()[0]), s.want)
			equal(t, "skipped", r.Skipped, map[string]int{})
		})
	}
}

func TestARelocatedSessionIsInItsNewFolder(t *testing.T) {
	moved := func(dir string) string {
		return `{"type":"relocated","sessionId":"s","relocatedCwd":` + quote(dir) + `}`
	}
	lines := []string{user("Grind", `"cwd":"/a"`), moved("/b"), moved("/c"), moved(""), user("Sift", `"cwd":"/c/sub"`)}
	equal(t, "folder", files{"p/s.jsonl": lines}.threads(t)[0].Info.CWD, "/c")
}

func TestErrorFlagInAnySpelling(t *testing.T) {
	for flag, want := range map[string]model.Outcome{"1": model.Failed, `"true"`: model.Failed, "0": model.Passed} {
		lines := []string{bash("a", "./grind"), userBlocks("[" + toolResult("a", `"out"`, `"is_error":`+flag) + "]")}
		equal(t, flag, files{"p/s.jsonl": lines}.threads(t)[0].Events[0].Call.Outcome, want)
	}
}

// FuzzRead checks that no line is fatal, and that stopping changes nothing.
func FuzzRead(f *testing.F) {
	for _, s := range scenes() {
		content := strings.Join(s.lines, "\n")
		f.Add(content, uint(len(content)/2))
	}
	f.Add(progress("a", user("look"))+"\n"+`{"type":"summary","summary":"t","leafUuid":"u"}`+"\n"+user("hi", `"uuid":"u"`), uint(150))
	f.Fuzz(func(t *testing.T, content string, cut uint) {
		content = strings.ReplaceAll(content, "\x00", "") + "\n"
		cut = uint(strings.LastIndexByte(content[:cut%uint(len(content))], '\n') + 1)
		u := adapters.Unit{Key: "s", Session: "s", Paths: []string{filepath.Join(t.TempDir(), "s.jsonl")}}
		read := func(parts ...string) string {
			var c adapters.Collector
			var last adapters.Reading
			for _, part := range parts {
				err := os.WriteFile(u.Paths[0], []byte(part), 0o600)
				if err == nil {
					last, err = adapters.ReadUnit(t.Context(), claude.New(), u, last.Cursor, &c, adapters.Options{})
				}
				if err != nil && !strings.Contains(err.Error(), "UTF-16") {
					t.Fatal(err)
				}
			}
			threads, _ := json.Marshal(c.Threads())
			return string(threads)
		}
		if whole := read(content); strings.ToValidUTF8(content, "") == content { // ids are saved as JSON
			equal(t, "threads, read in two parts", read(content[:cut], content), whole)
		}
	})
}
