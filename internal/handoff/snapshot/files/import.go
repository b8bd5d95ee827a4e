package files

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
	"github.com/agent-history/agent-history/internal/memory"
)

// maxActive is how many HANDOFF files stay unread.
const maxActive = 3

// Import saves what others wrote into the files, once: each as a handoff, and the
// logs and questions of PROJECT.ftmd as notes. It works whether or not a format is
// on, passes over what it cannot read, and does nothing for a paused project.
func (w Worktree) Import(ctx context.Context) error {
	found, _ := w.importable()
	if len(found) == 0 {
		return nil
	}
	if paused, err := w.Store.Paused(ctx, w.Project); err != nil || paused {
		return err
	}
	k, err := sealerOf(ctx, w.Store, false)
	for _, f := range found {
		if by := k.originOf(f.name, f.data); by != ours && err == nil {
			_, err = w.save(ctx, f, by)
		}
	}
	return err
}

// importable opens the files that Import looks at, and lists those that would not open.
func (w Worktree) importable() (found []*file, closed []Fault) {
	for _, name := range append([]string{ContextFile, LatestFile, jsonFile, ProjectFile}, w.dated(handoffSuffix)...) {
		described := name == jsonFile && slices.ContainsFunc(found, func(f *file) bool { return f.name == LatestFile })
		if described {
			continue
		}
		switch f, err := w.open(name); {
		case err != nil:
			closed = append(closed, openFault(name, err))
		case f != nil:
			found = append(found, f)
		}
	}
	return found, closed
}

// save imports one file, and reports whether it could be read.
func (w Worktree) save(ctx context.Context, f *file, by origin) (bool, error) {
	d, ok := Read(f.name, []byte(w.masked(f)))
	if !ok {
		return false, nil
	}
	p := w.Project
	meta := memory.Meta{Saved: w.dateOf(f, d, by), Project: p.Name, ProjectKey: p.Key, Root: p.Root, File: f.name}
	if by == edited {
		d.Agent = memory.Unknown // not the one that the file still names
	}
	var entries []memory.Entry
	if f.name == ProjectFile {
		notes, err := w.Store.Notes(ctx, p, memory.NoteQuery{AllBranches: true, Closed: true})
		if err != nil {
			return false, err
		}
		entries = w.newNotes(d, meta, notes, by)
	} else if h := d.AsHandoff(d.Rest); h.Summary+h.NextActions != "" {
		const longest = 200 // characters of a name
		meta.Agent, meta.Branch, meta.Commit = plain.Line(h.Agent, longest), plain.Line(h.Branch, longest), h.Commit
		meta.ID = memory.IDOf(p.Key, f.name, flat(h.Summary), flat(h.NextActions), flat(h.Stack))
		h.Meta, h.Summary = meta, cmp.Or(h.Summary, "The file gives only next steps.")
		entries = append(entries, &h)
	}
	// One that the store refuses must not keep the others out, nor the project's memory from being read.
	admitted := slices.DeleteFunc(slices.Clone(entries), func(e memory.Entry) bool { return w.Store.Admit(e) != nil })
	_, err := w.Store.Merge(ctx, admitted)
	return len(admitted) == len(entries), err
}

// masked returns the text of a file without its secrets. In JSON each string is
// masked by itself, since a mask could otherwise take a closing quote with it.
func (w Worktree) masked(f *file) string {
	text := decode(f.data)
	if f.name != jsonFile {
		return w.mask(text)
	}
	var out strings.Builder
	tokens := json.NewDecoder(strings.NewReader(text))
	tokens.UseNumber()
	for {
		start := tokens.InputOffset()
		token, err := tokens.Token()
		if errors.Is(err, io.EOF) {
			return out.String()
		} else if err != nil {
			return ""
		}
		written := text[start:tokens.InputOffset()] // with the comma or colon before it
		if s, ok := token.(string); ok {
			quoted, _ := json.Marshal(w.mask(s)) // a string always encodes
			written = written[:strings.IndexByte(written, '"')] + string(quoted)
		}
		out.WriteString(written)
	}
}

// dateOf says when a file was written. Its own word comes first, since a checkout
// makes every file look new.
func (w Worktree) dateOf(f *file, d Document, by origin) time.Time {
	latest := w.Env.Now()
	if day := dateIn(f.name); by == foreign && !d.Taken.IsZero() && d.Taken.Before(latest) {
		latest = d.Taken
	} else if by == foreign && !day.IsZero() {
		latest = earlier(latest, w.local(day).Add(24*time.Hour-time.Second))
	}
	return earlier(latest, f.modified)
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) && b.Unix() > 0 {
		return b
	}
	return a
}

// local returns the start of a date in the user's zone.
func (w Worktree) local(day time.Time) time.Time {
	return time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, w.Env.Zone)
}

// newNotes returns the entries and questions of d that no note says yet. An entry
// that was corrected in our own file supersedes its note.
func (w Worktree) newNotes(d Document, meta memory.Meta, have []memory.NoteState, by origin) []memory.Entry {
	known, open := map[string]bool{}, map[string]string{}
	for _, n := range have {
		e := snapshot.EntryOf(n.Note, w.Env.Zone)
		known[string(n.Type)+gist(n.Text)], known[string(n.Type)+gist(e.Line())] = true, true
		if n.SupersededBy == "" && by == edited {
			open[string(n.Type)+gist(e.Main())] = n.ID
		}
	}
	var notes []memory.Entry
	add := func(kind memory.NoteType, text, line, main string, saved time.Time) {
		n := &memory.Note{Meta: meta, Type: kind, Scope: memory.ProjectScope, Text: snapshot.Fit(text), Confidence: memory.DefaultConfidence}
		n.ID, n.Saved, n.Supersedes = memory.IDOf(meta.ProjectKey, string(kind), gist(line)), saved, open[string(kind)+gist(main)]
		if !known[string(kind)+gist(line)] && n.Text != "" {
			notes = append(notes, n)
		}
	}
	for i, e := range slices.Concat(d.Decisions, d.Failures) {
		saved := meta.Saved
		if day := dateIn(e.Date); !day.IsZero() {
			saved = earlier(saved, w.local(day).Add(24*time.Hour-time.Second))
		}
		if e.Source == "" || by == foreign { // or else we wrote it, and from no note
			add(e.Type, e.Text(), e.Line(), e.Main(), saved.Add(-time.Duration(i)*time.Microsecond)) // keeps the order within a day
		}
	}
	for i, q := range d.Questions {
		add(memory.Question, q, q, q, meta.Saved.Add(-time.Duration(i)*time.Microsecond))
	}
	return notes
}

// gist is equal for texts that differ only in case, spaces and punctuation.
func gist(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(".,:*`", r) {
			return -1
		}
		return r
	}, strings.ToLower(text))
}
