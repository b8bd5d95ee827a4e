package task

import (
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/work/task/ref"
)

const (
	// topicLife is how long a branch is worked on before it counts as a lasting one, and
	// how long a plan waits to be carried out. Most pull requests are merged within days.
	topicLife = 30 * 24 * time.Hour
	// maxTopicSessions is how many sessions a topic branch takes. In seven teams'
	// histories none has a third of that.
	maxTopicSessions = 24
)

func newNode(r *index.Referrer) *node {
	n := &node{Referrer: r}
	n.branch = n.mainBranch()
	counts := func(roles ...ref.Role) func(ref.Ref) int {
		return func(r ref.Ref) int {
			if slices.Contains(roles, r.Role) {
				return 1
			}
			return 0
		}
	}
	n.ticket = n.mainly(ref.PullRequest, counts(ref.Opens, ref.Requested, ref.WorksOn))
	if n.branch.Topic == "" && slices.ContainsFunc(n.Refs, func(r ref.Ref) bool { return r.Role == ref.WorksOn && onLasting(r) }) {
		// Work on the trunk is no part of a pull request that the user only cited.
		n.ticket = n.mainly(ref.PullRequest, counts(ref.Opens, ref.WorksOn))
	}
	n.issue = n.mainly(ref.Issue, counts(ref.Requested))
	return n
}

// mainBranch returns the topic branch that has most of n's work. Work often begins on the
// trunk and is then put on a branch, so only later work there counts against it.
func (n *node) mainBranch() ref.Ref {
	onTopic := false // references are in the order in which they were first made
	main := n.mainly(ref.Branch, func(r ref.Ref) int {
		if onTopic = onTopic || r.Role == ref.WorksOn && !onLasting(r); r.Role != ref.WorksOn || !onTopic {
			return 0
		}
		return r.Count
	})
	if onLasting(main) {
		return ref.Ref{}
	}
	return main
}

func onLasting(r ref.Ref) bool {
	kind, name := r.Topic.Split()
	return kind == ref.Branch && IsLasting(name)
}

// mainly returns the topic of a kind that has over two thirds of the weight.
func (n *node) mainly(kind ref.Kind, weigh func(ref.Ref) int) (main ref.Ref) {
	weights, total := map[ref.Topic]int{}, 0
	for _, r := range n.Refs {
		if k, _ := r.Topic.Split(); k == kind {
			if weight := weigh(r); weight != 0 {
				weights[r.Topic], total = weights[r.Topic]+weight, total+weight
			}
		}
	}
	for _, r := range n.Refs {
		if total > 0 && main.Scope == "" && 3*weights[r.Topic] > 2*total {
			main = r
		}
	}
	return main
}

// IsLasting reports whether a branch has a name that teams give to one that is never
// finished: the trunk, a stage or a release line.
func IsLasting(branch string) bool {
	const names = " head main master trunk default mainline develop development devel dev next staging stage production prod stable" +
		" canary beta alpha nightly preview integration qa uat hotfix release releases maint maintenance gh-pages wip work "
	branch = strings.ToLower(branch)
	name, version := branch, ""
	if i := strings.LastIndexAny(branch, "/-_"); branch != "gh-pages" && i >= 0 {
		name, version = branch[:i], branch[i+1:]
	}
	isVersion := func(s string) bool { return strings.Trim(s, "v0123456789.x") == "" }
	isLine := strings.Contains(version, ".") || strings.HasPrefix(name, "release") // "hotfix/1.5", but not "hotfix/123"
	return isVersion(branch) || strings.Contains(names, " "+name+" ") && (version == "" || isLine && isVersion(version))
}

// topics returns those through which n may be linked.
func (n *node) topics() (topics []ref.Topic) {
	for _, r := range n.Refs {
		kind, _ := r.Topic.Split()
		handsOn := kind == ref.Session || kind == ref.Plan || kind == ref.Document
		if handsOn || r.Topic == n.branch.Topic || r.Topic == n.ticket.Topic || r.Topic == n.issue.Topic {
			topics = append(topics, r.Topic)
		}
	}
	return topics
}

