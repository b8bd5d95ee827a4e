package snapshot

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/memory"
)

// A File is what happened to one file.
type File struct {
	Path string `json:"path"`
	What string `json:"what"`
}

const (
	maxDiff    = 1 << 20
	maxCommits = 50
)

// IsFTMD reports whether a path is one of the FTMD files, which describe the work
// and are no part of it.
func IsFTMD(path string) bool { return strings.HasSuffix(strings.TrimSuffix(path, ".done"), ".ftmd") }

func describesWork(c gitstate.Change) bool { return IsFTMD(c.Path) }

// addChanges adds nothing where git has no answer.
func (s *Snapshot) addChanges(ctx context.Context, root string, env []string, handoffs []memory.Revision) {
	repo, err := gitstate.Open(root, env)
	if err != nil {
		return
	}
	if s.Commit == "" {
		status, _ := repo.Status(ctx)
		changes := slices.DeleteFunc(status.Changes, describesWork)
		for _, c := range changes {
			s.Changed = append(s.Changed, File{c.Path, describe(c, edit{}, nil)})
		}
		s.Diff = untrackedPatch(repo.Root, changes)
		return
	}
	base := s.base(ctx, repo, handoffs)
	changes, err := repo.ChangedSince(ctx, base)
	if err != nil {
		return
	}
	changes = slices.DeleteFunc(changes, describesWork)
	patch, cut, _ := repo.Diff(ctx, base, maxDiff)
	commits, _ := repo.Commits(ctx, gitstate.Query{After: base, Max: maxCommits})
	var edits map[string]edit
	s.Base = base
	if cut {
		patch += "# The diff was cut here.\n"
	}
	s.Diff, edits = readPatch(patch + untrackedPatch(repo.Root, changes))
	for _, c := range changes {
		if c.Kind == gitstate.Deleted {
			s.Removed = append(s.Removed, File{c.Path, whereTo(c.Path, edits, base)})
			continue
		}
		if c.Kind == gitstate.Renamed {
			s.Removed = append(s.Removed, File{c.From, "renamed to `" + c.Path + "`"})
		}
		s.Changed = append(s.Changed, File{c.Path, describe(c, edits[c.Path], commits)})
	}
}

// base returns the commit of the last handoff. Where nothing was committed since,
// it is that of the one before, so that the changes show the work that the last
// one describes.
func (s *Snapshot) base(ctx context.Context, repo *gitstate.Repo, handoffs []memory.Revision) string {
	for _, h := range handoffs {
		if h.Commit == "" || h.Commit == s.Commit || h.Branch != s.Branch {
			continue
		}
		if has, _ := repo.HasCommit(ctx, h.Commit); has {
			return h.Commit
		}
	}
	return s.Commit
}

// An edit is the lines that a file gained and lost.
type edit struct{ added, removed []string }

// readPatch returns a patch without the FTMD files, and its edits by path.
func readPatch(patch string) (string, map[string]edit) {
	var kept strings.Builder
	edits, path, inHunk := map[string]edit{}, "", false
	for line := range strings.Lines(patch) {
		e := edits[path]
		switch {
		case strings.HasPrefix(line, "diff --git "):
			path, inHunk = strings.TrimSpace(line[strings.LastIndex(line, " b/")+len(" b/"):]), false
		case strings.HasPrefix(line, "@@"):
			inHunk = true
		case inHunk && line[0] == '+':
			edits[path] = edit{append(e.added, strings.TrimSpace(line[1:])), e.removed}
		case inHunk && line[0] == '-':
			edits[path] = edit{e.added, append(e.removed, strings.TrimSpace(line[1:]))}
		}
		if !IsFTMD(path) {
			kept.WriteString(line)
		}
	}
	return kept.String(), edits
}

// whereTo names the file that gained most of a deleted file's lines.
func whereTo(path string, edits map[string]edit, base string) string {
	const telling = 12 // bytes: shorter lines, such as "return nil", are everywhere
	lost := map[string]bool{}
	for _, line := range edits[path].removed {
		if len(line) >= telling {
			lost[line] = true
		}
	}
	best, most := "", 0
	for _, other := range slices.Sorted(maps.Keys(edits)) {
		added := slices.Compact(slices.Sorted(slices.Values(edits[other].added)))
		gained := slices.DeleteFunc(added, func(line string) bool { return !lost[line] })
		if len(gained) > most {
			best, most = other, len(gained)
		}
	}
	if most > 0 && most*3 >= len(lost) {
		return fmt.Sprintf("deleted; %d%% of its lines are now in `%s`", most*100/len(lost), best)
	}
	return fmt.Sprintf("deleted; no changed file took it over, and commit %.7s still has it", base)
}

func describe(c gitstate.Change, e edit, commits []gitstate.Commit) string {
	what := string(c.Kind)
	if c.Kind == gitstate.Untracked {
		return "new, not yet added to git"
	}
	if len(e.added)+len(e.removed) > 0 {
		what += fmt.Sprintf(", +%d -%d", len(e.added), len(e.removed))
	}
	for _, commit := range commits {
		if slices.ContainsFunc(commit.Changes, func(in gitstate.Change) bool { return in.Path == c.Path }) {
			return fmt.Sprintf("%s; last in %.7s %q", what, commit.ID, flat(commit.Subject))
		}
	}
	return what + "; not committed"
}
