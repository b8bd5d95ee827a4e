package app

import (
	"bufio"
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// Interactive reports whether a person is there to answer questions.
func (a *App) Interactive() bool { return a.Surface == CLI && terminal.IsTerminal(a.Env.Stdin) }

// Tell prints to standard error at once. It is for what a person must see
// before the result: the preview above a question, or a server's address.
func (a *App) Tell(write func(*terminal.Printer)) {
	p := terminal.New(a.Env.Stderr, terminal.Detect(a.Env, a.Env.Stderr))
	write(p)
	_ = p.Flush() // there is nowhere left to report that
}

// Confirm asks a question whose answer is no unless it is yes. A command that
// confirms has a flag --yes, which the error names when nobody can answer.
func (a *App) Confirm(ctx context.Context, question string) (bool, error) {
	answer, err := a.Ask(ctx, question+a.Env.Lang.Text(" [y/N]"))
	yes := a.Env.Lang.Text("yes")
	return slices.Contains([]string{"y", "yes", yes[:1], yes}, strings.ToLower(answer)), err
}

// Ask puts a question and returns the next line of standard input, trimmed.
func (a *App) Ask(ctx context.Context, question string) (string, error) {
	unanswered := fail.New(fail.Refused, "there is nobody to ask").Try("run the command in a terminal, or pass --yes")
	if a.Surface != CLI {
		return "", unanswered
	}
	lines := a.answers()
	a.Tell(func(p *terminal.Printer) { p.Print(terminal.Bold(question), " ") })

	answered := make(chan bool, 1)
	go func() { answered <- lines.Scan() }()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case ok := <-answered:
		if !ok || !a.Interactive() {
			a.Tell(func(p *terminal.Printer) { p.Println() }) // no echo has ended the line
		}
		if !ok {
			return "", unanswered
		}
		return strings.TrimSpace(lines.Text()), nil
	}
}

func (a *App) answers() *bufio.Scanner {
	a.shared.mu.Lock()
	defer a.shared.mu.Unlock()
	if a.shared.answers == nil {
		a.shared.answers = bufio.NewScanner(a.Env.Stdin)
	}
	return a.shared.answers
}

// Agree returns an error unless the user says yes, or has.
func (a *App) Agree(ctx context.Context, has bool, question string) error {
	if has {
		return nil
	}
	yes, err := a.Confirm(ctx, question)
	if err == nil && !yes {
		err = fail.New(fail.Refused, "nothing was done")
	}
	return err
}
