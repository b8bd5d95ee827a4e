package blame

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

const (
	// clockSlack allows for git's whole seconds, and for clocks that differ a little.
	clockSlack = 10 * time.Second
	// CommitDelay is how long before a commit a session may have worked on it without
	// its words being the evidence. It allows for a long weekend.
	CommitDelay = 4 * 24 * time.Hour
	// Bounds on the sessions that are read for a file: the likely ones, and the others.
	mostSessions, mostGuesses = 40, 10
	// mostProbes bounds the lines whose words are looked up in the index.
	mostProbes = 24
)

// load returns a session's edits. It reads each session once.
func (s *Search) load(ctx context.Context, session *model.Session) ([]*edit, error) {
	if edits, read := s.loaded[session]; read {
		return edits, nil
	}
	t, err := s.Index.Transcript(ctx, *session, index.Inputs)
	if err != nil {
		return nil, err
	}
	w := work.Of(t).ReadingFrom(ctx, s.Index)
	var edits []*edit
	for i := range w.Steps {
		edits = append(edits, s.editsOf(w, &w.Steps[i])...)
	}
	if s.loaded == nil {
		s.loaded = map[*model.Session][]*edit{}
	}
	s.loaded[session] = edits
	return edits, nil
}

// find credits the lines that f asks about. It tries the sessions that edited the
// file and have their words. For lines that are left, it tries some that meet only
// one of the two: they may have used the shell, written part of a line, or written
// it to another file.
func (s *Search) find(ctx context.Context, f *file) ([]Finding, error) {
	names := f.names()
	holders, err := s.holders(ctx, f)
	if err != nil {
		return nil, err
	}
	examined := map[*model.Session]bool{}
	err = s.examine(ctx, f, examined, mostSessions, func(session *model.Session) bool {
		return holders.mayHold(session) && s.edited(session, names)
	})
	if err == nil && slices.ContainsFunc(f.open(), func(i int) bool { return f.lines[i].quality < partial }) {
		err = s.examine(ctx, f, examined, mostGuesses, func(session *model.Session) bool {
			return holders.known[idOf(session)] || s.edited(session, names)
		})
	}
	return f.findings(), err
}

// examine reads at most so many of the sessions that picks, the latest first, while they may matter.
func (s *Search) examine(ctx context.Context, f *file, examined map[*model.Session]bool, most int, picks func(*model.Session) bool) error {
	lines, names := f.open(), f.names()
	for i := 0; i < len(s.Sessions) && most > 0; i++ {
		session := &s.Sessions[i]
		mayHaveWritten := func(i int) bool { return f.lines[i].mayBeBy(session) }
		if examined[session] || !slices.ContainsFunc(lines, mayHaveWritten) || !picks(session) {
			continue
		}
		edits, err := s.load(ctx, session)
		if err != nil {
			return err
		}
		examined[session] = true
		most--
		for _, e := range slices.Backward(edits) {
			if elsewhere := !slices.Contains(names, e.path); !elsewhere || path.Ext(e.path) == path.Ext(f.path) && !f.removal {
				f.credit(lines, e, elsewhere)
			}
		}
	}
	return nil
}

// open returns the lines that are asked about and have a key.
func (f *file) open() (lines []int) {
	for i := range f.lines {
		if f.lines[i].asked && f.key(i) != "" {
			lines = append(lines, i)
		}
	}
	return lines
}

// names returns the names under which the lines were written.
func (f *file) names() []string {
	names := append([]string{f.path}, f.formerly...)
	for i := range f.lines {
		if name := f.lines[i].origin.Path; name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (s *Search) edited(session *model.Session, names []string) bool {
	return slices.ContainsFunc(session.FilesEdited, func(file string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return strings.HasSuffix(file, path.Base(name)) && s.Rel(session, file) == name
		})
	})
}

// precedes reports whether something at t can have led to the line's commit.
func (l *line) precedes(t time.Time) bool {
	return l.origin.Commit == nil || t.Before(l.origin.Commit.Time.Add(clockSlack))
}

// mayBeBy reports whether a session can have a better claim than the line's author so far.
func (l *line) mayBeBy(session *model.Session) bool {
	settled := l.quality == written && !l.rewritten() && session.Ended.Before(l.author.time())
	return l.precedes(session.Started) && !settled
}

// rewritten reports whether the line's author wrote a whole file that may have had
// the line already. With a commit, git has shown that it did not.
func (l *line) rewritten() bool { return l.author.whole && l.origin.Commit == nil }

