// Package logdir is the adapter of an agent that keeps each thread in a file, its
// log, below a folder. The agent's own package says which files those are, and
// reads them.
package logdir

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

// A Format describes an agent's logs.
type Format struct {
	Source  model.Source
	Version int    // see [adapters.Adapter]
	Folder  string // within a root; empty for the root itself
	// Endings are those of the logs' names, if not ".jsonl" alone.
	Endings []string

	// Enters picks the folders to look into, by the names that lead to them.
	Enters func(names []string) bool
	// Thread picks the logs, by the names that lead to them, the last one without
	// its ending. It returns the thread that they show, or the zero id for no log.
	Thread func(names []string) model.ThreadID
	// Beside, if set, names the files that are read along with a log.
	Beside func(log string) []string

	// Read reads the log of a thread, see [adapters.Adapter].
	Read func(ctx context.Context, log string, id model.ThreadID, rec *adapters.Recorder) error
}

type adapter struct {
	format  Format
	folders []string
}

// New returns the adapter for the logs in some roots.
func New(format Format, roots []string) adapters.Adapter {
	if format.Endings == nil {
		format.Endings = []string{".jsonl"}
	}
	a := &adapter{format: format}
	for _, root := range roots {
		a.folders = append(a.folders, filepath.Join(root, format.Folder))
	}
	return a
}

func (a *adapter) Source() model.Source { return a.format.Source }
func (a *adapter) Version() int         { return a.format.Version }
func (a *adapter) Roots() []string      { return slices.Clone(a.folders) }

func (a *adapter) List(ctx context.Context, l *adapters.Listing) {
	listed := make(map[string]int) // index into l.Units, by key
	for _, folder := range a.folders {
		l.Walk(ctx, folder, a.wants, func(path, rel string, info fs.FileInfo) {
			u := a.unit(path, rel, info)
			i, taken := listed[u.Key]
			if !taken {
				listed[u.Key] = len(l.Units)
				l.Add(u)
				return
			}
			l.KeepLonger(i, u)
		})
	}
}

func (a *adapter) wants(rel string) bool {
	if folder, ok := strings.CutSuffix(rel, "/"); ok {
		return a.format.Enters(strings.Split(folder, "/"))
	}
	return a.thread(rel).Session != ""
}

func (a *adapter) thread(rel string) model.ThreadID {
	for _, ending := range a.format.Endings {
		if stem, ok := strings.CutSuffix(rel, ending); ok {
			return a.format.Thread(strings.Split(stem, "/"))
		}
	}
	return model.ThreadID{}
}

// unit keys a log by its thread, which survives a move of the project.
func (a *adapter) unit(path, rel string, info fs.FileInfo) adapters.Unit {
	id := a.thread(rel)
	u := adapters.FileUnit(id.Session+"/"+id.Subagent, path, info)
	u.Session = id.Session
	if a.format.Beside == nil {
		return u
	}
	for _, name := range a.format.Beside(path) {
		if beside, err := os.Stat(name); err == nil {
			u.Stamp += " " + adapters.Stamp(beside)
		}
	}
	return u
}

func (a *adapter) Read(ctx context.Context, u adapters.Unit, rec *adapters.Recorder) error {
	session, subagent, _ := strings.Cut(u.Key, "/")
	return a.format.Read(ctx, u.Paths[0], model.ThreadID{Session: session, Subagent: subagent}, rec)
}
