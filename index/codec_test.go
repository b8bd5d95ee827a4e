package index

import (
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agent-history/agent-history/model"
)

// fill gives every field below v a value that is not zero.
func fill(v reflect.Value) {
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.UnixMilli(1e12).UTC()))
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fill(field)
		}
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case v.Kind() == reflect.String:
		v.SetString("text")
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(7).Convert(v.Type()))
	}
}

// A field that is added to the model fails here until optional.go lists it.
func TestEveryFieldOfTheModelIsStored(t *testing.T) {
	type records struct {
		Event  model.Event
		Result model.Result
		Usage  model.Usage
	}
	var want, got records
	fill(reflect.ValueOf(&want).Elem())
	want.Event.Call.Input, want.Event.Call.Ending, want.Result.Output = "", model.Ending{}, "" // other records hold these

	var e encoder
	e.event(&want.Event, want.Event.Text)
	e.result(&want.Result)
	e.usage(&want.Usage)
	d, a := decoder{data: string(e), encoding: currentEncoding}, new(arena)
	d.int()
	d.event(&got.Event, a)
	d.int()
	d.result(&got.Result, a)
	d.usage(&got.Usage)
	if diff := cmp.Diff(want, got); diff != "" || d.err != nil || d.more() {
		t.Errorf("error: %v; bytes left: %v\n%s", d.err, d.more(), diff)
	}
}

func TestOptionalFieldsThatAreNotKnownAreSkipped(t *testing.T) {
	type record struct {
		Name  model.Via
		Flag  bool
		Count int64
		List  []string
	}
	known := func(o *optionalFields, r *record) {
		o.field(1, &r.Name)
		o.field(2, &r.Flag)
		o.field(4, &r.Count)
		o.field(5, &r.List)
	}
	var want, got record
	fill(reflect.ValueOf(&want).Elem())
	var e encoder
	encodeOptional(&e, &want, func(o *optionalFields, r *record) {
		o.field(3, new("from a later release"))
		known(o, r)
	})
	d := decoder{data: string(e), encoding: currentEncoding}
	decodeOptional(&d, &got, known)
	if diff := cmp.Diff(want, got); diff != "" || d.err != nil || d.more() {
		t.Errorf("error: %v; bytes left: %v\n%s", d.err, d.more(), diff)
	}
}
