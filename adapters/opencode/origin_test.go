package opencode

import (
	"path/filepath"
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/internal/testing/sqlitetest"
	"github.com/agent-history/agent-history/model"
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
			{"type":"tool","name":"execute","state":{"status":"completed","metadata":{"error":true,"toolCalls":[{"tool":"bugs.get"}]}}},
			{"type":"tool","name":"execute","state":{"status":"running","input":{"code":"tools['bug-list'].add({})"}}}]}`},
		{"synthetic", `{"text":"broken","metadata":{"shellID":"j","exit":2}}`},
		{"idle", `{"outcome":"failed"}`},
	} {
		s.Exec("INSERT INTO session_message VALUES (?1, 'a', ?2, ?1, ?3, ?3, ?4)", seq, m[0], s.now, m[1])
	}
	adaptertest.WantEvents(t, adaptertest.Read(t, New(s.dir)).Threads()[0], "shell shell `make` failed 2 \"broken\""+`
		mcp mcp__bugs__get failed
		mcp mcp__bug-list__add
		injected/notice "broken"
		signal/api-error "The turn failed"`)
}

func TestKiloReadsItsOwnDatabase(t *testing.T) {
	s := newStore(t)
	s.session("other", "")
	s.message("other", user, text("not ours"))
	s.Owner = sqlitetest.Open(t, filepath.Join(s.dir, "kilo.db"), tables)
	s.session("a", "")
	s.message("a", user, text("weigh it"))
	s.Close()
	kilo := NewKilo(s.dir)
	check(t, model.Kilo, kilo.Source())
	check(t, []string{"a/ in /src/app", "user typed: weigh it"}, adaptertest.Outline(adaptertest.Run(t, kilo, s.dir)))
}

func FuzzKilo(f *testing.F) { adaptertest.FuzzColumn(f, NewKilo, "kilo.db", "part", "data") }
