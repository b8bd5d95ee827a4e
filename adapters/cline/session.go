package cline

import (
	"cmp"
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

// A message is {id, role, content, ts, modelInfo, metrics}. One call can hold several
// commands or reads, and its result is then a list with an entry for each. They are
// reported as calls of their own, since each ends in its own way. A fork copies
// messages with their ids. The tokens of reasoning and of compactions are stored nowhere.

const compactionEnding = ".compaction.json"

// A session is one reading of one of its threads.
type session struct {
	talk.Line
	dir       string
	asked     map[string]jsonl.Value // the arguments of the calls
	subagents map[string]string      // by their tasks; nil until one is looked for
}

func readSession(log string, id model.ThreadID, rec *adapters.Recorder) error {
	thread, err := logdir.Document(log)
	if err != nil {
		return err
	}
	s := session{Line: talk.At(rec, id, jsonl.Value{}), dir: filepath.Dir(log), asked: make(map[string]jsonl.Value)}
	stem := filepath.Join(s.dir, id.Session)
	manifest, _ := logdir.Document(stem + ".json") // without it, the folder is unknown
	s.describe(manifest)
	var compaction jsonl.Value
	if id.Subagent == "" {
		compaction, _ = logdir.Document(stem + compactionEnding) // most sessions have none
	}
	count := int64(0)
	for m := range thread.Get("messages").Items() {
		s.message(m)
		if count++; count == compaction.Get("source_message_count").Int() {
			s.compacted(compaction)
		}
	}
	return nil
}

func (s *session) describe(manifest jsonl.Value) {
	metadata := manifest.Get("metadata")
	info := model.Info{
		CWD: manifest.Get("cwd").Str(), Branch: metadata.Get("git").Get("branch").Str(), Remote: metadata.Get("git").Get("url").Str(),
		Parent: metadata.Get("fork").Get("forkedFromSessionId").Str(),
	}
	// Unless the user gives one, the title is the start of the first prompt.
	if title := metadata.Get("title").Str(); !strings.Contains(manifest.Get("prompt").Str(), strings.TrimRight(title, ".…")) {
		info.Title = title
	}
	s.Describe(info)
}

// compacted passes over all but the summary: the other messages are copies.
func (s *session) compacted(compaction jsonl.Value) {
	for m := range compaction.Get("messages").Items() {
		if about := m.Get("metadata"); about.Get("kind").Str() == "compaction_summary" {
			s.Now, s.Key = adapters.TimeOf(about.Get("generatedAt")), 0
			s.Say(model.Compaction, "", about.Get("summary").Str())
		}
	}
}

func (s *session) message(m jsonl.Value) {
	s.Now, s.Key = adapters.TimeOf(m.Get("ts")), model.KeyOf(m.Get("id").Str())
	switch role, content := m.Get("role").Str(), m.Get("content"); role {
	case "user":
		for block := range content.Items() {
			if block.Get("type").Str() == "tool_result" {
				s.results(block)
			}
		}
		s.user(talk.Text(content))
	case "assistant":
		s.Describe(model.Info{Model: m.Get("modelInfo").Get("id").Str()})
		s.Say(model.Assistant, "", content.Str())
		for block := range content.Items() {
			s.block(block)
		}
		counts := talk.Counts{
			Input: "inputTokens", Output: "outputTokens", CacheRead: "cacheReadTokens", CacheWrite: "cacheWriteTokens", Inclusive: true,
		}
		s.Spend("", s.Tokens(m.Get("metrics"), counts))
	default:
		s.Unknown("message", role)
	}
}

// user takes what was typed out of its tags. Other programs that drive Cline use none.
func (s *session) user(text string) {
	if !markup.HasPrefix(text, "<user_", "<mode_notice>", "[SYSTEM") {
		s.Prompt(model.Typed, text, "")
		return
	}
	var skill string
	if rest, ok := strings.CutPrefix(text, `<user_command slash="`); ok {
		skill = markup.LeadingID(rest)
	}
	rest, wrappers := markup.CutWrappers(text, func(tag string) bool { return strings.HasPrefix(tag, "user_") || tag == "mode_notice" })
	for _, w := range wrappers {
		switch w.Tag {
		case "user_input":
			typed, _ := markup.CutWrappers(w.Text, func(tag string) bool { return tag == "mode_notice" })
			s.Prompt(model.Typed, typed, "")
		case "user_command":
			s.Prompt(model.Typed, "/"+skill, skill)
			s.Say(model.Injected, model.SkillBody, w.Text)
		}
	}
	s.Say(model.Injected, model.Notice, rest)
}

func (s *session) block(block jsonl.Value) {
	id, tool, args := block.Get("id").Str(), block.Get("name").Str(), block.Get("input")
	if block.Get("type").Str() != "tool_use" {
		s.Block(block)
		return
	}
	switch tool {
	case "run_commands":
		for i, command := range actions(args, "commands") {
			s.Begin(actionID(id, i), model.Call{Name: tool, Action: model.Shell, Command: commandLine(command)})
		}
	case "read_files":
		for i, file := range actions(args, "files", "file_paths", "paths") {
			call := talk.Describe("read", file)
			call.Name, call.Paths = tool, append(call.Paths, file.Str())
			s.Begin(actionID(id, i), call)
		}
	case "editor":
		call := talk.Describe("edit", args)
		if !args.Either("old_text", "insert_line").Exists() {
			call.Action, call.Input = model.Write, args.Get("new_text").Str()
		}
		call.Name = tool
		s.Begin(id, call)
	case "submit_and_exit": // its summary is the answer of a headless run
		s.Say(model.Assistant, "", args.Get("summary").Str())
	default:
		s.asked[id] = args
		s.Tool(id, tool, args)
	}
}

// actions returns the things that one call does. Models also leave out the list around one.
func actions(args jsonl.Value, names ...string) []jsonl.Value {
	if list := talk.Embedded(args.Either(names...)); list.Exists() {
		args = list
	}
	if args.IsArray() {
		return slices.Collect(args.Items())
	}
	return []jsonl.Value{args}
}

func actionID(call string, i int) string { return call + "#" + strconv.Itoa(i) }

// commandLine reads a string, or {command, args}.
func commandLine(command jsonl.Value) string {
	words := []string{cmp.Or(command.Str(), command.Get("command").Str())}
	for arg := range command.Get("args").Items() {
		words = append(words, arg.Text())
	}
	return strings.Join(words, " ")
}

// results ends a call, or each of its actions. A call that was not run has one result for all.
func (s *session) results(block jsonl.Value) {
	id, content, failed := block.Get("tool_use_id").Str(), talk.Embedded(block.Get("content")), block.Get("is_error").Bool()
	if _, whole := s.Waiting(id); whole {
		s.end(id, content, failed)
		return
	}
	each := slices.Collect(content.Items())
	for i := 0; ; i++ {
		if _, waiting := s.Waiting(actionID(id, i)); !waiting {
			return
		}
		result := content
		if i < len(each) {
			result = each[i]
		}
		s.end(actionID(id, i), result, failed)
	}
}

func (s *session) end(id string, result jsonl.Value, failed bool) {
	fault := result.Get("error").Str()
	reply := adapters.Reply{Output: outputOf(result), Outcome: talk.Ended(failed || result.Get("success").Raw() == "false")}
	if reply.Outcome == model.Failed && isRefusal(reply.Output) {
		s.Decline(id, "")
		return
	}
	switch tool, _ := s.Waiting(id); tool {
	case "run_commands":
		reply.Output = strings.TrimPrefix(reply.Output, "["+fault+"]")
		reply.Output = strings.TrimLeft(strings.Replace(reply.Output, "\n[stderr]\n", "\n", 1), "\n")
		if _, reply.ExitCode = talk.CutExitCode(fault, "Command exited with code ", ""); reply.Outcome == model.Passed {
			reply.ExitCode = new(0)
		}
	case "read_files":
		reply.Output = adapters.WithoutGutter(reply.Output, " | ")
	case "spawn_agent":
		reply.Child = s.subagent(s.asked[id].Get("task").Str())
	case "ask_question":
		if reply.Outcome == model.Passed {
			s.Report(talk.Answer(s.asked[id].Get("question").Str(), reply.Output, talk.Options(s.asked[id])))
		}
	}
	s.End(id, reply)
}

func isRefusal(output string) bool {
	first, _, _ := strings.Cut(output, "\n")
	return strings.Contains(first, "rejected by the user") || strings.Contains(first, "denied by user")
}

// outputOf reads {query, result, error}, a list of those, or anything else.
func outputOf(result jsonl.Value) string {
	if result.IsArray() {
		var outputs []string
		for each := range result.Items() {
			outputs = append(outputs, outputOf(each))
		}
		return strings.Join(outputs, "\n")
	}
	if !result.Either("result", "text", "content", "error").Exists() {
		return result.Text()
	}
	return cmp.Or(outputOf(result.Either("result", "text", "content")), result.Get("error").Text())
}

// subagent finds the thread that was given a task, which is all that ties it to its call.
func (s *session) subagent(task string) string {
	if s.subagents == nil {
		s.subagents = make(map[string]string)
		entries, _ := os.ReadDir(s.dir) // a call without its thread is still whole
		for _, entry := range entries {
			name, isThread := strings.CutSuffix(entry.Name(), messagesEnding+".json")
			if !isThread || name == s.ID.Session {
				continue
			}
			thread, _ := logdir.Document(filepath.Join(s.dir, entry.Name()))
			for first := range thread.Get("messages").Items() {
				s.subagents[talk.Text(first.Get("content"))] = name
				break
			}
		}
	}
	return s.subagents[task]
}
