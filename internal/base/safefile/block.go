package safefile

import (
	"cmp"
	"strings"

	"github.com/agent-history/agent-history/internal/base/fail"
)

const (
	bom          = "\uFEFF"
	markerPrefix = "<!-- agent-history"
)

// A Block is the part of a user's file that we manage: the lines between two
// marker lines. The zero Block has the markers
//
//	<!-- agent-history:begin -->
//	<!-- agent-history:end -->
//
// Its methods keep a file's byte order mark, line endings and all other text.
// They refuse a file whose markers are unpaired or repeated, or in UTF-16.
type Block struct{ Begin, End string }

// Named returns a block that can share a file with the zero Block and with
// those of other names. It begins with "<!-- agent-history:NAME:begin -->".
func Named(name string) Block {
	return Block{markerPrefix + ":" + name + ":begin -->", markerPrefix + ":" + name + ":end -->"}
}

func (b Block) markers() (begin, end string) {
	return cmp.Or(b.Begin, markerPrefix+":begin -->"), cmp.Or(b.End, markerPrefix+":end -->")
}

// Read returns the text between the markers, with "\n" after each line.
func (b Block) Read(file []byte) (content string, found bool, err error) {
	p, err := b.split(file)
	return strings.ReplaceAll(p.content, "\r\n", "\n"), p.begin != "", err
}

// Replace returns file with content in the block. A new block goes at the end,
// after a blank line. Markers of ours within content are escaped.
func (b Block) Replace(file []byte, content string) ([]byte, error) {
	p, err := b.split(file)
	if err != nil {
		return nil, err
	}
	if p.content, err = b.format(content, p.eol); err != nil {
		return nil, err
	}
	if p.begin == "" {
		begin, end := b.markers()
		p.begin, p.end = begin+p.eol, end+p.eol
		if strings.HasSuffix(p.before, "\n") {
			p.before += p.eol
		} else if p.before != "" {
			// The file still ends without a line break, which tells Remove to take both.
			p.before, p.end = p.before+p.eol+p.eol, end
		}
	}
	return []byte(p.bom + p.before + p.begin + p.content + p.end + p.after), nil
}

// Remove returns file without the block and the blank line that Replace added.
func (b Block) Remove(file []byte) ([]byte, error) {
	p, err := b.split(file)
	if err != nil || p.begin == "" {
		return file, err
	}
	shorter := strings.TrimSuffix(p.before, p.eol)
	afterBlank := shorter == "" || strings.HasSuffix(shorter, "\n")
	switch {
	case afterBlank && !strings.HasSuffix(p.end, "\n"):
		p.before = strings.TrimSuffix(shorter, p.eol)
	case afterBlank && (p.after == "" || strings.HasPrefix(p.after, p.eol)):
		p.before = shorter
	}
	return []byte(p.bom + p.before + p.after), nil
}

// format returns content as whole lines, none of which is a marker.
func (b Block) format(content, eol string) (string, error) {
	begin, end := b.markers()
	content = strings.NewReplacer(markerPrefix, "&lt;"+markerPrefix[1:], "\x00", "").Replace(content)
	var out strings.Builder
	for line := range strings.Lines(content) {
		if text := strings.TrimSpace(line); text == begin || text == end || strings.HasPrefix(text, markerPrefix) {
			return "", fail.New(fail.Refused, "the new text holds a marker line").Try("take it out and try again")
		}
		out.WriteString(strings.TrimRight(line, "\r\n") + eol)
	}
	return out.String(), nil
}

// parts are the pieces of a file, in order. Without a block, all is in before.
type parts struct {
	bom, before, begin, content, end, after string

	eol string // of the begin marker, else of the first line
}

func (b Block) split(file []byte) (parts, error) {
	s := string(file)
	if strings.HasPrefix(s, "\xff\xfe") || strings.HasPrefix(s, "\xfe\xff") || strings.Contains(s, "\x00") {
		return parts{}, fail.New(fail.Refused, "the file is UTF-16 or not text").Try("save it as UTF-8 and try again")
	}
	text := strings.TrimPrefix(s, bom)
	p := parts{bom: s[:len(s)-len(text)], before: text, eol: lineEnding(text)}
	begin, end := b.markers()
	begins, ends := linesOf(text, begin), linesOf(text, end)
	switch {
	case len(begins) == 0 && len(ends) == 0:
		return p, nil
	case len(begins) > 1 || len(ends) > 1:
		return parts{}, fail.New(fail.Refused, "the markers are repeated: %d of %s and %d of %s", len(begins), begin, len(ends), end).
			Try("keep one pair and try again")
	case len(begins) != len(ends) || ends[0].start < begins[0].start:
		return parts{}, fail.New(fail.Refused, "the markers are unpaired: %s must be followed by %s", begin, end).
			Try("restore the pair, or delete the markers, and try again")
	}
	first, last := begins[0], ends[0]
	p.before, p.begin = text[:first.start], text[first.start:first.end]
	p.content, p.end, p.after = text[first.end:last.start], text[last.start:last.end], text[last.end:]
	p.eol = lineEnding(p.begin)
	return p, nil
}

type span struct{ start, end int }

// linesOf returns the lines that hold nothing but marker.
func linesOf(text, marker string) []span {
	var found []span
	at := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == marker {
			found = append(found, span{at, at + len(line)})
		}
		at += len(line)
	}
	return found
}

func lineEnding(text string) string {
	if line, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}
