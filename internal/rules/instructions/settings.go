package instructions

import (
	"path/filepath"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"github.com/agent-history/agent-history/model"
)

// Agents can be set to read other files. A setting that we cannot read counts
// as absent.

// geminiFiles returns the files in dir that Gemini CLI reads: GEMINI.md, unless
// the project's settings or else the user's name others.
func (l Layout) geminiFiles(dir string) []string {
	for _, folder := range []string{filepath.Join(dir, ".gemini"), l.userDir(model.Gemini)} {
		for _, key := range []string{"context.fileName", "contextFileName"} {
			if paths := within(dir, jsonList(filepath.Join(folder, "settings.json"), key)); len(paths) > 0 {
				return paths
			}
		}
	}
	return []string{filepath.Join(dir, geminiFile)}
}

// openCodeExtras returns the files that the project's settings add.
func (l Layout) openCodeExtras() []string {
	var paths []string
	for _, name := range []string{"opencode.json", "opencode.jsonc"} {
		for _, pattern := range within(l.root(), jsonList(filepath.Join(l.root(), name), "instructions")) {
			matches, _ := filepath.Glob(pattern) // a bad pattern matches nothing
			paths = append(paths, matches...)
		}
	}
	return paths
}

// codexSettings are those of config.toml that concern a project's files.
type codexSettings struct {
	Fallbacks []string `toml:"project_doc_fallback_filenames"`
	MaxBytes  int      `toml:"project_doc_max_bytes"`
}

func (l Layout) codexSettings() codexSettings {
	settings := codexSettings{MaxBytes: 32 << 10} // Codex's default
	if text, err := readText(filepath.Join(l.userDir(model.Codex), "config.toml")); err == nil {
		_ = toml.Unmarshal([]byte(text), &settings)
	}
	return settings
}

func (l Layout) codexFallbacks(scope Scope) []string {
	if scope != Project {
		return nil
	}
	return within(l.root(), l.codexSettings().Fallbacks)
}

// Limit returns how many bytes of a file in a scope the agent reads, or 0 for all.
func (l Layout) Limit(agent model.Source, scope Scope) int {
	if agent == model.Codex && scope == Project {
		return l.codexSettings().MaxBytes
	}
	return 0
}

// jsonList returns the string or strings at key, in JSON that may have comments.
func jsonList(path, key string) []string {
	text, err := readText(path)
	if err != nil {
		return nil
	}
	var list []string
	for _, item := range gjson.GetBytes(pretty.Spec([]byte(text)), key).Array() {
		list = append(list, item.Str)
	}
	return list
}

// within returns the paths in dir of the names that are documents and stay there.
func within(dir string, names []string) []string {
	var paths []string
	for _, name := range names {
		if filepath.IsLocal(name) && IsDocument(name) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}
