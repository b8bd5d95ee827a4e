package ops

import (
	"context"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/safefile"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/rules"
	"github.com/agent-history/agent-history/internal/rules/instructions"
)

func rulesArea() op.Area {
	return op.Area{Name: "rules", Title: "Rules", Ops: []op.Op{agentMemoryOp(), suggestRulesOp(), syncMemoryOp(), instructionUpdatesOp()}}
}

type agentMemoryArgs struct {
	Project *string `json:"project" complete:"project" help:"a path or a name; by default the working folder's" toolhelp:"path or name; default cwd"`
}

func agentMemoryOp() op.Op {
	return op.Define(op.Spec{
		Tool:    "list_agent_memory",
		Command: "memory",
		Summary: "Show the instruction files that each agent reads here, and the rules that one has and another lacks.",
		Example: "agent-history memory\nagent-history memory --project ~/src/shop --json",
		Effect:  op.ReadOnly,
	}, func(ctx context.Context, a *app.App, in agentMemoryArgs) (rules.Memory, error) {
		p, err := a.Project(ctx, op.Value(in.Project))
		if err != nil {
			return rules.Memory{}, err
		}
		return rules.Survey(ctx, instructions.Layout{Env: a.Env, Project: p, Dir: a.Env.Abs(op.Value(in.Project))})
	})
}

type suggestRulesArgs struct {
	Project     *string     `json:"project" complete:"project" help:"a path or a name; by default the working folder's" toolhelp:"default cwd; \"\" for all"`
	AllProjects bool        `json:"-" flag:"all-projects" help:"look in every project"`
	Sources     app.Sources `json:"sources" default:"all" help:"agents whose sessions to read" toolhelp:"-"`
	DaysBack    *int        `json:"days_back" default:"90" help:"days to look back; 0 for all time" toolhelp:"-"`
	Since       string      `json:"since" help:"start here instead: 2026-03-14, last week, 7d" toolhelp:"-"`
	MinSessions int         `json:"min_sessions" default:"2" help:"sessions in which a rule must have come up" toolhelp:"-"`
	Team        bool        `json:"team" help:"also read other people's sessions" toolhelp:"-"`
}

func suggestRulesOp() op.Op {
	return op.Define(op.Spec{
		Tool:    "suggest_rules",
		Command: "rules",
		Summary: "Suggest rules from your corrections, declined commands and recurring failures.",
		Details: "Rules that an instruction file already holds are left out. For those that `sync-memory` wrote, " +
			"it shows how often they came up before and after.",
		Example: "agent-history rules\nagent-history rules --all-projects --days-back 0",
		Effect:  op.ReadOnly,
	}, func(ctx context.Context, a *app.App, in suggestRulesArgs) (rules.Suggestions, error) {
		where := "."
		if in.Project != nil {
			where = *in.Project
		}
		if in.AllProjects {
			where = ""
		}
		ix, o, err := a.RuleOptions(ctx, where, in.Sources, in.DaysBack, in.Since, in.Team)
		if err != nil {
			return rules.Suggestions{}, err
		}
		o.MinSessions = in.MinSessions
		if o.Synced, err = rules.Recorded(ctx, a.Memory(), o.Filter.Projects); err != nil {
			return rules.Suggestions{}, err
		}
		found, err := rules.Suggest(ctx, ix, o)
		if err == nil && len(found.Rules) == 0 {
			a.NoteEmpty(ctx, ix, o.Filter)
		}
		return found, err
	})
}

type instructionUpdatesArgs struct {
	Project  *string     `json:"project" complete:"project" help:"only this project: a path or a name" toolhelp:"path or name"`
	Targets  []string    `json:"targets" flag:"target" default:"CLAUDE.md,AGENTS.md" help:"the name of a file to suggest lines for" toolhelp:"file names"`
	DaysBack *int        `json:"days_back" default:"30" help:"days to look back; 0 for all time" toolhelp:"-"`
	Since    string      `json:"since" help:"start here instead: 2026-03-14, last week, 7d" toolhelp:"-"`
	Sources  app.Sources `json:"sources" default:"all" help:"agents whose sessions to read" toolhelp:"-"`
	Max      int         `json:"max_suggestions" short:"n" default:"8" help:"lines to suggest; 0 for all" toolhelp:"-"`
	Team     bool        `json:"-" flag:"team" help:"also read other people's sessions"`
}

func (in instructionUpdatesArgs) ReplyTokens() int { return op.BudgetFor(in.Max, 8) }

