package index

import (
	"encoding/json"
	"reflect"

	"github.com/agent-history/agent-history/model"
)

// From encoding 2 on, a record ends with its optional fields:
//
//	length of all │ number, length, value │ number, length, value │ ...
//
// A field at its zero value is left out, and a number that is not known is
// skipped. So a new field of the model takes one line below, such as
//
//	o.field(1, &e.Name)
//
// and no new encoding. Numbers are stored: never change or reuse one.

func eventFields(o *optionalFields, e *model.Event) {
	o.field(1, &e.Dropped)
	o.field(2, &e.Rewound)
	o.field(3, &e.Choice)
	o.field(4, &e.Undone)
}

func callFields(o *optionalFields, c *model.Call) {
	o.field(1, &c.OutputDropped)
}

func endingFields(o *optionalFields, e *model.Ending) {
	o.field(1, &e.Reported)
}

func usageFields(*optionalFields, *model.Usage) {}

// optionalFields writes a record's optional fields, or reads one of them.
type optionalFields struct {
	written encoder

	reading bool
	number  int // of the field that is being read
	value   decoder
}

// field writes or reads what pointer points at. Strings, booleans and integers
// are stored as such, and any other type as JSON.
func (o *optionalFields) field(number int, pointer any) {
	v := reflect.ValueOf(pointer).Elem()
	switch {
	case o.reading && number == o.number:
		o.read(v)
	case !o.reading && !v.IsZero():
		o.written.int(number)
		o.written.string(string(encodeValue(v)))
	}
}

func encodeValue(v reflect.Value) (e encoder) {
	switch {
	case v.Kind() == reflect.String:
		return encoder(v.String())
	case v.Kind() == reflect.Bool:
		return nil // that it is there says true
	case v.CanInt():
		e.int64(v.Int())
		return e
	}
	e, _ = json.Marshal(v.Interface()) // the model is made to be JSON
	return e
}

func (o *optionalFields) read(v reflect.Value) {
	switch {
	case v.Kind() == reflect.String:
		v.SetString(o.value.data)
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(o.value.int64())
	case json.Unmarshal([]byte(o.value.data), v.Addr().Interface()) != nil:
		o.value.fail()
	}
}

func encodeOptional[T any](e *encoder, record *T, fields func(*optionalFields, *T)) {
	var o optionalFields
	fields(&o, record)
	e.string(string(o.written))
}

func decodeOptional[T any](d *decoder, record *T, fields func(*optionalFields, *T)) {
	if d.encoding < withOptionalFields {
		return
	}
	for all := (decoder{data: d.string()}); all.more(); {
		o := optionalFields{reading: true, number: all.int(), value: decoder{data: all.string()}}
		fields(&o, record)
		if all.err != nil || o.value.err != nil {
			d.fail()
		}
	}
}
