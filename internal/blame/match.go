package blame

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/agent-history/agent-history/internal/base/gitstate"
)

// Lengths of keys, in bytes.
const (
	// distinctive text is unlikely to be written twice by chance: about a statement.
	distinctive = 30
	// shortest is enough for a line that its file has only once: "retries = 5".
	shortest = 8
	// farthest is how far surroundings are compared, on each side.
	farthest = 300
	// mostPlaces bounds the occurrences of a line that are tried.
	mostPlaces = 200
)

// keyOf returns text without what formatters add and remove: white space, quotes,
// parentheses and separators. A notebook adds `\n` to the lines of a cell.
func keyOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("\"'`,;()\\\uFEFF", r) {
			return -1
		}
		return r
	}, strings.ReplaceAll(text, `\n`, ""))
}

// A text is lines as one run of their keys.
type text struct {
	joined string
	starts []int // of each line in joined, and its end
}

func newText(lines []string) text {
	var b strings.Builder
	starts := make([]int, 0, len(lines)+1)
	for _, line := range lines {
		starts = append(starts, b.Len())
		b.WriteString(keyOf(line))
	}
	return text{b.String(), append(starts, b.Len())}
}

func (t *text) key(i int) string { return t.joined[t.starts[i]:t.starts[i+1]] }

// lineAt returns the line that holds a byte of joined.
func (t *text) lineAt(offset int) int { return sort.SearchInts(t.starts, offset+1) - 1 }

// places returns the offsets at which key occurs.
func (t *text) places(key string) []int {
	var places []int
	for from := 0; len(places) < mostPlaces; {
		i := strings.Index(t.joined[from:], key)
		if i < 0 {
			break
		}
		places, from = append(places, from+i), from+i+len(key)
	}
	return places
}

// isLine reports whether the n bytes at offset are whole lines.
func (t *text) isLine(offset, n int) bool {
	_, starts := slices.BinarySearch(t.starts, offset)
	_, ends := slices.BinarySearch(t.starts, offset+n)
	return starts && ends
}

// common returns the length of what a and b have in common around the n bytes
// that they share at i and j.
func common(a string, i int, b string, j, n int) int {
	left, right := 0, n
	for left < min(i, j, farthest) && a[i-left-1] == b[j-left-1] {
		left++
	}
	for right < min(len(a)-i, len(b)-j, n+farthest) && a[i+right] == b[j+right] {
		right++
	}
	return left + right
}

// A file is the text whose lines are asked about.
type file struct {
	path     string
	formerly []string
	text
	lines   []line
	removal bool // it is the old side of a patch, and the question is who removed the lines
}

type line struct {
	number int
	text   string
	asked  bool
	origin gitstate.Origin

	author  *edit
	quality quality
	mover   *edit // the last that moved it or laid it out anew
}

func newFile(path, content string) *file {
	texts := splitLines(content)
	f := &file{path: path, text: newText(texts), lines: make([]line, len(texts))}
	for i, text := range texts {
		f.lines[i] = line{number: i + 1, text: text}
	}
	return f
}

func (f *file) ask(i int, origin gitstate.Origin) { f.lines[i].asked, f.lines[i].origin = true, origin }

// asked counts the lines that are asked about and are not blank.
func (f *file) asked() int {
	n := 0
	for i := range f.lines {
		if f.lines[i].asked && strings.TrimSpace(f.lines[i].text) != "" {
			n++
		}
	}
	return n
}

// A quality says how surely an edit wrote a line.
type quality int

const (
	unrelated quality = iota
	spanned           // the line stands between others that it changed
	laidOut           // it changed only the line's indentation, wrapping or file
	scripted          // a script that edits the file has the line
	partial           // it wrote a part of the line
	written
)

// match says whether a hunk wrote line i. For a hunk of another file, the line's
// surroundings must match too.
func (f *file) match(i int, h *hunk, elsewhere bool) quality {
	own, other := h.after(), h.before()
	if f.removal {
		own, other = other, own
	}
	key := f.key(i)
	places := own.places(key)
	if len(places) == 0 && h.loose && !elsewhere && holdsFragment(key, own, other) {
		return partial
	}
	count := len(places)
	places = slices.DeleteFunc(places, func(at int) bool {
		return !own.spans(at) && !own.changes(at, len(key)) || !f.fits(i, own, at, elsewhere)
	})
	switch {
	case len(places) == 0:
		return unrelated
	case !slices.ContainsFunc(places, func(at int) bool { return own.changes(at, len(key)) }):
		return spanned
	case len(key) >= shortest && count < mostPlaces && len(other.places(key)) >= count:
		return laidOut
	}
	return written
}

// spans reports whether a byte lies within the lines that differ from the other side.
func (s *side) spans(offset int) bool { return s.starts[s.first] <= offset && offset < s.starts[s.end] }

// changes reports whether any of the n bytes at offset is in a changed line.
func (s *side) changes(offset, n int) bool {
	return slices.Contains(s.changed[s.lineAt(offset):s.lineAt(offset+n-1)+1], true)
}

// fits reports whether the text at an offset of s is line i, and not another like it.
func (f *file) fits(i int, s *side, at int, elsewhere bool) bool {
	key := f.key(i)
	shared := common(f.joined, f.starts[i], s.joined, at, len(key))
	enough := shared >= distinctive || s.isLine(at, len(key)) && (len(key) >= shortest || shared == len(s.joined) && shared >= shortest)
	if !enough || elsewhere && shared < len(key)+distinctive {
		return false
	}
	return !slices.ContainsFunc(f.places(key), func(other int) bool {
		rival := common(f.joined, other, s.joined, at, len(key))
		return other != f.starts[i] && (rival > shared || rival == shared && shared < distinctive && f.isLine(other, len(key)))
	})
}

// holdsFragment reports whether key has what a replacement within a line put there.
func holdsFragment(key string, own, other *side) bool {
	last := len(own.changed) - 1
	for _, i := range [...]int{0, last} {
		if last < 0 || !own.changed[i] {
			continue
		}
		fragment := own.key(i)
		fits := last == 0 && strings.Contains(key, fragment) || i == 0 && strings.HasSuffix(key, fragment) || i > 0 && strings.HasPrefix(key, fragment)
		if fits && len(fragment) >= max(shortest, len(key)/3) && !strings.Contains(other.joined, fragment) {
			return true
		}
	}
	return false
}
