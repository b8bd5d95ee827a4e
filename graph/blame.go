package graph

import (
	"cmp"
	"context"
	"path"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A BlameRequest asks who changed a file or the files in a folder, who wrote
// some lines of a file, or who wrote a commit.
type BlameRequest struct {
	Path   string        // as the caller wrote it
	Abs    string        // the same, made absolute
	Exists bool          // Abs is there, so no other file can be meant
	Here   index.Project // the project that Abs lies in
	Filter index.Filter
	Max    int      // sessions to return; 0 for all
	GitEnv []string // the environment for git; nil for that of this process

	Lines  Span                // of the file; zero for all of it
	Commit string              // an id or another name that git knows; Path may then be empty
	Mask   func(string) string // hides secrets as the index did; nil if it did not
	// LinesOnly gives no results, in place of those for the whole file, if its text is not known.
	LinesOnly bool
}

// Blamed is the answer to a BlameRequest.
type Blamed struct {
	Path     string   `json:"path"`
	Sessions int      `json:"sessions"` // all that changed it
	Results  []Author `json:"results"`

	Lines    *Span   `json:"lines,omitempty"`    // that were asked about
	Commit   *Commit `json:"commit,omitempty"`   // likewise
	Asked    int     `json:"asked,omitempty"`    // how many lines that is, without blank ones
	Credited int     `json:"credited,omitempty"` // how many of them a session wrote
	Note     string  `json:"note,omitempty"`
	// Text has all lines of the file, if some were asked about. Each is masked on its own.
	// Replayed says that the file is gone, and they are what the edits on record left.
	Text     []string `json:"-"`
	Replayed bool     `json:"-"`
}

// An Author is a session that changed the file.
type Author struct {
	Origin
	Changes []Change `json:"changes"` // in order of time
}

// A Change is the edits that one request led to, and that one commit followed.
type Change struct {
	Request *Quote    `json:"request"` // nil if the transcript has none before them
	Paths   []string  `json:"paths"`
	Edits   []Pointer `json:"edits"`
	Time    time.Time `json:"time,omitzero"` // of the last edit
	Commit  *Commit   `json:"commit"`        // nil if none is known

	// For lines or a commit, a change is one edit, and has these too.
	Lines  []Span `json:"lines,omitempty"`
	Moved  bool   `json:"moved,omitempty"`  // it only moved or indented them
	Reason *Quote `json:"reason,omitempty"` // in the agent's words
	Fate   *Fate  `json:"fate,omitempty"`
}

// Blame returns the sessions that changed a file in any worktree or clone of
// its repository, the latest change first. Only edits that succeeded count.
// For lines or a commit, it returns those that wrote them, by how many they wrote.
func Blame(ctx context.Context, ix *index.Index, req BlameRequest) (Blamed, error) {
	if strings.TrimSpace(req.Path) == "" && req.Commit == "" {
		return Blamed{}, fail.New(fail.Usage, "the path is empty").Try("name a file, a folder, PATH:LINE or a commit")
	}
	all, err := ix.Sessions(ctx, req.Filter)
	if err != nil {
		return Blamed{}, err
	}
	file, sessions := findTarget(&req, all)
	if req.Commit != "" || req.Lines != (Span{}) {
		return blameLines(ctx, ix, req, file, all)
	}
	if sessions, err = file.withShellEditors(ctx, ix, req.Filter, sessions, all); err != nil {
		return Blamed{}, err
	}
	result := Blamed{Path: file.name, Sessions: len(sessions)}
	history := &gitHistory{env: req.GitEnv, here: req.Here}
	for _, s := range sessions {
		// Sessions come by their end, and no edit is later than that.
		if req.Max > 0 && len(result.Results) == req.Max && !s.Ended.After(result.Results[req.Max-1].Time) {
			break
		}
		w, err := work.Load(ctx, ix, s)
		if err != nil {
			return result, err
		}
		changes, err := file.changes(ctx, w)
		if err != nil {
			return result, err
		}
		if len(changes) > 0 {
			history.note(&s)
			result.add(Author{originOf(&s, changes[len(changes)-1].Time), changes}, req.Max)
		}
	}
	history.complete(ctx, result.Results)
	return result, nil
}

func (b *Blamed) add(a Author, most int) {
	at := sort.Search(len(b.Results), func(i int) bool { return b.Results[i].Time.Before(a.Time) })
	b.Results = slices.Insert(b.Results, at, a)
	if most > 0 {
		b.Results = b.Results[:min(len(b.Results), most)]
	}
}

// A target is one reading of the path that the caller gave.
type target struct {
	name    string // relative to the repository, unless it is in none
	abs     string
	project string // its key; empty for any
	below   bool   // name may leave out leading folders

	roots map[string][]string // the worktrees of each project
}

// findTarget takes a path from the caller's folder if it can. Else it takes it
// from the top of the repository, and then as the end of a longer path: in the
// caller's project, or from a folder that has no sessions, in any.
func findTarget(req *BlameRequest, all []model.Session) (*target, []model.Session) {
	roots := make(map[string][]string)
	for i := range all {
		roots[all[i].ProjectKey] = appendNew(roots[all[i].ProjectKey], all[i].Root)
	}
	typed, abs := project.Clean(req.Path), project.Clean(req.Abs)
	if typed == abs && !req.Exists && roots[req.Here.Key] == nil {
		req.Here = enclosing(abs, all, req.Here)
	}
	rel, _ := project.Rel(req.Here.Root, req.Abs)
	readings := []target{{name: rel, abs: abs, project: req.Here.Key}}
	if known := roots[req.Here.Key] != nil; typed != abs && !req.Exists {
		scope := req.Here.Key
		if !known {
			scope, readings[0].name = "", typed
		}
		readings = append(readings, target{name: typed, project: scope}, target{name: typed, project: scope, below: true})
	}
	for i := range readings {
		t := &readings[i]
		t.roots = roots
		sessions := slices.DeleteFunc(slices.Clone(all), func(s model.Session) bool { return len(t.among(&s, s.FilesEdited)) == 0 })
		if len(sessions) > 0 {
			return t, sessions
		}
	}
	return &readings[0], nil
}

// enclosing returns the project of the nearest session's root that holds a file.
// That is all there is to go by once a repository has been moved or deleted.
func enclosing(file string, all []model.Session, otherwise index.Project) index.Project {
	var nearest index.Project
	for i := range all {
		if s := &all[i]; len(s.Root) > len(nearest.Root) && within(file, s.Root) {
			nearest = index.Project{Key: s.ProjectKey, Name: s.Project, Root: s.Root}
		}
	}
	return cmp.Or(nearest, otherwise)
}

// among returns those of a session's files that are the target or lie in it,
// relative to their repository.
func (t *target) among(s *model.Session, files []string) (found []string) {
	base, ours := path.Base(t.name), t.project == "" || t.project == s.ProjectKey
	for _, file := range files {
		if base != "." && !strings.Contains(file, base) {
			continue
		}
		if !ours && !within(project.Clean(file), t.abs) {
			continue
		}
		rel := t.rel(s, file)
		if t.abs != "" && within(project.Clean(file), t.abs) || within(rel, t.name) || t.below && strings.HasSuffix(rel, "/"+t.name) {
			found = appendNew(found, rel)
		}
	}
	return found
}

// rel also knows a file that a session changed in another worktree than its own.
func (t *target) rel(s *model.Session, file string) string {
	rel, inside := project.Rel(s.Root, file)
	for _, root := range t.roots[cmp.Or(t.project, s.ProjectKey)] {
		if !inside && within(rel, root) {
			rel, inside = project.Rel(root, file)
		}
	}
	return rel
}

// within reports whether file is name, or lies in the folder of that name.
func within(file, name string) bool {
	return name != "" && project.Holds(name, file) || name == "." && !path.IsAbs(file)
}

// concerns reports whether a session may have worked on the target.
func (t *target) concerns(s *model.Session) bool {
	return t.project == "" || t.project == s.ProjectKey || len(t.among(s, s.FilesEdited)) > 0
}

// changedBy returns the files of the target that a step changed.
func (t *target) changedBy(w *work.Session, st *work.Step) []string {
	if !st.Acts() || st.Inherited {
		return nil
	}
	if st.Call.Changed() {
		return t.among(w.Session, st.Call.Paths)
	}
	var files []string
	if t.name == "." || strings.Contains(st.Call.Command, path.Base(t.name)) {
		for _, write := range w.ShellWrites(st) {
			files = append(files, write.Path)
		}
	}
	return t.among(w.Session, files)
}

// withShellEditors adds to editors the sessions that changed the target only through
// the shell. It looks among the latest whose commands name it.
func (t *target) withShellEditors(ctx context.Context, ix *index.Index, filter index.Filter, editors, all []model.Session) ([]model.Session, error) {
	const mostRead = 20
	named, known := map[string]bool{}, map[string]bool{}
	err := ix.Match(ctx, filter, func(m *index.Matcher) error {
		spots, err := holding(ctx, m, terms.Keys(path.Base(t.name)), index.Ran)
		for _, s := range spots {
			named[m.Docs[s.Doc].ID] = true
		}
		return err
	})
	for i := range editors {
		known[editors[i].ID] = true
	}
	for i, read := 0, 0; i < len(all) && read < mostRead && err == nil; i++ {
		if s := &all[i]; named[s.ID] && !known[s.ID] && t.concerns(s) {
			var w *work.Session
			read++
			if w, err = work.Load(ctx, ix, *s); err == nil && work.First(w.Steps, func(st *work.Step) bool { return t.changedBy(w, st) != nil }) != nil {
				editors = append(editors, *s)
			}
		}
	}
	slices.SortStableFunc(editors, func(a, b model.Session) int { return b.Ended.Compare(a.Ended) })
	return editors, err
}

// changes returns what a session did to the target.
func (t *target) changes(ctx context.Context, w *work.Session) ([]Change, error) {
	var changes []Change
	commits := newCommitFinder(w)
	for _, r := range w.Requests() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		request := quoteRequest(r)
		for _, st := range r.Steps {
			files := t.changedBy(w, &st)
			if len(files) == 0 {
				continue
			}
			commit := commits.after(st.At, files[0])
			if last := len(changes) - 1; last < 0 || changes[last].Request != request || changes[last].Commit != commit {
				changes = append(changes, Change{Request: request, Commit: commit})
			}
			c := &changes[len(changes)-1]
			c.Paths, c.Edits, c.Time = appendNew(c.Paths, files...), append(c.Edits, st.Pointer()), st.Time
		}
	}
	return changes, w.Err()
}
