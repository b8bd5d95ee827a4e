package memory

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/internal/base/safefile"
)

// A pause turns a project off, or on again. The newest one of a key stands, and
// holds for the keys that its repositories get later.
type pause struct {
	Meta
	Paused bool `json:"paused"`
	// Ends are the ids of pauses under former keys that hold here no longer. They
	// still hold for a clone that has kept such a key.
	Ends []string `json:"ends,omitempty"`
}

func (*pause) Kind() Kind { return kindPause }

func (p *pause) vet(v *vetter) {
	v.required("project_key", p.ProjectKey)
	for _, id := range p.Ends {
		v.id("ends", id)
	}
}

// Pauses are a store's pauses at one moment, for a caller with many projects to
// ask about.
type Pauses struct {
	entries   []pause // newest first
	sightings Sightings
}

// Pauses reads the pauses.
func (s *Store) Pauses(ctx context.Context) (all Pauses, err error) {
	all.entries, err = fetch[pause](ctx, s, ofKind(kindPause), 0)
	if len(all.entries) > 0 {
		all.sightings, err = s.Sightings(ctx)
	}
	return all, err
}

// Cover reports whether p is paused. The caller may know of keys that it had before.
func (all Pauses) Cover(p project.Project, formerKeys ...string) bool {
	return len(all.covering(p, formerKeys)) > 0
}

func (all Pauses) covering(p project.Project, formerKeys []string) (covering []pause) {
	if len(all.entries) == 0 {
		return nil
	}
	keys := append(all.sightings.lineageOf(p).allKeys(), formerKeys...)
	for _, s := range all.sightings.Around(p) {
		keys = append(keys, all.sightings.lineageOf(project.Project{Key: s.ProjectKey, Repository: s.Repository}).allKeys()...)
	}
	var decided, ended []string
	for _, e := range all.entries {
		if !slices.Contains(keys, e.ProjectKey) {
			continue
		}
		ended = append(ended, e.Ends...)
		if e.Paused && !slices.Contains(decided, e.ProjectKey) {
			covering = append(covering, e)
		}
		decided = append(decided, e.ProjectKey)
		if !e.Paused && e.Ends == nil {
			decided = append(decided, e.Root) // format 1 ended a pause under the folder's path in this way
		}
	}
	return slices.DeleteFunc(covering, func(e pause) bool { return slices.Contains(ended, e.ID) })
}

// Paused reports whether p is paused.
func (s *Store) Paused(ctx context.Context, p project.Project) (bool, error) {
	all, err := s.Pauses(ctx)
	return all.Cover(p), err
}

// SetPaused pauses or resumes p, and reports whether that changed anything.
// While p is paused, saves to it are refused. What it holds can still be read:
// whoever indexes or injects must ask [Store.Paused] first.
func (s *Store) SetPaused(ctx context.Context, p project.Project, paused bool, formerKeys ...string) (bool, error) {
	all, err := s.Pauses(ctx)
	covering := all.covering(p, formerKeys)
	if err != nil || paused == (len(covering) > 0) {
		return false, err
	}
	// Whenever this is cut short, a salvage errs towards the pause.
	change := &pause{Meta: Meta{Agent: Person}, Paused: paused}
	if paused {
		if err := s.markPause(p); err != nil {
			return false, err
		}
	}
	for _, e := range covering {
		change.Ends = append(change.Ends, e.ID)
	}
	if err := s.append(ctx, p, change); err != nil {
		return false, err
	}
	for _, e := range covering {
		if e.ProjectKey == p.Key || project.IsPath(e.ProjectKey) {
			_ = os.Remove(s.pauseMark(e.ProjectKey)) // an imported pause may have none
		}
	}
	return true, nil
}

// pausedFolder has a file for each paused project. Only a salvage reads it: to
// lose a pause with a damaged page would index what the user has kept out.
const pausedFolder = "paused"

func (s *Store) pauseMark(key string) string {
	return filepath.Join(s.opts.Dir, pausedFolder, IDOf(key))
}

func (s *Store) markPause(p project.Project) error {
	return safefile.WritePrivate(s.pauseMark(p.Key), []byte(p.Key+"\n"+p.Name+"\n"+p.Root))
}

// repeatPauses pauses in another store what is marked as paused in s.
func (s *Store) repeatPauses(ctx context.Context, to *Store) error {
	dir := filepath.Join(s.opts.Dir, pausedFolder)
	marks, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, mark := range marks {
		text, err := regularfile.ReadFile(filepath.Join(dir, mark.Name()))
		if f := strings.Split(string(text), "\n"); len(f) == 3 {
			_, err = to.SetPaused(ctx, project.Project{Key: f[0], Name: f[1], Root: f[2]}, true)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// CheckActive returns the refusal that a save to p would get if p is paused.
func (s *Store) CheckActive(ctx context.Context, p project.Project) error {
	if paused, err := s.Paused(ctx, p); err != nil || !paused {
		return err
	}
	return fail.New(fail.Refused, "%s is paused, so nothing was saved", p.Name).
		Try("the user can turn it on again with: agent-history handoff resume")
}
