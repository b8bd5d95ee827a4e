package index

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/model"
)

// A Matcher finds terms in the sessions that a filter picks, as they are at one
// moment. It says where terms stand and leaves ranking to its caller.
//
// Its queries return their rows as one string, by group_concat: a common word
// has a hundred thousand, and a call into C for each would cost more than the
// search.
type Matcher struct {
	// Docs are the sessions searched.
	Docs []Doc
	// Strands is the number of their threads.
	Strands int

	q        querier
	recent   *recentBlocks
	sessions map[int]int // the place in Docs of each row
	threads  map[int]*Strand
	bulks    map[int]Bulk
	spans    []span // by first rowid
}

// A Doc is a session, as the document that a ranking scores.
type Doc struct {
	ID             string
	Source         model.Source
	Owner          string
	ProjectKey     string
	Title, Branch  string
	Started, Ended time.Time

	Passages, Words int
}

// A Strand is one thread of a Doc: its main thread, or a subagent's.
type Strand struct {
	Doc      int // its place in Docs
	Subagent string
	Order    int // numbers all strands; a Doc's are together, its main thread first

	row, inherited int
}

type span struct {
	first, count int
	strand       *Strand
	directory    string // of its passages; empty until it is needed
}

func (s *span) end() int { return s.first + s.count }

// Match calls search with a Matcher, which is good until search returns.
func (ix *Index) Match(ctx context.Context, f Filter, search func(*Matcher) error) error {
	return ix.view(ctx, func(q querier) error {
		m := &Matcher{q: q, recent: &ix.recent}
		if err := m.loadDocs(ctx, &f); err != nil {
			return fmt.Errorf("search the index: %w", err)
		}
		return search(m)
	})
}

// concat returns the values of an expression over rows, parted by U+001F.
func (m *Matcher) concat(ctx context.Context, expr, from string, args ...any) (fields, error) {
	var f fields
	if err := ctx.Err(); err != nil {
		return f, err
	}
	err := queryRow(ctx, m.q, "SELECT coalesce(group_concat("+expr+", char(31)), '') FROM "+from, args...).Scan(&f.rest)
	return f, err
}

func (m *Matcher) loadDocs(ctx context.Context, filter *Filter) error {
	where, args := filter.where()
	f, err := m.concat(ctx, "concat_ws(char(31), s.id, s.name, s.source, s.owner, coalesce(f.key, ''), s.title, s.branch, s.started, s.ended)",
		"sessions s LEFT JOIN folders f ON f.path = s.folder WHERE "+where, args...)
	const docFields = 9
	count := strings.Count(f.rest, string(separator))/docFields + 1
	m.Docs, m.sessions, m.threads = make([]Doc, 0, count), make(map[int]int, count), make(map[int]*Strand, count)
	for err == nil && f.rest != "" {
		m.sessions[f.int()] = len(m.Docs)
		m.Docs = append(m.Docs, Doc{
			ID: f.next(), Source: model.Source(f.next()), Owner: f.next(), ProjectKey: f.next(),
			Title: f.next(), Branch: f.next(),
			Started: fromMillis(int64(f.int())), Ended: fromMillis(int64(f.int())),
		})
	}
	if err == nil {
		f, err = m.concat(ctx, "concat_ws(char(31), id, session, subagent, inherited)", "(SELECT * FROM threads ORDER BY session, subagent)")
	}
	for err == nil && f.rest != "" {
		id, session, subagent, inherited := f.int(), f.int(), f.next(), f.int()
		if doc, ok := m.sessions[session]; ok {
			m.threads[id] = &Strand{Doc: doc, Subagent: subagent, Order: m.Strands, row: id, inherited: inherited}
			m.Strands++
		}
	}
	if err == nil {
		f, err = m.concat(ctx, "concat_ws(char(31), first, thread, count, words)", "spans INDEXED BY spans_by_thread")
	}
	for err == nil && f.rest != "" {
		first, strand, count, words := f.int(), m.threads[f.int()], f.int(), f.int()
		if strand != nil {
			m.spans = append(m.spans, span{first: first, count: count, strand: strand})
			m.Docs[strand.Doc].Passages += count
			m.Docs[strand.Doc].Words += words
		}
	}
	slices.SortFunc(m.spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	return err
}

// Events loads a strand's events from from up to, but not including, end.
func (m *Matcher) Events(ctx context.Context, s *Strand, from, end int, parts Parts) (*model.Thread, error) {
	t := storedThread{Thread: &model.Thread{Inherited: s.inherited}, row: int64(s.row), tally: tally{Events: end}}
	if err := t.loadPage(ctx, m.q, m.recent, parts, max(from, s.inherited), end); err != nil {
		return nil, fmt.Errorf("read session %s: %w", m.Docs[s.Doc].ID, err)
	}
	return t.Thread, nil
}

// Session returns all that is known of a doc.
func (m *Matcher) Session(ctx context.Context, doc int) (model.Session, error) {
	d := &m.Docs[doc]
	found, err := findSessions(ctx, m.q, isSession, 1, d.ID, d.Source, d.Owner)
	if err != nil || len(found) == 0 {
		return model.Session{}, cmp.Or(err, errCorrupt)
	}
	return found[0], nil
}
