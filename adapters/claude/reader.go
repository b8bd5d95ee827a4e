package claude

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// A reader is one reading of one file.
type reader struct {
	layout
	state
	rec *adapters.Recorder

	ownFiles map[string]bool // by subagent: whether it has a file; nil until needed
}

// state is all that one line leaves for the next, so that reading can stop
// after any of them. It holds no text from the transcript.
type state struct {
	At jsonl.Cursor `json:"at"`

	Session   string `json:"session,omitempty"`   // where the path does not name it
	Spoken    bool   `json:"spoken,omitempty"`    // there was a message, so this is a transcript
	Warmup    bool   `json:"warmup,omitempty"`    // the file is of an agent that only primed the cache
	Sidechain string `json:"sidechain,omitempty"` // the latest subagent without an id

	Talk   conversation  `json:"talk,omitzero"`
	Titles titles        `json:"titles,omitzero"`
	Seen   adapters.Seen `json:"seen,omitzero"`
}

// conversation is the state of one thread.
type conversation struct {
	Response uint64 `json:"response,omitempty"` // the key of the latest one
	// Since that response:
	Compacted bool   `json:"compacted,omitempty"` // a boundary waits for its summary
	Invoked   bool   `json:"invoked,omitempty"`   // a typed skill waits for its body
	Rejected  bool   `json:"rejected,omitempty"`  // the user declined a call
	Objection uint64 `json:"objection,omitempty"` // the hash of the words that went with that
	Fired     bool   `json:"fired,omitempty"`     // a schedule is about to send a prompt

	Observer  bool       `json:"observer,omitempty"`  // see [isObserver]
	Undecided string     `json:"undecided,omitempty"` // the call of a plan that was declined, or approved into a new session
	Turns     talk.Turns `json:"turns,omitempty"`

	Queue queue `json:"queue,omitzero"`
	Jobs  []job `json:"jobs,omitempty"`
}

// maxRemembered bounds each list in the state. In real sessions none of them
// grows past a dozen.
const maxRemembered = 32

// remember appends to a list of the state, and forgets the oldest if it is full.
func remember[T any](list []T, item T) []T {
	if len(list) >= maxRemembered {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, item)
}

// An entry is a line with the thread that it belongs to.
type entry struct {
	jsonl.Value
	*conversation
	file   *reader
	thread adapters.Thread
	time   time.Time
	key    uint64
}

func (r *reader) line(line jsonl.Value) {
	if r.Warmup {
		return
	}
	switch kind := line.Get("type").Str(); kind {
	case "user", "assistant", "system", "attachment":
		r.message(kind, line)
	case "progress":
		r.progress(line)
	case "queue-operation":
		if r.identify(line) {
			r.enter(line, r.id, &r.Talk).queueOperation()
		}
	case "pr-link":
		if r.Spoken && r.identify(line) {
			r.enter(line, r.id, &r.Talk).thread.Describe(model.Info{PullRequest: line.Get("prUrl").Str()})
		}
	case "relocated":
		if r.identify(line) {
			r.enter(line, r.id, &r.Talk).thread.Describe(model.Info{CWD: line.Get("relocatedCwd").Str(), Relocated: true})
		}
	case "custom-title":
		r.setTitle(customTitle, line.Get("customTitle").Str())
	case "ai-title":
		r.setTitle(generatedTitle, line.Get("aiTitle").Str())
	case "summary":
		r.summary(line)
	default:
		// Other programs keep logs in these folders, and those are not ours to judge.
		isOurs := r.Spoken || line.Get("sessionId").Exists()
		if isOurs && !isBookkeeping(kind) && talk.HoldsWords(line) {
			r.unknown("record", kind)
		}
	}
}

func (r *reader) unknown(what, kind string) {
	r.rec.Skip("unknown " + what + " type " + strconv.Quote(kind))
}

// identify reports whether the file's session is known, by now.
func (r *reader) identify(line jsonl.Value) bool {
	if r.id.Session == "" {
		r.Session = cmp.Or(r.Session, line.Get("sessionId").Str())
		r.id.Session = r.Session
	}
	return r.id.Session != ""
}

func (r *reader) message(kind string, line jsonl.Value) {
	if !r.identify(line) {
		r.rec.Skip("record without a session")
		return
	}
	if !r.Spoken && line.Get("message").Exists() {
		r.Spoken = true
		text := contentText(line.Get("message").Get("content"))
		r.Warmup, r.Talk.Observer = r.id.Subagent != "" && text == "Warmup", isObserver(line, text)
		if r.Warmup {
			return
		}
	}
	if r.id.Subagent == "" && line.Get("isSidechain").Bool() {
		r.sidechain(kind, line)
		return
	}
	e := r.enter(line, r.id, &r.Talk)
	if r.repeated(e.key, e.time, line.Get("message").Get("content")) {
		return
	}
	e.describe(line)
	if r.id.Subagent == "" {
		e.thread.Describe(model.Info{Parent: r.origin(line), Plan: line.Get("slug").Str()})
		r.saw(e.key)
	}
	e.report(kind)
}

// origin returns the other session that a line was copied from, if it says.
func (r *reader) origin(line jsonl.Value) string {
	for _, id := range [...]jsonl.Value{line.Get("forkedFrom").Get("sessionId"), line.Get("requestSessionId"), line.Get("sessionId")} {
		if id := id.Str(); id != "" && id != r.id.Session {
			return id
		}
	}
	return ""
}

func (r *reader) enter(line jsonl.Value, id model.ThreadID, t *conversation) *entry {
	rank := 0
	if id != r.id {
		rank = copyRank
	}
	return &entry{
		Value: line, conversation: t, file: r, thread: r.rec.Thread(id, rank),
		time: adapters.TimeOf(line.Get("timestamp")), key: model.KeyOf(line.Get("uuid").Str()),
	}
}

func (e *entry) describe(line jsonl.Value) {
	info := model.Info{CWD: line.Get("cwd").Str(), Branch: line.Get("gitBranch").Str()}
	if info.Branch == "HEAD" || info.Branch == ".invalid" { // no repository, no branch, or a reftable
		info.Branch = ""
	}
	e.thread.Describe(info)
}

func (e *entry) report(kind string) {
	switch kind {
	case "user":
		e.user()
	case "assistant":
		e.assistant()
	case "system":
		e.system()
	case "attachment":
		e.attachment()
	}
}

// add reports an event of this line.
func (e *entry) add(event model.Event) {
	event.Time, event.Key, event.Echo = e.time, e.key, e.Observer
	e.thread.Add(event)
}

func (e *entry) say(kind model.Kind, via model.Via, text string) {
	e.add(model.Event{Kind: kind, Via: via, Text: text})
}

// contentText returns the text of a string or of a list of blocks. A picture or
// a document leaves only a mark.
func contentText(content jsonl.Value) string {
	if content.IsObject() {
		return blockText(content)
	}
	if !content.IsArray() {
		return content.Text()
	}
	var texts []string
	for block := range content.Items() {
		if text := blockText(block); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

func blockText(block jsonl.Value) string {
	switch kind := block.Get("type").Str(); kind {
	case "text":
		return block.Get("text").Str()
	case "tool_reference":
		return block.Get("tool_name").Str()
	case "web_search_result":
		return block.Get("title").Str() + " " + block.Get("url").Str()
	case "":
		return block.Text()
	default:
		return "[" + kind + "]"
	}
}
