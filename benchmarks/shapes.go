package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/model"
)

// A shape is a kind of history that grows in one direction.
type shape struct {
	name  string
	usual int
	unit  string // what usual counts
	write func(a *author, n int)
}

func allShapes() []shape {
	return []shape{
		{"sessions", 10_000, "small sessions in one project", func(a *author, n int) { a.sessions(model.Claude, n, 1) }},
		{"projects", 500, "projects of one session", func(a *author, n int) { a.sessions(model.Codex, n, n) }},
		{"long", 2_000, "requests in one session", func(a *author, n int) { a.turns = n }},
		{"memory", 500, "notes, and as many rules in each instruction file", (*author).memory},
		{"opencode", 500, "sessions in OpenCode's database", func(a *author, n int) { a.sessions(model.OpenCode, n, 10) }},
		{"cursor", 500, "sessions in Cursor's database", func(a *author, n int) { a.sessions(model.Cursor, n, 10) }},
	}
}

// history writes the shape at size n. Every shape ends in two Claude Code sessions in
// the main project, for commands and hooks to name.
func (s shape) history(b *bench, n int) (*bench, error) {
	name := fmt.Sprint(s.name, "-", n)
	m := &mirror{home: filepath.Join(b.dir, name)}
	m.project = filepath.Join(m.home, "src", "project0")
	a := &author{bench: b.with(m, name), random: rand.New(rand.NewPCG(1, 1)), turns: 1}
	a.file("main.go", "package main\n"+editedLine(0)+"\n")
	s.write(a, n)
	m.newest = a.write(model.Claude, a.session("before", m.project, 2, 1)+a.session("newest", m.project, 1, a.turns))
	if a.err != nil {
		return nil, fmt.Errorf("write %d %s: %w", n, s.unit, a.err)
	}
	info, err := os.Stat(m.newest[1].Path)
	if err != nil {
		return nil, err
	}
	m.largest = session{source: model.Claude, path: m.newest[1].Path, size: info.Size()}
	forgetPeak()
	return a.bench, m.plant()
}

// An author invents a history. After an error it does nothing more.
type author struct {
	*bench
	random *rand.Rand
	turns  int // of the newest session
	told   int // turns so far, in all sessions
	err    error
}

func (a *author) write(source model.Source, script string) (written []fixtures.Session) {
	if a.err = errors.Join(a.err, a.ctx.Err()); a.err == nil {
		written, a.err = fixtures.Write(a.mirror.home, source, script, a.started)
	}
	return written
}

// file writes a file of the main project.
func (a *author) file(name, text string) {
	if a.err == nil {
		a.err = errors.Join(os.MkdirAll(a.mirror.project, 0o700), os.WriteFile(filepath.Join(a.mirror.project, name), []byte(text), 0o600))
	}
}

// sessions writes n sessions of one turn, spread over four weeks and some projects.
func (a *author) sessions(source model.Source, n, projects int) {
	const hours = 4 * 7 * 24
	for i := range n {
		dir := filepath.Join(a.mirror.home, "src", fmt.Sprint("project", i%projects))
		a.write(source, a.session(fmt.Sprint("small-", i), dir, 3+float64(hours*(n-i))/float64(n), 1))
	}
}

// session returns a script in which each turn gives every feature something to find:
// a request, a failure and its fix, a correction with a rule in it, and a commit.
func (a *author) session(id, dir string, hoursAgo float64, turns int) string {
	const turnsOnBranch, files = 5, 300
	var s strings.Builder
	fmt.Fprintf(&s, "session %s\ncwd %s\nbranch fix-%d\nstart -%.0fs\n", id, dir, a.told/turnsOnBranch, hoursAgo*3600+float64(turns-1)*120)
	for range turns {
		subject, file := a.words(3), fmt.Sprintf("part%d/part.go", a.random.IntN(files))
		fmt.Fprintf(&s, "user Fix the failing test of the %s\n", subject)
		fmt.Fprintf(&s, "run go test ./%s\n  %s:9:2: undefined: %s\nexit 1\n", filepath.Dir(file), file, a.words(1))
		fmt.Fprintf(&s, "edit %s\n  +// %s\nedit main.go\n  +%s\n", file, subject, editedLine(a.told))
		fmt.Fprintf(&s, "run go test ./%s\n  ok\nassistant I chose the %s because the timeout is gone.\n", filepath.Dir(file), a.words(2))
		fmt.Fprintf(&s, "user No, never touch the %s\nrun git commit -am '%s'\n  [main %07x] %[2]s\nassistant Done.\n", a.words(3), subject, a.told)
		a.told++
	}
	return s.String()
}

func editedLine(n int) string { return fmt.Sprintf("var limit%d = readLimit(settings, %[1]d)", n) }

// words returns words of a vocabulary of a few thousand.
func (a *author) words(n int) string {
	syllables := strings.Fields("ba ce di fo gu ka le mi no pu ra se ti vo zu")
	words := make([]string, n)
	for i := range words {
		for range 3 {
			words[i] += syllables[a.random.IntN(len(syllables))]
		}
	}
	return strings.Join(words, " ")
}

// memory writes two instruction files of n rules, and saves n notes.
func (a *author) memory(n int) {
	for _, name := range []string{"CLAUDE.md", "AGENTS.md"} {
		var rules bytes.Buffer
		for range n {
			fmt.Fprintf(&rules, "- Always test the %s.\n", a.words(4))
		}
		a.file(name, rules.String())
	}
	if a.err == nil {
		a.err = a.saveNotes(n)
	}
}

// saveNotes saves one note, and imports n variations of its export, which is far
// quicker than saving each.
func (a *author) saveNotes(n int) error {
	const placeholder = "PLACEHOLDER"
	if _, err := measure(a.command("notes", "add", placeholder)); err != nil {
		return err
	}
	export, err := a.command("export").Output()
	if err != nil {
		return fmt.Errorf("export: %w", err)
	}
	header, rest, _ := strings.Cut(string(export), "\n")
	note, _, _ := strings.Cut(rest, "\n")
	var saved struct{ ID string }
	if err := json.Unmarshal([]byte(note), &saved); err != nil {
		return fmt.Errorf("export: %w", err)
	}
	lines, types := bytes.NewBufferString(header+"\n"), []string{`"decision"`, `"task"`, `"fact"`, `"blocker"`}
	for i := range n {
		vary := strings.NewReplacer(saved.ID, fmt.Sprintf("%020x", a.random.Uint64()), `"fact"`, types[i%len(types)], placeholder, "Test the "+a.words(6))
		fmt.Fprintln(lines, vary.Replace(note))
	}
	fmt.Fprintf(lines, `{"record":"end","records":%d}`+"\n", n)
	cmd := a.command("import", "-")
	cmd.Stdin = lines
	_, err = measure(cmd)
	return err
}
