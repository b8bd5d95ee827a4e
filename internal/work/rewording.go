package work

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/shell"
)

// A Rewording is what was wrong with a command, and what worked in its place,
// without the operands of that one run. So it is equal wherever the mistake is made.
//
//	failed                    worked                    Wrong              Right
//	python gen.py             python3 gen.py            python             python3
//	pytest a/                 uv run pytest a/          pytest             uv run pytest
//	cargo test cart --lib     cargo test cart           cargo test --lib   cargo test
//	go vet ./...              cd api && go vet ./...    go                 go, in the Folder api
type Rewording struct {
	Wrong, Right string
	Folder       string // within the worktree, if only that was wrong
}

// RewordingOf returns the rewording that got past a failed run, if its command was at fault.
func (s *Session) RewordingOf(failed *Step) (Rewording, bool) {
	if !failed.IsRun() || failed.Call.Cause == "" {
		return Rewording{}, false
	}
	worked := s.replacement(failed, failed.Call.Cause)
	if worked == nil {
		return Rewording{}, false
	}
	named := WordsIn(failed.Call.Cause)
	lacksFile := strings.Contains(strings.ToLower(failed.Call.Cause), "no such file")
	before, after := s.Script(failed).Commands(), s.Script(worked).Commands()
	for _, old := range slices.Concat(s.Suspects(failed), before) {
		successor, found := successorOf(old, before, after)
		if !found {
			continue
		}
		if lacksFile && (shell.Inspects(old.Signature) || !slices.Contains(named, argumentsOf(old)[0])) {
			continue // a wrong guess at a path is made once
		}
		if r := s.reword(old, successor, named); r.Wrong != "" {
			return r, true
		}
	}
	return Rewording{}, false
}

// successorOf returns the new command of a script that shares most words with an old one.
func successorOf(old shell.Command, before, after []shell.Command) (best shell.Command, found bool) {
	words, top := argumentsOf(old), 0
	for _, c := range after {
		if slices.ContainsFunc(before, func(b shell.Command) bool { return isSameCommand(b, c) }) {
			continue
		}
		shared := slices.DeleteFunc(argumentsOf(c), func(word string) bool { return !slices.Contains(words, word) })
		if len(shared) > top && shell.Inspects(c.Signature) == shell.Inspects(old.Signature) {
			best, top = c, len(shared)
		}
	}
	return best, top > 0 && !old.Nested && old.Signature != ""
}

// argumentsOf returns the first words of a command as written, and the items of its lists.
func argumentsOf(c shell.Command) []string {
	const most = 40
	line, _, _ := strings.Cut(c.Text, "\n")
	words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == ',' })
	return words[:min(len(words), most)]
}

// reword compares two commands. named are the words of the first one's error.
func (s *Session) reword(old, successor shell.Command, named []string) Rewording {
	was, is := argumentsOf(old), argumentsOf(successor)
	if old.Text == successor.Text {
		_, folder, inside := strings.Cut(successor.Dir(), "/"+path.Base(s.Folder())+"/")
		if !inside || old.Check == "" {
			return Rewording{}
		}
		return Rewording{was[0], was[0], folder}
	}
	i, j := meeting(was, is)
	lead := Rewording{Wrong: strings.Join(was[:i], " "), Right: strings.Join(is[:j], " ")}
	if i == 0 || j == 0 {
		lead = Rewording{Wrong: strings.Join(was[:i+1], " "), Right: strings.Join(is[:j+1], " ")}
	}
	blamed := slices.Contains(named, was[0]) || slices.Contains(named, was[i])
	sameArguments := slices.Equal(was[i:], is[j:])
	if lead.Wrong != lead.Right && (sameArguments || blamed && i <= 1) {
		return lead
	}
	argument := wrongArgument(was, is, named)
	switch {
	case argument == "":
		return Rewording{}
	case strings.HasSuffix(old.Signature, " "+argument): // a task or a subcommand
		return Rewording{Wrong: old.Signature, Right: successor.Signature}
	case argument[0] != '-' || old.Signature != successor.Signature:
		return Rewording{}
	}
	return Rewording{Wrong: old.Signature + " " + argument, Right: old.Signature}
}

// meeting returns where two commands, which share a word, begin to agree.
func meeting(was, is []string) (i, j int) {
	i = slices.IndexFunc(was, func(word string) bool { return slices.Contains(is, word) })
	for j = range is { // "mise x hk -- hk install" has the word twice
		if is[j] == was[i] && i+1 < len(was) && j+1 < len(is) && is[j+1] == was[i+1] {
			return i, j
		}
	}
	return i, slices.Index(is, was[i])
}

// wrongArgument returns the dropped argument that an error names, with the flag
// whose value it is. An error about "library targets" names "--lib".
func wrongArgument(was, is, named []string) string {
	var flag string
	for _, word := range was {
		name, _, _ := strings.Cut(word, "=")
		isFlag := strings.HasPrefix(word, "-")
		if isFlag {
			flag = name
		}
		switch {
		case slices.Contains(is, word), strings.ContainsAny(name, `/\.*"'$`):
		case isFlag && slices.ContainsFunc(named, func(said string) bool { return namesFlag(said, name) }):
			return name
		case slices.Contains(named, word):
			return strings.TrimSpace(flag + " " + word)
		}
	}
	return ""
}

func namesFlag(word, flag string) bool {
	name := strings.TrimLeft(flag, "-")
	return name != "" && (strings.TrimLeft(word, "-") == name || len(name) > 2 && strings.HasPrefix(word, name))
}

// Instruction says what to run, as a line for an instruction file. cause is the error that it spares.
func (r Rewording) Instruction(cause string) string {
	const longest = 80
	if shellName, rest, found := strings.Cut(cause, ": "); found && strings.Contains(shellName, "sh") && !strings.Contains(shellName, " ") {
		cause = rest // "zsh:1: command not found: python"
	}
	cause = plain.Line(strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(cause, "error: "), "Error: "), "`", "'"), longest)
	if r.Folder != "" {
		return fmt.Sprintf("Run `%s` commands in the right folder, usually `%s`; elsewhere they fail with `%s`", r.Wrong, r.Folder, cause)
	}
	if argument, dropped := strings.CutPrefix(r.Wrong, r.Right+" -"); dropped {
		return fmt.Sprintf("Run `%s` without `-%s`, which fails with `%s`", r.Right, argument, cause)
	}
	return fmt.Sprintf("Run `%s`, not `%s`, which fails with `%s`", r.Right, r.Wrong, cause)
}
