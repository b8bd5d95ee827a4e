package snapshot

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/text/prose"
)

// An Entry is a decision or a failure, as a log shows it.
type Entry struct {
	Type   memory.NoteType `json:"type"`
	Date   string          `json:"date"` // "2026-03-14", or empty
	Title  string          `json:"title"`
	Fields []Field         `json:"fields"` // those of [Labels] that are known, in that order
	// Source says where an entry comes from that is no note.
	Source string `json:"source,omitempty"`
	// File is set for a note that was read from a file that others wrote.
	File string `json:"from_file,omitempty"`

	at time.Time
}

const titleLength = 72

// Labels returns the fields of a decision or of a failure, and the one that holds
// the matter itself.
func Labels(t memory.NoteType) (all []string, main string) {
	if t == memory.Failure {
		return []string{"Attempt", "Result", "Root cause", "Lesson"}, "Attempt"
	}
	return []string{"Context", "Decision", "Why", "Rejected"}, "Decision"
}

// EntryOf sorts a note's text into fields. A line or a sentence may start with a
// label ("Why: it is faster"); in a decision, "because" starts the reason too.
func EntryOf(n memory.Note, zone *time.Location) Entry {
	e := Entry{Type: n.Type, File: n.File, at: n.Saved}
	if !n.Saved.IsZero() {
		e.Date = n.Saved.In(zone).Format(time.DateOnly)
	}
	labels, main := Labels(n.Type)
	values, label := map[string]string{}, ""
	for _, piece := range prose.Sentences(n.Text) {
		name, rest, found := strings.Cut(piece, ":")
		if i := slices.IndexFunc(labels, func(l string) bool { return strings.EqualFold(l, strings.Trim(name, "-*+ \t")) }); found && i >= 0 {
			label, piece = labels[i], strings.TrimPrefix(rest, "**")
		}
		values[label] = flat(values[label] + " " + piece)
	}
	if values[main] == "" {
		values[main], values[""] = values[""], ""
		if what, why, found := strings.Cut(values[main], " because "); found && n.Type == memory.Decision && values["Why"] == "" {
			values[main], values["Why"] = strings.TrimRight(what, ","), why
		}
	}
	e.Title = cmp.Or(values[""], plain.Line(strings.TrimRight(values[main], "."), titleLength))
	for _, l := range labels {
		if values[l] != "" {
			e.Fields = append(e.Fields, Field{l, values[l]})
		}
	}
	return e
}

// Get returns the value of a field, or "".
func (e Entry) Get(label string) string {
	if i := slices.IndexFunc(e.Fields, func(f Field) bool { return f.Name == label }); i >= 0 {
		return e.Fields[i].Value
	}
	return ""
}

// Main returns what was decided or attempted.
func (e Entry) Main() string {
	_, main := Labels(e.Type)
	return cmp.Or(e.Get(main), e.Title)
}

// Line returns the entry on one line, in the form that [EntryOf] reads.
func (e Entry) Line() string {
	_, main := Labels(e.Type)
	line := e.Main()
	for _, f := range e.Fields {
		if f.Name != main {
			line = strings.TrimSuffix(line, ".") + ". " + f.Name + ": " + f.Value
		}
	}
	return line
}

// Text returns the text of a note from which [EntryOf] makes e.
func (e Entry) Text() string {
	lines := Each(e.Fields, func(f Field) string { return "\n" + f.Name + ": " + f.Value })
	return e.Title + strings.Join(lines, "")
}

func deadEnd(d handoff.DeadEnd, f *handoff.Facts, zone *time.Location) Entry {
	return Entry{
		Type: memory.Failure, Date: f.Ended.In(zone).Format(time.DateOnly), Title: d.Attempt, at: f.Ended,
		Fields: []Field{{"Attempt", d.Attempt}, {"Result", d.Result}},
		Source: d.Pointer + " of session " + terminal.ShortID(f.SessionID),
	}
}

// newestFirst keeps one of the entries that say the same: the note, or else the oldest.
func newestFirst(entries []Entry) []Entry {
	slices.SortStableFunc(entries, func(a, b Entry) int { return b.at.Compare(a.at) })
	matter := func(e Entry) string { return strings.ToLower(strings.TrimRight(e.Main(), ".")) }
	kept := map[string]Entry{}
	for _, e := range entries {
		if have, found := kept[matter(e)]; !found || have.Source != "" {
			kept[matter(e)] = e
		}
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Source != "" && e.Source != kept[matter(e)].Source })
}
