package analytics

import (
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/model"
)

// A Kind is a sort of thing that goes wrong.
type Kind string

// The kinds of friction. They can recur, and make a [Pattern].
const (
	RepeatedRead   Kind = "repeated_read"   // the subject is the file
	FailingCommand Kind = "failing_command" // the subject is the command
	RecurringError Kind = "recurring_error" // the subject is the cause, such as a linter's check
	Corrections    Kind = "repeated_corrections"
	UnclearPrompt  Kind = "unclear_prompt"
	RunawayCalls   Kind = "runaway_calls"
)

// The kinds that only a [Scorecard] has.
const (
	LongPaste    Kind = "long_paste"
	LargeOutput  Kind = "large_output"
	FailedEdits  Kind = "failed_edits"
	Declined     Kind = "declined_calls"
	Unanswered   Kind = "unanswered_prompt"
	OpenTodos    Kind = "open_todos"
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
	Evidence
	Count int `json:"count"` // of the reads, runs, corrections or calls
	// Seconds and Cost are what went into the work concerned. Not all of that
	// could have been saved, and findings may overlap.
	Seconds int64 `json:"seconds"`
	Cost    Cost  `json:"cost_usd"`

	project, projectKey string
}

// finding starts a finding about some events.
func (s *session) finding(kind Kind, t *thread, events ...*model.Event) Finding {
	return Finding{
		Kind: kind, Remedy: kind.remedy(), Evidence: s.evidence(t, events...), Count: len(events),
		project: s.Project, projectKey: s.ProjectKey,
	}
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

func (k Kind) remedy() string {
	switch k {
	case RepeatedRead:
		return "Note what the agent needs from the file in AGENTS.md, or split the file."
	case FailingCommand:
		return "Write down in AGENTS.md how to run it and what it needs, or fix the setup."
	case RecurringError:
		return "Fix the cause for good, or say in AGENTS.md how to avoid it."
	case Corrections:
		return "State the constraint up front, and make it a rule if it lasts."
	case UnclearPrompt:
		return "Name the file, the error or the outcome in the first prompt."
	case RunawayCalls:
		return "Say where to look and when to stop, or hand the search to a subagent."
	case LongPaste:
		return "Save long text to a file and name it, so that the agent reads only what it needs."
	case LargeOutput:
		return "Filter the output, or read a range of the file."
	case FailedEdits:
		return "Have the agent read a file before it edits it, and again after a formatter has run."
	case Declined:
		return "Agree on the approach first, and make the permissions match what the agent should do."
	case Unanswered:
		return "Resume the session, or save a handoff before leaving it."
	case OpenTodos:
		return "Finish or drop the items, or save a handoff."
	case FailingCheck:
		return "Fix it and run it again, or note the failure in a handoff."
	}
	return ""
}
