// Package cline reads the history of Cline, and of its fork Roo Code.
//
// The CLI, and the extension since its release 4, keep sessions (session.go):
//
//	sessions/ID/ID.json                 the working directory, the branch and the title
//	sessions/ID/ID.messages.json        the main thread
//	sessions/ID/ID.compaction.json      the summary of the latest compaction
//	sessions/ID/AGENT.messages.json     a subagent
//
// Earlier releases of the extension, and Roo Code, keep tasks (task.go):
//
//	tasks/ID/api_conversation_history.json   what the model saw and said
//	tasks/ID/ui_messages.json                what the panel showed, with times and tokens
//	tasks/ID/history_item.json               in Roo: the folder, and the parent of a subtask
//	state/taskHistory.json                   in Cline: the folders of all tasks
//
// Each file is one JSON document that is rewritten whole. Sessions were checked against
// the program. Tasks follow the extensions' source; neither extension was run. The
// settings beside these folders hold keys, and are never opened.
package cline

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/logdir"
	"github.com/agent-history/agent-history/model"
)

const (
	conversationName = "api_conversation_history"
	messagesEnding   = ".messages"
)

// New returns the adapter for Cline. Each root is a folder of sessions or of tasks.
func New(roots ...string) adapters.Adapter { return open(model.Cline, roots) }

// NewRoo returns the adapter for Roo Code. Each root is a folder of tasks.
func NewRoo(roots ...string) adapters.Adapter { return open(model.Roo, roots) }

func open(source model.Source, roots []string) adapters.Adapter {
	tasks := &tasks{source: source, list: logdir.Catalog{ID: "id"}}
	return logdir.New(logdir.Format{
		Source: source, Version: 1, Endings: []string{".json"}, Thread: threadAt, Beside: beside,
		Enters: func(names []string) bool { return len(names) == 1 },
		Read: func(_ context.Context, log string, id model.ThreadID, rec *adapters.Recorder) error {
			if isTask(log) {
				return tasks.read(filepath.Dir(log), rec)
			}
			return readSession(log, id, rec)
		},
	}, roots)
}

func isTask(log string) bool { return filepath.Base(log) == conversationName+".json" }

func threadAt(names []string) model.ThreadID {
	if len(names) != 2 {
		return model.ThreadID{}
	}
	switch agent, isThread := strings.CutSuffix(names[1], messagesEnding); {
	case names[1] == conversationName, isThread && agent == names[0]:
		return model.ThreadID{Session: names[0]}
	case isThread:
		return model.ThreadID{Session: names[0], Subagent: agent}
	default:
		return model.ThreadID{}
	}
}

func beside(log string) []string {
	dir := filepath.Dir(log)
	if isTask(log) {
		return []string{filepath.Join(dir, panelName), filepath.Join(dir, itemName)}
	}
	if stem := filepath.Join(dir, filepath.Base(dir)); log == stem+messagesEnding+".json" {
		return []string{stem + ".json", stem + compactionEnding}
	}
	return nil
}
