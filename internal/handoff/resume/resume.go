// Package resume starts an agent on a session: the session's own agent with its
// resume command, or another one with a brief as its first prompt.
//
// Ids, folders and briefs come from transcripts. A [Command] is therefore run
// without a shell, and quoted for one only to be shown.
package resume

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// A Command starts an agent.
type Command struct {
	Dir  string   `json:"dir"`  // empty for the working folder
	Args []string `json:"args"` // the program first
}

// fill returns the words of one of an agent's command lines, with a value in place of a name.
func fill(line, name, value string) []string {
	words := strings.Fields(line)
	for i, word := range words {
		words[i] = strings.Replace(word, name, value, 1)
	}
	return words
}

// Own returns the command with which a session's own agent resumes it.
func Own(s model.Session) (Command, error) {
	own := agent.Of(s.Source)
	refuse := func(id, why string, args ...any) (Command, error) {
		starter := own.Name
		if own.Start == "" {
			starter = "AGENT"
		}
		return Command{}, fail.New(fail.Refused, why, args...).
			Try("start an agent on its brief instead: agent-history resume %s --in %s", id, starter)
	}
	switch {
	case strings.HasPrefix(s.ID, "-"):
		return refuse("ID", "%s would take this session's id for a flag", s.Source)
	case s.Owner != "" || s.Machine != "":
		return refuse(s.ID, "this session comes from another machine")
	case s.Archived:
		return refuse(s.ID, "%s no longer has this session", s.Source)
	case own.Resume == "":
		return refuse(s.ID, "we know of no command with which %s resumes a session by its id", s.Source)
	}
	return Command{Dir: s.CWD, Args: fill(own.Resume, "ID", s.ID)}, nil
}

// task comes before the brief in a first prompt.
const task = "Continue the work that this brief describes. Check it against the repository before you rely on it.\n\n"

// With returns the command that starts an agent in a session's folder, on its brief.
func With(name model.Source, s model.Session, brief string) (Command, error) {
	start := agent.Of(name).Start
	if start == "" {
		return Command{}, fail.New(fail.Usage, "we know of no command that starts %s on a prompt", name)
	}
	return Command{Dir: s.CWD, Args: fill(start, "PROMPT", task+plain.Frame(brief))}, nil
}

// Relocated returns c for a folder that exists: its own, or where that was a
// worktree or a subfolder since deleted, the nearest one of the project. It
// reports whether there is one.
func (c Command) Relocated(s model.Session) (Command, bool) {
	for _, dir := range []string{c.Dir, s.Root, project.Of(c.Dir, "").Main} {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			c.Dir = dir
			return c, true
		}
	}
	return c, c.Dir == ""
}

// Line returns c as one would type it on a system: in PowerShell on Windows,
// and in a POSIX shell elsewhere.
func (c Command) Line(system string) string {
	quote, enter, then := shell.Quote, "cd ", " && "
	if system == "windows" {
		quote, enter, then = quotePowerShell, "Set-Location -ErrorAction Stop -LiteralPath ", "; "
	}
	words := []string{c.Args[0]}
	for _, arg := range c.Args[1:] {
		words = append(words, quote(arg))
	}
	if c.Dir == "" {
		return strings.Join(words, " ")
	}
	return enter + quote(c.Dir) + then + strings.Join(words, " ")
}

// quotePowerShell doubles every character that PowerShell takes for a single quote.
func quotePowerShell(s string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(s) + "'"
}

// Run runs the agent on env's terminal, and waits for it to end.
func (c Command) Run(ctx context.Context, env config.Env) error {
	path, err := exec.LookPath(c.Args[0])
	if err != nil {
		return fail.New(fail.NotFound, "%s is not on the PATH", c.Args[0]).Try("install it, or pick another agent with --in")
	}
	args := slices.Clone(c.Args[1:])
	// Windows hands a batch file's arguments to cmd.exe, for which no quoting is safe.
	if slices.Contains([]string{".cmd", ".bat"}, strings.ToLower(filepath.Ext(path))) {
		if i := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, task) }); i >= 0 {
			file, err := saveBrief(env, args[i])
			if err != nil {
				return err
			}
			defer os.Remove(file)
			args[i] = "Read the file " + file + " and do as it says."
		}
		if strings.ContainsAny(strings.Join(args, ""), "\"%&<>^|!\n") {
			return fail.New(fail.Refused, "%s is a batch file, which cannot take this text safely", path).
				Try("start the agent yourself, and ask it for the handoff brief")
		}
	}
	// Ctrl-C belongs to the agent, which uses it to stop a turn.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	cmd := exec.CommandContext(context.WithoutCancel(ctx), path, args...)
	cmd.Dir, cmd.Env = c.Dir, env.Vars
	if c.Dir != "" {
		cmd.Env = env.With("PWD=" + c.Dir).Vars
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = env.Stdin, env.Stdout, env.Stderr
	err = cmd.Run()
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		return fail.New(fail.Refused, "%s ended with %w", c.Args[0], err)
	}
	return err
}

// saveBrief writes a first prompt to a new file that only the user can read.
func saveBrief(env config.Env, prompt string) (string, error) {
	f, err := os.CreateTemp(env.Temp, "agent-history-brief-*.md")
	if err != nil {
		return "", fmt.Errorf("save the brief: %w", err)
	}
	_, err = f.WriteString(prompt)
	if err := errors.Join(err, f.Close()); err != nil {
		return "", errors.Join(fmt.Errorf("save the brief: %w", err), os.Remove(f.Name()))
	}
	return f.Name(), nil
}
