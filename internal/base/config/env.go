// Package config says where things are and what the user has chosen.
//
// It has two inputs: the [Env] that the process was started in, and the
// [Settings] in config.toml. Nothing here reads the real environment, so a test
// or the demo can describe a whole machine with one value.
package config

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/lang"
)

// An Env is all that the program knows of its process. Only cmd fills one from
// the real thing.
type Env struct {
	Vars       []string // as "NAME=value"; also the environment of child processes
	Home       string   // the user's home folder; empty if unknown
	Dir        string   // the working folder
	Temp       string   // where temporary folders go
	Host       string   // the machine's name; empty if unknown
	OS         string   // as in runtime.GOOS
	Executable string   // the absolute path of this program
	Version    string

	Now  func() time.Time
	Zone *time.Location
	// Lang is English, except in a translated command that prints text.
	Lang lang.Language

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Get returns a variable's value. Empty means unset.
func (e Env) Get(name string) string {
	for _, entry := range slices.Backward(e.Vars) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || e.OS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// With returns e with some variables, given as "NAME=value", set.
func (e Env) With(vars ...string) Env {
	e.Vars = slices.Concat(e.Vars, vars)
	return e
}

// Abs makes a path that the user gave absolute, and expands a leading "~".
func (e Env) Abs(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || rest[0] == '/' || rest[0] == '\\') {
		return filepath.Join(e.Home, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(e.Dir, path)
}

// DataDir returns our own home: the folder of the index and config.toml.
func (e Env) DataDir() string {
	if dir := e.Get("AGENT_HISTORY_HOME"); dir != "" {
		return e.Abs(dir)
	}
	return filepath.Join(e.Home, ".agent-history-mcp")
}

// BackupDir returns the folder that keeps what we replaced outside our home.
func (e Env) BackupDir() string { return filepath.Join(e.DataDir(), "backups") }

// IndexPath returns the file that is meant to hold the index.
func (e Env) IndexPath() string {
	if path := e.Get("AGENT_HISTORY_GRAPH_DB"); path != "" {
		return e.Abs(path)
	}
	return filepath.Join(e.DataDir(), "index.db")
}

// Check reports an environment in which we would not know where to keep data.
func (e Env) Check() error {
	if e.Home == "" && e.Get("AGENT_HISTORY_HOME") == "" {
		return fail.New(fail.Refused, "cannot tell where the home folder is").Try("set HOME, or AGENT_HISTORY_HOME")
	}
	return nil
}

// Machine returns the name under which this machine's sessions appear on others.
func (e Env) Machine() string {
	host, _, _ := strings.Cut(e.Host, ".")
	return cmp.Or(strings.TrimSpace(e.Get("AGENT_HISTORY_MACHINE")), host, "unnamed")
}

// Redact reports whether secrets are to be masked.
func (e Env) Redact() bool {
	switch strings.ToLower(strings.TrimSpace(e.Get("AGENT_HISTORY_REDACT"))) {
	case "0", "false", "no", "off":
		return false
	}
	return true
}
