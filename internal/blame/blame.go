// Package blame finds the recorded edit that wrote a line.
//
// A line is matched by its content, so the answer survives rebases, squashes and
// renames. Texts are compared without what formatters change (see keyOf), and as
// one run of characters, so a line may have been split or joined since:
//
//	file   … }  func retry(n int) error {  for i := range n {  …
//	                └── the line ──────┘
//	edit        func retry(n int) error {  for i := range n {  if …
//	            └────────── what they have in common ─────────┘
//
// A short or repeated line counts only if its surroundings match too, and better
// than those of its other occurrences. Of the edits that match, the latest wins. If a
// later session only moved or indented the line, both are named, as git would name the later.
//
// Git, where there is one, says when the line was committed and what the file was
// called then. No later edit can have written it, which also keeps a line that is
// older than all sessions from being credited to one that rewrote its file.
// Commit messages are never read for the answer.
package blame

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// Bounds on one question.
const (
	maxLines    = 5000
	maxFileSize = 8 << 20
)

// ErrNoText means that a file is gone, and that no edit on record has all its text.
var ErrNoText = errors.New("the file's text is not on record")

// A Search looks for the authors of lines among a project's sessions.
type Search struct {
	Index    *index.Index
	Filter   index.Filter
	Sessions []model.Session // those of the project, the latest first
	// Rel names a file that a session changed, relative to the repository.
	Rel    func(s *model.Session, file string) string
	Root   string   // the top of the worktree; empty if it is not on this machine
	GitEnv []string // nil for that of this process
	// Mask does to a file's text what was done to the edits before they were stored.
	Mask func(string) string

	loaded map[*model.Session][]*edit
}

// A Finding is an edit and the lines that it wrote.
type Finding struct {
	Work  *work.Session
	Edit  *work.Step
	Path  string
	Lines []int // in order; none if it only removed lines
	Moved bool  // it only moved them, or laid them out anew
	// Commit is the last that changed the lines. It is nil if they are not committed, or
	// if another session has moved them since.
	Commit *gitstate.Commit
	Fate   Fate

	edit  *edit
	texts []string // of the lines
}

// Filled counts the finding's lines that are not blank.
func (f *Finding) Filled() (n int) {
	for _, text := range f.texts {
		if strings.TrimSpace(text) != "" {
			n++
		}
	}
	return n
}

// An Answer is the findings for some lines.
type Answer struct {
	Text     []string // all lines of the file, if some were asked about
	Replayed bool     // the file is gone, and Text is what the edits on record left
	Findings []Finding
	Asked    int              // lines that are not blank
	Credited int              // those of them that have a finding
	Commit   *gitstate.Commit // the one that was asked about
}

// Lines finds the authors of some lines of a file, whose path is relative to the repository.
func (s *Search) Lines(ctx context.Context, path string, span Span) (Answer, error) {
	content, exists, err := s.read(path)
	if err == nil && !exists {
		content, err = s.replay(ctx, path)
	}
	if err != nil {
		return Answer{}, err
	}
	f := newFile(path, content)
	switch {
	case span.From > len(f.lines):
		return Answer{}, fail.New(fail.Usage, "%s has no line %d", path, span.From).Try("its last is line %d", len(f.lines))
	case min(span.To, len(f.lines))-span.From >= maxLines:
		return Answer{}, fail.New(fail.Usage, "%s is more than %d lines", span, maxLines).Try("ask for fewer, or for the whole file")
	}
	span.To = min(span.To, len(f.lines))
	var origins map[int]gitstate.Origin
	repo, _ := gitstate.Open(s.Root, s.GitEnv) // nil outside a repository
	if repo != nil && exists {
		origins, _ = repo.Blame(ctx, path, span.From, span.To) // without git, or for an untracked file, the edits alone answer
	}
	for n := span.From; n <= span.To; n++ {
		f.ask(n-1, origins[n])
	}
	answer := Answer{Asked: f.asked(), Text: splitLines(content), Replayed: !exists}
	answer.Findings, err = s.find(ctx, f)
	if err == nil && origins != nil && f.credited() < answer.Asked && s.learnFormerNames(ctx, repo, f) {
		answer.Findings, err = s.find(ctx, f)
	}
	if err != nil {
		return answer, err
	}
	answer.Credited = f.credited()
	for i := range answer.Findings {
		found := &answer.Findings[i]
		if found.Fate, err = s.fateOf(ctx, found.edit, found.edit.freshKeys(), f.joined); err != nil {
			return answer, err
		}
	}
	return answer, nil
}

