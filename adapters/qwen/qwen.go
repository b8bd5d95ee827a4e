// Package qwen reads the history of Qwen Code.
//
//	projects/FOLDER/chats/ID.jsonl                   the main thread; a resume appends
//	projects/FOLDER/subagents/ID/agent-AGENT.jsonl   a subagent
//
// It began as a fork of Gemini CLI and keeps its message parts and its report of
// a command, inside lines like Claude Code's: {uuid, parentUuid, type, subtype,
// provenance, cwd, gitBranch}. The types are user, assistant, tool_result and
// system. A user line is a person's only by its provenance.
//
// Each request is logged as telemetry just before its reply, compactions too. A
// reply's own usageMetadata counts only where there is no telemetry: in older
// releases, and in a subagent's file.
//
// A fork opens with copies of its origin's lines, marked forkedFrom, which are left
// out. A rewind is a system line with the parent of the first prompt taken back.
package qwen

import (
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/logdir"
	"github.com/agent-history/agent-history/model"
)

// New returns the adapter for folders laid out like ~/.qwen.
func New(roots ...string) adapters.Adapter {
	return logdir.New(logdir.Format{
		Source: model.Qwen, Version: 1, Folder: "projects", Enters: enters, Thread: threadAt, Read: read,
	}, roots)
}

func enters(names []string) bool {
	return len(names) == 1 || len(names) <= 3 && (names[1] == "chats" || names[1] == "subagents")
}

func threadAt(names []string) model.ThreadID {
	switch last := names[len(names)-1]; {
	case len(names) == 4 && names[1] == "subagents":
		return model.ThreadID{Session: names[2], Subagent: strings.TrimPrefix(last, "agent-")}
	case len(names) >= 3 && !strings.Contains(last, "."): // also in chats/archive; ID.KIND.jsonl is no transcript
		return model.ThreadID{Session: last}
	default:
		return model.ThreadID{}
	}
}
