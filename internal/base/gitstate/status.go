package gitstate

import (
	"context"
	"slices"
	"strings"
)

// A Kind says what happened to a file.
type Kind string

// The kinds of change.
const (
	Added      Kind = "added"
	Modified   Kind = "modified"
	Deleted    Kind = "deleted"
	Renamed    Kind = "renamed"
	Conflicted Kind = "conflicted"
	Untracked  Kind = "untracked"
)

// A Change is what happened to one file.
type Change struct {
	Path string `json:"path"`
	Kind Kind   `json:"kind"`
	From string `json:"from,omitempty"` // the path before a rename
}

// Status is the state of a worktree.
type Status struct {
	Branch  string   `json:"branch"`  // empty if detached
	Head    string   `json:"head"`    // empty before the first commit
	Changes []Change `json:"changes"` // not yet committed, staged or not; by path
}

// Status returns the branch, the head and what is not committed.
func (r *Repo) Status(ctx context.Context) (Status, error) {
	if err := r.disableFilters(ctx); err != nil {
		return Status{}, err
	}
	out, err := r.run(ctx, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--renames", "--untracked-files=all", skipSubmodules)
	if err != nil {
		return Status{}, err
	}
	var s Status
	for records := fields(out); len(records) > 0; records = records[1:] {
		record := records[0]
		if id, ok := strings.CutPrefix(record, "# branch.oid "); ok && id != "(initial)" {
			s.Head = id
		} else if name, ok := strings.CutPrefix(record, "# branch.head "); ok && name != "(detached)" {
			s.Branch = name
		} else if c, ok := parseEntry(record); ok {
			if record[0] == '2' && len(records) > 1 {
				records = records[1:]
				c.From = records[0]
			}
			s.Changes = append(s.Changes, c)
		}
	}
	sortByPath(s.Changes)
	return s, nil
}

// skipSubmodules keeps git out of submodules, which have filters of their own.
const skipSubmodules = "--ignore-submodules=dirty"

// parseEntry reads "TYPE XY ... PATH", where the type fixes the number of columns.
func parseEntry(record string) (Change, bool) {
	var columns int
	switch record[0] {
	case '?':
		return Change{Path: strings.TrimPrefix(record, "? "), Kind: Untracked}, true
	case '1':
		columns = 9
	case '2':
		columns = 10
	case 'u':
		columns = 11
	default:
		return Change{}, false
	}
	parts := strings.SplitN(record, " ", columns)
	if len(parts) < columns {
		return Change{}, false
	}
	if record[0] == 'u' {
		parts[1] = "U"
	}
	return Change{Path: parts[columns-1], Kind: kindOf(parts[1])}, true
}

// kindOf reads git's letters for a change, staged and not.
func kindOf(letters string) Kind {
	switch {
	case strings.Contains(letters, "U"):
		return Conflicted
	case strings.Contains(letters, "D"):
		return Deleted
	case strings.Contains(letters, "R"):
		return Renamed
	case strings.ContainsAny(letters, "AC"):
		return Added
	}
	return Modified
}

func sortByPath(changes []Change) {
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
}
