package ref

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// An outputKind is what the output of a call may name.
type outputKind uint8

const (
	newPullRequest outputKind = 1 << iota
	ownPullRequest            // that of the branch which is checked out
	briefedSession
	committedBranch
)

// maxAwaited bounds the calls that are waited for, since some never get a result.
const maxAwaited = 64

func (t *Notes) call(e *model.Event) {
	c := e.Call
	switch {
	case e.Echo:
		if e.Turn <= 1 && strings.Contains(c.Name+c.Command, "handoff") {
			t.await(e.N, briefedSession)
		}
	case c.Action == model.Edit, c.Action == model.Write:
		t.edit(e)
	case c.Action == model.MCP && OpensPullRequest(c.Name):
		t.await(e.N, newPullRequest)
	case c.Action == model.Shell && slices.ContainsFunc(c.Steps, bearsOnRefs):
		for _, command := range shell.Parse(c.Command).Commands() {
			t.command(e.N, &command)
		}
	}
}

// OpensPullRequest reports whether a command's signature, or the name of an MCP tool,
// is that of creating a pull request.
func OpensPullRequest(name string) bool {
	return name == "gh pr create" || name == "glab mr create" ||
		strings.HasSuffix(name, "create_pull_request") || strings.HasSuffix(name, "create_merge_request")
}

func (t *Notes) edit(e *model.Event) {
	t.workOnBranch(e.N)
	for _, path := range e.Call.Paths {
		topic, ok := documentAt(path)
		if !ok {
			continue
		}
		t.add(e.N, Ref{Topic: topic, Role: Writes})
		if e.Call.Action == model.Write { // an agent may keep the plan that it will propose in a file
			t.plan(e.N, e.Call.Input, Writes)
		}
	}
}

// bearsOnRefs spares most commands a second parse.
func bearsOnRefs(signature string) bool {
	return signature == "git commit" || signature == "git push" || signature == "git rebase" || AsksForge(signature)
}

// AsksForge reports whether a command's signature is one of gh or glab.
func AsksForge(signature string) bool {
	return strings.HasPrefix(signature, "gh ") || strings.HasPrefix(signature, "glab ")
}

func (t *Notes) command(n int, c *shell.Command) {
	switch signature := c.Signature; {
	case signature == "git commit":
		t.await(n, committedBranch)
	case signature == "git push", signature == "git rebase":
		t.workOnBranch(n)
	case OpensPullRequest(signature):
		t.workOnBranch(n)
		t.await(n, newPullRequest)
	case AsksForge(signature):
		t.forge(n, c)
	}
}

// forge takes in a command of gh or glab.
func (t *Notes) forge(n int, c *shell.Command) {
	r, named := Addressed(c)
	_, verb := forgeVerb(c)
	if verb == "checkout" {
		t.Branch = ""
	}
	switch {
	case named:
		t.add(n, r)
	case verb == "view" && MeansOwn(c):
		t.workOnBranch(n)
		t.await(n, ownPullRequest)
	}
}

// Addressed returns the pull request or the issue that a command of gh or glab names.
// Its role is [WorksOn], or [Mentions] where it is merely read: that is often for reference.
func Addressed(c *shell.Command) (r Ref, ok bool) {
	kind, verb := forgeVerb(c)
	role := Mentions
	if slices.Contains([]string{"checkout", "checks", "edit", "update", "ready", "merge", "comment", "note", "review", "develop"}, verb) {
		role = WorksOn
	}
	if i := slices.Index(c.Words, verb); kind != "" && i >= 0 && i+1 < len(c.Words) {
		if r, ok = atAddress(c.Words[i+1]); !ok {
			r, ok = numbered(kind, strings.TrimPrefix(c.Words[i+1], "#"), repositoryFlag(c.Words))
		}
	}
	if strings.HasPrefix(c.Signature, "gh api") {
		r, ok = queried(c.Words)
		for i := 0; i < len(c.Words) && !ok; i++ {
			if !strings.ContainsAny(c.Words[i], "= ") || strings.Contains(c.Words[i], "?") { // not the text of a comment
				r, ok = atAddress(c.Words[i])
			}
		}
	}
	r.Role = role
	return r, ok
}

