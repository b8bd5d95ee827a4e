package codex

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// noOutput is what Codex shows for a command that printed nothing. Without an
// exit code, that it did so is the evidence of how it ended.
const noOutput = "(no output)"

// A pending call is one that ends in another record than its own output: a
// script's call, a slow command, or a poll, which fetches another's output.
type pending struct {
	ID     string       `json:"id"`
	Action model.Action `json:"action,omitempty"`
	Script string       `json:"script,omitempty"` // the script that made it
	Print  uint64       `json:"print,omitempty"`  // see fingerprint
	// Left says that its script is over, and only an item can tell more.
	Left bool `json:"left,omitempty"`
	// Ended says that it is over too, and is kept only to know its late item.
	Ended bool `json:"ended,omitempty"`

	// Yield is how long it waits for its command before it returns without it.
	Yield time.Duration `json:"yield,omitempty"`

	Process string `json:"process,omitempty"` // its own
	Polls   string `json:"polls,omitempty"`   // the process that it asks about
	Awaits  string `json:"awaits,omitempty"`  // the script's cell that it asks about

	// The length and CRC-32 of the output that was reported while it ran.
	Shown int    `json:"shown,omitempty"`
	Sum   uint32 `json:"sum,omitempty"`
}

func (s *state) pendingIndex(id string) int {
	return slices.IndexFunc(s.Pending, func(p pending) bool { return p.ID == id })
}

// forget returns what was noted of a call, if anything, and drops it.
func (s *state) forget(id string) pending {
	i := s.pendingIndex(id)
	if i < 0 {
		return pending{ID: id}
	}
	p := s.Pending[i]
	s.Pending = slices.Delete(s.Pending, i, i+1)
	return p
}

func (r *reader) toolCall(p jsonl.Value) {
	id, name := p.Either("call_id", "id").Str(), toolName(p.Get("namespace").Str(), p.Get("name").Str())
	args := p.Either("input", "arguments")
	if p.Get("arguments").Exists() || strings.HasPrefix(args.Raw(), `"{`) { // JSON within a string
		args = cmp.Or(parse(args.Str()), args)
	}
	if name == "exec" && args.IsString() {
		r.startScript(id, args.Str())
	} else {
		r.direct(id, name, args)
	}
}

// direct reports a call that the model made itself.
func (r *reader) direct(id, name string, args jsonl.Value) {
	if p := r.begin(id, describe(name, args, r.Dir), args); p.Polls != "" || p.Awaits != "" {
		r.Pending = remember(r.Pending, p)
	}
}

// hosted reports a call that the model's service ran, and that has no output.
func (r *reader) hosted(name string, args jsonl.Value, status string) {
	r.direct(name, name, args)
	r.thread.Finish(name, adapters.Reply{Time: r.Now, Outcome: outcome(cmp.Or(status, "completed"))})
}

// begin reports a call, and returns what may have to be remembered of it.
func (r *reader) begin(id string, call model.Call, args jsonl.Value) pending {
	r.answered()
	r.Called = remember(r.Called, model.KeyOf(id))
	r.thread.Call(id, model.Event{Time: r.Now}, call)
	p := pending{ID: id, Action: call.Action, Yield: yieldOf(call.Name, args)}
	switch call.Name {
	case "update_plan":
		if list := todos(args); list != nil {
			r.thread.Add(model.Event{Kind: model.Plan, Time: r.Now, Text: args.Get("explanation").Str(), Todos: list})
		}
	case "write_stdin":
		p.Polls = args.Get("session_id").Text()
	case "request_user_input":
		for q := range args.Get("questions").Items() {
			r.Questions.Ask(r.rec, q.Get("id").Str(), q)
		}
	case "wait":
		p.Awaits = args.Get("cell_id").Text()
	}
	return p
}

// yieldOf returns how long a call waits for its command, within Codex's bounds.
func yieldOf(name string, args jsonl.Value) time.Duration {
	const usual, shortest, shortestPoll, longest = 10 * time.Second, 250 * time.Millisecond, 5 * time.Second, 30 * time.Second
	asked := time.Duration(min(args.Get("yield_time_ms").Int(), longest.Milliseconds())) * time.Millisecond
	switch {
	case name == "write_stdin" && args.Get("chars").Str() == "":
		return max(asked, shortestPoll)
	case name == "write_stdin":
		return max(asked, shortest)
	case isShell(name):
		return max(cmp.Or(asked, usual), shortest)
	}
	return 0
}

// output reads what the model was told about a call.
func (r *reader) output(id string, output jsonl.Value) {
	if i := slices.IndexFunc(r.Scripts, func(s script) bool { return s.ID == id }); i >= 0 {
		r.scriptOutput(i, texts(output))
		return
	}
	name, waiting := r.thread.Waiting(id)
	if !waiting {
		return // an event has told it already
	}
	if output.IsObject() {
		output = output.Get("content")
	}
	parts := texts(output)
	if i := r.awaitedScript(id); i >= 0 && r.scriptOutput(i, parts) {
		parts = nil
	}
	res := unwrap(strings.Join(parts, "\n"))
	if strings.HasPrefix(name, "mcp__") {
		res.Output = contentText(res.Output)
	}
	r.deliver(id, res)
}

// deliver ends a call with its result. That of a poll belongs to the command
// which it asked about.
func (r *reader) deliver(id string, res result) {
	if i := r.pendingIndex(id); i >= 0 && r.Pending[i].Polls != "" && res.aboutCommand() {
		polled := r.Pending[i].Polls
		if owner := slices.IndexFunc(r.Pending, func(p pending) bool { return p.Process == polled }); owner >= 0 {
			r.finish(r.Pending[owner].ID, res)
			res.Output = ""
		}
		res = result{Reply: adapters.Reply{Output: res.Output}}
	}
	r.finish(id, res)
}

func (r *reader) finish(id string, res result) {
	name, waiting := r.thread.Waiting(id)
	p := r.forget(id)
	if !waiting {
		return
	}
	if res.Outcome == model.Unknown && !res.More && res.Output == "" && p.Shown == 0 {
		res.Output = noOutput
	}
	if res.Running || res.More {
		p.Process = cmp.Or(res.process, p.Process)
		p.Shown, p.Sum = p.Shown+len(res.Output), crc32.Update(p.Sum, crc32.IEEETable, []byte(res.Output))
		r.Pending = remember(r.Pending, p)
	} else if r.Paginated && p.Script != "" && p.Action == model.Shell && (res.ExitCode != nil || res.Outcome == model.Cancelled) {
		r.Pending = remember(r.Pending, pending{ID: id, Script: p.Script, Print: p.Print, Left: true, Ended: true})
	}
	if res.Outcome == model.NoResult {
		res.Outcome = model.Passed
		if isShell(name) {
			res.Outcome = model.Unknown
		}
	}
	if name == "spawn_agent" && res.Child == "" {
		res.Child = parse(res.Output).Get("agent_id").Str()
	}
	if name == "apply_patch" {
		res.ExitCode = nil // only some releases give it one
	}
	res.Time = r.Now
	r.thread.Finish(id, res.Reply)

	switch {
	case res.Outcome == model.Rejected && !strings.Contains(res.Output, "PreToolUse hook"):
		r.add(model.Signal, model.Rejection, name)
		r.Turn.Declined = true
	case name == "request_user_input" && !r.Delegated:
		r.answers(res.Output)
	}
}
