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
	list   []Use
	places map[string]int // in list, by name
}

func (c *counter) count(name string, failed bool) {
	i, known := c.places[name]
	if !known {
		if c.places == nil {
			c.places = map[string]int{}
		}
		i, c.list = len(c.list), append(c.list, Use{Name: strings.Clone(name), Sessions: 1})
		c.places[c.list[i].Name] = i
	}
	u := &c.list[i]
	if u.Count++; failed {
		u.Failed++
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

// A ranking adds up the counters of several sessions.
type ranking map[[2]string]*Use

// add takes in a session's counter. Files are told apart by their project.
func (r ranking) add(c counter, projectKey, project string) {
	for i := range c.list {
		u := &c.list[i]
		sum := r[[2]string{projectKey, u.Name}]
		if sum == nil {
			u.Project, r[[2]string{projectKey, u.Name}] = project, u
			continue
		}
		sum.Count, sum.Failed, sum.Sessions = sum.Count+u.Count, sum.Failed+u.Failed, sum.Sessions+1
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
	for _, u := range r {
		if measure(u) == 0 || n > 0 && len(best) == n && order(u, best[n-1]) > 0 {
			continue
		}
		i, _ := slices.BinarySearchFunc(best, u, order)
		best = first(slices.Insert(best, i, u), n)
	}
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
