// Package continuedev reads the history of Continue. Its own name is a keyword of Go.
//
//	sessions/ID.json        {title, workspaceDirectory, history}, rewritten whole
//	sessions/sessions.json  a list of the sessions, with the time at which each began
//
// An item of the history is a message; that of a reply also holds its calls with
// their results. Nothing has a time, so the items get that of the session's start,
// and the last one that of the file.
//
// The CLI's compaction replaces the whole history by its summary, so what came
// before is known only to an index that has read it. Such a history gets the time
// of the file throughout, which puts it after all that.
//
// A fork copies the history without a mark, and items have no ids; see [keysOf].
// The editor extensions write the same files, but only the CLI's were seen.
package continuedev

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/logdir"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

const listName = "sessions"

// New returns the adapter for folders laid out like ~/.continue.
func New(roots ...string) adapters.Adapter {
	list := &logdir.Catalog{ID: "sessionId"}
	return logdir.New(logdir.Format{
		Source: model.Continue, Version: 1, Folder: "sessions", Endings: []string{".json"}, Thread: threadAt,
		Enters: func([]string) bool { return false },
		Read: func(_ context.Context, log string, id model.ThreadID, rec *adapters.Recorder) error {
			entry := list.Entry(filepath.Join(filepath.Dir(log), listName+".json"), id.Session)
			return read(log, talk.At(rec, id, entry.Get("dateCreated")))
		},
	}, roots)
}

func threadAt(names []string) model.ThreadID {
	if names[0] == listName {
		return model.ThreadID{}
	}
	return model.ThreadID{Session: names[0]}
}

// read takes a line that has the time of the session's start, if that is known.
func read(log string, l talk.Line) error {
	file, err := os.Stat(log)
	if err != nil {
		return err
	}
	session, err := logdir.Document(log)
	if err != nil {
		return err
	}
	info := model.Info{CWD: adapters.FilePath(session.Get("workspaceDirectory").Str()), Title: session.Get("title").Str()}
	if info.Title == "Untitled Session" || info.Title == "New Session" {
		info.Title = ""
	}
	l.Describe(info)
	history := slices.Collect(session.Get("history").Items())
	keys := keysOf(history)
	for i, item := range history {
		l.Key = keys[i]
		summary := item.Get("conversationSummary").Str()
		replacesAll := summary != "" && summary == talk.Text(item.Get("message").Get("content"))
		if replacesAll || l.Now.IsZero() || i == len(history)-1 {
			l.Now = file.ModTime()
		}
		if !replacesAll {
			message(l, item)
		}
		if summary != "" {
			l.Say(model.Compaction, "", summary)
		}
	}
	return nil
}

// keysOf gives each item a key that only its copies share: a hash of the messages up
// to it, and of the id of the session's first call. Without a call there are none,
// since two sessions may well begin with the same words.
func keysOf(history []jsonl.Value) []uint64 {
	keys := make([]uint64, len(history))
	var key uint64
	for _, item := range history {
		for state := range item.Get("toolCallStates").Items() {
			key = cmp.Or(key, model.KeyOf(state.Get("toolCallId").Str()))
		}
	}
	if key == 0 {
		return keys
	}
	for i, item := range history {
		key = model.KeyOf(strconv.FormatUint(key, 16) + item.Get("message").Raw())
		keys[i] = key
	}
	return keys
}

func message(l talk.Line, item jsonl.Value) {
	m := item.Get("message")
	switch role, text := m.Get("role").Str(), talk.Text(m.Get("content")); role {
	case "user":
		l.Prompt(model.Typed, text, "")
		for attached := range item.Get("contextItems").Items() {
			l.Say(model.Injected, model.Notice, attached.Get("content").Str())
		}
	case "assistant":
		l.Say(model.Thinking, "", item.Get("reasoning").Get("text").Str())
		l.Say(model.Assistant, "", text)
		for state := range item.Get("toolCallStates").Items() {
			call(l, state)
		}
		spend(l, m.Get("usage"))
	case "thinking":
		l.Say(model.Thinking, "", text)
	case "system", "tool": // the standing instructions, and a result that its call holds too
	default:
		l.Unknown("message", role)
	}
}

// spend reads the provider's own report, in the shape of OpenAI's.
func spend(l talk.Line, usage jsonl.Value) {
	tokens := l.Tokens(usage, talk.Counts{Input: "prompt_tokens", Output: "completion_tokens"})
	cached := l.Tokens(usage.Get("prompt_tokens_details"), talk.Counts{CacheRead: "cached_tokens", CacheWrite: "cache_write_tokens"})
	if tokens != (model.Tokens{}) {
		tokens.Input = max(tokens.Input-cached.Context(), 0)
		l.Spend(usage.Get("model").Str(), tokens.Add(cached))
	}
}

func call(l talk.Line, state jsonl.Value) {
	id, tool := state.Get("toolCallId").Str(), state.Get("toolCall").Get("function").Get("name").Str()
	l.Tool(id, tool, state.Get("parsedArgs"))
	var outputs []string
	for output := range state.Get("output").Items() {
		outputs = append(outputs, output.Get("content").Str())
	}
	reply := adapters.Reply{Output: strings.Join(outputs, "\n")}
	switch state.Get("status").Str() {
	case "done":
		reply.Outcome = model.Passed
		// To the CLI, a command that fails is done too, unless it has written to standard error.
		if l.Action(id) == model.Shell && !strings.Contains(reply.Output, "\nStderr: ") {
			reply.Outcome = model.Unknown
		}
	case "errored":
		reply.Outcome = model.Failed
		reply.Output, reply.ExitCode = cutFailure(strings.TrimPrefix(reply.Output, "Error executing tool "+tool+": "))
	case "canceled":
		if strings.HasPrefix(reply.Output, "Permission denied by user") {
			l.Decline(id, "")
			return
		}
		reply.Outcome = model.Cancelled
	default: // it still runs, or waits to be approved
		return
	}
	l.End(id, reply)
}

// cutFailure takes "Error (exit code N): " off a command's output.
func cutFailure(output string) (rest string, code *int) {
	after, opens := strings.CutPrefix(output, "Error (exit code ")
	number := markup.LeadingID(after)
	n, err := strconv.Atoi(number)
	if !opens || err != nil {
		return output, nil
	}
	return strings.TrimPrefix(after[len(number):], "): "), &n
}
