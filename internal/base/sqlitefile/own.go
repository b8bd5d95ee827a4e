package sqlitefile

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"os"

	"github.com/mattn/go-sqlite3"
)

// OpenOwn opens a database of ours for writing, or for as long as it is [Frozen],
// for reading. address is its URI with options, but without a mode.
func OpenOwn(path, address string) *sql.DB { return sql.OpenDB(ownConnector{path, address}) }

type ownConnector struct{ path, address string }

func (ownConnector) Driver() driver.Driver { return new(sqlite3.SQLiteDriver) }

func (c ownConnector) Connect(ctx context.Context) (driver.Conn, error) {
	info, statErr := os.Stat(c.path)
	conn, err := c.open(ctx, "mode=rw")
	if err == nil && statErr == nil && Protected(info) {
		return frozenConn{conn}, nil
	}
	if err == nil {
		return conn, nil
	}
	if !Frozen(c.path, err) {
		return nil, err
	}
	if conn, err = c.open(ctx, "immutable=1"); err != nil {
		return nil, err
	}
	return frozenConn{conn}, nil
}

// open also reads, since only that makes SQLite look for its side files.
func (c ownConnector) open(ctx context.Context, mode string) (*sqlite3.SQLiteConn, error) {
	opened, err := c.Driver().Open(c.address + "&" + mode)
	if err != nil {
		return nil, err
	}
	conn := opened.(*sqlite3.SQLiteConn)
	if _, err := conn.ExecContext(context.WithoutCancel(ctx), "PRAGMA schema_version", nil); err != nil {
		_ = conn.Close() // it has done nothing
		return nil, err
	}
	return conn, nil
}

// A frozenConn cannot write, and may not see what others write, so it is never used
// a second time: the next connection may find the disk writable again.
type frozenConn struct{ *sqlite3.SQLiteConn }

// IsValid implements [driver.Validator].
func (frozenConn) IsValid() bool { return false }
