package sessiondb

import (
	"context"
	"errors"
	"strconv"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
	"github.com/agent-history/agent-history/model"
)

// TypicalRow is a guess at the bytes of a message, for progress only.
const TypicalRow = 1 << 10

// The errors of any agent's database.
var (
	ErrSchema = errors.New("it has a schema that this release does not know; a newer agent-history may")
	ErrGone   = errors.New("the session was deleted while it was read")
)

// Digest makes a short stamp of all that describes a state.
func Digest(state string) string { return strconv.FormatUint(model.KeyOf(state), 36) }

// ViewChanged is [sqlitefile.Pool.View] for a listing. It passes over a database that
// has not changed, names a failure to l, and reports whether read ran and succeeded.
// beside is the stamp of whatever else the database's units depend on.
func ViewChanged(
	ctx context.Context, l *adapters.Listing, pool *sqlitefile.Pool, path, beside string, read func(*sqlitefile.Tx) error,
) bool {
	state, err := sqlitefile.Stat(path)
	if err == nil {
		if !l.Changed(path, state.Stamp+beside) {
			return false
		}
		err = pool.View(ctx, path, read)
	}
	if err != nil {
		l.Fail(path, err)
	}
	return err == nil
}
