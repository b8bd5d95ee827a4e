package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/model"
)

// Covers reports whether a pass of later resolves a failure of earlier: each
// command that may have failed was run again, as it was or more widely.
//
// An absolute cd is taken to lead to where the other script ran, unless both
// were placed with In.
func Covers(later, earlier *Script) bool {
	for e := range earlier.suspects {
		if !later.covers(e) {
			return false
		}
	}
	return len(earlier.commands) > 0
}

// Uncovered returns what is left of a failure of earlier after a pass of later,
// or nil if nothing is. It lets separate passes resolve a failed chain.
func Uncovered(later, earlier *Script) *Script {
	var left []*Command
	covered := false
	for e := range earlier.suspects {
		if later.covers(e) {
			covered = true
		} else {
			left = append(left, e)
		}
	}
	if !covered {
		return earlier
	}
	if len(left) == 0 {
		return nil
	}
	rest := new(Script)
	for _, e := range left {
		rest.commands = append(rest.commands, *e)
	}
	return rest
}

// suspects yields the commands that a failure of s is about: its checks, else
// those that do something, else all.
func (s *Script) suspects(yield func(*Command) bool) {
	checks := s.Check() != ""
	acts := !checks && len(s.commands) > 1 && s.any(func(c *Command) bool { return !Inspects(c.Signature) })
	for i := range s.commands {
		c := &s.commands[i]
		if minor := checks && c.Check == "" || acts && Inspects(c.Signature); !minor && !yield(c) {
			return
		}
	}
}

func (s *Script) covers(e *Command) bool { return s.any(func(c *Command) bool { return c.covers(e) }) }

func (c *Command) covers(e *Command) bool {
	here, there := c.dir, e.dir
	if here == "" && isAbs(there) || there == "" && isAbs(here) {
		here, there = "", ""
	}
	if e.Check == "" || c.Check == "" {
		return here == there && c.Signature == e.Signature && c.input == e.input &&
			slices.Equal(essence(c.args), essence(e.args))
	}
	switch {
	case c.tool == e.tool && (c.verb == e.verb || c.compiles(e)):
		// A task or script may do something else in every folder.
		return (here == there || !c.task && !c.isScript()) && c.scope(here).includes(e.scope(there))
	case c.task || c.isScript():
		return here == there && c.scope(here).whole() && c.standsFor(e, e.scope(there))
	}
	return false
}

// compiles reports whether c has to build all that the build e does.
func (c *Command) compiles(e *Command) bool {
	return e.Check == model.Build && set("go cargo dotnet swift").has(c.tool) && c.verb != "fmt" && c.verb != "format"
}

// standsFor reports whether the project's task c, by its name, includes the
// check e: "make test" does any plain test run, "test:e2e" one that says e2e.
func (c *Command) standsFor(e *Command, narrow scope) bool {
	if c.tool == e.tool && e.verb != "" && subset(strings.Fields(e.verb), strings.Fields(c.verb)) {
		return len(narrow.modes) == 0 // make lint test
	}
	if c.Check != e.Check && (c.Check != model.Test || e.Signature != "go build") {
		return false
	}
	if !compatible(c.runner, e.runner) {
		return false
	}
	const general set = "test tests spec lint build compile check run all ci full"
	name := c.verb
	if !c.task {
		name = strings.TrimSuffix(path.Base(c.tool), path.Ext(c.tool))
	}
	words, mentioned := parts(name), parts(strings.Join(e.Words, " "))
	for _, word := range words {
		if !general.has(word) && !slices.Contains(mentioned, word) {
			return false
		}
	}
	switch {
	case set("all ci full").hasAny(words) && (c.Check == e.Check || len(narrow.modes) == 0):
		return true // but no test task vouches for a build under tags that it does not name
	case e.task && !subset(parts(e.verb), words):
		return false // the project keeps the two apart
	case slices.ContainsFunc(words, func(w string) bool { return !general.has(w) }):
		return true
	}
	// Suites that a plain task tends to leave out.
	return len(narrow.modes) == 0 && !set("integration e2e playwright cypress all ci full").hasAny(mentioned)
}
