// Package claude reads the history of Claude Code.
//
// # Files
//
// A root such as ~/.claude has a folder for each working directory. Its name is
// a lossy encoding of the path, so the path is taken from the lines instead.
//
//	projects/FOLDER/
//		SESSION.jsonl                      the main thread; a resume appends
//		SESSION/subagents/…/agent-ID.jsonl a subagent, at any depth
//		SESSION/tool-results/NAME.txt      an output too long for its line
//		agent-ID.jsonl                     a subagent before 2.1; its lines name the session
//
// # Lines
//
// Each line is an object with a "type":
//
//	assistant        one block of a response: text, thinking or tool_use. The lines
//	                 of a response share message.id, and each repeats its usage
//	user             tool results, with details in toolUseResult; a prompt; or, more
//	                 often than a prompt, text from the harness
//	attachment       context from the harness, hook output, or a prompt typed mid-turn
//	queue-operation  text that waits for the agent to be free. In older releases, it
//	                 is the only trace of a prompt typed mid-turn
//	progress         of type agent_progress, a copy of a subagent's line. It is read
//	                 only if the subagent's own file is missing
//	system           a compaction's boundary, a built-in command, a failed request
//	relocated        the folder that the user has moved the session to
//	custom-title, ai-title, summary
//	                 titles, best first. A summary may be about another session
//
// The other known types repeat these, or are bookkeeping.
//
// # Forks
//
// A fork opens with copies of its origin's lines, which keep their uuid and
// message.id. They are reported like any other, with keys made from those ids,
// so that whoever holds both sessions can count them once. A line that one file
// holds twice is reported once.
//
// # Rewinds and plans
//
// A rewind leaves the abandoned lines in place. It shows only when the next prompt
// has the same parent as an earlier one.
//
// Approving a plan with a cleared context is logged as a refusal without words,
// and the plan opens a new session. So such a refusal is a declined plan only once
// its own session goes on.
package claude

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

const (
	extension     = ".jsonl"
	agentPrefix   = "agent-"
	agentFolder   = "subagents"
	desktopFolder = "local-agent-mode-sessions"
)

type adapter struct {
	projects []string
}

// New returns the adapter for the given roots, which are folders like ~/.claude,
// or the desktop app's local-agent-mode-sessions.
func New(roots ...string) adapters.Adapter {
	var a adapter
	for _, root := range roots {
		if filepath.Base(root) != desktopFolder {
			root = filepath.Join(root, "projects")
		}
		a.projects = append(a.projects, root)
	}
	return a
}

func (adapter) Source() model.Source { return model.Claude }

func (adapter) Version() int { return 3 }

func (a adapter) Roots() []string { return a.projects }

func (a adapter) List(ctx context.Context, l *adapters.Listing) {
	listed := make(map[string]int) // index into l.Units, by key
	for _, root := range a.projectFolders() {
		l.WalkVia(ctx, root, adapters.Shortcut{Depth: 2, Name: agentFolder}, mayHoldTranscript, func(path, rel string, info fs.FileInfo) {
			u := unitAt(path, rel, info)
			if _, taken := listed[u.Key]; taken && u.Session == "" {
				u.Key = rel // old agent ids are so short that they collide
			}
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

// projectFolders looks into the desktop app's folder, where each session has a
// root of its own.
func (a adapter) projectFolders() (folders []string) {
	for _, root := range a.projects {
		if filepath.Base(root) != desktopFolder {
			folders = append(folders, root)
			continue
		}
		found, _ := fs.Glob(os.DirFS(root), "*/*/local_*/.claude/projects") // fails only on a bad pattern
		for _, rel := range found {
			folders = append(folders, filepath.Join(root, rel))
		}
	}
	return folders
}

// mayHoldTranscript judges a file or folder by its path below "projects".
func mayHoldTranscript(rel string) bool {
	if !strings.HasSuffix(rel, "/") && !strings.HasSuffix(rel, extension) {
		return false
	}
	_, inFolder, _ := strings.Cut(rel, "/")
	_, inSession, _ := strings.Cut(inFolder, "/")
	return inSession == "" || strings.HasPrefix(inSession, agentFolder+"/")
}

// unitAt keys a file by its path below the project's folder, which may move.
func unitAt(file, rel string, info fs.FileInfo) adapters.Unit {
	key := strings.TrimSuffix(rel[strings.IndexByte(rel, '/')+1:], extension)
	u := adapters.FileUnit(key, file, info)
	if session, _, nested := strings.Cut(key, "/"); nested || !strings.HasPrefix(key, agentPrefix) {
		u.Session = session
	}
	return u
}

// A layout is what a unit's place says about it.
type layout struct {
	path   string
	id     model.ThreadID // without a Session for a subagent before 2.1
	folder string         // the project's
}

func layoutOf(u adapters.Unit) layout {
	at := layout{path: u.Paths[0], id: model.ThreadID{Session: u.Session}, folder: filepath.Dir(u.Paths[0])}
	if u.Key != u.Session {
		at.id.Subagent = agentID(path.Base(u.Key))
	}
	if u.Session != "" {
		for range strings.Count(u.Key, "/") {
			at.folder = filepath.Dir(at.folder)
		}
	}
	return at
}

// agentID returns the id of the subagent whose file has this name.
func agentID(name string) string {
	name = strings.TrimSuffix(name, extension)
	if id := strings.TrimPrefix(name, agentPrefix); id != "" {
		return id
	}
	return name
}

func (adapter) Read(ctx context.Context, u adapters.Unit, rec *adapters.Recorder) error {
	r := &reader{layout: layoutOf(u), rec: rec}
	if err := rec.Resume(&r.state); err != nil {
		return err
	}
	return rec.Values(ctx, r.path, &r.At, r.line)
}