// link adds the edges among the sessions that refer to a topic.
func (g *graph) link(q index.TopicQuery, sharing []*node) {
	kind, name := q.Topic.Split()
	if len(sharing) > maxSharing {
		g.lasting[q] = true
		return
	}
	slices.SortFunc(sharing, byStart)
	switch kind {
	case ref.Session:
		g.linkByID(q.Topic, sharing)
	case ref.Plan:
		g.linkToWriter(q.Topic, "", sharing)
	case ref.Document:
		g.linkToWriter(q.Topic, name, sharing)
	case ref.PullRequest:
		g.chain(PullRequest, name, about(q.Topic, sharing, func(n *node) ref.Ref { return n.ticket }), agree)
	case ref.Issue:
		g.chain(Issue, name, about(q.Topic, sharing, func(n *node) ref.Ref { return n.issue }), agree)
	case ref.Branch:
		on := about(q.Topic, sharing, func(n *node) ref.Ref { return n.branch })
		g.lasting[q] = len(on) > maxTopicSessions || len(on) > 1 && on[len(on)-1].Started.Sub(on[0].Started) > topicLife
		if !g.lasting[q] {
			g.chain(Branch, name, on, mayShareBranch)
		}
	}
}

// A holder is a session with one of its references.
type holder struct {
	*node
	ref ref.Ref
}

// about returns the sessions that have a topic as their subject.
func about(topic ref.Topic, sharing []*node, subject func(*node) ref.Ref) (holders []holder) {
	for _, n := range sharing {
		if r := subject(n); r.Topic == topic {
			holders = append(holders, holder{n, r})
		}
	}
	return holders
}

// holding returns the sessions that refer to a topic in one of some roles.
func holding(topic ref.Topic, sharing []*node, roles ...ref.Role) (holders []holder) {
	for _, n := range sharing {
		for _, r := range n.Refs {
			if r.Topic == topic && slices.Contains(roles, r.Role) {
				holders = append(holders, holder{n, r})
			}
		}
	}
	return holders
}

func agree(a, b holder) bool { return a.ref.Agrees(b.ref) }

// mayShareBranch is false where a branch merely was still checked out: two sessions have
// no file in common, and one was asked about a ticket that the other does not know.
func mayShareBranch(earlier, later holder) bool {
	unknown := func(r ref.Ref) bool {
		return r.Topic != "" && !slices.ContainsFunc(earlier.Refs, func(known ref.Ref) bool { return known.Topic == r.Topic })
	}
	otherTicket := unknown(later.issue) || earlier.ticket.Topic != "" && unknown(later.ticket)
	return !otherTicket || shareFile(earlier.node, later.node)
}

// chain links each session to the last one before it that fits.
func (g *graph) chain(reason Reason, name string, holders []holder, fits func(earlier, later holder) bool) {
	for i, h := range holders {
		for _, earlier := range slices.Backward(holders[:i]) {
			if fits(earlier, h) {
				g.edges = append(g.edges, edge{earlier.node, h.node, reason, name})
				break
			}
		}
	}
}

// linkByID links the sessions that name another one to it.
func (g *graph) linkByID(topic ref.Topic, sharing []*node) {
	reasons := map[ref.Role]Reason{ref.Executes: Plan, ref.Forks: Fork, ref.Copies: Fork, ref.PicksUp: Handoff, ref.Consults: Handoff}
	for _, h := range holding(topic, sharing, ref.Executes, ref.Forks, ref.Copies, ref.PicksUp, ref.Consults) {
		named := slices.DeleteFunc(holding(topic, sharing, ref.Is), func(other holder) bool {
			return other.node == h.node || !other.ref.Agrees(h.ref) || h.ref.Scope == "" && other.ProjectKey != h.ProjectKey
		})
		if len(named) == 1 && (h.ref.Role != ref.Consults || shareFile(named[0].node, h.node)) {
			g.edges = append(g.edges, edge{from: named[0].node, to: h.node, reason: reasons[h.ref.Role]})
		}
	}
}

// linkToWriter links each session that began with a plan to the last one before it
// that wrote the plan.
func (g *graph) linkToWriter(topic ref.Topic, file string, sharing []*node) {
	writers := holding(topic, sharing, ref.Writes)
	for _, h := range holding(topic, sharing, ref.Executes) {
		for _, w := range slices.Backward(writers) {
			if byStart(w.node, h.node) < 0 && h.Started.Sub(w.Ended) < topicLife {
				g.edges = append(g.edges, edge{w.node, h.node, Plan, file})
				break
			}
		}
	}
}
