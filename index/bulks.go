package index

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
)

// A Bulk is a block of tool inputs or outputs.
type Bulk struct {
	ID int
	*Strand
	Input bool // it holds edits and arguments, not outputs
}

// Bulks returns the blocks that hold all the terms, by ID.
func (m *Matcher) Bulks(ctx context.Context, terms ...string) ([]Bulk, error) {
	f, err := m.concat(ctx, "rowid", "bulk WHERE bulk MATCH ?", quoted(terms))
	var ids []int
	for f.rest != "" {
		ids = append(ids, f.int())
	}
	if err == nil {
		err = m.loadBulks(ctx, ids)
	}
	if err != nil {
		return nil, fmt.Errorf("search the index: %w", err)
	}
	found := make([]Bulk, 0, len(ids))
	for _, id := range ids {
		if b := m.bulks[id]; b.Strand != nil {
			found = append(found, b)
		}
	}
	return found, nil
}

// loadBulks looks up the blocks that are not known yet. One that is not to be
// searched gets no Strand.
func (m *Matcher) loadBulks(ctx context.Context, ids []int) error {
	missing := slices.DeleteFunc(slices.Clone(ids), func(id int) bool { return m.bulks[id].ID != 0 })
	if len(missing) == 0 {
		return nil
	}
	if len(m.bulks) == 0 {
		m.bulks = make(map[int]Bulk, len(missing))
	}
	list, err := json.Marshal(missing)
	if err != nil {
		return err
	}
	from, args := "json_each(?) j CROSS JOIN blocks b INDEXED BY bulk_blocks ON b.id = j.value WHERE", []any{string(list)}
	// Where an eighth of all blocks are wanted, the next term will want most of the others.
	if first, last := missing[0], missing[len(missing)-1]; 8*len(missing) > last-first {
		from, args = "blocks b INDEXED BY bulk_blocks WHERE b.id BETWEEN ? AND ? AND", []any{first, last}
	}
	f, err := m.concat(ctx, "concat_ws(char(31), b.id, b.thread, b.lane, b.last)", from+" b.lane >= "+strconv.Itoa(int(inputLane)), args...)
	for f.rest != "" {
		b, last := Bulk{ID: f.int(), Strand: m.threads[f.int()], Input: lane(f.int()) == inputLane}, f.int()
		if b.Strand != nil && last < b.inherited {
			b.Strand = nil
		}
		m.bulks[b.ID] = b
	}
	return err
}

// Texts calls visit with each text of a block, and the number of its event.
func (m *Matcher) Texts(ctx context.Context, b Bulk, visit func(n int, text string)) error {
	var data []byte
	if err := queryRow(ctx, m.q, "SELECT data FROM blocks WHERE id = ?", b.ID).Scan(&data); err != nil {
		return fmt.Errorf("read a block: %w", err)
	}
	records, err := unpack(data)
	if err != nil {
		return err
	}
	d := decoder{data: records}
	for d.more() {
		if p := d.piece(); !p.echo && p.n >= b.inherited {
			visit(p.n, p.text)
		}
	}
	return d.err
}
