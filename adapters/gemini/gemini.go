// Package gemini reads the history of Gemini CLI.
//
// # Files
//
// Below the root, ~/.gemini, each project has a folder:
//
//	projects.json                                  each project's path and folder
//	tmp/FOLDER/.project_root                       the project's path
//	tmp/FOLDER/chats/session-TIME-ID8.jsonl        a session
//	tmp/FOLDER/chats/PARENT-ID/AGENT-ID.jsonl      a subagent
//	tmp/FOLDER/chats/session-TIME-ID8.json         a session of an older release
//
// The oldest folders are named by the SHA-256 of the project's path, which is
// written nowhere; see [locator].
//
// A .json file is one object, a header with its messages, and is rewritten at
// every step. A compaction may go on in a second such file, so those of one id
// are one unit. Resuming one copies it to a .jsonl, which then outranks it.
//
// # The log
//
// A .jsonl file is a log of edits to that object:
//
//	{"sessionId":…,"projectHash":…}     the header
//	{"id":…,"type":"gemini",…}          a message, again whenever its calls progress
//	{"$set":{"summary":…}}              the title; also "messages", the whole list
//	{"$rewindTo":…}  {"$patch":{…}}     what the model is to forget
//
// The last version of a message stands, in the place of the first. Nothing is
// ever forgotten here: what was rewound did happen, and is only marked.
// A compaction appends its summary, a canned reply, and copies of the kept
// messages under new ids, up to a $patch; only the summary is reported.
//
// New lines are folded in memory, and each message becomes a list of steps. A
// version that only adds steps to the last message, or results to any, is
// reported as growth. Any other change has the file read again.
package gemini

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

// The ranks of the records that a thread can have.
const (
	rankSalvaged = iota // what was left of a damaged .json
	rankDocument
	rankLog
)

type adapter struct{ roots []string }

// New returns the adapter for folders laid out like ~/.gemini.
func New(roots ...string) adapters.Adapter { return adapter{slices.Clone(roots)} }

func (adapter) Source() model.Source { return model.Gemini }
func (adapter) Version() int         { return 3 }
func (a adapter) Roots() []string    { return slices.Clone(a.roots) }

func (a adapter) List(ctx context.Context, l *adapters.Listing) {
	units := make(map[string][]adapters.Unit)
	for _, root := range a.roots {
		l.Walk(ctx, filepath.Join(root, "tmp"), isChat, func(path, rel string, info fs.FileInfo) {
			key := unitKey(rel)
			units[key] = append(units[key], adapters.FileUnit(key, path, info))
		})
	}
	for _, key := range slices.Sorted(maps.Keys(units)) {
		if strings.HasSuffix(key, ".jsonl") {
			l.Add(units[key][0])
		} else {
			l.Add(merge(units[key]))
		}
	}
}

// isChat accepts FOLDER/chats and the transcripts below it.
func isChat(rel string) bool {
	_, rest, ok := strings.Cut(rel, "/")
	if !ok || rest == "" {
		return ok
	}
	return strings.HasPrefix(rest, "chats/") &&
		(strings.HasSuffix(rest, "/") || strings.HasSuffix(rest, ".jsonl") || strings.HasSuffix(rest, ".json"))
}

// unitKey is the same for the .json files of a session, in whatever folder: a
// release that renamed the folders left copies in the old ones.
func unitKey(rel string) string {
	const idLen = 8
	name, isDocument := strings.CutSuffix(path.Base(rel), ".json")
	id := name[strings.LastIndexByte(name, '-')+1:]
	if isDocument && strings.HasPrefix(name, "session-") && len(id) == idLen && strings.Trim(id, "0123456789abcdef") == "" {
		return id + ".json"
	}
	return rel
}

// merge makes one unit of several files, oldest first.
func merge(files []adapters.Unit) adapters.Unit {
	slices.SortStableFunc(files, func(a, b adapters.Unit) int {
		return cmp.Or(strings.Compare(filepath.Base(a.Paths[0]), filepath.Base(b.Paths[0])), a.Modified.Compare(b.Modified))
	})
	u := files[0]
	for _, f := range files[1:] {
		u.Paths, u.Stamp, u.Size = append(u.Paths, f.Paths...), u.Stamp+" "+f.Stamp, u.Size+f.Size
		if f.Modified.After(u.Modified) {
			u.Modified = f.Modified
		}
	}
	return u
}

func (adapter) Read(ctx context.Context, u adapters.Unit, rec *adapters.Recorder) error {
	if strings.HasSuffix(u.Paths[0], ".jsonl") {
		return readLog(ctx, u.Paths[0], rec)
	}
	return readDocuments(ctx, u.Paths, rec)
}
