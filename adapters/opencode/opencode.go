// Package opencode reads the sessions of OpenCode, and of its fork Kilo.
//
// Its data folder can hold three generations at once, since an upgrade copies
// sessions forward under the same ids. The newest copy is the one that counts:
//
//	opencode.db, opencode-<channel>.db
//	  session_v2, session_message, session_part     2.x
//	  session, message, part, todo                  1.2 and later
//	storage/                                        earlier: the same JSON, as files
//	  session/<project>/<session>.json
//	  message/<session>/<message>.json
//	  part/<message>/<part>.json
//	  todo/<session>.json
//	tool-output/tool_*                              long outputs, whole
//
// A session is a list of messages, each a list of parts: text, reasoning, or a
// tool call with its result. An assistant's message is one model request.
// Messages and parts are rewritten in place while a turn runs, so a session that
// changed is read whole. The 2.x tables are read according to OpenCode's
// published schema; only prompts, replies and MCP calls were seen in a real one.
//
// A subagent is a session with a parent. A fork copies every message under a new
// id but with its old time, so the copies are those older than their session.
// A compaction is a user message that asks for it, and an assistant's message
// marked as the summary. An undo only notes the first message that it covers; the
// next prompt deletes those.
//
// The database also holds accounts and keys. Only the tables above are queried.
package opencode

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
	"github.com/agent-history/agent-history/model"
)

// The ranks of the generations.
const (
	rankStorage = iota
	rankV1
	rankV2
)

type adapter struct {
	source model.Source // also what its databases' names start with
	paths  []string
	pool   sqlitefile.Pool
}

// New returns the adapter. Each path is a data folder or a database file.
func New(paths ...string) adapters.Adapter {
	return &adapter{source: model.OpenCode, paths: slices.Clone(paths)}
}

// NewKilo is [New] for Kilo, a fork of OpenCode that keeps the same tables in kilo.db.
func NewKilo(paths ...string) adapters.Adapter {
	return &adapter{source: model.Kilo, paths: slices.Clone(paths)}
}

func (a *adapter) Source() model.Source { return a.source }
func (*adapter) Version() int           { return 3 }
func (a *adapter) Roots() []string      { return slices.Clone(a.paths) }

func (a *adapter) List(ctx context.Context, l *adapters.Listing) {
	var databases []string
	for _, path := range a.paths {
		info, err := os.Stat(path)
		if err != nil {
			l.Fail(path, err)
			continue
		}
		if !info.IsDir() {
			databases = append(databases, filepath.Clean(path))
			continue
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			l.Fail(path, err)
		}
		for _, entry := range entries {
			if name := entry.Name(); strings.HasPrefix(name, string(a.source)) && strings.HasSuffix(name, ".db") {
				databases = append(databases, filepath.Join(path, name))
			}
		}
		storage(filepath.Join(path, "storage")).list(ctx, l)
	}
	for i, path := range databases {
		if !slices.Contains(databases[:i], path) {
			a.listDatabase(ctx, l, path)
		}
	}
}

// Read finds the unit's store and session in its key: "<store>/<session>".
func (a *adapter) Read(ctx context.Context, u adapters.Unit, r *adapters.Recorder) error {
	fetch := a.fetchRows
	store, id, _ := strings.Cut(u.Key, "/")
	if store == storageKey {
		fetch = a.fetchFiles
	}
	s, err := fetch(ctx, u.Paths[0], id)
	if err == nil && s != nil {
		s.report(r)
	}
	return err
}
