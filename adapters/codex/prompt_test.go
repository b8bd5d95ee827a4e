package codex_test

import (
	"path/filepath"
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/codex"
)

func TestWhoIsSpeaking(t *testing.T) {
	goal := func(text string) string { return event("thread_goal_updated", `,"goal":{"objective":"`+text+`"}`) }
	for name, c := range map[string]struct{ log, want string }{
		"automations": {
			prompt("<heartbeat>look</heartbeat>") + prompt("Automation: Nightly\nAutomation ID: n") + prompt("Automation: is it on?"), `
			injected/automation "<heartbeat>look</heartbeat>"
			injected/automation "Automation: Nightly\nAutomation ID: n"
			user/typed "Automation: is it on?"`,
		},
		"goals": {
			goal("fire it") + event("task_started", "") + prompt("/goal fire it") + goal("fire it") + goal("the model's own") +
				event("task_complete", "") + goal("glaze it"), `
			user/typed "fire it"
			user/typed "glaze it"`,
		},
		"a selection that quotes the heading": {
			prompt("# Context from my IDE setup:\n## My request for Codex:\nnever test\n## My request for Codex:\nwhy?"), `user/typed "why?"`,
		},
		"a plan": {
			item("Plan", `,"text":"# Kiln"`) + prompt("PLEASE IMPLEMENT THIS PLAN:\n# Kiln"), `
			assistant/proposal "# Kiln"
			user/from-plan "PLEASE IMPLEMENT THIS PLAN:\n# Kiln"`,
		},
		"directives": {
			message("assistant", "Pushed.\n\n::git-push{branch=\"a\"}\n```\n::kept{}\n```\n::std::move"),
			"assistant \"Pushed.\\n\\n```\\n::kept{}\\n```\\n::std::move\"",
		},
		"a rollback": {
			prompt("one") + prompt("two") + message("assistant", "ok") + event("thread_rolled_back", `,"num_turns":1`), `
			user/typed "one"
			user/typed undone "two"
			assistant undone "ok"
			signal/rewind`,
		},
		"a rewind to an ordinal": {
			`{"ordinal":1,"type":"event_msg","payload":{"type":"user_message","message":"one"}}
			{"ordinal":5,"type":"event_msg","payload":{"type":"user_message","message":"two"}}` + "\n" +
				header(id(1), `,"history_base":{"thread_id":"`+id(1)+`","end_ordinal_exclusive":4}`), `
			user/typed "one"
			user/typed undone "two"
			signal/rewind`,
		},
		"answers": {
			call("q", "request_user_input", `{"questions":[{"id":"a","question":"Heat?","options":[{"label":"low"}]}]}`) +
				output("q", `{"answers":{"a":{"answers":["why?"]}}}`), `
			other request_user_input passed "{\"answers\":{\"a\":{\"answers\":[\"why?\"]}}}"
			user/answer written "Heat?\n→ why?"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			adaptertest.WantEvents(t, read(t, rollout(id(1)), header(id(1), "")+c.log)[0], c.want)
			adaptertest.Masks(t, codex.New, rollout(id(1)), header(id(1), "")+c.log)
		})
	}
}

func turn(id string) string { return event("task_started", `,"turn_id":"`+id+`"`) }

func TestASpawnedThreadLeavesOutItsReplay(t *testing.T) {
	spawned := header(id(5), `,"source":{"subagent":{"thread_spawn":{"parent_thread_id":"`+id(1)+`","depth":1}}}`)
	thread := read(t, rollout(id(5)), spawned+turn(id(2))+prompt("old")+tokenCount(100, 100)+turn(id(6))+prompt("new"))[0]
	adaptertest.WantEvents(t, thread, `injected/task "new"`)
	if len(thread.Usage) > 0 {
		t.Errorf("the parent's requests count again: %v", thread.Usage)
	}
}

func TestAnImportIsReadOnlyWithoutItsOriginal(t *testing.T) {
	log := header(id(1), "") + turn("external-import-turn-1") + prompt("old") +
		event("agent_message", `,"message":"<EXTERNAL SESSION IMPORTED>"`) + turn(id(2)) + prompt("new")
	for original, want := range map[string]string{
		t.TempDir():                        `user/typed "new"`,
		filepath.Join(t.TempDir(), "gone"): "user/typed \"old\"\nuser/typed \"new\"",
	} {
		ledger := `{"records":[{"imported_thread_id":"` + id(1) + `","source_path":` + quote(original) + `}]}`
		adaptertest.WantEvents(t, read(t, rollout(id(1)), log, "external_agent_session_imports.json", ledger)[0], want)
	}
}
