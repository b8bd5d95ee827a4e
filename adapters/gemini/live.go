package gemini

import (
	"bytes"
	"io"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/model"
)

// summaryTag opens a compaction's summary.
const summaryTag = "<state_snapshot>"

// MayHaveCompacted reports, without parsing, whether a transcript may hold a
// compaction after an offset. It also returns the offset for the next call.
func MayHaveCompacted(path string, offset int64) (likely bool, next int64, err error) {
	f, size, err := regularfile.Open(path)
	if err != nil {
		return false, offset, err
	}
	defer f.Close()
	const maxSearched = 16 << 20 // with more than this unseen, the answer is "maybe"
	if offset < 0 || offset > size || size-offset > maxSearched {
		return true, size, nil
	}
	added := make([]byte, size-offset)
	if _, err := io.ReadFull(io.NewSectionReader(f, offset, size-offset), added); err != nil {
		return false, offset, err
	}
	whole := added[:bytes.LastIndexByte(added, '\n')+1]
	name := summaryTag[1 : len(summaryTag)-1] // JSON may escape the brackets
	return bytes.Contains(whole, []byte(name)), offset + int64(len(whole)), nil
}

// ShellReply takes apart what the shell tool tells the model about a command.
func ShellReply(report string) adapters.Reply {
	reply := adapters.Reply{Output: unwrap(report), Outcome: model.Passed}
	readShell(&reply)
	return reply
}
