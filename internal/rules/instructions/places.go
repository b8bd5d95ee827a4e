package instructions

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/model"
)

const (
	agentsFile  = "AGENTS.md"
	claudeFile  = "CLAUDE.md"
	localFile   = "CLAUDE.local.md"
	codexFile   = "AGENTS.override.md"
	geminiFile  = "GEMINI.md"
	contextFile = "CONTEXT.md" // deprecated, and still read by OpenCode 1
)

// A place is one folder's files for one agent.
type place struct {
	scope Scope
	// Of the alternatives, the first with a file that exists is read, whole.
	alternatives [][]string
	writable     []string // those that hold instructions of any kind, always
	fresh        string   // the one to create
	spare        string   // the one to create if fresh would hide a file from another agent
	nested       bool     // in a subfolder
}

// either returns a place in which one of several files is read.
func either(scope Scope, fresh string, paths ...string) place {
	p := place{scope: scope, writable: paths, fresh: fresh}
	for _, path := range paths {
		p.alternatives = append(p.alternatives, []string{path})
	}
	return p
}

// together returns a place in which every file is read.
func together(scope Scope, fresh string, writable, others []string) place {
	return place{scope: scope, alternatives: [][]string{slices.Concat(writable, others)}, writable: writable, fresh: fresh}
}

func (p place) withSpare(path string) place {
	p.spare = path
	return p
}

func (l Layout) choose(p place) (read, hidden []string) {
	for _, paths := range p.alternatives {
		paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isFile(path) && !slices.Contains(l.planned, path) })
		if len(read) == 0 {
			read = paths
		} else {
			hidden = append(hidden, paths...)
		}
	}
	return read, hidden
}

// places lists where an agent looks, from the widest scope to the narrowest.
func (l Layout) places(agent model.Source) []place {
	all := []place{l.home(agent, User)}
	if l.root() == "" {
		return all
	}
	if agent == model.Claude { // it alone looks above the repository
		for _, dir := range slices.Backward(ancestors(l.root())) {
			all = append(all, place{scope: User, alternatives: [][]string{{filepath.Join(dir, claudeFile), filepath.Join(dir, localFile)}}})
		}
	}
	all = append(all, l.home(agent, Project))
	if rel, err := filepath.Rel(l.root(), l.Dir); err == nil && rel != "." && filepath.IsLocal(rel) {
		inner := l
		for name := range strings.SplitSeq(rel, string(filepath.Separator)) {
			inner.Project.Root = filepath.Join(inner.Project.Root, name)
			p := inner.home(agent, Project)
			p.nested = true
			all = append(all, p)
		}
	}
	if agent == model.OpenCode {
		all = append(all, place{scope: Project, alternatives: [][]string{l.openCodeExtras()}})
	}
	return all
}

// home returns an agent's main place in a scope.
func (l Layout) home(agent model.Source, scope Scope) place {
	dir := l.root()
	if scope == User {
		dir = l.userDir(agent)
	}
	if dir == "" {
		return place{}
	}
	in := func(name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }
	switch {
	case agent == model.Claude && scope == User:
		return together(scope, in(claudeFile), []string{in(claudeFile)}, below(in("rules"), ".md"))
	case agent == model.Claude:
		own := []string{in(claudeFile), in(".claude/" + claudeFile)}
		first := slices.Concat(own, []string{in(localFile)}, below(in(".claude/rules"), ".md"))
		return place{scope: scope, alternatives: [][]string{first, {in(agentsFile)}}, writable: append(own, in(agentsFile)), fresh: own[0], spare: own[1]}
	case agent == model.Codex:
		return either(scope, in(agentsFile), append([]string{in(codexFile), in(agentsFile)}, l.codexFallbacks(scope)...)...).withSpare(in(codexFile))
	case agent == model.Gemini:
		paths := l.geminiFiles(dir)
		return together(scope, paths[0], paths, nil)
	case agent == model.OpenCode && scope == User:
		return either(scope, in(agentsFile), in(agentsFile), filepath.Join(l.Env.Home, ".claude", claudeFile))
	case agent == model.OpenCode:
		return either(scope, in(agentsFile), in(agentsFile), in(claudeFile), in(contextFile)).withSpare(in(claudeFile))
	case agent == model.Cursor && scope == Project:
		ours := in(".cursor/rules/agent-history.mdc")
		general := []string{in(agentsFile), ours, in(".cursorrules")}
		return together(scope, ours, general, below(in(".cursor/rules"), ".mdc"))
	}
	return place{}
}

func (l Layout) root() string { return filepath.FromSlash(l.Project.Root) }

// userDir returns the folder of an agent's own settings. Our variables such as
// CLAUDE_PATH say where history is to be read, and the agent knows none of them.
func (l Layout) userDir(agent model.Source) string {
	roots := l.Env.With("CLAUDE_PATH=", "CODEX_PATH=", "GEMINI_PATH=").Roots(config.Roots{})
	var dirs []string
	switch agent {
	case model.Claude:
		dirs = roots.Claude
	case model.Codex:
		dirs = roots.Codex
	case model.Gemini:
		dirs = roots.Gemini
	case model.Cursor:
		dirs = roots.CursorCLI
	case model.OpenCode:
		if l.Env.Home != "" {
			dirs = []string{filepath.Join(l.Env.Abs(cmp.Or(l.Env.Get("XDG_CONFIG_HOME"), "~/.config")), "opencode")}
		}
	}
	if len(dirs) == 0 {
		return ""
	}
	return dirs[0]
}

// autoMemory returns the file in which Claude Code keeps its own notes on the
// project. Worktrees share that of the main one.
func (l Layout) autoMemory() string {
	slug := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, cmp.Or(l.Project.Main, l.Project.Root))
	return filepath.Join(l.userDir(model.Claude), "projects", slug, "memory", "MEMORY.md")
}

// ancestors returns the folders above dir, the nearest first.
func ancestors(dir string) []string {
	var all []string
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		all = append(all, parent)
	}
	return all
}

// below returns the files under dir with an extension, sorted. A folder that
// cannot be read has none, for the agent as for us.
func below(dir, ext string) []string {
	var paths []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(name) == ext {
			paths = append(paths, filepath.Join(dir, filepath.FromSlash(name)))
		}
		return nil
	})
	return paths
}
