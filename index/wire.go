package index

import (
	"encoding/binary"
	"errors"
	"time"
)

// errCorrupt means that stored bytes are not what we wrote.
var errCorrupt = errors.New("a stored block is damaged")

// An encoder appends fields: integers as varints, keys as eight bytes, and
// strings and lists after their length.
type encoder []byte

func (e *encoder) int(n int)     { e.int64(int64(n)) }
func (e *encoder) int64(n int64) { *e = binary.AppendVarint(*e, n) }
func (e *encoder) key(k uint64)  { *e = binary.LittleEndian.AppendUint64(*e, k) }

func (e *encoder) time(t time.Time) { e.int64(millis(t)) }

func (e *encoder) bool(b bool) {
	if b {
		e.int(1)
	} else {
		e.int(0)
	}
}

func (e *encoder) string(s string) {
	e.int(len(s))
	*e = append(*e, s...)
}

func (e *encoder) strings(list []string) {
	e.int(len(list))
	for _, s := range list {
		e.string(s)
	}
}

// A decoder reads what an encoder wrote. Its strings point into its input.
// After a fault it returns zero values, and err says so.
type decoder struct {
	data string
	at   int
	err  error

	encoding encoding // of the block, if data is one
}

func (d *decoder) more() bool { return d.at < len(d.data) }

func (d *decoder) fail() { d.at, d.err = len(d.data), errCorrupt }

func (d *decoder) int() int { return int(d.int64()) }

// int64 has a shortcut for one byte, which most lengths and flags are (BenchmarkVarint).
func (d *decoder) int64() int64 {
	if at := d.at; at < len(d.data) && d.data[at] < 0x80 {
		d.at++
		return unzigzag(d.data[at])
	}
	return d.varint()
}

// unzigzag reads a varint of one byte.
func unzigzag(b byte) int64 { return int64(b>>1) ^ -int64(b&1) }

func (d *decoder) varint() int64 {
	n, size := binary.Varint([]byte(d.data[d.at:min(d.at+binary.MaxVarintLen64, len(d.data))]))
	if size <= 0 {
		d.fail()
		return 0
	}
	d.at += size
	return n
}

func (d *decoder) key() uint64 {
	if s := d.take(8); s != "" {
		return binary.LittleEndian.Uint64([]byte(s))
	}
	return 0
}

func (d *decoder) time() time.Time { return fromMillis(d.int64()) }
func (d *decoder) bool() bool      { return d.int64() != 0 }
func (d *decoder) string() string  { return d.take(d.int()) }

// count reads the length of a list, each of whose items takes a byte or more.
func (d *decoder) count() int {
	n := d.int()
	if n < 0 || n > len(d.data)-d.at {
		d.fail()
		return 0
	}
	return n
}

func (d *decoder) take(n int) string {
	if n < 0 || n > len(d.data)-d.at {
		d.fail()
		return ""
	}
	d.at += n
	return d.data[d.at-n : d.at]
}

func (d *decoder) strings(a *arena) []string {
	n := d.count()
	if n == 0 {
		return nil
	}
	list := a.strings.take(n)
	for i := range list {
		list[i] = d.string()
	}
	return list
}
