package claude

import (
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// isRefusal reports whether the error of a call says that the user declined it.
func (e *entry) isRefusal(text string) bool {
	return e.marksRefusal() || markup.HasPrefix(text, "The user doesn't want to proceed", "Permission for this tool use was denied")
}

// marksRefusal reports whether the line itself says so, as in newer releases.
func (e *entry) marksRefusal() bool { return e.Get("toolDenialKind").Str() == "user-rejected" }

// rejection reports that the user declined a call, and what they said.
func (e *entry) rejection(id, tool, text string) {
	_, words, _ := strings.Cut(text, "he user said:")
	words, _, _ = strings.Cut(words, "\n\nNote: The user's next message")
	words = strings.TrimSpace(words)

	switch action := actionOf(tool); {
	case tool == "": // a plan of another session, which the user approved to begin this one
		e.Rejected = true
		return
	case tool == planTool && words == "":
		// Approving a plan into a new session is logged like this too.
		e.finish(id, adapters.Reply{Outcome: model.Unknown, More: true})
		e.Rejected, e.Undecided = true, id
		return
	case words != "" && !e.marksRefusal() && (action == model.MCP || action == model.Web):
		// A server chooses the text of its errors, and so could have written this.
		e.finish(id, adapters.Reply{Outcome: model.Rejected, Output: text})
		return
	}
	e.finish(id, adapters.Reply{Outcome: model.Rejected})
	if !e.Rejected { // one answer declines all the calls of a response
		e.say(model.Signal, model.Rejection, tool)
	}
	e.Rejected = true
	if hash := model.KeyOf(words); words != "" && hash != e.Objection && !strings.HasPrefix(words, "The user wants to clarify") {
		e.Objection = hash
		e.say(model.User, model.Declining, words)
	}
}

// settlePlan ends the call of an undecided plan, now that the session goes on with
// it or without it.
func (e *entry) settlePlan(outcome model.Outcome) {
	if e.Undecided == "" {
		return
	}
	e.finish(e.Undecided, adapters.Reply{Outcome: outcome})
	if outcome == model.Rejected {
		e.say(model.Signal, model.Rejection, planTool)
	}
	e.Undecided = ""
}

// answers reports what the user chose, and whether there was anything.
func (e *entry) answers(text string, details jsonl.Value) (found bool) {
	for question, chosen := range details.Get("answers").Members() {
		answer := contentText(chosen)
		if notes := details.Get("annotations").Get(question).Get("notes").Str(); !strings.Contains(answer, notes) {
			answer += "\n" + notes
		}
		found = true
		e.add(talk.Answer(question, answer, optionsOf(details.Get("questions"), question)))
	}
	if found {
		return true
	}
	// User has answered your questions: "Q"="A", "Q"="A". You can now continue…
	_, pairs, _ := strings.Cut(text, `: "`)
	for pair := range strings.SplitSeq(pairs[:max(strings.LastIndex(pairs, `"`), 0)], `", "`) {
		if question, answer, ok := strings.Cut(pair, `"="`); ok {
			found = true
			e.add(talk.Answer(question, answer, []string{answer}))
		}
	}
	return found
}

func optionsOf(questions jsonl.Value, question string) []string {
	for q := range questions.Items() {
		if q.Get("question").Str() == question {
			return talk.Options(q)
		}
	}
	return nil
}
