package team

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/transfer"
	"github.com/agent-history/agent-history/model"
)

var compressor = sync.OnceValue(func() *zstd.Encoder {
	z, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	if err != nil {
		panic(err) // the options are constant
	}
	return z
})

var decompressor = sync.OnceValue(func() *zstd.Decoder {
	z, err := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(jsonl.MaxLine)) // as much as a line of an export
	if err != nil {
		panic(err) // the options are constant
	}
	return z
})

// decode reads a head or a page, and returns the size of its JSON.
func decode(data []byte, record any) (size int, _ error) {
	raw, err := decompressor().DecodeAll(data, nil)
	if err != nil || json.Unmarshal(raw, record) != nil {
		return 0, fmt.Errorf("%w: a record cannot be read", index.ErrUnsound)
	}
	return len(raw), nil
}

// An identity names a session, in the local index as on the server.
type identity struct {
	source    model.Source
	id, owner string
}

func identityOf(s *model.Session) identity { return identity{s.Source, s.ID, s.Owner} }

// sent returns the identity under which this machine pushes a session.
func (c *Config) sent(s *model.Session) identity {
	return identity{s.Source, transfer.SentID(s, c.Machine), s.Owner}
}

// A row is what every query of sessions starts with: see rowColumns.
type row struct {
	ID                       int64
	Project, Owner           string
	Source                   model.Source
	SessionID, Machine, Hash string
	Installation             string
}

const rowColumns = "id, project, owner, source, session_id, machine, digest, installation"

// stamp changes whenever a mirror of the row must.
func (r *row) stamp() string { return r.Hash + " " + r.Project }

// describe overwrites what a head says of itself with what the server enforces.
func (s *Server) describe(session *model.Session, r *row) {
	session.ID, session.Source, session.Owner, session.Machine = r.SessionID, r.Source, s.owner(r.Owner), r.Machine
	session.ProjectKey, session.Project = r.Project, project.NameOf(r.Project)
}

func (s *Server) session(r *row) (session model.Session) {
	s.describe(&session, r)
	return session
}

// download imports a session, unless the importer does not want it. The error
// may be [index.ErrUnsound].
func (s *Server) download(ctx context.Context, r *row, im *index.Importer) error {
	// One snapshot, or a push in between would pair a head with other pages.
	if _, err := s.conn.Exec(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"); err != nil {
		return err
	}
	head, pages, err := s.records(ctx, r, im)
	_, _ = s.conn.Exec(ctx, "ROLLBACK") // if the connection is lost, the next query says so
	if err != nil || head == nil {
		return err
	}
	t, err := transfer.Unpack(head, pages)
	if err != nil {
		return err
	}
	if s.isFromHere(r) {
		return transfer.Restore(ctx, im, t, index.Placement{})
	}
	return im.Add(ctx, t, r.stamp())
}

func (s *Server) records(ctx context.Context, r *row, im *index.Importer) (head *transfer.Head, pages []transfer.Page, _ error) {
	var data []byte
	where := []any{r.Project, r.ID}
	err := s.each(ctx, "SELECT digest, head FROM agent_history.sessions WHERE project = $1 AND id = $2",
		where, []any{&r.Hash, &data}, func() error {
			head = new(transfer.Head)
			_, err := decode(data, head)
			return err
		})
	if err != nil || head == nil {
		return nil, nil, err
	}
	s.describe(&head.Session, r)
	if wanted, err := im.Wants(ctx, &head.Session); err != nil || !wanted && !s.isFromHere(r) {
		return nil, nil, err
	}
	total := 0
	err = s.each(ctx, "SELECT data FROM agent_history.pages WHERE project = $1 AND session = $2 ORDER BY number",
		where, []any{&data}, func() error {
			var page transfer.Page
			size, err := decode(data, &page)
			total += size
			if total > transfer.MaxSession {
				return fmt.Errorf("%w: it is over %d MiB", index.ErrUnsound, transfer.MaxSession>>20)
			}
			pages = append(pages, page)
			return err
		})
	return head, pages, err
}
