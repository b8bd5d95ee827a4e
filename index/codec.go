package index

import (
	"github.com/agent-history/agent-history/model"
)

// An encoding says how the records of a block are laid out. Each block names its
// own, so none is ever rewritten for a new one. The numbers are stored.
type encoding int

const (
	// withOptionalFields adds those of optional.go to the fixed fields of encoding 1.
	withOptionalFields encoding = 2
	currentEncoding             = withOptionalFields
)

// Each record of the outline lane starts with one of these.
const (
	tagEvent = iota + 1
	tagResult
)

// event writes e with head in place of its text, and without its call's input.
func (e *encoder) event(ev *model.Event, head string) {
	e.int(tagEvent)
	e.int(ev.N)
	e.int(ev.Turn)
	e.bool(ev.Key != 0)
	if ev.Key != 0 {
		e.key(ev.Key)
	}
	e.time(ev.Time)
	e.int(ev.Size)
	e.string(string(ev.Kind))
	e.string(string(ev.Via))
	e.string(ev.Skill)
	e.bool(ev.Echo)
	e.string(head)
	encodeOptional(e, ev, eventFields)

	e.bool(ev.Call != nil)
	if c := ev.Call; c != nil {
		e.string(c.Name)
		e.string(string(c.Action))
		e.string(c.Command)
		e.strings(c.Paths)
		e.string(c.Detail)
		e.strings(c.Steps)
		e.string(string(c.Check))
		encodeOptional(e, c, callFields)
	}
	e.bool(ev.Todos != nil)
	if t := ev.Todos; t != nil {
		e.bool(t.Partial)
		e.int(len(t.Items))
		for _, item := range t.Items {
			e.string(item.ID)
			e.string(item.Text)
			e.string(string(item.Status))
		}
	}
}

func (d *decoder) event(ev *model.Event, a *arena) {
	*ev = model.Event{N: d.int(), Turn: d.int()}
	if d.bool() {
		ev.Key = d.key()
	}
	ev.Time, ev.Size = d.time(), d.int()
	ev.Kind, ev.Via = model.Kind(d.string()), model.Via(d.string())
	ev.Skill, ev.Echo, ev.Text = d.string(), d.bool(), d.string()
	decodeOptional(d, ev, eventFields)

	if d.bool() {
		ev.Call = &a.calls.take(1)[0]
		*ev.Call = model.Call{
			Name: d.string(), Action: model.Action(d.string()), Command: d.string(), Paths: d.strings(a),
			Detail: d.string(), Steps: d.strings(a), Check: model.Check(d.string()),
		}
		decodeOptional(d, ev.Call, callFields)
	}
	if d.bool() {
		ev.Todos = &model.Todos{Partial: d.bool()}
		for range d.count() {
			ev.Todos.Items = append(ev.Todos.Items, model.Todo{ID: d.string(), Text: d.string(), Status: model.TodoStatus(d.string())})
		}
	}
}

// result writes r without its output.
func (e *encoder) result(r *model.Result) {
	e.int(tagResult)
	e.int(r.N)
	e.time(r.Ended)
	e.int(r.Size)
	e.int64(int64(r.Digest))
	e.string(string(r.Outcome))
	e.bool(r.ExitCode != nil)
	if r.ExitCode != nil {
		e.int(*r.ExitCode)
	}
	e.string(r.Cause)
	e.string(r.Child)
	encodeOptional(e, &r.Ending, endingFields)
}

func (d *decoder) result(r *model.Result, a *arena) {
	*r = model.Result{N: d.int()}
	r.Ended, r.Size = d.time(), d.int()
	r.Digest = uint32(d.int64()) // written from a uint32
	r.Outcome = model.Outcome(d.string())
	if d.bool() {
		r.ExitCode = &a.codes.take(1)[0]
		*r.ExitCode = d.int()
	}
	r.Cause, r.Child = d.string(), d.string()
	decodeOptional(d, &r.Ending, endingFields)
}

func (e *encoder) usage(u *model.Usage) {
	e.key(u.Key)
	e.int(u.At)
	e.time(u.Time)
	for _, n := range [...]int64{u.Tokens.Input, u.Tokens.Output, u.Tokens.CacheRead, u.Tokens.CacheWrite, u.CacheWriteHour, u.Window} {
		e.int64(n)
	}
	e.string(u.Model)
	e.string(u.Branch)
	encodeOptional(e, u, usageFields)
}

func (d *decoder) usage(u *model.Usage) {
	*u = model.Usage{
		Key: d.key(), At: d.int(), Time: d.time(),
		Tokens:         model.Tokens{Input: d.int64(), Output: d.int64(), CacheRead: d.int64(), CacheWrite: d.int64()},
		CacheWriteHour: d.int64(), Window: d.int64(),
		Model: d.string(), Branch: d.string(),
	}
	decodeOptional(d, u, usageFields)
}

// A piece is the record of the text lanes: a text of event n, or part of one.
type piece struct {
	n    int
	echo bool // it is kept, but not to be found
	text string
}

func (e *encoder) piece(p piece) {
	e.int(p.n)
	e.bool(p.echo)
	e.string(p.text)
}

func (d *decoder) piece() piece { return piece{n: d.int(), echo: d.bool(), text: d.string()} }
