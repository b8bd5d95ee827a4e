package app

import (
	"context"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/safefile"
	"github.com/agent-history/agent-history/internal/transfer"
)

// WriteExport replaces the file at path, after backing it up unless it is an export.
func (a *App) WriteExport(path string, data []byte) error {
	change, err := safefile.Write("", path, data)
	if err != nil {
		return err
	}
	change.Mode = 0o600
	return a.replaceFile(path, change, transfer.IsExport)
}

// Importer returns an importer that follows the user's settings. The index is
// refreshed first, so that it knows which sessions are this machine's.
func (a *App) Importer(ctx context.Context, opts index.ImportOptions) (*index.Importer, error) {
	ix, err := a.Index(ctx)
	if err != nil {
		return nil, err
	}
	reading, err := a.RefreshOptions(ctx)
	opts.Unmasked, opts.Exclude = reading.Unmasked, reading.Exclude
	return ix.NewImporter(opts), err
}
