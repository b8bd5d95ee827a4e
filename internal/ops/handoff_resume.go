package ops

import (
	"cmp"
	"context"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/handoff/resume"
	"github.com/agent-history/agent-history/model"
)

type resumeArgs struct {
	ID   string `json:"session_id" arg:"ID" complete:"session" help:"a session's id, or the start of it"`
	Exec bool   `json:"exec" help:"run the command instead of printing it"`
	In   string `json:"in" enum:"claude,codex,gemini,opencode,cursor" help:"start this agent on the session's brief"`
}

type resumeResult struct {
	SessionID string       `json:"session_id"`
	Agent     model.Source `json:"agent"`
	Line      string       `json:"command"` // quoted for a shell
	resume.Command
}

func (r resumeResult) WriteText(p *terminal.Printer) { p.Println(r.Line) }

func resumeOp() Op {
	return Define(Spec{
		Command: "resume",
		Summary: "Print or run the command that resumes a session, in its own agent or another.",
		Details: "With `--in`, the agent starts a new session whose first prompt is the brief. " +
			"That also works for a session that its agent has deleted, and for a chat of Cursor's editor.",
		Example: "agent-history resume 3f09c1\nagent-history resume 3f09c1 --in codex --exec",
		Effect:  ReadOnly,
	}, func(ctx context.Context, app *App, in resumeArgs) (Result, error) {
		_, session, err := app.Session(ctx, in.ID, nil)
		if err != nil {
			return nil, err
		}
		command, err := app.ResumeCommand(ctx, session, model.Source(in.In))
		if err != nil {
			return nil, err
		}
		command, found := command.Relocated(session)
		switch {
		case !found && in.Exec:
			return nil, fail.New(fail.NotFound, "the session's folder %s is gone", session.CWD).
				Try("create it again, or leave out --exec and run the command where you like")
		case command.Dir != session.CWD || !found:
			app.Notef("The session's folder %s is gone.", session.CWD)
		}
		if in.Exec {
			return Done{}, command.Run(ctx, app.Env)
		}
		return resumeResult{session.ID, cmp.Or(model.Source(in.In), session.Source), command.Line(app.Env.OS), command}, nil
	})
}

// ResumeCommand returns the command that resumes a session: its own agent's, or
// if in is set, one that starts that agent on the session's brief.
func (a *App) ResumeCommand(ctx context.Context, s model.Session, in model.Source) (resume.Command, error) {
	if in == "" {
		return resume.Own(s)
	}
	brief, err := a.SessionBrief(ctx, s)
	return resume.With(in, s, brief), err
}

// SessionBrief says where one session's work stands.
func (a *App) SessionBrief(ctx context.Context, s model.Session) (string, error) {
	ix, err := a.StoredIndex(ctx)
	if err != nil {
		return "", err
	}
	t, err := handoff.Load(ctx, ix, s)
	if err != nil {
		return "", err
	}
	facts := handoff.Of(t)
	brief := handoff.Brief{Project: project.Project{Key: s.ProjectKey, Name: s.Project, Root: facts.Root}, Sessions: []handoff.Facts{facts}}
	a.verify(ctx, &brief)
	a.compose(&brief, handoff.DefaultBudget)
	return a.Mask(brief.Text), nil
}
