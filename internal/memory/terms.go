package memory

import (
	"context"
	"database/sql"
	"strings"

	"github.com/agent-history/agent-history/internal/text/terms"
)

// The table entry_terms finds entries by their terms. It is derived: each write
// adds the entries after the last one that it has, and a search takes those as
// matches, so it may be emptied at any time.
const lacksTerms = `entry.rowid > coalesce((SELECT rowid FROM entry_terms ORDER BY rowid DESC LIMIT 1), 0)`

func dropTerms(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, "INSERT INTO entry_terms (entry_terms) VALUES ('delete-all')")
	return err
}

// addTerms brings entry_terms up to date.
func addTerms(ctx context.Context, tx *sql.Tx) error {
	rows, err := tx.QueryContext(ctx, `
		SELECT rowid, concat_ws(' ', data ->> 'summary', data ->> 'next_actions', data ->> 'stack',
			data ->> 'note', data ->> 'text', data ->> 'task', data ->> 'file')
		FROM entry NOT INDEXED WHERE `+lacksTerms+` AND kind IN (?, ?, ?) ORDER BY rowid`, KindHandoff, KindCheckpoint, KindNote)
	if err != nil {
		return err
	}
	defer rows.Close()
	var analyzer terms.Analyzer
	for rows.Next() {
		var rowid int64
		var text string
		if err := rows.Scan(&rowid, &text); err != nil {
			return err
		}
		set := string(analyzer.AppendSet(nil, []string{text}))
		if _, err := tx.ExecContext(ctx, "INSERT INTO entry_terms (rowid, terms) VALUES (?, ?)", rowid, set); err != nil {
			return err
		}
	}
	return rows.Err()
}

// matching returns a filter for the entries of f that best match the words, at
// most limit of them, and those that entry_terms lacks.
func matching(f filter, words []queryWord, limit int) filter {
	var alternatives []string
	for _, w := range words {
		alternatives = append(alternatives, `"`+w[0]+`"`)
		if len(w) > 1 {
			alternatives = append(alternatives, `("`+strings.Join(w[1:], `" AND "`)+`")`)
		}
	}
	best := filter{sql: "entry_terms MATCH ?", args: []any{strings.Join(alternatives, " OR ")}}.and(f.sql, f.args...)
	return filter{
		sql: `rowid IN (SELECT * FROM (SELECT entry.rowid FROM entry_terms CROSS JOIN entry ON entry.rowid = entry_terms.rowid
				WHERE ` + best.sql + ` ORDER BY round(entry_terms.rank, 1), entry.rowid DESC LIMIT ?)
			UNION ALL SELECT rowid FROM entry NOT INDEXED WHERE ` + lacksTerms + ` AND ` + f.sql + `)`,
		args: append(append(best.args, limit), f.args...),
	}
}
