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
	"github.com/agent-history/agent-history/adapters/internal/editorfiles"
	"github.com/agent-history/agent-history/model"
)

// A bubble is a message of the editor. It has some sixty fields, nearly all
// empty, so the few that matter are picked in one pass.
type bubble struct {
	id, kind, text, thinking, cwd, model string
	time                                 time.Time
	tool, tokens, summary, fault         gjson.Result
	simulated                            bool // the editor wrote it in the user's name
}

func parseBubble(v gjson.Result) bubble {
	var b bubble
	v.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "bubbleId":
			b.id = value.Str
		case "type":
			b.kind = value.String()
		case "text", "rawText":
			b.text = cmp.Or(b.text, value.Str)
		case "thinking":
			b.thinking = cmp.Or(value.Get("text").Str, value.Str)
		case "createdAt", "timestamp":
			b.time = cmp.Or(adapters.Time(value), b.time)
		case "timingInfo":
			b.time = cmp.Or(b.time, adapters.Time(value.Get("clientRpcSendTime")))
		case "workspaceUris":
			b.cwd = editorfiles.Path(value.Get("0"))
		case "modelInfo":
			b.model = modelName(value.Get("modelName"))
		case "toolFormerData":
			b.tool = value
		case "tokenCount":
			b.tokens = value
		case "conversationSummary":
			b.summary = nested(value)
		case "isSimulatedMsg":
			b.simulated = value.Bool()
		case "errorDetails":
			b.fault = value
		}
		return true
	})
	return b
}

// bubblesOf puts a composer's messages in order. Rows that its list does not
// name are what an edited prompt left behind.
func bubblesOf(r *adapters.Recorder, head gjson.Result, rows map[string]string) []bubble {
	var bubbles []bubble
	inline, headers := head.Get("conversation"), head.Get("fullConversationHeadersOnly")
	if !inline.IsArray() && !headers.IsArray() && len(rows) > 0 {
		r.Skip("chat in an unknown layout")
	}
	if len(headers.Array()) == 0 {
		for _, v := range inline.Array() {
			bubbles = append(bubbles, parseBubble(v))
		}
		return bubbles
	}
	embedded := head.Get("conversationMap").Map()
	for _, header := range headers.Array() {
		id := header.Get("bubbleId").Str
		v := object(cmp.Or(rows[id], embedded[id].Raw))
		switch {
		case v.Exists():
			b := parseBubble(v)
			b.id, b.kind = id, cmp.Or(b.kind, header.Get("type").String())
			bubbles = append(bubbles, b)
		case rows[id] == "":
			r.Skip("missing message")
		default:
			r.Skip("damaged message")
		}
	}
	return bubbles
}

func reportComposer(r *adapters.Recorder, at placement, row string, rows map[string]string) {
	head := object(row)
	if !head.Exists() {
		r.Skip("damaged chat")
		return
	}
	bubbles := bubblesOf(r, head, rows)
	c := newChat(r, at.thread, rankComposer)
	c.now = adapters.Time(head.Get("createdAt"))
	info := model.Info{CWD: at.cwd, Title: head.Get("name").Str, Branch: head.Get("createdOnBranch").Str, Model: modelName(head.Get("modelConfig.modelName"))}
	if i := slices.IndexFunc(bubbles, func(b bubble) bool { return b.cwd != "" }); i >= 0 {
		info.CWD = cmp.Or(editorfiles.Path(head.Get("workspaceIdentifier.uri")), bubbles[i].cwd, info.CWD)
	}
	c.Describe(info)

	latest := head.Get("latestConversationSummary")
	summary, summarized := nested(latest.Get("summary")), latest.Get("lastBubbleId").Str
	for i, b := range bubbles {
		if c.now = cmp.Or(b.time, c.now); b.time.IsZero() && i > 0 && i == len(bubbles)-1 {
			c.now = cmp.Or(adapters.Time(head.Get("lastUpdatedAt")), c.now) // old messages have no time
		}
		c.summary(b.summary)
		c.bubble(b)
		if b.id == summarized {
			c.summary(summary)
		}
	}
	if len(bubbles) > 0 {
		c.summary(summary)
		c.finalTodos(todos(head.Get("todos")))
	}
}

// summary reports a compaction once, however many messages repeat it.
func (c *chat) summary(v gjson.Result) {
	text := v.Get("summary").Str
	if key := cmp.Or(v.Get("truncationLastBubbleIdInclusive").Str, text); key != "" && !slices.Contains(c.summaries, key) {
		c.summaries = append(c.summaries, key)
		c.say(model.Compaction, "", text)
	}
}

func (c *chat) bubble(b bubble) {
	if b.id != "" && c.again(b.id) {
		return
	}
	c.Describe(model.Info{Model: b.model})
	switch b.kind {
	case "1":
		if b.simulated {
			c.say(model.Injected, model.Notice, b.text)
		} else {
			c.prompt(b.text)
		}
	case "2":
		c.say(model.Thinking, "", b.thinking)
		c.say(model.Assistant, "", b.text)
		c.editorTool(b.tool)
	default:
		c.r.Skip(fmt.Sprintf("unknown message type %q", b.kind))
	}
	if text := cmp.Or(b.fault.Get("message").Str, b.fault.Get("title").Str); text != "" {
		c.say(model.Signal, adapters.Fault(text), text)
	}
	counter := c.r.Counter()
	used := model.Tokens{Input: counter.Read(b.tokens.Get("inputTokens").Raw), Output: counter.Read(b.tokens.Get("outputTokens").Raw)}
	if counter.Sound() {
		c.Use(model.Usage{Key: model.KeyOf(b.id), Time: c.now, Tokens: used})
	}
}

func (c *chat) editorTool(data gjson.Result) {
	name := data.Get("name").Str
	if name == "" {
		if data.Get("toolCallId").Exists() {
			c.r.Skip("tool call without a name")
		}
		return // plain messages carry an empty one
	}
	id, result := strconv.Itoa(c.Events), nested(data.Get("result"))
	call := c.call(id, name, arguments{nested(data.Get("rawArgs")), nested(data.Get("params"))})
	reply := adapters.Reply{Time: c.now, Outcome: editorOutcome(data, result), Output: resultText(result, call.Action)}
	if reply.Outcome == model.NoResult {
		return
	}
	if fault := nested(data.Get("error")); fault.Exists() {
		why := cmp.Or(fault.Get("modelVisibleErrorMessage").Str, fault.Get("clientVisibleErrorMessage").Str, fault.String())
		reply.Output = strings.TrimSpace(reply.Output + "\n" + why)
	}
	for _, field := range [...]string{"exitCode", "exitCodeV2"} {
		if code := result.Get(field); code.Type == gjson.Number {
			reply.ExitCode = new(int(code.Int()))
		}
	}
	if call.Action == model.Subagent {
		reply.Child = result.Get("agentId").Str
	}
	c.finish(id, reply)
}

// editorOutcome looks past the status, where "completed" only means "over".
func editorOutcome(data, result gjson.Result) model.Outcome {
	status := []string{data.Get("status").Str, data.Get("additionalData.status").Str, data.Get("userDecision").Str}
	switch rejected := result.Get("rejected"); {
	case rejected.Bool() || rejected.IsObject() || slices.Contains(status, "rejected"):
		return model.Rejected
	case slices.Contains(status, "cancelled") || slices.Contains(status, "aborted"):
		return model.Cancelled
	case slices.Contains(status, "error"):
		return model.Failed
	case status[0] == "completed":
		return model.Passed
	case status[0] == "" && result.Exists():
		return model.Unknown
	default:
		return model.NoResult
	}
}
