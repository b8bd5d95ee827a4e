// Package jsonedit changes one value in a JSON file that a person maintains.
//
// The file may have comments, trailing commas and a byte order mark, or be
// empty. It is parsed only to learn where things are; an edit is a splice, so
// every other byte stays. A new value is laid out like its neighbours.
//
// [Delete] undoes the [Set] or [Append] that added a value, and [Prune] takes
// away the objects that were made to hold it. Together they give back the
// original bytes.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// A Path leads from the top of a document to a value. Each step is a member's
// name, or an index in decimal.
type Path = []string

// Verbatim is a value in the words of some document, as [Raw] returns it.
type Verbatim []byte

// Get decodes the value at path into v, and reports whether there is one.
func Get(doc []byte, path Path, v any) (bool, error) {
	d, err := parse(doc)
	if err != nil {
		return false, err
	}
	n, err := d.find(path)
	if n == nil {
		return false, err
	}
	if err := json.Unmarshal(standard(n), v); err != nil {
		return true, fmt.Errorf("%s has an unexpected form: %w", describe(path), err)
	}
	return true, nil
}

// Raw returns the text of the value at path, or nil if it cannot be found.
func Raw(doc []byte, path Path) Verbatim {
	d, err := parse(doc)
	if err != nil {
		return nil
	}
	n, _ := d.find(path)
	if n == nil {
		return nil
	}
	return Verbatim(d.text[n.StartOffset:n.EndOffset])
}

// Set makes value the value at path, adding the objects that lead there. An
// equal value stays as it is written, unless the new one is [Verbatim].
func Set(doc []byte, path Path, value any) ([]byte, error) {
	d, err := parse(doc)
	if err != nil {
		return nil, err
	}
	n, depth, err := d.descend(path)
	if err != nil {
		return nil, err
	}
	text, verbatim := value.(Verbatim)
	if verbatim && depth == len(path) {
		return d.checked(splice(d.text, n.StartOffset, n.EndOffset, string(text)))
	}
	data, err := encode(value)
	switch {
	case err != nil:
		return nil, err
	case depth == len(path) && equal(standard(n), data):
		return doc, nil
	case depth == len(path) || isNull(n):
		return d.checked(d.replace(n, nest(path[depth:], data)))
	case n.Value.Kind() != '{':
		return nil, fmt.Errorf("%s is not an object", describe(path[:depth]))
	}
	return d.checked(d.insert(n, quote(path[depth]), nest(path[depth+1:], data)))
}

// Append adds value at the end of the array at path, which need not exist.
func Append(doc []byte, path Path, value any) ([]byte, error) {
	d, err := parse(doc)
	if err != nil {
		return nil, err
	}
	n, err := d.find(path)
	switch {
	case err != nil:
		return nil, err
	case n == nil || isNull(n):
		return Set(doc, path, []any{value})
	case n.Value.Kind() != '[':
		return nil, fmt.Errorf("%s is not an array", describe(path))
	}
	data, err := encode(value)
	if err != nil {
		return nil, err
	}
	return d.checked(d.insert(n, "", data))
}

// Delete takes out the value at path, if there is one. Comments around it stay.
func Delete(doc []byte, path Path) ([]byte, error) {
	d, err := parse(doc)
	if err != nil {
		return nil, err
	}
	n, err := d.find(path)
	if n == nil || len(path) == 0 {
		return doc, err
	}
	parent, _ := d.find(path[:len(path)-1])
	return d.checked(d.remove(parent, n))
}

// Revert makes the value at path what it is in original, word for word, or
// deletes it and prunes if original has none.
func Revert(doc, original []byte, path Path) ([]byte, error) {
	if text := Raw(original, path); text != nil {
		return Set(doc, path, text)
	}
	doc, err := Delete(doc, path)
	if err != nil {
		return nil, err
	}
	return Prune(doc, original, path[:len(path)-1])
}

// Prune goes from path to the top. It deletes each empty object or array that
// original lacks, and writes one that was empty there as it was written.
func Prune(doc, original []byte, path Path) ([]byte, error) {
	for depth := len(path); depth >= 0; depth-- {
		var err error
		now, was := Raw(doc, path[:depth]), Raw(original, path[:depth])
		switch {
		case now == nil:
		case !isBlank(now):
			return doc, nil
		case was == nil && depth > 0:
			doc, err = Delete(doc, path[:depth])
		case depth == 0 && !hasValue(original):
			return withoutValue(doc, original), nil
		case isBlank(was) || string(was) == "null":
			doc, err = Set(doc, path[:depth], was)
		}
		if err != nil {
			return nil, err
		}
	}
	return doc, nil
}

// isBlank reports whether text is an object or array with only space inside.
func isBlank(text []byte) bool {
	bare := strings.Join(strings.Fields(string(text)), "")
	return bare == "{}" || bare == "[]"
}

func hasValue(doc []byte) bool {
	d, err := parse(doc)
	return err == nil && !d.valueless
}

// withoutValue undoes what parse adds to a file that has no value.
func withoutValue(doc, original []byte) []byte {
	d, err := parse(doc)
	if err != nil {
		return doc
	}
	rest := []byte(d.bom + d.text[:d.root.StartOffset] + strings.TrimPrefix(d.text[d.root.EndOffset:], d.eol))
	if bytes.Equal(bytes.TrimSpace(rest), bytes.TrimSpace(original)) {
		return original
	}
	return rest
}

// encode returns value as compact JSON. A command's "&" stays readable.
func encode(value any) ([]byte, error) {
	if text, ok := value.(Verbatim); ok {
		value = json.RawMessage(text)
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

func quote(name string) string {
	data, _ := encode(name) // a string always encodes
	return string(data)
}

// nest wraps data in one object for each step of path.
func nest(path Path, data []byte) []byte {
	if len(path) == 0 {
		return data
	}
	return fmt.Appendf(nil, "{%s:%s}", quote(path[0]), nest(path[1:], data))
}

func equal(a, b []byte) bool {
	var x, y any
	return json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}

func describe(path Path) string {
	if len(path) == 0 {
		return "the top level"
	}
	return quote(strings.Join(path, "."))
}
