package team

import (
	"slices"
	"sort"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/search"
	"github.com/agent-history/agent-history/internal/transfer"
	"github.com/agent-history/agent-history/model"
)

// A search on the server takes three steps. The GIN index lists the pages that
// have each term, and those lists pick the candidates (find.go). For the pages of
// the candidates, the server cuts the query's terms out of the tsvectors, which
// gives the ranking all that it would get from the local index. Last, the few
// pages that the results quote are fetched.

const (
	// A shortlist has shortlistSize sessions more than were asked for, up to
	// maxShortlist. See docs/team.md for what that finds.
	shortlistSize = 45
	maxShortlist  = 200
	// pagesPerSession bounds the work for long sessions. The mean real one has three.
	pagesPerSession = 8
)

// A shortlist builds a [search.Shortlist], and reads its pages on demand.
type shortlist struct {
	search.Shortlist
	finder   *Finder
	pages    []*page // a Bulk's ID is twice its page's place here, plus 1 for outputs
	nextID   int     // of a passage
	sessions map[int64]*candidate
}

type candidate struct {
	row
	head    transfer.Head
	doc     int
	strands []*index.Strand // by thread
	fetched map[int32][]model.Event
}

type page struct {
	*candidate
	strand        *index.Strand
	number        int32
	first, thread int
}

// Shortlist implements [search.Remote].
func (f *Finder) Shortlist(wanted []search.Wanted, results int) (*search.Shortlist, error) {
	l := &shortlist{finder: f, sessions: make(map[int64]*candidate)}
	l.Uses, l.Bulks, l.Around, l.Texts = make(map[string][]index.Use), make(map[string][]index.Bulk), l.around, l.texts
	var list []string
	for _, w := range wanted {
		list = append(list, w.Term)
	}
	if _, err := f.Holds(list); err != nil {
		return nil, err
	}
	err := f.server.conn.QueryRow(f.ctx,
		"SELECT count(*), coalesce(sum(passages), 0), coalesce(sum(words), 0) FROM agent_history.searched($1)", f.scope).
		Scan(&l.Rest.Sessions, &l.Rest.Passages, &l.Rest.Words)
	if err != nil {
		return nil, f.server.explain(err)
	}
	size := min(shortlistSize+results, maxShortlist)
	if results == 0 {
		size = maxShortlist
	}
	best, err := f.choose(wanted, l.Rest.Sessions, size)
	if err != nil {
		return nil, err
	}
	err = l.loadSessions(best)
	if err == nil {
		err = l.loadPages(best, list)
	}
	l.countRest(list)
	return &l.Shortlist, f.server.explain(err)
}

// loadSessions passes over a session whose head is damaged.
func (l *shortlist) loadSessions(best []*scoredSession) error {
	var ids []int64
	for _, p := range best {
		ids = append(ids, p.id)
	}
	type described struct {
		row
		Passages, Words int
		Head            []byte
	}
	rows, err := collect[described](l.finder.ctx, l.finder.server,
		"SELECT "+rowColumns+", passages, words, head FROM agent_history.sessions WHERE id = ANY ($1) ORDER BY id", ids)
	for _, r := range rows {
		c := &candidate{row: r.row, doc: len(l.Docs), fetched: make(map[int32][]model.Event)}
		if _, err := decode(r.Head, &c.head); err != nil {
			continue
		}
		s := &c.head.Session
		l.finder.server.describe(s, &c.row)
		l.sessions[r.ID], l.Sessions = c, append(l.Sessions, *s)
		l.Docs = append(l.Docs, index.Doc{
			ID: s.ID, Source: s.Source, Owner: s.Owner, ProjectKey: s.ProjectKey, Title: s.Title, Branch: s.Branch,
			Started: s.Started, Ended: s.Ended, Passages: r.Passages, Words: r.Words,
		})
		for _, t := range c.head.Threads {
			c.strands = append(c.strands, &index.Strand{Doc: c.doc, Subagent: t.Subagent, Order: len(l.Strands) + len(c.strands)})
		}
		l.Strands = append(l.Strands, c.strands...)
		l.Rest.Sessions, l.Rest.Passages, l.Rest.Words = l.Rest.Sessions-1, l.Rest.Passages-r.Passages, l.Rest.Words-r.Words
	}
	return err
}

func (l *shortlist) loadPages(best []*scoredSession, list []string) error {
	var (
		projects, lexemes []string
		sessions          []int64
		numbers           []int32
	)
	for _, term := range list {
		lexemes = append(lexemes, term, inputMark+term, outputMark+term)
	}
	for _, p := range best {
		if c := l.sessions[p.id]; c != nil {
			for _, n := range p.choosePages(c.head.Pages, pagesPerSession) {
				projects, sessions, numbers = append(projects, c.Project), append(sessions, p.id), append(numbers, n)
			}
		}
	}
	var (
		p         page
		session   int64
		directory []byte
		vector    string
	)
	return l.finder.server.each(l.finder.ctx, `
		SELECT session, number, thread, first, directory, ts_filter(setweight(terms, 'A', $4), '{a}')::text
		FROM unnest($1::text[], $2::bigint[], $3::integer[]) chosen (project, session, number),
			LATERAL (SELECT thread, first, directory, terms FROM agent_history.pages p
				WHERE (p.project, p.session, p.number) = (chosen.project, chosen.session, chosen.number) LIMIT 1) p`,
		[]any{projects, sessions, numbers, lexemes}, []any{&session, &p.number, &p.thread, &p.first, &directory, &vector}, func() error {
			p.candidate = l.sessions[session]
			if 0 <= p.thread && p.thread < len(p.strands) {
				p.strand = p.strands[p.thread]
				l.addPage(p, readDirectory(directory), vector)
			}
			return nil
		})
}

