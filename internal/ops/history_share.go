package ops

import (
	"context"
	"reflect"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/redact"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/render/document"
	"github.com/agent-history/agent-history/internal/render/transcript"
	"github.com/agent-history/agent-history/model"
)

// share prints a session as a file. Since that is for others, it is masked even
// where the user has turned masking off.
func (a *App) share(ctx context.Context, ix *index.Index, session model.Session, in showArgs) error {
	if a.JSON {
		return fail.New(fail.Usage, "--format and --json are two formats").Try("choose one")
	}
	page, err := transcript.Read(ctx, ix, session, transcript.Options{Subagent: in.Subagent, Offset: in.Offset, Tools: true})
	if err != nil {
		return err
	}
	tidyValue(reflect.ValueOf(&page).Elem(), func(s string) string { return redact.Mask(plain.Text(s)) })
	doc := document.Document{Page: page, Reader: terminal.Plain(a.Env), Full: in.Full}
	if in.Format == "md" {
		return doc.WriteMarkdown(a.Env.Stdout)
	}
	return doc.WriteHTML(a.Env.Stdout)
}
