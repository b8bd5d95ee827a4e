package config

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/project"
)

// Exclusions are patterns for projects that must not be read:
//
//	~/clients/acme       that folder, all below it, and its worktrees
//	~/clients/*          the same for each folder that the glob matches
//	**/private           a folder of that name, anywhere
//	diary                a project of that name
//	github.com/acme/*    projects with such a remote
//
// Letter case is ignored, since excluding too much is the safer mistake.
type Exclusions []string

// Match reports whether a session that ran in cwd, within p, is excluded.
func (x Exclusions) Match(p project.Project, cwd string) bool {
	return slices.ContainsFunc(x, func(pattern string) bool {
		parts := segments(pattern)
		if len(parts) == 1 && matchStart(parts, segments(p.Name)) {
			return true
		}
		return slices.ContainsFunc([]string{cwd, p.Root, p.Main, p.Key}, func(place string) bool {
			return place != "" && matchStart(parts, segments(place))
		})
	})
}

// prepare expands "~" and checks each pattern.
func (x Exclusions) prepare(e Env) error {
	for i, pattern := range x {
		switch {
		case strings.TrimSpace(pattern) == "":
			return errors.New("exclude holds an empty pattern")
		case pattern == "." || strings.HasPrefix(pattern, "./") || strings.HasPrefix(pattern, ".."):
			return fmt.Errorf("exclude: %q is relative; give an absolute path, or one that starts with ~", pattern)
		case strings.HasPrefix(pattern, "~") || filepath.IsAbs(pattern):
			x[i] = e.Abs(pattern)
		}
		if _, err := path.Match(strings.ReplaceAll(pattern, `\`, "/"), ""); err != nil {
			return fmt.Errorf("exclude: %q is not a valid glob", pattern)
		}
	}
	return nil
}

func segments(s string) []string {
	return strings.Split(strings.TrimRight(strings.ToLower(strings.ReplaceAll(s, `\`, "/")), "/"), "/")
}

// matchStart reports whether pattern matches the first segments of place.
func matchStart(pattern, place []string) bool {
	switch {
	case len(pattern) == 0:
		return true
	case pattern[0] == "**":
		return matchStart(pattern[1:], place) || len(place) > 0 && matchStart(pattern, place[1:])
	case len(place) == 0:
		return false
	}
	globbed, _ := path.Match(pattern[0], place[0]) // prepare has refused bad globs
	return (globbed || pattern[0] == place[0]) && matchStart(pattern[1:], place[1:])
}
