package adapters

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/model"
)

// ReadFile reads a regular file that is one record, and so no longer than the
// longest line.
func ReadFile(path string) (string, error) {
	f, size, err := regularfile.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	if size > jsonl.MaxLine {
		return "", &fs.PathError{Op: "read", Path: path, Err: errors.New("the file is over 128 MB; move it away")}
	}
	var text strings.Builder
	text.Grow(int(size))
	_, err = io.Copy(&text, io.LimitReader(f, max(size, 1)))
	return strings.TrimPrefix(text.String(), "\ufeff"), err
}

// ReadObject reads a file that holds one JSON object.
func ReadObject(path string) (gjson.Result, error) {
	text, err := ReadFile(path)
	if err != nil {
		return gjson.Result{}, err
	}
	if jsonl.Check(text) != nil {
		return gjson.Result{}, errors.New("the file is damaged: it is not a JSON object")
	}
	return gjson.Parse(text), nil
}

// ThreadOf places a conversation whose store names only its direct parent: a
// subagent belongs to the session at the top. parent returns "" for none.
// A conversation whose parents go round in a circle is a session itself.
func ThreadOf(id string, parent func(id string) string) model.ThreadID {
	chain := []string{id}
	for above := parent(id); above != ""; above = parent(above) {
		if slices.Contains(chain, above) {
			return model.ThreadID{Session: id}
		}
		chain = append(chain, above)
	}
	if len(chain) == 1 {
		return model.ThreadID{Session: id}
	}
	return model.ThreadID{Session: chain[len(chain)-1], Subagent: id}
}

// LineRange writes the Detail of a read of count lines, or of all if count is
// zero. It is empty for a whole file.
func LineRange(first, count int64) string {
	switch first = max(first, 1); {
	case count > 0:
		return fmt.Sprintf("lines %d-%d", first, first+count-1)
	case first > 1:
		return fmt.Sprintf("lines %d-", first)
	default:
		return ""
	}
}

// WithoutGutter drops the numbers that an agent put before the lines of a file,
// each followed by one of the marks.
func WithoutGutter(text string, marks ...string) string {
	var b strings.Builder
	b.Grow(len(text))
	for line := range strings.Lines(text) {
		start := 0
		for start < len(line) && line[start] == ' ' {
			start++
		}
		end := start
		for end < len(line) && '0' <= line[end] && line[end] <= '9' {
			end++
		}
		for _, mark := range marks {
			if end > start && strings.HasPrefix(line[end:], mark) {
				line = line[end+len(mark):]
				break
			}
		}
		b.WriteString(line)
	}
	return b.String()
}
