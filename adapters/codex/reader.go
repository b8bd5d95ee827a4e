package codex

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// maxRemembered bounds each list in the state. Agents have a few dozen things
// under way at most.
const maxRemembered = 64

// state is what a reading leaves for the next one.
type state struct {
	Files []*position    `json:"files"`
	ID    model.ThreadID `json:"id"`
	Dir   string         `json:"dir,omitempty"` // the folder of the current turn
	Now   time.Time      `json:"now,omitzero"`  // of the last line that had a time

	Delegated bool           `json:"delegated,omitempty"` // an agent writes the prompts
	Paginated bool           `json:"paginated,omitempty"` // every command gets an item
	Announced bool           `json:"announced,omitempty"` // prompts come as events
	Turn      turn           `json:"turn,omitzero"`
	Turns     talk.Turns     `json:"turns,omitempty"` // by the ordinals of their prompts
	Goal      uint64         `json:"goal,omitempty"`  // the key of the latest one
	Questions talk.Questions `json:"questions,omitempty"`

	Copy  copying       `json:"copy,omitzero"`
	Meter meter         `json:"meter,omitzero"`
	Seen  adapters.Seen `json:"seen,omitzero"`

	Twins   []uint64  `json:"twins,omitempty"`  // words that were logged once so far
	Called  []uint64  `json:"called,omitempty"` // the ids of the latest calls
	Pending []pending `json:"pending,omitempty"`
	Scripts []script  `json:"scripts,omitempty"`
}

// A position says how far one file was read.
type position struct {
	Name string       `json:"name"`
	At   jsonl.Cursor `json:"at"`
}

// A turn is what is known of the turn under way.
type turn struct {
	Running  bool `json:"running,omitempty"` // never set where turns are not logged
	Prompted bool `json:"prompted,omitempty"`
	Declined bool `json:"declined,omitempty"` // the last thing that happened was a rejection
}

// remember appends to a list of the state, forgetting the oldest if it is full.
func remember[T any](list []T, v T) []T {
	if len(list) >= maxRemembered {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, v)
}

// A reader reads one unit.
type reader struct {
	state
	rec        *adapters.Recorder
	thread     adapters.Thread // valid once ID is set
	roots      []string
	fallbackID string // for a rollout that has lost its header
	original   *bool  // whether an imported session's own file exists; nil until asked

	line jsonl.Value // the one being read
}

