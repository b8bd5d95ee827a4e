// Package shell says what a shell command does and how it ended. It parses
// commands and never runs them.
//
// A script is reduced to its simple commands, without what only sets them up
// or trims their output:
//
//	cd api && CI=1 timeout 60 npm run lint 2>&1 | tail -5
//	   ^folder                ^signature          ^hides the exit code
//
// The signature names a step, so that runs can be counted and compared.
//
// # How a command ended
//
// The shape of the script says whether its exit code speaks for a command. Where
// it doesn't (a pipe, a later command, no code on record), the evidence counts
// in this order:
//
//  1. What the script echoes about the command: its exit code, or a marker.
//  2. A runner's report of failure: its summary, a failed test, a finding.
//  3. A runner's report of success. It outranks the errors that tests log.
//  4. An error that ends the output.
//  5. No sign of failure, if the tool would have given one and the pipe would
//     have let it through.
//
// Without any of these, the outcome is unknown. What particular tools print is
// in the table in runners.go; tally.go and line.go have the general rules.
package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/model"
)

// A Script is a parsed command line. It is not safe for concurrent use.
type Script struct {
	commands []Command
	// enders are the programs whose exit code can become the script's, filters
	// and builtins included, in order.
	enders   []ender
	declared Checks
}

// A Command is one simple command of a script.
type Command struct {
	Signature string      // "go test", "npm run lint", "./scripts/release.sh"
	Words     []string    // unquoted, from the program on; expansions stay as written
	Text      string      // as written, with wrappers, without redirections and pipe filters
	Check     model.Check // what it verifies, if anything
	Nested    bool        // inside $(...), so its Text is also part of another command or an assignment
	Wrappers  []string    // the programs that it is run through, outermost first: "sudo", "wsl", "docker"

	runner *runner  // nil if the table has none
	tool   string   // the program that does the work: "pytest" for "python -m pytest"
	verb   string   // its subcommand or task
	args   []string // the words that follow tool, without verb
	task   bool     // verb is defined by the project, not by tool
	dir    string   // where it runs; "" is where the script starts
	env    []string // NAME=value
	scoped *scope   // the last that was asked for
	place
}

type ender struct {
	tool  string
	probe bool // exit code 1 answers a question
	quiet bool // it only looks or prints
}

// Parse reads a command line. It never fails: what is not Bash is split into
// words at the usual separators.
func Parse(command string) *Script { return Checks{}.Parse(command) }

// Of returns the script of a recorded call, in a thread whose folder is cwd. It
// knows the folder that the call names, and the check that config.toml declared.
func Of(call *model.Call, cwd string) *Script {
	if dir, ok := strings.CutPrefix(call.Detail, "in "); ok && isAbs(dir) {
		cwd = dir
	}
	s := Parse(call.Command).In(cwd)
	if call.Check != "" && s.Check() == "" {
		for i := range s.commands {
			if c := &s.commands[i]; c.opaque() {
				c.Check = call.Check
			}
		}
	}
	return s
}

// Dir returns the folder in which c ran. It is empty for the one in which the
// script started, unless the script was placed with [Of] or [Script.In].
func (c *Command) Dir() string { return c.dir }

// Commands returns the simple commands in the order in which they run, without
// pipe filters and builtins such as cd and echo. The slice is the script's own.
func (s *Script) Commands() []Command { return s.commands }

// Steps returns the signatures of the simple commands, in order.
func (s *Script) Steps() []string {
	var steps []string
	for i := range s.commands {
		steps = append(steps, s.commands[i].Signature)
	}
	return steps
}

// Check returns what the script verifies. Of several, tests count most and
// builds least.
func (s *Script) Check() model.Check {
	var check model.Check
	for i := range s.commands {
		check = stronger(check, s.commands[i].Check)
	}
	return check
}

// In returns the script as started in the folder dir, so that Covers can tell
// whether an absolute cd stays there.
func (s *Script) In(dir string) *Script {
	moved := &Script{commands: slices.Clone(s.commands), enders: s.enders}
	for i := range moved.commands {
		moved.commands[i].dir = resolve(resolve("", dir), moved.commands[i].dir)
	}
	return moved
}

func (s *Script) any(match func(*Command) bool) bool {
	for i := range s.commands {
		if match(&s.commands[i]) {
			return true
		}
	}
	return false
}

// Quote returns s as one word of a POSIX shell.
func Quote(s string) string {
	if s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return r > 'z' || !isAlnum(byte(r)) && !strings.ContainsRune("_-./:@+,", r)
	}) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// resolve returns the path p as seen from dir, with "" for the starting folder.
func resolve(dir, p string) string {
	p = strings.ReplaceAll(p, `\`, "/")
	if isAbs(p) {
		dir = ""
	}
	if p = path.Join(dir, p); p == "." {
		return ""
	}
	return p
}

func isAbs(p string) bool {
	return p != "" && (p[0] == '/' || p[0] == '~' || p[0] == '$' || len(p) > 2 && p[1:3] == ":/")
}
