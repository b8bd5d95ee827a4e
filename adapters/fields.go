package adapters

import (
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/model"
)

// Time reads a timestamp: RFC 3339 and its looser spellings, or a Unix time in
// seconds or milliseconds. One without a zone is UTC. Anything else is zero.
func Time(v gjson.Result) time.Time {
	if v.Type == gjson.String {
		if t, err := time.Parse(time.RFC3339Nano, v.Str); err == nil {
			return t
		}
		loose := strings.Replace(strings.ToUpper(strings.TrimSpace(v.Str)), " ", "T", 1)
		for _, layout := range []string{time.RFC3339Nano, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05"} {
			if t, err := time.Parse(layout, strings.ReplaceAll(loose, " ", "")); err == nil {
				return t
			}
		}
	}
	const firstMillis = 1e11 // as seconds, the year 5138; as milliseconds, 1973
	switch n := v.Float(); {
	case v.Type == gjson.True || !(n > 0 && n < 1e15):
		return time.Time{}
	case n < firstMillis:
		return time.UnixMilli(int64(n * 1000))
	default:
		return time.UnixMilli(int64(n))
	}
}

// Diff writes a replacement as the Input of an edit.
func Diff(before, after string) string {
	var b strings.Builder
	b.Grow(len(before) + len(after) + (len(before)+len(after))/16)
	for _, side := range [...]struct{ mark, text string }{{"-", before}, {"+", after}} {
		for line := range strings.Lines(side.text) {
			b.WriteString(side.mark)
			b.WriteString(strings.TrimSuffix(line, "\n"))
			b.WriteByte('\n')
		}
	}
	return b.String()
}

// Arguments writes a call's JSON arguments as its Input: one "name: value" for
// each, with strings unescaped so that their words can be found.
func Arguments(args gjson.Result) string {
	if !args.IsObject() {
		return args.String()
	}
	var lines []string
	args.ForEach(func(name, value gjson.Result) bool {
		lines = append(lines, name.Str+": "+value.String())
		return true
	})
	return strings.Join(lines, "\n")
}

// PatchPaths lists the files that a patch in the "*** Begin Patch" format
// changes. Several agents use it with OpenAI's models.
func PatchPaths(patch string) []string {
	var paths []string
	for line := range strings.Lines(patch) {
		for _, heading := range [...]string{"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"} {
			if name, ok := strings.CutPrefix(line, heading); ok {
				paths = append(paths, strings.TrimSpace(name))
			}
		}
	}
	return paths
}

// FilePath turns a file: URL into a path, and returns anything else unchanged.
func FilePath(s string) string {
	u, err := url.Parse(s)
	if err != nil || u.Scheme != "file" {
		return s
	}
	if rest := strings.TrimPrefix(u.Path, "/"); project.HasDrive(rest) {
		return rest
	}
	return u.Path
}

// TodoStatus maps the agents' words for the state of a todo to ours.
func TodoStatus(word string) model.TodoStatus {
	switch strings.ToLower(word) {
	case "":
		return ""
	case "in_progress", "in-progress":
		return model.InProgress
	case "completed", "done":
		return model.Completed
	case "cancelled", "canceled", "deleted":
		return model.Dropped
	default:
		return model.Pending
	}
}

// Fault says whether an error from the model's service is about quota.
func Fault(message string) model.Via {
	message = strings.ToLower(message)
	for _, cue := range [...]string{"quota", "usage limit", "usage_limit", "rate limit", "rate_limit", "limit reached", "hit your limit", "credit balance", "resource_exhausted"} {
		if strings.Contains(message, cue) {
			return model.Quota
		}
	}
	return model.APIError
}
