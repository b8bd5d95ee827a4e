package handoff

import (
	"slices"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// nextStep names the most pressing thing that the facts leave open. Where they leave
// nothing, it is empty: the last words may still name work that no event shows.
func (f *Facts) nextStep(planned *work.Step) string {
	if f.Request == nil || f.Stop.State == work.Proposed {
		return ""
	}
	if step := f.afterStop(); step != "" {
		return step
	}
	// What was left from before an unfinished request waits for that request.
	unfinished := f.Stop.State != work.Answered
	since := f.Request.Message
	if f.Request.Continues != nil {
		since = f.Request.Continues.Message
	}
	if failing := f.failing(); len(failing) > 0 && (!unfinished || failing[0].Message > since || failing[0].Subagent != "") {
		switch r := &failing[0]; {
		case r.Check == "", r.Instead != nil, r.Check == model.CI && !unfinished:
		case r.stale || r.Retried != nil:
			return "rerun " + r.label() + " to see whether it still fails"
		default:
			return "fix what makes " + r.label() + " fail"
		}
	}
	if !unfinished {
		if i := slices.IndexFunc(f.Checks, func(r Run) bool { return r.Check == model.Test }); i >= 0 && f.untested {
			return "rerun " + f.Checks[i].label() + ", since the code changed after it"
		}
		return ""
	}
	if len(f.openTodos()) > 0 && planned.N > since {
		return textItem(f.OpenTodos[0], 1)
	}
	return f.goOn()
}

// goOn names the work that was cut off. A request that came in the middle of other
// work may have been done first.
func (f *Facts) goOn() string {
	if f.Request.midTurn {
		return "go on from " + terminal.Cite(f.Stop.Pointer)
	}
	return "finish the last request"
}

// afterStop returns the step that the manner of the stop calls for, if any.
func (f *Facts) afterStop() string {
	stop, then := &f.Stop, f.Request.Then
	switch {
	case stop.State == work.Unanswered:
		return "take up the last request"
	case stop.State == work.Asking:
		return "get the user's answer to " + terminal.Cite(stop.Pointer)
	case stop.State == work.Declined && len(then) > 0 && stop.Call != nil && then[0].Message > stop.Call.Message:
		return "do as the user said in " + terminal.Cite(then[0].Pointer)
	case stop.State == work.Declined && stop.Said != nil && speech.IsDocument(stop.Said.Text):
		return "ask the user whether to carry out the plan in " + terminal.Cite(stop.Said.Pointer)
	case stop.State == work.Declined, stop.State == work.Interrupted:
		return "ask the user how to go on, since they stopped the agent"
	case stop.Call != nil && stop.Call.Outcome == model.NoResult && stop.Call.acts:
		return "see whether the last call took effect, then " + f.goOn()
	}
	return ""
}
