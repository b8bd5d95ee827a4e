package claude

import (
	"cmp"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// syntheticModel signs what the harness wrote in the model's place.
const syntheticModel = "<synthetic>"

func (e *entry) assistant() {
	message := e.Get("message")
	content, name := message.Get("content"), message.Get("model").Str()
	if name == syntheticModel || e.Get("isApiErrorMessage").Bool() {
		e.synthetic(contentText(content))
		return
	}
	response := model.KeyOf(cmp.Or(message.Get("id").Str(), e.Get("requestId").Str()))
	if response != e.Response || response == 0 {
		e.Response, e.Compacted, e.Invoked, e.Rejected, e.Objection = response, false, false, false, 0
	}
	e.Fired = false
	e.settlePlan(model.Rejected)
	e.thread.Describe(model.Info{Model: name})
	if content.IsString() {
		e.say(model.Assistant, "", content.Str())
	}
	for block := range content.Items() {
		e.block(block)
	}
	if !e.file.rec.Outline() {
		e.use(e.Response, name, message.Get("usage"))
		e.useAside(name, message.Get("usage").Get("iterations"))
	}
}

// synthetic keeps errors, and drops filler such as "No response requested."
func (e *entry) synthetic(text string) {
	via := adapters.Fault(e.Get("error").Str() + " " + text)
	if e.Get("isApiErrorMessage").Bool() || via == model.Quota || strings.HasPrefix(text, "API Error") {
		e.say(model.Signal, via, text)
	}
}

func (e *entry) block(block jsonl.Value) {
	switch kind := block.Get("type").Str(); kind {
	case "text":
		if text := block.Get("text").Str(); text != "(no content)" {
			e.say(model.Assistant, "", text)
		}
	case "thinking":
		e.say(model.Thinking, "", block.Get("thinking").Str())
	case "redacted_thinking", "fallback": // the second says that another model took over
	case "tool_use", "server_tool_use":
		e.call(block.Get("id").Str(), block.Get("name").Str(), block.Get("input"))
	default:
		if strings.HasSuffix(kind, "tool_result") { // of a tool that the service ran
			e.result(block)
		} else {
			e.file.unknown("block", kind)
		}
	}
}

// useAside reports the requests that the service made on the way to a response,
// for an advisor or a compaction. The response's own counts leave them out.
func (e *entry) useAside(responder string, iterations jsonl.Value) {
	key := e.Response
	for request := range iterations.Items() {
		key++
		if kind := request.Get("type").Str(); kind == "advisor_message" || kind == "compaction" {
			e.use(key, request.Get("model").Str(), request)
			e.thread.Describe(model.Info{Model: responder})
		}
	}
}

func (e *entry) use(key uint64, name string, usage jsonl.Value) {
	counter := e.file.rec.Counter()
	count := func(v jsonl.Value) int64 { return counter.Read(v.Raw()) }
	tokens := model.Tokens{
		Input:      count(usage.Get("input_tokens")),
		Output:     count(usage.Get("output_tokens")),
		CacheRead:  count(usage.Get("cache_read_input_tokens")),
		CacheWrite: count(usage.Get("cache_creation_input_tokens")),
	}
	hour := count(usage.Get("cache_creation").Get("ephemeral_1h_input_tokens"))
	if counter.Sound() {
		e.thread.Use(model.Usage{
			Key: key, Time: e.time, Model: name, Tokens: tokens, CacheWriteHour: min(hour, tokens.CacheWrite),
		})
	}
}
