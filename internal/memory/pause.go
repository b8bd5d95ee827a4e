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
)

// A pause turns a project off, or on again.
type pause struct {
	Meta
	Paused bool `json:"paused"`
}

func (*pause) Kind() Kind { return kindPause }

func (p *pause) vet(v *vetter) { v.required("project_key", p.ProjectKey) }

// SetPaused pauses or resumes p, and reports whether that changed anything.
// While p is paused, saves to it are refused. What it holds can still be read:
// whoever indexes or injects must ask [Store.Paused] first.
func (s *Store) SetPaused(ctx context.Context, p project.Project, paused bool) (bool, error) {
	if was, err := s.Paused(ctx, p); err != nil || was == paused {
		return false, err
	}
	// Whenever this is cut short, a salvage errs towards the pause.
	if paused {
		if err := s.markPause(p); err != nil {
			return false, err
		}
	}
	if err := s.append(ctx, p, &pause{Meta: Meta{Agent: Person}, Paused: paused}); err != nil {
		return false, err
	}
	if !paused {
		for _, key := range keys(p) {
			_ = os.Remove(s.pauseMark(key)) // it was made under one of them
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
	path := s.pauseMark(p.Key)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(p.Key+"\n"+p.Name+"\n"+p.Root), 0o600)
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

// Paused reports whether p is paused.
func (s *Store) Paused(ctx context.Context, p project.Project) (bool, error) {
	last, err := first(fetch[pause](ctx, s, ofKind(kindPause).in(p), 1))
	return last != nil && last.Paused, err
}

// PauseCheck reads the pauses once, and returns [Store.Paused] as it was then,
// for a caller with many projects to ask about.
func (s *Store) PauseCheck(ctx context.Context) (func(project.Project) bool, error) {
	pauses, err := fetch[pause](ctx, s, ofKind(kindPause), 0)
	return func(p project.Project) bool {
		i := slices.IndexFunc(pauses, func(e pause) bool { return slices.Contains(keys(p), e.ProjectKey) })
		return i >= 0 && pauses[i].Paused
	}, err
}

// CheckActive returns the refusal that a save to p would get if p is paused.
func (s *Store) CheckActive(ctx context.Context, p project.Project) error {
	if paused, err := s.Paused(ctx, p); err != nil || !paused {
		return err
	}
	return fail.New(fail.Refused, "%s is paused, so nothing was saved", p.Name).
		Try("the user can turn it on again with: agent-history handoff resume")
}
