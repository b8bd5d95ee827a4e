package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/model"
)

// A channel is one of the two ways in which words are logged.
type channel uint64

const (
	toModel channel = iota // as a response_item
	toUser                 // as an event_msg
)

// fresh reports whether words are new, and not the twin of some that came
// through the other channel. The same words said twice are new both times.
func (s *state) fresh(c channel, kind model.Kind, text string) bool {
	key := (model.KeyOf(string(kind))^model.KeyOf(strings.TrimSpace(text)))<<1 | uint64(c)
	if i := slices.Index(s.Twins, key^1); i >= 0 {
		s.Twins = slices.Delete(s.Twins, i, i+1)
		return false
	}
	s.Twins = remember(s.Twins, key)
	return true
}

// texts returns the text of a string, or of each part in a list.
func texts(content jsonl.Value) (list []string) {
	if text := content.Str(); text != "" {
		return []string{text}
	}
	for part := range content.Items() {
		if text := cmp.Or(part.Str(), part.Get("text").Str()); text != "" {
			list = append(list, text)
		}
	}
	return list
}

// partOf returns the first part in a list whose type ends in kind.
func partOf(content jsonl.Value, kind string) jsonl.Value {
	for part := range content.Items() {
		if strings.HasSuffix(part.Get("type").Str(), kind) {
			return part
		}
	}
	return jsonl.Value{}
}

func joined(content jsonl.Value) string { return strings.Join(texts(content), "\n") }

func (r *reader) message(p jsonl.Value) {
	switch content := p.Get("content"); p.Get("role").Str() {
	case "assistant":
		if !r.line.Get("metadata").Get("compaction_output").Bool() {
			r.reply(toModel, joined(content))
		}
	case "user":
		r.userMessage(texts(content))
	default:
		// The rest is the vendor's instructions, the same in every session.
		kinds := texts(p.Get("internal_chat_message_metadata_passthrough").Get("content_item_kinds"))
		byHook := slices.ContainsFunc(kinds, func(kind string) bool { return strings.HasPrefix(kind, "hooks.") })
		if text := joined(content); byHook || strings.Contains(text, plain.FrameOpening) {
			r.add(model.Injected, model.Hook, text)
		}
	}
}

// userMessage reads what was sent in the user's name.
func (r *reader) userMessage(parts []string) {
	var typed []string
	for _, part := range parts {
		part = strings.TrimSpace(part)
		switch tag := markup.LeadingTag(part); {
		case tag == "environment_context":
			r.settle(cmp.Or(between(part, "<cwd>", "</cwd>"), between(part, "Current working directory: ", "\n")))
		case tag == "user_shell_command":
			r.add(model.Injected, model.UserShell, part)
		case tag == "hook_prompt":
			r.add(model.Injected, model.Hook, part)
		case tag == "skill":
			e := model.Event{Kind: model.Injected, Via: model.SkillBody, Time: r.Now, Text: part}
			if !r.Paginated { // otherwise the prompt has named it
				e.Skill = between(part, "<name>", "</name>")
			}
			r.thread.Add(e)
		case tag == "subagent_notification", tag == "user_action":
			r.add(model.Injected, model.Notice, part)
		case !isPreamble(part, tag):
			typed = append(typed, part)
		}
	}
	if len(typed) > 0 && !r.Announced && !r.Paginated {
		r.prompt(toModel, strings.Join(typed, "\n"), "")
	}
}

// isPreamble recognises the rest of what Codex says in the user's name.
func isPreamble(text, tag string) bool {
	return tag == "image" || text == "</image>" ||
		tag != "" && strings.HasSuffix(text, "</"+tag+">") ||
		strings.HasPrefix(text, "# AGENTS.md instructions") ||
		strings.HasPrefix(text, "Warning: apply_patch was requested")
}

// announce reads the event of a prompt.
func (r *reader) announce(text, skill string, image bool) {
	r.Announced = true
	switch tag := markup.LeadingTag(strings.TrimSpace(text)); {
	case tag == "environment_context", tag == "user_instructions": // had events for a while
	case strings.TrimSpace(text) == "" && image:
		r.prompt(toUser, "[image]", skill)
	default:
		r.prompt(toUser, text, skill)
	}
}

func (r *reader) reply(c channel, text string) {
	// The user sees these blocks apart from the message, or not at all.
	for _, tag := range [...]string{"oai-mem-citation", "proposed_plan"} {
		if before, rest, ok := strings.Cut(text, "<"+tag+">"); ok {
			if _, after, closed := strings.Cut(rest, "</"+tag+">"); closed {
				text = strings.TrimSpace(before) + "\n" + strings.TrimSpace(after)
			}
		}
	}
	r.answered()
	if text = withoutDirectives(text); text != importMark && r.fresh(c, model.Assistant, text) {
		r.add(model.Assistant, "", text)
	}
}

// withoutDirectives leaves out the lines that the desktop app turns into buttons,
// such as ::git-push{branch="main"}. One with a body is a remark, and stays.
func withoutDirectives(text string) string {
	if !strings.Contains(text, "::") {
		return text
	}
	var kept strings.Builder
	fenced := false
	for line := range strings.Lines(text) {
		bare := strings.TrimSpace(line)
		fenced = fenced != strings.HasPrefix(bare, "```")
		if fenced || !isDirective(bare) || strings.Contains(bare, `body="`) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func isDirective(line string) bool {
	rest, marked := strings.CutPrefix(line, "::")
	name := markup.LeadingID(rest)
	return marked && strings.HasPrefix(rest[len(name):], "{") && strings.HasSuffix(rest, "}")
}

func (r *reader) think(c channel, contents ...jsonl.Value) {
	var parts []string
	for _, content := range contents {
		for _, part := range texts(content) {
			if r.fresh(c, model.Thinking, part) {
				parts = append(parts, part)
			}
		}
	}
	r.answered()
	r.add(model.Thinking, "", strings.Join(parts, "\n\n"))
}

// answered notes that the model has produced something.
func (s *state) answered() { s.Meter.Inherited, s.Turn.Declined = false, false }

// mail reads a message from another agent of the session.
func (r *reader) mail(text string) {
	via := model.Notice
	if strings.HasPrefix(text, "Message Type: NEW_TASK") {
		via = model.Task
	}
	r.add(model.Injected, via, text)
}

func (r *reader) compacted(summary string) {
	if strings.HasPrefix(summary, "Another language model started") {
		_, summary, _ = strings.Cut(summary, "\n")
	}
	var via model.Via // before a turn's prompt, it may be either
	if r.Turn.Running && r.Turn.Prompted {
		via = model.Auto
	}
	r.add(model.Compaction, via, summary)
}

func (r *reader) aborted(reason string) {
	// Declining a call also aborts its turn; the user acted once.
	if (reason == "interrupted" || reason == "") && !r.Turn.Declined {
		r.add(model.Signal, model.Interrupt, "")
	}
	r.Turn = turn{}
}

func (r *reader) fault(problem jsonl.Value) {
	if message := cmp.Or(problem.Get("message").Str(), problem.Str()); message != "" {
		r.add(model.Signal, adapters.Fault(message+" "+problem.Get("codex_error_info").Raw()), message)
	}
}

func between(text, opening, closing string) string {
	_, rest, _ := strings.Cut(text, opening)
	inner, _, _ := strings.Cut(rest, closing)
	return strings.TrimSpace(inner)
}
