// Package codex reads the history of Codex CLI.
//
// # Files
//
// A thread is a "rollout" below the root, ~/.codex:
//
//	sessions/Y/M/D/rollout-TIME-ID.jsonl        .jsonl.zst once compressed
//	sessions/Y/M/D/rollout-TIME-ID_OTHER.jsonl  what came after a rewind
//	archived_sessions/rollout-TIME-ID.jsonl     moved there by "codex archive"
//	session_index.jsonl                         titles; the last one of an id stands
//
// All files of one ID are one unit. A subagent has a rollout of its own, whose
// first line names its parent.
//
// # Generations
//
// A line is {timestamp, type, payload}, and the first is a session_meta. Most
// things are logged twice: as a response_item, which is what the model saw, and
// as an event_msg, which is what the user saw. Whichever comes first is
// reported. Only events tell a prompt from the text that Codex sends in the
// user's name, so they decide wherever a rollout has them.
//
//   - Paginated rollouts log their events as item_completed, with the whole
//     output of each command, and each request as a token_usage_record.
//   - Legacy rollouts have an event type for each thing, and none for commands.
//     A token_count holds a running total, and is repeated at will: it is a new
//     request only if the total has changed.
//   - The first JSON Lines rollouts have a bare header and bare response items,
//     without times or events.
//   - Before those, a rollout was one JSON object: {session, items}.
//
// # Copies
//
// A subagent or a fork may open with a copy of its parent's lines, under new
// timestamps. These are left out; see [reader.copied]. So is a line that was
// written twice; see [reader.duplicate]. So are the turns that were imported from
// another agent, while the original exists; see [reader.imported].
//
// # Code mode
//
// Current models call one tool, exec, with JavaScript that calls the others:
//
//	text(await tools.exec_command({cmd: "go test ./..."}))
//
// The script is read, never run, and gives the same events as direct calls.
// The items that tell how its calls ended do not name it, and that of a slow
// command may come turns later; see [reader.startScript]. Without items, a
// script may print a command's output and not its status. What its polls print
// still goes to the command, which has ended if one of them returned early.
package codex

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

const uuidLen = 36

type adapter struct {
	roots  []string
	titles titleCache
}

// New returns the adapter for folders laid out like ~/.codex.
func New(roots ...string) adapters.Adapter { return &adapter{roots: slices.Clone(roots)} }

func (*adapter) Source() model.Source { return model.Codex }
func (*adapter) Version() int         { return 3 }
func (a *adapter) Roots() []string    { return slices.Clone(a.roots) }

// A file is one file of a rollout.
type file struct {
	path string
	info fs.FileInfo
}

func (a *adapter) List(ctx context.Context, l *adapters.Listing) {
	rollouts := make(map[string][]file)
	for _, root := range a.roots {
		for _, folder := range []string{"sessions", "archived_sessions"} {
			l.Walk(ctx, filepath.Join(root, folder), isRollout, func(path, rel string, info fs.FileInfo) {
				id := rolloutID(rel)
				rollouts[id] = append(rollouts[id], file{path, info})
			})
		}
	}
	titles := a.titles.load(a.roots)
	for _, id := range slices.Sorted(maps.Keys(rollouts)) {
		l.Add(unit(id, rollouts[id], titles[id]))
	}
}

func isRollout(rel string) bool {
	return strings.HasSuffix(rel, "/") || strings.HasSuffix(rel, ".jsonl") || strings.HasSuffix(rel, ".jsonl.zst") ||
		strings.HasSuffix(rel, ".json") && strings.HasPrefix(path.Base(rel), "rollout-")
}

// rolloutID returns the id in a file's name. For a name of another form, the
// path stands in.
func rolloutID(rel string) string {
	const layout = "rollout-2006-01-02T15-04-05-"
	name, _, _ := strings.Cut(path.Base(rel), ".")
	if len(name) >= len(layout)+uuidLen {
		if _, err := time.Parse(layout, name[:len(layout)]); err == nil {
			id, _, _ := strings.Cut(name[len(layout):], "_")
			return id
		}
	}
	return strings.TrimSuffix(strings.TrimSuffix(rel, ".zst"), ".jsonl")
}

// fileName names a file of a rollout, wherever it is and however it is stored.
func fileName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".zst") }

func unit(id string, files []file, title string) adapters.Unit {
	// A plain file sorts before its compressed copy, which may be unfinished.
	slices.SortStableFunc(files, func(a, b file) int { return strings.Compare(a.info.Name(), b.info.Name()) })
	files = slices.CompactFunc(files, func(a, b file) bool { return fileName(a.path) == fileName(b.path) })

	u := adapters.Unit{Key: id, Stamp: strconv.FormatUint(model.KeyOf(title), 36)}
	if title != "" {
		u.Session = id // subagents have no titles; any other rollout may be one
	}
	for _, f := range files {
		u.Paths = append(u.Paths, f.path)
		u.Stamp += " " + adapters.Stamp(f.info)
		u.Size += f.info.Size()
		if f.info.ModTime().After(u.Modified) {
			u.Modified = f.info.ModTime()
		}
	}
	return u
}

func (a *adapter) Read(ctx context.Context, u adapters.Unit, rec *adapters.Recorder) error {
	r := &reader{rec: rec, roots: a.roots, fallbackID: path.Base(u.Key)}
	read := r.readLogs
	if strings.HasSuffix(u.Paths[0], ".json") {
		read = r.readDocument
	}
	if err := read(ctx, u.Paths); err != nil {
		return err
	}
	if r.ID.Session != "" {
		r.thread.Describe(model.Info{Title: a.titles.load(a.roots)[r.ownID()]})
	}
	return nil
}
