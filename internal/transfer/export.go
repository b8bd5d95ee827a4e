package transfer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/model"
)

// The records that only a backup has, besides those of package memory.
const (
	forgottenRecord = "forgotten"
	settingsRecord  = "settings"
)

type forgotten struct {
	Source model.Source `json:"source"`
	ID     string       `json:"session_id"`
	Owner  string       `json:"owner,omitempty"`
}

func (f forgotten) valid() bool {
	return f.Source != "" && f.ID != "" && !strings.ContainsFunc(string(f.Source)+f.ID+f.Owner, unicode.IsControl)
}

type settings struct {
	Text string `json:"text"` // of config.toml
}

// Counts say how much of each kind was carried.
type Counts struct {
	Handoffs    int `json:"handoffs"`
	Checkpoints int `json:"checkpoints"`
	Autosaves   int `json:"autosaves"`
	Notes       int `json:"notes"`
	NoteChanges int `json:"note_changes"`
	Sessions    int `json:"sessions"`
	Paused      int `json:"paused_projects,omitempty"`
	Forgotten   int `json:"forgotten_sessions,omitempty"`
}

func (c *Counts) addEntries(entries []memory.Entry) {
	counters := map[memory.Kind]*int{
		memory.KindHandoff: &c.Handoffs, memory.KindCheckpoint: &c.Checkpoints, memory.KindAutosave: &c.Autosaves,
		memory.KindNote: &c.Notes, memory.KindChange: &c.NoteChanges,
	}
	for _, e := range entries {
		*counters[e.Kind()]++
	}
}

// ExportOptions say what to export.
type ExportOptions struct {
	Project *project.Project // nil for every project, the global notes and the pauses
	Now     time.Time
	Machine string

	// Sessions, if set, is the index whose sessions go too.
	Sessions *index.Index
	Settings string // the text of config.toml, for a backup
	Unmasked bool
	Notef    func(format string, args ...any) // is told of sessions that are left out
}

// isBackup reports whether the export is of all that this machine has.
func (o *ExportOptions) isBackup() bool { return o.Project == nil && o.Sessions != nil }

// Export writes the user's own entries to w, oldest first, and then the sessions.
func Export(ctx context.Context, w io.Writer, store *memory.Store, opts ExportOptions) (counts Counts, _ error) {
	entries, err := store.Entries(ctx, opts.Project)
	if err != nil {
		return counts, err
	}
	h := header{Version: 1, Exported: opts.Now.UTC().Truncate(time.Second), Machine: opts.Machine, Backup: opts.isBackup()}
	if opts.Project != nil {
		h.ProjectKey = opts.Project.Key
	}
	finish := func() error { return nil }
	if opts.Sessions != nil {
		z := compressor(w)
		w, finish, h.Version = z, z.Close, version
	}
	out := newWriter(w, h)
	out.writeEntries(store, entries)
	counts.addEntries(entries)
	if opts.Project == nil {
		err = out.writeChoices(ctx, store, &opts, &counts)
	}
	if err == nil && opts.Sessions != nil {
		counts.Sessions, err = out.writeSessions(ctx, &opts)
	}
	if err != nil {
		return counts, errors.Join(err, finish())
	}
	return counts, cmp.Or(out.close(), finish())
}

func (w *writer) writeEntries(store *memory.Store, entries []memory.Entry) {
	for _, e := range entries {
		store.Mask(e)
		w.write(string(e.Kind()), e)
	}
}

// writeChoices writes what the user keeps out, and what else a backup needs.
func (w *writer) writeChoices(ctx context.Context, store *memory.Store, opts *ExportOptions, counts *Counts) error {
	choices, err := store.Choices(ctx, opts.isBackup())
	if err != nil {
		return err
	}
	w.writeEntries(store, choices)
	pauses, err := store.Pauses(ctx)
	counts.Paused = len(pauses.Projects())
	if err != nil || !opts.isBackup() {
		return err
	}
	if opts.Settings != "" {
		w.write(settingsRecord, settings{opts.Settings})
	}
	sessions, err := opts.Sessions.Forgotten(ctx)
	for _, s := range sessions {
		w.write(forgottenRecord, forgotten{s.Source, s.ID, s.Owner})
	}
	counts.Forgotten = len(sessions)
	return err
}
