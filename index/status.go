package index

import (
	"context"
	"fmt"

	"github.com/agent-history/agent-history/model"
)

// Built reports whether a refresh has ever read everything.
func (ix *Index) Built(ctx context.Context) (bool, error) {
	return marked(ctx, ix.db, markBuilt)
}

// A Status says what the index holds of one source, and what it left out.
type Status struct {
	Sessions int
	Archived int // of those, the ones that the agent no longer has
	Excluded int // transcripts that were left unread for their project
	// Skipped has a line for each reason why records were left out.
	Skipped []string
}

// Sources returns the sources of which the index has any session or transcript.
func (ix *Index) Sources(ctx context.Context) ([]model.Source, error) {
	return column[model.Source](ctx, ix.db, "SELECT DISTINCT source FROM sessions UNION SELECT DISTINCT source FROM units")
}

// Status describes one source.
func (ix *Index) Status(ctx context.Context, source model.Source) (Status, error) {
	var s Status
	err := queryRow(ctx, ix.db, `
		SELECT count(*), coalesce(sum(archived), 0),
			(SELECT count(*) FROM units WHERE source = ?1 AND excluded != '' AND NOT gone)
		FROM sessions WHERE source = ?1 AND machine = ''`, source).Scan(&s.Sessions, &s.Archived, &s.Excluded)
	if err != nil {
		return s, fmt.Errorf("count %s sessions: %w", source, err)
	}
	var reason, path string
	var records, files int
	err = eachRow(ctx, ix.db, `
		SELECT j.key, sum(j.value), count(DISTINCT u.path), min(u.path)
		FROM readings r CROSS JOIN units u ON u.id = r.unit, json_each(r.skipped) j
		WHERE r.skipped IS NOT NULL AND u.source = ? AND NOT u.gone GROUP BY 1 ORDER BY 2 DESC, 1`,
		[]any{source}, []any{&reason, &records, &files, &path}, func() error {
			if files > 1 {
				path = fmt.Sprintf("%d files, such as %s", files, path)
			}
			s.Skipped = append(s.Skipped, fmt.Sprintf("skipped %d (%s) in %s", records, reason, path))
			return nil
		})
	if err != nil {
		return s, fmt.Errorf("count skipped %s records: %w", source, err)
	}
	return s, nil
}
