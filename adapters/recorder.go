package adapters

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// A Sink receives what is read from a unit.
type Sink interface {
	// Begin announces that a thread is reported from its start, replacing
	// whatever was known of it. When two units hold the same thread, the one
	// of higher rank is the better record.
	Begin(id model.ThreadID, rank int)

	// Record takes the next record of a thread, and may keep it.
	Record(id model.ThreadID, r model.Record)

	// Pause is called between an adapter's records, where reading could be
	// resumed from what cursor returns. An error ends the reading.
	Pause(cursor func() (Cursor, error)) error
}

// A Cursor says where to resume reading a unit. The empty one is its start.
type Cursor []byte

// Options say how to read.
type Options struct {
	Unmasked bool // leave secrets in the text
	// Outline leaves out the bulk, which is most of the work: reasoning, the calls'
	// inputs, and their outputs but for the end of a command's or a failure's.
	// Events keep their numbers and outcomes. Usage may be missing.
	Outline bool
	// Checks, if set, are the commands that the user has declared to be checks.
	Checks *Checks
}

// Checks lists commands, or their first words, by what they verify.
type Checks = shell.Checks

// A Reading is the outcome of reading a unit to its end.
type Reading struct {
	Cursor Cursor
	// Skipped counts the records of the whole unit that were left out, by reason.
	Skipped map[string]int
	// Threads are those of the whole unit, whether or not this reading added to them.
	Threads []model.ThreadID
}

// ReadUnit reads u from the cursor on, or from its start if the cursor turns
// out to be stale. A panic in the adapter costs only this unit.
func ReadUnit(ctx context.Context, a Adapter, u Unit, from Cursor, sink Sink, opts Options) (_ Reading, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the %s reader failed, please report it: %v", a.Source(), p)
		}
	}()
	opts.Checks = cmp.Or(opts.Checks, new(Checks))
	r := &Recorder{sink: sink, opts: opts, from: from}
	r.save = r.cursor
	err = a.Read(ctx, u, r)
	if errors.Is(err, ErrRewritten) && len(from) > 0 {
		return ReadUnit(ctx, a, u, nil, sink, opts)
	}
	if err != nil {
		return Reading{}, err
	}
	reading := Reading{Skipped: r.saved.Skipped}
	for _, t := range r.saved.Threads {
		if t.Begun {
			reading.Threads = append(reading.Threads, t.ID)
		}
	}
	if !opts.Outline { // which nobody stores, and so nobody goes on from
		reading.Cursor, err = r.cursor()
	}
	return reading, err
}

// A Recorder takes down what an adapter reads from one unit.
type Recorder struct {
	sink  Sink
	opts  Options
	from  Cursor
	saved savedState

	save func() (Cursor, error) // the cursor method, bound once and not at every line
}

// savedState is the content of a Cursor.
type savedState struct {
	Adapter any            `json:"adapter,omitempty"` // its own state, as given to Resume
	Threads []*threadState `json:"threads,omitempty"`
	Skipped map[string]int `json:"skipped,omitempty"`
}

// Resume fills *state with what the last reading of this unit left in it, and
// has it saved again, as JSON, with the next cursor. It is stored unmasked: keep
// ids, offsets and hashes there, and text only through [Recorder.Storable].
//
// An adapter that does not call Resume reads the whole unit every time, and
// its threads replace the earlier ones.
func (r *Recorder) Resume(state any) error {
	r.saved.Adapter = state
	if len(r.from) > 0 && json.Unmarshal(r.from, &r.saved) != nil {
		return ErrRewritten
	}
	return nil
}

func (r *Recorder) cursor() (Cursor, error) {
	if r.saved.Adapter == nil {
		return nil, nil
	}
	cursor, err := json.Marshal(&r.saved)
	if err != nil {
		return nil, fmt.Errorf("save the reader's state: %w", err)
	}
	return cursor, nil
}

// Pause says that everything read so far was reported, and that the state given
// to Resume agrees. A long unit is committed in pieces at such points.
func (r *Recorder) Pause(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return r.sink.Pause(r.save)
}

// Outline reports whether the bulk is left out, see [Options]. An adapter may then
// spare itself the decoding of it.
func (r *Recorder) Outline() bool { return r.opts.Outline }

// Skip counts a record that is left out, for the refresh notes. The reason is a
// short phrase such as "damaged line" or `unknown record type "x"`.
func (r *Recorder) Skip(reason string) {
	const maxReasons, maxLen = 32, 80 // a reason may quote a field of a hostile file
	reason = r.clean(reason)
	reason = strings.Clone(strings.ToValidUTF8(reason[:min(len(reason), maxLen)], ""))
	if r.saved.Skipped == nil {
		r.saved.Skipped = make(map[string]int)
	}
	if _, counted := r.saved.Skipped[reason]; !counted && len(r.saved.Skipped) >= maxReasons {
		reason = "unknown record"
	}
	r.saved.Skipped[reason]++
}

// Values calls each for every complete, valid line of a JSON Lines file after
// *at, which must be part of the state given to Resume; see [jsonl.ReadValues].
// It counts damaged lines and pauses after every line.
func (r *Recorder) Values(ctx context.Context, path string, at *jsonl.Cursor, each func(line jsonl.Value)) error {
	return jsonl.ReadValues(path, at, func(line jsonl.Value, damage error) error {
		if damage != nil {
			r.Skip(damage.Error())
		} else {
			each(line)
		}
		return r.Pause(ctx)
	})
}
