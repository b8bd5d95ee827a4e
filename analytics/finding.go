package analytics

import (
	"context"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/model"
)

// A Kind is a sort of thing that goes wrong.
type Kind string

// The kinds of friction. They can recur, and make a [Pattern].
const (
	RecurringError Kind = "recurring_error" // the subject is the cause, such as a linter's check
	FailingCommand Kind = "failing_command" // the subject is the command
	LargeOutput    Kind = "large_output"    // the subject is the command or the file
	RepeatedRead   Kind = "repeated_read"   // the subject is the file
	Corrections    Kind = "repeated_corrections"
	UnclearPrompt  Kind = "unclear_prompt"
	RunawayCalls   Kind = "runaway_calls"
)

// The kinds that only a [Scorecard] has.
const (
	Restated     Kind = "restated_request"
	LongPaste    Kind = "long_paste"
	Declined     Kind = "declined_calls" // also interruptions
	Revised      Kind = "revised_work"
	Discarded    Kind = "discarded_work"
	FailedEdits  Kind = "failed_edits"
	Unanswered   Kind = "unanswered_prompt"
	Unfinished   Kind = "unfinished_turn"
	OpenTodos    Kind = "open_todos"
	Unchecked    Kind = "unchecked_change"
	FailingCheck Kind = "failing_check"
)

// Evidence points to events of one thread.
type Evidence struct {
	SessionID string       `json:"session_id"`
	Source    model.Source `json:"source"`
	Subagent  string       `json:"subagent,omitempty"`
	Messages  []int        `json:"messages"` // the [mN], in order
	Time      time.Time    `json:"time"`     // of the last
}

func (s *session) evidence(t *thread, events ...*model.Event) Evidence {
	ev := Evidence{SessionID: s.ID, Source: s.Source, Subagent: t.Subagent}
	for _, e := range events {
		ev.Messages, ev.Time = append(ev.Messages, e.N), s.when(e.Time)
	}
	return ev
}

// A Finding is something that went wrong in one session.
type Finding struct {
	Kind    Kind   `json:"kind"`
	Subject string `json:"subject,omitempty"`
	Summary string `json:"summary"`
	Quote   string `json:"quote,omitempty"` // the error, or the user's words
	Remedy  string `json:"remedy"`
	// Instruction is the line that Remedy would add to an instruction file, if any.
	Instruction string `json:"instruction,omitempty"`
	Evidence
	Count int `json:"count"` // of the reads, runs, corrections or calls
	// Points are what it takes off one of the five scores of a [Scorecard].
	Points int `json:"points,omitempty"`
	// Seconds and Cost are what went into it, and so the most that avoiding it
	// would have saved.
	Seconds int64 `json:"seconds"`
	Cost    Cost  `json:"cost_usd"`

	advice advice
}

// find returns what each finder finds, until ctx ends. Each goes through a whole session.
func find(ctx context.Context, finders ...func() []Finding) (found []Finding) {
	for _, finder := range finders {
		if ctx.Err() == nil {
			found = append(found, finder()...)
		}
	}
	return found
}

// finding starts a finding about some events.
func (s *session) finding(kind Kind, t *thread, events ...*model.Event) Finding {
	return Finding{Kind: kind, Remedy: kind.remedy(), Evidence: s.evidence(t, events...), Count: len(events)}
}

// cite adds a later event to the evidence.
func (f *Finding) cite(s *session, e *model.Event) {
	f.Count, f.Messages, f.Time = f.Count+1, append(f.Messages, e.N), s.when(e.Time)
}

// spend adds the work that followed [mFrom], up to [mTo].
func (f *Finding) spend(t *thread, from, to int) {
	seconds, cost := t.spent(from, to)
	f.Seconds, f.Cost = f.Seconds+seconds, f.Cost.Add(cost)
}

func quote(text string) string {
	const longest = 140
	return strings.Clone(plain.Line(text, longest))
}

// remedy returns what can be said of any finding of a kind. See [advice] for more.
func (k Kind) remedy() string {
	switch k {
	case RecurringError:
		return "Remove the cause, which the history does not show."
	case FailingCommand:
		return "After two failed attempts, have the agent find the cause before it edits again."
	case LargeOutput:
		return "Filter the output, or read a range of the file."
	case RepeatedRead:
		return "Turn on the re-read guard: agent-history reread-guard on."
	case Corrections:
		return "If a correction holds beyond its task, make it a rule: agent-history suggest-rules."
	case UnclearPrompt, Restated:
		return "Name the file, the error or the outcome in the first prompt."
	case RunawayCalls:
		return "Say where to look and when to stop, or hand the search to a subagent."
	case LongPaste:
		return "Save long text to a file and name it, so that the agent reads only what it needs."
	case Declined, Discarded:
		return "If the agent often sets off the wrong way, agree on a plan before it edits."
	case Revised:
		return "That may be ordinary iteration. Read the follow-ups for anything that the agent could have known or checked."
	case FailedEdits:
		return "Have the agent read a file before it edits it, and again after a formatter has run."
	case Unanswered, Unfinished:
		return "If the work is still wanted, go on with it: agent-history resume ID."
	case OpenTodos:
		return "Finish or drop the items, or save a handoff."
	case Unchecked:
		return "Name the tests, build or linter in the agent's instructions, and have it run them before it reports."
	case FailingCheck:
		return "Unless it is meant to fail, fix it and run it again, or note it in a handoff."
	}
	return ""
}
