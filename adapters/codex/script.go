package codex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// A script is a call of exec that has not ended.
type script struct {
	ID    string `json:"id"`
	Cell  string `json:"cell,omitempty"`  // by which the model waits for it
	Calls int    `json:"calls,omitempty"` // that were read from its code
	Items int    `json:"items,omitempty"` // that came while it ran
}

// startScript reports the calls that a script's code shows, so that a command
// is there while it runs, and if it never ends. A call that depends on the run
// is left to its item, if it will get one. A script that says too little is
// itself the call.
func (r *reader) startScript(id, code string) {
	r.answered()
	s := script{ID: id}
	report := func(call model.Call, args jsonl.Value) {
		p := r.begin(id+"#"+strconv.Itoa(s.Calls), call, args)
		p.Script, p.Print = id, fingerprint(call)
		r.Pending = remember(r.Pending, p)
		s.Calls++
	}
	found := findCalls(code)
	opaque, inOrder := len(found) == 0, true
	for _, c := range found {
		call := describe(c.tool, c.args, r.Dir)
		legible := call.Command != "" || len(call.Paths) > 0 || call.Action == model.MCP && c.literal
		switch {
		case fingerprint(call) == 0, legible && (!r.Paginated || inOrder && c.certain):
			report(call, c.args)
		case call.Action == model.Shell && !r.Paginated:
			opaque = true
		default:
			inOrder = false
		}
	}
	if opaque {
		report(model.Call{Name: "exec", Input: code}, jsonl.Value{})
	}
	r.Scripts = remember(r.Scripts, s)
}

// awaitedScript returns the index of the script that a call waits for, or -1.
func (s *state) awaitedScript(id string) int {
	if i := s.pendingIndex(id); i >= 0 && s.Pending[i].Awaits != "" {
		for j, sc := range slices.Backward(s.Scripts) {
			if sc.Cell == s.Pending[i].Awaits {
				return j
			}
		}
	}
	return -1
}

// scriptOutput reads what a script printed, and ends those of its calls that
// no item has ended. It reports whether a call took the text.
func (r *reader) scriptOutput(i int, parts []string) bool {
	s := r.Scripts[i]
	var status result
	if len(parts) > 0 {
		status = unwrap(parts[0])
		parts = slices.DeleteFunc(append([]string{status.Output}, parts[1:]...), func(p string) bool { return p == "" })
	}
	calls := slices.DeleteFunc(slices.Clone(r.Pending), func(p pending) bool { return p.Script != s.ID })
	if cell, running := strings.CutPrefix(status.script, "running with cell ID "); running {
		r.Scripts[i].Cell = cell
		if len(calls) == 0 || len(parts) == 0 || s.Items > 0 {
			return false
		}
		r.finish(calls[0].ID, result{Reply: adapters.Reply{Output: strings.Join(parts, "\n"), Running: true}})
		return true
	}
	r.Scripts = slices.Delete(r.Scripts, i, i+1)
	if s.Calls+s.Items == 0 {
		calls = []pending{r.begin(s.ID, model.Call{Name: "exec"}, jsonl.Value{})}
	}
	if len(calls) == 0 {
		return false
	}
	results := r.share(s, calls, status, parts)
	for j, p := range calls {
		r.deliver(p.ID, results[j])
		if k := r.pendingIndex(p.ID); k >= 0 {
			r.Pending[k].Left = true
		}
	}
	return s.Items == 0
}

// share works out a result for each of the calls that a script leaves open.
func (r *reader) share(s script, calls []pending, status result, parts []string) []result {
	results := make([]result, len(calls))
	ran := len(calls)
	switch {
	case status.script == "failed":
		var problem string
		if n := len(parts) - 1; n >= 0 {
			parts, problem = parts[:n], strings.TrimPrefix(parts[n], "Script error:\n")
		}
		ran = r.culprit(calls, problem)
		results[ran].Reply = adapters.Reply{Output: problem, Outcome: cmp.Or(refusal(problem), model.Failed)}
	case status.script == "terminated", status.script == "" && status.Outcome != model.NoResult && status.ExitCode == nil:
		ran = 0
		results[0].Reply = adapters.Reply{Output: strings.Join(parts, "\n"), Outcome: cmp.Or(status.Outcome, model.Cancelled)}
	case status.script == "" && status.ExitCode != nil && len(calls) == 1:
		return []result{status}
	}
	for j := ran + 1; j < len(calls); j++ {
		results[j].Outcome = model.Cancelled
	}
	if ran == 0 {
		if s.Items == 0 && status.script == "failed" && len(parts) > 0 {
			results[0].Output = strings.Join(parts, "\n") + "\n" + results[0].Output
		}
		return results
	}
	assign(calls[:ran], results[:ran], parts, s.Items > 0)
	for j, p := range calls[:ran] {
		if results[j].Outcome == model.NoResult && !results[j].Running {
			// A command that has ended returns before its time is up.
			returned := s.Cell == "" && status.took < p.Yield
			r.infer(&results[j], p, returned, len(calls) == 1)
		}
	}
	return results
}

// infer completes the result of a call whose status its script did not print.
// alone says that all the script printed is this call's.
func (r *reader) infer(res *result, p pending, returned, alone bool) {
	isCommand := p.Action == model.Shell || p.Polls != ""
	switch {
	case r.Paginated && isCommand:
		res.Running = true // its item will tell
	case r.Paginated && (p.Action == model.Edit || p.Action == model.Write):
		res.Outcome = model.Failed // a patch that applies has an item
	case isCommand && (alone || res.Output != ""):
		res.Outcome, res.More = model.Unknown, !returned
	}
}

// culprit returns the index of the call at which a script most likely failed.
func (r *reader) culprit(calls []pending, problem string) int {
	i := slices.IndexFunc(calls, func(p pending) bool {
		if strings.Contains(problem, "patch") {
			return p.Action == model.Edit || p.Action == model.Write
		}
		return r.Paginated && p.Print != 0
	})
	if i < 0 {
		return len(calls) - 1
	}
	return i
}

// assign deals out what a script printed: in order, if there is one part for
// each command, and otherwise all to the last. told says that items have
// reported some of it, which is then not repeated.
func assign(calls []pending, results []result, parts []string, told bool) {
	var commands []int
	for i, p := range calls {
		if p.Action == model.Shell || p.Polls != "" {
			commands = append(commands, i)
		}
	}
	var all, wrapped []result
	for _, res := range unwrapAll(parts) {
		if res.Running || res.ExitCode != nil && !told {
			wrapped = append(wrapped, res)
		}
		if !told {
			all = append(all, res)
		}
	}
	for _, printed := range [][]result{all, wrapped} {
		if len(commands) > 0 && len(printed) == len(commands) {
			for j, i := range commands {
				results[i] = printed[j]
			}
			return
		}
	}
	last := len(calls) - 1
	if len(commands) > 0 {
		last = commands[len(commands)-1]
	}
	if !told {
		results[last].Output = strings.Join(parts, "\n")
	}
}
