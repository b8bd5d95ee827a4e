package analytics

import (
	"fmt"
	"slices"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

const (
	pasteBytes  = 16_000 // about 4,000 tokens
	outputBytes = 40_000 // about 10,000: a twentieth of a usual context
)

// lapses finds the small things that matter by their number.
func (s *session) lapses() []Finding {
	t := s.main()
	var found []Finding
	// note makes a finding of the events that meet a condition, if there are enough.
	note := func(kind Kind, enough int, noun, summary string, is func(*model.Event) bool) {
		var events []*model.Event
		for i := range t.events {
			if e := &t.events[i]; !e.Echo && is(e) {
				events = append(events, e)
			}
		}
		if len(events) < enough {
			return
		}
		f := s.finding(kind, t, events...)
		f.Summary = fmt.Sprintf(summary, terminal.Plural(len(events), noun))
		for _, e := range events {
			switch kind {
			case LongPaste, LargeOutput:
				_, cost := t.carried(e, Period{})
				f.Cost = f.Cost.Add(cost)
			default:
				f.spend(t, max(e.N-1, t.events[0].N), e.N)
			}
		}
		found = append(found, f)
	}
	note(LongPaste, 1, "prompt", "Over 16,000 characters were pasted into %s", func(e *model.Event) bool {
		return e.IsPrompt() && e.Size > pasteBytes && e.Headline() == e.Text // a plan is meant to be long
	})
	note(LargeOutput, 1, "call", "%s put 10,000 tokens or more into the context", func(e *model.Event) bool {
		return e.Call != nil && e.Size >= outputBytes && t.tokens(e) >= outputBytes/bytesPerToken
	})
	note(FailedEdits, 2, "edit", "%s did not apply", func(e *model.Event) bool {
		return isEdit(e) && e.Call.Outcome == model.Failed
	})
	// Declining a plan or a question is part of a dialogue, and no lapse.
	note(Declined, 2, "call", "%s to edit or run something were declined or denied", func(e *model.Event) bool {
		return (isEdit(e) || e.Call != nil && e.Call.Action == model.Shell) && e.Call.Outcome == model.Rejected
	})
	return found
}

func isEdit(e *model.Event) bool {
	return e.Call != nil && (e.Call.Action == model.Edit || e.Call.Action == model.Write)
}

// looseEnds finds what was unfinished when the session ended.
func (s *session) looseEnds() []Finding {
	return slices.Concat(s.unanswered(), s.openTodos(), s.failingChecks())
}

func (s *session) unanswered() []Finding {
	t := s.main()
	for i := len(t.events) - 1; i >= 0 && !isAgents(t.events[i]); i-- {
		if e := &t.events[i]; work.Asks(e) {
			f := s.finding(Unanswered, t, e)
			f.Summary, f.Quote = "The last prompt has no answer", quote(e.Headline())
			return []Finding{f}
		}
	}
	return nil
}

func (s *session) openTodos() []Finding {
	t := s.main()
	open := slices.DeleteFunc(t.Todos(), func(todo model.Todo) bool { return !todo.Open() })
	for i := len(t.events) - 1; i >= 0 && len(open) > 0; i-- {
		if e := &t.events[i]; e.Todos != nil {
			f := s.finding(OpenTodos, t, e)
			f.Count, f.Quote = len(open), quote(open[0].Text)
			f.Summary = "The todo list ended with " + terminal.Plural(len(open), "open item")
			return []Finding{f}
		}
	}
	return nil
}

// failingChecks finds the checks that a handoff brief would pass on as failing.
func (s *session) failingChecks() []Finding {
	t := s.main()
	var found []Finding
	for _, failure := range slices.Backward(s.work().Failures()) {
		e := failure.Last().Event
		// In "build && try it", the failure may be the very thing that was tried.
		tried := e.Call.Check == model.Build && len(e.Call.Steps) > 1
		if failure.End != work.Open || e.Call.Check == "" || tried || len(ownRuns(t, failure)) == 0 {
			continue
		}
		name, _ := s.command(e.Call)
		if !slices.ContainsFunc(found, func(f Finding) bool { return f.Subject == name }) {
			f := s.finding(FailingCheck, t, e)
			f.Subject, f.Summary, f.Quote = name, name+" failed, and was not seen to pass again", quote(e.Call.Cause)
			found = append(found, f)
		}
	}
	return found
}
