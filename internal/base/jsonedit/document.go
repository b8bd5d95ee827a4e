package jsonedit

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

const bom = "\uFEFF"

// maxDepth keeps the parser, which recurses, far from the end of the stack.
const maxDepth = 100_000

// A document is a text with its tree. The tree's offsets are into text.
type document struct {
	bom, text string
	eol       string
	root      hujson.Value
	// valueless says that the file held comments at most, and that text has had
	// an empty object added.
	valueless bool
}

func parse(doc []byte) (*document, error) {
	text := strings.TrimPrefix(string(doc), bom)
	d := &document{bom: string(doc[:len(doc)-len(text)]), text: text, eol: "\n"}
	if strings.Contains(text, "\r\n") {
		d.eol = "\r\n"
	}
	if tooDeep(text) {
		return nil, errors.New("not valid JSON: it is nested too deeply")
	}
	var err error
	if d.root, err = tree(text); err == nil {
		return d, nil
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		d.text += d.eol
	}
	start := len(d.text)
	d.text, d.valueless = d.text+"{}"+d.eol, true
	if root, again := hujson.Parse([]byte(d.text)); again == nil && root.StartOffset == start {
		d.root = root
		return d, nil
	}
	return nil, fmt.Errorf("not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
}

// tree parses text. Editors accept a last line that is a comment and has no line
// end, which hujson does not.
func tree(text string) (hujson.Value, error) {
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		if ended, again := hujson.Parse([]byte(text + "\n")); again == nil {
			return ended, nil
		}
	}
	return root, err
}

func tooDeep(text string) bool {
	depth := 0
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch text[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return depth > maxDepth
}

// checked returns the file for an edited text, unless the edit broke it.
func (d *document) checked(text string) ([]byte, error) {
	if _, err := tree(text); err != nil {
		return nil, fmt.Errorf("the edit would not leave valid JSON: %w", err)
	}
	return []byte(d.bom + text), nil
}

// find returns the value at path, or nil.
func (d *document) find(path Path) (*hujson.Value, error) {
	n, depth, err := d.descend(path)
	if err != nil || depth < len(path) {
		return nil, err
	}
	return n, nil
}

// descend follows path as far as it exists, and says how many steps that was.
func (d *document) descend(path Path) (n *hujson.Value, depth int, err error) {
	n = &d.root
	for depth, step := range path {
		var next *hujson.Value
		for i, it := range items(n) {
			if it.name(i) != step {
				continue
			}
			if next != nil {
				// Programs differ in which one they take.
				return nil, 0, fmt.Errorf("%s appears twice", describe(path[:depth+1]))
			}
			next = it.value
		}
		if next == nil {
			return n, depth, nil
		}
		n = next
	}
	return n, len(path), nil
}

// An item is a member of an object, or an element of an array.
type item struct {
	first *hujson.Value // the name, or for an element the value
	value *hujson.Value
}

func (it item) name(index int) string {
	if it.first == it.value {
		return strconv.Itoa(index)
	}
	return it.first.Value.(hujson.Literal).String()
}

// comma returns where the comma after the item stands, if it has one.
func (it item) comma() int { return it.value.EndOffset + len(it.value.AfterExtra) }

func items(n *hujson.Value) (all []item) {
	switch v := n.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			all = append(all, item{&v.Members[i].Name, &v.Members[i].Value})
		}
	case *hujson.Array:
		for i := range v.Elements {
			all = append(all, item{&v.Elements[i], &v.Elements[i]})
		}
	}
	return all
}

// tail returns the space and comments before a closing bracket.
func tail(n *hujson.Value) string {
	if object, ok := n.Value.(*hujson.Object); ok {
		return string(object.AfterExtra)
	}
	return string(n.Value.(*hujson.Array).AfterExtra)
}

func isNull(n *hujson.Value) bool { return n.Value.Kind() == 'n' }

// standard returns a value as plain JSON.
func standard(n *hujson.Value) []byte {
	clone := n.Clone()
	clone.Minimize()
	return clone.Pack()
}
