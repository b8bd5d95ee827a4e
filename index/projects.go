package index

import (
	"cmp"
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
	// Main is the top of the main worktree, and Repository tells that clone from
	// others. They are set for a folder of this machine, as far as they are known.
	Main       string `json:"-"`
	Repository string `json:"-"`

	former string // one key a line
}

// FormerKeys returns the keys that the repository of a folder had before its
// remote was added or changed, or its folder renamed.
func (p Project) FormerKeys() []string { return splitKeys(p.former) }

// Projects returns the projects of the sessions that match, the most recently
// active first.
func (ix *Index) Projects(ctx context.Context, f Filter) ([]Project, error) {
	where, args := f.where()
	projects := []Project{}
	var p Project
	var ended int64
	// A project's root is that of its newest session read here, or else of its
	// newest copy, unless the folder has been renamed since.
	err := eachRow(ctx, ix.db, `
		SELECT key, name, root, sessions, ended, sent FROM (
			SELECT f.key, f.name, iif(f.moved, f.main, f.root) AS root, f.sent,
				count(*) OVER project AS sessions, max(s.ended) OVER project AS ended,
				row_number() OVER (project ORDER BY f.sent, s.ended DESC, f.root DESC) AS place
			FROM sessions s JOIN folders f ON f.path = s.folder
			WHERE `+where+` WINDOW project AS (PARTITION BY f.key))
		WHERE place = 1 ORDER BY ended DESC, key`,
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
	return ix.ProjectWhen(ctx, dir, "", time.Time{})
}

// ProjectWhen is [Index.ProjectAt] for a transcript that was last written at some
// time, when the folder may have held something else. remote is what it names, if any.
func (ix *Index) ProjectWhen(ctx context.Context, dir, remote string, written time.Time) (Project, error) {
	l, err := newLocator(ctx, ix.db)
	if err != nil {
		return Project{}, fmt.Errorf("find the project of %s: %w", dir, err)
	}
	f := l.locate(dir, remote, written)
	return f.asProject(), nil
}

// Folders returns each working folder of which anything was read or left unread,
// with the projects that it has held.
func (ix *Index) Folders(ctx context.Context) (map[string][]Project, error) {
	l, err := newLocator(ctx, ix.db)
	unread, unreadErr := column[string](ctx, ix.db, "SELECT DISTINCT excluded FROM units WHERE excluded != ''")
	if err := cmp.Or(err, unreadErr); err != nil {
		return nil, fmt.Errorf("list working folders: %w", err)
	}
	rows := l.sorted()
	for _, dir := range unread {
		rows = append(rows, l.locate(dir, "", time.Time{}))
	}
	folders := make(map[string][]Project)
	for _, f := range rows {
		folders[f.dir] = append(folders[f.dir], f.asProject())
	}
	return folders, nil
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
