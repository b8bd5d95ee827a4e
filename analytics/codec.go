package analytics

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/agent-history/agent-history/model"
)

// A codec either appends the fields that it is shown to data, or fills them in
// from it. So one list of a type's fields serves both ways, which cannot drift
// apart. All is made of varints; strings and lists follow their length.
type codec struct {
	data    []byte
	reading bool
	session *model.Session // whose data is read
	failed  bool           // data was not what a codec wrote
}

func (c *codec) require(sound bool) bool {
	if !sound {
		c.data, c.failed = nil, true
	}
	return sound
}

// pass writes n and returns it, or returns the next number.
func (c *codec) pass(n int64) int64 {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, n)
		return n
	}
	n, size := binary.Varint(c.data)
	if c.require(size > 0) {
		c.data = c.data[size:]
	}
	return n
}

// length passes a number of items, each of which takes a byte or more.
func (c *codec) length(n int) int {
	if n = int(c.pass(int64(n))); c.reading && !c.require(0 <= n && n <= len(c.data)) {
		return 0
	}
	return n
}

func numbers[T int | int64](c *codec, fields ...*T) {
	for _, n := range fields {
		*n = T(c.pass(int64(*n)))
	}
}

func list[T any](c *codec, items *[]T, item func(*T)) {
	if n := c.length(len(*items)); c.reading && n > 0 {
		*items = make([]T, n)
	}
	for i := range *items {
		item(&(*items)[i])
	}
}

func (c *codec) strings(fields ...*string) {
	for _, s := range fields {
		if n := c.length(len(*s)); c.reading {
			*s, c.data = string(c.data[:n]), c.data[n:]
		} else {
			c.data = append(c.data, *s...)
		}
	}
}

func (c *codec) floats(fields ...*float64) {
	for _, f := range fields {
		*f = math.Float64frombits(uint64(c.pass(int64(math.Float64bits(*f))))) // the bits stay as they are
	}
}

func (c *codec) bool(b *bool) {
	var n int64
	if *b {
		n = 1
	}
	*b = c.pass(n) != 0
}

// time keeps milliseconds, as the index does.
func (c *codec) time(t *time.Time) { *t = time.UnixMilli(c.pass(t.UnixMilli())).UTC() }
