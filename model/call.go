package model

import "time"

// An Action is what a tool does, whatever the agent calls it.
type Action string

// The actions.
const (
	Shell    Action = "shell"
	Read     Action = "read"
	Edit     Action = "edit"
	Write    Action = "write"
	Search   Action = "search"
	Web      Action = "web"
	Subagent Action = "subagent"
	Skill    Action = "skill"
	MCP      Action = "mcp"
	Other    Action = "other"
)

// An Outcome says how a tool call ended.
type Outcome string

// The outcomes.
const (
	NoResult  Outcome = ""          // nothing was recorded: still running, or cut off
	Passed    Outcome = "passed"    // it worked
	Failed    Outcome = "failed"    // it ran and did not work
	Unknown   Outcome = "unknown"   // it ended, and nothing shows how
	Rejected  Outcome = "rejected"  // the user or a hook declined it
	Cancelled Outcome = "cancelled" // interrupted, or dropped because a sibling failed
)

// A Check is the kind of verification that a shell command performs.
type Check string

// The checks. A command that verifies nothing has the empty Check.
const (
	Test  Check = "test"
	Build Check = "build"
	Lint  Check = "lint"
	CI    Check = "ci" // asks a forge how its checks went
)

// A Call is a tool call and, once it is known, how it ended.
type Call struct {
	Name   string `json:"name"` // the agent's own; MCP tools are "mcp__server__tool" in every agent
	Action Action `json:"action"`

	Command string   `json:"command,omitempty"` // for Shell: the script, without a "bash -lc" wrapper
	Paths   []string `json:"paths,omitempty"`   // the files read or changed, absolute where the folder is known
	// Detail is one short line: a read's range, a search's pattern, a URL, a
	// subagent's description.
	Detail string `json:"detail,omitempty"`
	// Input is the rest of the arguments. For Edit it is a diff with "-" and
	// "+" lines, and for Write the file's new content.
	Input string `json:"input,omitempty"`

	// Steps are the signatures of Command's simple commands ("go test",
	// "npm run lint"), in order, and Check is what they verify.
	Steps []string `json:"steps,omitempty"`
	Check Check    `json:"check,omitempty"`

	// OutputDropped says that the transcript still holds the call, but only the
	// index has all of its output.
	OutputDropped bool `json:"output_dropped,omitempty"`

	Ending
}

// An Ending is how a call ended.
type Ending struct {
	Outcome  Outcome   `json:"outcome,omitempty"`
	ExitCode *int      `json:"exit_code,omitempty"` // nil is unknown, which is not 0
	Cause    string    `json:"cause,omitempty"`     // for Failed: the line of output that says why
	Ended    time.Time `json:"ended,omitzero"`
	Child    string    `json:"child,omitempty"`  // for Subagent: the thread that did the work
	Digest   uint32    `json:"digest,omitempty"` // for Read: equal outputs have equal digests
	// Reported is the outcome that the agent itself gave to a shell command without
	// an exit code, if the output has overruled it. It lets the call be judged again.
	Reported Outcome `json:"reported,omitempty"`
}

// Changed reports whether the call changed the files in Paths. Some
// transcripts hold no results, so an edit counts unless it is known not to
// have happened.
func (c *Call) Changed() bool {
	return (c.Action == Edit || c.Action == Write) && (c.Outcome == Passed || c.Outcome == Unknown)
}

// A Result ends the call of an earlier event. A call that runs in the
// background has several: the last Ending stands, and the outputs are joined.
type Result struct {
	N int // the event that holds the call
	Ending
	Output string
	Size   int // len(Output), also where Output was not loaded
}
