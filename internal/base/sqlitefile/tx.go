package sqlitefile

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"slices"
	"strconv"
)

// A Tx is one consistent state of a database. After a query has failed, the
// others find nothing, and the view ends with that error.
type Tx struct {
	ctx context.Context
	tx  *sql.Tx
	err error

	columns map[string][]string // of the tables that were asked about
}

func (c *connection) transact(ctx context.Context, read func(*Tx) error) error {
	// database/sql drops a connection whose context ends, and a copy cannot be
	// opened twice. Rows watches ctx instead.
	tx, err := c.db.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	t := &Tx{ctx: ctx, tx: tx, columns: map[string][]string{}}
	err = read(t)
	return cmp.Or(t.err, err)
}

// A Row holds each column as text, whatever its type. NULL is empty.
type Row []string

// Int returns column i as a number, or zero if it is none.
func (r Row) Int(i int) int64 {
	n, _ := strconv.ParseInt(r[i], 10, 64)
	return n
}

// Rows runs a query. The caller may keep the rows.
func (t *Tx) Rows(query string, args ...any) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		if t.err == nil {
			err := t.each(query, args, yield)
			t.err = cmp.Or(t.err, err) // a query inside the loop may have failed first
		}
	}
}

func (t *Tx) each(query string, args []any, yield func(Row) bool) error {
	rows, err := t.tx.QueryContext(context.WithoutCancel(t.ctx), query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	values, targets := make([]sql.NullString, len(names)), make([]any, len(names))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := cmp.Or(t.ctx.Err(), rows.Scan(targets...)); err != nil {
			return err
		}
		row := make(Row, len(values))
		for i, v := range values {
			row[i] = v.String
		}
		if !yield(row) {
			break
		}
	}
	return rows.Err()
}

// Text returns the first column of a query's first row, or "" if there is none.
func (t *Tx) Text(query string, args ...any) string {
	for row := range t.Rows(query, args...) {
		return row[0]
	}
	return ""
}

// Has reports whether a table exists and has all of these columns.
func (t *Tx) Has(table string, columns ...string) bool {
	have, asked := t.columns[table]
	if !asked {
		for row := range t.Rows("SELECT name FROM pragma_table_info(?)", table) {
			have = append(have, row[0])
		}
		t.columns[table] = have
	}
	return have != nil && !slices.ContainsFunc(columns, func(c string) bool { return !slices.Contains(have, c) })
}

// Empty reports whether the database has no tables yet.
func (t *Tx) Empty() bool { return t.Text("SELECT 1 FROM sqlite_master LIMIT 1") == "" }
