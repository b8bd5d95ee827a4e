package work

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/internal/shell"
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
	Kind   DeliveryKind
	Commit string // its abbreviated id
	Number int    // of a pull request
	URL    string // of a pull request
	Title  string // a commit's subject, or a pull request's title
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

// Attempts reports whether the step is a run that sets out to deliver in some way.
func (st *Step) Attempts(kind DeliveryKind) bool {
	return st.IsRun() && slices.ContainsFunc(st.Call.Steps, func(step string) bool { return deliveryKind(step) == kind })
}

// Delivered returns what a step delivered, in order.
func (s *Session) Delivered(st *Step) []Delivery {
	if st.Attempts(Commit) || st.Attempts(Push) || st.Attempts(PullRequest) {
		return Delivered(st.Call, s.Text(st))
	}
	return nil
}

// Delivered returns what a call delivered, in order: what its output shows, and if
// it passed, all that it set out to. The output may be empty.
func Delivered(c *model.Call, output string) []Delivery {
	if !slices.ContainsFunc(c.Steps, func(step string) bool { return deliveryKind(step) != "" }) {
		return nil
	}
	var all []Delivery
	for _, command := range shell.Parse(c.Command).Commands() {
		d := Delivery{Kind: deliveryKind(command.Signature)}
		switch d.Kind {
		case Commit:
			if d.Commit, d.Title = shell.Committed(output); d.Commit == "" {
				d.Title = titleIn(command.Words, "--message", 'm')
			}
		case PullRequest:
			d.URL, d.Number = PullRequestIn(output)
			d.Title = titleIn(command.Words, "--title", 't')
		case Push:
		default:
			continue
		}
		if c.Outcome == model.Passed || d.Commit != "" || d.URL != "" {
			all = append(all, d)
		}
	}
	return all
}

// PullRequestIn returns the first address of a pull or merge request in a text,
// and its number.
func PullRequestIn(text string) (url string, number int) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"'<>()[]*`+"`", r) }) {
		word = strings.TrimRight(word, ".,;:/")
		for _, kind := range []string{"/pull/", "/merge_requests/"} {
			_, digits, _ := strings.Cut(word, kind)
			if number, err := strconv.Atoi(digits); err == nil && number > 0 {
				return word, number
			}
		}
	}
	return "", 0
}

// titleIn returns the first line of a flag's value, if the command spells it out.
func titleIn(words []string, long string, short byte) string {
	for i, word := range words {
		value, found := strings.CutPrefix(word, long+"=")
		isShort := len(word) > 1 && word[0] == '-' && word[1] != '-' && word[len(word)-1] == short // also "-am"
		if (word == long || isShort) && i+1 < len(words) {
			value, found = words[i+1], true
		}
		if !found {
			continue
		}
		title, rest, _ := strings.Cut(value, "\n")
		if strings.HasPrefix(title, "$") { // a variable, or a here-document
			title, _, _ = strings.Cut(rest, "\n")
		}
		return strings.TrimSpace(title)
	}
	return ""
}
