package index

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/model"
)

// A storedUnit is a row of units.
type storedUnit struct {
	id          int64
	path, stamp string
	version     int
	gone        bool
	excluded    string
	listed      bool // the survey has come across it
}

// unitBatch is how many rows of units are read at a time. SQLite uses the same
// memory for each batch, and fresh memory is most of what reading them costs.
const unitBatch = 256

// loadUnits gives each survey the stored units of its source.
func loadUnits(ctx context.Context, q querier, surveys []*survey) error {
	bySource := make(map[model.Source][]*survey)
	for _, s := range surveys {
		s.stored = make(map[string]*storedUnit, len(s.listing.Units))
		bySource[s.adapter.Source()] = append(bySource[s.adapter.Source()], s)
	}
	sources, err := json.Marshal(slices.Collect(maps.Keys(bySource)))
	if err != nil {
		return err
	}
	for last, rows := int64(0), unitBatch; rows == unitBatch; {
		// char(31) parts the values of a row and char(30) the rows, see fields.
		var packed string
		if err := queryRow(ctx, q, `
			SELECT count(*), coalesce(max(id), 0), coalesce(group_concat(line, char(30)), '') FROM (
				SELECT id, concat_ws(char(31), source, id, version, gone, stamp, excluded, key, path) AS line
				FROM units WHERE id > ? AND +source IN (SELECT value FROM json_each(?)) ORDER BY id LIMIT +?)`,
			last, string(sources), unitBatch).Scan(&rows, &last, &packed); err != nil {
			return err
		}
		batch := make([]storedUnit, 0, rows)
		for row := range strings.SplitSeq(packed, "\x1e") {
			f := fields{rest: row}
			source := model.Source(f.next())
			u := storedUnit{id: int64(f.int()), version: f.int(), gone: f.int() != 0, stamp: f.next(), excluded: f.next()}
			key := f.next()
			u.path = f.rest
			for _, s := range bySource[source] {
				batch = append(batch, u)
				s.stored[key] = &batch[len(batch)-1]
			}
		}
	}
	return ctx.Err()
}
