// Package title says in one line what a session's work was, while its events go by.
//
// The first request that names its subject is the title. Many do not: they are an
// address, a command or "yes". Then the title is, from the best: that of the pull
// request which the session opened, the subject of its first commit, the request
// with the opening of the agent's answer, the request alone.
package title

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// Version is raised when a session gets another title, so that the index works it out again.
const Version = 1

const (
	length = 80   // characters of a title
	read   = 2000 // bytes of a message
)

// A basis is what a title was taken from, the best first.
type basis int

const (
	request basis = iota
	pullRequest
	commit
	address // a request that points to its subject
	vague   // one that leaves it to a later request
)

// A Title is the best so far. It is stored, so that reading can go on from there.
type Title struct {
	Text  string `json:"opening,omitempty"`
	Basis basis  `json:"title_basis,omitempty"`
	// Request is the request that Text improves on, and At its [mN].
	Request string `json:"title_request,omitempty"`
	At      int    `json:"title_at,omitempty"`
}

// Take takes in a thread's next event.
func (t *Title) Take(e *model.Event) {
	switch {
	case e.Rewound > 0 && e.N-e.Rewound <= t.At:
		*t = Title{}
	case e.IsPrompt(), e.Via == model.Task, e.Via == model.Automation:
		if t.Text == "" || t.Basis == vague {
			t.ask(e)
		}
	case t.Basis == request:
	case e.Kind == model.Assistant && t.Basis >= address && e.Turn <= 1:
		t.answer(e.Text)
	case e.Call != nil && t.Basis > pullRequest:
		t.deliver(e.Call)
	}
}

// Or returns the title that the agent gave, unless that only repeats an address or
// a command and t is better.
func (t *Title) Or(given string) string {
	if t.Text != "" && (given == "" || strings.Contains(given, "://") || given[0] == '/') {
		return t.Text
	}
	return given
}

func (t *Title) ask(e *model.Event) {
	// Bytes of the words that are neither filler nor address. Beside an address, a few
	// say only what to do with it: "address the review feedback on".
	const least, leastBesideAddress = 8, 32
	text, _, _ := strings.Cut(e.Headline(), plain.FrameOpening)
	text = text[:min(len(text), read)]
	pasted := speech.IsPasted(text)
	if !pasted {
		text = speech.Own(text)
	}
	line, subject, points := shorten(speech.Unlinked(text))
	next := Title{Text: strings.Clone(plain.Line(line, length)), At: e.N}
	switch {
	case pasted, points && subject < leastBesideAddress:
		next.Basis, next.Request = address, next.Text
	case subject < least, speech.IsReply(text), speech.IsThanks(text):
		next.Basis, next.Request = vague, next.Text
	}
	if t.Text == "" || next.Basis < t.Basis {
		*t = next
	}
}

// answer adds the first sentence that says something. The turn's last message stands.
func (t *Title) answer(text string) {
	const leastBytes, requestLength = 25, length / 2
	for _, sentence := range prose.Sentences(speech.Prose(text[:min(len(text), read)])) {
		if len(sentence) >= leastBytes && !speech.IsIntention(sentence) {
			line, _, _ := shorten(sentence)
			t.Text = plain.Line(plain.Line(t.Request, requestLength)+": "+line, length)
			return
		}
	}
}

func (t *Title) deliver(c *model.Call) {
	delivers := func(step string) bool { return step == "git commit" || strings.HasSuffix(step, " create") }
	if !slices.ContainsFunc(c.Steps, delivers) {
		return
	}
	for _, command := range shell.Parse(c.Command).Commands() {
		from := pullRequest
		if command.Signature == "git commit" {
			from = commit
		}
		if text := command.Title(); text != "" && from < t.Basis {
			t.Text, t.Basis = strings.Clone(plain.Line(text, length)), from
		}
	}
}

// shorten puts a command, addresses and long paths into few words. It also counts
// the bytes of the words that name a subject, and reports whether there is an address.
func shorten(text string) (line string, subject int, points bool) {
	const longPath = 30
	words := strings.Fields(text)
	isCommand := len(words) > 0 && words[0][0] == '/' && strings.Count(words[0], "/") == 1
	for i, word := range words {
		switch {
		case i == 0 && isCommand:
			if words[0] = spaced(word[strings.LastIndexAny(word, "/:")+1:]); len(words) > 1 {
				words[0] += ":"
			}
			continue
		case strings.Contains(word, "://"):
			words[i], points = place(word), true
			continue
		case isReference(word):
			points = true
			continue
		case isCommand && path.Ext(word) == ".md": // a plan, named for its subject after its date
			words[i] = spaced(strings.TrimLeft(strings.TrimSuffix(path.Base(word), ".md"), "@0123456789-"))
		case len(word) > longPath && strings.Count(word, "/") > 1:
			words[i] = path.Base(word)
		}
		for _, part := range prose.Words(words[i]) {
			if !prose.IsFiller(part) {
				subject += len(part)
			}
		}
	}
	return strings.Join(words, " "), subject, points
}

func spaced(name string) string { return strings.NewReplacer("-", " ", "_", " ").Replace(name) }

// isReference recognises "#12" and "acme/shop#12".
func isReference(word string) bool {
	_, number, found := strings.Cut(strings.TrimRight(word, ".,:?!"), "#")
	return found && isNumber(number)
}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

// place names an address: "#12" for an issue or its like, else by its host and a short path.
func place(address string) string {
	u, err := url.Parse(strings.Trim(address, "<>()[].,"))
	if err != nil {
		return address
	}
	parts := strings.Split(strings.Trim(u.Path, "/"), "/")
	for i, part := range parts[1:] {
		switch kind := parts[i]; {
		case !isNumber(part):
		case slices.Contains([]string{"issues", "pull", "discussions", "merge_requests", "pull-requests"}, kind):
			return "#" + part
		case slices.Contains([]string{"runs", "pipelines", "jobs"}, kind):
			return "a CI run"
		}
	}
	if len(parts) > 2 {
		parts = []string{"…", parts[len(parts)-1]}
	}
	return path.Join(u.Host, path.Join(parts...))
}
