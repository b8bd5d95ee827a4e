package cline

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/logdir"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// A task's conversation is a list of messages in Anthropic's shape. A person's words
// are in tags, such as <task> and <feedback>, often inside the result of a call. All
// other text in the user's role is the extension's.
//
// Roo's messages have times. For Cline's, each entry of the panel notes how long the
// conversation was then. Each "api_req_started" entry has the tokens of a request.

const (
	panelName = "ui_messages.json"
	itemName  = "history_item.json"
)

// tasks reads the tasks of one extension.
type tasks struct {
	source model.Source
	list   logdir.Catalog
}

// A task is one reading of one.
type task struct {
	talk.Line
	requests talk.Ledger
	times    map[int64]time.Time // by the number of a message
	folder   string              // the working directory by now

	calls []taskCall // those of the latest reply that have no result yet
}

func (ts *tasks) read(dir string, rec *adapters.Recorder) error {
	conversation, err := logdir.Document(filepath.Join(dir, conversationName+".json"))
	if err != nil {
		return err
	}
	item := func(id string) jsonl.Value {
		own, _ := logdir.Document(filepath.Join(dir, "..", filepath.Base(id), itemName)) // only Roo's later releases write it
		return own
	}
	name := filepath.Base(dir)
	id := adapters.ThreadOf(name, func(id string) string { return item(id).Get("parentTaskId").Str() })
	listed := ts.list.Entry(filepath.Join(dir, "..", "..", "state", "taskHistory.json"), name)
	t := task{Line: talk.At(rec, id, jsonl.Value{}), times: make(map[int64]time.Time)}
	t.Describe(model.Info{CWD: cmp.Or(item(name).Get("workspace").Str(), listed.Get("cwdOnTaskInitialization").Str())})
	panel, _ := logdir.Document(filepath.Join(dir, panelName)) // without it, the tokens are unknown
	t.readPanel(panel, ts.source)
	n := int64(0)
	for m := range conversation.Items() {
		t.Now = cmp.Or(adapters.TimeOf(m.Get("ts")), t.times[n], t.Now)
		t.message(m)
		n++
	}
	t.requests.Close(t.Thread)
	return nil
}

func (t *task) readPanel(panel jsonl.Value, source model.Source) {
	for entry := range panel.Items() {
		when := adapters.TimeOf(entry.Get("ts"))
		if last := entry.Get("conversationHistoryIndex"); last.Exists() {
			t.times[last.Int()+1] = when
		} else if len(t.times) == 0 {
			t.times[0] = when
		}
		if entry.Get("say").Str() != "api_req_started" {
			continue
		}
		counts := talk.Counts{Input: "tokensIn", Output: "tokensOut", CacheRead: "cacheReads", CacheWrite: "cacheWrites"}
		tokens := t.Tokens(talk.Embedded(entry.Get("text")), counts)
		// Roo's input includes what was cached, but for its early releases, where it is the smaller part.
		if cached := tokens.CacheRead + tokens.CacheWrite; source == model.Roo && tokens.Input >= cached {
			tokens.Input -= cached
		}
		t.requests = append(t.requests, model.Usage{Time: when, Model: entry.Get("modelInfo").Get("modelId").Str(), Tokens: tokens})
	}
}

func (t *task) message(m jsonl.Value) {
	switch role, content := m.Get("role").Str(), m.Get("content"); {
	case m.Get("isSummary").Bool():
		t.Say(model.Compaction, "", talk.Text(content))
	case m.Get("isTruncationMarker").Bool():
		t.Say(model.Compaction, model.Auto, "")
	case m.Get("type").Str() == "reasoning": // encrypted
	case role == "assistant":
		t.calls = nil
		t.Describe(model.Info{Model: m.Get("modelInfo").Get("modelId").Str()})
		t.reply(content.Str())
		for block := range content.Items() {
			t.block(block)
		}
		t.requests.Report(t.Thread, t.Now.Add(time.Millisecond))
	case role == "user":
		t.user(content)
	default:
		t.Unknown("message", role)
	}
}

func (t *task) user(content jsonl.Value) {
	t.text(content.Str())
	awaited := false // a heading came alone, so the next block is its result
	for block := range content.Items() {
		text := block.Get("text").Str()
		output, headed := cutHeading(text)
		switch {
		case block.Get("type").Str() == "tool_result":
			output, _ = cutHeading(talk.Text(block.Get("content")))
			t.result(t.take(block.Get("tool_use_id").Str()), output, block.Get("is_error").Bool())
		case headed && output == "":
		case headed, awaited:
			t.result(t.take(""), output, false)
		default:
			t.text(text)
		}
		awaited = headed && output == ""
	}
}

// cutHeading takes the line "[read_file for 'a.go'] Result:" off a result.
func cutHeading(text string) (rest string, ok bool) {
	_, rest, ok = strings.Cut(text, "] Result:")
	if isNamed := len(text) > 1 && text[0] == '[' && 'a' <= text[1] && text[1] <= 'z'; !ok || !isNamed {
		return text, false
	}
	return strings.TrimSpace(rest), true
}

// text reports a block in the user's role that is no result.
func (t *task) text(text string) {
	switch words, rest, ok := cutWords(text); {
	case strings.HasPrefix(text, "<environment_details>"): // the open tabs and the clock, with every request
		t.folder = cmp.Or(folderIn(text), t.folder)
		t.Describe(model.Info{CWD: t.folder, Model: markup.Element(text, "model")})
	case markup.HasPrefix(strings.TrimSpace(text), "# task_progress", "# TODO LIST"): // the same reminders in every task
	case ok:
		t.Prompt(model.Typed, words, "")
		t.Say(model.Injected, model.Notice, rest)
	default:
		t.Say(model.Injected, model.Notice, text)
	}
}

// cutWords splits a text around a person's words. Their tag opens a line, after a few
// sentences of the extension's at most, so that a file which quotes it is not taken for them.
func cutWords(text string) (words, rest string, ok bool) {
	introduced := markup.HasPrefix(text, "<", "[TASK RESUMPTION]", "The user ", "New message to respond to", "New instructions for task")
	if !introduced || markup.HasPrefix(text, "<file", "<environment_details>") {
		return "", text, false
	}
	for _, tag := range [...]string{"task", "user_message", "feedback", "answer"} {
		before, after, opens := strings.Cut("\n"+text, "\n<"+tag+">")
		if words, rest, closes := strings.Cut(after, "</"+tag+">"); opens && closes {
			return strings.TrimSpace(words), strings.TrimSpace(before + rest), true
		}
	}
	return "", text, false
}

// folderIn reads the heading "# Current Working Directory (/src/mill) Files".
func folderIn(environment string) string {
	for line := range strings.Lines(environment) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), " Directory (")
		folder, ok := strings.CutSuffix(rest, ") Files")
		if ok && strings.HasPrefix(line, "# Current Work") && !strings.HasPrefix(folder, "Primary: ") {
			return folder
		}
	}
	return ""
}
