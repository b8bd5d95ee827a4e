package goose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
	"github.com/agent-history/agent-history/model"
)

// The columns that fetch takes from a message.
const (
	columnID = iota
	columnRole
	columnContent
	columnCreated
	columnMetadata
)

// A reader is one reading of one session.
type reader struct {
	talk.Line
	scheduled bool // a timer sent the first prompt
	inCommand bool // the next reply is Goose's own, to a slash command
	// summary is a hidden message, which is one if Goose's note on a compaction follows.
	summary string
}

// compacted opens the hidden note that follows a summary.
const compacted = "Your context was compacted"

func (r *reader) message(m sqlitefile.Row) {
	content, err := jsonl.Parse(m[columnContent])
	if err != nil || !content.IsArray() {
		r.Recorder.Skip("damaged message")
		return
	}
	metadata, _ := jsonl.Parse(m[columnMetadata]) // early releases have none
	if r.Key = 0; m[columnID] != "" {
		r.Key = model.KeyOf(m[columnID] + " " + m[columnCreated]) // some providers' ids are short numbers
	}
	isUser, hidden := m[columnRole] == "user", metadata.Get("userVisible").Raw() == "false"
	if hidden {
		r.hidden(isUser, talk.Text(content), metadata)
		return
	}
	r.settle(model.Injected)
	r.Describe(model.Info{Model: metadata.Get("inference").Get("requestedModel").Str()})
	if isUser {
		r.user(talk.Text(content))
	}
	for block := range content.Items() {
		r.block(block, isUser)
	}
	r.inCommand = r.inCommand && isUser
}

func (r *reader) hidden(isUser bool, text string, metadata jsonl.Value) {
	switch {
	case metadata.Get("turnContext").Bool(): // the time and the todo list, before every turn
	case !isUser && markup.HasPrefix(text, compacted, "The previous message contains a summary"):
		r.settle(model.Compaction)
	case isUser:
		r.settle(model.Injected)
		r.summary = text
	default:
		r.settle(model.Injected)
		r.Say(model.Injected, model.Notice, text)
	}
}

// settle reports the hidden message that waits, if any, now that its kind is known.
func (r *reader) settle(kind model.Kind) {
	switch {
	case r.summary == "":
	case kind == model.Compaction:
		r.Say(kind, "", r.summary)
	default:
		r.Say(kind, model.Notice, r.summary)
	}
	r.summary = ""
}

func (r *reader) user(text string) {
	first, rest, _ := strings.Cut(text, "\n")
	word, _, _ := strings.Cut(first, " ")
	switch {
	case text == "":
	case slices.Contains([]string{"/compact", "/summarize", "/clear", "/prompts", "/skills", "/doctor", "/status"}, word):
		r.inCommand = true
		r.Say(model.Injected, model.Builtin, text)
	case r.scheduled && r.Events == 0:
		r.Say(model.Injected, model.Automation, text)
	case r.ID.Subagent != "" && strings.HasPrefix(first, "Subagent ID:"):
		r.Prompt(model.Typed, rest, "")
	default:
		r.Prompt(model.Typed, text, "")
	}
}

func (r *reader) block(block jsonl.Value, isUser bool) {
	switch kind, text := block.Get("type").Str(), block.Get("text").Str(); {
	case kind == "toolRequest", kind == "frontendToolRequest":
		call := block.Get("toolCall").Get("value")
		r.request(block.Get("id").Str(), call.Get("name").Str(), call.Get("arguments"))
	case kind == "toolResponse":
		r.response(block.Get("id").Str(), block.Get("toolResult"))
	case kind == "systemNotification":
		r.Say(model.Injected, model.Notice, block.Get("msg").Str())
	case isUser, kind == "toolConfirmationRequest", kind == "actionRequired":
	case r.inCommand:
		r.Say(model.Injected, model.Builtin, text)
	case strings.HasPrefix(text, "Ran into this error"):
		r.Fault(text)
	default:
		r.Block(block)
	}
}

func (r *reader) request(id, tool string, args jsonl.Value) {
	// Goose's own extensions are named like MCP servers.
	for _, extension := range [...]string{"developer__", "todo__", "summon__", "skills__"} {
		tool = strings.TrimPrefix(tool, extension)
	}
	if tool != "text_editor" {
		r.Tool(id, tool, args)
		return
	}
	// Earlier releases have one tool for all work on files.
	command := args.Get("command").Str()
	if command == "insert" {
		command = "edit"
	}
	r.Tool(id, cmp.Or(command, tool), args)
}

func (r *reader) response(id string, result jsonl.Value) {
	value := result.Get("value")
	content := value.Get("content")
	if value.IsArray() { // in earlier releases
		content = value
	}
	failed := result.Get("status").Str() == "error" || value.Get("isError").Bool()
	reply := adapters.Reply{
		Output: cmp.Or(outputOf(content), result.Get("error").Text()), Outcome: talk.Ended(failed),
		Child: value.Get("_meta").Get("subagent_session_id").Str(),
	}
	switch code := value.Get("structuredContent").Get("exit_code"); {
	case strings.HasPrefix(reply.Output, "The user has declined to run this tool"):
		r.Decline(id, "")
		return
	case r.Action(id) != model.Shell:
	case code.Text() != "":
		reply.Output, _ = talk.CutExitCode(reply.Output, "Command exited with code ", "")
		reply.ExitCode = new(int(code.Int()))
	case !failed:
		reply.Outcome = model.Unknown
	}
	r.End(id, reply)
}

// outputOf leaves out the copy of an output that is only for the screen.
func outputOf(content jsonl.Value) string {
	var texts []string
	for block := range content.Items() {
		audience := block.Get("annotations").Get("audience").Raw()
		if audience == "" || strings.Contains(audience, "assistant") {
			texts = append(texts, cmp.Or(block.Get("text").Str(), block.Get("resource").Get("text").Str()))
		}
	}
	return strings.Join(texts, "\n")
}
