package ref

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

const (
	// maxRefs bounds the notes of a thread that goes through a whole backlog.
	maxRefs = 200
	// maxName bounds a topic and a scope, in bytes.
	maxName = 255
	// maxNamed is how many pull requests, issues or files a request can be about. One
	// that names more has pasted a list.
	maxNamed = 3
	// requestBytes is how much of a request is read.
	requestBytes = 4 << 10
)

// Notes are a thread's references so far. They are stored, so that reading can go on
// from there.
type Notes struct {
	Refs []Ref `json:"refs,omitempty"`

	Branch   string `json:"branch,omitempty"`   // checked out now; empty if that is not known
	Recorded string `json:"recorded,omitempty"` // the last that the transcript named
	Asked    bool   `json:"asked,omitempty"`    // the first request has been made
	Planned  bool   `json:"planned,omitempty"`  // a plan was approved into it
	Plan     Topic  `json:"plan,omitempty"`     // by the agent's name for it
	Resumes  bool   `json:"resumes,omitempty"`  // it was to go on with earlier work
	Offered  string `json:"offered,omitempty"`  // the session of a brief that came before it
	// Awaited has what to look for in the output of a call, by its [mN].
	Awaited map[int]outputKind `json:"awaited,omitempty"`
}

// Info takes in what the transcript says about the thread.
func (t *Notes) Info(info *model.Info) {
	if info.Parent != "" {
		t.add(0, ToSession(info.Parent, Forks))
	}
	if info.Planner != "" {
		t.add(0, ToSession(info.Planner, Executes))
	}
	if strings.Contains(info.Plan, "-") { // the name is several random words, unless it has been masked
		t.Plan = Plan.Topic(info.Plan)
		t.namedPlan()
	}
	if pr, ok := ParsePullRequest(info.PullRequest); ok {
		pr.Role = WorksOn
		t.add(0, pr)
	}
	if info.Branch != "" && info.Branch != t.Recorded {
		t.Recorded = info.Branch
		t.enter(0, info.Branch)
	}
}

// Event takes in the thread's next event.
func (t *Notes) Event(e *model.Event) {
	switch {
	case e.Call != nil:
		t.call(e)
	case e.Via == model.Hook && e.Echo && !t.Asked:
		t.Offered = briefed(e.Text)
	case e.Via == model.Proposal:
		t.plan(e.N, e.Text, Writes)
	case e.Via == model.FromPlan:
		t.plan(e.N, e.Text, Executes)
		t.Asked, t.Planned = true, true
		t.namedPlan()
	case e.IsPrompt():
		t.request(e)
	}
}

func (t *Notes) request(e *model.Event) {
	text, brief, _ := strings.Cut(e.Text, plain.FrameOpening)
	text = text[:min(len(text), requestBytes)]
	role := Mentions
	if !t.Asked && !speech.IsThanks(text) {
		t.Asked, t.Resumes, role = true, asksToContinue(text) || speech.IsAcknowledgement(text), Requested
		t.begin(e.N, text, brief)
	}
	if tickets := ticketsIn(text); len(tickets) <= maxNamed {
		for _, r := range tickets {
			r.Role = role
			t.add(e.N, r)
		}
	}
}

// begin notes the earlier work that the first request starts from.
func (t *Notes) begin(n int, text, brief string) {
	continued := []string{briefed(brief)}
	if t.Resumes {
		continued = append(sessionsIn(text), continued[0])
		if len(continued) == 1 && continued[0] == "" {
			continued[0] = t.Offered
		}
	}
	for _, id := range continued {
		t.add(n, ToSession(id, PicksUp))
	}
	var documents []Topic
	for word := range words(text) {
		if topic, ok := documentAt(word); ok && !slices.Contains(documents, topic) {
			documents = append(documents, topic)
		}
	}
	if len(documents) <= maxNamed {
		for _, topic := range documents {
			t.add(n, Ref{Topic: topic, Role: Executes})
		}
	}
}

func (t *Notes) plan(n int, text string, role Role) {
	if topic, ok := planOf(text); ok {
		t.add(n, Ref{Topic: topic, Role: role})
	}
}

// namedPlan notes the plan by its name. That finds a planner whose transcript ends before its proposal.
func (t *Notes) namedPlan() {
	t.add(0, Ref{Topic: t.Plan, Role: Writes})
	if t.Planned {
		t.add(0, Ref{Topic: t.Plan, Role: Executes})
	}
}

// enter notes that a branch is checked out from now on.
func (t *Notes) enter(n int, branch string) {
	if t.Branch = strings.Clone(branch); branch == "HEAD" {
		t.Branch = ""
	}
	t.add(n, Ref{Topic: Branch.Topic(t.Branch), Role: Mentions})
}

func (t *Notes) workOnBranch(n int) { t.add(n, Ref{Topic: Branch.Topic(t.Branch), Role: WorksOn}) }

// add counts a reference at [mN], unless its topic has no name.
func (t *Notes) add(n int, r Ref) {
	if _, name := r.Topic.Split(); name == "" || len(name) > maxName || len(r.Scope) > maxName {
		return
	}
	i := slices.IndexFunc(t.Refs, func(have Ref) bool { return have.Topic == r.Topic && have.Role == r.Role })
	if i < 0 && len(t.Refs) < maxRefs {
		i, t.Refs = len(t.Refs), append(t.Refs, Ref{Topic: r.Topic, Role: r.Role, Message: n})
	}
	if i < 0 {
		return
	}
	if t.Refs[i].Count++; t.Refs[i].Scope == "" {
		t.Refs[i].Scope = strings.Clone(r.Scope)
	}
}
