// Package tomledit changes one value in a TOML file that a person maintains.
//
// Encoding a parsed file again loses its comments and order, so an edit is a
// splice of whole lines, of one value, or of one member of an inline table. TOML
// has several ways to write a table, and not every splice suits them all: each
// edit is therefore parsed again, and refused unless just the intended value
// differs.
package tomledit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A Path is a key with the tables that lead to it.
type Path = []string

// Get decodes the table at path into v, and reports whether there is one.
func Get(doc []byte, path Path, v any) (bool, error) {
	d, err := parse(doc)
	if err != nil {
		return false, err
	}
	value := lookup(d.values, path)
	if value == nil {
		return false, nil
	}
	data, err := toml.Marshal(value)
	if err == nil {
		err = toml.Unmarshal(data, v)
	}
	if err != nil {
		return true, fmt.Errorf("%s has an unexpected form: %w", key(path), err)
	}
	return true, nil
}

// Set makes value, a string or a list of strings, the value at path. A missing
// table is added at the end. An equal value stays as it is written.
func Set(doc []byte, path Path, value any) ([]byte, error) {
	text, ok := literal(value)
	if !ok {
		return nil, fmt.Errorf("cannot write a %T", value)
	}
	d, err := parse(doc)
	if err != nil {
		return nil, err
	}
	if now, _ := literal(lookup(d.values, path)); now == text {
		return doc, nil
	}
	return d.checked(d.set(path, text), path, true)
}

// Delete takes out the value or table at path, if there is one. Comments on
// lines of their own stay.
func Delete(doc []byte, path Path) ([]byte, error) {
	d, err := parse(doc)
	if err != nil || lookup(d.values, path) == nil {
		return doc, err
	}
	text := d.text
	for _, s := range slices.Backward(d.statements) {
		if !within(s.path, path) || s.member && within(s.table, path) { // the latter goes with its table
			continue
		}
		if s.member {
			text = closeGap(text[:s.start], text[s.end:])
			continue
		}
		before := text[:s.start]
		if s.header {
			before = d.withoutBlankLine(before)
		}
		text = before + text[s.end:]
	}
	return d.checked(text, path, false)
}

// Revert makes the value or table at path what it is in original, in the same
// words, or deletes it if original has none.
func Revert(doc, original []byte, path Path) ([]byte, error) {
	d, err := parse(doc)
	if err != nil {
		return nil, err
	}
	o, err := parse(original)
	if err != nil {
		return nil, err
	}
	now, was := lookup(d.values, path), lookup(o.values, path)
	if was == nil {
		return Delete(doc, path)
	}
	if same(now, was) {
		return doc, nil
	}
	if s := o.assignment(path); s != nil {
		return d.checked(d.set(path, o.text[s.valueStart:s.valueEnd]), path, true)
	}
	names := table{}
	for _, side := range []any{now, was} {
		t, _ := side.(table)
		maps.Copy(names, t)
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if doc, err = Revert(doc, original, append(slices.Clone(path), name)); err != nil {
			return nil, err
		}
	}
	return doc, nil
}

// set returns the text with value, which is TOML, at path.
func (d *document) set(path Path, value string) string {
	if s := d.assignment(path); s != nil {
		return d.text[:s.valueStart] + value + d.text[s.valueEnd:]
	}
	parent, name := path[:len(path)-1], key(path[len(path)-1:])
	for outer := parent; len(outer) > 0; outer = outer[:len(outer)-1] {
		if s := d.assignment(outer); s != nil && d.text[s.valueStart] == '{' {
			return d.withMember(s, path, value)
		}
	}
	line := name + " = " + value + d.eol
	if at, ok := d.endOf(parent); ok {
		return d.text[:at] + line + d.text[at:]
	}
	header := "[" + key(parent) + "]" + d.eol
	if d.text != "" {
		header = d.eol + header
	}
	return d.text + header + line
}

// withMember returns the text with value at path, as the last member of the
// inline table that s assigns.
func (d *document) withMember(s *statement, path Path, value string) string {
	// A table that dotted keys have begun can only be continued by one.
	for len(path) > len(s.path)+1 && lookup(d.values, path[:len(path)-1]) == nil {
		path, value = path[:len(path)-1], "{ "+key(path[len(path)-1:])+" = "+value+" }"
	}
	member := key(path[len(s.path):]) + " = " + value
	if at, ok := d.endOf(s.path); ok {
		return d.text[:at] + ", " + member + d.text[at:]
	}
	return d.text[:s.valueStart+1] + member + d.text[s.valueStart+1:]
}

// closeGap joins the text around a member of an inline table, less one comma.
func closeGap(before, after string) string {
	const space = " \t"
	if shorter, ok := strings.CutSuffix(strings.TrimRight(before, space), ","); ok {
		return shorter + after
	}
	if shorter, ok := strings.CutPrefix(strings.TrimLeft(after, space), ","); ok {
		return before + strings.TrimLeft(shorter, space)
	}
	return before + after
}

// literal writes a string, or a list of them, as TOML.
func literal(value any) (string, bool) {
	switch v := value.(type) {
	case string:
		return quote(v), true
	case []string:
		return list(v)
	case []any:
		return list(v)
	}
	return "", false
}

func list[T any](values []T) (string, bool) {
	texts := make([]string, len(values))
	for i, value := range values {
		var ok bool
		if texts[i], ok = literal(value); !ok {
			return "", false
		}
	}
	return "[" + strings.Join(texts, ", ") + "]", true
}

func quote(s string) string {
	out := []byte{'"'}
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r < ' ' || r == 0x7f:
			out = fmt.Appendf(out, `\u%04X`, r)
		default:
			out = append(out, string(r)...)
		}
	}
	return string(out) + `"`
}

// key writes a path as a dotted key.
func key(path Path) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	parts := slices.Clone(path)
	for i, part := range parts {
		if part == "" || strings.Trim(part, bare) != "" {
			parts[i] = quote(part)
		}
	}
	return strings.Join(parts, ".")
}
