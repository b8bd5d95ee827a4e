package index

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
)

// A querier is the database, or a transaction on it.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// uncancelled spares the driver the goroutine that it starts for every row if a
// context can be cancelled (BenchmarkUncancelledQuery). Our statements are short,
// and their callers look at the context.
func uncancelled(ctx context.Context) context.Context { return context.WithoutCancel(ctx) }

func queryRow(ctx context.Context, q querier, query string, args ...any) *sql.Row {
	return q.QueryRowContext(uncancelled(ctx), query, args...)
}

// eachRow scans each row of a query into dest, and then calls visit.
func eachRow(ctx context.Context, q querier, query string, args, dest []any, visit func() error) error {
	rows, err := q.QueryContext(uncancelled(ctx), query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for i, d := range dest {
		switch d := d.(type) {
		case *int:
			dest[i] = (*quickInt)(d)
		case *[]byte:
			dest[i] = (*quickBytes)(d)
		}
	}
	for rows.Next() {
		if err := errors.Join(ctx.Err(), rows.Scan(dest...)); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// A quickInt is scanned without the detour through text that database/sql takes for an int.
type quickInt int

func (n *quickInt) Scan(value any) error {
	number, ok := value.(int64)
	if *n = quickInt(number); !ok {
		return fmt.Errorf("a %T is no whole number", value)
	}
	return nil
}

// A quickBytes keeps the copy that the driver makes of each value, which database/sql would copy again.
type quickBytes []byte

func (b *quickBytes) Scan(value any) error {
	switch value := value.(type) {
	case []byte:
		*b = value
	case string:
		*b = []byte(value)
	case nil:
		*b = nil
	default:
		return fmt.Errorf("a %T is no text or blob", value)
	}
	return nil
}

// column returns the only column of a query.
func column[T any](ctx context.Context, q querier, query string, args ...any) ([]T, error) {
	var all []T
	var one T
	err := eachRow(ctx, q, query, args, []any{&one}, func() error {
		all = append(all, one)
		return nil
	})
	return all, err
}

// view calls read with the store as it is at one moment. A [sql.Tx] would start a
// goroutine for each query, which costs more than most of ours do.
func (ix *Index) view(ctx context.Context, read func(q querier) error) error {
	ctx = uncancelled(ctx)
	conn, err := ix.db.Conn(ctx)
	if err != nil {
		return fmt.Errorf("read the index: %w", err)
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, "BEGIN"); err != nil {
		return fmt.Errorf("read the index: %w", err)
	}
	defer func() { _, _ = conn.ExecContext(ctx, "ROLLBACK") }() // SQLite may have done so already
	return read(conn)
}

// Names in the marks table.
const (
	markBuilt    = "built"    // a refresh has read every unit
	markUnlinked = "unlinked" // folders were learned since linkFolders last ran
	markUnmerged = "unmerged" // much of the full text was deleted, see merge.go
	markLost     = "lost"     // see [Index.WasLost]
	markResidue  = "residue"  // forgotten text may remain in free pages
	markRemasked = "remasked" // likewise, secrets that were masked only after they had been stored
)

func marked(ctx context.Context, q querier, name string) (bool, error) {
	var found bool
	err := queryRow(ctx, q, "SELECT EXISTS (SELECT 1 FROM marks WHERE name = ?)", name).Scan(&found)
	return found, err
}

// afterPrefix, appended in SQL to a prefix, sorts after every text that starts with
// it: it is the last code point. Unlike LIKE, such a range can use an index.
const afterPrefix = " || char(1114111)"

// millis is how times are stored. The zero time is 0.
func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func fromMillis(ms int64) time.Time {
	if ms == 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}

// fields takes apart what group_concat put together. One string for all rows is
// quicker than a call into C for each value (BenchmarkRowsAsOneString).
type fields struct{ rest string }

// separator is char(31) in SQL. No stored text has control characters.
const separator = '\x1f'

func (f *fields) next() string {
	var field string
	field, f.rest, _ = strings.Cut(f.rest, string(separator))
	return field
}

// int reads a number that is not negative, in half the time of strconv
// (BenchmarkFieldsInt). Every command reads thousands.
func (f *fields) int() (n int) {
	i := 0
	for ; i < len(f.rest) && f.rest[i]-'0' <= 9; i++ {
		n = 10*n + int(f.rest[i]-'0')
	}
	if i < len(f.rest) && f.rest[i] == separator {
		f.rest = f.rest[i+1:]
	} else {
		f.rest = f.rest[i:]
		f.next()
	}
	return n
}
