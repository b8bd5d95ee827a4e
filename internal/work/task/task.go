// Package task links the sessions that are one piece of work, across agents.
//
// It reads only the references that the index keeps of each session (package ref), and
// only of those sessions that share a topic with the ones asked about. A session is
// linked to an earlier one of the same person:
//
//	plan          it carries out a plan that the other proposed, or wrote to a file
//	fork          it was forked from the other, or resumed it under a new id
//	handoff       it was told to continue the other, or read its brief and changed the same files
//	pull request  both are mainly about the same pull request
//	issue         both were asked about the same issue
//	branch        both did most of their work on the same topic branch
//
// A session that goes through many branches or pull requests is mainly about none of
// them, so it cannot join them into one task. A branch is no topic branch if it has a
// name that teams give to lasting ones, or has been worked on for too long.
package task

import (
	"cmp"
	"context"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/work/task/ref"
	"github.com/agent-history/agent-history/model"
)

// A Task is one piece of work. Every session belongs to exactly one.
type Task struct {
	Title       string          `json:"title"`                  // that of its first session which has one
	Branch      string          `json:"branch,omitempty"`       // the last topic branch that it was mainly on
	PullRequest int             `json:"pull_request,omitempty"` // the last that it was mainly about
	Sessions    []model.Session `json:"sessions"`               // in the order in which they began; never empty
	Links       []Link          `json:"links"`                  // one fewer than Sessions: the best that hold them together
}

// A Link says why two sessions are one piece of work.
type Link struct {
	From   string `json:"from"` // the id of the earlier session
	To     string `json:"to"`
	Reason Reason `json:"reason"`
	Name   string `json:"name,omitempty"` // of the branch or the file, or the number of the pull request or the issue
	// NewWork says that a plan was for another job than the one its planner had done.
	NewWork bool `json:"new_work,omitempty"`
}

// A Reason is a way in which sessions are linked.
type Reason string

// The reasons, the surest first.
const (
	Plan        Reason = "plan"
	Fork        Reason = "fork"
	Handoff     Reason = "handoff"
	PullRequest Reason = "pull_request"
	Issue       Reason = "issue"
	Branch      Reason = "branch"
)

// String says what the later session has to do with the earlier one.
func (l Link) String() string {
	switch {
	case l.NewWork:
		return "carries out its plan for new work"
	case l.Reason == Plan && l.Name != "":
		return "starts from " + l.Name
	case l.Reason == Plan:
		return "carries out its plan"
	case l.Reason == Fork:
		return "resumed or forked"
	case l.Reason == Handoff:
		return "picked up"
	case l.Reason == PullRequest:
		return "same pull request #" + l.Name
	case l.Reason == Issue:
		return "same issue " + l.Name
	}
	return "same branch " + l.Name
}

// Latest returns the session that was active last.
func (t *Task) Latest() model.Session {
	latest := t.Sessions[0]
	for _, s := range t.Sessions {
		if !s.Ended.Before(latest.Ended) {
			latest = s
		}
	}
	return latest
}

// Holds reports whether a session is one of the task's.
func (t *Task) Holds(s *model.Session) bool { return t.place(s) >= 0 }

func (t *Task) place(s *model.Session) int {
	return slices.IndexFunc(t.Sessions, func(member model.Session) bool { return identify(&member) == identify(s) })
}

// Before returns the task's sessions that began before s did.
func (t *Task) Before(s *model.Session) []model.Session { return t.Sessions[:max(t.place(s), 0)] }

// After returns the task's sessions that began and ended after s did.
func (t *Task) After(s *model.Session) []model.Session {
	return slices.DeleteFunc(slices.Clone(t.Sessions[t.place(s)+1:]), func(later model.Session) bool { return !later.Ended.After(s.Ended) })
}

// Of returns the task of a session. One that the index lacks is a task by itself.
func Of(ctx context.Context, ix *index.Index, s model.Session) (Task, error) {
	tasks, err := Group(ctx, ix, []model.Session{s})
	if err != nil {
		return Task{}, err
	}
	return tasks[0], nil
}

// Group returns the tasks of sessions, each once, in the order in which sessions first
// has one of theirs. A task is whole: it may hold sessions that were not given.
func Group(ctx context.Context, ix *index.Index, sessions []model.Session) ([]Task, error) {
	g, given, err := explore(ctx, ix, pointers(sessions), nil)
	if err != nil {
		return nil, err
	}
	joining := g.join()
	members, links := g.members(), map[*node][]Link{}
	for _, e := range joining {
		l := Link{From: e.from.ID, To: e.to.ID, Reason: e.reason, Name: e.name, NewWork: e.startsNewWork()}
		links[e.to.root()] = append(links[e.to.root()], l)
	}
	var tasks []Task
	for _, n := range given {
		if root := n.root(); members[root] != nil {
			h := g.heading(members[root])
			t := Task{Title: h.Title, Branch: h.Branch, PullRequest: h.PullRequest, Links: append([]Link{}, links[root]...)}
			for _, member := range members[root] {
				t.Sessions = append(t.Sessions, *member.Session)
			}
			tasks = append(tasks, t)
			delete(members, root)
		}
	}
	return tasks, nil
}

// A Heading is what names a [Task].
type Heading struct {
	Title, Branch string
	PullRequest   int
}

// Headings is a lighter [Group], for a whole history. The sessions of one task get the same pointer.
func Headings(ctx context.Context, ix *index.Index, sessions []*model.Session) (map[*model.Session]*Heading, error) {
	// Few sessions are named by another, and one query for those spares one for each of the rest.
	topics, err := ix.NamedSessions(ctx)
	if err != nil {
		return nil, err
	}
	named := map[ref.Topic]bool{}
	for _, topic := range topics {
		named[topic] = true
	}
	g, _, err := explore(ctx, ix, sessions, named)
	if err != nil {
		return nil, err
	}
	g.join()
	headings := make(map[*model.Session]*Heading, len(g.nodes))
	for _, members := range g.members() {
		h := g.heading(members)
		for _, n := range members {
			headings[n.Session] = &h
		}
	}
	return headings, nil
}

func pointers(sessions []model.Session) []*model.Session {
	all := make([]*model.Session, len(sessions))
	for i := range sessions {
		all[i] = &sessions[i]
	}
	return all
}

// members returns the nodes of each task by its root, in the order in which they began.
func (g *graph) members() map[*node][]*node {
	members := map[*node][]*node{}
	for _, n := range g.nodes {
		members[n.root()] = append(members[n.root()], n)
	}
	for _, nodes := range members {
		slices.SortFunc(nodes, byStart)
	}
	return members
}

func (g *graph) heading(members []*node) (h Heading) {
	for _, n := range members {
		h.Title = cmp.Or(h.Title, n.Title)
		if _, name := n.branch.Topic.Split(); name != "" && !g.lasting[n.query(n.branch.Topic)] {
			h.Branch = name
		}
		h.PullRequest = cmp.Or(n.ticket.Number(), h.PullRequest)
	}
	return h
}
