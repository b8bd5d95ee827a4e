package config

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/project"
)

// Exclusions are patterns for projects that must not be read:
//
//	~/clients/acme       that folder, all below it, and its worktrees
//	$HOME/clients/*      the same for clients, and for each folder that the glob matches
//	**/private           a folder of that name, anywhere
//	clients/acme         those folders, or that part of a remote, anywhere
//	diary                a project whose remote or folder has that name
//	github.com/acme/*    projects with such a remote, however it is spelt
//
// Symbolic links are followed and letter case is ignored, since excluding too
// much is the safer mistake.
type Exclusions []Exclusion

// An Exclusion is one pattern.
type Exclusion struct {
	text   string     // as the user wrote it
	globs  [][]string // each thing that it can mean, in segments
	exists bool       // it names a folder that is there
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (x *Exclusion) UnmarshalText(text []byte) error {
	x.text = strings.TrimSpace(string(text))
	return nil
}

// Match reports whether a session that ran in cwd, within p, is excluded.
func (x Exclusions) Match(p project.Project, cwd string) bool {
	return slices.ContainsFunc(x, func(one Exclusion) bool { return one.match(p, cwd) })
}

// Unmatched returns the patterns that name no existing folder, and none of the
// given working folders or their projects.
func (x Exclusions) Unmatched(folders map[string][]project.Project) (patterns []string) {
	for _, one := range x {
		if !one.exists && !one.matchAny(folders) {
			patterns = append(patterns, one.text)
		}
	}
	return patterns
}

func (x *Exclusion) matchAny(folders map[string][]project.Project) bool {
	for cwd, projects := range folders {
		if slices.ContainsFunc(projects, func(p project.Project) bool { return x.match(p, cwd) }) {
			return true
		}
	}
	return false
}

func (x *Exclusion) match(p project.Project, cwd string) bool {
	return slices.ContainsFunc(x.globs, func(glob []string) bool {
		places := []string{cwd, p.Root, p.Main, p.Key}
		if len(glob) == 1 {
			places = append(places, p.Name, lastSegment(p.Root), lastSegment(p.Main))
		}
		return slices.ContainsFunc(places, func(place string) bool {
			return place != "" && matchStart(glob, segments(place))
		})
	})
}

// prepare checks each pattern, and works out what it can mean.
func (x Exclusions) prepare(e Env) error {
	for i := range x {
		if x[i].text == "" {
			return errors.New("exclude holds an empty pattern")
		}
		if err := x[i].prepare(e); err != nil {
			return fmt.Errorf("exclude: %q %w", x[i].text, err)
		}
	}
	return nil
}

func (x *Exclusion) prepare(e Env) error {
	pattern, err := e.expandVariable(strings.TrimPrefix(x.text, "file://"))
	if err != nil {
		return err
	}
	if _, err := path.Match(strings.ReplaceAll(pattern, `\`, "/"), ""); err != nil {
		return errors.New("is not a valid glob")
	}
	var meanings []string
	switch first := segments(pattern)[0]; {
	case first == "." || first == "..":
		return errors.New("is relative; give an absolute path, or one that starts with ~")
	case first == "~" || filepath.IsAbs(pattern):
		meanings, x.exists = throughLinks(e.Abs(pattern))
	default:
		meanings = remoteOrName(pattern)
	}
	for _, meaning := range meanings {
		// Whoever excludes all that a folder holds means the sessions in that folder too.
		x.globs = append(x.globs, segments(strings.TrimSuffix(strings.Join(segments(meaning), "/"), "/*")))
	}
	return nil
}

// expandVariable replaces a leading $NAME, ${NAME} or %NAME%. Further on, these
// signs are more likely part of a folder's name.
func (e Env) expandVariable(pattern string) (string, error) {
	end := strings.IndexAny(pattern+"/", `/\`)
	name := strings.Trim(strings.TrimPrefix(pattern[:end], "$env:"), "${}%")
	switch {
	case name == "" || strings.IndexAny(pattern, "$%") != 0:
		return pattern, nil
	case strings.EqualFold(name, "HOME") || strings.EqualFold(name, "USERPROFILE"):
		return "~" + strings.ReplaceAll(pattern[end:], `\`, "/"), nil
	case e.Get(name) == "":
		return "", fmt.Errorf("needs the variable %s, which is not set here; write the path out", name)
	}
	return e.Get(name) + pattern[end:], nil
}

// throughLinks returns an absolute glob, and the places that its links lead to.
func throughLinks(glob string) (meanings []string, exists bool) {
	meanings = []string{glob, project.Resolve(glob)}
	found, _ := filepath.Glob(glob) // the pattern was checked
	if _, err := os.Stat(glob); err == nil {
		found = append(found, glob) // a name such as "[draft]" is no glob for itself
	}
	for _, name := range found {
		if target := project.Resolve(name); target != project.Clean(name) {
			meanings = append(meanings, target)
		}
	}
	return slices.Compact(meanings), len(found) > 0
}

// remoteOrName returns the meanings of a pattern that is no absolute path.
func remoteOrName(pattern string) []string {
	if remote := project.Remote(pattern); remote != "" {
		return []string{remote}
	}
	if _, host, isURL := strings.Cut(pattern, "://"); isURL {
		return []string{host}
	}
	bare := strings.TrimSuffix(strings.TrimRight(pattern, `/\`), ".git")
	if len(segments(pattern)) == 1 {
		return []string{pattern, bare}
	}
	meanings := []string{"**/" + pattern, "**/" + bare}
	if remote := project.Remote("https://" + pattern); remote != "" {
		meanings = append(meanings, remote)
	}
	return meanings
}

func segments(s string) []string {
	return strings.Split(strings.TrimRight(strings.ToLower(strings.ReplaceAll(s, `\`, "/")), "/"), "/")
}

func lastSegment(s string) string {
	all := segments(s)
	return all[len(all)-1]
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
