package hook

import (
	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/plain"
)

// A request is what a client tells a hook. Any field may be missing.
type request struct {
	Event      string // the client's name for it, to be repeated in the answer
	Moment     moment
	Session    string
	Subagent   string // set if a subagent is acting
	Dir        string
	Transcript string

	Read    *fileRead // the tool call, if it reads a file
	Command *command  // the tool call, if it ran a command that has ended
	// Continued says that the turn goes on only because a stop hook held it back.
	Continued bool
}

// A moment is a point in the life of a session.
type moment int

const (
	started   moment = iota // the context is empty
	resumed                 // the context of an earlier run is back
	compacted               // the context was just cut
	working                 // anything else: a prompt, a tool call, the end of a turn
	idle                    // the client reports what may not happen at all
)

// startMoment translates the "source" of a start event.
func startMoment(source string) moment {
	switch source {
	case "resume", "fork":
		return resumed
	case "compact":
		return compacted
	}
	return started
}

type fileRead struct {
	Path  string
	Range string // equal for equal parts of the file
}

// A command is a shell command with what the client says of its end. Its text
// and output are not masked.
type command struct {
	Text string
	adapters.Reply
}

// A reply is what a hook tells the agent. The zero reply says nothing.
type reply struct {
	// Context is added to what the model sees.
	Context string
	// Block refuses a tool call or the end of a turn, for this reason.
	Block string
	// Summary is an instruction to the model that sums up a compacted context.
	Summary string
}

// maxContext is the most that arrives whole. At 10,000 characters, Claude Code
// passes on a preview instead, and Codex cuts out the middle.
const maxContext = 8900

// quote returns a reply that hands masked history to the model.
func quote(history string) reply {
	if history == "" {
		return reply{}
	}
	framed := plain.Frame(history)
	for tokens := plain.Tokens(history); len(framed) > maxContext; {
		tokens = min(tokens-1, tokens*maxContext/len(framed))
		framed = plain.Frame(plain.Clip(history, tokens))
	}
	return reply{Context: framed}
}
