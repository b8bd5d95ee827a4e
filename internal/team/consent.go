package team

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
)

// The user agrees to share a project by its key, but what a key stands for can
// change afterwards, while a push runs unattended. So each session is checked for
// doubts, and one with a doubt that the user has not agreed to is held back:
//
//   - Its repository once had another key. It may be a private one that was
//     pointed at the team's remote.
//   - Its repository has left the shared key. That is taken for a rename, and
//     sharing goes on under the old key and so with the same readers, unless it
//     looks like a fork: see [sharing.isRenamedTo].
//   - It may be older than the repository in its folder, and so of an earlier one.
//   - The key is a path, and another repository is there than was shared.

// A doubt is one reason to hold a session back.
type doubt struct {
	id     string // as kept in [Config.Agreed]
	reason string // completes "held back, because"
}

func otherKey(key string) doubt {
	return doubt{"key " + key, "their repository is, or once was, " + key}
}

func olderThanRepository(place *index.Placement) doubt {
	return doubt{"older than " + place.Repository, "they may be older than the repository that is now in " + place.Main}
}

func otherRepository(id, main string) doubt {
	return doubt{"repository " + id, fmt.Sprintf("the repository in %s is not the one that you shared", main)}
}

// A clone is a repository of this machine, or a folder that is known without one.
type clone struct {
	key string
	index.Placement
}

// clonesOf returns what the sessions and the saved memory say of repositories.
func clonesOf(versions []index.Version, sightings memory.Sightings) (clones []clone) {
	seen := make(map[string]bool)
	for _, v := range versions {
		c := clone{v.ProjectKey, v.Placement}
		if id := fmt.Sprint(c); !seen[id] {
			seen[id], clones = true, append(clones, c)
		}
	}
	latest := make(map[project.RepositoryID]int)
	for _, s := range sightings { // from the newest
		if at, ok := latest[s.Repository]; ok {
			clones[at].Former = append(clones[at].Former, s.ProjectKey)
			continue
		}
		latest[s.Repository] = len(clones)
		clones = append(clones, clone{s.ProjectKey, index.Placement{Main: s.Main, Repository: string(s.Repository)}})
	}
	return clones
}

// A sharing decides what goes out under one key that the user shares.
type sharing struct {
	key    string
	shared []string // all such keys
	clones []clone
	agreed []string // ids of doubts
	// renamed are the keys that the project has got since, and goes on being shared from.
	renamed []string
}

// takes reports whether the work of a clone belongs under this key, doubts aside.
func (s *sharing) takes(c *clone) bool {
	return c.key == s.key || slices.Contains(c.Former, s.key) && !slices.Contains(s.shared, c.key)
}

// newKeys returns the keys that repositories have left the shared one for.
func (s *sharing) newKeys() (keys []string) {
	for i := range s.clones {
		if c := &s.clones[i]; c.key != s.key && s.takes(c) && !slices.Contains(keys, c.key) {
			keys = append(keys, c.key)
		}
	}
	slices.Sort(keys)
	return keys
}

// isRenamedTo reports whether the project itself has got a new key. It has not if
// a clone keeps the old one, if the new one stood for another repository already,
// or if the remote has gone to an owner that the team's grants do not cover.
func (s *sharing) isRenamedTo(key string, granted bool) bool {
	moved := make(map[string]bool)
	for _, c := range s.clones {
		moved[c.Repository] = moved[c.Repository] || slices.Contains(c.Former, s.key)
	}
	for _, c := range s.clones {
		isAnother := c.Repository != "" && !moved[c.Repository]
		keepsOldKey := isAnother && c.key == s.key && project.InUse(s.key, c.Main)
		if keepsOldKey || isAnother && c.key == key {
			return false
		}
	}
	if project.IsPath(s.key) || project.IsPath(key) {
		return true
	}
	return granted || path.Dir(key) == path.Dir(s.key)
}

func (s *sharing) findRenames(ctx context.Context, server *Server) error {
	keys := s.newKeys()
	if len(keys) == 0 {
		return nil
	}
	granted, err := server.granted(ctx, keys)
	for _, key := range keys {
		if slices.Contains(s.agreed, otherKey(key).id) || s.isRenamedTo(key, slices.Contains(granted, key)) {
			s.renamed = append(s.renamed, key)
			s.agree(otherKey(key))
		}
	}
	return err
}

// doubts returns those about a clone's work that the user has not agreed to. sent
// says that the server has the session under this key already.
func (s *sharing) doubts(c *clone, sent bool) (doubts []doubt) {
	for _, key := range append([]string{c.key}, c.Former...) {
		if key != s.key {
			doubts = append(doubts, otherKey(key))
		}
	}
	if c.Presumed && !sent {
		doubts = append(doubts, olderThanRepository(&c.Placement))
	}
	if project.IsPath(s.key) && c.Repository != "" {
		doubts = append(doubts, otherRepository(c.Repository, c.Main))
	}
	return slices.DeleteFunc(doubts, func(d doubt) bool { return slices.Contains(s.agreed, d.id) })
}

// handoffDoubts is doubts for a handoff that was saved under a key. It reports
// false if the handoff is of another project.
func (s *sharing) handoffDoubts(h *memory.Handoff) (doubts []doubt, ours bool) {
	for i := range s.clones {
		c := &s.clones[i]
		hadKey := c.key == h.ProjectKey || h.ProjectKey == s.key
		if hadKey && s.takes(c) && project.Holds(cmp.Or(c.Main, h.Root), h.Root) {
			ours = true
			doubts = append(doubts, s.doubts(c, true)...)
		}
	}
	return doubts, ours || h.ProjectKey == s.key
}

func (s *sharing) agree(doubts ...doubt) {
	for _, d := range doubts {
		if !slices.Contains(s.agreed, d.id) {
			s.agreed = append(s.agreed, d.id)
		}
	}
}

// agreeToAll agrees to the project as it is now.
func (s *sharing) agreeToAll() {
	for i := range s.clones {
		if c := &s.clones[i]; s.takes(c) {
			s.agree(s.doubts(c, false)...)
		}
	}
	if p := project.Of(s.key, ""); project.IsPath(s.key) && p.Repository != "" {
		s.agree(otherRepository(string(p.Repository), p.Main))
	}
}
