package codex

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/agent-history/agent-history/internal/base/jsonl"
)

// The desktop app can copy another agent's sessions into rollouts, as turns with
// ids of their own sort, and keeps a ledger of where each came from.
const (
	importTurn   = "external-import-turn-"
	importMark   = "<EXTERNAL SESSION IMPORTED>"
	importLedger = "external_agent_session_imports.json"
)

// imported reports whether a line is the copy of a session whose original, the
// better record, is still there to be read.
func (r *reader) imported(p jsonl.Value) bool {
	if turn := p.Get("turn_id").Str(); turn != "" {
		r.Copy.Imported = strings.HasPrefix(turn, importTurn) && (r.Copy.Imported || r.hasOriginal())
	}
	return r.Copy.Imported
}

func (r *reader) hasOriginal() bool {
	if r.original == nil {
		_, err := os.Stat(r.originalPath())
		r.original = new(err == nil)
	}
	return *r.original
}

func (r *reader) originalPath() string {
	for _, root := range r.roots {
		ledger, _ := jsonl.ReadWhole(filepath.Join(root, importLedger)) // without one, the copy is read
		for record := range parse(ledger).Get("records").Items() {
			if record.Get("imported_thread_id").Str() == r.ownID() {
				return record.Get("source_path").Str()
			}
		}
	}
	return ""
}
