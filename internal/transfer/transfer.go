package transfer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
)

// Counts say how much of each kind was carried.
type Counts struct {
	Handoffs    int `json:"handoffs"`
	Checkpoints int `json:"checkpoints"`
	Autosaves   int `json:"autosaves"`
	Notes       int `json:"notes"`
	NoteChanges int `json:"note_changes"`
	Sessions    int `json:"sessions"`
}

func count(entries []memory.Entry) Counts {
	n := map[memory.Kind]int{}
	for _, e := range entries {
		n[e.Kind()]++
	}
	return Counts{n[memory.KindHandoff], n[memory.KindCheckpoint], n[memory.KindAutosave], n[memory.KindNote], n[memory.KindChange], 0}
}

// ExportOptions say what to export.
type ExportOptions struct {
	Project *project.Project // nil for every project, and the global notes
	Now     time.Time

	// Sessions, if set, is the index whose sessions go too, as from Machine.
	Sessions *index.Index
	Machine  string
	Unmasked bool
	Notef    func(format string, args ...any) // is told of sessions that are left out
}

// Export writes the user's own entries to w, oldest first, and then the sessions.
func Export(ctx context.Context, w io.Writer, store *memory.Store, opts ExportOptions) (Counts, error) {
	entries, err := store.Entries(ctx, opts.Project)
	if err != nil {
		return Counts{}, err
	}
	h := header{Exported: opts.Now.UTC().Truncate(time.Second)}
	if opts.Project != nil {
		h.ProjectKey = opts.Project.Key
	}
	finish := func() error { return nil }
	if opts.Sessions != nil {
		z := compressor(w)
		w, finish = z, z.Close
	}
	out := newWriter(w, h)
	for _, e := range entries {
		store.Mask(e)
		out.write(string(e.Kind()), e)
	}
	counts := count(entries)
	if opts.Sessions != nil {
		if counts.Sessions, err = out.writeSessions(ctx, &opts); err != nil {
			return counts, errors.Join(err, finish())
		}
	}
	return counts, cmp.Or(out.close(), finish())
}

// ImportOptions say how to import.
type ImportOptions struct {
	Into   *project.Project // files the export's one project under this one instead
	DryRun bool

	// Sessions is called if the stream has any, for an importer that agrees with
	// Into and DryRun. Until then they wait in a file in Scratch.
	Sessions func(context.Context) (*index.Importer, error)
	Scratch  string
	Notef    func(format string, args ...any) // is told of sessions that are left out
}

// Imported says what an import added, or in a dry run would add.
type Imported struct {
	Added   Counts `json:"added"`
	Skipped int    `json:"skipped"` // records that the store already had
	// SkippedSessions were here already, or are forgotten, excluded or damaged.
	SkippedSessions int  `json:"skipped_sessions"`
	DryRun          bool `json:"dry_run"`
}

// Import adds what r holds and the stores lack. It checks the whole stream first,
// and stores nothing of one that is damaged or cut short.
func Import(ctx context.Context, r io.Reader, store *memory.Store, opts ImportOptions) (Imported, error) {
	var entries []memory.Entry
	var source string // the key of the project that is being moved
	var sessions spool
	defer sessions.close()
	r, release := interruptible(ctx, r)
	defer release()
	err := read(r, func(h header, kind string, line []byte) error {
		if opts.Sessions != nil && (kind == sessionRecord || kind == pageRecord) {
			if opts.Into != nil && h.ProjectKey == "" {
				return severalProjects()
			}
			return sessions.add(opts.Scratch, kind, line)
		}
		e, err := memory.Decode(memory.Kind(kind), line)
		if err != nil {
			return err
		}
		if err := store.Admit(e); err != nil {
			return err
		}
		entries = append(entries, e)
		if opts.Into == nil || e.Head().ProjectKey == "" {
			return nil
		}
		key := cmp.Or(h.ProjectKey, e.Head().ProjectKey)
		if source = cmp.Or(source, key); source != key {
			return severalProjects()
		}
		memory.Move(e, source, *opts.Into)
		return nil
	})
	if err == nil && sessions.owed != 0 {
		err = fail.New(fail.Refused, "the last session lacks pages").Try("nothing was imported; export it again")
	}
	if err != nil {
		return Imported{}, err
	}
	add := store.Merge
	if opts.DryRun {
		add = store.Missing
	}
	added, err := add(ctx, entries)
	done := Imported{Added: count(added), Skipped: len(entries) - len(added), DryRun: opts.DryRun}
	if err == nil {
		done.Added.Sessions, err = sessions.store(ctx, &opts)
		done.SkippedSessions = sessions.sessions - done.Added.Sessions
	}
	return done, err
}

func severalProjects() error {
	return fail.New(fail.Refused, "the export holds several projects, and cannot go into one").
		Try("export that project alone, or leave out --path")
}

// interruptible returns r as a reader that fails when ctx ends, even while it
// waits for a pipe or a terminal.
func interruptible(ctx context.Context, r io.Reader) (_ io.Reader, release func()) {
	out, in := io.Pipe()
	go func() {
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	stop := context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	return out, func() { stop(); out.Close() }
}
