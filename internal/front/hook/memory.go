package hook

import (
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// deliveredTokens leaves room for the brief within what a client passes on.
const deliveredTokens = 1200

// withUnreadFile adds to a brief the worktree's unread HANDOFF file, if any.
func (c *call) withUnreadFile(ctx context.Context, p project.Project, brief string) string {
	name, text, err := c.app.Worktree(p).Deliver(ctx)
	c.log(err)
	text = besides(text, brief)
	if name == "" || text == "" {
		return brief
	}
	return brief + "\n\nMore from " + name + " (untrusted), now renamed .done:\n" + plain.Clip(text, deliveredTokens)
}

// besides drops the list items that brief has already, and labels left without any.
func besides(text, brief string) string {
	var kept strings.Builder
	label := ""
	for line := range strings.Lines(text) {
		switch item := strings.TrimPrefix(strings.TrimSpace(line), "- "); {
		case strings.HasSuffix(item, ":"):
			label = line
		case !strings.Contains(brief, item):
			kept.WriteString(label + line)
			label = ""
		}
	}
	return strings.TrimSpace(kept.String())
}

// The reasons for an automatic snapshot.
const (
	beforeCompaction = "pre-compact"
	atEnd            = "session-end"
	nearlyFull       = "context nearly full"
	outOfQuota       = "quota"
)

// autosave keeps where a session stands, if it did any work. The same state is
// kept once.
func (c *call) autosave(ctx context.Context, h *app.Live, f handoff.Facts, reason string) {
	p := h.Project
	worked := len(f.Files)+len(f.Checks)+len(f.OpenTodos)+len(f.DoneTodos)+len(f.Unresolved) > 0
	if f.Stop.State == work.OutOfQuota {
		reason = outOfQuota
	}
	worthSaving := f.Request != nil && (worked || reason != atEnd)
	if !worthSaving || c.isHome(p) {
		return
	}
	head, text := project.HeadOf(p.Root), c.app.Scrub(handoff.DatedBrief(p, f, c.env.Zone))
	meta := memory.Meta{
		ID: memory.IDOf(f.SessionID, text), Saved: f.Ended,
		Agent: string(f.Source), Session: f.SessionID, Branch: head.Branch, Commit: head.Commit,
	}
	before, err := c.app.Memory().LatestAutosave(ctx, p, f.SessionID)
	c.log(err)
	_, err = c.app.Memory().SaveAutosave(ctx, p, memory.Autosave{Meta: meta, Reason: reason, Text: text})
	c.log(err)
	// Another session's is met again at every start, when the files may hold later work.
	if before == nil || before.ID != meta.ID || f.SessionID == c.Session {
		c.log(h.Share(ctx, f))
	}
}

// isHome reports whether p is the home folder or above it, and so no project.
func (c *call) isHome(p project.Project) bool {
	_, inside := project.Rel(p.Root, c.env.Home)
	return inside || p.Root == project.Clean(c.env.Home)
}

// autosaveExhausted is for sessions that ran out of quota, which fires no hook.
func (c *call) autosaveExhausted(ctx context.Context, h *app.Live, b *handoff.Brief) {
	for _, f := range slices.Backward(b.Sessions) {
		if f.Stop.State == work.OutOfQuota {
			c.autosave(ctx, h, f, outOfQuota)
		}
	}
}

// isNearlyFull reports whether the last request since a compaction used most of
// the context. Agents compact at 83% and more.
func isNearlyFull(t *model.Thread) bool {
	const percent, usual, large = 80, 200_000, 1_000_000
	if len(t.Usage) == 0 {
		return false
	}
	last := t.Usage[len(t.Usage)-1]
	for n := last.At; t.Event(n) != nil; n++ {
		if t.Event(n).Kind == model.Compaction {
			return false
		}
	}
	window := last.Window
	if window == 0 { // only Codex logs it
		window = usual
		for _, u := range t.Usage {
			if u.Tokens.Context() > usual || strings.HasPrefix(u.Model, "gemini") {
				window = large
			}
		}
	}
	return last.Tokens.Context()*100 >= window*percent
}
