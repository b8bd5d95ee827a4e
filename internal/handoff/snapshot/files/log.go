package files

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/handoff/snapshot"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/text/dates"
)

// logged is how many entries a log shows. The store keeps all.
const logged = 30

// logOf is a section with a dated heading for each entry.
func logOf(heading, also string, kind memory.NoteType, entries *[]snapshot.Entry) section {
	labels, _ := snapshot.Labels(kind)
	write := func() string {
		var b strings.Builder
		for _, e := range (*entries)[:min(len(*entries), logged)] {
			fmt.Fprintf(&b, "### %s%s%s\n\n", e.Date, dash, e.Title)
			for _, label := range labels {
				fmt.Fprintf(&b, "- **%s:** %s\n", label, cmp.Or(e.Get(label), unknownValue))
			}
			if e.Source != "" {
				fmt.Fprintf(&b, "- **Source:** %s\n", e.Source)
			}
			b.WriteString("\n")
		}
		if older := len(*entries) - logged; older > 0 {
			fmt.Fprintf(&b, "_%d older; `agent-history handoff timeline` lists all._", older)
		}
		return cmp.Or(strings.TrimSpace(b.String()), none)
	}
	return section{heading: heading, also: also, write: write, sift: siftCode, read: func(body string) { *entries = readLog(body, kind) }}
}

// readLog also takes a plain list, with an entry in each item.
func readLog(body string, kind memory.NoteType) []snapshot.Entry {
	var entries []snapshot.Entry
	var title, text string
	flush := func() {
		if title != "" {
			entries = append(entries, readEntry(kind, title, itemsOf(text)))
			return
		}
		for _, item := range itemsOf(text) {
			entries = append(entries, readEntry(kind, item, nil))
		}
	}
	for line := range strings.Lines(body) {
		if next := entryTitle(line); next != "" {
			flush()
			title, text = next, ""
		} else {
			text += line
		}
	}
	flush()
	return entries
}

// entryTitle returns the text of a heading, or of a line that starts with a date in bold.
func entryTitle(line string) string {
	_, title := headingOf(line)
	if title == "" && strings.HasPrefix(line, "**") {
		if date, _ := cutDate(flat(line)); date != "" {
			return flat(line)
		}
	}
	return title
}

func readEntry(kind memory.NoteType, title string, items []string) snapshot.Entry {
	var source string
	date, title := cutDate(flat(title))
	lines := []string{title}
	for _, item := range items {
		if name, value := fieldOf(item); name == "source" {
			source = value
		} else if name == "" || !isNothing(value) {
			lines = append(lines, item)
		}
	}
	e := snapshot.EntryOf(memory.Note{Type: kind, Text: strings.Join(lines, "\n")}, time.UTC)
	e.Date, e.Source = date, source
	return e
}

// cutDate takes the date off a title's start, or off its end if it is set apart there.
func cutDate(title string) (date, rest string) {
	const longest = 40 // bytes of a date with its time and emphasis
	const separators = " —–-:,|"
	for end := min(len(title), longest); end > 0; end-- {
		endsNumber := strings.ContainsAny(title[end-1:end], "0123456789Z") && strings.IndexAny(title[end:], "0123456789") != 0
		if !endsNumber {
			continue
		}
		if date = dayOf(title[:end]); date != "" {
			return date, strings.TrimLeft(strings.TrimLeft(title[end:], "*_`]):."), separators)
		}
	}
	for _, opening := range []string{" (", " [", " — ", " – ", " - "} {
		if i := strings.LastIndex(title, opening); i > 0 {
			if date = dayOf(title[i+len(opening):]); date != "" {
				return date, strings.TrimRight(title[:i], separators)
			}
		}
	}
	return "", title
}

// dayOf returns the day that a text is, as "2026-03-14", or "". It must state its
// year, since nobody knows when "yesterday" was written.
func dayOf(text string) string {
	text = strings.Trim(strings.ReplaceAll(text, "**", ""), "*_`[]()")
	span, ok := dates.Parse(text, time.Time{})
	if !ok || span.End.Sub(span.Start) > 24*time.Hour || !strings.Contains(text, span.Start.Format("2006")) {
		return ""
	}
	return span.Start.Format(time.DateOnly)
}

// dateIn returns the first date or time in a text that is written year first, or zero.
func dateIn(text string) time.Time {
	for i := range len(text) {
		if !strings.HasPrefix(text[i:], "20") {
			continue
		}
		stamp, _, _ := strings.Cut(text[i:], " ")
		if t, err := time.Parse(time.RFC3339, strings.TrimRight(stamp, ".,_)\n")); err == nil {
			return t
		}
		day := strings.NewReplacer("/", "-", ".", "-").Replace(stamp[:min(len(stamp), len(time.DateOnly))])
		if t, err := time.Parse(time.DateOnly, day); err == nil {
			return t
		}
	}
	return time.Time{}
}
