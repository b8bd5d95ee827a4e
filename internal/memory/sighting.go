package memory

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"time"

	"github.com/agent-history/agent-history/internal/base/project"
)

// A Sighting says that a repository had a key and a place from the time that it
// was saved. Entries keep the key that they were saved under. When a remote is
// added or changed, or a folder renamed, sightings lead from the new key to them.
type Sighting struct {
	Meta
	Repository project.RepositoryID `json:"repository"`
	Main       string               `json:"main"`
}

// Kind returns the kind of sightings.
func (*Sighting) Kind() Kind { return kindSighting }

func (s *Sighting) vet(v *vetter) {
	v.required("project_key", s.ProjectKey)
	v.label("repository", (*string)(&s.Repository))
	v.label("main", &s.Main)
}

// Sightings are all of a store's, newest first.
type Sightings []Sighting

// Sightings returns where and under which keys repositories were saved to.
func (s *Store) Sightings(ctx context.Context) (Sightings, error) {
	return fetch[Sighting](ctx, s, ofKind(kindSighting), 0)
}

func sightingOf(p project.Project, key string, at time.Time) *Sighting {
	m := Meta{ID: newID(), Saved: at, Project: project.NameOf(key), ProjectKey: key, Root: p.Root, Agent: Person}
	return &Sighting{Meta: m, Repository: p.Repository, Main: p.Main}
}

// Sight records where p is, although nothing is saved to it.
func (s *Store) Sight(ctx context.Context, p project.Project) error {
	return s.write(ctx, func(tx *sql.Tx) error { return noteSighting(ctx, tx, p, s.opts.Now()) })
}

// Around returns the sightings of what p may have been, if its folder does not show what it held.
func (all Sightings) Around(p project.Project) (around Sightings) {
	if p.Repository != "" || p.Main == "" {
		return nil
	}
	for _, s := range all {
		if project.Holds(s.Main, p.Main) {
			around = append(around, s)
		}
	}
	return around
}

// noteSighting records p, unless it is as it was last seen.
func noteSighting(ctx context.Context, tx *sql.Tx, p project.Project, at time.Time) error {
	if p.Repository == "" {
		return nil
	}
	last, err := first(load[Sighting](ctx, tx, ofKind(kindSighting).and("data ->> 'repository' = ?", p.Repository), 1))
	unchanged := last != nil && last.ProjectKey == p.Key && last.Main == p.Main
	if err != nil || unchanged {
		return err
	}
	if last != nil && !at.After(last.Saved) {
		at = last.Saved.Add(time.Microsecond)
	}
	_, err = insert(ctx, tx, sightingOf(p, p.Key, at))
	return err
}

// sightEarlierSaves adds the sightings that format 1 lacks. An entry is of the
// repository that is in its folder now, unless that one is younger and has another key.
func sightEarlierSaves(ctx context.Context, tx *sql.Conn) error {
	rows, err := tx.QueryContext(ctx, `
		SELECT project, data ->> 'root', min(saved), max(saved) FROM entry
		WHERE owner = '' AND project != '' AND iif(json_valid(data), data ->> 'root' != '' AND data ->> 'machine' IS NULL, FALSE)
		GROUP BY 1, 2`)
	if err != nil {
		return err
	}
	defer rows.Close()
	var found []*Sighting
	for rows.Next() {
		var key, root string
		var oldest, newest int64
		if err := rows.Scan(&key, &root, &oldest, &newest); err != nil {
			return err
		}
		p := project.Of(root, "")
		replaced := p.Key != key && p.Repository.CreatedAfter(time.UnixMicro(newest))
		if p.Repository == "" || replaced && project.IsPath(key) {
			continue // a plain folder may have become this repository
		}
		if replaced {
			p.Repository = project.RepositoryID("before " + IDOf(key, root))
		}
		found = append(found, sightingOf(p, key, time.UnixMicro(oldest).UTC()))
	}
	err = rows.Err()
	for i := 0; i < len(found) && err == nil; i++ {
		_, err = insert(ctx, tx, found[i])
	}
	return err
}

// A lineage says under which keys a project's entries are.
type lineage struct {
	keys []string // its own first; all their entries count
	// shared are former keys that another repository has too, as after a fork.
	// Only what was saved in this repository's folder counts.
	shared []tenancy
}

// A tenancy is the time for which a repository had a key and a folder.
type tenancy struct {
	key, main   string
	from, until int64 // Unix microseconds
}

func (l lineage) allKeys() []string {
	keys := slices.Clone(l.keys)
	for _, t := range l.shared {
		keys = append(keys, t.key)
	}
	return keys
}

func (all Sightings) lineageOf(p project.Project) lineage {
	l := lineage{keys: []string{p.Key}}
	// A folder is keyed by its path until it has a repository with a remote.
	path := cmp.Or(p.Main, p.Root, p.Key)
	if path != p.Key && !slices.ContainsFunc(all, func(s Sighting) bool { return s.ProjectKey == path }) {
		l.keys = append(l.keys, path)
	}
	became := map[project.RepositoryID]bool{p.Repository: true}
	for _, s := range all { // from the newest
		switch {
		case s.ProjectKey == p.Key:
			became[s.Repository] = true
		case !became[s.Repository] || slices.Contains(l.keys, s.ProjectKey):
		case all.sharesKey(s, p):
			l.shared = append(l.shared, all.tenancyOf(s))
		default:
			l.keys = append(l.keys, s.ProjectKey)
		}
	}
	return l
}

// sharesKey reports whether the key of s also stands for something other than p.
func (all Sightings) sharesKey(s Sighting, p project.Project) bool {
	return slices.ContainsFunc(all, func(other Sighting) bool {
		if other.ProjectKey != s.ProjectKey || other.Repository == s.Repository || other.Repository == p.Repository {
			return false
		}
		return project.IsPath(s.ProjectKey) || project.InUse(s.ProjectKey, other.Main)
	})
}

func (all Sightings) tenancyOf(s Sighting) tenancy {
	t := tenancy{key: s.ProjectKey, main: s.Main, until: math.MaxInt64}
	for _, other := range all {
		switch {
		case other.Main != s.Main || other.Repository == s.Repository:
		case other.Saved.Before(s.Saved):
			t.from = s.Saved.UnixMicro()
		default:
			t.until = min(t.until, other.Saved.UnixMicro())
		}
	}
	return t
}

// filter keeps the entries of the lineage, and those with any of the other keys.
func (l lineage) filter(others ...string) filter {
	f := filter{sql: "project IN " + anyOf, args: []any{list(slices.Concat(l.keys, others))}}
	for _, t := range l.shared {
		f.sql += " OR project = ? AND saved >= ? AND saved < ? AND instr((data ->> 'root') || '/', ? || '/') = 1"
		f.args = append(f.args, t.key, t.from, t.until, t.main)
	}
	return f
}

// Predecessors returns the keys under which another repository saved from p's
// folder. Their entries are not p's, as far as can be told.
func (s *Store) Predecessors(ctx context.Context, p project.Project) (keys []string, _ error) {
	all, err := s.Sightings(ctx)
	known := all.lineageOf(p).allKeys()
	for _, s := range all {
		if s.Main == p.Main && !slices.Contains(known, s.ProjectKey) && !slices.Contains(keys, s.ProjectKey) {
			keys = append(keys, s.ProjectKey)
		}
	}
	return keys, err
}
