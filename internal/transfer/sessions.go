package transfer

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
)

const (
	sessionRecord = "session"
	pageRecord    = "page"
)

// writeSessions writes the user's own sessions, one in memory at a time.
func (w *writer) writeSessions(ctx context.Context, opts *ExportOptions) (written int, _ error) {
	filter := index.Filter{Own: true}
	if opts.Project != nil {
		filter.Projects = []string{opts.Project.Key}
	}
	sessions, err := opts.Sessions.Versions(ctx, filter)
	if err != nil {
		return 0, err
	}
	for _, s := range sessions {
		head, pages, err := Pack(ctx, opts.Sessions, s.Session, opts.Machine, opts.Unmasked)
		if errors.Is(err, index.ErrUnsound) {
			opts.Notef("Left out session %.40q: %v.", s.ID, err)
			continue
		}
		if err != nil || w.err != nil {
			return written, err
		}
		if opts.isBackup() {
			head.Placement = s.Placement
		}
		w.write(sessionRecord, head)
		for _, p := range pages {
			w.write(pageRecord, p)
		}
		written++
	}
	return written, nil
}

// A spool holds a stream's sessions, compressed, in a temporary file, until the
// stream is known to be whole. Its zero value is empty.
type spool struct {
	file *os.File
	z    *zstd.Encoder

	own         []bool // for each session, whether it was read on this machine
	pagesToCome int    // the pages of the last session that are still to come
	size        int    // of that session so far
}

func (s *spool) add(dir, kind string, line []byte, isOwn func(machine string) bool) (err error) {
	if kind == sessionRecord {
		var head Head
		if s.pagesToCome != 0 || json.Unmarshal(line, &head) != nil {
			return errors.New("a session is damaged")
		}
		s.own, s.pagesToCome, s.size = append(s.own, isOwn(head.Machine)), head.Pages, 0
	} else {
		s.pagesToCome--
	}
	if s.pagesToCome < 0 {
		return errors.New("a page is of no session")
	}
	s.size += len(line)
	if s.size > MaxSession {
		return fail.New(fail.Refused, "a session is over %d MiB", MaxSession>>20).
			Try("export the other projects one by one, or leave out --sessions")
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp(dir, "import-"); err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // where an open file can be removed, not even a kill leaves it behind
		s.z = compressor(s.file)
	}
	_, err = s.z.Write(line)
	return err
}

func (s *spool) close() {
	if s.file != nil {
		_, _, _ = s.z.Close(), s.file.Close(), os.Remove(s.file.Name()) // nothing in it is needed any more
	}
}

// store imports the sessions, and counts them in done.
func (s *spool) store(ctx context.Context, opts *ImportOptions, backup bool, done *Imported) error {
	if s.file == nil {
		return nil
	}
	im, err := opts.Target.Importer(ctx, backup)
	if err != nil {
		return err
	}
	defer func() {
		done.Added.Sessions, done.MovedSessions = im.Added, im.Moved
		done.SkippedSessions = len(s.own) - im.Added - im.Moved
	}()
	if err := s.z.Close(); err != nil {
		return err
	}
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	content := decompressed(s.file)
	defer content.Close()
	records := json.NewDecoder(bufio.NewReader(content))
	for i, own := range s.own {
		err := importSession(ctx, records, im, own)
		if errors.Is(err, index.ErrUnsound) {
			opts.Notef("Left out session %d of the export: %v.", i+1, err)
		} else if err != nil {
			return err
		}
	}
	return im.Flush(ctx)
}

func importSession(ctx context.Context, records *json.Decoder, im *index.Importer, own bool) error {
	var head Head
	if err := errors.Join(ctx.Err(), records.Decode(&head)); err != nil {
		return err
	}
	pages, sound := make([]Page, head.Pages), true
	for i := range pages {
		sound = records.Decode(&pages[i]) == nil && sound
	}
	if !sound {
		return fmt.Errorf("%w: a page cannot be read", index.ErrUnsound)
	}
	t, err := Unpack(&head, pages)
	if err != nil {
		return err
	}
	if own {
		return Restore(ctx, im, t, head.Placement)
	}
	return im.Add(ctx, t, "")
}
