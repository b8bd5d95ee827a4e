package shell

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/model"
)

// asksCI reports whether c reports how a forge's checks went.
func (c *Command) asksCI() bool {
	return c.Signature == "gh pr checks" || c.Signature == "gh run watch" || c.Signature == "glab ci status"
}

func (r *run) verdictOfCI(c *Command) model.Outcome {
	switch state := ciState(r.output); {
	case state == model.Failed:
		return state
	case state == model.NoResult && complains(r.output, c.tool):
		return model.Failed
	case state == model.NoResult && r.proves(c) && c.Signature == "gh pr checks" && !set("--json").hasAny(c.args):
		return model.Passed
	case state == model.Passed && c.view.tail == 0 && c.view.showsFailures(nil, []string{"a\tfail\t", "a\tpending\t"}, r.evidence().lines):
		return state
	}
	return model.Unknown
}

// jobState reads a job's state as gh and glab spell it. Unknown is pending.
func jobState(word string) model.Outcome {
	switch strings.ToLower(word) {
	case "pass", "success":
		return model.Passed
	case "fail", "failure", "failed":
		return model.Failed
	case "cancelled", "canceled":
		return model.Cancelled
	case "pending", "running":
		return model.Unknown
	}
	return model.NoResult
}

// lastListing returns the last of the listings that a watch prints.
func lastListing(output string) string {
	return output[max(strings.LastIndex(output, "Refreshing "), 0):]
}

// CIState returns the worst state among the jobs that output lists, with the name of one
// that failed. Unknown is pending, Cancelled is no verdict, and NoResult says that it lists none.
func CIState(output string) (state model.Outcome, failed string) {
	return ciState(output), failedJob(output)
}

// ciState returns the worst state among the jobs that output lists, or NoResult.
func ciState(output string) model.Outcome {
	jobs := jobsOf(output)
	for _, state := range [...]model.Outcome{model.Failed, model.Unknown, model.Cancelled, model.Passed} {
		if slices.ContainsFunc(jobs, func(j job) bool { return j.state == state }) {
			return state
		}
	}
	return model.NoResult
}

// failedJob returns the name of a job that output lists as failed, or "".
func failedJob(output string) string {
	for _, j := range jobsOf(output) {
		if j.state == model.Failed && j.name != "" {
			return plain.Line(j.name, maxCause/2)
		}
	}
	return ""
}

type job struct {
	name  string
	state model.Outcome
}

// jobsOf returns the jobs in output, each in its latest state. A line that sums
// up a whole run is a job without a name.
func jobsOf(output string) []job {
	var jobs []job
	latest := map[string]int{}
	for line := range strings.Lines(lastListing(output)) {
		j := readJob(strings.TrimSpace(line))
		if i, seen := latest[j.name]; seen && j.state != model.NoResult {
			jobs[i] = j
		} else if j.state != model.NoResult {
			latest[j.name], jobs = len(jobs), append(jobs, j)
		}
	}
	// "gh run watch" marks a job that was cancelled like one that failed.
	whole := slices.Contains(jobs, job{state: model.Cancelled})
	annotated := annotatedJobs(lastListing(output))
	for i, j := range jobs {
		told := annotated[j.name]
		if j.state == model.Failed && (told == model.Cancelled || whole && told != model.Failed) {
			jobs[i].state = model.Cancelled
		}
	}
	return jobs
}

// annotatedJobs reads how jobs ended from the annotations of a run, each of which has its job on
// the next line. "The operation was canceled" is not enough, since a job that timed out says so too.
func annotatedJobs(listing string) map[string]model.Outcome {
	endings, previous := map[string]model.Outcome{}, ""
	_, annotations, _ := strings.Cut(listing, "ANNOTATIONS")
	for line := range strings.Lines(annotations) {
		cancels := startsWithAny(previous, "X Canceling since ") || containsAny(previous, " was canceled by ", " was canceled because ")
		name := strings.TrimSpace(line[:max(strings.LastIndex(line, ": "), 0)])
		switch {
		case name == "":
		case cancels:
			endings[name] = model.Cancelled
		case strings.HasPrefix(previous, "X Process completed with exit code") && endings[name] == "":
			endings[name] = model.Failed
		}
		previous = strings.TrimSpace(line)
	}
	return endings
}

func readJob(line string) job {
	if name, rest, ok := strings.Cut(line, "\t"); ok {
		state, _, _ := strings.Cut(rest, "\t")
		return job{name, jobState(state)}
	}
	if name, _, ok := strings.Cut(line, " (ID "); ok { // gh run watch
		symbol, name, _ := strings.Cut(name, " ")
		name, _, _ = strings.Cut(name, " in ")
		return job{name, map[string]model.Outcome{"✓": model.Passed, "X": model.Failed, "*": model.Unknown}[symbol]}
	}
	for _, label := range [...]string{"completed with '", "Pipeline state: "} {
		if _, state, ok := strings.Cut(line, label); ok {
			return job{state: jobState(strings.TrimRight(state, "'"))}
		}
	}
	switch line {
	case "All checks were successful":
		return job{state: model.Passed}
	case "Some checks were not successful":
		return job{state: model.Failed}
	case "Some checks were cancelled":
		return job{state: model.Cancelled}
	case "Some checks are still pending":
		return job{state: model.Unknown}
	}
	return job{}
}
