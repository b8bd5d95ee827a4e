package tomledit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const bom = "\uFEFF"

type table = map[string]any

// A document is a text with its meaning, and the places of its statements.
type document struct {
	bom, text string
	eol       string
	// unended says that the file's last line had no line break. In text it has.
	unended    bool
	values     table
	statements []statement
}

// A statement is a table's header, or an assignment.
type statement struct {
	header     bool
	table      Path // that it opens, or stands under
	path       Path // of the table, or of the value
	start, end int  // of its lines; for a member, of its key and value
	member     bool // it stands in an inline table

	valueStart, valueEnd int
}

func parse(doc []byte) (*document, error) {
	text := strings.TrimPrefix(string(doc), bom)
	d := &document{bom: string(doc[:len(doc)-len(text)]), text: text, eol: "\n", values: table{}}
	if err := toml.Unmarshal([]byte(text), &d.values); err != nil {
		reason := strings.TrimPrefix(err.Error(), "toml: ")
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := at.Position()
			reason = fmt.Sprintf("line %d: %s", line, reason)
		}
		return nil, fmt.Errorf("not valid TOML: %s", reason)
	}
	if strings.Contains(text, "\r\n") {
		d.eol = "\r\n"
	}
	if d.unended = text != "" && !strings.HasSuffix(text, "\n"); d.unended {
		d.text += d.eol
	}
	return d, d.scan()
}

func (d *document) scan() error {
	var p unstable.Parser
	p.Reset([]byte(d.text))
	var current Path
	for p.NextExpression() {
		node := p.Expression()
		s := d.statementOf(node, current)
		if s.header {
			current = s.path
		}
		s.table = current
		s.start = strings.LastIndexByte(d.text[:s.start], '\n') + 1
		s.end += strings.IndexByte(d.text[s.end:], '\n') + 1
		d.add(s, node)
	}
	return p.Error()
}

// statementOf locates a node that stands in the table at parent, without the
// space around it.
func (d *document) statementOf(node *unstable.Node, parent Path) statement {
	s := statement{header: node.Kind != unstable.KeyValue}
	for parts := node.Key(); parts.Next(); {
		raw := parts.Node().Raw
		if s.path == nil {
			s.start = int(raw.Offset)
		}
		s.path, s.end = append(s.path, string(parts.Node().Data)), int(raw.Offset+raw.Length)
	}
	if !s.header {
		s.table, s.path = parent, slices.Concat(parent, s.path)
		s.valueStart = len(d.text) - len(strings.TrimLeft(d.text[s.end:], " \t="))
		s.valueEnd = int(node.Raw.Offset + node.Raw.Length)
		s.end = s.valueEnd
	}
	return s
}

// add lists a statement, and after it the members of its inline table.
func (d *document) add(s statement, node *unstable.Node) {
	d.statements = append(d.statements, s)
	if s.header || node.Value().Kind != unstable.InlineTable {
		return
	}
	for members := node.Value().Children(); members.Next(); {
		m := d.statementOf(members.Node(), s.path)
		m.member = true
		d.add(m, members.Node())
	}
}

// assignment returns the statement that assigns to just this path, or nil.
func (d *document) assignment(path Path) *statement {
	for i, s := range d.statements {
		if !s.header && slices.Equal(s.path, path) {
			return &d.statements[i]
		}
	}
	return nil
}

// endOf returns where the last statement of a table ends.
func (d *document) endOf(path Path) (int, bool) {
	for _, s := range slices.Backward(d.statements) {
		if slices.Equal(s.table, path) {
			return s.end, true
		}
	}
	return 0, len(path) == 0
}

// checked returns the file for an edited text, if that has a value at path as
// wanted, and differs in nothing else.
func (d *document) checked(text string, path Path, present bool) ([]byte, error) {
	after := table{}
	err := toml.Unmarshal([]byte(text), &after)
	if err != nil || (lookup(after, path) != nil) != present || !same(without(d.values, path), without(after, path)) {
		return nil, fmt.Errorf("%s cannot be changed without rewriting the table around it", key(path))
	}
	if d.unended {
		text = strings.TrimSuffix(text, d.eol)
	}
	return []byte(d.bom + text), nil
}

func lookup(value any, path Path) any {
	for _, name := range path {
		t, _ := value.(table)
		value = t[name]
	}
	return value
}

// without returns a copy of t that lacks path, and the tables that held just it.
func without(t table, path Path) table {
	rest := table{}
	for name, value := range t {
		if name != path[0] {
			rest[name] = value
		} else if len(path) > 1 {
			if inner, ok := value.(table); !ok {
				rest[name] = value
			} else if inner = without(inner, path[1:]); len(inner) > 0 {
				rest[name] = inner
			}
		}
	}
	return rest
}

// same compares values by how they print, since to == a NaN is not itself.
func same(a, b any) bool { return fmt.Sprintf("%#v", a) == fmt.Sprintf("%#v", b) }

func within(path, parent Path) bool {
	return len(path) >= len(parent) && slices.Equal(path[:len(parent)], parent)
}
