package team

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/search"
	"github.com/agent-history/agent-history/model"
)

const (
	// mostHits bounds the pages that are listed for one term, and so the cost of
	// a search on a server of any size. A term with more says little by itself.
	mostHits = 2000
	// bulkShare is what a word in a tool's input or output counts in choosing
	// candidates, unless no passage has it.
	bulkShare = 0.1
	// shareWeight makes a word on every page count as much as on the best one.
	shareWeight = 2
)

// A scope is the argument of the SQL function searched.
type scope struct {
	Projects     []string       `json:"projects,omitempty"`
	Sources      []model.Source `json:"sources,omitempty"`
	Since        time.Time      `json:"since,omitzero"`
	Until        time.Time      `json:"until,omitzero"`
	Owner        string         `json:"owner,omitempty"`
	Machine      string         `json:"machine,omitempty"`
	Installation string         `json:"installation"` // its sessions are searched at home
}

// hits are the pages that match a query.
type hits struct {
	Sessions []int64
	Pages    []int32
}

func (h *hits) common() bool { return len(h.Pages) >= mostHits }

// termHits are the pages that have a term in a passage, and in tools' text.
type termHits struct{ prose, bulk hits }

// A Finder is the [search.Remote] for one search.
type Finder struct {
	server *Server
	ctx    context.Context // bounds all waiting for the server
	scope  scope
	found  map[string]*termHits
}

// Finder returns a Finder of the sessions that match f, whose projects are the
// server's keys. It gives up when ctx ends.
func (s *Server) Finder(ctx context.Context, f index.Filter) *Finder {
	if f.Own {
		f.Owner = s.Role
	}
	within := scope{f.Projects, f.Sources, f.Since, f.Until, f.Owner, f.Machine, s.config.Installation}
	return &Finder{s, ctx, within, make(map[string]*termHits)}
}

// IncludeOwn makes f also find the sessions that were pushed from here. It must
// come before the first search.
func (f *Finder) IncludeOwn() { f.scope.Installation = "" }

// WithContext returns a Finder that knows what f has found, and gives up when ctx ends.
func (f *Finder) WithContext(ctx context.Context) *Finder {
	return &Finder{f.server, ctx, f.scope, f.found}
}

func (f *Finder) find(queries []string) ([]hits, error) {
	found, err := collect[hits](f.ctx, f.server, "SELECT * FROM agent_history.find($1, $2, $3)", queries, mostHits, f.scope)
	return found, f.server.explain(err)
}

// Holds implements [search.Remote].
func (f *Finder) Holds(list []string) (map[string]bool, error) {
	var missing, queries []string
	for _, term := range list {
		if f.found[term] == nil {
			f.found[term] = new(termHits)
			if len(term) < maxTerm {
				missing = append(missing, term)
				queries = append(queries, quote(term), quote(inputMark+term)+" | "+quote(outputMark+term))
			}
		}
	}
	if len(missing) > 0 {
		found, err := f.find(queries)
		if err != nil {
			return nil, err
		}
		for i, term := range missing {
			*f.found[term] = termHits{found[2*i], found[2*i+1]}
		}
	}
	holds := make(map[string]bool)
	for term, w := range f.found {
		holds[term] = len(w.prose.Pages)+len(w.bulk.Pages) > 0
	}
	return holds, nil
}

// A scoredSession is a session with some of the terms.
type scoredSession struct {
	id    int64
	score float64
	pages map[int32]float64
	// length is its number of pages, as far as the hits show.
	length int
}

// A roughRanking goes by which pages have which terms: a session's best
// page, plus the share of its pages that have each term.
type roughRanking struct {
	all      map[int64]*scoredSession
	sessions int // searched
}

// measure notes the sessions among some hits, and their lengths. It comes before
// any of the hits is added.
func (p *roughRanking) measure(h *hits) {
	for i, id := range h.Sessions {
		if p.all[id] == nil {
			p.all[id] = &scoredSession{id: id, pages: make(map[int32]float64)}
		}
		p.all[id].length = max(p.all[id].length, int(h.Pages[i])+1)
	}
}

func (p *roughRanking) add(h *hits, weight float64) {
	counts := countSessions(h)
	holding := float64(len(counts))
	if h.common() {
		holding = float64(p.sessions) // we know an arbitrary part, which must not outweigh the rest
	}
	weight *= math.Log(1 + (max(float64(p.sessions)-holding, 0)+0.5)/(holding+0.5))
	for i, id := range h.Sessions {
		p.all[id].pages[h.Pages[i]] += weight
	}
	for id, n := range counts {
		p.all[id].score += shareWeight * weight * float64(n) / float64(n+p.all[id].length)
	}
}

// countSessions returns how many of each session's pages are among the hits.
func countSessions(all ...*hits) map[int64]int {
	counts := make(map[int64]int)
	for _, h := range all {
		for _, id := range h.Sessions {
			counts[id]++
		}
	}
	return counts
}

// choose returns the best sessions, at most limit. sessions is how many were searched.
func (f *Finder) choose(wanted []search.Wanted, sessions, limit int) ([]*scoredSession, error) {
	p := roughRanking{make(map[int64]*scoredSession), sessions}
	for _, w := range wanted {
		p.measure(&f.found[w.Term].prose)
		p.measure(&f.found[w.Term].bulk)
	}
	var common []string
	for _, w := range wanted {
		at, share := f.found[w.Term], bulkShare
		if len(at.prose.Pages) == 0 {
			share = 1
		}
		if at.prose.common() && w.Weight > 0 {
			common = append(common, quote(w.Term))
		}
		p.add(&at.prose, w.Weight)
		p.add(&at.bulk, w.Weight*share)
	}
	if len(common) > 1 {
		together, err := f.find([]string{strings.Join(common, " & ")})
		if err != nil {
			return nil, err
		}
		p.measure(&together[0])
		p.add(&together[0], 1)
	}
	for _, s := range p.all {
		s.score += slices.Max(slices.Collect(maps.Values(s.pages)))
	}
	best := slices.SortedFunc(maps.Values(p.all), func(a, b *scoredSession) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.id, a.id))
	})
	return best[:min(len(best), limit)], nil
}

// choosePages returns up to most of a session's pages, in order: the best ones,
// and then its first ones. has is how many it has.
func (p *scoredSession) choosePages(has, most int) []int32 {
	pages := slices.SortedFunc(maps.Keys(p.pages), func(a, b int32) int {
		return cmp.Or(cmp.Compare(p.pages[b], p.pages[a]), cmp.Compare(a, b))
	})
	pages = pages[:min(len(pages), most)]
	for n := int32(0); int(n) < has && len(pages) < most; n++ {
		if _, hit := p.pages[n]; !hit {
			pages = append(pages, n)
		}
	}
	slices.Sort(pages)
	return pages
}
