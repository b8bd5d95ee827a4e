package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/model"
)

const summaryOpening = "This session is being continued from a previous conversation"

func (e *entry) system() {
	switch kind := e.Get("subtype").Str(); kind {
	case "compact_boundary":
		via := model.Via(e.Get("compactMetadata").Get("trigger").Str())
		if via != model.Auto && via != model.Manual {
			via = ""
		}
		e.Compacted = true
		e.say(model.Compaction, via, "")
	case "local_command":
		e.say(model.Injected, model.Builtin, unwrapped(e.Get("content").Str()))
	case "api_error":
		e.retry()
	case "away_summary", "scheduled_task_fire", "voice_call_talk":
		e.Fired = kind == "scheduled_task_fire"
		e.say(model.Injected, model.Notice, e.Get("content").Str())
	case "turn_duration", "stop_hook_summary":
		e.Queue.Delivered = nil // the turn is over: the same words would now be said anew
	case "", "informational", "microcompact_boundary", "bridge_status",
		"memory_saved", "agents_killed", "api_metrics", "permission_retry", "file_snapshot", "model_refusal_fallback":
	default:
		if talk.HoldsWords(e.Value) {
			e.file.unknown("system record", kind)
		}
	}
}

// retry reports a failed request, once however often it is tried again.
func (e *entry) retry() {
	if e.Get("retryAttempt").Int() > 1 {
		return
	}
	text := strings.TrimSpace("API Error " + e.Get("error").Get("status").Text())
	cause := ""
	for fault := e.Get("error"); fault.IsObject(); fault = fault.Get("error") { // each layer wraps the next
		cause = cmp.Or(fault.Get("message").Str(), cause)
	}
	if cause != "" {
		text += ": " + cause
	}
	e.say(model.Signal, adapters.Fault(text), text)
}

// compactionSummary reports a summary without the instructions around it. The
// first releases wrote no boundary before it.
func (e *entry) compactionSummary(text string) {
	if first, rest, ok := strings.Cut(text, "\n"); ok && strings.HasPrefix(first, summaryOpening) {
		text = rest
	}
	text, _ = cutNotices(strings.TrimSpace(text))
	for _, closing := range [...]string{"\nIf you need specific details from before compaction", "\nPlease continue the conversation from where", "\nContinue the conversation from where"} {
		if i := strings.LastIndex(text, closing); i >= 0 {
			text = text[:i]
		}
	}
	if e.Compacted {
		e.say(model.Injected, model.Summary, text)
	} else {
		e.say(model.Compaction, "", text)
	}
	e.Compacted = false
}

func (e *entry) attachment() {
	attachment := e.Get("attachment")
	switch kind := attachment.Get("type").Str(); kind {
	case "queued_command":
		e.attached(attachment)
	case "hook_success", "hook_additional_context":
		e.say(model.Injected, model.Hook, contentText(attachment.Get("content")))
	case "hook_blocking_error":
		reason := attachment.Get("blockingError")
		e.say(model.Injected, model.Hook, cmp.Or(reason.Str(), reason.Get("blockingError").Str()))
	default:
		if !isContext(kind) && talk.HoldsWords(attachment) {
			e.file.unknown("attachment", kind)
		}
	}
}

// isContext reports whether an attachment only tells the model of its
// surroundings, or of what the transcript holds already.
func isContext(kind string) bool {
	switch kind {
	case "environment", "model", "date", "date_change", "instructions", "session_context", "prompt_snapshot",
		"remote_session_change", "command_permissions", "output_style", "diagnostics", "token_usage", "budget_usd",
		"skill_listing", "invoked_skills", "dynamic_skill", "deferred_tools_record", "agent_mention", "task_status",
		"file", "directory", "already_read_file", "edited_text_file", "edited_image_file", "mcp_resource",
		"nested_memory", "relevant_memories", "opened_file_in_ide", "selected_lines_in_ide", "todo", "max_turns_reached":
		return true
	}
	return markup.HasPrefix(kind, "hook_", "async_hook_", "plan_mode", "auto_mode") ||
		slices.ContainsFunc([]string{"_delta", "_reminder", "_reference", "_note", "_sent", "_intro", "_status"},
			func(suffix string) bool { return strings.HasSuffix(kind, suffix) })
}

// isBookkeeping reports whether a type of line holds nothing that others lack.
func isBookkeeping(kind string) bool {
	switch kind {
	case "call-started", "declined-call", "tools-used", "last-prompt", "cost-state", "atis-latch", "mode",
		"permission-mode", "tag", "agent-name", "agent-color", "agent-setting", "worktree-state",
		"attribution-snapshot", "content-replacement":
		return true
	}
	return markup.HasPrefix(kind, "api-request", "file-history-", "artifact-")
}
