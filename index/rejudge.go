package index

import (
	"context"
	"errors"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/redact"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/internal/work/task/ref"
	"github.com/agent-history/agent-history/internal/work/title"
	"github.com/agent-history/agent-history/model"
)

// Some of what is stored is our judgement, and not the transcript's word: what is
// masked, how a command ended, the title, the terms and the references. A thread's row names the
// rules that judged it. When they are outdated, a refresh works the thread out again
// from its own blocks, so a fix also reaches sessions whose files are gone. A thread
// and its row change in one transaction, so the work can stop at any moment.

// rulesVersion grows whenever one of its parts does.
const rulesVersion = redact.Version + shell.Version + title.Version + ref.Version + terms.Version

// rules are the settings that a judgement depends on.
type rules struct {
	checks   adapters.Checks
	unmasked bool
}

// columns returns the values of rules, checks and masked in a row of threads.
func (r rules) columns() []any { return []any{rulesVersion, r.checks.Version(), !r.unmasked} }

// isOutdated selects threads t, given [rules.columns]. What a later release has judged
// stays, or two releases would take turns for ever. Each part is a range of one index.
const isOutdated = `(t.rules < ?1 OR t.rules = ?1 AND t.checks < ?2 OR t.rules = ?1 AND t.checks > ?2
	OR t.rules = ?1 AND t.checks = ?2 AND t.masked < ?3)`

// apply masks a thread and judges its calls, and reports whether masking changed any
// text. The title and the terms follow when the thread is drafted.
func (r rules) apply(t *model.Thread) (masked bool) {
	c := cleaner{unmasked: r.unmasked}
	c.thread(t) // a fault that it finds is no reason to give up what is already stored
	r.judge(t)
	return c.changed
}

func (r rules) judge(t *model.Thread) {
	for i := range t.Events {
		if e := &t.Events[i]; e.Call != nil {
			r.checks.Judge(e.Call, e.Text)
		}
	}
}

// quickBlocks is how many blocks a quick refresh judges again. They hold 2 MB at most.
const quickBlocks = 16

// outdated returns the threads to judge again, the newest first. For a quick refresh
// it returns as many as fit into quickBlocks, and passes over those that never would.
func (r *refresh) outdated(ctx context.Context) ([]int64, error) {
	all, err := column[int64](ctx, r.ix.db, `
		SELECT t.id FROM threads t CROSS JOIN sessions s ON s.id = t.session WHERE `+isOutdated+` ORDER BY s.ended DESC, t.id`,
		r.opts.rules().columns()...)
	if err != nil || !r.opts.Quick {
		return all, err
	}
	var few []int64
	room := quickBlocks
	for _, thread := range all {
		var blocks int
		if err := queryRow(ctx, r.ix.db, "SELECT count(*) FROM blocks WHERE thread = ?", thread).Scan(&blocks); err != nil {
			return nil, err
		}
		if blocks > quickBlocks {
			continue
		}
		if room -= blocks; room < 0 {
			break
		}
		few = append(few, thread)
	}
	return few, nil
}

// rejudge works outdated threads out again, and says so in the report. Somebody waits
// for a quick refresh, so that one leaves the work to a later one if it cannot write now.
func (r *refresh) rejudge(ctx context.Context, report *Report) error {
	threads, err := r.outdated(ctx)
	if err != nil {
		return err
	}
	if r.opts.Quick {
		if len(threads) == 0 {
			return nil
		}
		lock, _ := r.ix.db.Lock(ctx, 0)
		if lock == nil {
			return nil
		}
		defer lock.Close()
		return r.rejudgeThreads(ctx, threads, report)
	}
	if remasked, err := marked(ctx, r.ix.db, markRemasked); err != nil || !remasked && len(threads) == 0 {
		return err
	}
	lock, err := r.ix.db.Lock(ctx, r.opts.Patience)
	if lock == nil {
		report.Busy = err == nil
		return err
	}
	defer lock.Close()
	if err := r.rejudgeThreads(ctx, threads, report); err != nil {
		return err
	}
	return r.ix.scrub(ctx, markRemasked)
}

func (r *refresh) rejudgeThreads(ctx context.Context, threads []int64, report *Report) error {
	by, sessions, held := r.opts.rules(), make(map[int64]bool), 0
	err := r.ix.write(ctx, func(w *writer) error {
		for _, id := range threads {
			// Another process may have done it before we had the lock.
			found, err := findThreads(uncancelled(ctx), w.conn, isOutdated+" AND t.id = ?4", append(by.columns(), id)...)
			if !w.check(err) || ctx.Err() != nil {
				return nil // what is done is committed, or the commit reports the error
			}
			for i := range found {
				held += w.rejudge(uncancelled(ctx), by, &found[i])
				sessions[found[i].session] = true
			}
			if held >= commitSize {
				_ = w.commit(ctx) // the error stays in w
				held = 0
			}
		}
		w.mergeIfOwed(ctx)
		return nil
	})
	report.Rejudged = len(sessions)
	return errors.Join(err, ctx.Err())
}

// rejudge replaces a thread by what the rules make of it, and returns its size.
func (w *writer) rejudge(ctx context.Context, by rules, t *storedThread) int {
	if !w.check(t.load(ctx, w.conn, Everything)) {
		return 0
	}
	masked := by.apply(t.Thread)
	d, err := w.packer().draftThread(t.Thread, t.rank)
	if !w.check(err) {
		return 0
	}
	isCopy := t.unit == 0
	if isCopy {
		d.anchors = nil
	}
	w.empty(ctx, t.row)
	w.add(ctx, t.session, t.row, &d.growth, by)
	if isCopy {
		w.keepInherited(ctx, t.row, &d)
	}
	w.exec(ctx, "DELETE FROM digests WHERE session = ?", t.session)
	if masked {
		w.exec(ctx, "DELETE FROM vectors WHERE session = ?", t.session)
		w.exec(ctx, "UPDATE readings SET cursor = NULL WHERE unit = ?", t.unit) // it may quote a command or a title
		w.mark(ctx, markRemasked)
	}
	return d.size()
}

// noteRules records what a growth was judged by. A thread that has grown under
// several rules counts as judged by the oldest.
func (w *writer) noteRules(ctx context.Context, thread int64, g *growth, by rules) {
	set := "rules = min(rules, ?1), checks = iif(checks = ?2, ?2, ''), masked = min(masked, ?3)"
	if g.fresh {
		set = "rules = ?1, checks = ?2, masked = ?3"
	}
	w.exec(ctx, "UPDATE threads SET "+set+" WHERE id = ?4", append(by.columns(), thread)...)
}
