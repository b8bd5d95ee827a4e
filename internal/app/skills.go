package app

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/skills"
)

// SkillLibrary turns the usual arguments into the history to mine, which is
// always whole, and the part of it to report on.
func (a *App) SkillLibrary(ctx context.Context, sources Sources, project string, daysBack *int, team bool) (skills.Library, skills.Scope, error) {
	since, _, err := a.Period(daysBack, "", "")
	if err != nil {
		return skills.Library{}, skills.Scope{}, err
	}
	ix, filter, err := a.Filter(ctx, sources, project)
	if err != nil {
		return skills.Library{}, skills.Scope{}, err
	}
	library := skills.Library{Index: ix}
	library.Filter.Own = !team
	if library.Filter.Sources, err = a.Env.Sources(); err != nil {
		return skills.Library{}, skills.Scope{}, err
	}
	homes, err := a.skillHomes()
	for _, agent := range slices.Sorted(maps.Keys(homes)) {
		for _, home := range homes[agent] {
			library.Folders = append(library.Folders, filepath.Join(home, "skills"))
		}
	}
	return library, skills.Scope{Sources: filter.Sources, Projects: filter.Projects, Since: since}, err
}

// skillHomes returns, for each target, the folders that hold the user's "skills"
// folder. The first is the one to install to.
func (a *App) skillHomes() (map[string][]string, error) {
	settings, err := a.Env.Settings()
	roots := a.Env.Roots(settings.Roots)
	return map[string][]string{
		"agents":   {a.Env.Abs("~/.agents")},
		"claude":   roots.Claude,
		"codex":    roots.Codex,
		"cursor":   roots.CursorCLI,
		"gemini":   roots.Gemini,
		"opencode": {filepath.Join(a.Env.Abs(cmp.Or(a.Env.Get("XDG_CONFIG_HOME"), "~/.config")), "opencode")},
	}, err
}

// SkillTargets returns the skills folders of targets: a project's, or with an
// empty root the user's.
func (a *App) SkillTargets(targets []string, root string) ([]string, error) {
	if len(targets) == 0 {
		targets = []string{"claude", "agents"}
	}
	homes, err := a.skillHomes()
	if err != nil {
		return nil, err
	}
	folders := make([]string, len(targets))
	for i, target := range targets {
		switch {
		case root != "":
			folders[i] = filepath.Join(root, "."+target, "skills")
		case a.Env.Home == "" || len(homes[target]) == 0:
			return nil, fail.New(fail.Usage, "the home folder is unknown").Try("set HOME, or install into a project")
		default:
			folders[i] = filepath.Join(homes[target][0], "skills")
		}
	}
	return folders, nil
}
