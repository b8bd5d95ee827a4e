package hook

import (
	"context"
	"path/filepath"

	"github.com/agent-history/agent-history/graph"
	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/agent/hookstate"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// A failedCommand is a command that has just failed. Its texts are masked.
type failedCommand struct {
	Command, Output string
	Cause           string // the line of Output that says why
}

// failure judges the request's command as the index would, by its output as well
// as its exit code.
func (c *call) failure() (_ failedCommand, failed bool) {
	if c.Command == nil {
		return failedCommand{}, false
	}
	f := failedCommand{Command: c.app.Scrub(c.Command.Text), Output: c.app.Scrub(c.Command.Output)}
	var outcome model.Outcome
	outcome, f.Cause = shell.Parse(f.Command).Judge(c.Command.Outcome, c.Command.ExitCode, f.Output)
	return f, outcome == model.Failed
}

func (c *call) recallFix(ctx context.Context) (agent.Reply, error) {
	f, failed := c.failure()
	if !failed {
		return agent.Reply{}, nil
	}
	fix, err := c.earlierFix(ctx, f)
	return quote(fix), err
}

// earlierFix returns two lines on how another of the user's sessions in this
// project solved the same error, the first time that a session meets it.
//
// It asks the index as it is. Commands fail all the time, and a refresh would
// make the agent wait for each.
func (c *call) earlierFix(ctx context.Context, f failedCommand) (string, error) {
	h, err := c.app.Live(ctx, c.dir())
	if err != nil || h.Index == nil || len(h.Adapters()) == 0 {
		return "", err
	}
	s, err := graph.Solution(ctx, h.Index, h.OwnSessions(), f.Output, c.Session)
	if s == nil {
		return "", err
	}
	mark := filepath.Join(fixesFolder, hookstate.Digest(shell.ErrorSignature(s.Error)))
	if first, err := c.state.Claim(mark); !first && c.Session != "" {
		return "", err
	}
	return c.app.Scrub(terminal.Render(terminal.Plain(c.env), s.WriteHint)), nil
}
