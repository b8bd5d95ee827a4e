package claude

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// copyRank is the rank of a subagent's thread as its parent's file shows it.
// The subagent's own file has more, such as its words between the calls.
const copyRank = -1

// progress reads the copy of a subagent's line. Other progress is the output of
// a command so far, or the news that a hook runs.
func (r *reader) progress(line jsonl.Value) {
	data := line.Get("data")
	if data.Get("type").Str() != "agent_progress" || !r.identify(line) {
		return
	}
	agent := data.Get("agentId").Str()
	if agent == "" {
		agent = line.Get("parentToolUseID").Str()
	}
	copied := data.Get("message")
	r.copied(agent, copied.Get("type").Str(), copied, line)
}

// sidechain reads a subagent's line in the session's file, where the first
// releases kept them. Those have no agent ids, so each chain is named after its
// first line.
func (r *reader) sidechain(kind string, line jsonl.Value) {
	agent := line.Get("agentId").Str()
	if agent == "" {
		if r.Sidechain == "" || line.Get("parentUuid").Str() == "" {
			r.Sidechain, _, _ = strings.Cut(line.Get("uuid").Str(), "-")
		}
		agent = r.Sidechain
	}
	r.copied(agent, kind, line, line)
}

// copied reports a message of another thread than the file's own.
func (r *reader) copied(agent, kind string, message, line jsonl.Value) {
	if agent == "" {
		r.rec.Skip("subagent record without an id")
		return
	}
	if agent == r.id.Subagent || r.hasOwnFile(agent) {
		return
	}
	e := r.enter(message, model.ThreadID{Session: r.id.Session, Subagent: agent}, new(conversation))
	if e.time.IsZero() {
		e.time = adapters.TimeOf(line.Get("timestamp"))
	}
	e.describe(line)
	e.report(kind)
}

func (r *reader) hasOwnFile(agent string) bool {
	if r.ownFiles == nil {
		r.ownFiles = make(map[string]bool)
		// A file that cannot be found cannot be read either: its copies will do.
		_ = fs.WalkDir(os.DirFS(r.folder), r.id.Session+"/"+agentFolder, func(_ string, d fs.DirEntry, err error) error {
			if err == nil && strings.HasSuffix(d.Name(), extension) && hasContent(d.Info()) {
				r.ownFiles[agentID(d.Name())] = true
			}
			return nil
		})
	}
	has, known := r.ownFiles[agent]
	if !known {
		name := agentPrefix + agent + extension
		has = name == filepath.Base(name) && hasContent(os.Stat(filepath.Join(r.folder, name)))
		r.ownFiles[agent] = has
	}
	return has
}

func hasContent(info fs.FileInfo, err error) bool { return err == nil && info.Size() > 0 }
