package cursor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/model"
)

// A chat turns the messages of any store into events.
type chat struct {
	adapters.Thread
	r   *adapters.Recorder
	now time.Time

	plans     model.Thread // the plan events so far
	summaries []string
	noResults bool // the store keeps none
	clocked   bool // a prompt has told the time

	seen     map[string]bool // the messages so far that have an id
	previous string          // the last message, as written
}

func newChat(r *adapters.Recorder, id model.ThreadID, rank int) *chat {
	return &chat{Thread: r.Thread(id, rank), r: r, seen: make(map[string]bool)}
}

func (c *chat) say(kind model.Kind, via model.Via, text string) {
	c.Add(model.Event{Kind: kind, Via: via, Time: c.now, Text: text})
}

func (c *chat) prompt(text string) {
	switch {
	case isNudge(text):
		c.say(model.Injected, model.Notice, text)
	case c.ID.Subagent != "":
		c.say(model.Injected, model.Task, text)
	default:
		c.say(model.User, model.Typed, text)
	}
}

// isNudge recognises what Cursor writes in the user's name when a background task
// has ended, or a connection was lost. Its wording is its only mark.
func isNudge(text string) bool {
	return markup.HasPrefix(strings.TrimSpace(text),
		"Briefly inform the user about the task result", "Your previous response was interrupted.")
}

// reply reports the assistant's words, and the reasoning that may open them.
func (c *chat) reply(text string) {
	if thought, rest, ok := markup.CutElement(strings.TrimSpace(text), "think"); ok {
		c.say(model.Thinking, "", thought)
		text = rest
	}
	c.say(model.Assistant, "", text)
}

func (c *chat) call(id, name string, args arguments) model.Call {
	call := describeCall(name, args)
	c.Call(id, model.Event{Time: c.now}, call)
	if list := args.get("todos"); canonical(name) == "todowrite" && list.IsArray() {
		c.plan(model.Todos{Items: todos(list), Partial: args.get("merge").Bool()})
	}
	if c.noResults {
		c.Finish(id, adapters.Reply{Time: c.now, Outcome: model.Unknown})
	}
	return call
}

func (c *chat) finish(id string, reply adapters.Reply) {
	tool, _ := c.Waiting(id)
	if !c.Finish(id, reply) {
		c.r.Skip("result without a call")
	} else if reply.Outcome == model.Rejected {
		c.say(model.Signal, model.Rejection, tool)
	}
}

func (c *chat) plan(change model.Todos) {
	e := model.Event{Kind: model.Plan, Time: c.now, Todos: &change}
	c.plans.Events = append(c.plans.Events, e)
	c.Add(e)
}

// finalTodos reports the list as it stands, unless the calls already led to it.
func (c *chat) finalTodos(list []model.Todo) {
	same := func(a, b model.Todo) bool { return a.Text == b.Text && a.Status == b.Status }
	if len(list) > 0 && !slices.EqualFunc(list, c.plans.Todos(), same) {
		c.plan(model.Todos{Items: list})
	}
}

// message reports what the model was sent or answered, as the command line's
// store and the transcripts keep it.
func (c *chat) message(m gjson.Result) {
	content := contentOf(m)
	switch role := m.Get("role").Str; {
	case c.duplicate(m, content):
	case isSummary(m):
		c.say(model.Compaction, "", textOf(content))
	case role == "user":
		c.user(textOf(content))
	case role == "assistant" && content.Type == gjson.String:
		c.reply(content.Str)
	case role == "assistant" || role == "tool":
		for _, part := range content.Array() {
			c.part(m, part)
		}
	case role == "system":
	case m.Get("type").Str == "turn_ended":
		c.turnEnded(m.Get("status").Str, m.Get("error").String())
	default:
		c.r.Skip(fmt.Sprintf("unknown record type %q", cmp.Or(role, m.Get("type").Str)))
	}
}

// duplicate notes a message, and reports whether it was written twice. Equal
// bytes tell that only with the id of a call in them, or in a prompt that has the
// minute and follows itself: people and models do say the same thing again.
func (c *chat) duplicate(m, content gjson.Result) bool {
	adjacent := m.Raw == c.previous
	c.previous = m.Raw
	if m.Get("role").Str == "user" {
		return adjacent && strings.Contains(textOf(content), "<timestamp>")
	}
	identified := func(part gjson.Result) bool {
		return part.Get("toolCallId").Str != "" || part.Get("type").Str == "tool_use" && part.Get("id").Str != ""
	}
	return slices.ContainsFunc(content.Array(), identified) && c.again(m.Raw)
}

