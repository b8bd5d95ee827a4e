package gemini

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// A step is an event, a call or a request: a thing whose place in a thread
// cannot change once it is reported.
type step struct {
	event    model.Event
	call     *model.Call
	index    int // of the call in its message
	usage    *model.Usage
	rewindTo uint64 // the key of the first prompt that was taken back
	sum      uint32
}

// An end is the result of a call. Its sum is zero while there is none.
type end struct {
	reply adapters.Reply
	sum   uint32
}

// checksum is never zero.
func checksum(when time.Time, texts ...string) uint32 {
	sum := uint32(when.UnixMilli())
	for _, text := range texts {
		sum = crc32.Update(sum+1, crc32.IEEETable, []byte(text))
	}
	return max(sum, 1)
}

func sumOf(steps []step) (sum uint32) {
	for i := range steps {
		sum = sum*31 + steps[i].sum
	}
	return sum
}

// A builder turns one version of a message into steps.
type builder struct {
	when     time.Time
	subagent bool
	locator  *locator
	counter  adapters.Counter

	steps []step
	ends  []end
}

func (b *builder) say(kind model.Kind, via model.Via, text string) {
	b.add(model.Event{Kind: kind, Via: via, Text: text})
}

func (b *builder) add(e model.Event) {
	if e.Text = strings.TrimSpace(e.Text); e.Text != "" || e.Kind == model.Signal {
		e.Time = b.when
		b.steps = append(b.steps, step{event: e, sum: checksum(e.Time, string(e.Kind), string(e.Via), e.Text, e.Skill)})
	}
}

func (b *builder) user(v jsonl.Value) {
	var words, hooks []string
	for _, part := range partsOf(v.Get("content")) {
		if part.Get("functionResponse").Exists() {
			return // the results again
		}
		text, cut := cutHooks(partText(part))
		hooks = append(hooks, cut...)
		if text = cutPreamble(text); strings.TrimSpace(text) != "" {
			words = append(words, text)
		}
	}
	// What follows is the content of the files that the prompt names with @.
	sent, _, _ := strings.Cut(strings.Join(words, "\n"), "--- Content from referenced files ---")
	shown, _ := cutHooks(textOf(v.Get("displayContent")))
	b.prompt(strings.TrimSpace(sent), strings.TrimSpace(shown))
	for _, text := range hooks {
		b.say(model.Injected, model.Hook, text)
	}
}

// prompt takes what the model was sent, and what was typed if that differs.
func (b *builder) prompt(sent, shown string) {
	typed := cmp.Or(shown, sent)
	command := slashCommand(typed)
	switch {
	case strings.HasPrefix(sent, "I ran the following shell command:"):
		b.say(model.Injected, model.UserShell, sent)
	case shown == "" && (sent == "Please continue." || strings.HasPrefix(sent, "System: ")):
		b.say(model.Injected, model.Notice, sent)
	case b.subagent:
		b.say(model.Injected, model.Task, sent)
	case command != "" && typed != sent:
		b.add(model.Event{Kind: model.User, Via: model.Typed, Text: typed, Skill: command})
		b.say(model.Injected, model.SkillBody, sent)
	case isBuiltin(command):
		b.say(model.Injected, model.Builtin, typed)
	default:
		b.say(model.User, model.Typed, typed)
	}
}

// slashCommand returns the name in "/name arguments". A path is no command.
func slashCommand(text string) string {
	if end := strings.IndexAny(text+" ", " \n"); strings.HasPrefix(text, "/") && !strings.Contains(text[1:end], "/") {
		return text[1:end]
	}
	return ""
}

func isBuiltin(command string) bool {
	return slices.Contains([]string{
		"about", "auth", "chat", "clear", "compress", "copy", "exit", "extensions", "help", "hooks", "mcp", "memory",
		"model", "quit", "restore", "resume", "rewind", "settings", "skills", "stats", "theme", "tools",
	}, command)
}

// gemini reads a reply. Its usage is logged before its calls are, and so has to
// come before them here.
func (b *builder) gemini(v jsonl.Value) {
	var thoughts []string
	for thought := range v.Get("thoughts").Items() {
		subject, text := thought.Get("subject").Str(), cmp.Or(thought.Get("description").Str(), thought.Str())
		if subject != "" {
			text = subject + ": " + text
		}
		thoughts = append(thoughts, text)
	}
	b.say(model.Thinking, "", strings.Join(thoughts, "\n\n"))
	b.say(model.Assistant, "", textOf(v.Get("content")))
	b.use(v.Get("tokens"))

	var after []model.Event
	for call := range v.Get("toolCalls").Items() {
		after = append(after, b.call(call)...)
	}
	for _, e := range after {
		b.add(e)
	}
}

func (b *builder) use(counts jsonl.Value) {
	count := func(name string) int64 { return b.counter.Read(counts.Get(name).Raw()) }
	t := model.Tokens{Input: max(count("input")-count("cached"), 0), Output: count("output") + count("thoughts"), CacheRead: count("cached")}
	if t != (model.Tokens{}) && b.counter.Sound() {
		sum := checksum(b.when, strconv.FormatInt(t.Input, 10), strconv.FormatInt(t.Output, 10), strconv.FormatInt(t.CacheRead, 10))
		b.steps = append(b.steps, step{usage: &model.Usage{Time: b.when, Tokens: t}, sum: sum})
	}
}

func timeOf(v jsonl.Value) time.Time { return adapters.TimeOf(v.Get("timestamp")) }

// partsOf returns the parts of content, which may also be one part or a string.
func partsOf(content jsonl.Value) []jsonl.Value {
	if content.IsArray() {
		return slices.Collect(content.Items())
	}
	return []jsonl.Value{content}
}

func partText(part jsonl.Value) string {
	if part.Get("thought").Bool() {
		return ""
	}
	return cmp.Or(part.Str(), part.Get("text").Str())
}

func textOf(content jsonl.Value) string {
	var texts []string
	for _, part := range partsOf(content) {
		if text := partText(part); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// cutPreamble leaves out the description of the project that opens a thread.
func cutPreamble(text string) string {
	rest, _ := markup.CutWrappers(text, func(tag string) bool { return tag == "session_context" || tag == "loaded_context" })
	return rest
}

// cutHooks takes what hooks have added out of a text.
func cutHooks(text string) (rest string, hooks []string) {
	var kept []string
	for {
		before, inside, _ := strings.Cut(text, "<hook_context>")
		hook, after, closed := strings.Cut(inside, "</hook_context>")
		if !closed {
			return strings.Join(append(kept, text), ""), hooks
		}
		hook = strings.ReplaceAll(strings.ReplaceAll(hook, "&lt;", "<"), "&gt;", ">")
		kept, hooks, text = append(kept, strings.TrimSuffix(before, "\n\n")), append(hooks, hook), after
	}
}
