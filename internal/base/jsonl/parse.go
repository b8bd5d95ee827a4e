package jsonl

import "strings"

const (
	// MaxDepth bounds nesting. Parsers recurse, and a stack overflow cannot be
	// recovered from. Real transcripts nest about a dozen levels.
	MaxDepth = 1000
	// maxNodes bounds the index of one text to 64 MB.
	maxNodes = 4 << 20
)

// A parser validates JSON as strictly as encoding/json does, and in the same
// pass notes where each value lies, so that no lookup scans the text again:
//
//	text   {"a":[1,2],"b":3}
//	nodes  0 {…}  1 "a"  2 […]  3 1  4 2  5 "b"  6 3
//	next   7      2      5      4    5    6      7
//
// Its methods take the offset at which something starts, and return the offset
// after it, or invalid.
type parser struct {
	index bool // keep the nodes inside the outermost value

	text   string
	offset int64 // of text in its file
	nodes  []node
	fault  error // why the text is invalid
}

const invalid = -1

// A node is a value, or the name of a member.
type node struct {
	start, end uint32
	next       uint32 // the node after this one and all that it holds
	escaped    bool   // a string with a backslash in it
}

// Parse returns the value that text holds.
func Parse(text string) (Value, error) {
	p := parser{index: true}
	return p.parse(text)
}

// parse ends the life of the Values of the text before.
func (p *parser) parse(text string) (Value, error) {
	if len(text) > 1<<31-1 {
		return Value{}, errTooLong
	}
	p.text, p.nodes, p.fault = text, p.nodes[:0], errDamaged
	if end := p.value(p.space(0), 0); end == invalid || p.space(end) != len(text) {
		return Value{}, p.fault
	}
	return Value{p: p}, nil
}

func (p *parser) object(text string) (Value, error) {
	v, err := p.parse(text)
	if err == nil && !v.IsObject() {
		return Value{}, errDamaged
	}
	return v, err
}

// at returns the byte at i, or zero past the end.
func (p *parser) at(i int) byte {
	if uint(i) < uint(len(p.text)) {
		return p.text[i]
	}
	return 0
}

func (p *parser) space(i int) int {
	for c := p.at(i); c <= ' ' && (c == ' ' || c == '\t' || c == '\n' || c == '\r'); c = p.at(i) {
		i++
	}
	return i
}

func (p *parser) value(i, depth int) int {
	switch p.at(i) {
	case '"':
		return p.quoted(i)
	case '{':
		return p.container(i, depth, '}')
	case '[':
		return p.container(i, depth, ']')
	case 't':
		return p.word(i, "true")
	case 'f':
		return p.word(i, "false")
	case 'n':
		return p.word(i, "null")
	default:
		return p.number(i)
	}
}

func (p *parser) note(start, end int, escaped bool) int {
	p.nodes = append(p.nodes, node{uint32(start), uint32(end), uint32(len(p.nodes) + 1), escaped})
	return end
}

func (p *parser) container(i, depth int, closer byte) int {
	if depth == MaxDepth {
		p.fault = errTooDeep
		return invalid
	}
	self := len(p.nodes)
	p.note(i, i, false)
	i = p.space(i + 1)
	for more := p.at(i) != closer; more; {
		if closer == '}' {
			i = p.name(i)
		}
		if i = p.value(i, depth+1); i == invalid {
			return invalid
		}
		if !p.index {
			p.nodes = p.nodes[:self+1]
		} else if len(p.nodes) > maxNodes {
			p.fault = errTooMany
			return invalid
		}
		i = p.space(i)
		if more = p.at(i) == ','; more {
			i = p.space(i + 1)
		}
	}
	if p.at(i) != closer {
		return invalid
	}
	p.nodes[self].end, p.nodes[self].next = uint32(i+1), uint32(len(p.nodes))
	return i + 1
}

// name reads a member up to its value.
func (p *parser) name(i int) int {
	if p.at(i) != '"' {
		return invalid
	}
	if i = p.space(p.quoted(i)); p.at(i) != ':' {
		return invalid
	}
	return p.space(i + 1)
}

func (p *parser) word(i int, word string) int {
	if !strings.HasPrefix(p.text[i:], word) {
		return invalid
	}
	return p.note(i, i+len(word), false)
}

func (p *parser) number(start int) int {
	i := start
	if p.at(i) == '-' {
		i++
	}
	if p.at(i) == '0' {
		i++
	} else {
		i = p.digits(i)
	}
	if p.at(i) == '.' {
		i = p.digits(i + 1)
	}
	if c := p.at(i); c == 'e' || c == 'E' {
		if c := p.at(i + 1); c == '+' || c == '-' {
			i++
		}
		i = p.digits(i + 1)
	}
	if i == invalid {
		return invalid
	}
	return p.note(start, i, false)
}

func (p *parser) digits(start int) int {
	i := start
	for p.at(i)-'0' <= 9 {
		i++
	}
	if i == start {
		return invalid
	}
	return i
}
