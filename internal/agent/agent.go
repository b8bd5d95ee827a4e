// Package agent describes each coding agent and editor: all that we know of it
// but its transcript format, which is its adapter's.
//
// Each has one file, with a function that returns its [Agent]. The rest of the
// program loops over [All] and names none of them. A part that an agent lacks,
// or keeps we don't know where, is left zero.
//
//	Agent ─┬─ History       where its transcripts are, and the adapter for them
//	       ├─ Resume, Start its command lines
//	       ├─ Instructions  the files such as AGENTS.md that it reads
//	       ├─ Skills        its folders of skills
//	       └─ Server, Hooks, Reminder, Commands   what setup gives it
package agent

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/agent-history/agent-history/model"
)

// An Agent is a program whose history we read, or that we connect to, or both.
type Agent struct {
	Name    string // in arguments; also its [model.Source]
	Title   string
	Aliases []string
	Color   Color
	// Common marks the few agents that help names, and that reports list even
	// where they are not installed.
	Common bool

	Home    Place   // the folder of its settings, which other places call $DIR
	Marks   []Place // also show that it is installed
	Tenant  Place   // another program's, within Home: where it exists, Home alone shows nothing
	Program string  // shows it too, if it is on the PATH; not for a name that other programs share

	History History
	// Resume continues the session ID, and Start begins one with PROMPT. They are
	// words separated by spaces, and no shell reads them.
	Resume, Start string

	Instructions Instructions
	Skills       Skills

	Server   Server
	Hooks    Hooks
	Reminder Reminder
	Commands Commands
}

// table has the order in which agents are shown. Where two share a file of
// settings, the earlier one decides what is in it.
var table = sync.OnceValue(func() []*Agent {
	return []*Agent{
		claudeCode(), codexCLI(), geminiCLI(), openCode(), cursorAgent(),
		copilotCLI(), piAgent(), qwenCode(), clineAgent(), kiloCode(),
		crushAgent(), gooseAgent(), continueAgent(), kimiCode(), factoryDroid(),
		vsCode(), rooCode(), customAgent(),
		junie(), kiro(), windsurf(), devin(), antigravity(), zed(), claudeDesktop(), codeGeeX(), amp(),
	}
})

// All lists the agents. They are shared, and not to be changed.
func All() []*Agent { return slices.Clone(table()) }

// Where lists the agents that pass a test.
func Where(test func(*Agent) bool) []*Agent {
	return slices.DeleteFunc(All(), func(a *Agent) bool { return !test(a) })
}

// Find returns the agent with a name, title or alias. Letter case, spaces and
// punctuation do not count, nor does "code" or "cli" after the name.
func Find(name string) (*Agent, bool) {
	name = letters(name)
	for _, a := range table() {
		spellings := append([]string{a.Name, a.Title, a.Name + "code", a.Name + "cli"}, a.Aliases...)
		if slices.ContainsFunc(spellings, func(s string) bool { return letters(s) == name }) {
			return a, true
		}
	}
	return nil, false
}

func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Of returns the agent of a source. For one that this release does not know, as
// in a teammate's session, it has only its name.
func Of(source model.Source) *Agent {
	if i := slices.IndexFunc(table(), func(a *Agent) bool { return a.Source() == source }); i >= 0 {
		return table()[i]
	}
	return &Agent{Name: string(source), Title: string(source)}
}

// Source returns the name under which a's sessions are stored.
func (a *Agent) Source() model.Source { return model.Source(a.Name) }

// Names returns the agents' names.
func Names(agents []*Agent) []string {
	names := make([]string, len(agents))
	for i, a := range agents {
		names[i] = a.Name
	}
	return names
}

// Examples names a few of the agents that pass a test, for a message, and says
// where the others are listed.
func Examples(test func(*Agent) bool) string {
	common := Where(func(a *Agent) bool { return a.Common && test(a) })
	return strings.Join(Names(common), ", ") + ", or another name from docs/agents.md"
}
