package index

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-sqlite3"

	"github.com/agent-history/agent-history/internal/base/salvage"
)

// IsDamage reports whether an error of this package comes from a damaged index,
// which [Salvage] can replace.
func IsDamage(err error) bool {
	cause, ok := errors.AsType[sqlite3.Error](err)
	switch {
	case errors.Is(err, errCorrupt):
		return true
	case ok && cause.Code == sqlite3.ErrError:
		// SQLite has no code of its own for a stored value that an extension cannot read.
		return cause.Error() == "malformed JSON" || strings.HasPrefix(cause.Error(), "invalid fts5 file format")
	}
	return ok && (cause.Code == sqlite3.ErrCorrupt || cause.Code == sqlite3.ErrNotADB)
}

// Salvaged says what became of a damaged index.
type Salvaged struct {
	Aside    string // where the damaged file now is; empty if it was not damaged
	Sessions int    // that were carried over, whole or in part
}

// Salvage replaces the index at path, if it is damaged, with a new one that
// holds all that can still be read of it. The damaged file is set aside under a
// name made from now, and never deleted. The sessions count as archived until a
// refresh finds their transcripts again, and an open [Index] moves to the new
// file by itself.
func Salvage(ctx context.Context, path string, now time.Time) (done Salvaged, _ error) {
	old, err := locateIndex(ctx, path)
	if err != nil {
		return done, err
	}
	done.Aside, err = salvage.Run(ctx, old.path, schema(), now, salvage.Job{
		Damaged: func() (bool, error) {
			faults, err := old.Check(ctx)
			return len(faults) > 0, errors.Join(err, old.Close())
		},
		Copy: func(db *sql.DB, path string) (err error) {
			done.Sessions, err = carryOver(ctx, &damagedIndex{db: db, path: old.path}, path)
			return err
		},
	})
	if err := errors.Join(err, old.Close()); err != nil {
		return Salvaged{}, err
	}
	return done, nil
}

// carryOver builds a new index at path from a damaged one, and counts its sessions.
func carryOver(ctx context.Context, from *damagedIndex, path string) (sessions int, err error) {
	to, err := Open(ctx, path)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, to.Close()) }()
	from.findSessions(ctx)
	err = to.write(ctx, func(w *writer) error {
		w.carryForgotten(ctx, from.path)
		w.carryChoices(ctx, from)
		return nil
	})
	if err != nil {
		return 0, err
	}
	blocks, copies := from.blocks(ctx), to.NewImporter(ImportOptions{Unmasked: true})
	for _, id := range slices.Sorted(maps.Keys(from.sessions)) {
		if s := from.sessions[id]; s.Machine != "" {
			if err := copies.Add(ctx, from.transcript(ctx, s, blocks), s.stamp); err != nil && !errors.Is(err, ErrUnsound) {
				return 0, err
			}
		}
	}
	if err := copies.Flush(ctx); err != nil {
		return 0, err
	}
	err = to.write(ctx, func(w *writer) error {
		err := w.carryOwn(ctx, from, blocks)
		w.exec(ctx, "UPDATE threads SET rules = 0") // nobody knows any more what they were judged by
		return err
	})
	if err == nil {
		err = queryRow(ctx, to.db, "SELECT count(*) FROM sessions").Scan(&sessions)
	}
	return sessions, err
}

// carryChoices copies what was forgotten, and what is known of folders.
func (w *writer) carryChoices(ctx context.Context, from *damagedIndex) {
	var source, name, owner string
	for _, direction := range []string{"", " ORDER BY source DESC, name DESC, owner DESC"} { // up to the damage, from both ends
		from.each(ctx, "SELECT source, name, owner FROM forgotten"+direction, nil, []any{&source, &name, &owner}, func() {
			w.exec(ctx, "INSERT OR IGNORE INTO forgotten VALUES (?, ?, ?)", source, name, owner)
		})
	}
	for _, f := range from.folders {
		if !f.sent {
			w.saveFolder(ctx, f)
		}
	}
}

// carryOwn writes the sessions that were read on this machine, on behalf of a
// unit that is gone. Any transcript that still exists will take its threads back.
func (w *writer) carryOwn(ctx context.Context, from *damagedIndex, blocks map[int64][]int64) error {
	unit, held := w.goneUnit(ctx), 0
	for _, id := range slices.Sorted(maps.Keys(from.sessions)) {
		s := from.sessions[id]
		if s.Machine != "" || !isAgentName(s.Source) {
			continue
		}
		for _, t := range from.transcript(ctx, s, blocks).Threads {
			g, err := w.packer().draftWhole(t, s.threads[t.Subagent].rank)
			if err != nil {
				return err
			}
			w.grow(ctx, author{source: s.Source, unit: unit}, &g)
			held += g.size()
		}
		w.exec(ctx, "UPDATE sessions SET sent_folder = ? WHERE name = ? AND source = ? AND machine = ''", s.folder, s.ID, s.Source)
		if held >= commitSize {
			if err := w.commit(ctx); err != nil {
				return fmt.Errorf("salvage session %s: %w", s.ID, err)
			}
			held = 0
		}
	}
	return nil
}
