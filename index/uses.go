package index

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
)

// A Use is a passage that holds a term.
type Use struct {
	ID int // the passage's, for this Matcher; ascending within a strand
	*Strand
	Passage
	Places []uint16 // where the term stands among the passage's terms, in order; they wrap around
}

// [Matcher.Uses] packs a passage's rowid and a term's place in it into one
// number, rowid<<placeBits | place. That has room for the terms of the longest line.
const placeBits = 27

// Uses returns the passages that hold a term, by ID.
func (m *Matcher) Uses(ctx context.Context, term string) ([]Use, error) {
	return m.uses(ctx, `SELECT group_concat(doc << 27 | "offset") FROM prose_uses WHERE term = ?`, term, placeBits)
}

// CountedUses is a quicker [Matcher.Uses], in which only the number of Places means anything.
func (m *Matcher) CountedUses(ctx context.Context, term string) ([]Use, error) {
	return m.uses(ctx, "SELECT group_concat(doc) FROM prose_uses WHERE term = ?", term, 0)
}

// Near returns the passages that hold all the terms with at most slack others
// among them, by ID. Their Places mean nothing.
func (m *Matcher) Near(ctx context.Context, terms []string, slack int) ([]Use, error) {
	near := fmt.Sprintf("NEAR(%s, %d)", quoted(terms), len(terms)+slack)
	return m.uses(ctx, "SELECT group_concat(rowid) FROM prose WHERE prose MATCH ?", near, 0)
}

// quoted writes terms for MATCH, so that none is an operator.
func quoted(terms []string) string {
	var b strings.Builder
	for _, term := range terms {
		b.WriteString(`"` + strings.ReplaceAll(term, `"`, `""`) + `" `)
	}
	return b.String()
}

// uses runs a query for a list of numbers, each a passage's rowid and so many bits for a place in it.
func (m *Matcher) uses(ctx context.Context, query, arg string, bits uint) ([]Use, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var list sql.NullString
	if err := queryRow(ctx, m.q, query, arg).Scan(&list); err != nil {
		return nil, fmt.Errorf("search the index: %w", err)
	}
	uses, within := m.place(list.String, bits)
	err := m.loadDirectories(ctx, within)
	if err == nil {
		uses, err = describe(uses, within)
	}
	if err != nil {
		return nil, fmt.Errorf("search the index: %w", err)
	}
	return uses, nil
}

// place returns the uses in a list, without their Passage, and the spans that
// hold them. Those of sessions that are not searched are left out.
func (m *Matcher) place(list string, bits uint) (uses []Use, within []*span) {
	most := strings.Count(list, ",") + 1
	uses = make([]Use, 0, most)
	places, rest := make([]uint16, 0, most), m.spans
	for i := 0; i < len(list); i++ {
		packed := 0
		for ; i < len(list) && list[i] != ','; i++ {
			packed = 10*packed + int(list[i]-'0')
		}
		id := packed >> bits
		for len(rest) > 0 && rest[0].end() <= id {
			rest = rest[1:]
		}
		if len(rest) == 0 || id < rest[0].first {
			continue
		}
		if len(within) == 0 || within[len(within)-1] != &rest[0] {
			within = append(within, &rest[0])
		}
		if len(uses) == 0 || uses[len(uses)-1].ID != id {
			uses = append(uses, Use{ID: id, Strand: rest[0].strand})
		}
		last := &uses[len(uses)-1]
		places = append(places, uint16(packed-id<<bits))
		last.Places = places[len(places)-len(last.Places)-1:]
	}
	return uses, within
}

func (m *Matcher) loadDirectories(ctx context.Context, spans []*span) error {
	var missing []*span
	var firsts []int
	for _, s := range spans {
		if s.directory == "" {
			missing, firsts = append(missing, s), append(firsts, s.first)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	list, err := json.Marshal(firsts)
	if err != nil {
		return err
	}
	var at int
	var directory string
	return eachRow(ctx, m.q, "SELECT j.key, CAST(s.passages AS TEXT) FROM json_each(?) j CROSS JOIN spans s ON s.first = j.value",
		[]any{string(list)}, []any{&at, &directory}, func() error {
			missing[at].directory = directory
			return nil
		})
}

// describe gives each use its Passage, and drops those that a fork inherited.
func describe(uses []Use, within []*span) ([]Use, error) {
	own, next := 0, 0
	for _, s := range within {
		d, id := decoder{data: s.directory}, s.first-1
		var p Passage
		for ; next < len(uses) && uses[next].ID < s.end(); next++ {
			u := &uses[next]
			u.Passage = d.passage(p, u.ID-id)
			p, id = u.Passage, u.ID
			if u.N < s.strand.inherited {
				continue
			}
			if own < next {
				uses[own] = *u
			}
			own++
		}
		if d.err != nil {
			return nil, d.err
		}
	}
	return uses[:own], nil
}
