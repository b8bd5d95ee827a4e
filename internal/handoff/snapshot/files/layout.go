package files

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/handoff/claim"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
	"github.com/agent-history/agent-history/internal/memory"
)

// A layout is the sections of a Markdown file. One list serves to write and to
// read, so the two cannot drift apart.
type layout []section

// A section is a heading, and the part of a snapshot that goes below it.
type section struct {
	heading string
	also    string // other titles that mean the same, separated by commas
	write   func() string
	read    func(body string) // nil if the text is only for people, or derived
	// sift, if set, parts a body into what is read, and what people added that has no place in a snapshot.
	sift func(body string) (read, added string)
}

func (s section) titled(title string) bool {
	return key(title) != "" &&
		slices.ContainsFunc(strings.Split(s.heading+","+s.also, ","), func(t string) bool { return key(t) == key(title) })
}

func (l layout) render() string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.heading + "\n\n")
		if body := s.write(); body != "" {
			b.WriteString(body + "\n\n")
		}
	}
	return b.String()
}

// parse reads the sections in any order and at any level. It returns the text
// before the first of them, and the sections that it does not know. What was added
// to a section that it knows, and cannot be read, becomes such a section.
func (l layout) parse(text string) (lead, rest string, found bool) {
	var before, unknown strings.Builder
	bodies := make([]strings.Builder, len(l))
	into, depth := &before, 0
	lines := strings.Split(text, "\n")
	for n, code := range fenced(lines) {
		level, title := headingOf(lines[n])
		switch i := slices.IndexFunc(l, func(s section) bool { return level > 0 && s.titled(title) }); {
		case code:
		case strings.Contains(lines[n], sealMark) && strings.HasPrefix(strings.TrimSpace(lines[n]), "<!--"):
			continue
		case i >= 0:
			into, depth, found = &bodies[i], level, true
			continue
		case level == 1 && (depth != 1 || !found):
			into, depth = &before, 0
		case level > 0 && level < boldLevel && (depth == 0 || level <= depth):
			into, depth, lines[n] = &unknown, level, "## "+title
		}
		into.WriteString(strings.TrimRight(lines[n], " \t") + "\n")
	}
	for i, s := range l {
		body, added := bodies[i].String(), ""
		if s.sift != nil {
			body, added = s.sift(body)
		}
		if added = strings.TrimSpace(added); added != "" {
			fmt.Fprintf(&unknown, "## Notes on %s\n\n%s\n\n", strings.TrimLeft(s.heading, "# "), added)
		}
		if body = strings.TrimSpace(body); s.read != nil && body != "" {
			s.read(body)
		}
	}
	return before.String(), strings.TrimSpace(unknown.String()), found
}

const none = "None"

// A style is how a list is written.
type style struct {
	most     int // items; 0 for all
	numbered bool
}

func (st style) write(items []string) string {
	var lines []string
	for i, item := range items {
		if i == st.most && i > 0 {
			lines = append(lines, fmt.Sprintf("\n_%d more._", len(items)-i))
			break
		}
		if st.numbered {
			lines = append(lines, fmt.Sprintf("%d. %s", i+1, flat(item)))
		} else {
			lines = append(lines, "- "+flat(item))
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), none)
}

// listOf is a section with one line for each item.
func listOf[T any](heading, also string, st style, items *[]T, write func(T) string, read func(string) T) section {
	return section{heading: heading, also: also, write: func() string { return st.write(snapshot.Each(*items, write)) }, read: func(body string) {
		for _, line := range itemsOf(body) {
			*items = append(*items, read(line))
		}
	}}
}

// texts is a list of what is open.
func texts(heading, also string, st style, items *[]string) section {
	return listOf(heading, also, st, items, flat, flat).sifted(siftSettled)
}

// claims reads no verdict back: whoever reads a claim checks it again.
func claims(heading, also string, st style, items *[]claim.Claim) section {
	const evidence = " _(checked: "
	return listOf(heading, also, st, items, func(c claim.Claim) string {
		if c.Evidence == "" {
			return c.Mark() + " " + c.Text
		}
		return c.Mark() + " " + c.Text + evidence + c.Evidence + ")_"
	}, func(line string) claim.Claim {
		if i := strings.LastIndex(strings.ToLower(line), evidence); i >= 0 && i < len(line) && strings.HasSuffix(line, ")_") {
			line = line[:i]
		}
		return claim.Claim{Text: line}
	})
}

func changes(heading, also string, st style, items *[]snapshot.File) section {
	return listOf(heading, also, st, items, func(f snapshot.File) string { return "`" + f.Path + "`" + dash + f.What }, fileOf)
}

func fileOf(line string) snapshot.File {
	path, what, _ := strings.Cut(line, dash)
	return snapshot.File{Path: strings.Trim(path, "`"), What: what}
}

func entryLines(heading, also string, st style, kind memory.NoteType, items *[]snapshot.Entry) section {
	return listOf(heading, also, st, items, snapshot.Entry.Line, func(line string) snapshot.Entry {
		return snapshot.EntryOf(memory.Note{Type: kind, Text: line}, time.UTC)
	})
}

// prose is a section of free text.
func prose(heading, also string, text *string) section {
	write := func() string { return cmp.Or(escape(*text), "_None recorded._") }
	return section{heading: heading, also: also, write: write, read: func(body string) {
		if !isRemark(body) || strings.Contains(body, "\n") {
			*text = unescape(body)
		}
	}}
}

// A slot is a labelled line, and where its value is kept.
type slot struct {
	label string
	value *string
}

const unknownValue = "not recorded"

// fields is a section of labelled lines, each written by format.
func fields(heading, also, format string, slots ...slot) section {
	write := func() string {
		var b strings.Builder
		for _, s := range slots {
			fmt.Fprintf(&b, format, s.label, cmp.Or(flat(*s.value), unknownValue))
		}
		return strings.TrimSpace(b.String())
	}
	return section{heading: heading, also: also, write: write, read: func(body string) { readFields(body, slots) }}
}

func readFields(body string, slots []slot) {
	for line := range strings.Lines(body) {
		name, value := fieldOf(line)
		if i := slices.IndexFunc(slots, func(s slot) bool { return key(s.label) == name }); i >= 0 && !isNothing(value) {
			*slots[i].value = value
		}
	}
}

// table is a section of two columns.
func table(heading, header string, rows func() []snapshot.Field, add func(name, value string)) section {
	cell := func(text string) string { return strings.ReplaceAll(flat(text), "|", `\|`) }
	return section{heading: heading, write: func() string {
		lines := snapshot.Each(rows(), func(f snapshot.Field) string { return "| " + cell(f.Name) + " | " + cell(f.Value) + " |" })
		if len(lines) == 0 {
			return none
		}
		return header + "\n|---|---|\n" + strings.Join(lines, "\n")
	}, read: func(body string) {
		for _, item := range itemsOf(body) {
			name, value, _ := strings.Cut(item, dash)
			add(name, value)
		}
	}}
}
