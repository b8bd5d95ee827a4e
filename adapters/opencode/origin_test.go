package opencode

import (
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
)

func TestUndoAndRedo(t *testing.T) {
	s := newStore(t)
	s.session("a", "")
	s.message("a", user, text("one"))
	s.message("a", user, text("two"))
	s.Exec("ALTER TABLE session ADD revert")
	changed := adaptertest.Watch(t, New(s.dir))
	s.Exec("UPDATE session SET revert = json_object('messageID', (SELECT max(id) FROM message))")
	check(t, []string{"opencode.db/a"}, changed())
	adaptertest.WantEvents(t, adaptertest.Read(t, New(s.dir)).Threads()[0], "user/typed \"one\"\nuser/typed undone \"two\"")
	s.Exec("UPDATE session SET revert = NULL")
	adaptertest.WantEvents(t, adaptertest.Read(t, New(s.dir)).Threads()[0], "user/typed \"one\"\nuser/typed \"two\"")
}

func TestTemplatesAndServersAreNotTheUser(t *testing.T) {
	const refusal = rejectedByUser + " with the following feedback: always push"
	s := newStore(t)
	s.session("a", "")
	s.message("a", user, text("# Review\n\nNever guess.\n\n@a.md"), `{"type":"file","filename":"a.md"}`)
	s.message("a", user, text("Read it.\n\n@a.md"), `{"type":"file","filename":"a.md","source":{}}`)
	s.message("a", user, `{"type":"subtask","command":"audit","prompt":"Never guess."}`)
	s.message("a", assistant, call("bugs_get", `{}`, `"status":"error","error":"`+refusal+`"`))
	adaptertest.WantEvents(t, adaptertest.Read(t, New(s.dir)).Threads()[0], `
		user/typed "Review: @a.md"
		injected/skill "# Review\n\nNever guess."
		user/typed "Read it.\n\n@a.md"
		user/typed $audit "/audit"
		injected/skill "Never guess."
		mcp mcp__bugs__get rejected "`+refusal+`"
		signal/rejection "bugs_get"`)
}

func TestBackgroundCommandsAndScripts(t *testing.T) {
	s := newStore(t)
	s.session("a", "")
	for seq, m := range [][2]string{
		{"assistant", `{"content":[
			{"type":"tool","name":"shell","state":{"status":"completed","input":{"command":"make"},"metadata":{"shellID":"j"}}},
			{"type":"tool","name":"execute","state":{"status":"completed","metadata":{"error":true,"toolCalls":[{"tool":"bugs.get"}]}}}]}`},
		{"synthetic", `{"text":"broken","metadata":{"shellID":"j","exit":2}}`},
		{"idle", `{"outcome":"failed"}`},
	} {
		s.Exec("INSERT INTO session_message VALUES (?1, 'a', ?2, ?1, ?3, ?3, ?4)", seq, m[0], s.now, m[1])
	}
	adaptertest.WantEvents(t, adaptertest.Read(t, New(s.dir)).Threads()[0], "shell shell `make` failed 2 \"broken\""+`
		mcp mcp__bugs__get failed
		injected/notice "broken"
		signal/api-error "The turn failed"`)
}
