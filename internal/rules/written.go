package rules

import (
	"slices"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/rules/instructions"
)

// A fileCache holds the instruction files of projects, each read when first needed.
type fileCache struct {
	env    config.Env
	fixed  project.Project // if set, it stands for every project
	byRoot map[string][]File
	parsed parsedFiles
}

// files returns what any agent is told in the checkout at root. The main
// worktree stands in for one that is gone.
func (s *fileCache) files(root string) []File {
	p := s.fixed
	if p.Root != "" {
		root = p.Root
	}
	if files, known := s.byRoot[root]; known {
		return files
	}
	if p.Root == "" && root != "" {
		if p = project.Of(root, ""); !p.Seen && p.Main != "" {
			p.Root = p.Main
		}
	}
	var files []File
	if s.byRoot == nil {
		s.byRoot, s.parsed = map[string][]File{}, parsedFiles{}
	}
	layout := instructions.Layout{Env: s.env, Project: p}
	for _, source := range layout.Agents() {
		for _, f := range layout.Files(source) {
			if !slices.ContainsFunc(files, func(have File) bool { return have.Path == f.Path }) {
				files = append(files, s.parsed.of(f))
			}
		}
	}
	s.byRoot[root] = files
	return files
}

// check reports whether each project of a rule has it in a file that counts, and
// adds to its conflicts the written rules that oppose it.
func (s *fileCache) check(r *Rule, counts func(File) bool) bool {
	written := map[string]bool{}
	roots := map[string]bool{}
	for _, q := range r.Evidence {
		if roots[q.session.Root] {
			continue
		}
		roots[q.session.Root] = true
		for _, f := range s.files(q.session.Root) {
			if counts(f) && f.holds(r) {
				written[q.session.ProjectKey] = true
			}
			r.noteConflicts(&f)
		}
	}
	return !slices.ContainsFunc(r.Evidence, func(q Quote) bool { return !written[q.session.ProjectKey] })
}

// holds reports whether f says what r says, in any words.
func (f *File) holds(r *Rule) bool {
	return f.said.texts[r.Text] || slices.ContainsFunc(f.said.said, func(s Statement) bool {
		if r.gist.has(unwanted) && !s.gist.has(unwanted) && s.gist.overlap(r.gist).agreed == 0 {
			return false // it names the subject, and forbids nothing
		}
		if s.rule && relate(s.gist, r.gist) == alike {
			return true
		}
		// A description may hold the same words, but says nothing against anything.
		o := s.gist.overlap(r.gist)
		return s.gist.covers(r.gist) && (s.rule || o.flipped == [2]int{})
	})
}

func (r *Rule) noteConflicts(f *File) {
	for _, at := range f.said.opposing(r.gist) {
		c := Conflict{Text: f.said.said[at].Text, Path: f.Path, Line: f.said.said[at].Line}
		if !slices.Contains(r.Conflicts, c) {
			r.Conflicts = append(r.Conflicts, c)
		}
	}
}
