package task

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// A report is what one output of gh or glab says about a pull request. What it does
// not show is empty.
type report struct {
	state, review, threads string
	ci                     ciReport
}

// A ciReport is the worst state among the jobs that an output lists.
type ciReport struct {
	state     model.Outcome // as [shell.CIState] gives it
	failedJob string
	filtered  bool // there may be more jobs
}

// A pullRequestJSON has the fields that "gh pr view --json" and GitHub's GraphQL API share.
type pullRequestJSON struct {
	State          string
	IsDraft        bool
	Mergeable      any // a word, and in the REST API a boolean
	ReviewDecision string
	ReviewThreads  struct {
		Nodes    []struct{ IsResolved *bool }
		PageInfo struct{ HasNextPage bool }
	}
	StatusCheckRollup []checkJSON
	Data              struct {
		Repository struct{ PullRequest *pullRequestJSON }
	}
}

// A checkJSON is an item of a statusCheckRollup, or of "gh pr checks --json".
type checkJSON struct{ Name, Context, Bucket, State, Status, Conclusion string }

// readReport reads the output of commands that ask about one pull request. whole says
// that nothing filtered it, so that what it lacks is not there.
func readReport(output string, whole bool) (r report) {
	for rest := output; rest != ""; {
		line, next, _ := strings.Cut(rest, "\n")
		if strings.HasPrefix(line, "{") || strings.HasPrefix(line, "[") {
			var value json.RawMessage
			decoder := json.NewDecoder(strings.NewReader(rest))
			if decoder.Decode(&value) == nil {
				r.readJSON(value, whole)
				next = rest[decoder.InputOffset():]
			}
		} else if name, value, ok := strings.Cut(strings.TrimSpace(line), ":\t"); ok {
			r.readField(name, value)
		}
		rest = next
	}
	if r.ci.state == model.NoResult {
		r.ci.state, r.ci.failedJob = shell.CIState(output)
		r.ci.filtered = !whole
	}
	return r
}

// readField reads a line of what "gh pr view" prints into a pipe.
func (r *report) readField(name, value string) {
	switch {
	case name == "state":
		r.state = cmp.Or(r.state, stateOf(value))
	case name == "reviewers" && strings.Contains(value, "(Changes requested)"):
		r.review = "changes requested"
	case name == "reviewers" && strings.Contains(value, "(Approved)"):
		r.review = "approved"
	case name == "reviewers" && strings.Contains(value, "(Requested)"):
		r.review = "review requested"
	}
}

func stateOf(word string) string {
	word = strings.ToLower(word)
	if slices.Contains([]string{open, draft, merged, closed}, word) {
		return word
	}
	return ""
}

// readJSON keeps what fits: a field of another type, as a filter may leave it, is left empty.
func (r *report) readJSON(value []byte, whole bool) {
	var pr pullRequestJSON
	if value[0] == '[' {
		_ = json.Unmarshal(value, &pr.StatusCheckRollup)
		pr.StatusCheckRollup = slices.DeleteFunc(pr.StatusCheckRollup, func(c checkJSON) bool { return c.Bucket == "" })
	} else if _ = json.Unmarshal(value, &pr); pr.Data.Repository.PullRequest != nil {
		pr = *pr.Data.Repository.PullRequest
	}
	// In lower case it is the REST API's, where a merged one is "closed".
	if state := stateOf(pr.State); state != "" && (state != pr.State || state == open) {
		r.state = state
	}
	if r.state == open && pr.IsDraft {
		r.state = draft
	}
	if r.state == open && pr.Mergeable == "CONFLICTING" {
		r.state = conflicting
	}
	r.review = cmp.Or(strings.ToLower(strings.ReplaceAll(pr.ReviewDecision, "_", " ")), r.review)
	r.threads = cmp.Or(pr.threads(whole), r.threads)
	r.ci = cmp.Or(checksState(pr.StatusCheckRollup, whole), r.ci)
}

func (pr *pullRequestJSON) threads(whole bool) string {
	unresolved := 0
	for _, thread := range pr.ReviewThreads.Nodes {
		if thread.IsResolved == nil {
			return ""
		}
		if !*thread.IsResolved {
			unresolved++
		}
	}
	switch {
	case unresolved > 0:
		return terminal.Plural(unresolved, "review thread") + " unresolved"
	case whole && len(pr.ReviewThreads.Nodes) > 0 && !pr.ReviewThreads.PageInfo.HasNextPage:
		return "review threads resolved"
	}
	return ""
}

func checksState(checks []checkJSON, whole bool) ciReport {
	state := model.NoResult
	for _, c := range checks {
		switch strings.ToLower(cmp.Or(c.Bucket, c.Conclusion, c.State, c.Status)) {
		case "fail", "failure", "error", "timed_out", "startup_failure":
			return ciReport{state: model.Failed, failedJob: cmp.Or(c.Name, c.Context)}
		case "pending", "queued", "in_progress", "waiting", "expected":
			state = model.Unknown
		case "cancel", "cancelled":
			if state != model.Unknown {
				state = model.Cancelled
			}
		case "pass", "success":
			if whole {
				state = cmp.Or(state, model.Passed)
			}
		}
	}
	return ciReport{state: state}
}

func (r ciReport) String() string {
	switch {
	case r.state == model.Failed && r.failedJob != "":
		return fmt.Sprintf("CI failed (%.60s)", r.failedJob)
	case r.state == model.Unknown:
		return "CI pending"
	case r.state == model.Passed && r.filtered:
		return "CI passed in the jobs shown"
	case r.state == model.NoResult:
		return ""
	}
	return "CI " + string(r.state)
}
