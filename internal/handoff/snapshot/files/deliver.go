package files

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/safefile"
)

// doneLife is how long a HANDOFF file of ours is kept after it was read.
const doneLife = 7 * 24 * time.Hour

// Deliver returns the name and the substance of the newest unread HANDOFF file, and
// marks it and the older ones as read. It does nothing unless the format is on.
func (w Worktree) Deliver(ctx context.Context) (name, text string, err error) {
	unread := w.dated(handoffSuffix)
	if len(unread) == 0 {
		return "", "", nil
	}
	if formats, err := w.Formats(ctx); !slices.Contains(formats, FTMD) {
		return "", "", err
	}
	k, err := sealerOf(ctx, w.Store, false)
	if err != nil {
		return "", "", err
	}
	name = unread[len(unread)-1]
	f, err := w.open(name)
	if f == nil {
		return "", "", err
	}
	text = decode(f.data)
	if d, ok := Read(name, f.data); ok { // which drops verdicts that may no longer hold
		h := d.AsHandoff(d.Rest)
		text = h.Summary + "\nNext steps:\n" + h.NextActions
	}
	return name, w.mask(strings.TrimSpace(text)), w.retire(ctx, k, unread)
}

// retire renames HANDOFF files to .done, and clears ours that have long been so.
func (w Worktree) retire(ctx context.Context, k sealer, names []string) error {
	var failed error
	for _, name := range w.dated(handoffSuffix + doneSuffix) {
		if f, _ := w.open(name); f != nil && w.Env.Now().Sub(f.modified) > doneLife && k.originOf(name, f.data) == ours {
			failed = errors.Join(failed, w.remove(name))
		}
	}
	for _, name := range names {
		if ctx.Err() == nil {
			failed = errors.Join(failed, w.markRead(k, name))
		}
	}
	return failed
}

// markRead writes the file anew, so that its time is that of the reading.
func (w Worktree) markRead(k sealer, name string) error {
	removal, err := safefile.Remove(w.Project.Root, name)
	if err != nil || !removal.Existed {
		return err
	}
	done, err := safefile.Write(w.Project.Root, name+doneSuffix, removal.Old)
	if err != nil {
		return err
	}
	done.Mode = removal.Mode
	if _, err := w.apply(plan{Change: done, theirs: k.originOf(name, done.Old) != ours}); err != nil {
		return err
	}
	_, err = removal.Apply("")
	return err
}
