package ops

import (
	"context"
	"errors"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/handoff"
)

func handoffArea() Area {
	return Area{
		Name:    "handoff",
		Title:   "Handoff",
		Ops:     []Op{briefOp(), checkpointOp(), recallOp(), resumeOp()},
		Prompts: []Prompt{handoffPrompt()},
		Instructions: "To continue earlier work, call handoff_brief first. " +
			"For the exact text behind an [mN], or what a compaction dropped, call session_recall.",
	}
}

const (
	// gitPatience is what a brief waits for git. A status of a very large
	// repository with a cold cache takes about that.
	gitPatience = 3 * time.Second
	// leastBrief has room for the heading, the last request and the stop.
	leastBrief    = 120
	briefSessions = 2
)

type briefArgs struct {
	Project  *string `json:"project" complete:"project" help:"a path or a name; by default the working folder" toolhelp:"path or name; default cwd"`
	Sources  Sources `json:"sources" default:"all" help:"agents whose sessions count" toolhelp:"-"`
	Sessions int     `json:"sessions" default:"2" help:"sessions to cover; 0 for all" toolhelp:"-"`
	Exclude  *string `json:"exclude_source" help:"leave out this agent's sessions" toolhelp:"-"`
	Budget   int     `json:"budget" default:"600" help:"size of the brief in tokens; 0 for no limit" toolhelp:"tokens"`
}

func (in briefArgs) ReplyTokens() int { return in.tokens() + DefaultBudget/10 }

func (in briefArgs) tokens() int {
	const unlimited = 1 << 24
	if in.Budget == 0 {
		return unlimited
	}
	return min(max(in.Budget, leastBrief), unlimited)
}

func briefOp() Op {
	return Define(Spec{
		Tool:    "handoff_brief",
		Command: "handoff",
		Summary: "Say where the work on a project stands, so that any agent can continue it.",
		Details: "The brief has the last request, where the work stopped, the user's constraints, checks, todos and edited files, " +
			"and is checked against the repository as it is now. `recall` gives the text behind each [mN].",
		Example: "agent-history handoff\nagent-history handoff --project shop --exclude-source codex --budget 1500",
		Effect:  ReadOnly,
		Core:    true,
	}, func(ctx context.Context, app *App, in briefArgs) (handoff.Brief, error) {
		q := handoff.Query{Sources: in.Sources, Sessions: in.Sessions}
		var exclude Sources
		err := exclude.UnmarshalText([]byte(Value(in.Exclude)))
		if err != nil {
			return handoff.Brief{}, fail.New(fail.Usage, "%s: %w", app.Pick("--exclude-source", "exclude_source"), err)
		}
		q.Exclude = exclude
		if q.Project, err = app.Project(ctx, Value(in.Project)); err != nil {
			return handoff.Brief{}, err
		}
		brief, err := app.Brief(ctx, q)
		if err != nil {
			return brief, err
		}
		app.Delivered(q.Project, brief.Handoff)
		app.compose(&brief, in.tokens())
		return brief, nil
	})
}

// Brief gathers a brief from history up to its last line, and checks it against
// the repository. It is not yet composed.
func (a *App) Brief(ctx context.Context, q handoff.Query) (handoff.Brief, error) {
	if _, err := a.FreshIndex(ctx); err != nil {
		return handoff.Brief{}, err
	}
	ix, filter, err := a.Filter(ctx, q.Sources, "")
	if err != nil {
		return handoff.Brief{}, err
	}
	q.Sources, filter.Projects = filter.Sources, []string{q.Project.Key}
	a.importFiles(ctx, q.Project)
	brief, err := handoff.Gather(ctx, ix, a.Memory(), q)
	if err != nil {
		return brief, err
	}
	if brief.Empty() {
		a.NoteEmpty(ctx, ix, filter)
	}
	a.verify(ctx, &brief)
	return brief, nil
}

// verify leaves a note where git should have had an answer and had none.
func (a *App) verify(ctx context.Context, brief *handoff.Brief) {
	ctx, cancel := context.WithTimeout(ctx, gitPatience)
	defer cancel()
	err := brief.Verify(ctx, a.Env.Vars)
	if err != nil && !errors.Is(err, gitstate.ErrNoRepository) && !errors.Is(err, gitstate.ErrNoFolder) {
		a.Notef("The brief was not checked against the repository: %v", err)
	}
}

func (a *App) compose(brief *handoff.Brief, tokens int) {
	if a.Budget > 0 {
		tokens = min(tokens, a.Budget-plain.FrameTokens-1)
	}
	brief.Compose(tokens, a.Env.Now(), a.Env.Zone)
}

// briefText returns the usual brief of a project.
func (a *App) briefText(ctx context.Context, p project.Project) (string, error) {
	brief, err := a.Brief(ctx, handoff.Query{Project: p, Sessions: briefSessions})
	if err != nil {
		return "", err
	}
	a.Delivered(p, brief.Handoff)
	a.compose(&brief, handoff.DefaultBudget)
	return brief.Text, nil
}

func handoffPrompt() Prompt {
	return Prompt{
		Name:    "handoff",
		Summary: "Continue the work that another agent or an earlier session left.",
		Args:    []PromptArg{{Name: "project", Help: "a path or a name; by default the working folder"}},
		Text: func(ctx context.Context, app *App, args map[string]string) (string, error) {
			p, err := app.Project(ctx, args["project"])
			if err != nil {
				return "", err
			}
			text, err := app.briefText(ctx, p)
			if err != nil {
				return "", err
			}
			if text == "" {
				return "handoff_brief has no earlier work for " + p.Root + ". Say so, and ask me what to work on.", nil
			}
			return "Continue the work that this brief from handoff_brief describes. Check it against the repository, say in two lines " +
				"where things stand, and take the next step. session_recall gives the text behind each [mN].\n\n" + plain.Frame(text), nil
		},
	}
}
