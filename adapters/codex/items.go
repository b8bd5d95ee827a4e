package codex

import (
	"cmp"
	"hash/crc32"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// The functions here read the end of a call as the user saw it. A paginated
// rollout's item and a legacy rollout's event have nearly the same fields.

func (r *reader) commandEnded(p jsonl.Value) {
	if source := p.Get("source").Str(); source == "user_shell" || source == "unified_exec_interaction" {
		return // told by a message, and by the output of write_stdin
	}
	res := result{process: p.Get("process_id").Text()}
	if code, ok := exitCode(p.Get("exit_code")); ok {
		res.exited(code)
	}
	res.Output = cmp.Or(p.Get("aggregated_output").Str(), p.Get("stdout").Str()+p.Get("stderr").Str(), p.Get("formatted_output").Str())
	res.Outcome = cmp.Or(outcome(p.Get("status").Str()), res.Outcome)
	r.ended(p.Either("call_id", "id").Str(), shellCall("exec_command", p.Get("command"), p.Get("cwd").Str(), r.Dir), res)
}

func (r *reader) patchEnded(p jsonl.Value) {
	reply := adapters.Reply{Output: p.Get("stdout").Str() + p.Get("stderr").Str(), Outcome: outcome(p.Get("status").Str())}
	if reply.Outcome == model.NoResult && p.Get("success").Raw() == "false" {
		reply.Outcome = model.Failed
	}
	r.ended(p.Either("call_id", "id").Str(), patchCall(patchOf(p.Get("changes")), r.Dir), result{Reply: reply})
}

func (r *reader) mcpEnded(p, invocation jsonl.Value) {
	answer := p.Get("result")
	problem := cmp.Or(answer.Get("Err").Str(), p.Get("error").Get("message").Str())
	if ok := answer.Get("Ok"); ok.Exists() {
		answer = ok
	}
	// Most servers say the same in both forms. A connector says "Action completed." beside its data.
	text, data := joined(answer.Get("content")), answer.Get("structuredContent").Raw()
	if strings.HasPrefix(data, "{") && len(data) > 2*len(text) {
		text = strings.TrimSpace(text + "\n" + data)
	}
	reply := adapters.Reply{
		Output:  cmp.Or(problem, text),
		Outcome: cmp.Or(refusal(problem), outcome(p.Get("status").Str())),
	}
	if reply.Outcome == model.NoResult && (problem != "" || answer.Get("isError").Bool()) {
		reply.Outcome = model.Failed
	}
	name := toolName("mcp__"+invocation.Get("server").Str(), invocation.Get("tool").Str())
	r.ended(p.Either("call_id", "id").Str(), describe(name, invocation.Get("arguments"), r.Dir), result{Reply: reply})
}

// spawned links a call to the subagent that it started.
func (r *reader) spawned(p jsonl.Value) {
	id, child := p.Either("call_id", "event_id", "id").Str(), p.Either("agent_thread_id", "new_thread_id").Str()
	if name, _ := r.thread.Waiting(id); name == "spawn_agent" && child != "" {
		r.finish(id, result{Reply: adapters.Reply{Child: child}})
	}
}

func outcome(status string) model.Outcome {
	switch status {
	case "completed":
		return model.Passed
	case "failed":
		return model.Failed
	case "declined":
		return model.Rejected
	}
	return model.NoResult
}

// ended gives a result to its call: the one with its id, else the one of a
// script that it fits, else a new one.
func (r *reader) ended(id string, call model.Call, res result) {
	if _, waiting := r.thread.Waiting(id); !waiting {
		if id != "" && slices.Contains(r.Called, model.KeyOf(id)) {
			return // its output came first
		}
		id = r.adopt(id, call, res.process)
	}
	// An item holds the whole output, of which the start may have been reported.
	if p := r.forget(id); p.Shown <= len(res.Output) && crc32.ChecksumIEEE([]byte(res.Output[:p.Shown])) == p.Sum {
		res.Output = res.Output[p.Shown:]
	}
	r.finish(id, res)
}

// adopt returns the id under which a script's call was reported, and reports
// the call if it was not.
func (r *reader) adopt(id string, call model.Call, process string) string {
	want := fingerprint(call)
	var found pending
	for _, p := range r.Pending {
		if p.Print != want || p.Process != "" && process != "" && p.Process != process {
			continue
		}
		if p.Ended && len(r.Scripts) > 0 {
			continue // more likely, the running script tries it again
		}
		// The first such call of the latest script, unless the process says which.
		if p.Script != found.Script && (found.Process == "" || p.Process != "") && (found.ID == "" || found.Left || !p.Left) {
			found = p
		}
	}
	for i, s := range slices.Backward(r.Scripts) {
		if found.ID == "" || s.ID == found.Script {
			r.Scripts[i].Items++
			break
		}
	}
	if found.ID == "" {
		return r.begin(id, call, jsonl.Value{}).ID
	}
	r.Called = remember(r.Called, model.KeyOf(id))
	return found.ID
}

// fingerprint is the same for a call as a script spells it and as its item
// does. It is zero for the tools that have no such item.
func fingerprint(call model.Call) uint64 {
	switch call.Action {
	case model.Shell:
		return model.KeyOf("$" + strings.TrimSpace(call.Command))
	case model.Edit, model.Write:
		names := make([]string, len(call.Paths))
		for i, name := range call.Paths {
			names[i] = path.Base(name)
		}
		slices.Sort(names)
		return model.KeyOf("@" + strings.Join(slices.Compact(names), "/"))
	case model.MCP: // a name in a script has to be an identifier
		return model.KeyOf(strings.Map(func(c rune) rune {
			if unicode.IsLetter(c) || unicode.IsDigit(c) {
				return unicode.ToLower(c)
			}
			return -1
		}, call.Name))
	default:
		return 0
	}
}
