package skills

import (
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/model"
)

// A role says how much a step tells about the task that it is part of.
type role uint8

const (
	noise   role = iota // looks at the working folder; left out
	routine             // part of any task: edit, check, commit
	look                // reads from a service; a task only where people ask for it
	act                 // all else
)

const (
	editMove  = "edit"
	mcpPrefix = "mcp__"
)

// A move is what steps have in common: a command's signature, an MCP tool's
// name, or editMove. Within a history, equal moves are one pointer.
type move struct {
	name  string
	role  role
	check model.Check
}

func (m *move) telling() bool { return m.role >= look }

func (m *move) isCommand() bool { return m.name != editMove && !strings.HasPrefix(m.name, mcpPrefix) }

// says reports whether a word is part of the move's name.
func (m *move) says(stem string) bool {
	return slices.ContainsFunc(nameWords(m.name), func(w string) bool { return terms.Stem(w) == stem })
}

func byName(a, b *move) int { return strings.Compare(a.name, b.name) }

// A repertoire interns moves. It is safe for concurrent use.
type repertoire struct{ moves sync.Map }

func (r *repertoire) move(name string) *move {
	m, ok := r.moves.Load(name)
	if !ok {
		m, _ = r.moves.LoadOrStore(name, classify(name))
	}
	return m.(*move)
}

// namesIn returns the names of the moves that a shell call makes. It parses the
// command only where a signature does not say enough.
func (r *repertoire) namesIn(c *model.Call) []string {
	if !slices.ContainsFunc(c.Steps, func(s string) bool { return !strings.Contains(s, " ") && r.move(s).role == act }) {
		return c.Steps
	}
	var names []string
	for _, command := range shell.Parse(c.Command).Commands() {
		names = append(names, nameOf(command))
	}
	return names
}

// nameOf returns a command's signature, with the subcommand of a program that
// package shell does not know: "alembic upgrade". It is empty for a program that
// was built for the occasion.
func nameOf(c shell.Command) string {
	const subcommands = taskVerbs + " up down apply plan init new status list push pull test login stop dump load rollback " +
		"revision downgrade compile package sign destroy delete extract validate diff check lint render logs exec"
	switch {
	case len(c.Words) == 0 || strings.Contains(c.Signature, " "):
	case strings.HasPrefix(c.Words[0], "/tmp/"):
		return ""
	case len(c.Words) > 1 && among(subcommands, c.Words[1]) && classify(c.Signature).role == act:
		return c.Signature + " " + c.Words[1]
	}
	return c.Signature
}

func classify(name string) *move {
	m := &move{name: name, role: act}
	if m.isCommand() {
		m.check = shell.Parse(name).Check()
	}
	tool, rest, _ := strings.Cut(name, " ")
	switch {
	case name == editMove, m.check != "", isChore(tool, rest):
		m.role = routine
	case name == "", name == "sleep", strings.HasPrefix(name, mcpPrefix+"ide__"):
		m.role = noise
	case strings.HasPrefix(name, mcpPrefix):
		if slices.ContainsFunc(nameWords(name), func(w string) bool { return among("get list search read query fetch", w) }) {
			m.role = look
		}
	case tool != "git" && (rest == "status" || strings.HasSuffix(rest, " view")):
		m.role = look
	case !shell.Inspects(name):
	case rest == "", among("git go npm pnpm yarn pip cargo mise", tool):
		m.role = noise
	default:
		m.role = look
	}
	return m
}

// isChore reports whether a command is one that any task may need, and that an
// agent knows without being told.
func isChore(tool, rest string) bool {
	const (
		files      = "rm rmdir mkdir cp mv touch chmod ln tee cat echo printf sed find xargs kill pkill open"
		scratch    = "bash sh zsh python py node ruby perl"
		formatters = "prettier black isort gofmt gofumpt goimports rustfmt clang-format shfmt"
		managers   = "npm pnpm yarn bun pip uv poetry cargo go bundle composer"
	)
	verb, _, _ := strings.Cut(rest, " ")
	last := rest[strings.LastIndexByte(rest, ' ')+1:]
	switch {
	case tool == "git":
		return among("add commit push stash checkout switch restore reset rm mv init config branch", verb)
	case among(files, tool), among(formatters, tool), rest == "" && among(scratch, tool):
		return true
	case among(managers, tool) && among("install i ci add remove sync get tidy download run dev start", last):
		return true
	}
	return among("fmt format lint:fix", last)
}

// among reports whether word is in a list that is separated by spaces.
func among(list, word string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}
