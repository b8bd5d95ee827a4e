// Package instructions works out which instruction files each agent reads.
//
// An agent does not read every file that it knows. In one place it often has
// alternatives, and the first that exists hides the rest. For example:
//
//	claude     CLAUDE.md, here or in a folder above   else AGENTS.md
//	opencode   AGENTS.md                              else CLAUDE.md
//
// So creating a file can take instructions away. Whoever writes asks
// [Layout.Target] where to, and [Layout.Opening] what a new file begins with.
package instructions

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/model"
)

// A Scope says where a file applies.
type Scope string

// The scopes.
const (
	User    Scope = "user"    // in every project
	Project Scope = "project" // in one
)

// A Layout is a machine's instruction files, as agents see them from a project.
type Layout struct {
	Env     config.Env
	Project project.Project // zero for the user's files alone
	Dir     string          // where the agent starts, if that is a subfolder of the project

	planned []string
	named   []model.Source
}

// Agents lists the agents that matter here: the common ones, those in use, and
// those that the user has named.
func (l Layout) Agents() (sources []model.Source) {
	for _, a := range agent.Where((*agent.Agent).HasInstructions) {
		if a.Common || slices.Contains(l.named, a.Source()) || l.inUse(a.Source()) {
			sources = append(sources, a.Source())
		}
	}
	return sources
}

// For returns the layout in which these agents matter, in use or not.
func (l Layout) For(sources []model.Source) Layout {
	l.named = sources
	return l
}

// With returns the layout as it will be once the file at path exists.
func (l Layout) With(path string) Layout {
	l.planned = append(slices.Clip(l.planned), path)
	return l
}

// Target returns the file to which text for an agent is best added: one that it
// reads already if there is one, and AGENTS.md rather than a file that imports
// it. A new one hides nothing from an agent that is in use. It is empty if the
// agent has no file in that scope.
func (l Layout) Target(source model.Source, scope Scope) string {
	home := l.viewOf(source).main(scope)
	read, _, _ := l.choose(home)
	for _, path := range read {
		if slices.Contains(home.Writable, path) {
			return l.shared(source, path)
		}
	}
	if home.Spare != "" && slices.ContainsFunc(l.Hides(home.Fresh), func(h Hidden) bool { return l.inUse(h.Agent) }) {
		return home.Spare
	}
	return home.Fresh
}

// Opening returns what a new file at path begins with: what it needs in order to
// be read, and a line that leads to each file that it hides or may come to hide.
// The notes explain those lines to the user.
func (l Layout) Opening(path string) (text string, notes []string) {
	var lines strings.Builder
	for _, owner := range l.Agents() {
		set := agent.Of(owner).Instructions.Project
		if strings.HasSuffix(path, filepath.FromSlash(set.Fresh)) {
			lines.WriteString(set.Header)
		}
		if !set.SpareOverrides() || filepath.Base(path) != set.Spare {
			continue
		}
		fmt.Fprintf(&lines, "If there is an %s beside this file, read it before you start, and follow it too.\n", set.Fresh)
		for _, h := range l.Hides(filepath.Join(filepath.Dir(path), set.Fresh)) {
			notes = append(notes, fmt.Sprintf("%s gets %s, since %s would stop loading %s once %s exists.",
				owner, set.Spare, h.Agent, filepath.Base(h.Path), set.Fresh))
		}
	}
	for _, h := range l.Hides(path) {
		name, err := filepath.Rel(filepath.Dir(path), h.Path)
		if err != nil {
			name = h.Path
		}
		fmt.Fprintf(&lines, "Before you start, read %s and follow it too.\n", filepath.ToSlash(name))
		notes = append(notes, fmt.Sprintf("%s, should you come to use it, does not load %s beside %s, so the new file tells it to read that too.", h.Agent, name, filepath.Base(path)))
	}
	return lines.String(), notes
}

// shared returns the project's AGENTS.md if path imports it, and else path.
func (l Layout) shared(source model.Source, path string) string {
	common := filepath.Join(l.root(), agent.AgentsFile)
	r := reader{view: l.viewOf(source)}
	r.read(File{Path: path})
	if l.root() != "" && slices.ContainsFunc(r.files[1:], func(f File) bool { return f.Path == common }) {
		return common
	}
	return path
}

// A Hidden is a file that an agent would read, were another not there.
type Hidden struct {
	Agent model.Source `json:"agent"`
	Path  string       `json:"path"`
	By    string       `json:"by"`
}

// Hidden returns the files that are hidden from an agent. One that it gets
// through a link or an import is not.
func (l Layout) Hidden(source model.Source) []Hidden {
	files := l.Files(source)
	var all []Hidden
	for _, p := range l.viewOf(source).places() {
		_, hidden, by := l.choose(p)
		for _, path := range hidden {
			if target := resolve(path); !slices.ContainsFunc(files, func(f File) bool { return f.Target == target }) {
				all = append(all, Hidden{source, path, by})
			}
		}
	}
	return all
}

// Hides returns the existing files that agents would stop reading if the file
// at path were created.
func (l Layout) Hides(path string) []Hidden {
	var lost []Hidden
	for _, source := range l.Agents() {
		before := l.Hidden(source)
		for _, h := range l.With(path).Hidden(source) {
			if isFile(h.Path) && !slices.ContainsFunc(before, func(b Hidden) bool { return b.Path == h.Path }) {
				lost = append(lost, h)
			}
		}
	}
	return lost
}

// Installed reports whether the agent has left a folder on this machine.
func (l Layout) Installed(source model.Source) bool { return agent.Of(source).Installed(l.Env) }

// Limit returns how many bytes of a file in a scope the agent reads, or 0 for all.
func (l Layout) Limit(source model.Source, scope Scope) int {
	return l.viewOf(source).main(scope).Limit
}

// inUse reports whether the agent is installed, or the project has settings for
// it, as it has when someone else on the project uses it.
func (l Layout) inUse(source model.Source) bool {
	name := string(source)
	return l.Installed(source) || l.root() != "" && slices.ContainsFunc([]string{"." + name, name + ".json", name + ".jsonc"},
		func(settings string) bool { return exists(filepath.Join(l.root(), settings)) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// resolve returns path with its links followed, as far as it exists.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
