package jsonl

import (
	"io"

	"github.com/agent-history/agent-history/internal/base/regularfile"
)

// A Place is where a value lies in its log. It lets a reader come back for a
// text without keeping it.
type Place struct {
	Offset int64 `json:"offset"`
	Size   int   `json:"size"`
}

// Place returns where a value from [ReadValues] lies.
func (v Value) Place() Place {
	if v.p == nil {
		return Place{}
	}
	n := &v.p.nodes[v.n]
	return Place{Offset: v.p.offset + int64(n.start), Size: int(n.end - n.start)}
}

// ReadAt reads a value again from a log that is not compressed.
func ReadAt(path string, at Place) (Value, error) {
	f, size, err := regularfile.Open(path)
	if err != nil {
		return Value{}, err
	}
	defer f.Close()
	if at.Offset+int64(at.Size) > size {
		return Value{}, ErrRewritten
	}
	text, err := io.ReadAll(io.NewSectionReader(f, at.Offset, int64(at.Size)))
	if err != nil {
		return Value{}, err
	}
	return Parse(string(text))
}
