package migrate

import (
	"context"
	"database/sql"
	"fmt"
)

// SQLite is a [Database] that keeps its format in user_version.
type SQLite struct{ DB *sql.DB }

// Update implements [Database].
func (s SQLite) Update(ctx context.Context, change func(*sql.Conn) error) error {
	conn, err := s.DB.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, "BEGIN IMMEDIATE"); err != nil {
		return err
	}
	if err = change(conn); err == nil {
		_, err = conn.ExecContext(ctx, "COMMIT")
	}
	if err != nil {
		_, _ = conn.ExecContext(context.WithoutCancel(ctx), "ROLLBACK") // SQLite may have done so already
	}
	return err
}

// Exec implements [Database].
func (SQLite) Exec(ctx context.Context, tx *sql.Conn, script string) error {
	_, err := tx.ExecContext(ctx, script)
	return err
}

// Format implements [Database].
func (SQLite) Format(ctx context.Context, tx *sql.Conn) (int, error) { return UserVersion(ctx, tx) }

// SetFormat implements [Database].
func (s SQLite) SetFormat(ctx context.Context, tx *sql.Conn, format int) error {
	return s.Exec(ctx, tx, fmt.Sprintf("PRAGMA user_version = %d", format))
}

// A Querier is a SQLite database, or a connection or a transaction on one.
type Querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// UserVersion returns the format of a SQLite database.
func UserVersion(ctx context.Context, q Querier) (format int, err error) {
	err = q.QueryRowContext(context.WithoutCancel(ctx), "PRAGMA user_version").Scan(&format)
	return format, err
}
