package transfer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/model"
)

// ImportOptions say how to import.
type ImportOptions struct {
	Into   *project.Project // files the export's one project under this one instead
	DryRun bool
	// Machine is this one's name. What was exported under it comes back as this
	// machine's own, and with Restore so does what was exported under another.
	Machine string
	Restore bool

	// Target takes what does not go into the store of memory. Without one, a
	// stream that has any of that is refused.
	Target  Target
	Scratch string                           // the folder in which sessions wait
	Notef   func(format string, args ...any) // is told of sessions that are left out
}

// A Target is the rest of the importing machine. It must agree with the Into and
// DryRun of the import.
type Target interface {
	// Forget forgets sessions, and returns all that are forgotten and how many of
	// those were not before.
	Forget(ctx context.Context, sessions []model.Session) (all []model.Session, added int, err error)
	// RestoreSettings reports whether it took the text of config.toml.
	RestoreSettings(text string) (bool, error)
	// Importer is told whether the sessions are a backup of this machine.
	Importer(ctx context.Context, backup bool) (*index.Importer, error)
}

// Imported says what an import added, or in a dry run would add.
type Imported struct {
	Added   Counts `json:"added"`
	Skipped int    `json:"skipped"` // records that the store already had
	// SkippedSessions were here already, or are forgotten, excluded or damaged.
	SkippedSessions int `json:"skipped_sessions"`
	// MovedSessions were here already, and went to the project that was named.
	MovedSessions int  `json:"moved_sessions,omitempty"`
	Settings      bool `json:"settings,omitempty"` // config.toml was missing, and is back
	DryRun        bool `json:"dry_run"`
}

// contents are what a stream holds, checked and not yet stored.
type contents struct {
	opts  *ImportOptions
	store *memory.Store

	entries   []memory.Entry
	choices   []memory.Entry
	forgotten []model.Session
	settings  string
	sessions  spool

	source string // the key of the project that is being moved
	backup bool   // it is one of this machine
}

// Import adds what r holds and the stores lack. It checks the whole stream first,
// and stores nothing of one that is damaged or cut short.
func Import(ctx context.Context, r io.Reader, store *memory.Store, opts ImportOptions) (Imported, error) {
	c := &contents{opts: &opts, store: store}
	defer c.sessions.close()
	r, release := interruptible(ctx, r)
	defer release()
	if err := read(r, c.take); err != nil {
		return Imported{}, err
	}
	if c.sessions.pagesToCome != 0 {
		return Imported{}, fail.New(fail.Refused, "the last session lacks pages").Try("nothing was imported; export it again")
	}
	done := Imported{DryRun: opts.DryRun}
	// What keeps history out goes first, so that no refresh reads it meanwhile.
	if err := c.storeChoices(ctx, &done); err != nil {
		return done, err
	}
	if err := c.storeEntries(ctx, &done); err != nil {
		return done, err
	}
	return done, c.sessions.store(ctx, &opts, c.backup, &done)
}

func (c *contents) take(h header, kind string, line []byte) error {
	ofThisMachine := c.opts.Restore || h.Machine == c.opts.Machine
	c.backup = c.backup || h.Backup && ofThisMachine
	if c.opts.Target == nil {
		return c.takeEntry(h, memory.Kind(kind), line, ofThisMachine)
	}
	switch kind {
	case sessionRecord, pageRecord:
		if c.opts.Into != nil && h.ProjectKey == "" {
			return severalProjects()
		}
		return c.sessions.add(c.opts.Scratch, kind, line, func(machine string) bool {
			return machine == c.opts.Machine || c.opts.Restore && machine == cmp.Or(h.Machine, machine)
		})
	case forgottenRecord:
		var f forgotten
		if json.Unmarshal(line, &f) != nil || !f.valid() {
			return errors.New("a forgotten session is damaged")
		}
		c.forgotten = append(c.forgotten, model.Session{ID: f.ID, Source: f.Source, Owner: f.Owner})
	case settingsRecord:
		var s settings
		if json.Unmarshal(line, &s) != nil {
			return errors.New("the settings are damaged")
		}
		if ofThisMachine {
			c.settings = s.Text
		}
	default:
		return c.takeEntry(h, memory.Kind(kind), line, ofThisMachine)
	}
	return nil
}

func (c *contents) takeEntry(h header, kind memory.Kind, line []byte, ofThisMachine bool) error {
	e, err := memory.Decode(kind, line)
	if err != nil {
		return err
	}
	if err := c.store.Admit(e); err != nil {
		return err
	}
	if memory.IsChoice(kind) {
		if ofThisMachine || memory.HoldsEverywhere(kind) {
			c.choices = append(c.choices, e)
		}
		return nil
	}
	c.entries = append(c.entries, e)
	if c.opts.Into == nil || e.Head().ProjectKey == "" {
		return nil
	}
	key := cmp.Or(h.ProjectKey, e.Head().ProjectKey)
	c.source = cmp.Or(c.source, key)
	if c.source != key {
		return severalProjects()
	}
	memory.Move(e, c.source, *c.opts.Into)
	return nil
}

// storeChoices stores the pauses, the settings and what is forgotten. It also
// drops the autosaves of forgotten sessions, which an older export may hold.
func (c *contents) storeChoices(ctx context.Context, done *Imported) (err error) {
	if done.Added.Paused, err = c.store.MergeChoices(ctx, c.choices, c.opts.DryRun); err != nil {
		return err
	}
	if c.settings != "" {
		if done.Settings, err = c.opts.Target.RestoreSettings(c.settings); err != nil {
			return err
		}
	}
	isAutosave := func(e memory.Entry) bool { return e.Kind() == memory.KindAutosave }
	if c.opts.Target == nil || len(c.forgotten) == 0 && !slices.ContainsFunc(c.entries, isAutosave) {
		return nil
	}
	all, added, err := c.opts.Target.Forget(ctx, c.forgotten)
	done.Added.Forgotten = added
	ids := make(map[string]bool)
	for _, s := range all {
		ids[s.ID] = ids[s.ID] || s.Owner == ""
	}
	c.entries = slices.DeleteFunc(c.entries, func(e memory.Entry) bool { return isAutosave(e) && ids[e.Head().Session] })
	return err
}

func (c *contents) storeEntries(ctx context.Context, done *Imported) error {
	add := c.store.Merge
	if c.opts.DryRun {
		add = c.store.Missing
	}
	added, err := add(ctx, c.entries)
	done.Added.addEntries(added)
	done.Skipped = len(c.entries) - len(added)
	return err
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
