package analytics

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A Work is one piece of work: all that was done on a topic branch, or what one
// session did on the trunk.
type Work struct {
	// Title is that of its pull request or of one of its sessions, or else the
	// words of its branch.
	Title   string `json:"title"`
	Project string `json:"project"`
	Branch  string `json:"branch,omitempty"` // empty on the trunk
	Totals
	Commits      int      `json:"commits"`
	PullRequests int      `json:"pull_requests"` // opened
	SessionIDs   []string `json:"session_ids"`   // the costliest first
}

// deliver counts commits and pull requests.
func (c *cell) deliver(made []work.Delivery) {
	const longestTitle = 100
	for _, d := range made {
		switch d.Kind {
		case work.Commit:
			c.commits++
		case work.PullRequest:
			c.pullRequests++
			c.opening = strings.Clone(plain.Line(d.Title, longestTitle))
		case work.Push:
		}
	}
}

func topicBranch(branch string) string {
	switch branch {
	case "HEAD", "main", "master", "trunk", "develop", "dev":
		return ""
	}
	return branch
}

type workKey struct {
	project, branch string
	session         *model.Session
}

// works returns the n costliest pieces of work, and how many there are.
func works(cells []*cell, n int) ([]Work, int) {
	piles := sortInto(cells, func(c *cell) workKey {
		if branch := topicBranch(c.branch); branch != "" {
			return workKey{project: c.session.ProjectKey, branch: branch}
		}
		return workKey{session: c.session}
	})
	slices.SortStableFunc(piles, costliest)
	var all []Work
	for _, p := range first(piles, n) {
		w := Work{Project: p.cells[0].session.Project, Branch: p.key.branch, Totals: p.Totals}
		var opening string
		for _, c := range p.cells {
			w.Commits, w.PullRequests = w.Commits+c.commits, w.PullRequests+c.pullRequests
			opening = cmp.Or(opening, c.opening)
		}
		sessions := sortInto(p.cells, func(c *cell) *model.Session { return c.session })
		slices.SortStableFunc(sessions, costliest)
		var heading string
		for _, s := range sessions {
			if w.SessionIDs = append(w.SessionIDs, s.key.ID); heading == "" && isHeading(s.key.Title) {
				heading = s.key.Title
			}
		}
		topic := strings.NewReplacer("-", " ", "_", " ").Replace(w.Branch[strings.LastIndexByte(w.Branch, '/')+1:])
		w.Title = cmp.Or(opening, heading, topic, sessions[0].key.Title)
		all = append(all, w)
	}
	return all, len(piles)
}

// isHeading tells a title that names some work from one that is merely the start
// of a prompt.
func isHeading(title string) bool {
	initial, _ := utf8.DecodeRuneInString(title)
	return unicode.IsLetter(initial) && !unicode.IsLower(initial) && !strings.ContainsAny(title, "?…") && !strings.HasPrefix(title, "I ")
}
