// Package vscode reads the history of Copilot Chat in VS Code.
//
//	workspaceStorage/HASH/workspace.json           the folder that the window had open
//	workspaceStorage/HASH/chatSessions/ID.jsonl    a log of changes to one object; see replay.go
//	workspaceStorage/HASH/chatSessions/ID.json     in earlier releases: that object
//	globalStorage/emptyWindowChatSessions/ID.*     the same, for windows without a folder
//
// The object is {creationDate, customTitle, requests}. A request has the prompt, and a
// response of parts: Markdown, which has no kind, reasoning, calls, and edits. Only a
// request has a time. Its result may repeat the calls with their arguments and outputs.
//
// It also has two token counts, but what they cover is not known, so none are reported.
// All this follows VS Code's source; no history written by the program was tried.
package vscode

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/editorfiles"
	"github.com/agent-history/agent-history/adapters/internal/logdir"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// New returns the adapter for folders laid out like ~/.config/Code/User.
func New(roots ...string) adapters.Adapter {
	return logdir.New(logdir.Format{
		Source: model.VSCode, Version: 1, Endings: []string{".jsonl", ".json"}, Thread: threadAt, Read: read,
		Enters: func(names []string) bool {
			return holdsChats(names) || len(names) == 1 && names[0] == "globalStorage" || len(names) <= 2 && names[0] == "workspaceStorage"
		},
	}, roots)
}

func holdsChats(names []string) bool {
	return len(names) == 3 && names[2] == "chatSessions" || len(names) == 2 && names[1] == "emptyWindowChatSessions"
}

func threadAt(names []string) model.ThreadID {
	if last := len(names) - 1; holdsChats(names[:last]) {
		return model.ThreadID{Session: names[last]}
	}
	return model.ThreadID{}
}

func read(ctx context.Context, log string, id model.ThreadID, rec *adapters.Recorder) error {
	var chat jsonl.Value
	var err error
	if filepath.Ext(log) == ".json" {
		chat, err = logdir.Document(log)
	} else {
		chat, err = replay(ctx, log, rec)
	}
	if err != nil {
		return err
	}
	l := talk.At(rec, id, chat.Get("creationDate"))
	l.Describe(model.Info{CWD: editorfiles.WorkspaceFolder(filepath.Join(log, "..", "..")), Title: chat.Get("customTitle").Str()})
	for request := range chat.Get("requests").Items() {
		l.Now = cmp.Or(adapters.TimeOf(request.Get("timestamp")), l.Now)
		t := turn{Line: l, calls: callsIn(request.Get("result").Get("metadata"))}
		t.read(request)
	}
	return nil
}

// A turn is one request that is being read.
type turn struct {
	talk.Line
	calls map[string]loggedCall
	words strings.Builder // of the Markdown parts since the last of another kind
}

// cancelled is the state of a response that the user stopped.
const cancelled = 2

func (t *turn) read(request jsonl.Value) {
	if name := request.Get("modelId").Str(); name != "" {
		t.Describe(model.Info{Model: strings.TrimPrefix(name, "copilot/")})
	}
	switch prompt := cmp.Or(request.Get("message").Get("text").Str(), request.Get("message").Str()); {
	case request.Get("confirmation").Text() != "": // a button, such as "Continue"
		t.Say(model.Injected, model.Builtin, prompt)
	case request.Get("isSystemInitiated").Bool():
		t.Say(model.Injected, model.Automation, prompt)
	default:
		t.Prompt(model.Typed, prompt, "")
	}
	for part := range request.Get("response").Items() {
		t.part(part)
	}
	state, result := request.Get("modelState"), request.Get("result")
	t.Now = cmp.Or(adapters.TimeOf(state.Get("completedAt")), t.Now)
	t.flush()
	if summary := result.Get("metadata").Either("summary"); summary.Exists() {
		t.Say(model.Compaction, "", cmp.Or(summary.Get("text").Str(), summary.Str()))
	}
	switch fault := result.Get("errorDetails"); {
	case state.Get("value").Int() == cancelled, request.Get("isCanceled").Bool(), fault.Get("code").Str() == "canceled":
		t.Say(model.Signal, model.Interrupt, "")
	case fault.IsObject():
		t.Fault(cmp.Or(fault.Get("message").Str(), "The request failed"))
	}
}

// part passes over the many kinds that only draw the panel.
func (t *turn) part(part jsonl.Value) {
	switch part.Get("kind").Str() {
	case "":
		if text := cmp.Or(part.Get("value").Str(), part.Str()); strings.TrimSpace(text) != "```" { // else it frames an edit
			t.words.WriteString(text)
		}
	case "markdownContent", "markdownVuln":
		t.words.WriteString(part.Get("content").Get("value").Str())
	case "inlineReference":
		target := part.Get("inlineReference")
		file := cmp.Or(target.Get("path").Str(), target.Get("uri").Get("path").Str())
		t.words.WriteString("`" + cmp.Or(part.Get("name").Str(), target.Get("name").Str(), path.Base(file)) + "`")
	case "autoModeResolution":
		t.Describe(model.Info{Model: part.Get("resolved").Get("id").Str()})
	case "thinking":
		t.flush()
		t.Say(model.Thinking, "", talk.Text(part.Get("value")))
	case "textEditGroup":
		t.flush()
		t.edit(part)
	case "toolInvocationSerialized":
		t.flush()
		t.call(part)
	}
}

func (t *turn) flush() {
	t.Say(model.Assistant, "", t.words.String())
	t.words.Reset()
}
