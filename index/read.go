package index

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/model"
)

// Parts say how much of a thread to load. Each costs only its own bytes.
type Parts uint8

// The parts. Prose, Inputs and Outputs imply Events.
const (
	// Events has everything about each event but its long texts. Of those it has
	// only the first 4 KB of a user's message or a signal. It is about 2% of a
	// transcript.
	Events  Parts = 1 << outlineLane
	Usage   Parts = 1 << usageLane
	Prose   Parts = 1 << proseLane  // the whole Text of every event but a call
	Inputs  Parts = 1 << inputLane  // each call's Input
	Outputs Parts = 1 << outputLane // each call's Text

	Outline    = Events | Usage
	Everything = Outline | Prose | Inputs | Outputs
)

const noLimit = math.MaxInt32

// Transcript loads a session with all its threads.
func (ix *Index) Transcript(ctx context.Context, s model.Session, parts Parts) (t *model.Transcript, err error) {
	err = ix.view(ctx, func(q querier) error {
		t, err = loadTranscript(ctx, q, s, wholeThreads(new(arena), parts))
		return err
	})
	return t, err
}

func loadTranscript(ctx context.Context, q querier, s model.Session, l *loader) (*model.Transcript, error) {
	transcript := &model.Transcript{Session: s}
	threads, err := queryThreads(ctx, q, tallyHead, isSession, s.ID, s.Source, s.Owner)
	if len(threads) == 0 || threads[0].Subagent != "" {
		transcript.Threads = append(transcript.Threads, &model.Thread{ThreadID: model.ThreadID{Session: s.ID}})
	}
	if err == nil {
		err = l.load(ctx, q, threads)
	}
	for i := range threads {
		threads[i].markIfLost()
		transcript.Threads = append(transcript.Threads, threads[i].Thread)
	}
	if err != nil {
		return nil, fmt.Errorf("read session %s: %w", s.ID, err)
	}
	return transcript, nil
}

// Each loads the transcripts of sessions and calls visit with each, and its
// place in sessions. It does so on all cores: visit must be safe for that.
func (ix *Index) Each(ctx context.Context, sessions []model.Session, parts Parts, visit func(i int, t *model.Transcript) error) error {
	return spread(ctx, sessions, func(ctx context.Context, next <-chan int) error {
		for i := range next {
			t, err := ix.Transcript(ctx, sessions[i], parts)
			if err != nil {
				return err
			}
			if err := visit(i, t); err != nil {
				return err
			}
		}
		return nil
	})
}

// Scan is a quicker [Index.Each], for a visitor that never waits and keeps
// nothing of a transcript but strings and numbers: its events, calls, lists and
// requests are overwritten once visit has returned.
func (ix *Index) Scan(ctx context.Context, sessions []model.Session, parts Parts, visit func(i int, t *model.Transcript)) error {
	return spread(ctx, sessions, func(ctx context.Context, next <-chan int) error {
		return ix.view(ctx, func(q querier) error {
			var a arena
			for i := range next {
				t, err := loadTranscript(ctx, q, sessions[i], wholeThreads(&a, parts))
				if err != nil {
					return err
				}
				visit(i, t)
				a.reset()
			}
			return nil
		})
	})
}

// spread runs work on every core, and hands it the places of the sessions: the
// longest first, so that the cores finish together.
func spread(ctx context.Context, sessions []model.Session, work func(ctx context.Context, next <-chan int) error) error {
	order := make([]int, len(sessions))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return sessions[b].Events - sessions[a].Events })
	next := make(chan int, len(sessions))
	for _, i := range order {
		next <- i
	}
	close(next)
	group, ctx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), maxWorkers, len(sessions)) {
		group.Go(func() error { return work(ctx, next) })
	}
	return group.Wait()
}

// A Page picks events from one thread.
type Page struct {
	Subagent string // its id, or the start of it; empty for the main thread
	From     int    // the first [mN]
	Count    int    // 0 for all the rest
}

// Page loads some events of one thread, at a cost that does not depend on the
// thread's length. It returns that length too.
func (ix *Index) Page(ctx context.Context, s model.Session, p Page, parts Parts) (_ *model.Thread, length int, _ error) {
	found := storedThread{Thread: &model.Thread{ThreadID: model.ThreadID{Session: s.ID}}}
	err := ix.view(ctx, func(q querier) error {
		// The empty id is the main thread's, and not the start of every subagent's.
		const startsWithID = " AND (t.subagent = ?4 OR ?4 != '' AND instr(t.subagent, ?4) = 1)"
		threads, err := findThreads(ctx, q, isSession+startsWithID, s.ID, s.Source, s.Owner, p.Subagent)
		switch {
		case err != nil, len(threads) == 0 && p.Subagent == "":
			return err
		case len(threads) == 0:
			return fail.New(fail.NotFound, "it has no subagent %q", p.Subagent)
		case len(threads) > 1 && threads[0].Subagent != p.Subagent:
			return fail.New(fail.Ambiguous, "%q matches %d of its subagents", p.Subagent, len(threads)).Try("give more of the id")
		}
		found = threads[0]
		end := noLimit
		if p.Count > 0 && p.Count < noLimit-p.From {
			end = p.From + p.Count
		}
		return found.loadPage(ctx, q, &ix.recent, parts, p.From, end)
	})
	if err != nil {
		return nil, 0, fmt.Errorf("read session %s: %w", s.ID, err)
	}
	found.markIfLost()
	return found.Thread, found.tally.Events, nil
}

// A storedThread is a thread's row. Its events come with load.
type storedThread struct {
	*model.Thread
	row, session, unit int64
	rank               int
	tally              tally
	lost               bool // it is a subagent's whose record is gone, while the session's is not
}

// markIfLost is for readers. The mark is not stored, since the record may come back unchanged.
func (t *storedThread) markIfLost() {
	for i := 0; t.lost && i < len(t.Events); i++ {
		t.Events[i].Dropped = true
	}
}

// findThreads returns the threads t, of sessions s, that meet a condition.
func findThreads(ctx context.Context, q querier, where string, args ...any) ([]storedThread, error) {
	return queryThreads(ctx, q, "y.whole", where, args...)
}

// tallyHead selects as much of a tally as load needs.
const tallyHead = "json_object('info', y.whole -> 'info', 'events', y.whole ->> 'events', 'calls', y.whole ->> 'calls')"

func queryThreads(ctx context.Context, q querier, tallyColumn, where string, args ...any) ([]storedThread, error) {
	var (
		threads []storedThread
		t       storedThread
		thread  model.Thread
		stored  []byte
	)
	err := eachRow(ctx, q, `
		SELECT t.id, t.session, t.unit, t.rank, s.name, t.subagent, t.inherited, `+tallyColumn+`,
			t.subagent != '' AND NOT s.archived AND EXISTS (SELECT 1 FROM units WHERE id = t.unit AND gone)
		FROM sessions s JOIN threads t ON t.session = s.id JOIN tallies y ON y.thread = t.id
		WHERE `+where+` ORDER BY t.subagent`,
		args, []any{&t.row, &t.session, &t.unit, &t.rank, &thread.Session, &thread.Subagent, &thread.Inherited, &stored, &t.lost},
		func() error {
			t.tally = tally{}
			if json.Unmarshal(stored, &t.tally) != nil {
				return errCorrupt
			}
			thread.Info = t.tally.Info
			t.Thread = new(thread)
			threads = append(threads, t)
			return nil
		})
	return threads, err
}
