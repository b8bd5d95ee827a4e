package ref

import (
	"hash/fnv"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// words splits a text at spaces, quotes and brackets, and drops closing punctuation.
func words(text string) iter.Seq[string] {
	parts := func(r rune) bool {
		switch r {
		case '"', '\'', '`', '<', '>', '(', ')', '[', ']', '*', ',', ';':
			return true
		}
		return r <= ' ' || r > unicode.MaxASCII && unicode.IsPunct(r)
	}
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(text, parts) {
			if !yield(strings.TrimRight(word, ".:!?")) {
				return
			}
		}
	}
}

// atAddress reads the address of a pull request or an issue, on a forge's site or in
// its API, or that of a ticket in a tracker.
func atAddress(word string) (Ref, bool) {
	if strings.Count(word, "/") < 3 {
		return Ref{}, false
	}
	segments := strings.FieldsFunc(strings.ToLower(word), func(r rune) bool { return strings.ContainsRune("/#?", r) })
	segments = slices.DeleteFunc(segments, func(s string) bool { return s == "-" }) // GitLab's
	for i := 1; i+1 < len(segments); i++ {
		repository, name := segments[i-1], segments[i+1]
		if strings.ContainsAny(repository, "{$:") { // a placeholder
			repository = ""
		}
		switch segments[i] {
		case "pull", "pulls", "merge_requests", "pull-requests", "pullrequest":
			return numbered(PullRequest, name, repository)
		case "issues":
			return numbered(Issue, name, repository)
		case "issue", "browse": // Linear and Jira
			team, digits, _ := strings.Cut(name, "-")
			_, err := strconv.Atoi(digits)
			return Ref{Topic: Issue.Topic(strings.ToUpper(name))}, err == nil && team != "" && strings.Contains(word, "://")
		}
	}
	return Ref{}, false
}

// ticketsIn returns the pull requests and issues that a person's words name, each once.
func ticketsIn(text string) []Ref {
	// Below this, "#2" and "issue 2" more often point to an item of a list.
	const leastIssueDigits = 2
	var found []Ref
	var last [3]string // words, the latest first
	for typed := range words(text) {
		if last = [3]string{typed, last[0], last[1]}; !strings.ContainsFunc(typed, unicode.IsDigit) {
			continue
		}
		word, before, twoBefore := strings.ToLower(typed), strings.ToLower(last[1]), strings.ToLower(last[2])
		digits := strings.TrimPrefix(strings.TrimPrefix(word, "pr"), "#")
		r, ok := atAddress(word)
		switch {
		case ok:
		case before == "pr", before == "mr", strings.HasPrefix(word, "pr"), before == "request" && twoBefore == "pull":
			r, ok = numbered(PullRequest, strings.TrimPrefix(digits, "!"), "")
		case len(digits) < leastIssueDigits:
		case before == "issue", word[0] == '#' && !isColour(digits):
			r, ok = numbered(Issue, digits, "")
		}
		if ok && !slices.ContainsFunc(found, func(other Ref) bool { return other.Topic == r.Topic }) {
			found = append(found, r)
		}
	}
	return found
}

func isColour(digits string) bool { return len(digits) >= len("rrggbb") || digits[0] == '0' }

// sessionsIn returns the whole session ids in a text, also where one names a transcript.
func sessionsIn(text string) (ids []string) {
	const uuidLength = 36
	for word := range words(text) {
		word = strings.TrimSuffix(word, ".jsonl")
		id := word[max(len(word)-uuidLength, 0):]
		if len(id) == uuidLength && strings.Count(id, "-") == 4 && strings.Trim(id, "0123456789abcdef-") == "" {
			ids = append(ids, id)
		}
	}
	return ids
}

// briefed returns the session that a brief of ours is about, or "".
func briefed(text string) string {
	_, rest, found := strings.Cut(text, " · session ")
	if !found {
		return ""
	}
	if end := strings.IndexAny(rest, " \r\n\\\""); end >= 0 { // the brief may be in JSON
		rest = rest[:end]
	}
	return rest
}

// documentAt returns the topic of a Markdown file that hands work on, by its path.
func documentAt(path string) (Topic, bool) {
	path = strings.ToLower(strings.TrimPrefix(path, "@"))
	name := lastSegment(path)
	if !strings.HasSuffix(name, ".md") {
		return "", false
	}
	folder := lastSegment(strings.TrimRight(strings.TrimSuffix(path, name), `/\`))
	handsOn := func(word string) bool {
		return slices.Contains([]string{"plan", "handoff", "handover", "spec", "prd", "research", "brainstorm", "design"},
			strings.TrimSuffix(word, "s"))
	}
	named := strings.FieldsFunc(folder+" "+name, func(r rune) bool { return !unicode.IsLetter(r) })
	return Document.Topic(name), slices.ContainsFunc(named, handsOn)
}

// planOf returns the topic of a plan. Its opening stands for it, since the user may
// edit the rest before approving it.
func planOf(text string) (Topic, bool) {
	const opening = 160 // bytes: a heading, and the start of what follows it
	text = strings.TrimSpace(text)
	if intro, rest, _ := strings.Cut(text, "\n"); !strings.HasPrefix(text, "#") && strings.HasSuffix(strings.TrimSpace(intro), ":") {
		text = rest // "Implement the following plan:"
	}
	text = strings.Join(strings.Fields(text[:min(len(text), 4*opening)]), " ")
	h := fnv.New64a()
	h.Write([]byte(text[:min(len(text), opening)]))
	return Plan.Topic(strconv.FormatUint(h.Sum64(), 36)), text != ""
}

// asksToContinue reports whether a request is to go on with earlier work.
func asksToContinue(request string) bool {
	const opening = 120 // bytes; further on, these words are about something else
	request = strings.ToLower(request[:min(len(request), opening)])
	return slices.ContainsFunc([]string{"continue", "resume", "pick up", "carry on", "keep going", "left off", "take over", "handoff"},
		func(phrase string) bool { return strings.Contains(request, phrase) })
}
