// Package ref notes what a thread refers to, while its events go by: branches, pull
// requests, issues, plans and other sessions. The index stores these references, so
// that package task can link sessions without opening them.
package ref

import (
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/internal/base/terminal"
)

// Version is raised when a thread gets other references, so that the index works them out again.
const Version = 2

// A Kind is a sort of thing that sessions refer to.
type Kind string

// The kinds, with what a topic's name is for each.
const (
	Session     Kind = "session"  // its short id
	Plan        Kind = "plan"     // a hash of its opening, or the agent's name for it
	Document    Kind = "document" // the name of a Markdown file that holds a plan or a handoff
	Branch      Kind = "branch"   // its name
	PullRequest Kind = "pr"       // its number; also a merge request
	Issue       Kind = "issue"    // its number, or its key in a tracker
)

// A Topic is one thing that sessions refer to, as "kind:name".
type Topic string

// Topic returns the topic of this kind that has a name.
func (k Kind) Topic(name string) Topic { return Topic(string(k) + ":" + name) }

// Split returns the topic's kind and name.
func (t Topic) Split() (Kind, string) {
	kind, name, _ := strings.Cut(string(t), ":")
	return Kind(kind), name
}

// A Role is what a thread has to do with a topic.
type Role string

// The roles.
const (
	Is        Role = "is"        // the thread belongs to this session
	Forks     Role = "forks"     // the transcript names the session as its parent
	Copies    Role = "copies"    // it opens with a copy of the session's events
	Executes  Role = "executes"  // it began with the plan or the document, or with the session's plan
	PicksUp   Role = "picks-up"  // it was told to continue the session
	Consults  Role = "consults"  // it began by asking for the session's brief
	Writes    Role = "writes"    // it wrote the plan or the document
	WorksOn   Role = "works-on"  // it changed or tended the branch, the pull request or the issue
	Opens     Role = "opens"     // it created the pull request
	Requested Role = "requested" // the user's first request names the pull request or the issue
	Mentions  Role = "mentions"  // a later request names it, or the branch was merely checked out
)

// A Ref is a thread's reference to a topic.
type Ref struct {
	Topic Topic `json:"topic"`
	Role  Role  `json:"role"`
	// Scope tells apart topics of one name, where it is known: it is the whole id of a
	// session, and the name of the repository that has a pull request or an issue.
	Scope   string `json:"scope,omitempty"`
	Message int    `json:"message"` // the first [mN] that shows it
	Count   int    `json:"count"`   // how many events do
}

// Agrees reports whether two references to a topic may mean the same thing.
func (r Ref) Agrees(other Ref) bool {
	return r.Scope == "" || other.Scope == "" || r.Scope == other.Scope
}

// Number returns that of a pull request, or 0 for another topic.
func (r Ref) Number() int {
	n, _ := strconv.Atoi(strings.TrimPrefix(string(r.Topic), string(PullRequest.Topic(""))))
	return n
}

// ToSession returns a reference to the session with this id, which may be a short one.
func ToSession(id string, role Role) Ref {
	r := Ref{Topic: Session.Topic(terminal.ShortID(id)), Role: role, Count: 1}
	if terminal.ShortID(id) != id {
		r.Scope = id
	}
	return r
}

// ParsePullRequest reads a pull request as people type it: "123", "#123", "PR 123",
// "!123", "owner/repo#123" or its address.
func ParsePullRequest(text string) (r Ref, ok bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	if r, ok := atAddress(strings.Trim(text, "<>")); ok {
		kind, _ := r.Topic.Split()
		return r, kind == PullRequest
	}
	if repository, digits, found := strings.Cut(text, "#"); found && strings.Contains(repository, "/") {
		return numbered(PullRequest, digits, lastSegment(repository))
	}
	for _, label := range []string{"pull request", "merge request", "pr", "mr"} {
		text = strings.TrimPrefix(text, label)
	}
	return numbered(PullRequest, strings.TrimLeft(text, " #!-"), "")
}

func numbered(kind Kind, digits, repository string) (Ref, bool) {
	n, err := strconv.ParseUint(digits, 10, 31)
	return Ref{Topic: kind.Topic(strconv.FormatUint(n, 10)), Scope: repository}, err == nil && n > 0
}

func lastSegment(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }
