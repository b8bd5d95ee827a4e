package app

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/internal/base/safefile"
	"github.com/agent-history/agent-history/internal/transfer"
	"github.com/agent-history/agent-history/model"
)

// Export writes an export to w. It fills in all of opts but the project.
func (a *App) Export(ctx context.Context, w io.Writer, opts transfer.ExportOptions, sessions bool) (_ transfer.Counts, err error) {
	opts.Now, opts.Machine, opts.Unmasked, opts.Notef = a.Env.Now(), a.Env.Machine(), !a.Env.Redact(), a.Notef
	if sessions {
		if opts.Sessions, err = a.Index(ctx); err != nil {
			return transfer.Counts{}, err
		}
		if opts.Settings, err = a.settingsText(); err != nil {
			return transfer.Counts{}, err
		}
	}
	return transfer.Export(ctx, w, a.Memory(), opts)
}

func (a *App) settingsText() (string, error) {
	data, err := regularfile.ReadFile(a.Env.SettingsPath())
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(data), err
}

// WriteExport replaces the file at path, after backing it up unless it is an export.
func (a *App) WriteExport(path string, data []byte) error {
	change, err := safefile.Write("", path, data)
	if err != nil {
		return err
	}
	change.Mode = 0o600
	return a.replaceFile(path, change, transfer.IsExport)
}

// Import takes in an export. It fills in what opts must know of this machine.
func (a *App) Import(ctx context.Context, r io.Reader, opts transfer.ImportOptions) (transfer.Imported, error) {
	target := &importTarget{app: a, opts: index.ImportOptions{DryRun: opts.DryRun}}
	if opts.Into != nil {
		target.opts.Into, target.opts.IntoDir = opts.Into.Key, opts.Into.Root
	}
	opts.Target, opts.Machine, opts.Scratch, opts.Notef = target, a.Env.Machine(), a.Env.Temp, a.Notef
	return transfer.Import(ctx, r, a.Memory(), opts)
}

// Importer returns an importer that follows the user's settings. The index is
// refreshed first, so that it knows which sessions are this machine's.
func (a *App) Importer(ctx context.Context, opts index.ImportOptions) (*index.Importer, error) {
	ix, err := a.Index(ctx)
	if err != nil {
		return nil, err
	}
	reading, err := a.RefreshOptions(ctx)
	opts.Unmasked, opts.Checks = reading.Unmasked, reading.Checks
	if opts.Exclude == nil {
		opts.Exclude = reading.Exclude
	}
	return ix.NewImporter(opts), err
}

// importTarget implements [transfer.Target].
type importTarget struct {
	app          *App
	opts         index.ImportOptions
	sameSettings bool // config.toml is as the backup has it
}

func (t *importTarget) Forget(ctx context.Context, sessions []model.Session) ([]model.Session, int, error) {
	ix, err := t.app.StoredIndex(ctx)
	if err != nil {
		return nil, 0, err
	}
	known, err := ix.Forgotten(ctx)
	sessions = slices.DeleteFunc(slices.Clone(sessions), among(known))
	all := slices.Concat(known, sessions)
	if err != nil || len(sessions) == 0 || t.opts.DryRun {
		return all, len(sessions), err
	}
	indexed, err := ix.Sessions(ctx, index.Filter{})
	if err != nil {
		return nil, 0, err
	}
	isForgotten := among(sessions)
	indexed = slices.DeleteFunc(indexed, func(s model.Session) bool { return !isForgotten(s) })
	if len(indexed) > 0 {
		if err := t.app.forgetDerived(ctx, indexed); err != nil {
			return nil, 0, err
		}
	}
	return all, len(sessions), ix.Forget(ctx, sessions)
}

// among returns a test for being one of these sessions.
func among(sessions []model.Session) func(model.Session) bool {
	key := func(s *model.Session) [3]string { return [3]string{string(s.Source), s.ID, s.Owner} }
	set := make(map[[3]string]bool, len(sessions))
	for i := range sessions {
		set[key(&sessions[i])] = true
	}
	return func(s model.Session) bool { return set[key(&s)] }
}

func (t *importTarget) RestoreSettings(text string) (bool, error) {
	have, err := t.app.settingsText()
	t.sameSettings = have == "" || have == text
	switch {
	case err != nil || have == text:
		return false, err
	case have != "":
		t.app.Notef("%s differs from the one in the backup, and was left as it is. Check its exclusions.", t.app.Env.SettingsPath())
		return false, nil
	case t.opts.DryRun:
		return true, nil
	}
	return true, safefile.WritePrivate(t.app.Env.SettingsPath(), []byte(text))
}

// Importer lets a backup bring back the sessions that were indexed before their
// project was paused or excluded. Exclusions that are new since then hold.
func (t *importTarget) Importer(ctx context.Context, backup bool) (*index.Importer, error) {
	opts := t.opts
	if backup {
		settings, err := t.app.Env.Settings()
		if err != nil {
			return nil, err
		}
		opts.Exclude = func(dir string, p index.Project) bool { return !t.sameSettings && isExcluded(settings.Exclude, dir, p) }
	}
	return t.app.Importer(ctx, opts)
}
