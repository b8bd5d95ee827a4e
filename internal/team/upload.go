package team

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/internal/transfer"
	"github.com/agent-history/agent-history/model"
)

// batchPages is how many pages go in one round trip: a few megabytes.
const batchPages = 64

// An uploader sends sessions, each in a transaction of its own.
type uploader struct {
	*Server
	index    *index.Index
	analyzer terms.Analyzer
	sent     int64
}

// A packedSession is a session as it is sent.
type packedSession struct {
	head     transfer.Head
	pages    []transfer.Page
	digests  [][]byte // of each page, and all else that its row is made from
	headData []byte
	digest   string
}

// pack always masks, whatever the settings say.
func (u *uploader) pack(ctx context.Context, s model.Session) (p packedSession, err error) {
	if p.head, p.pages, err = transfer.Pack(ctx, u.index, s, u.config.Machine, false); err != nil {
		return p, err
	}
	if p.headData, err = json.Marshal(p.head); err != nil {
		return p, err
	}
	whole, total := sha256.New(), 0
	whole.Write(p.headData)
	for i, page := range p.pages {
		data, err := json.Marshal(page)
		if err != nil {
			return p, err
		}
		total += len(data)
		if len(data) > jsonl.MaxLine || total > transfer.MaxSession {
			return p, fmt.Errorf("%w: it is too large", index.ErrUnsound)
		}
		sum := sha256.Sum256(fmt.Append(data, p.head.Threads[page.Thread].Inherited, p.title(i)))
		p.digests = append(p.digests, sum[:])
		whole.Write(sum[:])
	}
	p.digest = hex.EncodeToString(whole.Sum(nil))
	return p, nil
}

// title returns the words under which a page is found besides its own.
func (p *packedSession) title(page int) string {
	if page > 0 {
		return ""
	}
	return p.head.Title + " " + p.head.Branch
}

func (u *uploader) upload(ctx context.Context, s model.Session, revision int64) error {
	p, err := u.pack(ctx, s)
	if err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, u.conn, func(tx pgx.Tx) error {
		id, there, err := u.writeHead(ctx, tx, &p, revision)
		if err != nil {
			return err
		}
		var kept, changed []int
		for i, digest := range p.digests {
			if i < len(there) && bytes.Equal(there[i], digest) {
				kept = append(kept, i)
			} else {
				changed = append(changed, i)
			}
		}
		batch := new(pgx.Batch)
		batch.Queue("DELETE FROM agent_history.pages WHERE project = $1 AND session = $2 AND (number = ANY ($3)) IS NOT TRUE",
			p.head.ProjectKey, id, kept)
		for _, i := range changed {
			if err := u.queuePage(batch, &p, id, i); err != nil {
				return err
			}
			if batch.Len() == batchPages {
				if err := tx.SendBatch(ctx, batch).Close(); err != nil {
					return err
				}
				batch = new(pgx.Batch)
			}
		}
		batch.Queue(`
			UPDATE agent_history.sessions SET (passages, words) =
				(SELECT sum(passages), sum(words) FROM agent_history.pages WHERE project = $1 AND session = $2)
			WHERE project = $1 AND id = $2`, p.head.ProjectKey, id)
		return tx.SendBatch(ctx, batch).Close()
	})
}

// writeHead writes and so locks the session's row, and returns the digests of the
// pages that the server has.
func (u *uploader) writeHead(ctx context.Context, tx pgx.Tx, p *packedSession, revision int64) (id int64, digests [][]byte, _ error) {
	h, head, batch := &p.head, compressor().EncodeAll(p.headData, nil), new(pgx.Batch)
	u.sent += int64(len(head))
	// What a crash of the server loses, the next push sends again.
	batch.Queue("SET LOCAL synchronous_commit = off")
	batch.Queue("DELETE FROM agent_history.sessions WHERE owner = session_user AND project != $1 AND source = $2 AND session_id = $3",
		h.ProjectKey, h.Source, h.ID)
	batch.Queue(`
		INSERT INTO agent_history.sessions (project, source, session_id, machine, installation, revision, digest, started, ended, head)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
		ON CONFLICT (project, owner, source, session_id) DO UPDATE
		SET (machine, installation, revision, digest, started, ended, head) = ($4, $5, $6, $7, $8, $9, $10)
		RETURNING id`,
		h.ProjectKey, h.Source, h.ID, h.Machine, u.config.Installation, revision, p.digest, h.Started, h.Ended, head).
		QueryRow(func(r pgx.Row) error { return r.Scan(&id) })
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return 0, nil, err
	}
	err := tx.QueryRow(ctx, "SELECT array_agg(digest ORDER BY number) FROM agent_history.pages WHERE project = $1 AND session = $2",
		h.ProjectKey, id).Scan(&digests)
	return id, digests, err
}

func (u *uploader) queuePage(batch *pgx.Batch, p *packedSession, session int64, number int) error {
	page, first := &p.pages[number], 0
	data, err := json.Marshal(page) // again, rather than hold a long session twice
	if err != nil {
		return err
	}
	data = compressor().EncodeAll(data, nil)
	u.sent += int64(len(data))
	if len(page.Events) > 0 {
		first = page.Events[0].N
	}
	v := vectorOf(&u.analyzer, page.Events, p.head.Threads[page.Thread].Inherited, p.title(number))
	batch.Queue(`
		INSERT INTO agent_history.pages (project, session, number, digest, thread, first, passages, words, directory, terms, data)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10::text::tsvector, $11)`,
		p.head.ProjectKey, session, number, p.digests[number], page.Thread, first, v.passages, v.words, v.directory, string(v.text), data)
	return nil
}
