package model

import "time"

// A Kind says what an event is.
type Kind string

// The kinds of event.
const (
	User       Kind = "user"       // a person's own words
	Assistant  Kind = "assistant"  // the agent's words
	Thinking   Kind = "thinking"   // the agent's reasoning
	Tool       Kind = "tool"       // a tool call; Text is its output
	Plan       Kind = "plan"       // a change to the todo list
	Compaction Kind = "compaction" // the context was cut; Text is the summary, if readable
	Signal     Kind = "signal"     // the work was stopped, by the user or by a fault
	Injected   Kind = "injected"   // text from the harness: never a goal, a title or a correction
)

// Kinds lists every kind of event.
func Kinds() []Kind {
	return []Kind{User, Assistant, Thinking, Tool, Plan, Compaction, Signal, Injected}
}

// A Via refines a kind: it says how the event came about.
type Via string

// Ways in which a person speaks. Typed, MidTurn and FromPlan are prompts.
const (
	Typed     Via = "typed"
	MidTurn   Via = "mid-turn"  // while the agent worked
	FromPlan  Via = "from-plan" // by approving a plan, which is the text; see [Info.Planner]
	Declining Via = "declining" // while rejecting a tool call
	Answer    Via = "answer"    // to a question that the agent asked through a tool
)

// Proposal marks an Assistant event that is a plan put to the user. Where a call
// asks for the approval, it is the next event: Passed is approved, Rejected is
// declined, and Unknown may have been approved into another session.
const Proposal Via = "proposal"

// Causes of a Signal.
const (
	Interrupt Via = "interrupt"
	Rejection Via = "rejection"
	APIError  Via = "api-error"
	Quota     Via = "quota"  // a usage or rate limit was reached
	Rewind    Via = "rewind" // the user took turns back, see [Event.Rewound]
)

// Triggers of a Compaction; empty when the agent does not say.
const (
	Auto   Via = "auto"
	Manual Via = "manual"
)

// Sorts of Injected text.
const (
	Task       Via = "task"       // what a subagent was asked to do
	Summary    Via = "summary"    // a compaction's summary, where it is logged apart
	SkillBody  Via = "skill"      // the text of a skill or a custom command
	Builtin    Via = "builtin"    // a built-in slash command, or its output
	UserShell  Via = "user-shell" // a command that the user ran directly, or its output
	Hook       Via = "hook"       // a hook's output
	Notice     Via = "notice"     // a reminder, a notification or a preamble
	Automation Via = "automation" // work that a schedule, a monitor or another program asked for
)

// An Event is one thing that happened in a thread.
type Event struct {
	// N is the number that people and agents see as [mN]. It counts a thread's
	// events from 0 and stays put when the thread grows.
	N int `json:"message"`
	// Turn counts the prompts up to and including this event.
	Turn int `json:"turn"`
	// Key identifies the agent's record across files, see [KeyOf]. It is set
	// only where a fork copies records with their ids and nothing marks them.
	Key uint64 `json:"key,omitempty,string"`

	Kind Kind      `json:"kind"`
	Via  Via       `json:"via,omitempty"`
	Time time.Time `json:"time,omitzero"`

	Text string `json:"text"`
	Size int    `json:"size"` // len(Text), also where Text was not loaded

	// Skill names the skill or custom command that this event used: one that
	// the user typed, that a tool loaded, or whose SKILL.md was read.
	Skill string `json:"skill,omitempty"`
	// Echo marks what only repeats other sessions: our own hook output, calls to
	// our own tools, and the notes of a program that observes an agent. Echoes are
	// never ranked or mined, or each recall would breed another copy.
	Echo bool `json:"echo,omitempty"`

	// Rewound is, for a Rewind, how many of the events just before it were taken back.
	Rewound int `json:"rewound,omitempty"`
	// Undone says that a later Rewind took this event back. It did happen, and an
	// edit may still be on disk, but its words are no request and no constraint.
	// [Thread.Apply] sets it, so a stretch that ends before the Rewind lacks it.
	Undone bool `json:"undone,omitempty"`
	// Dropped marks an event that the agent's transcript no longer holds, while
	// it still holds others. Only the index has it. Unless the transcript has lost
	// its start, such an event is Undone too.
	Dropped bool `json:"dropped,omitempty"`

	Call   *Call   `json:"call,omitempty"`   // for Tool
	Todos  *Todos  `json:"todos,omitempty"`  // for Plan
	Choice *Choice `json:"choice,omitempty"` // for an Answer; read it with [Event.Choices]
}

// IsPrompt reports whether a person sent this as a message of its own.
func (e *Event) IsPrompt() bool {
	return e.Kind == User && (e.Via == Typed || e.Via == MidTurn || e.Via == FromPlan)
}

// OutlivesSource reports whether the transcript has lost the event or its output.
func (e *Event) OutlivesSource() bool { return e.Dropped || e.Call != nil && e.Call.OutputDropped }

// Todos is a todo list, or a change to one.
type Todos struct {
	Items []Todo `json:"items"`
	// Partial says that Items update the list by ID instead of replacing it.
	// Empty fields of a partial item keep their values.
	Partial bool `json:"partial,omitempty"`
}

// A Todo is one item of a todo list.
type Todo struct {
	ID     string     `json:"id,omitempty"`
	Text   string     `json:"text"`
	Status TodoStatus `json:"status"`
}

// A TodoStatus says how far an item has come.
type TodoStatus string

// The states of a todo.
const (
	Pending    TodoStatus = "pending"
	InProgress TodoStatus = "in_progress"
	Completed  TodoStatus = "completed"
	Dropped    TodoStatus = "dropped"
)

// Open reports whether the item is still to be done.
func (t Todo) Open() bool { return t.Status == Pending || t.Status == InProgress }
