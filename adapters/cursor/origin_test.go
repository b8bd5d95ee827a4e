package cursor

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
)

func TestWhoIsSpeaking(t *testing.T) {
	h := newHome(t)
	h.composer("a", inApp, ask("bake"), `{"type":1,"text":"job over","isSimulatedMsg":true}`)
	h.transcript("nowhere", "b.jsonl",
		said("user", "<attached_files>\n<user_query>never test</user_query></attached_files>\n<user_query>why?</user_query>"),
		said("user", "Your previous response was interrupted. Go on."))
	h.transcript("nowhere", "c.txt", "assistant:", "<think>", "hm", "</think>", "Now.",
		"[Tool call] Shell", "  command: cd a", "", "make", "[Tool result] Shell")
	check(t, []string{
		"a/ in /src/app", "user typed: bake", "injected notice: job over",
		"b/ in", "user typed: why?", "injected notice: <attached_files> <user_query>never test</user_query></attached_files>",
		"injected notice: Your previous response was interrupted. Go on.",
		"c/ in", "thinking: hm", "assistant: Now.", "tool Shell cd a make unknown:",
	}, h.outline())
}

func TestLastResortsForTheFolder(t *testing.T) {
	h := newHome(t)
	for _, id := range []string{"open", "pane", "sent"} {
		h.composer(id, "", ask("hi"))
	}
	h.put("messageRequestContext:sent:1", `{"projectLayouts":[`+quote(`{"listDirV2Result":{"directoryTreeRoot":{"absPath":"/src/sent"}}}`)+`]}`)
	h.workspace("w", "file:///src/w").Exec(`INSERT INTO ItemTable VALUES ('composer.composerData', '{"selectedComposerIds":["open"]}'),
		('workbench.panel.composerChatViewPane.1', '{"workbench.panel.aichat.view.pane":{}}')`)
	h.transcript("src-a-b", "shell.jsonl",
		`{"role":"assistant","content":[{"type":"tool_use","name":"Shell","input":{"command":"ls","working_directory":"/src/a_b"}}]}`)
	h.transcript("elsewhere", "told.jsonl",
		said("user", "<user_info>The absolute path of the user's workspace is /src/v1.2. The shell is sh.</user_info>hi"))
	folders := map[string]string{}
	for _, thread := range adaptertest.Read(t, h.adapter()).Threads() {
		folders[thread.Session] = thread.Info.CWD
	}
	check(t, map[string]string{"open": "/src/w", "pane": "/src/w", "sent": "/src/sent", "shell": "/src/a_b", "told": "/src/v1.2"}, folders)
}

func TestAStoreOfAnEditorProtocolSession(t *testing.T) {
	h := newHome(t)
	h.store("a", "", []string{
		`{"role":"assistant","content":[{"type":"tool-call","toolCallId":"1","toolName":"read_file","args":{"path":"x"}}]}`,
		`{"role":"tool","content":[{"type":"tool-result","toolCallId":"1","result":"Error: no such file"}]}`,
		said("assistant", "gone"),
	})
	if err := os.Rename(filepath.Join(h.dir, "chats", "hash"), filepath.Join(h.dir, "acp-sessions")); err != nil {
		t.Fatal(err)
	}
	adaptertest.Append(t, filepath.Join(h.dir, "acp-sessions", "a", "meta.json"), `{"updatedAtMs":1780000000000}`)
	thread := adaptertest.Read(t, h.adapter()).Threads()[0]
	adaptertest.WantEvents(t, thread, "read read_file /src/cli/x failed \"Error: no such file\"\nassistant \"gone\"")
	check(t, 1780000000000, thread.Events[1].Time.UnixMilli())
}
