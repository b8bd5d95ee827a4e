package index

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sahilm/fuzzy"

	"github.com/agent-history/agent-history/internal/base/fail"
)

// A Project is a repository with sessions in it.
type Project struct {
	Key      string    `json:"key"`
	Name     string    `json:"name"`
	Root     string    `json:"root"` // of its newest session on this machine, or of the folder asked about
	Sessions int       `json:"sessions"`
	Ended    time.Time `json:"ended,omitzero"` // the end of its newest session
	// Elsewhere says that all its sessions are copies, and Root is no folder of
	// this machine.
	Elsewhere bool `json:"-"`
}

// Projects returns the projects of the sessions that match, the most recently
// active first.
func (ix *Index) Projects(ctx context.Context, f Filter) ([]Project, error) {
	where, args := f.where()
	projects := []Project{}
	var p Project
	var ended int64
	err := eachRow(ctx, ix.db, `
		SELECT f.key, f.name, substr(max(format('%d%020d%s', NOT f.sent, s.ended, f.root)), 22), count(*), max(s.ended), min(f.sent)
		FROM sessions s JOIN folders f ON f.path = s.folder
		WHERE `+where+` GROUP BY f.key ORDER BY 5 DESC, 1`,
		args, []any{&p.Key, &p.Name, &p.Root, &p.Sessions, &ended, &p.Elsewhere}, func() error {
			p.Ended = fromMillis(ended)
			projects = append(projects, p)
			return nil
		})
	if err != nil {
		return nil, fmt.Errorf("list projects: %w", err)
	}
	return projects, nil
}

// ProjectAt returns the key, name and root of the project that an absolute
// folder belongs to. The folder need not exist, nor have any sessions.
func (ix *Index) ProjectAt(ctx context.Context, dir string) (Project, error) {
	a, err := newAtlas(ctx, ix.db)
	if err != nil {
		return Project{}, fmt.Errorf("find the project of %s: %w", dir, err)
	}
	f := a.locate(dir, "")
	return Project{Key: f.Key, Name: f.Name, Root: f.Root}, nil
}

// FindProject returns the projects with this key or, ignoring case, this name.
// Names are not unique, so nothing automatic may go by one.
func (ix *Index) FindProject(ctx context.Context, name string) ([]Project, error) {
	all, err := ix.Projects(ctx, Filter{})
	if err != nil {
		return nil, err
	}
	var found []Project
	var names []string
	for _, p := range all {
		if p.Key == name {
			return []Project{p}, nil
		}
		if strings.EqualFold(p.Name, name) || strings.HasSuffix(p.Key, "/"+name) {
			found = append(found, p)
		}
		if !slices.Contains(names, p.Name) {
			names = append(names, p.Name)
		}
	}
	if len(found) > 0 {
		return found, nil
	}
	missing := fail.New(fail.NotFound, "no project is named %q", name)
	if near := fuzzy.Find(name, names); len(near) > 0 {
		return nil, missing.Try("did you mean %q? A path works too", near[0].Str)
	}
	if len(names) == 0 {
		return nil, missing.Try("no project has any sessions yet")
	}
	const shown = 8
	return nil, missing.Try("give a path, or one of: %s", strings.Join(names[:min(len(names), shown)], ", "))
}