// forgeVerb takes apart "gh pr merge" and its like. The kind is empty for other commands.
func forgeVerb(c *shell.Command) (kind Kind, verb string) {
	switch parts := strings.Fields(c.Signature); {
	case len(parts) != 3 || parts[0] != "gh" && parts[0] != "glab":
		return "", ""
	case parts[1] == "pr", parts[1] == "mr":
		return PullRequest, parts[2]
	case parts[1] == "issue":
		return Issue, parts[2]
	}
	return "", ""
}

// MeansOwn reports whether a command is about the pull request of the branch that is
// checked out, as those of gh and glab are that name none.
func MeansOwn(c *shell.Command) bool {
	kind, verb := forgeVerb(c)
	if kind != PullRequest || verb == "list" || verb == "status" {
		return false
	}
	args := c.Words[slices.Index(c.Words, verb)+1:]
	hasOperand := len(args) > 0 && !strings.HasPrefix(args[0], "-") || slices.ContainsFunc(args, isNumber)
	return verb == "create" || !hasOperand
}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

// queriedNumber matches how a GraphQL query names a pull request: in place, or in a variable.
var queriedNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`pullRequest\(number: *(\d+)|^(?:number|pr|n)=(\d+)$`)
})

func queried(words []string) (Ref, bool) {
	if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, "pullRequest(") }) {
		return Ref{}, false
	}
	for _, word := range words {
		if m := queriedNumber().FindStringSubmatch(word); m != nil {
			return numbered(PullRequest, m[1]+m[2], "")
		}
	}
	return Ref{}, false
}

func repositoryFlag(words []string) string {
	i := slices.IndexFunc(words, func(word string) bool { return word == "--repo" || word == "-R" })
	if i < 0 || i+1 == len(words) || strings.Contains(words[i+1], "$") {
		return ""
	}
	return strings.ToLower(lastSegment(words[i+1]))
}

func (t *Notes) await(n int, kind outputKind) {
	if t.Awaited == nil || len(t.Awaited) >= maxAwaited {
		t.Awaited = map[int]outputKind{}
	}
	t.Awaited[n] |= kind
}

// Result takes in the end of one of the thread's calls, or more of its output.
func (t *Notes) Result(r *model.Result) {
	awaited := t.Awaited[r.N]
	if r.Outcome != model.NoResult {
		delete(t.Awaited, r.N)
	}
	if awaited&committedBranch != 0 {
		if branch := committedTo(r.Output); branch != "" {
			t.enter(r.N, branch)
		}
		t.workOnBranch(r.N)
	}
	switch {
	case awaited&newPullRequest != 0:
		t.pullRequestIn(r, Opens)
	case awaited&ownPullRequest != 0:
		t.pullRequestIn(r, WorksOn)
	case awaited&briefedSession != 0 && t.Resumes:
		t.add(r.N, ToSession(briefed(r.Output), PicksUp))
	case awaited&briefedSession != 0:
		t.add(r.N, ToSession(briefed(r.Output), Consults))
	}
}

// committedTo returns the branch in git's "[fix/upload 4be1c07] Retry uploads", or "".
func committedTo(output string) string {
	id, _ := shell.Committed(output)
	if id == "" {
		return ""
	}
	head, _, _ := strings.Cut(output, " "+id+"] ")
	branch := head[strings.LastIndexByte(head, '[')+1:]
	if strings.Contains(branch, " ") { // a detached head, or a new repository's first commit
		return ""
	}
	return branch
}

// pullRequestIn notes the pull request whose own address an output gives: as a line, or
// as its "url". One in running text is some other pull request.
func (t *Notes) pullRequestIn(r *model.Result, role Role) {
	for line := range strings.Lines(r.Output) {
		label := "url"
		for word := range words(line) {
			found, ok := atAddress(word)
			if kind, _ := found.Topic.Split(); ok && kind == PullRequest && (role == Opens || strings.HasSuffix(label, "url")) {
				found.Role = role
				t.add(r.N, found)
				return
			}
			if word != "" {
				label = strings.ToLower(word)
			}
		}
	}
}
