package index

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// Vectors are what an embedding model made of a session's messages. The index
// keeps them for a reader, as one value for each session, and does not look
// inside. They can be made again, go with their session, and are not salvaged.

// vectorsPatience outlasts most refreshes. Vectors take too long to make to be dropped for one.
const vectorsPatience = 2 * time.Minute

// Vectors reports whether what [Index.KeepVectors] kept of a session under a model's
// name is current. If the session has changed since, it returns what was kept.
func (ix *Index) Vectors(ctx context.Context, model string, v *Version) (data []byte, current bool, _ error) {
	err := queryRow(ctx, ix.db, `
		SELECT iif(v.revision = s.revision, NULL, v.data), v.revision = s.revision
		FROM sessions s JOIN vectors v ON v.session = s.id WHERE `+isSession+" AND v.model = ?4",
		v.ID, v.Source, v.Owner, model).Scan(&data, &current)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, false, nil
	}
	return data, current, err
}

// KeepVectors stores a session's vectors in place of any others, unless the
// session has changed since it was listed.
func (ix *Index) KeepVectors(ctx context.Context, model string, v *Version, data []byte) error {
	return ix.writeVectors(ctx, "INSERT OR REPLACE INTO vectors (session, revision, model, data) SELECT s.id, ?4, ?5, ?6 FROM sessions s WHERE "+
		isSession+" AND s.revision = ?4", v.ID, v.Source, v.Owner, v.Revision, model, data)
}

// DropVectors deletes all vectors.
func (ix *Index) DropVectors(ctx context.Context) error {
	return ix.writeVectors(ctx, "DELETE FROM vectors")
}

func (ix *Index) writeVectors(ctx context.Context, statement string, args ...any) error {
	lock, err := ix.db.Lock(ctx, vectorsPatience)
	if lock == nil {
		return fmt.Errorf("store vectors: %w", errors.Join(err, errors.New("the index is busy")))
	}
	defer lock.Close()
	return ix.write(ctx, func(w *writer) error {
		w.exec(ctx, statement, args...)
		return nil
	})
}

// Vectors calls visit with those of each doc that has any from a model. They may
// be of an earlier revision. data is good until visit returns.
func (m *Matcher) Vectors(ctx context.Context, model string, visit func(doc int, data []byte)) error {
	var (
		session int
		data    sql.RawBytes
	)
	return eachRow(ctx, m.q, "SELECT session, data FROM vectors WHERE model = ?", []any{model}, []any{&session, &data}, func() error {
		if doc, searched := m.sessions[session]; searched {
			visit(doc, data)
		}
		return nil
	})
}

// MainStrand returns the main thread of a doc, or nil if it has only subagents.
func (m *Matcher) MainStrand(doc int) *Strand {
	for _, s := range m.threads {
		if s.Doc == doc && s.Subagent == "" {
			return s
		}
	}
	return nil
}