// credit makes e the author of those lines to which it has the best claim so far.
func (f *file) credit(lines []int, e *edit, elsewhere bool) {
	for _, i := range lines {
		l := &f.lines[i]
		if !l.precedes(e.time()) {
			continue
		}
		q := unrelated
		for _, h := range e.hunks {
			q = max(q, f.match(i, h, elsewhere))
		}
		switch recent := l.origin.Commit == nil || l.origin.Commit.Time.Sub(e.time()) < CommitDelay; {
		case q == partial && !recent, q == spanned && (!recent || l.origin.Commit == nil || elsewhere):
			continue // only git can tell that a line has moved among the others
		case elsewhere:
			q = min(q, laidOut) // any edit of the file itself says more
		case (q == spanned || q == laidOut) && recent && (l.mover == nil || earlier(l.mover, e) < 0):
			l.mover = e
		case q == written && e.step.IsRun() && !e.whole:
			q = scripted
		}
		if q != unrelated && (q > l.quality || q == l.quality && l.prefers(e)) {
			l.author, l.quality = e, q
		}
	}
}

// prefers reports whether e has a better claim than an author of equal quality.
// The later one has, unless it wrote the file anew and so only repeated the line.
func (l *line) prefers(e *edit) bool {
	first, second := e, l.author
	if earlier(first, second) > 0 {
		first, second = second, first
	}
	if second.whole && (l.origin.Commit == nil || first.work == second.work) {
		return e == first
	}
	return e == second
}

// findings groups the lines by their author. A line that another session has moved since
// is found for both. A line without a key, such as ");", goes with the line above it if
// they were committed together.
func (f *file) findings() []Finding {
	var all []Finding
	type group struct {
		edit   *edit
		commit *gitstate.Commit
		moved  bool
	}
	places := map[group]int{}
	add := func(l *line, g group) {
		if _, seen := places[g]; !seen {
			places[g] = len(all)
			all = append(all, Finding{Work: g.edit.work, Edit: g.edit.step, Path: f.path, Commit: g.commit, Moved: g.moved, edit: g.edit})
		}
		if found := &all[places[g]]; !f.removal {
			found.Lines, found.texts = append(found.Lines, l.number), append(found.texts, l.text)
		}
	}
	for i := range f.lines {
		l := &f.lines[i]
		if above := &f.lines[max(i-1, 0)]; f.key(i) == "" && l.origin == above.origin {
			l.author, l.mover = above.author, above.mover
		}
		switch {
		case !l.asked, l.author == nil:
		case l.mover != nil && l.mover.work != l.author.work && earlier(l.author, l.mover) < 0:
			add(l, group{l.mover, l.origin.Commit, true})
			add(l, group{edit: l.author})
		default:
			add(l, group{l.author, l.origin.Commit, l.author == l.mover})
		}
	}
	return all
}

// credited counts the lines that are asked about, are not blank, and have an author.
func (f *file) credited() (n int) {
	for i := range f.lines {
		if l := &f.lines[i]; l.asked && l.author != nil && strings.TrimSpace(l.text) != "" {
			n++
		}
	}
	return n
}

type sessionID struct {
	id     string
	source model.Source
	owner  string
}

func idOf(s *model.Session) sessionID { return sessionID{s.ID, s.Source, s.Owner} }

// holders are the sessions whose edits or commands have the words of some lines.
type holders struct {
	known    map[sessionID]bool
	complete bool // all lines were looked up, so no other session has any
}

func (h *holders) mayHold(s *model.Session) bool { return !h.complete || h.known[idOf(s)] }

func (s *Search) holders(ctx context.Context, f *file) (*holders, error) {
	probes, complete := f.probes()
	h := &holders{known: map[sessionID]bool{}, complete: complete}
	return h, s.Index.Match(ctx, s.Filter, func(m *index.Matcher) error {
		note := func(strand *index.Strand) {
			doc := &m.Docs[strand.Doc]
			h.known[sessionID{doc.ID, doc.Source, doc.Owner}] = true
		}
		for _, words := range probes {
			blocks, err := m.Bulks(ctx, words...)
			if err != nil {
				return err
			}
			for _, b := range blocks {
				if b.Input {
					note(b.Strand)
				}
			}
		}
		// A substitution has few of a line's words, but it has the file's name.
		for _, program := range [...]string{"sed", "perl", "replace"} {
			probes = append(probes, wordsOf(program+" "+path.Base(f.path)))
		}
		for _, words := range probes {
			const apart = 200 // terms, in one command
			uses, err := m.Near(ctx, words, apart)
			if err != nil {
				return err
			}
			for _, u := range uses {
				if u.Role == index.Ran {
					note(u.Strand)
				}
			}
		}
		return nil
	})
}

// probes returns the words by which to look lines up, and whether they stand for all.
func (f *file) probes() (probes [][]string, complete bool) {
	lines := f.open()
	complete = len(lines) <= mostProbes
	for j := 0; j < len(lines); j += len(lines)/mostProbes + 1 {
		if words := wordsOf(f.lines[lines[j]].text); len(words) > 0 {
			probes = append(probes, words)
		} else {
			complete = false
		}
	}
	return probes, complete
}

// wordsOf returns the terms of a text's longest words.
func wordsOf(text string) []string {
	const most = 6
	words := terms.Keys(strings.TrimSuffix(strings.TrimRight(text, `",`), `\n`)) // as a notebook ends its lines
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	return words[:min(len(words), most)]
}
