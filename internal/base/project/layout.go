package project

import (
	"slices"
	"strings"
)

// A worktree is a linked worktree as its path alone shows it.
type worktree struct {
	root string
	main string // shorter than the path that it was read from
}

// worktreeOf recognises the innermost of the places where people and agents
// put worktrees:
//
//	shop/.worktrees/x          also .worktree, .trees and .conductor
//	shop/.claude/worktrees/x   or any other tool's hidden folder
//	shop.worktrees/x           also shop-worktrees, shop_worktrees and shop__worktrees
//
// Where "shop" is a home or a root, the path names no repository.
func worktreeOf(name string) (worktree, bool) {
	if !strings.Contains(name, "tree") && !strings.Contains(name, ".conductor") {
		return worktree{}, false // nearly every path, and cheap to tell
	}
	parts := strings.Split(name, "/")
	for i := len(parts) - 2; i > 0; i-- {
		main := mainOf(parts[:i+1])
		if main == "" || isHome(main) {
			continue
		}
		end := i + 2
		if end < len(parts) && isBranch(parts[i+1], parts[end]) {
			end++
		}
		return worktree{root: strings.Join(parts[:end], "/"), main: main}, true
	}
	return worktree{}, false
}

// mainOf returns the main worktree if parts name a folder of worktrees.
func mainOf(parts []string) string {
	n := len(parts) - 1
	switch last, above := parts[n], parts[n-1]; {
	case slices.Contains([]string{".worktrees", ".worktree", ".trees", ".conductor"}, last):
		return strings.Join(parts[:n], "/")
	case last == "worktrees" && strings.HasPrefix(above, ".") && above != ".git":
		return strings.Join(parts[:n-1], "/")
	case strings.HasSuffix(last, "worktrees") && last[0] != '.':
		marked := strings.TrimSuffix(last, "worktrees")
		if repo := strings.TrimRight(marked, ".-_"); repo != "" && repo != marked && repo != "git" {
			return strings.Join(parts[:n], "/") + "/" + repo
		}
	}
	return ""
}

// isBranch reports whether two folders are more likely the halves of a branch,
// such as "fix/login" or "me/retry-the-slow-query", than a worktree and a folder
// in it: folders of code seldom have names of four words.
func isBranch(group, name string) bool {
	return slices.Contains([]string{"feat", "feature", "bugfix", "hotfix", "fix", "chore"}, group) ||
		!strings.Contains(group, "-") && strings.Count(name, "-") >= 3 && !strings.Contains(name, ".")
}
