package ops

import (
	"cmp"
	"context"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff/resume"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/model"
)

// A starterName is an argument that names an agent which can be started on a prompt.
type starterName model.Source

func (starterName) Choices() []string {
	return agent.Names(agent.Where(func(a *agent.Agent) bool { return a.Start != "" }))
}

type resumeArgs struct {
	ID   string      `json:"session_id" arg:"ID" complete:"session" help:"a session's id, or the start of it"`
	Exec bool        `json:"exec" help:"run the command instead of printing it"`
	In   starterName `json:"in" help:"start this agent on the session's brief"`
}

type resumeResult struct {
	SessionID string       `json:"session_id"`
	Agent     model.Source `json:"agent"`
	Line      string       `json:"command"` // quoted for a shell
	resume.Command
}

func (r resumeResult) WriteText(p *terminal.Printer) { p.Println(r.Line) }

func resumeOp() op.Op {
	return op.Define(op.Spec{
		Command: "resume",
		Summary: "Print or run the command that resumes a session, in its own agent or another.",
		Details: "With `--in`, the agent starts a new session whose first prompt is the brief. " +
			"That also works for a session that its agent has deleted, and for an editor's chat.",
		Example: "agent-history resume 3f09c1\nagent-history resume 3f09c1 --in codex --exec",
		Effect:  op.ReadOnly,

		StartsAgent: true,
	}, func(ctx context.Context, a *app.App, in resumeArgs) (op.Result, error) {
		_, session, err := a.Session(ctx, in.ID, nil)
		if err != nil {
			return nil, err
		}
		command, err := a.ResumeCommand(ctx, session, model.Source(in.In))
		if err != nil {
			return nil, err
		}
		command, found := command.Relocated(session)
		switch {
		case !found && in.Exec:
			return nil, fail.New(fail.NotFound, "the session's folder %s is gone", session.CWD).
				Try("create it again, or leave out --exec and run the command where you like")
		case command.Dir != session.CWD || !found:
			a.Notef("The session's folder %s is gone.", session.CWD)
		}
		if in.Exec {
			return op.Done{}, command.Run(ctx, a.Env)
		}
		return resumeResult{session.ID, cmp.Or(model.Source(in.In), session.Source), command.Line(a.Env.OS), command}, nil
	})
}
