package graph

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/blame"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A Commit is the commit that followed a change.
type Commit struct {
	ID      string `json:"id"` // abbreviated; empty if the command did not print it
	Subject string `json:"subject"`
	// Run is the command that made it. It is nil for a commit that was made
	// outside the session, and is known from the repository.
	Run *Pointer `json:"run"`
}

// A commitFinder finds the commits that a session made itself.
type commitFinder struct {
	work *work.Session
	made map[int]*Commit // by step; nil for an attempt that made none
}

func newCommitFinder(w *work.Session) *commitFinder { return &commitFinder{w, map[int]*Commit{}} }

// after returns the first commit after a step that may hold the file.
func (f *commitFinder) after(at int, file string) *Commit {
	var stage staging
	for i := at + 1; i < len(f.work.Steps); i++ {
		st := &f.work.Steps[i]
		stages := st.Attempts(work.Commit) || st.IsRun() && slices.Contains(st.Call.Steps, "git add")
		if !stages || st.Call.Outcome == model.Rejected {
			continue
		}
		for _, command := range f.work.Script(st).Commands() {
			stage.note(command, file)
		}
		if commit := f.madeBy(st); commit != nil {
			if stage.holds || !stage.picked {
				return commit
			}
			stage = staging{}
		}
	}
	return nil
}

func (f *commitFinder) madeBy(st *work.Step) *Commit {
	if _, known := f.made[st.At]; !known {
		f.made[st.At] = nil
		for _, d := range f.work.Delivered(st) {
			if d.Kind == work.Commit && d.Folder == "" {
				f.made[st.At] = &Commit{d.Commit, plain.Line(d.Title, quoteSize), new(st.Pointer())}
			}
		}
	}
	return f.made[st.At]
}

func isShortFlag(word, letter string) bool {
	return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.Contains(word, letter)
}

// staging is what the commands since an edit say about the next commit.
type staging struct {
	picked bool // files were staged by name
	holds  bool // the file was staged
}

func (s *staging) note(c shell.Command, file string) {
	switch c.Signature {
	case "git commit":
		s.holds = s.holds || slices.ContainsFunc(c.Words, func(w string) bool { return w == "--all" || isShortFlag(w, "a") })
	case "git add":
		names := slices.DeleteFunc(slices.Clone(c.Words[slices.Index(c.Words, "add")+1:]), func(w string) bool { return strings.HasPrefix(w, "-") })
		s.picked = true
		s.holds = s.holds || len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return mayName(name, file) })
	}
}

// mayName reports whether a pathspec, typed in some folder, can include a file.
func mayName(spec, file string) bool {
	spec = path.Clean(spec)
	if spec == "." || strings.ContainsAny(spec, "*?[{$:") || strings.HasPrefix(spec, "..") {
		return true
	}
	for dir := file; dir != "." && dir != path.Dir(dir); dir = path.Dir(dir) {
		if strings.HasSuffix("/"+dir, "/"+spec) || strings.HasSuffix(spec, "/"+dir) {
			return true
		}
	}
	return false
}

// commitOf returns nil for nil.
func commitOf(c *gitstate.Commit) *Commit {
	const idSize = 7
	if c == nil {
		return nil
	}
	return &Commit{ID: c.ID[:min(len(c.ID), idSize)], Subject: plain.Line(c.Subject, quoteSize)}
}

// A gitHistory asks repositories for the commits that transcripts don't show.
type gitHistory struct {
	env   []string
	here  index.Project
	roots map[string]string // by session
}

// note remembers where a session's repository is. Its own worktree may be gone.
func (h *gitHistory) note(s *model.Session) {
	if h.roots == nil {
		h.roots = make(map[string]string)
	}
	if s.ProjectKey == h.here.Key {
		h.roots[s.ID] = h.here.Root
	} else if s.Owner == "" && s.Machine == "" {
		h.roots[s.ID] = s.Root
	}
}

// complete gives each change a commit that the repository has, or none. Where there
// is no repository to ask, the changes keep those that their sessions made.
func (h *gitHistory) complete(ctx context.Context, authors []Author) {
	type file struct{ root, path string }
	open := make(map[file][]*Change)
	for _, a := range authors {
		for i := range a.Changes {
			c := &a.Changes[i]
			if f := (file{h.roots[a.SessionID], c.Paths[0]}); f.root != "" {
				open[f] = append(open[f], c)
			}
		}
	}
	for f, changes := range open {
		repo, err := gitstate.Open(f.root, h.env)
		if err != nil {
			continue
		}
		first := slices.MinFunc(changes, func(a, b *Change) int { return a.Time.Compare(b.Time) })
		commits, err := repo.Commits(ctx, gitstate.Query{Path: f.path, Since: first.Time, AllBranches: true})
		if err != nil {
			continue
		}
		slices.SortStableFunc(commits, func(a, b gitstate.Commit) int { return a.Time.Compare(b.Time) })
		for _, c := range changes {
			c.takeFirstOf(commits)
		}
	}
}

// takeFirstOf gives c its commit among the file's: the one that its session made,
// which a rebase may have given another id, or else the first that followed it soon enough.
func (c *Change) takeFirstOf(commits []gitstate.Commit) {
	made, edited := cmp.Or(c.Commit, &Commit{}), c.Time.Truncate(time.Second) // as git counts
	for _, fits := range []func(gitstate.Commit) bool{
		func(commit gitstate.Commit) bool { return made.ID != "" && strings.HasPrefix(commit.ID, made.ID) },
		func(commit gitstate.Commit) bool {
			return made.Subject != "" && commitOf(&commit).Subject == made.Subject && !commit.Time.Before(edited)
		},
	} {
		if i := slices.IndexFunc(commits, fits); i >= 0 {
			c.Commit = commitOf(&commits[i])
			c.Commit.Run = made.Run
			return
		}
	}
	c.Commit = nil
	i := slices.IndexFunc(commits, func(commit gitstate.Commit) bool { return !commit.Time.Before(edited) })
	if i >= 0 && commits[i].Time.Sub(edited) <= blame.CommitDelay {
		c.Commit = commitOf(&commits[i])
	}
}
