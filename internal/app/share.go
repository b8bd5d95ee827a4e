package app

import (
	"context"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/redact"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/render/document"
	"github.com/agent-history/agent-history/internal/render/transcript"
	"github.com/agent-history/agent-history/model"
)

// Share returns a session with its tool calls, to be written as a file. Since that is for
// others, it is masked even where the user has turned masking off.
func (a *App) Share(ctx context.Context, ix *index.Index, session model.Session, opts transcript.Options) (*document.Document, error) {
	opts.Tools = true
	page, err := transcript.Read(ctx, ix, session, opts)
	if err != nil {
		return nil, err
	}
	page = Tidy(page, func(s string) string { return redact.Clean(s, true) })
	return &document.Document{Page: page, Reader: terminal.Plain(a.Env), Full: opts.Full}, nil
}
