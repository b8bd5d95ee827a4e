package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/agent-history/agent-history/adapters"
)

// A Request is what an agent tells a hook. Any field may be missing.
type Request struct {
	Event      string // the agent's name for it, to be repeated in the answer
	Moment     Moment
	Session    string
	Subagent   string // set if a subagent is acting
	Dir        string
	Transcript string

	Prompt  string    // what the user has just typed; it is not masked
	Read    *FileRead // the tool call, if it reads a file
	Command *Command  // the tool call, if it ran a command that has ended
	// Continued says that the turn goes on only because a stop hook held it back.
	Continued bool
}

// A Moment is a point in the life of a session.
type Moment int

// The moments.
const (
	Started   Moment = iota // the context is empty
	Resumed                 // the context of an earlier run is back
	Compacted               // the context was just cut
	Working                 // anything else: a prompt, a tool call, the end of a turn
	Idle                    // the agent reports what may not happen at all
)

// startMoment translates the "source" of a start event.
func startMoment(source string) Moment {
	switch source {
	case "resume", "fork":
		return Resumed
	case "compact":
		return Compacted
	}
	return Started
}

// A FileRead is a tool call that reads a file.
type FileRead struct {
	Path  string
	Range string // equal for equal parts of the file
}

// A Command is a shell command with what the agent says of its end. Its text
// and output are not masked.
type Command struct {
	Text string
	adapters.Reply
}

// A Reply is what a hook tells the agent. The zero Reply says nothing.
type Reply struct {
	// Context is added to what the model sees.
	Context string
	// Block refuses a tool call or the end of a turn, for this reason.
	Block string
	// Summary is an instruction to the model that sums up a compacted context.
	Summary string
}

// toolInput holds the arguments of the tools that hooks look at, under the names
// of all agents.
type toolInput struct {
	Command string `json:"command"`

	FilePath      string `json:"file_path"`
	CamelFilePath string `json:"filePath"`
	Path          string `json:"path"`

	Offset    json.RawMessage `json:"offset"`
	Limit     json.RawMessage `json:"limit"`
	Pages     json.RawMessage `json:"pages"`
	StartLine json.RawMessage `json:"start_line"`
	EndLine   json.RawMessage `json:"end_line"`
	ViewRange json.RawMessage `json:"view_range"`
}

func (in *toolInput) read() *FileRead {
	return &FileRead{
		Path:  cmp.Or(in.FilePath, in.CamelFilePath, in.Path),
		Range: fmt.Sprintf("%q", []json.RawMessage{in.Offset, in.Limit, in.Pages, in.StartLine, in.EndLine, in.ViewRange}),
	}
}

// parse decodes as much of data as fits a T. A field of an unexpected type costs
// only that field.
func parse[T any](data []byte) T {
	var value T
	_ = json.Unmarshal(data, &value)
	return value
}

// unquoted returns the text of a JSON string, and any other value as it is. Some
// agents send an object as a string.
func unquoted(data json.RawMessage) []byte {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return []byte(parse[string](data))
	}
	return data
}

// line encodes an answer. An answer without content is no output.
func line[T comparable](answer T) []byte {
	var none T
	if answer == none {
		return nil
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(answer) // answers hold only strings and booleans
	return out.Bytes()
}