// learnFormerNames asks git for all the names that f had while there were sessions, and
// reports whether it had any. Blame gives only the name at a line's last change.
func (s *Search) learnFormerNames(ctx context.Context, repo *gitstate.Repo, f *file) bool {
	if len(s.Sessions) == 0 {
		return false
	}
	first := slices.MinFunc(s.Sessions, func(a, b model.Session) int { return a.Started.Compare(b.Started) }).Started
	if slices.ContainsFunc(f.open(), func(i int) bool { return f.lines[i].author == nil && f.lines[i].precedes(first) }) {
		f.formerly, _ = repo.FormerNames(ctx, f.path, first) // without them, the answer so far stands
	}
	return len(f.formerly) > 0
}

// Commit finds the authors of what a commit changed in a file or folder, or in all for "".
func (s *Search) Commit(ctx context.Context, name, path string) (Answer, error) {
	repo, err := gitstate.Open(s.Root, s.GitEnv)
	if err != nil {
		return Answer{}, fail.New(fail.NotFound, "cannot look a commit up: %w", err).Try("run this in the repository, or name it with --project")
	}
	commit, patches, err := repo.Show(ctx, name, path)
	if errors.Is(err, gitstate.ErrNoCommit) {
		return Answer{}, fail.New(fail.NotFound, "%s has no commit %q", s.Root, name).Try("give an id, a branch or HEAD; fetch it if it is new")
	} else if err != nil {
		return Answer{}, err
	}
	answer := Answer{Commit: &commit}
	for _, patch := range patches {
		f := s.patchedFile(patch, &commit)
		findings, err := s.find(ctx, f)
		if !f.removal {
			answer.Asked, answer.Credited = answer.Asked+f.asked(), answer.Credited+f.credited()
		}
		if err == nil {
			err = s.followUp(ctx, findings)
		}
		if err != nil {
			return answer, err
		}
		answer.Findings = append(answer.Findings, findings...)
	}
	return answer, nil
}

// patchedFile returns the parts of a file that a patch shows, and asks for the
// lines that it adds. If it adds none, it asks for those that it removes.
func (s *Search) patchedFile(patch gitstate.FilePatch, commit *gitstate.Commit) *file {
	adds := slices.ContainsFunc(patch.Lines, func(l gitstate.PatchLine) bool { return l.Sign == '+' })
	lines := slices.DeleteFunc(patch.Lines, func(l gitstate.PatchLine) bool { return adds && l.Sign == '-' })
	lines = lines[:min(len(lines), maxLines)]
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(s.Mask(l.Text) + "\n")
	}
	f := newFile(patch.Path, text.String())
	f.removal = !adds
	for i, l := range lines[:min(len(lines), len(f.lines))] {
		if f.lines[i].number = l.Number; l.Sign != ' ' {
			f.ask(i, gitstate.Origin{Commit: commit, Path: cmp.Or(patch.From, patch.Path)})
		}
	}
	return f
}

// followUp compares the findings in one file of a commit with the worktree.
func (s *Search) followUp(ctx context.Context, findings []Finding) error {
	if len(findings) == 0 {
		return nil
	}
	content, _, err := s.read(findings[0].Path)
	if err != nil {
		return nil //nolint:nilerr // what became of a file that we can't read is not known
	}
	now := keyOf(content)
	for i := range findings {
		found := &findings[i]
		keys := make([]string, len(found.texts))
		for j, text := range found.texts {
			keys[j] = keyOf(text)
		}
		if found.Fate, err = s.fateOf(ctx, found.edit, keys, now); err != nil {
			return err
		}
	}
	return nil
}

// read returns a file's text as the edits would have it.
func (s *Search) read(path string) (content string, exists bool, _ error) {
	name := filepath.FromSlash(path)
	if !filepath.IsAbs(name) {
		if s.Root == "" {
			return "", false, nil
		}
		name = filepath.Join(s.Root, name)
	}
	switch info, err := os.Stat(name); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return "", false, nil
	case err == nil && info.IsDir():
		return "", true, fail.New(fail.Usage, "%s is a folder, and has no lines", path).Try("name a file, or leave the lines out")
	case err == nil && info.Size() > maxFileSize:
		return "", true, fail.New(fail.Usage, "%s is larger than %d MB", path, maxFileSize>>20).Try("ask for the whole file")
	}
	data, err := regularfile.ReadFile(name)
	if err != nil {
		return "", true, fail.New(fail.Refused, "read the lines: %w", err)
	}
	var masked strings.Builder
	for line := range strings.Lines(string(data)) { // one by one, so that they keep their numbers
		masked.WriteString(s.Mask(strings.TrimRight(line, "\r\n")) + "\n")
	}
	return masked.String(), true, nil
}