func (r *reader) readLogs(ctx context.Context, paths []string) error {
	if err := r.rec.Resume(&r.state); err != nil {
		return err
	}
	if r.ID.Session != "" {
		r.thread = r.rec.Thread(r.ID, 0)
	}
	latest := "" // the last file that anything was read from
	for _, p := range r.Files {
		if p.At.Offset > 0 {
			latest = max(latest, p.Name)
		}
	}
	for _, path := range paths {
		var err error
		if p := r.position(fileName(path)); p.Name < latest {
			// What is new in an earlier file belongs before what was reported.
			at := p.At
			err = jsonl.Read(path, &at, func(string, error) error { return adapters.ErrRewritten })
		} else {
			err = r.rec.Values(ctx, path, &p.At, r.record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) position(name string) *position {
	if i := slices.IndexFunc(r.Files, func(p *position) bool { return p.Name == name }); i >= 0 {
		return r.Files[i]
	}
	p := &position{Name: name}
	r.Files = append(r.Files, p)
	return p
}

// readDocument reads a rollout that is a single object.
func (r *reader) readDocument(_ context.Context, paths []string) error {
	text, err := jsonl.ReadWhole(paths[0])
	if err != nil {
		return err
	}
	rollout, damage := jsonl.Parse(text)
	if damage != nil {
		r.rec.Skip("damaged file")
		return nil
	}
	r.record(rollout.Get("session"))
	for item := range rollout.Get("items").Items() {
		r.record(item)
	}
	return nil
}

func (r *reader) record(line jsonl.Value) {
	r.line = line
	kind, p := line.Get("type").Str(), line.Get("payload")
	before, timestamp := r.Now, line.Get("timestamp").Raw()
	if when := adapters.TimeOf(line.Get("timestamp")); !when.IsZero() {
		r.Now = when
	}
	switch {
	case r.duplicate(timestamp):
		r.Now = before
		return
	case kind == "session_meta":
		r.header(p)
		return
	case kind == "" && r.line.Get("id").Str() != "":
		r.header(r.line)
		return
	case r.ID.Session == "":
		r.identify(model.ThreadID{Session: r.fallbackID})
	}
	if r.imported(p) || r.copied(r.line.Get("ordinal"), p) {
		return
	}
	switch kind {
	case "response_item":
		r.response(p)
	case "event_msg":
		r.event(p)
	case "turn_context":
		r.settle(p.Get("cwd").Str())
		r.thread.Describe(model.Info{Model: p.Get("model").Str()})
	case "token_usage_record":
		r.usageRecord(p)
	case "compacted":
		r.compacted(p.Get("message").Str())
	case "inter_agent_communication":
		r.mail(p.Get("content").Str())
	case "realtime_item": // spoken words, in pieces; what the agent is to do about them comes as a prompt
		r.add(model.Injected, model.Notice, p.Get("text").Str())
	case "world_state", "inter_agent_communication_metadata", "dynamic_tools_updated", "security_risk_score", "retained_context":
	default:
		if r.line.Get("payload").Exists() {
			r.unknown("record", kind)
		} else if !r.line.Get("record_type").Exists() {
			r.response(r.line)
		}
	}
}

// response reads something that the model wrote or was given.
func (r *reader) response(p jsonl.Value) {
	switch kind := p.Get("type").Str(); kind {
	case "message":
		r.message(p)
	case "reasoning":
		r.think(toModel, p.Get("summary"), p.Get("content"))
	case "agent_message":
		r.mail(joined(p.Get("content")))
	case "function_call", "custom_tool_call":
		r.toolCall(p)
	case "local_shell_call":
		r.direct(p.Either("call_id", "id").Str(), "local_shell", p.Get("action"))
	case "web_search_call":
		r.hosted("web_search", p.Get("action"), p.Get("status").Str())
	case "image_generation_call":
		r.hosted("image_generation", p.Get("revised_prompt"), p.Get("status").Str())
	case "tool_search_call":
		r.hosted("tool_search", p.Get("arguments"), p.Get("status").Str())
	case "function_call_output", "custom_tool_call_output", "local_shell_call_output":
		r.output(p.Either("call_id", "id").Str(), p.Get("output"))
	case "additional_tools", "configuration_update", "ghost_snapshot", "tool_search_output",
		"compaction", "compaction_summary", "context_compaction", "compaction_trigger":
	default:
		r.unknown("record", kind)
	}
}

// event reads something that the user was shown.
func (r *reader) event(p jsonl.Value) {
	switch kind := p.Get("type").Str(); kind {
	case "item_completed":
		r.item(p.Get("item"))
	case "user_message":
		r.announce(p.Get("message").Str(), "", head(p.Get("images")).Exists() || head(p.Get("local_images")).Exists())
	case "agent_message":
		r.reply(toUser, p.Get("message").Str())
	case "agent_reasoning", "agent_reasoning_raw_content":
		r.think(toUser, p.Get("text"))
	case "token_count":
		r.tokenCount(p.Get("info"))
	case "task_started", "turn_started":
		r.Turn = turn{Running: true}
		r.Meter.window(p.Get("model_context_window"))
	case "task_complete", "turn_complete":
		r.fault(p.Get("error"))
		r.Turn = turn{}
	case "turn_aborted":
		r.aborted(p.Get("reason").Str())
	case "error":
		r.fault(r.line.Get("payload"))
	case "exec_command_end":
		r.commandEnded(p)
	case "patch_apply_end":
		r.patchEnded(p)
	case "mcp_tool_call_end":
		r.mcpEnded(p, p.Get("invocation"))
	case "sub_agent_activity", "collab_agent_spawn_end":
		r.spawned(p)
	case "thread_name_updated":
		r.thread.Describe(model.Info{Title: p.Get("thread_name").Str()})
	case "thread_goal_updated":
		r.goalUpdated(p.Get("goal").Get("objective").Str())
	case "thread_rolled_back":
		r.rollBack(p.Get("num_turns").Int())
	case "thread_settings_applied", "context_compacted",
		"entered_review_mode", "exited_review_mode", "undo_completed", "item_started", "plan_update",
		"exec_command_begin", "patch_apply_begin", "mcp_tool_call_begin", "web_search_begin", "web_search_end",
		"image_generation_end", "view_image_tool_call", "dynamic_tool_call_request", "dynamic_tool_call_response",
		"collab_agent_interaction_end", "collab_waiting_end", "collab_close_end", "collab_resume_end",
		"guardian_assessment", "agent_reasoning_section_break", "turn_diff", "stream_error", "warning":
	default:
		r.unknown("event", kind)
	}
}

// item reads an event of a paginated rollout.
func (r *reader) item(p jsonl.Value) {
	switch kind := p.Get("type").Str(); kind {
	case "UserMessage":
		r.Paginated = true
		content := p.Get("content")
		r.announce(joined(content), partOf(content, "skill").Get("name").Str(), partOf(content, "image").Exists())
	case "AgentMessage":
		r.reply(toUser, joined(p.Get("content")))
	case "Plan":
		r.add(model.Assistant, model.Proposal, p.Get("text").Str())
	case "Reasoning":
		r.think(toUser, p.Get("summary_text"), p.Get("raw_content"))
	case "CommandExecution":
		r.commandEnded(p)
	case "FileChange":
		r.patchEnded(p)
	case "McpToolCall":
		r.mcpEnded(p, p)
	case "SubAgentActivity":
		r.spawned(p)
	case "CollabAgentToolCall", "DynamicToolCall", "WebSearch", "ImageView", "ImageGeneration", "Extension",
		"Sleep", "HookPrompt", "ContextCompaction", "EnteredReviewMode", "ExitedReviewMode", "FunctionCallOutput":
	default:
		r.unknown("item", kind)
	}
}

func (r *reader) unknown(what, kind string) {
	r.rec.Skip(fmt.Sprintf("unknown %s type %q", what, kind))
}

func (r *reader) add(kind model.Kind, via model.Via, text string) {
	r.thread.Add(model.Event{Kind: kind, Via: via, Time: r.Now, Text: text})
}
