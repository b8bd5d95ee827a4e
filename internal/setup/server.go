package setup

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/jsonedit"
	"github.com/agent-history/agent-history/internal/base/tomledit"
	"github.com/agent-history/agent-history/internal/base/yamledit"
)

// passedOn lists the variables that decide what a server reads, and where it keeps it.
func passedOn() []string {
	ours := []string{"AGENT_HISTORY_HOME", "AGENT_HISTORY_GRAPH_DB", "AGENT_HISTORY_SOURCES", "AGENT_HISTORY_REDACT"}
	return append(ours, agent.Variables()...)
}

// An editor changes files of one syntax.
type editor struct {
	get    func(doc []byte, path []string, v any) (bool, error)
	set    func(doc []byte, path []string, value any) ([]byte, error)
	revert func(doc, original []byte, path []string) ([]byte, error)
}

// A serverEntry is our entry in a list of MCP servers. It sets only the fields
// that start us, so what the user adds to the entry stays.
type serverEntry struct {
	agent.Server
	editor
	program  string
	toolsets string
	vars     [][2]string
}

func (in *Installer) serverEntry(c Client, file string) serverEntry {
	e := serverEntry{Server: c.Server, editor: editor{jsonedit.Get, jsonedit.Set, jsonedit.Revert}, program: in.program}
	e.toolsets = in.toolsets
	e.Key, e.CommandKey, e.EnvKey = cmp.Or(e.Key, "mcpServers"), cmp.Or(e.CommandKey, "command"), cmp.Or(e.EnvKey, "env")
	switch path.Ext(file) {
	case ".toml":
		e.editor = editor{tomledit.Get, tomledit.Set, tomledit.Revert}
	case ".yaml", ".yml":
		yaml := yamledit.Editor{List: e.YAMLList}
		e.editor = editor{yaml.Get, yaml.Set, yaml.Revert}
	}
	for _, name := range passedOn() {
		value := in.env.Get(name)
		if value == "" || e.Inherits {
			continue
		}
		if name == "AGENT_HISTORY_HOME" || name == "AGENT_HISTORY_GRAPH_DB" {
			value = in.env.Abs(value) // the server starts in another folder
		}
		e.vars = append(e.vars, [2]string{name, value})
	}
	return e
}

// A launch is how an entry starts its server.
type launch struct {
	entry []string // its path in the file
	at    []string // that of the fields that start it: entry, or an object within
	words []string // the program and its arguments; none for a remote server
	off   bool
}

// find returns the entry that starts us or the Python tool, under any name.
func (e serverEntry) find(file []byte) (launch, bool, error) {
	var entries map[string]any
	if _, err := e.get(file, []string{e.Key}, &entries); err != nil {
		return launch{}, false, err
	}
	if inner, ok := entries[e.Within].(map[string]any); ok && e.Within != "" {
		if l, found := e.findIn(inner, e.Key, e.Within); found {
			return l, true, nil
		}
	}
	l, found := e.findIn(entries, e.Key)
	return l, found, nil
}

func (e serverEntry) findIn(entries map[string]any, list ...string) (launch, bool) {
	if entry, ok := entries[ourName]; ok {
		return launchOf(append(list, ourName), entry), true
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if l := launchOf(append(list, name), entries[name]); startsUs(l.words) {
			return l, true
		}
	}
	return launchOf(append(list, ourName), nil), false
}

// launchOf reads what it can of anybody's entry.
func launchOf(path []string, entry any) launch {
	var fields struct {
		Command, Cmd json.RawMessage
		Transport    map[string]any
		Args         []string
		Disabled     bool
		Enabled      *bool
	}
	data, _ := json.Marshal(entry)
	_ = json.Unmarshal(data, &fields)
	l := launch{entry: path, at: path, off: fields.Disabled || fields.Enabled != nil && !*fields.Enabled}
	if fields.Command == nil {
		fields.Command = fields.Cmd
	}
	switch program := ""; {
	case fields.Command == nil && fields.Transport != nil:
		l.at, l.words = slices.Concat(path, []string{"transport"}), launchOf(nil, fields.Transport).words
	case json.Unmarshal(fields.Command, &program) == nil:
		l.words = append([]string{program}, fields.Args...)
	default:
		_ = json.Unmarshal(fields.Command, &l.words)
	}
	return l
}

// startsUs reports whether a command line starts a program of our name, by
// itself or through one of Python's launchers.
func startsUs(words []string) bool {
	if len(words) == 0 {
		return false
	}
	program := baseName(words[0])
	if strings.HasPrefix(program, "python") || slices.Contains([]string{"uv", "uvx", "pipx"}, program) {
		return slices.ContainsFunc(words[1:], func(word string) bool {
			word, _, _ = strings.Cut(word, "@")
			return isOurName(word) || strings.HasPrefix(word, "agent_history")
		})
	}
	return isOurName(program)
}

func isOurName(name string) bool { return name == ourName || name == ourName+"-mcp" }

// baseName returns a program's name from a path of any system.
func baseName(program string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(program, `\`, "/"))), ".exe")
}

func (e serverEntry) put(file []byte) ([]byte, error) {
	now, found, err := e.find(file)
	if err != nil {
		return nil, err
	}
	if found && len(now.words) == 0 {
		return nil, kept("its agent-history server is not a local program")
	}
	set := func(value any, field ...string) {
		if err == nil {
			file, err = e.set(file, slices.Concat(now.at, field), value)
		}
	}
	args := []string{"serve", "--toolsets", cmp.Or(e.toolsets, "lean")}
	if e.toolsets == "" && len(now.words) > 2 && now.words[1] == "serve" {
		args = now.words[1:] // with the user's flags
	}
	if e.Type != "" {
		set(e.Type, "type")
	}
	if e.Argv {
		set(append([]string{e.program}, args...), e.CommandKey)
	} else {
		set(e.program, e.CommandKey)
		set(args, "args")
	}
	for _, field := range e.Defaults {
		if has, _ := e.get(file, slices.Concat(now.at, []string{field.Name}), new(any)); !has {
			set(field.Value, field.Name)
		}
	}
	for _, v := range e.vars {
		set(v[1], e.EnvKey, v[0])
	}
	return file, err
}

func (e serverEntry) take(file []byte, was origin) ([]byte, error) {
	now, found, err := e.find(file)
	isOurs := len(now.words) > 0 && (was.known || sameFile(now.words[0], e.program))
	if !found || !isOurs {
		return file, err
	}
	return e.revert(file, was.text, now.entry)
}
