package jsonl

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// A Value is a part of a parsed text. The zero Value is one that is missing.
// Asking for what a Value is not gives the zero answer, so lookups chain:
//
//	line.Get("message").Get("id").Str()
//
// The strings that it returns are copies, and may be kept.
type Value struct {
	p *parser
	n uint32
}

// Exists reports whether the value is there, even as null.
func (v Value) Exists() bool { return v.p != nil }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.startsWith('{') }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.startsWith('[') }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.startsWith('"') }

// Bool reports whether the value is true, which some writers spell 1 or "true".
func (v Value) Bool() bool { return v.startsWith('t') || v.raw() == "1" || v.raw() == `"true"` }

func (v Value) startsWith(c byte) bool { return v.p != nil && v.p.text[v.p.nodes[v.n].start] == c }

// Raw returns the value as it was written.
func (v Value) Raw() string { return strings.Clone(v.raw()) }

// HeadSum returns a checksum of the length of Raw and of its first bytes.
func (v Value) HeadSum(limit int) uint32 {
	raw := v.raw()
	return checksum(uint32(len(raw)), unsafe.Slice(unsafe.StringData(raw), min(len(raw), limit)))
}

// Sum returns a checksum of Raw.
func (v Value) Sum() uint32 {
	raw := v.raw()
	return checksum(0, unsafe.Slice(unsafe.StringData(raw), len(raw)))
}

func (v Value) raw() string {
	if v.p == nil {
		return ""
	}
	n := &v.p.nodes[v.n]
	return v.p.text[n.start:n.end]
}

// Str returns the text of a string.
func (v Value) Str() string {
	if !v.IsString() {
		return ""
	}
	return v.p.str(v.n)
}

func (p *parser) str(i uint32) string {
	n := &p.nodes[i]
	s := p.text[n.start+1 : n.end-1]
	if n.escaped {
		s = unescape(s)
	} else {
		s = strings.Clone(s)
	}
	if !utf8.ValidString(s) {
		return string([]rune(s)) // as encoding/json would, so that an id is the same after a cursor held it
	}
	return s
}

// equals reports whether the string at node i is s, without copying it.
func (p *parser) equals(i uint32, s string) bool {
	if n := &p.nodes[i]; !n.escaped {
		return p.text[n.start+1:n.end-1] == s
	}
	return p.str(i) == s
}

// Text returns the text of a string, nothing for null, and the rest as written.
func (v Value) Text() string {
	if v.IsString() || v.startsWith('n') {
		return v.Str()
	}
	return v.Raw()
}

// Int returns the whole part of a number, also of one in quotes. It is zero for
// a number that is too large to be exact.
func (v Value) Int() int64 {
	text := strings.Trim(v.raw(), `"`)
	if text == "" {
		return 0
	}
	const exact = 1 << 53
	if f, err := strconv.ParseFloat(text, 64); err == nil && -exact < f && f < exact {
		return int64(f)
	}
	return 0
}

// Get returns an object's first member of that name.
func (v Value) Get(name string) Value {
	if !v.IsObject() {
		return Value{}
	}
	nodes := v.p.nodes
	for i, end := v.n+1, nodes[v.n].next; i < end; i = nodes[i+1].next {
		if n := &nodes[i]; (int(n.end-n.start) == len(name)+2 || n.escaped) && v.p.equals(i, name) {
			return Value{v.p, i + 1}
		}
	}
	return Value{}
}

// Either returns the first of the named members that is there and not null,
// for what has had several names.
func (v Value) Either(names ...string) Value {
	for _, name := range names {
		if member := v.Get(name); member.Exists() && !member.startsWith('n') {
			return member
		}
	}
	return Value{}
}

// Members yields the members of an object, in order.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsObject() {
			return
		}
		nodes := v.p.nodes
		for i := v.n + 1; i < nodes[v.n].next && yield(v.p.str(i), Value{v.p, i + 1}); {
			i = nodes[i+1].next
		}
	}
}

// Items yields the items of an array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			return
		}
		nodes := v.p.nodes
		for i := v.n + 1; i < nodes[v.n].next && yield(Value{v.p, i}); {
			i = nodes[i].next
		}
	}
}