func (l *shortlist) addPage(p page, passages []positionedPassage, vector string) {
	for lexeme, position := range readVector(vector) {
		if term, isInput := strings.CutPrefix(lexeme, inputMark); isInput {
			l.Bulks[term] = append(l.Bulks[term], index.Bulk{ID: 2 * len(l.pages), Strand: p.strand, Input: true})
		} else if term, isOutput := strings.CutPrefix(lexeme, outputMark); isOutput {
			l.Bulks[term] = append(l.Bulks[term], index.Bulk{ID: 2*len(l.pages) + 1, Strand: p.strand})
		} else if i := sort.Search(len(passages), func(i int) bool { return passages[i].start > position }) - 1; i >= 0 {
			uses := l.Uses[lexeme]
			if len(uses) == 0 || uses[len(uses)-1].ID != l.nextID+i {
				uses = append(uses, index.Use{ID: l.nextID + i, Strand: p.strand, Passage: passages[i].Passage})
			}
			last := &uses[len(uses)-1]
			last.Places, l.Uses[lexeme] = append(last.Places, uint16(position-passages[i].start)), uses
		}
	}
	l.pages, l.nextID = append(l.pages, &p), l.nextID+len(passages)
}

// countRest says how common each term is outside the shortlist.
func (l *shortlist) countRest(list []string) {
	l.Elsewhere = make(map[string]search.Spread)
	for _, term := range list {
		at := l.finder.found[term]
		inProse, anywhere := countSessions(&at.prose), countSessions(&at.prose, &at.bulk)
		listedPages, otherPages := 0, 0
		for id, n := range inProse {
			if l.sessions[id] == nil {
				otherPages += n
			} else {
				listedPages += n
			}
		}
		for id := range l.sessions {
			delete(inProse, id)
			delete(anywhere, id)
		}
		spread := search.Spread{Sessions: len(inProse), Anywhere: len(anywhere)}
		if at.prose.common() {
			spread.Sessions = max(spread.Sessions, l.Rest.Sessions/2) // at a guess
			otherPages = max(otherPages, spread.Sessions)
		}
		spread.Anywhere = max(spread.Anywhere, spread.Sessions)
		if at.bulk.common() {
			spread.Anywhere = max(spread.Anywhere, l.Rest.Sessions/2)
		}
		// Sessions that were not chosen have a word less often than those that were.
		const perPage = 3
		spread.Passages = otherPages * min(max(len(l.Uses[term])/max(listedPages, 1), 1), perPage)
		l.Elsewhere[term] = spread
	}
}

// fetch gets those of a session's pages that it has not got yet. A damaged page
// is as good as an empty one.
func (l *shortlist) fetch(p *page, numbers ...int32) error {
	numbers = slices.DeleteFunc(numbers, func(n int32) bool { _, have := p.fetched[n]; return have })
	if len(numbers) == 0 {
		return nil
	}
	var number int32
	var data []byte
	err := l.finder.server.each(l.finder.ctx,
		"SELECT number, data FROM agent_history.pages WHERE project = $1 AND session = $2 AND number = ANY ($3) AND thread = $4",
		[]any{p.Project, p.ID, numbers, p.thread}, []any{&number, &data}, func() error {
			var record transfer.Page
			if _, err := decode(data, &record); err != nil || index.CleanEvents(record.Events) != nil {
				record.Events = nil
			}
			p.fetched[number] = record.Events
			return nil
		})
	return l.finder.server.explain(err)
}

// around returns the page that holds [mN], and the next one if the turn goes on.
func (l *shortlist) around(strand *index.Strand, n int) (*model.Thread, error) {
	var p *page
	for _, other := range l.pages {
		if other.strand == strand && other.first <= n {
			p = other
		}
	}
	t := new(model.Thread)
	if p == nil {
		return t, nil
	}
	err := l.fetch(p, p.number)
	t.Events = p.fetched[p.number]
	if hit := t.Event(n); hit != nil && hit.Turn == t.Events[len(t.Events)-1].Turn && int(p.number)+1 < p.head.Pages {
		err = l.fetch(p, p.number+1)
		if next := p.fetched[p.number+1]; len(next) > 0 && next[0].N == t.Events[0].N+len(t.Events) {
			t.Events = slices.Concat(t.Events, next)
		}
	}
	return t, err
}

func (l *shortlist) texts(b index.Bulk, visit func(n int, text string)) error {
	p := l.pages[b.ID/2]
	err := l.fetch(p, p.number)
	for _, e := range p.fetched[p.number] {
		switch {
		case e.Call == nil || e.Echo || e.N < p.head.Threads[p.thread].Inherited:
		case b.Input:
			visit(e.N, e.Call.Input)
		default:
			visit(e.N, e.Text)
		}
	}
	return err
}
