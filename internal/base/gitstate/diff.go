package gitstate

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// ChangedSince returns the files that differ between a commit and the worktree,
// by path, whether the change is committed or not. Untracked files are among them.
func (r *Repo) ChangedSince(ctx context.Context, commit string) ([]Change, error) {
	out, err := r.diff(ctx, commit, maxOutput, "--raw", "-z", "--no-abbrev")
	if err != nil {
		return nil, err
	}
	entries, _ := parseRaw(fields(out))
	if entries, err = r.dropTouched(ctx, entries); err != nil {
		return nil, err
	}
	if out, err = r.run(ctx, "ls-files", "-z", "--others", "--exclude-standard"); err != nil {
		return nil, err
	}
	changes := changesOf(entries)
	for _, path := range fields(out) {
		changes = append(changes, Change{Path: path, Kind: Untracked})
	}
	sortByPath(changes)
	return changes, nil
}

// Diff returns the patch from a commit to the worktree's tracked files. One of
// more than limit bytes is cut after a line.
func (r *Repo) Diff(ctx context.Context, commit string, limit int) (patch string, cut bool, err error) {
	patch, err = r.diff(ctx, commit, limit, "--patch")
	if errors.Is(err, errTooLong) {
		return patch[:strings.LastIndexByte(patch, '\n')+1], true, nil
	}
	return patch, false, err
}

// diff uses diff-index because "git diff" rewrites the index, locks or no locks.
func (r *Repo) diff(ctx context.Context, commit string, limit int, format ...string) (string, error) {
	if err := r.checkCommit(commit); err != nil {
		return "", err
	}
	if err := r.disableFilters(ctx); err != nil {
		return "", err
	}
	args := []string{"diff-index", "--find-renames", "--no-ext-diff", "--no-textconv", skipSubmodules}
	return r.pipe(ctx, "", limit, slices.Concat(args, format, []string{commit, "--"})...)
}

// An entry is a change in git's raw format:
//
//	:OLDMODE NEWMODE OLDID NEWID LETTER \0 [FROM \0] PATH \0
type entry struct {
	Change
	oldID string
	// unread means that git saw a new time stamp, and did not look at the content.
	unread bool
}

// parseRaw reads the entries at the start of records, and returns the rest.
func parseRaw(records []string) (entries []entry, rest []string) {
	for len(records) > 1 {
		head, ok := strings.CutPrefix(strings.TrimPrefix(records[0], "\n"), ":")
		columns := strings.Fields(head)
		if !ok || len(columns) != 5 {
			break
		}
		e := entry{Change: Change{Path: records[1], Kind: kindOf(columns[4])}, oldID: columns[2]}
		sameFile := columns[0] == columns[1] && strings.HasPrefix(columns[0], "100")
		e.unread = e.Kind == Modified && sameFile && strings.Trim(columns[3], "0") == ""
		if records = records[2:]; e.Kind == Renamed && len(records) > 0 {
			e.From, e.Path, records = e.Path, records[0], records[1:]
		}
		entries = append(entries, e)
	}
	return entries, records
}

func changesOf(entries []entry) []Change {
	changes := make([]Change, len(entries))
	for i, e := range entries {
		changes[i] = e.Change
	}
	return changes
}

// dropTouched drops the files whose content is as it was.
func (r *Repo) dropTouched(ctx context.Context, entries []entry) ([]entry, error) {
	var paths strings.Builder
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	for _, e := range entries {
		if e.unread {
			paths.WriteString(`"` + escape.Replace(e.Path) + "\"\n")
		}
	}
	if paths.Len() == 0 {
		return entries, nil
	}
	ids, err := r.pipe(ctx, paths.String(), maxOutput, "hash-object", "--stdin-paths")
	if err != nil {
		return nil, err
	}
	var changed []entry
	for _, e := range entries {
		id := ""
		if e.unread {
			id, ids, _ = strings.Cut(ids, "\n")
		}
		if id != e.oldID {
			changed = append(changed, e)
		}
	}
	return changed, nil
}
