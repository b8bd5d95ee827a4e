package gemini

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// result reads how a call ended, if it has.
func result(v jsonl.Value) (reply adapters.Reply, ended bool) {
	reply = adapters.Reply{Time: timeOf(v), Child: v.Get("agentId").Str(), Outcome: model.Passed}
	var texts []string
	for _, part := range ownParts(v) {
		response := part.Get("functionResponse").Get("response")
		if response.Either("error").Exists() {
			reply.Outcome = model.Failed
		}
		if text := cmp.Or(response.Either("error", "output").Text(), textOf(response.Get("content")), partText(part)); text != "" {
			texts = append(texts, text)
		}
	}
	reply.Output = strings.Join(texts, "\n")
	switch v.Get("status").Str() {
	case "success":
	case "error":
		reply.Outcome = model.Failed
	case "cancelled":
		reply.Outcome = model.Cancelled
		if strings.Contains(reply.Output, "User denied") || strings.Contains(reply.Output, "User did not allow") {
			reply.Outcome = model.Rejected
		}
	default:
		return reply, len(texts) > 0
	}
	return reply, true
}

// ownParts returns a call's result. Those of calls that ran together may be
// listed with each of them.
func ownParts(call jsonl.Value) []jsonl.Value {
	parts, id := partsOf(call.Get("result")), call.Get("id").Str()
	owner := func(part jsonl.Value) string { return part.Get("functionResponse").Get("id").Str() }
	if !slices.ContainsFunc(parts, func(part jsonl.Value) bool { return owner(part) == id }) {
		return parts
	}
	return slices.DeleteFunc(parts, func(part jsonl.Value) bool { return owner(part) != "" && owner(part) != id })
}

// unwrap takes an output out of the tag that warns the model of it.
func unwrap(output string) string {
	const tooLarge = "Output too large."
	before, rest, _ := strings.Cut(output, "<untrusted_context")
	_, inside, ok := strings.Cut(rest, ">\n")
	if !ok || before != "" && !strings.HasPrefix(before, tooLarge) {
		return output
	}
	return strings.TrimSuffix(strings.TrimSpace(inside), "\n</untrusted_context>")
}

// readShell takes apart the report of a command, whose status is "success"
// whenever it could be started:
//
//	Command: …, Directory: …    in older releases
//	Output: …
//	Error: …
//	Exit Code: 1                left out for 0
//	Signal: …
//	Background PIDs: …
//	Process Group PGID: 42
func readShell(reply *adapters.Reply) {
	if strings.HasPrefix(reply.Output, "Command was cancelled by user") {
		reply.Outcome = model.Cancelled
	} else if strings.HasPrefix(reply.Output, "Command was automatically cancelled") {
		reply.Outcome = model.Failed
	}
	if reply.Outcome == model.Cancelled {
		return
	}
	text := strings.TrimRight(reply.Output, "\n")
	// Each is looked for once, from the end: the command's own lines come first.
	trailer := func(name string) string {
		i := strings.LastIndexByte(text, '\n') + 1
		value, ok := strings.CutPrefix(text[i:], name+": ")
		if !ok {
			return ""
		}
		text = text[:max(i-1, 0)]
		return strings.TrimPrefix(value, "(none)")
	}
	group, _, signal := trailer("Process Group PGID"), trailer("Background PIDs"), trailer("Signal")
	code, err := strconv.Atoi(trailer("Exit Code"))
	text = strings.TrimSuffix(text, "\nError: (none)")
	switch {
	case signal != "" && signal != "0" && code == 0:
		reply.Outcome, text = model.Failed, text+"\nSignal: "+signal
	case err == nil, group != "" && reply.Outcome == model.Passed:
		if reply.ExitCode = &code; code != 0 {
			reply.Outcome = model.Failed
		}
	case reply.Outcome == model.Passed:
		reply.Outcome = model.Unknown
	}
	reply.Output = printed(text)
}

// printed leaves out what comes before a command's output.
func printed(text string) string {
	if strings.HasPrefix(text, "Command: ") {
		for _, heading := range [...]string{"\nOutput: ", "\nStdout: "} {
			if _, rest, ok := strings.Cut(text, heading); ok {
				return strings.TrimPrefix(strings.TrimSuffix(rest, "\nStderr: (empty)"), "(empty)")
			}
		}
	}
	return strings.TrimPrefix(strings.TrimPrefix(text, "Output: "), "(empty)")
}

// answers returns what the user chose or wrote in reply to questions.
func answers(questions jsonl.Value, output string) (events []model.Event) {
	reply, _ := jsonl.Parse(output) // a dismissed dialog leaves no JSON, and no answers
	for i, question := range slices.Collect(questions.Items()) {
		if answer := reply.Get("answers").Get(strconv.Itoa(i)).Str(); answer != "" {
			events = append(events, talk.Answer(question.Get("question").Str(), answer, talk.Options(question)))
		}
	}
	return events
}
