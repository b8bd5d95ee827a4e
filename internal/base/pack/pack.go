// Package pack encodes the digests that the index keeps for one build of the
// program. All is made of varints; strings and lists follow their length.
// A negative length says how far back a string stands already, and its length comes next.
package pack

import (
	"bytes"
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
	at      int // where reading goes on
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
		c.data, c.at, c.failed = nil, 0, true
	}
	return sound
}

// pass writes n and returns it, or returns the next number.
func (c *Codec) pass(n int64) int64 {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, n)
		return n
	}
	if c.at < len(c.data) && c.data[c.at]&0x81 == 0 { // from 0 to 63, as most are
		c.at++
		return int64(c.data[c.at-1] >> 1)
	}
	n, size := binary.Varint(c.data[c.at:])
	if c.Require(size > 0) {
		c.at += size
	}
	return n
}

// length passes a number of items, each of which takes a byte or more.
func (c *Codec) length(n int) int {
	if n = int(c.pass(int64(n))); c.reading && !c.Require(0 <= n && n <= len(c.data)-c.at) {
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
		if c.reading {
			*s = c.readString()
		} else {
			c.writeString(*s)
		}
	}
}

// writeString refers back to a text that was written shortly before, also as a part of another.
func (c *Codec) writeString(s string) {
	const shortest, window = 8, 1024
	recent := c.data[max(len(c.data)-window, 0):]
	if at := bytes.Index(recent, []byte(s)); at >= 0 && len(s) >= shortest {
		c.pass(int64(at - len(recent)))
		c.pass(int64(len(s)))
		return
	}
	c.pass(int64(len(s)))
	c.data = append(c.data, s...)
}

func (c *Codec) readString() string {
	from := int64(c.at)
	n := c.pass(0)
	if n < 0 {
		from, n = from+n, c.pass(0)
	} else {
		from, c.at = int64(c.at), c.at+int(min(n, int64(len(c.data)-c.at)))
	}
	if !c.Require(from >= 0 && n >= 0 && n <= int64(c.at)-from) || n == 0 {
		return ""
	}
	return unsafe.String(&c.data[from], n)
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
