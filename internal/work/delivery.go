package work

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work/task/ref"
	"github.com/agent-history/agent-history/model"
)

// A DeliveryKind is a way of handing work over.
type DeliveryKind string

// The kinds of delivery.
const (
	Commit      DeliveryKind = "commit"
	Push        DeliveryKind = "push"
	PullRequest DeliveryKind = "pull_request" // a new one; also a merge request
)

// A Delivery is a commit, a push or a pull request that a run made. What the
// run does not show is empty.
type Delivery struct {
	Kind    DeliveryKind
	Commit  string // its abbreviated id
	Number  int    // of a pull request
	URL     string // of a pull request
	Title   string // a commit's subject, or a pull request's title
	NoHooks bool   // git was told to skip them
	Folder  string // where the command ran, if that is known and outside the session's worktree
}

func deliveryKind(signature string) DeliveryKind {
	switch signature {
	case "git commit":
		return Commit
	case "git push":
		return Push
	case "gh pr create", "glab mr create":
		return PullRequest
	}
	return ""
}

// Attempts reports whether the step sets out to deliver in some way.
func (st *Step) Attempts(kind DeliveryKind) bool {
	if c := st.Call; c != nil && c.Action == model.MCP {
		return kind == PullRequest && ref.OpensPullRequest(c.Name)
	}
	return st.IsRun() && slices.ContainsFunc(st.Call.Steps, func(step string) bool { return deliveryKind(step) == kind })
}

func (st *Step) attemptsAny() bool {
	return st.IsRun() && slices.ContainsFunc(st.Call.Steps, func(step string) bool { return deliveryKind(step) != "" })
}

// Shipping returns the only steps that can deliver something, or change what was delivered:
// those that use git, a forge or an MCP tool.
func (s *Session) Shipping() []*Step {
	ships := func(signature string) bool { return strings.HasPrefix(signature, "git ") || ref.AsksForge(signature) }
	var steps []*Step
	for i := range s.Steps {
		if st := &s.Steps[i]; st.Call != nil && (st.Call.Action == model.MCP || slices.ContainsFunc(st.Call.Steps, ships)) {
			steps = append(steps, st)
		}
	}
	return steps
}

// Delivered returns what a step delivered, in order: what its output shows, and if
// it passed, all that it set out to.
func (s *Session) Delivered(st *Step) []Delivery {
	if !st.IsRun() && st.Attempts(PullRequest) && st.Call.Outcome == model.Passed {
		url, number := PullRequestIn(s.Text(st))
		return []Delivery{{Kind: PullRequest, URL: url, Number: number}}
	}
	if !st.attemptsAny() {
		return nil
	}
	var all []Delivery
	output := s.Text(st)
	for _, command := range s.Script(st).Commands() {
		d := Delivery{Kind: deliveryKind(command.Signature), Title: command.Title()}
		var shown bool
		switch d.Kind {
		case Commit:
			id, subject := shell.Committed(output)
			d.Commit, d.Title, shown = id, cmp.Or(subject, d.Title), id != ""
		case PullRequest:
			d.URL, d.Number = PullRequestIn(output)
			shown = d.URL != ""
		case Push:
			shown = showsPush(output)
		default:
			continue
		}
		d.NoHooks = slices.Contains(command.Words, "--no-verify")
		if !s.holds(command.Dir()) || isThrowaway(command.Dir(), st.Call.Command) {
			d.Folder = command.Dir()
		}
		if !slices.Contains(command.Words, "--dry-run") && (shown || st.Call.Outcome == model.Passed) {
			all = append(all, d)
		}
	}
	return all
}

// isThrowaway reports whether a folder that a script names by a variable is a temporary one.
func isThrowaway(folder, script string) bool {
	name := strings.ToLower(folder)
	return strings.HasPrefix(name, "$") && (strings.Contains(script, "mktemp -d") || strings.Contains(name, "tmp"))
}

// holds reports whether a folder is the session's or lies in its worktree. Git Bash
// writes "D:/shop" as "/d/shop", and WSL as "/mnt/d/shop".
func (s *Session) holds(folder string) bool {
	root := s.Folder()
	if drive, rest, found := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(folder, "/mnt"), "/"), "/"); found && len(drive) == 1 {
		if len(root) > 1 && root[1] == ':' && strings.EqualFold(root[:1], drive) {
			folder = root[:2] + "/" + rest
		}
	}
	_, inside := project.Rel(root, folder)
	return inside || folder == s.CWD
}

// showsPush recognises git's "   4be1c07..9a0b3f2  main -> main" after "To ADDRESS".
func showsPush(output string) bool {
	_, refs, found := strings.Cut("\n"+output, "\nTo ")
	return found && strings.Contains(refs, " -> ") && !strings.Contains(refs, " ! [")
}

// HookChecks returns the kinds of check that the hooks of a commit or a push ran, if
// all of them passed.
func (s *Session) HookChecks(st *Step) []model.Check {
	if !st.attemptsAny() {
		return nil
	}
	passed, known := s.hookChecks[st.Event]
	if !known {
		if s.hookChecks == nil {
			s.hookChecks = map[*model.Event][]model.Check{}
		}
		passed = allPassed(s.Script(st).HookChecks(s.Text(st)))
		s.hookChecks[st.Event] = passed
	}
	return passed
}

func allPassed(checks []shell.HookCheck) (passed []model.Check) {
	for _, check := range checks {
		if check.Outcome != model.Passed {
			return nil
		}
		if check.Check != "" && !slices.Contains(passed, check.Check) {
			passed = append(passed, check.Check)
		}
	}
	return passed
}

// Tends returns the number of the pull request that a step works on, or 0. Merely
// viewing one is often for reference.
func (s *Session) Tends(st *Step) int {
	if !st.IsRun() || !slices.ContainsFunc(st.Call.Steps, ref.AsksForge) {
		return 0
	}
	for _, command := range s.Script(st).Commands() {
		if r, named := ref.Addressed(&command); named && r.Role == ref.WorksOn && r.Number() > 0 {
			return r.Number()
		}
	}
	return 0
}

// PullRequestIn returns the first address of a pull or merge request in a text,
// and its number.
func PullRequestIn(text string) (url string, number int) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"'<>()[]*`+"`", r) }) {
		word = strings.TrimRight(word, ".,;:/")
		ofAPI := strings.Contains(word, "/repos/") && strings.Contains(word, "/pulls/")
		if r, ok := ref.ParsePullRequest(word); ok && !ofAPI && strings.HasSuffix(word, "/"+strconv.Itoa(r.Number())) {
			return word, r.Number()
		}
	}
	return "", 0
}

// Rebases reports whether a step may have given earlier commits other ids.
func (s *Session) Rebases(st *Step) bool {
	if st.passedStep("git cherry-pick") != "" {
		return true
	}
	mayRebase := st.IsRun() && (slices.Contains(st.Call.Steps, "git rebase") || slices.Contains(st.Call.Steps, "git pull"))
	return mayRebase && strings.Contains(s.Text(st), "Successfully rebased")
}

// Uncommits reports whether a step moved the branch to another commit, as "git reset HEAD~" does.
func (s *Session) Uncommits(st *Step) bool {
	return st.passedStep("git reset") != "" && slices.ContainsFunc(s.Script(st).Commands(), func(c shell.Command) bool {
		moves := func(word string) bool {
			return strings.HasPrefix(word, "HEAD~") || strings.HasPrefix(word, "HEAD^") || strings.HasPrefix(word, "origin/") || word == "--soft"
		}
		return c.Signature == "git reset" && !slices.Contains(c.Words, "--") && slices.ContainsFunc(c.Words, moves)
	})
}
