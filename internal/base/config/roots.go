package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Roots are the places where the agents keep their history. The first of each
// list is the one that the agent itself would use.
type Roots struct {
	Claude       []string `toml:"claude"`
	Codex        []string `toml:"codex"`
	Gemini       []string `toml:"gemini"`
	OpenCode     []string `toml:"opencode"`   // data folders, or database files
	CursorEditor []string `toml:"cursor"`     // the editor's "User" folders
	CursorCLI    []string `toml:"cursor_cli"` // ".cursor" folders
}

// Roots finds each agent's roots: what our own variable names, else what the
// agent's variable names, else its defaults. The extra roots are added to those.
func (e Env) Roots(extra Roots) Roots {
	pick := func(extra []string, choices ...[]string) []string {
		var roots []string
		if i := slices.IndexFunc(choices, func(c []string) bool { return len(c) > 0 }); i >= 0 {
			roots = choices[i]
		}
		return e.distinct(slices.Concat(roots, extra))
	}
	openCode := pick(nil, e.list("XDG_DATA_HOME", "opencode"), e.defaults(".local/share/opencode"))
	return Roots{
		Claude:       pick(extra.Claude, e.list("CLAUDE_PATH"), e.list("CLAUDE_CONFIG_DIR"), e.defaults(".claude", ".config/claude")),
		Codex:        pick(extra.Codex, e.list("CODEX_PATH"), e.list("CODEX_HOME"), e.defaults(".codex")),
		Gemini:       pick(extra.Gemini, e.list("GEMINI_PATH"), e.list("GEMINI_CLI_HOME", ".gemini"), e.defaults(".gemini")),
		OpenCode:     pick(extra.OpenCode, e.openCodeDB(openCode), openCode),
		CursorEditor: pick(extra.CursorEditor, e.list("CURSOR_PATH"), e.cursorEditor()),
		CursorCLI:    pick(extra.CursorCLI, e.list("CURSOR_CONFIG_DIR"), e.defaults(".cursor")),
	}
}

// AppDir returns the folder in which desktop programs keep their settings on
// this system.
func (e Env) AppDir() string {
	variable, fallback := "XDG_CONFIG_HOME", ".config"
	switch e.OS {
	case "darwin":
		return filepath.Join(e.Home, "Library", "Application Support")
	case "windows":
		variable, fallback = "APPDATA", "AppData/Roaming"
	}
	if dir := e.Get(variable); dir != "" {
		return e.Abs(dir)
	}
	return filepath.Join(e.Home, fallback)
}

// cursorEditor also looks where the other systems keep the editor's data: a
// home folder may be a copy, or be shared with Windows.
func (e Env) cursorEditor() []string {
	const user = "Cursor/User"
	roots := e.defaults(filepath.Join(e.AppDir(), user), ".config/"+user, "Library/Application Support/"+user, "AppData/Roaming/"+user)
	return append(roots, slices.DeleteFunc(e.list("APPDATA", user), missing)...)
}

// openCodeDB reads OPENCODE_DB, which OpenCode shares with us. To OpenCode, a
// bare name is a file in its data folder.
func (e Env) openCodeDB(dataDirs []string) []string {
	name := e.Get("OPENCODE_DB")
	if name != "" && filepath.IsLocal(name) && len(dataDirs) > 0 {
		if path := filepath.Join(dataDirs[0], name); !missing(path) {
			return []string{path}
		}
	}
	return e.list("OPENCODE_DB")
}

// list reads a variable that names paths, separated as in PATH or by commas,
// and joins below to each.
func (e Env) list(variable string, below ...string) []string {
	value := e.Get(variable)
	if value == "" {
		return nil
	}
	separators := ",:"
	if e.OS == "windows" {
		separators = ",;"
	}
	parts := []string{value}
	if strings.ContainsAny(value, separators) && missing(e.Abs(value)) {
		parts = strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(separators, r) })
	}
	var paths []string
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" {
			paths = append(paths, filepath.Join(e.Abs(part), filepath.Join(below...)))
		}
	}
	return paths
}

// defaults returns the usual folder, and those of the others that exist.
// Relative paths start at the home folder.
func (e Env) defaults(usual string, others ...string) []string {
	if e.Home == "" {
		return nil
	}
	if !filepath.IsAbs(usual) {
		usual = filepath.Join(e.Home, usual)
	}
	paths := []string{usual}
	for _, other := range others {
		if path := filepath.Join(e.Home, other); !missing(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (e Env) distinct(paths []string) []string {
	var kept []string
	for _, path := range paths {
		if path = e.Abs(path); !slices.Contains(kept, path) {
			kept = append(kept, path)
		}
	}
	return kept
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}

// Paths returns the absolute paths that a variable lists.
func (e Env) Paths(variable string) []string { return e.list(variable) }
