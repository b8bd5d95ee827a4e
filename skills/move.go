package skills

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A role says how much a step tells about the job that it is part of.
type role uint8

const (
	noise   role = iota // looks at the working folder; left out
	routine             // part of any job: edit, check, commit
	look                // reads from a service, or loads a skill
	act                 // all else
)

// The names of the moves that are no commands.
const (
	editMove    = "edit"   // of code
	filePrefix  = "edit "  // of a document or a manifest, by its name
	skillPrefix = "skill " // the agent loaded one
	mcpPrefix   = "mcp__"
)

// A move is what steps have in common, such as a command's signature. Within a
// history, equal moves are one pointer.
type move struct {
	name  string
	role  role
	check model.Check
}

func (m *move) telling() bool { return m.role >= look }

func (m *move) edits() bool { return m.name == editMove || strings.HasPrefix(m.name, filePrefix) }

func (m *move) isCommand() bool {
	return !m.edits() && !strings.HasPrefix(m.name, mcpPrefix) && !strings.HasPrefix(m.name, skillPrefix)
}

// special reports whether a move is one that an agent would not make untold.
func (m *move) special() bool {
	switch m.name {
	case "gh pr create", "gh pr view", "gh pr diff", "gh pr list", "gh pr checks", "gh pr checkout", "gh issue view", "gh issue list",
		"gh run view", "gh run list", "gh repo view", "curl", "edit README.md", "edit CLAUDE.md", "edit AGENTS.md":
		return false
	}
	return m.telling()
}

func (m *move) specialAct() bool { return m.role == act && m.special() && !m.edits() }

// procedural reports whether a move can be one of the acts that make a workflow.
func (m *move) procedural() bool { return m.specialAct() || m.check == model.Build }

// destroys reports whether a move deletes or discards something.
func (m *move) destroys() bool {
	return !m.edits() && slices.ContainsFunc(nameWords(m.name), func(w string) bool {
		return among("rm rmi rmdir remove delete destroy drop dropdb prune kill pkill killall reset clean uninstall truncate flushall", w)
	}) || m.name == "git branch -d"
}

func byName(a, b *move) int { return strings.Compare(a.name, b.name) }

// nameWords splits the name of a move or a skill into words in lower case.
func nameWords(name string) []string {
	return prose.Words(strings.ReplaceAll(strings.TrimPrefix(name, mcpPrefix), "_", " "))
}

// A repertoire interns moves. It is safe for concurrent use.
type repertoire struct{ moves sync.Map }

func (r *repertoire) move(name string) *move {
	m, ok := r.moves.Load(name)
	if !ok {
		m, _ = r.moves.LoadOrStore(name, classify(name))
	}
	return m.(*move)
}

// namesIn returns the names of the moves that a call makes. It parses a command
// only where a signature does not say enough.
func (r *repertoire) namesIn(st *work.Step) (names []string) {
	vague := func(s string) bool { return s == graphQL || !strings.Contains(s, " ") && r.move(s).role == act }
	switch c := st.Call; {
	case c.Changed():
		for _, file := range c.Paths {
			names = append(names, editOf(file))
		}
	case st.Skill != "" && c.Outcome != model.Failed:
		return []string{skillPrefix + st.Skill}
	case c.Action == model.MCP:
		return []string{c.Name}
	case c.Action != model.Shell:
	case slices.ContainsFunc(c.Steps, vague):
		for _, command := range shell.Parse(c.Command).Commands() {
			names = append(names, nameOf(command))
		}
	default:
		return c.Steps
	}
	return names
}

// editOf names an edit. Which code is edited depends on the day's work, while a job
// may well be about one document or manifest.
func editOf(file string) string {
	name := path.Base(project.Clean(file))
	const documents = ".md .rst .adoc .txt .json .toml .yaml .yml .xml .cfg .gradle .properties .gemspec .csproj"
	switch {
	case project.IsPlan(file), strings.HasPrefix(file, "/tmp/"), name == "MEMORY.md":
		return ""
	case among(documents, path.Ext(name)), name == strings.ToUpper(name):
		return filePrefix + name
	}
	return editMove
}

const graphQL = "gh api graphql"

var (
	graphQLFields = lazy(`(\w+)\s*\(`)
	mutations     = lazy(` (add|create|update|delete|resolve|close|merge|mark)[A-Z]\w*$`)
	subcommand    = lazy(`^[a-z]{2,12}$`)
)

// nameOf returns a command's signature, with the subcommand of a program that package
// shell does not know ("alembic upgrade"), or the field that a GraphQL request is
// about. It is empty for a program that was built for the occasion, and for a call for help.
func nameOf(c shell.Command) string {
	switch {
	case len(c.Words) == 0:
	case strings.HasPrefix(c.Words[0], "/tmp/"), slices.Contains(c.Words, "--help"), slices.Contains(c.Words, "--version"):
		return ""
	case c.Signature == graphQL:
		for _, field := range graphQLFields().FindAllStringSubmatch(c.Text, -1) {
			if !among("query mutation repository", field[1]) {
				return graphQL + " " + field[1]
			}
		}
	case strings.Contains(c.Signature, " "):
	case len(c.Words) > 1 && subcommand().MatchString(c.Words[1]) && classify(c.Signature).role == act:
		return c.Signature + " " + c.Words[1]
	}
	return c.Signature
}

func classify(name string) *move {
	m := &move{name: name, role: act}
	if m.isCommand() && !strings.HasPrefix(name, "gh ") { // watching CI is a step of its own
		m.check = shell.Parse(name).Check()
	}
	tool, rest, _ := strings.Cut(name, " ")
	words := nameWords(name)
	switch {
	case len(words) == 0, among("sleep mkdir mktemp", name), name == "gh auth status", strings.HasPrefix(name, mcpPrefix+"ide__"):
		m.role = noise
	case strings.HasPrefix(name, filePrefix):
	case name == editMove, m.check != "", isChore(tool, rest):
		m.role = routine
	case strings.HasPrefix(name, skillPrefix), strings.HasPrefix(name, graphQL) && !mutations().MatchString(name):
		m.role = look
	case strings.HasPrefix(name, mcpPrefix):
		if slices.ContainsFunc(words, func(w string) bool { return among("get list search read query fetch", w) }) {
			m.role = look
		}
	case tool != "git" && rest != "" && among("status view list show capture search", words[len(words)-1]):
		m.role = look
	case !shell.Inspects(name):
	case rest == "", among("git go npm pnpm yarn pip cargo mise", tool):
		m.role = noise
	default:
		m.role = look
	}
	return m
}

// isChore reports whether a command is one that any job may need.
func isChore(tool, rest string) bool {
	const (
		files    = "rm rmdir cp mv touch chmod ln tee cat echo printf sed find xargs kill pkill open"
		scratch  = "bash sh zsh python py node ruby perl"
		managers = "npm pnpm yarn bun pip uv poetry cargo go bundle composer"
	)
	verb, _, _ := strings.Cut(rest, " ")
	switch {
	case tool == "git":
		return among("add commit push stash checkout switch restore reset rm mv init config fetch pull log show", verb)
	case among(files, tool):
		return rest != "" || !shell.Inspects(tool)
	case among(managers, tool) && among("install i ci add remove sync get tidy download run dev start", rest[strings.LastIndexByte(rest, ' ')+1:]):
		return true
	}
	return rest == "" && among(scratch, tool) || formats(tool+" "+rest)
}

func formats(name string) bool {
	return slices.ContainsFunc(nameWords(name), func(w string) bool {
		return among("fmt format prettier black isort gofmt gofumpt goimports rustfmt shfmt", w)
	})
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
