// Package instructions knows which instruction files each agent reads.
//
// An agent does not read every file that it knows. In one place it often has
// alternatives, and the first that exists hides the rest:
//
//	claude     CLAUDE.md, CLAUDE.local.md, .claude/...   else AGENTS.md
//	codex      AGENTS.override.md                        else AGENTS.md
//	opencode   AGENTS.md                                 else CLAUDE.md, else CONTEXT.md
//	           ~/.config/opencode/AGENTS.md              else ~/.claude/CLAUDE.md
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
}

// With returns the layout as it will be once the file at path exists.
func (l Layout) With(path string) Layout {
	l.planned = append(slices.Clip(l.planned), path)
	return l
}

// Target returns the file to which text for an agent is best added: one that it
// reads already if there is one, and AGENTS.md rather than a file that imports
// it. A new one hides nothing from an agent that is in use. It is empty if the
// agent has no file in that scope, as Cursor has none for the user.
func (l Layout) Target(agent model.Source, scope Scope) string {
	home := l.home(agent, scope)
	read, _ := l.choose(home)
	for _, path := range read {
		if slices.Contains(home.writable, path) {
			return l.shared(agent, path)
		}
	}
	if home.spare != "" && slices.ContainsFunc(l.Hides(home.fresh), func(h Hidden) bool { return l.inUse(h.Agent) }) {
		return home.spare
	}
	return home.fresh
}

// Opening returns what a new file at path begins with: what it needs in order to
// be read, and a line that leads to each file that it hides or may come to hide.
// The notes explain those lines to the user.
func (l Layout) Opening(path string) (text string, notes []string) {
	var lines strings.Builder
	if filepath.Ext(path) == ".mdc" {
		lines.WriteString("---\ndescription: Rules shared with other agents\nalwaysApply: true\n---\n")
	}
	if filepath.Base(path) == codexFile {
		fmt.Fprintf(&lines, "If there is an %s beside this file, read it before you start, and follow it too.\n", agentsFile)
		for _, h := range l.Hides(filepath.Join(filepath.Dir(path), agentsFile)) {
			notes = append(notes, fmt.Sprintf("codex gets %s, since %s would stop loading %s once %s exists.", codexFile, h.Agent, filepath.Base(h.Path), agentsFile))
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
func (l Layout) shared(agent model.Source, path string) string {
	common := filepath.Join(l.root(), agentsFile)
	r := reader{layout: l, agent: agent}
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
func (l Layout) Hidden(agent model.Source) []Hidden {
	files := l.Files(agent)
	var all []Hidden
	for _, p := range l.places(agent) {
		read, hidden := l.choose(p)
		for _, path := range hidden {
			if target := resolve(path); !slices.ContainsFunc(files, func(f File) bool { return f.Target == target }) {
				all = append(all, Hidden{agent, path, read[0]})
			}
		}
	}
	return all
}

// Hides returns the existing files that agents would stop reading if the file
// at path were created.
func (l Layout) Hides(path string) []Hidden {
	var lost []Hidden
	for _, agent := range model.Sources() {
		before := l.Hidden(agent)
		for _, h := range l.With(path).Hidden(agent) {
			if isFile(h.Path) && !slices.ContainsFunc(before, func(b Hidden) bool { return b.Path == h.Path }) {
				lost = append(lost, h)
			}
		}
	}
	return lost
}

// Installed reports whether the agent has left a folder on this machine.
func (l Layout) Installed(agent model.Source) bool {
	roots := l.Env.Roots(config.Roots{})
	dirs := []string{l.userDir(agent)}
	switch agent {
	case model.OpenCode:
		dirs = append(dirs, roots.OpenCode...)
	case model.Cursor:
		dirs = append(dirs, roots.CursorEditor...)
	default:
	}
	return slices.ContainsFunc(dirs, exists)
}

// inUse reports whether the agent is installed, or the project has settings for
// it, as it has when someone else on the project uses it.
func (l Layout) inUse(agent model.Source) bool {
	name := string(agent)
	return l.Installed(agent) || l.root() != "" && slices.ContainsFunc([]string{"." + name, name + ".json", name + ".jsonc"},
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
