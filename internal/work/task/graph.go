package task

import (
	"cmp"
	"context"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/work/task/ref"
	"github.com/agent-history/agent-history/model"
)

// maxSharing is how many sessions may refer to a topic for it to link any. No task in
// seven teams' histories has a quarter of that. It also bounds what is read.
const maxSharing = 48

// queriesAtOnce keeps a statement short, since it cannot be cancelled.
const queriesAtOnce = 2000

type identity struct {
	id, owner string
	source    model.Source
}

func identify(s *model.Session) identity { return identity{s.ID, s.Owner, s.Source} }

// A node is a session with what it refers to.
type node struct {
	*index.Referrer
	// What it is mainly about; zero for nothing.
	branch, ticket, issue ref.Ref

	explored bool
	parent   *node // towards the node that stands for its task
}

func (n *node) root() *node {
	for n.parent != nil {
		if n.parent.parent != nil {
			n.parent = n.parent.parent
		}
		n = n.parent
	}
	return n
}

// byStart puts a session without times last: it is a fork that added nothing.
func byStart(a, b *node) int {
	if a.Started.IsZero() != b.Started.IsZero() {
		return b.Started.Compare(a.Started)
	}
	return cmp.Or(a.Started.Compare(b.Started), a.Ended.Compare(b.Ended), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Source, b.Source))
}

// query asks for the sessions that share a topic with n. Only an id and a plan mean the
// same in every project.
func (n *node) query(topic ref.Topic) index.TopicQuery {
	q := index.TopicQuery{Topic: topic, Owner: n.Owner, Project: n.ProjectKey}
	if kind, _ := topic.Split(); kind == ref.Session || kind == ref.Plan {
		q.Project, q.Anywhere = "", true
	}
	return q
}

// An edge is a [Link] between nodes.
type edge struct {
	from, to *node
	reason   Reason
	name     string
}

// A graph holds the sessions that were reached from the given ones.
type graph struct {
	nodes   map[identity]*node
	edges   []edge
	asked   map[index.TopicQuery]bool
	lasting map[index.TopicQuery]bool // branches that are no topic branches
	named   map[ref.Topic]bool        // the sessions that others refer to; nil if that is not known
}

// explore follows links outwards from sessions, step by step.
func explore(ctx context.Context, ix *index.Index, sessions []*model.Session, named map[ref.Topic]bool) (g *graph, given []*node, err error) {
	g = &graph{
		nodes: make(map[identity]*node, len(sessions)), named: named,
		asked: map[index.TopicQuery]bool{}, lasting: map[index.TopicQuery]bool{},
	}
	refs := ix.RefReader()
	referrers, err := refs.Of(ctx, sessions)
	if err != nil {
		return nil, nil, err
	}
	given = g.add(referrers)
	for reached := given; len(reached) > 0; {
		queries, known := g.queries(reached), len(g.edges)
		for batch := range slices.Chunk(queries, queriesAtOnce) {
			sharing, err := refs.Sharing(ctx, batch, maxSharing+1)
			if err != nil {
				return nil, nil, err
			}
			for i, q := range batch {
				g.link(q, g.add(sharing[i]))
			}
		}
		reached = nil
		for _, e := range g.edges[known:] {
			reached = append(reached, e.from, e.to)
		}
	}
	return g, given, nil
}

func (g *graph) add(referrers []*index.Referrer) []*node {
	nodes := make([]*node, len(referrers))
	for i, r := range referrers {
		id := identify(r.Session)
		if g.nodes[id] == nil {
			g.nodes[id] = newNode(r)
		}
		nodes[i] = g.nodes[id]
	}
	return nodes
}

// queries returns what is still to be asked about nodes.
func (g *graph) queries(nodes []*node) (queries []index.TopicQuery) {
	for _, n := range nodes {
		if n.explored {
			continue
		}
		n.explored = true
		for _, topic := range n.topics() {
			if kind, _ := topic.Split(); kind == ref.Session && g.named != nil && !g.named[topic] {
				continue
			}
			if q := n.query(topic); !g.asked[q] {
				g.asked[q], queries = true, append(queries, q)
			}
		}
	}
	return queries
}

// join unites the nodes along the edges, the surest first, and returns those edges that
// were needed, in the order of their later sessions.
func (g *graph) join() (needed []edge) {
	surest := []Reason{Plan, Fork, Handoff, PullRequest, Issue, Branch}
	inOrder := func(a, b edge) int {
		return cmp.Or(byStart(a.to, b.to), byStart(b.from, a.from), cmp.Compare(a.name, b.name))
	}
	slices.SortFunc(g.edges, func(a, b edge) int {
		return cmp.Or(slices.Index(surest, a.reason)-slices.Index(surest, b.reason), inOrder(a, b))
	})
	for _, e := range g.edges {
		if from, to := e.from.root(), e.to.root(); from != to {
			to.parent, needed = from, append(needed, e)
		}
	}
	slices.SortFunc(needed, inOrder)
	return needed
}
