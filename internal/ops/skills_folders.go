package ops

import (
	"cmp"
	"path/filepath"

	"github.com/agent-history/agent-history/internal/base/fail"
)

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

// skillTargets returns the skills folders of targets: a project's, or with an
// empty root the user's.
func (a *App) skillTargets(targets []string, root string) ([]string, error) {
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
