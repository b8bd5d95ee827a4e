package sqlitefile

import (
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io/fs"
	"os"
	"sync/atomic"

	"github.com/mattn/go-sqlite3"

	"github.com/agent-history/agent-history/internal/base/migrate"
)

// A connector makes the connections of an [Own].
type connector struct {
	path   string
	schema Schema
	copy   atomic.Pointer[memoryCopy] // if set, it is read in place of the file
}

// Driver implements [driver.Connector].
func (*connector) Driver() driver.Driver { return new(sqlite3.SQLiteDriver) }

// Connect implements [driver.Connector].
func (c *connector) Connect(ctx context.Context) (driver.Conn, error) {
	if m := c.copy.Load(); m != nil {
		return c.open(ctx, m.uri+"&_query_only=1", nil)
	}
	file, err := os.Stat(c.path)
	if err != nil {
		return nil, err
	}
	if isProtected(file) {
		file = nil
	}
	conn, err := c.openFile(ctx, "mode=rw", file)
	if readsAsImmutable(c.path, err) {
		return c.openFile(ctx, "immutable=1", nil)
	}
	return conn, err
}

func (c *connector) openFile(ctx context.Context, mode string, writable fs.FileInfo) (driver.Conn, error) {
	uri, err := fileURI(c.path, mode+"&"+c.schema.Options)
	if err != nil {
		return nil, err
	}
	return c.open(ctx, uri, writable)
}

// open also reads, since only that makes SQLite look for its side files.
func (c *connector) open(ctx context.Context, uri string, writable fs.FileInfo) (driver.Conn, error) {
	opened, err := c.Driver().Open(uri)
	if err != nil {
		return nil, err
	}
	conn := &ownConn{opened.(*sqlite3.SQLiteConn), c, writable}
	if _, err := conn.ExecContext(context.WithoutCancel(ctx), "PRAGMA schema_version;"+c.schema.Setup, nil); err != nil {
		_ = conn.Close() // it has done nothing
		return nil, err
	}
	return conn, nil
}

type ownConn struct {
	*sqlite3.SQLiteConn
	connector *connector
	// writable is the file that it has open. It is nil if the connection cannot
	// write, and then it may not see what others write either.
	writable fs.FileInfo
}

// IsValid implements [driver.Validator]. A connection that cannot write is not
// used a second time, since the next one may find the disk writable again.
func (c *ownConn) IsValid() bool { return c.writable != nil }

// ResetSession implements [driver.SessionResetter]. It ends a connection whose file
// another one has replaced.
func (c *ownConn) ResetSession(context.Context) error {
	file, err := os.Stat(c.connector.path)
	replaced := err == nil && !os.SameFile(file, c.writable)
	if replaced || c.connector.copy.Load() != nil {
		return driver.ErrBadConn
	}
	return nil
}

// A memoryCopy is a migrated copy of a file that cannot be written. It is not on
// disk, so that no text leaves the data folder.
type memoryCopy struct {
	uri      string
	original State
	holder   *sql.DB // the copy lasts as long as a connection to it
}

func (c *connector) makeCopy(ctx context.Context, from *sql.DB) (err error) {
	m := &memoryCopy{uri: "file:/" + rand.Text() + "?vfs=memdb"}
	if m.original, err = Stat(c.path); err != nil {
		return err
	}
	if m.holder, err = sql.Open("sqlite3", m.uri); err != nil {
		return err
	}
	if err = m.holder.PingContext(ctx); err == nil {
		_, err = from.ExecContext(ctx, "VACUUM INTO ?", m.uri)
	}
	if err == nil {
		err = c.schema.Plan.Run(ctx, c.path, migrate.SQLite{DB: m.holder})
	}
	if err != nil || !c.copy.CompareAndSwap(nil, m) {
		return errors.Join(err, m.holder.Close())
	}
	return nil
}

func (c *connector) copyIsCurrent() bool {
	m := c.copy.Load()
	return m != nil && m.original.current()
}

func (c *connector) dropCopy() {
	if m := c.copy.Swap(nil); m != nil {
		_ = m.holder.Close() // it holds nothing that the file does not
	}
}
