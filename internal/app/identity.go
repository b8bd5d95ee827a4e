package app

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
)

// trackMove lets the sessions of the repository at dir follow it to a new remote
// or folder. If that fails, they are found under the old key until a later call.
func (a *App) trackMove(ctx context.Context, dir string) {
	if ix := a.existingIndex(ctx); ix != nil {
		_ = ix.TrackMove(ctx, dir)
	}
}

// existingIndex returns the index, or nil if there is none that opens.
func (a *App) existingIndex(ctx context.Context) *index.Index {
	if _, err := os.Stat(a.Env.IndexPath()); err != nil {
		return nil
	}
	ix, _ := a.StoredIndex(ctx) // a command that needs the index reports this
	return ix
}

// FormerKeys returns the keys under which the index has known p's repository.
func (a *App) FormerKeys(ctx context.Context, p project.Project) []string {
	ix := a.existingIndex(ctx)
	if ix == nil || p.Repository == "" {
		return nil
	}
	known, _ := ix.ProjectAt(ctx, p.Root) // as above
	return known.FormerKeys()
}

// NotePredecessors points to memory that was saved from p's folder while it held
// another repository.
func (a *App) NotePredecessors(ctx context.Context, p project.Project) {
	if a.Surface != CLI {
		return // it may be private, and only a person can tell whether it belongs here
	}
	keys, _ := a.Memory().Predecessors(ctx, p) // the command has read the store already
	for _, key := range keys {
		a.Notef("This folder held another repository, %[1]s, whose memory is kept apart. If they are one project, run: "+
			"agent-history export --project %[1]q --sessions | agent-history import - --path .", key)
	}
}

func projectOf(known index.Project) project.Project {
	return project.Project{
		Key: known.Key, Name: known.Name, Root: known.Root, Main: known.Main,
		Repository: project.RepositoryID(known.Repository),
	}
}

// spellings returns a project under its present key, and under each former one.
func spellings(known index.Project) []project.Project {
	all := []project.Project{projectOf(known)}
	for _, key := range known.FormerKeys() {
		all = append(all, project.Project{Key: key, Name: project.NameOf(key)})
	}
	return all
}

func isExcluded(exclusions config.Exclusions, dir string, known index.Project) bool {
	if len(exclusions) == 0 {
		return false
	}
	if known.Main == "" {
		known.Main = project.Of(dir, "").Main
	}
	return slices.ContainsFunc(spellings(known), func(p project.Project) bool { return exclusions.Match(p, dir) })
}

// excluder returns the test for an excluded project. It has the store of memory note
// where each excluded clone is, so that one that is deleted is still known by its
// remote to a new index, and after a restore.
func (a *App) excluder(ctx context.Context, exclusions config.Exclusions) (func(string, index.Project) bool, error) {
	if len(exclusions) == 0 {
		return func(string, index.Project) bool { return false }, nil
	}
	sightings, err := a.Memory().Sightings(ctx)
	return func(dir string, known index.Project) bool {
		if !isExcluded(exclusions, dir, known) {
			return slices.ContainsFunc(sightings.Around(projectOf(known)), func(s memory.Sighting) bool {
				return exclusions.Match(project.Project{Key: s.ProjectKey, Name: s.Project}, "")
			})
		}
		isNoted := func(s memory.Sighting) bool { return s.ProjectKey == known.Key && s.Main == known.Main }
		if !project.IsPath(known.Key) && !slices.ContainsFunc(sightings, isNoted) {
			if p := project.Of(dir, ""); p.Repository != "" && p.Key == known.Key {
				_ = a.Memory().Sight(ctx, p) // it is excluded all the same, and the next refresh tries again
			}
		}
		return true
	}, err
}

// unmatchedExclusions returns the patterns of config.toml that keep nothing out.
func (a *App) unmatchedExclusions(ctx context.Context, ix *index.Index) ([]string, error) {
	settings, err := a.Env.Settings()
	if err != nil || len(settings.Exclude) == 0 {
		return nil, err
	}
	known, err := ix.Folders(ctx)
	if err != nil {
		return nil, fmt.Errorf("check the exclusions: %w", err)
	}
	folders := make(map[string][]project.Project, len(known))
	for dir, projects := range known {
		for _, p := range projects {
			folders[dir] = append(folders[dir], spellings(p)...)
		}
	}
	return settings.Exclude.Unmatched(folders), nil
}
