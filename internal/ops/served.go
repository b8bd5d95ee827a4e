package ops

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/ops/op"
)

// Served returns the operations of the HTTP surface: the tools that change
// nothing, and a few that only pages need.
func Served() []op.Op {
	all := append(All(), ListProjects().Op, listScorecardsOp(), GetProjectMemory().Op)
	return slices.DeleteFunc(all, func(o op.Op) bool { return !o.On(app.HTTP) })
}

// dataOnly makes a [Result] of what no surface prints as text.
type dataOnly struct{}

func (dataOnly) WriteText(*terminal.Printer) {}

// Projects lists projects, the most recently active first.
type Projects struct {
	dataOnly
	Projects []index.Project `json:"projects"`
}

// ListProjects is the operation list_projects.
func ListProjects() op.Of[Projects] {
	spec := op.Spec{Tool: "list_projects", Summary: "List the projects that have sessions.", Effect: op.ReadOnly}
	return op.Typed(spec, func(ctx context.Context, a *app.App, _ struct{}) (list Projects, _ error) {
		ix, filter, err := a.Filter(ctx, nil, "")
		if err == nil {
			list.Projects, err = ix.Projects(ctx, filter)
		}
		return list, err
	})
}

// Scorecards has a scorecard for each session.
type Scorecards struct {
	dataOnly
	Sessions []analytics.Scorecard `json:"sessions"`
}

// listScorecardsOp is score_sessions without its way of writing a file.
func listScorecardsOp() op.Op {
	spec := op.Spec{Tool: "list_scorecards", Summary: "Score the sessions of a period.", Effect: op.ReadOnly}
	return op.Define(spec, func(ctx context.Context, a *app.App, in reviewArgs) (list Scorecards, _ error) {
		ix, o, err := in.open(ctx, a)
		if err == nil {
			list.Sessions, err = analytics.Score(ctx, ix, o)
		}
		return list, err
	})
}

type projectMemoryArgs struct {
	Project string `json:"project" required:"true" help:"a path, a name or a key"`
}

// ProjectMemory is what is saved in a project, in short.
type ProjectMemory struct {
	dataOnly
	Name     string             `json:"project"`
	Root     string             `json:"root"`
	Handoffs []memory.Revision  `json:"handoffs"`
	Notes    []memory.NoteState `json:"notes"`
}

// GetProjectMemory also answers for a project whose folder is gone.
func GetProjectMemory() op.Of[ProjectMemory] {
	spec := op.Spec{Tool: "get_project_memory", Summary: "List a project's latest handoffs and its open notes.", Effect: op.ReadOnly}
	return op.Typed(spec, func(ctx context.Context, a *app.App, in projectMemoryArgs) (saved ProjectMemory, _ error) {
		const handoffs = 3
		p, err := a.Project(ctx, in.Project)
		if err != nil {
			return saved, err
		}
		saved.Name, saved.Root = p.Name, p.Root
		if saved.Handoffs, err = a.Memory().Handoffs(ctx, p, handoffs); err != nil {
			return saved, err
		}
		saved.Notes, err = a.Memory().Notes(ctx, p, memory.NoteQuery{AllBranches: true})
		return saved, err
	})
}
