// Package transfer carries what one store holds to another, as JSON Lines:
//
//	{"record":"header","format":"agent-history","version":2,...}
//	{"record":"handoff","id":"b41f...","summary":"...",...}
//	{"record":"note",...}
//	{"record":"forgotten","source":"codex","session_id":"77aa..."}
//	{"record":"session","session_id":"3f09...",...,"pages":1}
//	{"record":"page","thread":0,"events":[...],"usage":[...]}
//	{"record":"end","records":5}
//
// "record" says what a line is, and its other fields are that thing's own. The
// last line counts the records, so that a stream that a pipe cut between two
// lines is known to be short. Streams may follow one another.
//
// A reader refuses a kind of record that it does not know, rather than lose it,
// so new kinds need no new version. A stream is read once and from the front:
// it can come through a pipe. One with sessions is compressed, with zstd.
package transfer

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/internal/memory"
)

const (
	format  = "agent-history"
	version = 2 // the events of its sessions have more fields; an export without sessions is still of version 1

	headerRecord = "header"
	endRecord    = "end"
)

type header struct {
	Format     string    `json:"format"`
	Version    int       `json:"version"`
	Exported   time.Time `json:"exported"`
	ProjectKey string    `json:"project_key,omitempty"` // set if only this project was exported
	Machine    string    `json:"machine,omitempty"`
	Backup     bool      `json:"backup,omitempty"` // it holds all that the machine had
}

type end struct {
	Records int `json:"records"`
}

// IsExport reports whether data starts as an export that we wrote does.
func IsExport(data []byte) bool {
	const opening = `{"record":"` + headerRecord + `","format":"` + format + `"`
	content := decompressed(bytes.NewReader(data))
	defer content.Close()
	start := make([]byte, len(opening))
	_, err := io.ReadFull(content, start)
	return err == nil && string(start) == opening
}

// A writer writes one stream. It keeps its first error for close.
type writer struct {
	w       *bufio.Writer
	records int
	err     error
}

func newWriter(w io.Writer, h header) *writer {
	h.Format = format
	out := &writer{w: bufio.NewWriter(w)}
	out.line(headerRecord, h)
	return out
}

// write adds a record. v must encode as an object with at least one field.
func (w *writer) write(kind string, v any) {
	w.line(kind, v)
	w.records++
}

func (w *writer) line(kind string, v any) {
	if w.err != nil {
		return
	}
	var data []byte
	data, w.err = json.Marshal(v)
	if w.err == nil {
		_, w.err = fmt.Fprintf(w.w, "{\"record\":%q,%s\n", kind, data[1:])
	}
}

func (w *writer) close() error {
	w.line(endRecord, end{w.records})
	if w.err != nil {
		return w.err
	}
	return w.w.Flush()
}

// splitLines is [bufio.ScanLines], except that it does not search a line from its
// start for each piece that a pipe delivers.
func splitLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	}
}

// read calls each for every record of the streams in r. The records can be
// trusted to be all there only once it has returned nil.
func read(r io.Reader, each func(h header, kind string, line []byte) error) error {
	content := decompressed(r)
	defer content.Close()
	lines := bufio.NewScanner(content)
	lines.Buffer(nil, jsonl.MaxLine)
	lines.Split(splitLines())
	state, number := reader{each: each}, 0
	for lines.Scan() {
		number++
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
		if len(line) == 0 {
			continue
		}
		if err := state.take(line); err != nil {
			if lines.Err() != nil {
				break // reading failed in the middle of this line
			}
			return atLine(number, err)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return atLine(number+1, fail.New(fail.Refused, "longer than %d MiB", jsonl.MaxLine>>20).Try("check that the file is an export"))
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case err != nil:
		return atLine(number, fmt.Errorf("the export is cut short or damaged: %w", err))
	case state.header.Format == "":
		return fail.New(fail.Refused, "it is empty").Try("nothing was imported; make an export with: agent-history export")
	case state.open:
		return atLine(number, errors.New("the export is cut short: its closing line is missing"))
	}
	return nil
}

// atLine turns any fault of the input into a refusal that names the line.
func atLine(number int, err error) error {
	hint := "export it again"
	if e, ok := errors.AsType[*fail.Error](err); ok && e.Kind == fail.Refused && e.Hint != "" {
		hint = e.Hint
	}
	return fail.New(fail.Refused, "line %d: %w", number, err).Try("nothing was imported; %s", hint)
}

type reader struct {
	each    func(header, string, []byte) error
	header  header
	open    bool // between a header and its end
	records int
	foreign *converter // set within an export of Handoff CLI
}

func (r *reader) take(line []byte) error {
	damage := jsonl.Check(string(line))
	kind := gjson.GetBytes(line, "record").String()
	switch {
	case r.foreign != nil && !gjson.GetBytes(line, "format").Exists():
		converted, err := r.foreign.convert(line)
		if err != nil {
			return err
		}
		return r.each(r.header, string(memory.KindHandoff), converted)
	case !r.open:
		return r.begin(line, damage)
	case damage != nil:
		return fmt.Errorf("%w: the export was cut short or edited", damage)
	case kind == headerRecord:
		return errors.New("the export before this one is cut short")
	case kind == endRecord:
		var e end
		if err := json.Unmarshal(line, &e); err != nil || e.Records != r.records {
			return fmt.Errorf("damaged: the closing line counts %d records, and there are %d", e.Records, r.records)
		}
		r.open = false
		return nil
	}
	r.records++
	return r.each(r.header, kind, line)
}

func (r *reader) begin(line []byte, damage error) error {
	r.foreign = nil
	switch {
	case damage == nil && gjson.GetBytes(line, "format").String() == handoffCLIFormat:
		if found := gjson.GetBytes(line, "version").Int(); found > handoffCLIVersion {
			return fail.New(fail.Refused, "this export of Handoff CLI has version %d, and only %d is read", found, handoffCLIVersion).
				Try("upgrade agent-history")
		}
		r.header, r.foreign = header{Format: handoffCLIFormat}, newConverter()
		return nil
	case bytes.HasPrefix(line, []byte{0xff, 0xfe}), bytes.HasPrefix(line, []byte{0xfe, 0xff}):
		return fail.New(fail.Refused, "it is UTF-16, as PowerShell's > writes it").Try("export with -o FILE instead")
	case damage != nil || !strings.EqualFold(gjson.GetBytes(line, "format").String(), format):
		return errors.New("not the header of an agent-history export")
	}
	// The version comes first: a newer header may have another shape.
	if found := gjson.GetBytes(line, "version").Int(); found > version {
		return fail.New(fail.Refused, "the export is from a newer release (version %d; this one reads %d)", found, version).
			Try("upgrade agent-history")
	}
	var h header
	if err := json.Unmarshal(line, &h); err != nil {
		return fmt.Errorf("the header is damaged: %w", err)
	}
	if h.Version < 1 {
		return errors.New("the header is damaged: it has no version")
	}
	r.header, r.open, r.records = h, true, 0
	return nil
}
