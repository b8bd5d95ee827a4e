package codex

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/internal/base/jsonl"
)

const (
	// maxLiteralDepth is far beyond the nesting of any tool's arguments.
	maxLiteralDepth = 32
	// maxExpansion bounds what constants may add to a script's literals: each
	// can double the one before it.
	maxExpansion = 16 << 20
)

// A scriptCall is a place where a script calls a tool.
type scriptCall struct {
	tool    string
	args    jsonl.Value // with null for whatever is computed
	literal bool        // nothing in args is computed
	certain bool        // no branch, loop or function comes before it
}

// findCalls returns the calls of the form tools.NAME(ARGS) in JavaScript code.
// It knows strings, comments and constants, and nothing else of the language.
func findCalls(code string) (calls []scriptCall) {
	p := jsParser{tokens: tokenize(code), constants: make(map[string]string)}
	certain := true
	for p.i < len(p.tokens) {
		t := p.next()
		switch {
		case t.kind == jsString:
		case t.text == "const" && p.peek(1).is("="):
			name, start := p.peek(0).text, p.i
			p.i += 2
			delete(p.constants, name)
			if value, ok := p.literal(0); ok {
				p.constants[name] = value
			} else {
				p.i = start // it may hold calls
			}
		case t.text == "tools":
			if call, ok := p.call(); ok {
				call.certain = certain
				calls = append(calls, call)
			}
		case slices.Contains([]string{"if", "for", "while", "switch", "catch", "function", "=>", "?", "&&", "||"}, t.text):
			certain = false
		}
	}
	return calls
}

type jsParser struct {
	tokens    []jsToken
	i         int
	constants map[string]string // as JSON
	expanded  int
	computed  bool // a value was replaced by null
}

func (p *jsParser) peek(ahead int) jsToken {
	if p.i+ahead >= len(p.tokens) {
		return jsToken{}
	}
	return p.tokens[p.i+ahead]
}

func (p *jsParser) next() jsToken {
	t := p.peek(0)
	p.i++
	return t
}

// call reads what follows the word "tools".
func (p *jsParser) call() (call scriptCall, ok bool) {
	switch {
	case p.peek(0).is(".") && p.peek(2).is("("):
		call.tool = p.peek(1).text
		p.i += 3
	case p.peek(0).is("[") && p.peek(1).kind == jsString && p.peek(2).is("]") && p.peek(3).is("("):
		call.tool = p.peek(1).text
		p.i += 4
	default:
		return call, false
	}
	start := p.i
	p.computed = false
	value, ok := p.literal(0)
	if ok {
		call.args = parse(value)
	}
	if call.literal = ok && !p.computed; !call.literal {
		p.i = start // the arguments may hold calls
	}
	return call, true
}

// literal reads an expression as JSON, if it is a literal or a constant.
func (p *jsParser) literal(depth int) (value string, ok bool) {
	if p.peek(0).is("String") && p.peek(2).is("raw") && p.peek(3).kind == jsString {
		p.i += 3
	}
	switch t := p.next(); {
	case depth > maxLiteralDepth:
	case t.kind == jsString:
		for p.peek(0).is("+") && p.peek(1).kind == jsString {
			t.text += p.peek(1).text
			p.i += 2
		}
		value, ok = quote(t.text), true
	case t.is("{"):
		value, ok = p.collection("{", "}", depth)
	case t.is("["):
		value, ok = p.collection("[", "]", depth)
	case t.kind == jsWord && json.Valid([]byte(t.text)):
		value, ok = t.text, true
	case t.kind == jsWord:
		value, ok = p.constant(t.text)
	}
	// Anything but these would make the literal part of a larger expression.
	end := p.peek(0)
	return value, ok && (end.kind != jsSymbol || strings.ContainsAny(end.text[:1], ",;)]}"))
}

func (p *jsParser) constant(name string) (string, bool) {
	value, ok := p.constants[name]
	p.expanded += len(value)
	return value, ok && p.expanded < maxExpansion
}

// collection reads an object or an array, after its opening bracket.
func (p *jsParser) collection(opening, closing string, depth int) (string, bool) {
	var members []string
	for !p.peek(0).is(closing) {
		name := ""
		if closing == "}" {
			name = quote(p.peek(0).text) + ":"
			if p.peek(1).is(":") { // otherwise {cmd} is short for {cmd: cmd}
				p.i += 2
			}
		}
		start := p.i
		value, ok := p.literal(depth + 1)
		if !ok {
			p.i, p.computed, value = start, true, "null"
			if !p.skipExpression() {
				return "", false
			}
		}
		members = append(members, name+value)
		if p.peek(0).is(",") {
			p.i++
		} else if !p.peek(0).is(closing) {
			return "", false
		}
	}
	p.i++
	return opening + strings.Join(members, ",") + closing, true
}

// skipExpression moves to the comma or bracket that ends a computed value. It
// gives up at a long one, and at one that calls a tool, which must be found.
func (p *jsParser) skipExpression() bool {
	const maxTokens = 256
	depth := 0
	for range maxTokens {
		switch t := p.peek(0); {
		case t.kind == jsEnd, t.is("tools"):
			return false
		case t.is("(") || t.is("[") || t.is("{"):
			depth++
		case t.is(")") || t.is("]") || t.is("}"):
			if depth--; depth < 0 {
				return true
			}
		case t.is(",") && depth == 0:
			return true
		}
		p.i++
	}
	return false
}

func quote(s string) string { return string(gjson.AppendJSONString(nil, s)) }
