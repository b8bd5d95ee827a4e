package graph

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/base/plain"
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
			if d.Kind == work.Commit {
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

// commitDelay is how long after an edit a commit still counts as its commit. It
// allows for a long weekend; an edit that was thrown away has none.
const commitDelay = 4 * 24 * time.Hour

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

// complete fills in the commits that are missing. Where git has no answer, the
// changes stand without one.
func (h *gitHistory) complete(ctx context.Context, authors []Author) {
	type file struct{ root, path string }
	open := make(map[file][]*Change)
	for _, a := range authors {
		for i := range a.Changes {
			c := &a.Changes[i]
			if f := (file{h.roots[a.SessionID], c.Paths[0]}); f.root != "" && !c.Time.IsZero() && (c.Commit == nil || c.Commit.ID == "") {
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

// takeFirstOf gives c the first of the commits that followed it soon enough.
func (c *Change) takeFirstOf(commits []gitstate.Commit) {
	const idSize = 7
	edited := c.Time.Truncate(time.Second) // as git counts
	i := slices.IndexFunc(commits, func(commit gitstate.Commit) bool { return !commit.Time.Before(edited) })
	if i < 0 || commits[i].Time.Sub(edited) > commitDelay {
		return
	}
	found := &Commit{ID: commits[i].ID[:idSize], Subject: plain.Line(commits[i].Subject, quoteSize)}
	if c.Commit != nil {
		if c.Commit.Subject != "" && c.Commit.Subject != found.Subject {
			return
		}
		found.Run = c.Commit.Run
	}
	c.Commit = found
}