// again notes what identifies a message, and reports whether it was noted before.
func (c *chat) again(identity string) bool {
	seen := c.seen[identity]
	c.seen[identity] = true
	return seen
}

func (c *chat) turnEnded(status, fault string) {
	if status == "aborted" || strings.Contains(fault, "aborted") {
		c.say(model.Signal, model.Interrupt, "")
	} else if status == "error" {
		c.say(model.Signal, adapters.Fault(fault), fault)
	}
}

func (c *chat) part(m, part gjson.Result) {
	switch kind := part.Get("type").Str; kind {
	case "text":
		c.reply(strings.TrimSuffix(part.Get("text").Str, "[REDACTED]")) // where reasoning was
	case "reasoning", "thinking":
		c.say(model.Thinking, "", cmp.Or(part.Get("text").Str, part.Get("thinking").Str))
	case "tool-call":
		c.call(part.Get("toolCallId").Str, part.Get("toolName").Str, arguments{nested(part.Get("args"))})
	case "tool_use":
		c.call(strconv.Itoa(c.Events), part.Get("name").Str, arguments{nested(part.Get("input"))})
	case "tool-result":
		c.result(part, m.Get("providerOptions.cursor.highLevelToolCallResult"))
	case "redacted-reasoning", "image", "file":
	default:
		c.r.Skip(fmt.Sprintf("unknown part type %q", kind))
	}
}

func (c *chat) result(part, verdict gjson.Result) {
	id := part.Get("toolCallId").Str
	tool, _ := c.Waiting(id)
	action := actionOf(tool)
	reply := adapters.Reply{Time: c.now, Output: resultText(part.Get("result"), action), Outcome: model.Unknown}
	switch how := verdict.Get("output"); {
	case how.Get("rejected").Exists() || how.Get("permissionDenied").Exists():
		reply.Outcome = model.Rejected
	case how.Get("failure").Exists() || how.Get("error").Exists() || verdict.Get("isError").Bool():
		reply.Outcome = model.Failed
	case how.Get("success").Exists():
		reply.Outcome, reply.Child = model.Passed, how.Get("success.agentId").Str
	case action != model.Shell && strings.HasPrefix(reply.Output, "Error: ") && !strings.Contains(reply.Output, "\n"):
		reply.Outcome = model.Failed // older stores have no verdict
	}
	if action == model.Shell {
		reply.ExitCode, reply.Output = unwrapShell(reply.Output)
	}
	c.finish(id, reply)
}

// user takes a person's words out of what the harness put around them.
func (c *chat) user(text string) {
	before, query, after := splitQuery(text)
	clock, before := cutElement(before, "timestamp")
	machine, before := cutElement(before, "user_info")
	c.Describe(model.Info{CWD: workspaceIn(machine)})
	if when := parseClock(clock); !when.IsZero() {
		c.now, c.clocked = when, true
	}
	c.prompt(query)
	c.say(model.Injected, model.Notice, before+after)
}

// splitQuery finds what was typed. Attached files come before it and may quote its
// tag, so the last one that starts a line counts.
func splitQuery(text string) (before, query, after string) {
	const opening, closing = "<user_query>", "</user_query>"
	start := strings.LastIndex("\n"+text, "\n"+opening)
	if start < 0 {
		start = strings.Index(text, opening)
	}
	if start < 0 {
		// The harness's tags have underscores, which those in pasted HTML do not.
		query, _ = markup.CutWrappers(text, func(tag string) bool {
			return strings.Contains(tag, "_") || tag == "timestamp" || tag == "rules"
		})
		return strings.TrimSuffix(strings.TrimSpace(text), query), query, ""
	}
	before, query = text[:start], text[start+len(opening):]
	if end := strings.LastIndex(query, closing); end >= 0 {
		query, after = query[:end], query[end+len(closing):]
	}
	return before, query, after
}

// workspaceIn finds the folder in the harness's description of the machine.
func workspaceIn(machine string) string {
	_, folder, found := strings.Cut(machine, "Workspace Path: ")
	if !found {
		_, folder, _ = strings.Cut(machine, "path of the user's workspace is ")
		folder, _, _ = strings.Cut(folder, ". The ")
	}
	folder, _, _ = strings.Cut(folder, "\n")
	return strings.TrimSuffix(strings.TrimSpace(folder), ".")
}

func contentOf(m gjson.Result) gjson.Result {
	if content := m.Get("message.content"); content.Exists() {
		return content
	}
	return m.Get("content")
}

func isSummary(m gjson.Result) bool { return m.Get("providerOptions.cursor.isSummary").Bool() }
