package app

import (
	"context"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/rules"
)

// RuleOptions says where to look for rules. An empty project means all.
func (a *App) RuleOptions(
	ctx context.Context, where string, sources Sources, daysBack *int, start string, team bool,
) (*index.Index, rules.Options, error) {
	o := rules.Options{Env: a.Env}
	since, _, err := a.Period(daysBack, start, "")
	if err != nil {
		return nil, o, err
	}
	ix, filter, err := a.Filter(ctx, sources, where)
	if err == nil && len(filter.Projects) == 1 {
		o.Project, err = a.Project(ctx, where)
	}
	o.Filter = filter
	o.Filter.Since, o.Filter.Own = since, !team
	return ix, o, err
}
