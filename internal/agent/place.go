package agent

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/config"
)

// A Place says where a file is on every system. It lists alternatives, and the
// first that applies is taken:
//
//	windows:$APP/Zed|$XDG_CONFIG_HOME/zed|~/.config/zed
//
// One applies unless it names another system, starts with an unset variable, or
// has a "*" that matches nothing. $APP is where desktop programs keep settings,
// and $DIR is the agent's own folder.
type Place string

// Path returns where p is for a on this machine, or "" for nowhere.
func (a *Agent) Path(env config.Env, p Place) string {
	if paths := a.Paths(env, p); len(paths) > 0 {
		return paths[0]
	}
	return ""
}

// Paths returns all that p stands for: a variable may list several folders, and
// a "*" may match several files. The agent itself uses the first.
func (a *Agent) Paths(env config.Env, p Place) []string {
	paths, _ := a.locate(env, p)
	return paths
}

// locate also reports whether a variable of the user's chose the paths.
func (a *Agent) locate(env config.Env, p Place) (paths []string, moved bool) {
	for option := range strings.SplitSeq(string(p), "|") {
		if system, rest, ok := strings.Cut(option, ":"); ok {
			option = rest
			if system != env.OS {
				continue
			}
		}
		first, rest, _ := strings.Cut(option, "/")
		roots, moved := a.expand(env, first)
		for _, root := range roots {
			paths = append(paths, below(root, rest)...)
		}
		if len(paths) > 0 {
			return paths, moved
		}
	}
	return nil, false
}

// expand returns the folders that the first element of a place stands for.
func (a *Agent) expand(env config.Env, name string) (roots []string, moved bool) {
	switch {
	case name == "$DIR":
		return a.locate(env, a.Home)
	case name != "~" && name != "$APP":
		return env.Paths(strings.TrimPrefix(name, "$")), true
	case env.Home == "":
		return nil, false
	case name == "$APP":
		return []string{env.AppDir()}, false
	}
	return []string{env.Home}, false
}

// below returns the path of a name in root, or the matches of a pattern.
func below(root, name string) []string {
	if !strings.Contains(name, "*") {
		return []string{filepath.Join(root, name)}
	}
	matches, _ := fs.Glob(os.DirFS(root), name) // our patterns are well formed
	for i, match := range matches {
		matches[i] = filepath.Join(root, match)
	}
	return matches
}

// variables returns the names of the variables that can move p, but for those
// that the system sets.
func (a *Agent) variables(p Place) (names []string) {
	for _, word := range strings.FieldsFunc(string(p), func(r rune) bool { return r == '|' || r == ':' || r == '/' }) {
		switch name, isVariable := strings.CutPrefix(word, "$"); {
		case name == "DIR":
			names = append(names, a.variables(a.Home)...)
		case isVariable && !slices.Contains([]string{"APP", "APPDATA", "LOCALAPPDATA"}, name):
			names = append(names, name)
		}
	}
	return names
}

// Marked reports whether one of a's marks is on this machine.
func (a *Agent) Marked(env config.Env) bool {
	return slices.ContainsFunc(a.Marks, func(p Place) bool { return exists(a.Path(env, p)) })
}

// Installed reports whether a has left its folder or a mark on this machine.
func (a *Agent) Installed(env config.Env) bool {
	return exists(a.Path(env, a.Home)) && a.Path(env, a.Tenant) == "" || a.Marked(env)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
