package analytics

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/model"
)

// A Use says how often a tool was called, a command run or a file changed.
type Use struct {
	Name     string `json:"name"`
	Project  string `json:"project,omitempty"` // for a file
	Count    int    `json:"count"`
	Failed   int    `json:"failed"`
	Sessions int    `json:"sessions"`
}

// uses counts the calls of one session.
type uses struct{ tools, commands, files counter }

type counter struct {
	list   []tally
	places map[string]int // in list, by name
}

// A tally is one session's part of a [Use].
type tally struct {
	name          string
	count, failed int
}

func (c *counter) count(name string, failed bool) {
	i, known := c.places[name]
	if !known {
		if c.places == nil {
			c.places = map[string]int{}
		}
		i, c.list = len(c.list), append(c.list, tally{name: strings.Clone(name)})
		c.places[c.list[i].name] = i
	}
	u := &c.list[i]
	if u.count++; failed {
		u.failed++
	}
}

func (u *uses) call(s *session, c *model.Call) {
	failed := c.Outcome == model.Failed
	u.tools.count(c.Name, failed)
	switch {
	case c.Action == model.Shell && c.Outcome != model.Rejected && c.Outcome != model.Cancelled:
		if name := s.command(c); name != "" {
			u.commands.count(name, failed)
		}
	case c.Changed():
		for _, path := range c.Paths {
			if f := s.file(path); f.inside { // not plans and temporary files
				u.files.count(f.path, false)
			}
		}
	}
}

// A ranking adds up the counters of several sessions, by project key and name.
type ranking map[string]map[string]*Use

// add takes in a session's counter. Files are told apart by their project.
func (r ranking) add(c counter, projectKey, project string) {
	if r[projectKey] == nil {
		r[projectKey] = map[string]*Use{}
	}
	byName := r[projectKey]
	for _, t := range c.list {
		u := byName[t.name]
		if u == nil {
			u = &Use{Name: t.name, Project: project}
			byName[t.name] = u
		}
		u.Count, u.Failed, u.Sessions = u.Count+t.count, u.Failed+t.failed, u.Sessions+1
	}
}

func byCount(u *Use) int  { return u.Count }
func byFailed(u *Use) int { return u.Failed }

// top returns the n uses with the highest measure above zero.
func (r ranking) top(n int, measure func(*Use) int) []Use {
	order := func(a, b *Use) int {
		if more := measure(b) - measure(a); more != 0 {
			return more
		}
		return cmp.Or(b.Sessions-a.Sessions, strings.Compare(a.Name, b.Name), strings.Compare(a.Project, b.Project))
	}
	var best []*Use
	for _, byName := range r {
		for _, u := range byName {
			if measure(u) == 0 || n > 0 && len(best) >= n && order(u, best[n-1]) > 0 {
				continue
			}
			// Sorting now and then keeps this quick both for a few and for all.
			if best = append(best, u); len(best) == n || len(best) == 2*n {
				slices.SortFunc(best, order)
				best = best[:n]
			}
		}
	}
	slices.SortFunc(best, order)
	best = first(best, n)
	uses := make([]Use, len(best))
	for i, u := range best {
		uses[i] = *u
	}
	return uses
}

// first returns the first n of a list, or all of it for 0.
func first[T any](list []T, n int) []T {
	if n <= 0 || n > len(list) {
		return list
	}
	return list[:n]
}
