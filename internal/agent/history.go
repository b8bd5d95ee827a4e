package agent

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/model"
)

// History says where an agent keeps its transcripts, and what reads them.
type History struct {
	Roots []Root
	// Adapter gets the paths of each of the roots.
	Adapter func(paths [][]string) adapters.Adapter
	// Scattered says that the files of one session may be in any of its folders.
	Scattered bool
	// Counted says that its sessions' ids are counters, which every machine repeats.
	Counted bool
	// Unread are the places of history that no adapter reads, for doctor to name.
	Unread []Place
}

// A Root is a kind of folder that an adapter is given.
type Root struct {
	Key   string // under [roots] in config.toml, if not the agent's name
	Place Place
	Also  []Place // are read too where they exist, unless a variable has moved Place
	// Database is a variable that names databases to read instead. A bare name is
	// a file in Place.
	Database string
}

// from makes a [History.Adapter] of a constructor that treats all roots alike.
func from(open func(roots ...string) adapters.Adapter) func([][]string) adapters.Adapter {
	return func(paths [][]string) adapters.Adapter { return open(slices.Concat(paths...)...) }
}

// IsRead reports whether we read a's transcripts.
func (a *Agent) IsRead() bool { return a.History.Adapter != nil }

// Unread returns the places on this machine at which a has history that we cannot read.
func (a *Agent) Unread(env config.Env) (paths []string) {
	for _, place := range a.History.Unread {
		paths = append(paths, a.Paths(env, place)...)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !exists(path) })
}

// Roots returns the paths of each of a's roots, followed by the extra ones that
// config.toml gives by key.
func (a *Agent) Roots(env config.Env, extra map[string][]string) [][]string {
	all := make([][]string, len(a.History.Roots))
	for i, root := range a.History.Roots {
		for _, path := range slices.Concat(a.rootPaths(env, root), extra[a.key(root)]) {
			path = env.Abs(path)
			if !slices.Contains(all[i], path) {
				all[i] = append(all[i], path)
			}
		}
	}
	return all
}

func (a *Agent) key(root Root) string { return cmp.Or(root.Key, a.Name) }

func (a *Agent) rootPaths(env config.Env, root Root) []string {
	paths, moved := a.locate(env, root.Place)
	if name := env.Get(root.Database); root.Database != "" && name != "" {
		if len(paths) > 0 && filepath.IsLocal(name) && exists(filepath.Join(paths[0], name)) {
			return []string{filepath.Join(paths[0], name)}
		}
		return env.Paths(root.Database)
	}
	if moved {
		return paths
	}
	for _, place := range root.Also {
		paths = append(paths, slices.DeleteFunc(a.Paths(env, place), func(path string) bool { return !exists(path) })...)
	}
	return paths
}

// Adapters returns the adapters of the sources that are turned on, each set to
// look in its roots and in the extra ones of config.toml.
func Adapters(env config.Env, extra map[string][]string) ([]adapters.Adapter, error) {
	var keys []string
	for _, a := range table() {
		for _, root := range a.History.Roots {
			keys = append(keys, a.key(root))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(extra)) {
		if !slices.Contains(keys, key) {
			return nil, env.UnknownSetting("roots", key)
		}
	}
	sources, err := Enabled(env)
	all := make([]adapters.Adapter, len(sources))
	for i, source := range sources {
		a := Of(source)
		all[i] = a.History.Adapter(a.Roots(env, extra))
	}
	return all, err
}

// Variables lists the variables that decide where history is read.
func Variables() (names []string) {
	for _, a := range Where((*Agent).IsRead) {
		for _, root := range a.History.Roots {
			names = append(names, root.Database)
			for _, place := range append([]Place{root.Place}, root.Also...) {
				names = append(names, a.variables(place)...)
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// Enabled returns the sources that AGENT_HISTORY_SOURCES leaves turned on.
func Enabled(env config.Env) ([]model.Source, error) {
	sources, err := ParseSources(env.Get("AGENT_HISTORY_SOURCES"))
	if err != nil {
		return nil, fail.New(fail.Usage, "AGENT_HISTORY_SOURCES: %w", err)
	}
	if sources == nil {
		return model.Sources(), nil
	}
	return sources, nil
}

// ParseSources reads a list such as "Claude, codex". It returns nil for "all"
// and for an empty list. Unknown names are dropped, unless no other is left.
func ParseSources(list string) ([]model.Source, error) {
	names := Split(list)
	if len(names) == 0 || slices.Contains(names, "all") {
		return nil, nil
	}
	named := map[model.Source]bool{}
	for _, name := range names {
		if a, ok := Find(name); ok {
			named[a.Source()] = true
		}
	}
	sources := slices.DeleteFunc(model.Sources(), func(s model.Source) bool { return !named[s] })
	if len(sources) == 0 {
		return nil, fail.New(fail.Usage, "no agent is named %q; use all, %s", list, Examples((*Agent).IsRead))
	}
	return sources, nil
}

// Split cuts a list such as "Claude Code, codex gemini" into names. An agent's is
// its usual one, and any other is in lower case.
func Split(list string) (names []string) {
	for item := range strings.FieldsFuncSeq(strings.ToLower(list), func(r rune) bool { return r == ',' || r == ';' }) {
		words := strings.Fields(item)
		for len(words) > 0 {
			name, n := words[0], 1
			for longer := 1; longer <= min(len(words), maxTitleWords); longer++ {
				if a, found := Find(strings.Join(words[:longer], " ")); found {
					name, n = a.Name, longer
				}
			}
			names, words = append(names, name), words[n:]
		}
	}
	return names
}

// maxTitleWords is the length of "GitHub Copilot CLI".
const maxTitleWords = 3
