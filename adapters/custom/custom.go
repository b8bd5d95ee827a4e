// Package custom reads the history of any agent, from logs in a small format of our
// own that a script or a hook can write. docs/agents.md describes it for users.
//
//	AGENT/NAME.jsonl   one session, with the id "AGENT~NAME"; the folders are optional
//
//	{"type":"user","time":"2026-03-04T10:00:00Z","cwd":"/src/mill","text":"Fix the build"}
//	{"type":"command","command":"make","output":"ok","exit_code":0}
//
// A line is one event, and a call has its result in the same line. People write these
// files, so names count in any letter case, and what cannot be used is named.
package custom

import (
	"context"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/logdir"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// New returns the adapter for the logs in and below some folders.
func New(roots ...string) adapters.Adapter {
	return logdir.New(logdir.Format{
		Source: model.Custom, Version: 1, Endings: []string{".jsonl", ".JSONL", ".ndjson"}, Read: read,
		Enters: func(names []string) bool { return !strings.HasPrefix(names[len(names)-1], ".") },
		Thread: threadAt,
	}, roots)
}

// threadAt gives each path an id of its own. An id cannot hold a slash, and names often hold a dash.
func threadAt(names []string) model.ThreadID {
	escaped := strings.ReplaceAll(strings.ReplaceAll(strings.Join(names, "/"), "%", "%25"), "~", "%7E")
	return model.ThreadID{Session: strings.ReplaceAll(escaped, "/", "~")}
}

func read(ctx context.Context, log string, id model.ThreadID, rec *adapters.Recorder) error {
	var at jsonl.Cursor
	if err := rec.Resume(&at); err != nil {
		return err
	}
	return rec.Values(ctx, log, &at, func(line jsonl.Value) {
		e := event{fields: fieldsOf(line)}
		e.Line = talk.At(rec, id, e.get("time"))
		e.read()
	})
}

// fields are the members of an object, by their folded names.
type fields map[string]jsonl.Value

func fieldsOf(object jsonl.Value) fields {
	f := make(fields)
	for name, value := range object.Members() {
		f[fold(name)] = value
	}
	return f
}

// fold makes one name of exit_code, exitCode and "Exit Code".
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

func (f fields) get(name string) jsonl.Value { return f[fold(name)] }

// word returns a field that holds a name or a number.
func (f fields) word(name string) string { return strings.TrimSpace(f.get(name).Text()) }

// An event is a line that is being read.
type event struct {
	talk.Line
	fields
}

func (e event) read() {
	e.Describe(model.Info{CWD: e.word("cwd"), Branch: e.word("branch"), Model: e.word("model"), Title: e.word("title")})
	kind := fold(e.word("type"))
	if e.Now.IsZero() && e.word("time") != "" {
		e.Recorder.Skip(`"time" that is not like 2026-03-04T10:00:00Z`)
	}
	switch kind {
	case "session":
	case "user":
		e.Say(model.User, model.Typed, e.need("text"))
	case "assistant", "thinking":
		e.Say(model.Kind(kind), "", e.need("text"))
	case "compaction":
		e.Say(model.Compaction, "", e.get("text").Text())
	case "todos":
		e.Report(model.Event{Kind: model.Plan, Todos: &model.Todos{Items: talk.Todos(e.get("text"))}})
	case "command":
		e.call(model.Call{Name: kind, Action: model.Shell, Command: e.need("command")})
	case "read", "edit", "write":
		file := strings.TrimSpace(e.need("path"))
		e.call(model.Call{Name: kind, Action: model.Action(kind), Paths: []string{file}, Input: e.get("text").Text()})
	case "tool":
		e.call(model.Call{Name: strings.TrimSpace(e.need("name")), Action: model.Other, Input: adapters.ArgumentsOf(e.get("input"))})
	case "":
		e.Recorder.Skip(`line without a "type"`)
	default:
		e.Unknown("line", e.word("type"))
	}
	e.spend(fieldsOf(e.get("tokens")))
}

// need returns a field that a line of its type must have.
func (e event) need(name string) string {
	if !e.get(name).Exists() {
		e.Recorder.Skip(e.word("type") + " line without " + strconv.Quote(name))
	}
	return e.get(name).Text()
}

func (e event) call(call model.Call) {
	reply := adapters.Reply{Output: e.get("output").Text(), Outcome: model.Passed}
	if call.Action == model.Shell {
		reply.Outcome = model.Unknown
	}
	if word := e.word("exit_code"); word != "" {
		if code, err := strconv.ParseFloat(word, 64); err == nil && code == float64(int32(code)) {
			reply.ExitCode, reply.Outcome = new(int(code)), talk.Ended(code != 0)
		} else {
			e.Recorder.Skip(`"exit_code" that is no whole number`)
		}
	}
	e.Begin("", call)
	e.End("", reply)
}

func (e event) spend(counts fields) {
	counter := e.Recorder.Counter()
	count := func(name string) int64 { return counter.Read(counts.get(name).Raw()) }
	tokens := model.Tokens{Input: count("input"), Output: count("output"), CacheRead: count("cache_read"), CacheWrite: count("cache_write")}
	if counter.Sound() {
		e.Spend("", tokens)
	}
}
