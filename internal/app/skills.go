package app

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/skills"
)

// SkillLibrary turns the usual arguments into the history to mine, which is
// always whole, and the part of it to report on.
func (a *App) SkillLibrary(
	ctx context.Context, sources Sources, project string, daysBack *int, start string, team bool,
) (skills.Library, skills.Scope, error) {
	since, _, err := a.Period(daysBack, start, "")
	if err != nil {
		return skills.Library{}, skills.Scope{}, err
	}
	ix, filter, err := a.Filter(ctx, sources, project)
	if err != nil {
		return skills.Library{}, skills.Scope{}, err
	}
	library := skills.Library{Index: ix}
	library.Filter.Own = !team
	if model, err := a.embeddingModel(); model != nil {
		library.Embed = model.Embed
	} else if err != nil {
		a.Notef("Requests were grouped by words alone: %v. To repair that, run: agent-history semantic on", err)
	}
	if library.Filter.Sources, err = agent.Enabled(a.Env); err != nil {
		return skills.Library{}, skills.Scope{}, err
	}
	for _, owner := range agent.SkillOwners() {
		library.Folders = append(library.Folders, owner.Paths(a.Env, owner.Skills.User)...)
	}
	return library, skills.Scope{Sources: filter.Sources, Projects: filter.Projects, Since: since}, nil
}

// SkillTargets returns the skills folders of targets: a project's, or with an
// empty root the user's.
func (a *App) SkillTargets(targets []agent.SkillOwner, root string) ([]string, error) {
	if len(targets) == 0 {
		targets = agent.DefaultSkillOwners()
	}
	owners := agent.SkillOwners()
	folders := make([]string, len(targets))
	for i, target := range targets {
		at := slices.Index(target.Choices(), string(target))
		if at < 0 {
			return nil, fail.New(fail.Usage, "no skills folder is known for %q", target).
				Try("use one of: %s", strings.Join(target.Choices(), ", "))
		}
		owner := owners[at]
		folders[i] = owner.Path(a.Env, owner.Skills.User)
		if root != "" {
			folders[i] = filepath.Join(root, owner.Skills.Project)
		}
		if folders[i] == "" {
			return nil, fail.New(fail.Usage, "the home folder is unknown").Try("set HOME, or install into a project")
		}
	}
	return folders, nil
}
