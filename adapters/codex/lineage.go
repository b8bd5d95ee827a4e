package codex

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

const (
	// maxNesting only ends a circle of parents; Codex allows a few levels.
	maxNesting = 16
	// copyPause is longer than it takes to copy a line, and shorter than it
	// takes to type a prompt.
	copyPause = time.Second
	// uuidTime is how much of a UUID of version 7 is the millisecond.
	uuidTime = 13
)

// copying says how to tell the lines that were copied from a parent.
type copying struct {
	Below  int64     `json:"below,omitempty"`  // the first ordinal that is no copy
	Active bool      `json:"active,omitempty"` // within a copy whose end is not given
	Turns  bool      `json:"turns,omitempty"`  // its turns have ids that sort by time
	Last   time.Time `json:"last,omitzero"`    // when its last line was written
	// Unmarked says that a copy may come, which only its first turn's id will show.
	Unmarked bool `json:"unmarked,omitempty"`
	Imported bool `json:"imported,omitempty"` // within a turn of another agent's session
}

// header reads a session_meta. The first is the thread's own; others are
// written after a rewind, or copied from a parent.
func (r *reader) header(p jsonl.Value) {
	id := cmp.Or(p.Get("id").Str(), r.fallbackID)
	switch {
	case r.ID.Session == "":
		r.open(id, p)
	case id != r.ownID():
		r.Copy.Active, r.Copy.Last = r.Copy.Below == 0, later(r.Copy.Last, r.Now)
		return
	case p.Get("history_base").Get("thread_id").Str() == id:
		r.rewindTo(p.Get("history_base").Get("end_ordinal_exclusive").Int())
	}
	r.Paginated = r.Paginated || p.Get("history_mode").Str() == "paginated"
	r.settle(p.Get("cwd").Str())
	git := p.Get("git")
	r.thread.Describe(model.Info{Branch: git.Get("branch").Str(), Remote: git.Get("repository_url").Str(), Model: p.Get("model").Str()})
}

func (r *reader) open(id string, p jsonl.Value) {
	forkedFrom := p.Get("forked_from_id").Str()
	if top := r.topSession(id, p); top != id {
		r.identify(model.ThreadID{Session: top, Subagent: id})
	} else {
		r.identify(model.ThreadID{Session: id})
		r.thread.Describe(model.Info{Parent: forkedFrom})
	}
	r.Delegated = r.ID.Subagent != "" || p.Get("source").Get("subagent").Exists()
	r.Meter.Inherited = forkedFrom != ""
	r.Copy = copying{Below: p.Get("subagent_history_start_ordinal").Int(), Last: r.Now}
	r.Copy.Active = forkedFrom != "" && sortsByTime(id) && r.Copy.Below == 0 && !p.Get("history_base").IsObject()
	r.Copy.Unmarked = r.Delegated && sortsByTime(id) && r.Copy.Below == 0
}

func (r *reader) identify(id model.ThreadID) {
	r.ID, r.thread = id, r.rec.Thread(id, 0)
}

func (s *state) ownID() string { return cmp.Or(s.ID.Subagent, s.ID.Session) }

// settle notes the folder in which the agent works.
func (r *reader) settle(dir string) {
	if dir != "" {
		r.Dir = r.rec.Storable(adapters.FilePath(dir))
		r.thread.Describe(model.Info{CWD: r.Dir})
	}
}

// copied reports whether a line is a copy of a parent's. A paginated rollout
// says where the copy ends. In a legacy one, it ends with the first turn that
// is younger than the thread; or, if ids don't tell, with the first pause.
func (r *reader) copied(ordinal jsonl.Value, p jsonl.Value) bool {
	c := &r.Copy
	if c.Unmarked && sortsByTime(p.Get("turn_id").Str()) {
		c.Unmarked, c.Active = false, c.Active || p.Get("turn_id").Str()[:uuidTime] < r.ownID()[:uuidTime]
	}
	if c.Active {
		id := p.Get("turn_id").Str()
		if sortsByTime(id) && sortsByTime(r.ownID()) {
			c.Turns, c.Active = true, id < r.ownID()
		} else if !c.Turns && r.Now.Sub(c.Last) > copyPause {
			c.Active = false
		}
		c.Last = later(c.Last, r.Now)
	}
	if !c.Active && (!ordinal.Exists() || ordinal.Int() >= c.Below) {
		return false
	}
	if total := p.Get("info").Get("total_token_usage"); total.IsObject() {
		counter := r.rec.Counter()
		if reached := tokens(&counter, total); counter.Sound() {
			r.Meter.Total = reached
		}
	}
	return true
}

// duplicate reports whether the rollout holds the line already. Equal bytes tell
// that only with an ordinal in them, or a time that is finer than a second.
func (r *reader) duplicate(timestamp string) bool {
	if !strings.Contains(timestamp, ".") && !r.line.Get("ordinal").Exists() {
		return false
	}
	return r.Seen.Again(model.KeyOf(timestamp)^uint64(r.line.Sum()), r.Now)
}

// sortsByTime reports whether id is a UUID of version 7.
func sortsByTime(id string) bool { return len(id) == uuidLen && id[13:15] == "-7" }

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// topSession returns the session that a thread belongs to. Legacy headers name
// only the parent, so its header is read in turn, as far as the files exist.
func (r *reader) topSession(id string, header jsonl.Value) string {
	for range maxNesting {
		source := header.Get("source").Get("subagent")
		parent := cmp.Or(source.Get("thread_spawn").Get("parent_thread_id").Str(), header.Get("parent_thread_id").Str())
		if top := header.Get("session_id").Str(); top != "" && top != id && (parent != "" || source.Exists()) {
			return top
		}
		if parent == "" {
			break
		}
		if source.Get("thread_spawn").Get("depth").Int() == 1 {
			return parent
		}
		id, header = parent, r.headerOf(parent)
	}
	return id
}

// headerOf returns the header of another rollout, or nothing.
func (r *reader) headerOf(id string) (header jsonl.Value) {
	if strings.ContainsAny(id, `/\*?[`) {
		return jsonl.Value{}
	}
	enough := errors.New("only the first line is needed")
	for _, root := range r.roots {
		for _, folder := range []string{"sessions/*/*/*", "archived_sessions"} {
			names, _ := fs.Glob(os.DirFS(root), folder+"/rollout-*-"+id+".jsonl*") // fails only on a bad pattern
			for _, name := range names {
				err := jsonl.Read(filepath.Join(root, name), new(jsonl.Cursor), func(line string, _ error) error {
					header = parse(line).Get("payload")
					return enough
				})
				if errors.Is(err, enough) {
					return header
				}
			}
		}
	}
	return jsonl.Value{}
}
