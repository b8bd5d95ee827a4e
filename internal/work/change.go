package work

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// Edited returns the files that a step changed, relative to [Session.Folder] where
// they lie in it. Plans and scratch files are no part of the work.
func (s *Session) Edited(st *Step) []string {
	if st.Call == nil || st.Echo || !st.Call.Changed() {
		return nil
	}
	var files []string
	for _, file := range st.Call.Paths {
		if rel, ok := project.WorkFile(s.Folder(), file); ok && !slices.Contains(files, rel) {
			files = append(files, rel)
		}
	}
	return files
}

// Files returns the files that the session edited, the last edited first. A file that
// it wrote and then removed was for an experiment.
func (s *Session) Files() []string {
	var files []string
	seen, listed := map[string]bool{}, map[string]bool{} // by recorded path, and by relative path
	var removals []string                                // the commands, newest first
	for i := range slices.Backward(s.Steps) {
		c := s.Steps[i].Call
		if s.Steps[i].removes() && len(removals) < mostRemovals {
			removals = append(removals, c.Command)
		}
		if c == nil || !c.Changed() || len(c.Paths) == 1 && seen[c.Paths[0]] {
			continue
		}
		for _, file := range c.Paths {
			seen[file] = true
		}
		for _, file := range s.Edited(&s.Steps[i]) {
			removed := func(command string) bool { return removesFile(command, file) }
			if !listed[file] && (c.Action != model.Write || !slices.ContainsFunc(removals, removed)) {
				files = append(files, file)
			}
			listed[file] = true
		}
	}
	return files
}

// mostRemovals bounds the commands that each written file is looked for in.
const mostRemovals = 50

func (st *Step) removes() bool {
	return st.IsRun() && st.Call.Outcome != model.Rejected && slices.ContainsFunc(st.Call.Steps, isRemoval)
}

func isRemoval(signature string) bool { return signature == "rm" || signature == "Remove-Item" }

func removesFile(script, file string) bool {
	return strings.Contains(script, path.Base(file)) && slices.ContainsFunc(shell.Parse(script).Commands(), func(c shell.Command) bool {
		return isRemoval(c.Signature) && slices.ContainsFunc(c.Words[1:], func(word string) bool { return names(word, file) })
	})
}

// A Change is a step that changed the project: an edit, or a command that brought
// in other commits.
type Change struct {
	*Step
	File    string // the first that an edit changed
	Command string // "git rebase"
}

// LastChange returns the last change, or nil. With code set, it passes over the
// edits of documents, which no check depends on.
func (s *Session) LastChange(code bool) *Change {
	for i := range slices.Backward(s.Steps) {
		st := &s.Steps[i]
		for _, file := range s.Edited(st) {
			if !code || IsCode(file) {
				return &Change{Step: st, File: file}
			}
		}
		if command := st.passedStep("git rebase", "git merge", "git pull", "git cherry-pick", "git revert", "git apply"); command != "" {
			return &Change{Step: st, Command: command}
		}
	}
	return nil
}

// passedStep returns the first of a passed run's steps that has one of the signatures, or "".
func (st *Step) passedStep(signatures ...string) string {
	if st.IsRun() && st.Call.Outcome == model.Passed {
		for _, step := range st.Call.Steps {
			if slices.Contains(signatures, step) {
				return step
			}
		}
	}
	return ""
}

// MayEdit reports whether the step is a command of the sort with which agents edit
// files, which [Session.Edited] does not see.
func (st *Step) MayEdit() bool {
	editors := []string{"sed -i", "cat >", "echo >", "printf >", "perl", "python", "node", "patch", "Set-Content", "Add-Content"}
	return st.IsRun() && slices.ContainsFunc(st.Call.Steps, func(step string) bool { return slices.Contains(editors, step) })
}

// IsCode reports whether a change to a file could change how a check ends.
func IsCode(file string) bool {
	return !slices.Contains([]string{".md", ".mdx", ".rst", ".adoc", ".ftmd", ".done"}, path.Ext(file))
}

// Reverted returns the files whose uncommitted edits a step threw away.
func (s *Session) Reverted(st *Step) []string {
	if st.passedStep("git checkout", "git restore", "git reset") == "" {
		return nil
	}
	var targets []string
	for _, command := range s.Script(st).Commands() {
		has := func(word string) bool { return slices.Contains(command.Words, word) }
		switch {
		case command.Signature == "git reset" && has("--hard"):
			targets = append(targets, ".")
		case has("--staged"), has("--ours"), has("--theirs"):
		case command.Signature == "git checkout", command.Signature == "git restore":
			targets = append(targets, command.Words[2:]...)
		}
	}
	var files []string
	for i := st.At - 1; i >= 0 && len(targets) > 0 && !s.Steps[i].Attempts(Commit); i-- {
		for _, file := range s.Edited(&s.Steps[i]) {
			if !slices.Contains(files, file) && slices.ContainsFunc(targets, func(target string) bool { return names(target, file) }) {
				files = append(files, file)
			}
		}
	}
	return files
}

// names reports whether a command's argument stands for a file or a folder above it.
func names(argument, file string) bool {
	argument = cmp.Or(strings.Trim(strings.TrimPrefix(argument, "./"), "/"), ".")
	return argument == "." || strings.Contains("/"+file+"/", "/"+argument+"/") || strings.HasSuffix(argument, "/"+file)
}