func instructionUpdatesOp() op.Op {
	return op.Define(op.Spec{
		Tool:    "suggest_instruction_updates",
		Command: "instructions",
		Summary: "Suggest lines for CLAUDE.md and AGENTS.md that would prevent recurring friction.",
		Details: "These are the rules that each file lacks, and then advice against repeated reads, errors and failing commands.",
		Example: "agent-history instructions --project .\nagent-history instructions --target GEMINI.md -n 3",
		Effect:  op.ReadOnly,
	}, func(ctx context.Context, a *app.App, in instructionUpdatesArgs) (rules.Updates, error) {
		if len(in.Targets) == 0 {
			return rules.Updates{}, fail.New(fail.Usage, "no target is named").Try("name a file, such as AGENTS.md")
		}
		ix, o, err := a.RuleOptions(ctx, op.Value(in.Project), in.Sources, in.DaysBack, in.Since, in.Team)
		if err != nil {
			return rules.Updates{}, err
		}
		o.MinSessions = 2
		found, err := rules.SuggestUpdates(ctx, ix, o, in.Targets, in.Max)
		if err == nil && found.Total == 0 {
			a.NoteEmpty(ctx, ix, o.Filter)
		}
		return found, err
	})
}

type syncMemoryArgs struct {
	Rules   *[]string `json:"rules" flag:"rule" help:"a rule to add; without any, the drift is synced" toolhelp:"default: the drift"`
	Targets *[]string `json:"targets" flag:"target" help:"an agent to tell, or all; by default those that have a file" toolhelp:"agents; default those with a file"`
	Project *string   `json:"project" complete:"project" help:"a path or a name; by default the working folder's" toolhelp:"default cwd"`
	Scope   string    `json:"scope" default:"project" enum:"project,user" help:"the project's files, or the user's own" toolhelp:"-"`
	Apply   bool      `json:"apply" help:"write the files; without it, show the diff" toolhelp:"false previews"`
}

func syncMemoryOp() op.Op {
	return op.Define(op.Spec{
		Tool:    "sync_memory",
		Command: "sync-memory",
		Summary: "Add rules to every agent's instruction file, in a marked block.",
		Details: "Only the lines between `<!-- agent-history:begin -->` and `<!-- agent-history:end -->` change. " +
			"An agent's rules go to the file that it already reads, and the old file is backed up.",
		Example: "agent-history sync-memory\nagent-history sync-memory --rule 'Use pnpm, not npm' --target claude --target codex --apply",
		Effect:  op.Writes,
	}, func(ctx context.Context, a *app.App, in syncMemoryArgs) (rules.Sync, error) {
		request, err := in.request(a)
		if err != nil {
			return rules.Sync{}, err
		}
		var p project.Project
		if request.Scope == instructions.Project {
			if p, err = a.Project(ctx, op.Value(in.Project)); err != nil {
				return rules.Sync{}, err
			}
		}
		layout := instructions.Layout{Env: a.Env, Project: p}
		if !in.Apply {
			return rules.PlanSync(ctx, layout, request)
		}
		var sync rules.Sync
		err = safefile.Exclusively(ctx, a.Env.DataDir(), func() (err error) {
			if sync, err = rules.PlanSync(ctx, layout, request); err != nil {
				return err
			}
			return sync.Apply(a.Env.BackupDir())
		})
		if err != nil {
			return sync, err
		}
		return sync, rules.Record(ctx, a.Memory(), p, a.Author(p, ""), sync.Added())
	})
}

// request refuses an unknown target, which a search would drop: a misspelt agent
// would go without its rules.
func (in syncMemoryArgs) request(a *app.App) (rules.Request, error) {
	r := rules.Request{Scope: instructions.Scope(in.Scope)}
	for _, text := range op.Value(in.Rules) {
		r.Rules = append(r.Rules, a.Mask(text))
	}
	for _, name := range agent.Split(strings.Join(op.Value(in.Targets), ",")) {
		switch target, found := agent.Find(name); {
		case strings.EqualFold(name, "all"):
			r.Targets = append(r.Targets, instructions.Layout{Env: a.Env}.Agents()...)
		case found && target.HasInstructions():
			r.Targets = append(r.Targets, target.Source())
		default:
			return r, fail.New(fail.Usage, "%q is no agent whose instruction files are known", name).
				Try("targets are all, %s", agent.Examples((*agent.Agent).HasInstructions))
		}
	}
	return r, nil
}
