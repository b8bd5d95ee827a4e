// Package sqlitefile reads a SQLite database that belongs to another program,
// and leaves no byte changed and no file behind.
//
// No one way of opening does that. In write-ahead mode, a plain read-only
// connection creates "-wal" and "-shm" files, and an immutable one misses the
// rows that are still in the log. So the files decide:
//
//	beside the database   its owner                  we open it
//	-wal and -shm         runs, or was killed        in place, with -shm read-only
//	nothing               closed it cleanly          as immutable
//	-wal alone            is gone, or hides its map  as a private copy
//	(not write-ahead)     any                        read-only
//
// An immutable connection takes no lock and neither does copying. After either,
// the files are looked at again, and if they have changed the work is redone.
//
// The package also creates, opens, migrates and locks our own databases: see [Own].
package sqlitefile

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/mattn/go-sqlite3"
)

const (
	// lockWait outlasts a commit, and is short enough for a hook.
	lockWait = 250 * time.Millisecond
	// attempts is how often a database that changes under a reading is tried.
	attempts = 3
	// A connection in place keeps the owner from tidying its log as it exits, so
	// it is soon given up. A copy is in nobody's way, and dear to make again.
	keepInPlace, keepCopy = time.Second, time.Minute
)

var (
	errChanging = errors.New("the database keeps changing; it will be tried again")
	errLocked   = errors.New("the database is locked by its owner; it will be tried again")
)

// View calls read with one consistent state of the database at path, and
// returns the first error of read or of its queries. read may be called again
// from the start, so it must only gather what it finds.
func View(ctx context.Context, path string, read func(*Tx) error) error {
	var d database
	defer d.close()
	return d.view(ctx, path, read)
}

// A Pool serves many views of a few databases. It keeps a connection while the
// files are unchanged and views keep coming, since opening one can mean
// replaying a log or making a copy. Its zero value is ready, and it needs no
// closing.
type Pool struct {
	databases sync.Map // *database, by path
}

// View is like the function [View]. Views of one database take turns.
func (p *Pool) View(ctx context.Context, path string, read func(*Tx) error) error {
	entry, _ := p.databases.LoadOrStore(path, new(database))
	d := entry.(*database)
	d.mu.Lock()
	defer d.mu.Unlock()
	defer d.closeWhenIdle()
	return d.view(ctx, path, read)
}

// A database has at most one connection. That also matters for locking: a
// process that closes any descriptor of a file loses all its locks on it.
type database struct {
	mu     sync.Mutex
	conn   *connection
	idle   *time.Timer
	locked bool // the last view waited in vain, so the next one will not wait
}

func (d *database) view(ctx context.Context, path string, read func(*Tx) error) error {
	for range attempts {
		if err := ctx.Err(); err != nil {
			return err
		}
		before, err := Stat(path)
		if err != nil {
			return err
		}
		if err = d.connect(before); err == nil {
			err = d.conn.transact(ctx, read)
		}
		if err == nil && d.conn.mode != immutable {
			d.locked = false
			return nil
		}
		if d.conn != nil && d.conn.mode == shared {
			d.close() // its owner may have gone since
		}
		d.locked = isLocked(err)
		if d.locked {
			return errLocked
		}
		if before.current() {
			return err
		}
	}
	return errChanging
}

func (d *database) connect(s State) (err error) {
	if d.conn != nil && d.conn.state == s {
		return nil
	}
	d.close()
	wait := lockWait
	if d.locked {
		wait = 0
	}
	d.conn, err = open(s, wait)
	return err
}

func (d *database) close() {
	if d.conn != nil {
		d.conn.close()
		d.conn = nil
	}
}

func (d *database) closeWhenIdle() {
	if d.idle != nil {
		d.idle.Stop()
	}
	if d.conn == nil {
		return
	}
	keep := keepInPlace
	if d.conn.mode == private {
		keep = keepCopy
	}
	d.idle = time.AfterFunc(keep, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.close()
	})
}

func isLocked(err error) bool {
	cause, ok := errors.AsType[sqlite3.Error](err)
	return ok && cause.Code == sqlite3.ErrBusy
}
