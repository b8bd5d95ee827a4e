// Package pack encodes the digests that the index keeps for one build of the
// program. All is made of varints; strings and lists follow their length.
package pack

import (
	"encoding/binary"
	"math"
	"time"
	"unsafe"
)

// A Codec either appends the fields that it is shown to its data, or fills them in
// from it. So one list of a type's fields serves both ways, which cannot drift
// apart. Its zero value writes.
type Codec struct {
	data    []byte
	reading bool
	failed  bool
}

// Reader returns a Codec that fills fields in from data. The strings that it reads are
// parts of data, which must not change any more.
func Reader(data []byte) *Codec { return &Codec{data: data, reading: true} }

// Reading reports whether c fills fields in.
func (c *Codec) Reading() bool { return c.reading }

// Bytes returns what was written.
func (c *Codec) Bytes() []byte { return c.data }

// Failed reports whether the data was not what a Codec wrote.
func (c *Codec) Failed() bool { return c.failed }

// Require returns sound, and makes c fail without it.
func (c *Codec) Require(sound bool) bool {
	if !sound {
		c.data, c.failed = nil, true
	}
	return sound
}

// pass writes n and returns it, or returns the next number.
func (c *Codec) pass(n int64) int64 {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, n)
		return n
	}
	n, size := binary.Varint(c.data)
	if c.Require(size > 0) {
		c.data = c.data[size:]
	}
	return n
}

// length passes a number of items, each of which takes a byte or more.
func (c *Codec) length(n int) int {
	if n = int(c.pass(int64(n))); c.reading && !c.Require(0 <= n && n <= len(c.data)) {
		return 0
	}
	return n
}

// Numbers passes whole numbers.
func Numbers[T int | int64](c *Codec, fields ...*T) {
	for _, n := range fields {
		*n = T(c.pass(int64(*n)))
	}
}

// List passes a list. item must pass at least one field.
func List[T any](c *Codec, items *[]T, item func(*T)) {
	if n := c.length(len(*items)); c.reading && n > 0 {
		*items = make([]T, n)
	}
	for i := range *items {
		item(&(*items)[i])
	}
}

// Strings passes strings.
func (c *Codec) Strings(fields ...*string) {
	for _, s := range fields {
		if n := c.length(len(*s)); c.reading {
			*s, c.data = unsafe.String(unsafe.SliceData(c.data), n), c.data[n:]
		} else {
			c.data = append(c.data, *s...)
		}
	}
}

// Floats passes numbers bit for bit.
func (c *Codec) Floats(fields ...*float64) {
	for _, f := range fields {
		*f = math.Float64frombits(uint64(c.pass(int64(math.Float64bits(*f))))) // the bits stay as they are
	}
}

// Bools passes truth values.
func (c *Codec) Bools(fields ...*bool) {
	for _, b := range fields {
		var n int64
		if *b {
			n = 1
		}
		*b = c.pass(n) != 0
	}
}

// Time keeps milliseconds, as the index does.
func (c *Codec) Time(t *time.Time) { *t = time.UnixMilli(c.pass(t.UnixMilli())).UTC() }
