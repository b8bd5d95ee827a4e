package agent

import (
	"bytes"
	"slices"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/regularfile"
)

// A Hook names one of our hooks on the command line.
type Hook string

// The hooks.
const (
	SessionStart Hook = "session-start"
	PreCompact   Hook = "pre-compact"
	SessionEnd   Hook = "session-end"
	UserPrompt   Hook = "user-prompt"
	PreToolUse   Hook = "pre-tool-use"
	PostToolUse  Hook = "post-tool-use"
	Stop         Hook = "stop"
)

// AllHooks lists the hooks.
func AllHooks() []Hook {
	return []Hook{SessionStart, PreCompact, SessionEnd, UserPrompt, PreToolUse, PostToolUse, Stop}
}

// Hooks says how an agent lists its hooks, and how it speaks to them.
type Hooks struct {
	File         Place
	Layout       Layout
	Events       []Event
	Script       string  // of a plugin
	Milliseconds bool    // the unit of its timeouts, rather than seconds
	Windows      Dialect // the shell that runs a hook there
	// TakesArgs says that a hook may be a program with a list of "args". That is
	// for a path that would need quotes on Windows, where its shell may be any.
	TakesArgs bool

	// Trust is the TOML file in which it notes the hooks that the user has
	// approved, and HowToTrust what the user must do before new ones run.
	Trust      Place
	HowToTrust string

	Decode func(payload []byte) Request
	Encode func(hook Hook, event string, r Reply) []byte

	// Sent is for an agent that also runs the hooks in the settings of
	// [DefaultName]. It reports whether a payload is this agent's. Where one of the
	// Own files has the same hook, that run answers for both.
	Sent func(payload []byte) bool
	Own  Place

	StartRepeats bool // one start event may come through two files of settings
	StartUnheard bool // the model may not be shown the answer to a start event

	// MayHaveCompacted is for an agent in which no event tells of a compaction. It
	// looks at a transcript from an offset on, and says how far it got.
	MayHaveCompacted func(transcript string, offset int64) (likely bool, end int64, err error)
}

// A Layout is the form of a file of hooks. The JSON ones keep a list for each
// event under "hooks".
type Layout int

// The layouts.
const (
	Grouped  Layout = iota // of {"matcher", "hooks": [{"type", "command"}]}
	Flat                   // of {"matcher", "command"}, and the file has a "version"
	PerShell               // as Flat, with "bash" and "powershell" for "command"
	Tables                 // TOML, with a table [[hooks]] for each event
	Plugin                 // JavaScript that starts our hooks itself
)

// An Event is a moment at which an agent runs one of our hooks.
type Event struct {
	Name    string
	Hook    Hook
	Matcher string // empty for every tool, and every way to start a session
	Seconds int    // how long it waits for the hook, if not the usual time
	Strict  bool   // the agent refuses the tool call if the command fails
}

// A Dialect is the language of a command line.
type Dialect int

// The dialects.
const (
	PowerShell Dialect = iota
	GitBash
	CmdExe
	POSIX
)

// HasHooks reports whether we have hooks for a.
func (a *Agent) HasHooks() bool { return a.Hooks.Decode != nil }

// Sender returns the agent that sent a payload to a hook in a's settings.
func (a *Agent) Sender(payload []byte) *Agent {
	for _, other := range table() {
		if a.Name == DefaultName && other.Hooks.Sent != nil && other.Hooks.Sent(payload) {
			return other
		}
	}
	return a
}

// HasOwn reports whether a runs a hook from its own settings.
func (a *Agent) HasOwn(env config.Env, hook Hook) bool {
	return slices.ContainsFunc(a.Paths(env, a.Hooks.Own), func(file string) bool {
		settings, _ := regularfile.ReadFile(file) // a file that cannot be read runs none
		return bytes.Contains(settings, []byte(" hook "+hook+" --source"))
	})
}
