package cline_test

import (
	"path/filepath"
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/cline"
	"github.com/agent-history/agent-history/model"
)

func TestSample(t *testing.T) {
	threads := adaptertest.RunSample(t, cline.New)
	adaptertest.WantInfo(t, threads[1], model.Info{CWD: "/src/mill", Branch: "rye", Model: "m1"},
		model.Tokens{Input: 40, Output: 5, CacheRead: 60})
	adaptertest.WantEvents(t, threads[1], `
		user/typed "Unjam the hopper"
		shell run_commands 'make' failed 2 "gravel in the chute"
		shell run_commands 'ls -a' passed 0 "sieve.go"
		read read_files /src/mill/sieve.go passed "package sieve"
		write editor /src/mill/mesh.go passed "Created"
		subagent spawn_agent passed ->agent_1 "Torn mesh"
		shell run_commands 'rm -r chute' rejected
		signal/rejection "run_commands"
		injected/notice "[SYSTEM] Call submit_and_exit"
		assistant "The sieve is torn."
		compaction "A torn sieve so far."
		user/typed "Order another"`)
	adaptertest.WantEvents(t, threads[2], `injected/task "Look inside"`)

	// A task of the extension, with its calls in tags.
	adaptertest.WantInfo(t, threads[0], model.Info{CWD: "/src/mill", Model: "m1"},
		model.Tokens{Input: 100, Output: 5, CacheRead: 60})
	adaptertest.WantEvents(t, threads[0], `
		user/typed "Oil the wheel"
		thinking "It squeaks."
		assistant "Turning it."
		shell execute_command './turn' unknown "squeak\n<feedback>\nonly quoted\n</feedback>"
		plan "[pending] Oil"
		edit replace_in_file /src/mill/wheel.go passed "The content was saved."
		assistant "It turns freely."
		user/typed "The axle too"
		injected/notice "The user has provided feedback on the results."`)
	if edit := threads[0].Events[5].Call.Input; edit != "-dry\n+oiled\n" {
		t.Errorf("the edit is %q", edit)
	}
	if last := threads[0].Events[7].Time.Format("15:04:05"); last != "10:01:49" {
		t.Errorf("the last prompt is at %s", last)
	}
}

func TestRoo(t *testing.T) {
	threads := adaptertest.RunSample(t, cline.NewRoo)
	adaptertest.WantInfo(t, threads[0], model.Info{CWD: "/src/mill", Model: "m1"},
		model.Tokens{Input: 40, Output: 5, CacheRead: 60})
	adaptertest.WantEvents(t, threads[0], `
		user/typed "Unjam the hopper"
		shell execute_command 'make' failed 2 "gravel in the chute"
		write write_to_file /src/mill/sieve.go rejected
		mcp mcp__bugs__get_bug passed "No bugs"
		other ask_followup_question passed "<user_message>\nfine\n</user_message>"
		signal/rejection "write_to_file"
		user/declining "not there"
		user/answer "Which mesh?\n→ fine"
		assistant "The sieve is torn."
		signal/interrupt
		compaction "A torn sieve so far."
		user/typed "Order another"`)
	adaptertest.WantEvents(t, threads[1], `injected/task "Look inside"`)
}

func TestATaskHasItsFolderFromTheList(t *testing.T) {
	root := t.TempDir()
	adaptertest.Append(t, filepath.Join(root, "state", "taskHistory.json"), `[{"id":"7","cwdOnTaskInitialization":"/src/mill"}]`)
	adaptertest.Append(t, filepath.Join(root, "tasks", "7", "api_conversation_history.json"), `[{"role":"user","content":"<task>Oil</task>"}]`)
	thread := adaptertest.Read(t, cline.New(filepath.Join(root, "tasks"))).Threads()[0]
	adaptertest.WantInfo(t, thread, model.Info{CWD: "/src/mill"}, model.Tokens{})
	adaptertest.WantEvents(t, thread, `user/typed "Oil"`)
}

func FuzzRead(f *testing.F) { adaptertest.FuzzFile(f, cline.New) }

func FuzzRoo(f *testing.F) { adaptertest.FuzzFile(f, cline.NewRoo) }

func TestResultsWithoutIDsEndTheirCallsInOrder(t *testing.T) {
	thread := adaptertest.RunFiles(t, cline.New, "7/api_conversation_history.json", `[
		{"role":"user","content":"<environment_details>\n# Current Working Directory (/src/mill) Files\n</environment_details>"},
		{"role":"user","content":"<environment_details>\n# Current Working Directory (/src/moved) Files\n</environment_details>"},
		{"role":"assistant","content":[
			{"type":"tool_use","id":"a","name":"execute_command","input":{"command":"make"}},
			{"type":"tool_use","id":"b","name":"write_to_file","input":{"absolutePath":"wheel.go","content":"oiled"}}]},
		{"role":"user","content":[
			{"type":"text","text":"[execute_command for 'make'] Result:\nCommand failed with exit code 2.\nOutput:\nsqueak"},
			{"type":"text","text":"[write_to_file for 'wheel.go'] Result:\nSaved."},
			{"type":"text","text":"\n# task_progress RECOMMENDED"}]}]`)[0]
	adaptertest.WantEvents(t, thread, `
		shell execute_command 'make' failed 2 "squeak"
		write write_to_file /src/moved/wheel.go passed "Saved."`)
}
