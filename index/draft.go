package index

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/internal/work/task/ref"
	"github.com/agent-history/agent-history/model"
)

// maxHead is how much of a person's message the outline holds. Longer ones are
// pasted logs and plans, whose rest is in the prose lane.
const maxHead = 4 << 10

// A packer compresses and tokenises, for one goroutine.
type packer struct {
	zstd  *zstd.Encoder
	terms terms.Analyzer

	scratch []byte    // output whose size is not known yet
	spare   []encoder // buffers of drafts that have ended, to use again (BenchmarkSpareBuffers)
}

func newPacker() *packer { return &packer{zstd: newCompressor()} }

// A growth is what one reading adds to a thread: compressed, tokenised and ready
// to be written.
type growth struct {
	id    model.ThreadID
	fresh bool // it starts the thread, and replaces what was there
	rank  int
	info  model.Info
	tally []byte
	// dropped says that the thread holds something which its source does not.
	dropped bool

	blocks   []block // each lane's first replaces its open block
	passages []draftPassage
	anchors  []uint64
	refs     []ref.Ref // all of the thread's
}

// size is roughly the memory that g holds.
func (g *growth) size() int {
	n := 0
	for i := range g.blocks {
		n += len(g.blocks[i].data) + len(g.blocks[i].terms)
	}
	for i := range g.passages {
		n += len(g.passages[i].terms)
	}
	return n
}

// A draft turns a thread's records into growths. It does all the work that
// needs no database, so that many can run beside the one writer.
type draft struct {
	*packer
	growth growth
	tally  tally
	tokens tokenCount
	tails  [lanes]tail
	held   int   // bytes of records since the last take
	err    error // a stored block that it went on from is damaged
}

// A tail is the end of a lane: the records that are not yet in a full block.
type tail struct {
	stored      []byte // the open block, until the lane grows
	records     encoder
	first, last int
	grown       bool
}

func newDraft(p *packer, id model.ThreadID, rank int) *draft {
	return &draft{packer: p, growth: growth{id: id, fresh: true, rank: rank}}
}

func (d *draft) record(r model.Record) {
	switch {
	case r.Info != nil:
		d.tally.Info.Merge(*r.Info)
		d.tally.Notes.Info(r.Info)
	case r.Event != nil:
		d.event(r.Event)
	case r.Result != nil:
		d.result(r.Result)
	case r.Usage != nil:
		d.tokens.added.Apply(r)
		d.add(usageLane, r.Usage.At, func(e *encoder) { e.usage(r.Usage) })
	}
}

func (d *draft) event(ev *model.Event) {
	d.anchor(ev)
	d.tally.event(ev)
	d.tally.Notes.Event(ev)
	head := ""
	if ev.Kind == model.User || ev.Kind == model.Signal {
		head = cut(ev.Text, maxHead)
	}
	d.add(outlineLane, ev.N, func(e *encoder) { e.event(ev, head) })
	d.addText(proseLane, piece{ev.N, ev.Echo, ev.Text[len(head):]})
	if ev.Call != nil {
		d.addText(inputLane, piece{ev.N, ev.Echo, ev.Call.Input})
	}
	if !ev.Echo {
		d.addPassage(ev.N, RoleOf(ev), SearchText(ev))
	}
}

func (d *draft) result(r *model.Result) {
	echo := slices.Contains(d.tally.Echoes, r.N)
	d.tally.result(r.N, r.Ending)
	d.tally.Notes.Result(r)
	d.add(outlineLane, r.N, func(e *encoder) { e.result(r) })
	d.addText(outputLane, piece{r.N, echo, r.Output})
	if !echo {
		d.addPassage(r.N, Failure, r.Cause)
	}
}

// anchor notes the events with which a fork's copy of this thread could begin.
func (d *draft) anchor(e *model.Event) {
	if e.Key != 0 && (!d.tally.Anchored || e.Kind == model.Compaction || e.IsPrompt()) {
		d.growth.anchors = append(d.growth.anchors, e.Key)
		d.tally.Anchored = true
	}
	if e.Kind == model.Compaction {
		d.tally.Anchored = false
	}
}

func (d *draft) addPassage(n int, role Role, text string) {
	var words int
	d.scratch, words = d.terms.AppendAll(d.scratch[:0], text)
	if len(d.scratch) > 0 {
		p := NewPassage(n, d.tally.Turn, role, words)
		d.growth.passages = append(d.growth.passages, draftPassage{p, string(d.scratch)})
		d.held += len(d.scratch)
	}
}

func (d *draft) addText(l lane, p piece) {
	for rest := p.text; rest != ""; rest = rest[len(p.text):] {
		p.text = cut(rest, blockSize)
		d.add(l, p.n, func(e *encoder) { e.piece(p) })
	}
}

// add appends one record, about event n, to a lane.
func (d *draft) add(l lane, n int, write func(*encoder)) {
	t := &d.tails[l]
	if t.stored != nil {
		records, err := unpack(t.stored)
		t.stored, t.records, d.err = nil, encoder(records), cmp.Or(d.err, err)
	}
	before := len(t.records)
	if before == 0 {
		t.first, t.last = n, n
	}
	if last := len(d.spare) - 1; t.records == nil && last >= 0 {
		t.records, d.spare = d.spare[last], d.spare[:last]
	}
	write(&t.records)
	t.first, t.last, t.grown = min(t.first, n), max(t.last, n), true
	d.held += len(t.records) - before
	if len(t.records) >= blockSize {
		d.pack(l, false)
		t.records = t.records[:0]
	}
}

func (d *draft) pack(l lane, open bool) {
	t := &d.tails[l]
	b := block{lane: l, first: t.first, last: t.last, open: open, encoding: currentEncoding}
	d.scratch = d.zstd.EncodeAll(t.records, d.scratch[:0])
	b.data = slices.Clone(d.scratch)
	if l.isBulk() {
		var texts []string
		for records := (decoder{data: frozen(t.records)}); records.more(); {
			if p := records.piece(); !p.echo {
				texts = append(texts, p.text)
			}
		}
		d.scratch = d.terms.AppendSet(d.scratch[:0], texts)
		b.terms = string(d.scratch)
	}
	d.growth.blocks = append(d.growth.blocks, b)
	t.grown = false
}

// end hands the draft's buffers on to the next one.
func (d *draft) end() {
	const maxSpare = 4 * int(lanes)
	for l, t := range d.tails {
		if t.records != nil && cap(t.records) <= 4*blockSize && len(d.spare) < maxSpare {
			d.spare = append(d.spare, t.records[:0])
		}
		d.tails[l] = tail{}
	}
}

// take returns what the thread gained since the last take.
func (d *draft) take() (growth, error) {
	for l := range lanes {
		if d.tails[l].grown {
			d.pack(l, true)
		}
	}
	var err error
	d.tally.Tokens, err = d.tokens.total()
	d.err = cmp.Or(d.err, err)
	if d.err != nil {
		return growth{}, d.err
	}
	g := d.growth
	d.growth, d.held = growth{id: g.id, rank: g.rank}, 0

	g.info, g.refs = d.tally.Info, slices.Clone(d.tally.Notes.Refs)
	if g.tally, err = json.Marshal(d.tally); err != nil {
		return growth{}, fmt.Errorf("sum up session %s: %w", g.id.Session, err)
	}
	return g, nil
}
