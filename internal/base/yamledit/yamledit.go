// Package yamledit changes one entry in a YAML file that a person maintains.
//
// An entry stands in a collection under a key at the top of the file: by its
// name in a mapping, or with a field "name" in a list.
//
//	extensions:        mcpServers:
//	  tide:              - name: tide
//	    cmd: tide          command: tide
//
// A path is the key, the entry's name, and the fields within the entry. Only the
// entry's lines are written anew. The result is parsed again, and refused unless
// all else means what it did.
package yamledit

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// An Editor edits collections of one kind.
type Editor struct{ List bool }

// Get decodes the entries under a key, by name, into v.
func (e Editor) Get(doc []byte, path []string, v any) (bool, error) {
	d, err := e.parse(doc, path[0])
	if err != nil {
		return false, err
	}
	all := &yaml.Node{Kind: yaml.MappingNode}
	for _, entry := range d.entries {
		all.Content = append(all.Content, scalar(entry.name), entry.value)
	}
	for _, name := range path[1:] {
		if all = field(all, name); all == nil {
			return false, nil
		}
	}
	return d.key != nil, all.Decode(v)
}

// Set makes value the value at path, which leads to a field of an entry. An
// equal value stays as it is written.
func (e Editor) Set(doc []byte, path []string, value any) ([]byte, error) {
	d, err := e.parse(doc, path[0])
	if err != nil {
		return nil, err
	}
	entry := &yaml.Node{Kind: yaml.MappingNode}
	if old := d.find(path[1]); old != nil {
		entry = old.value
	} else if e.List {
		entry.Content = []*yaml.Node{scalar("name"), scalar(path[1])}
	}
	node := entry
	for _, name := range path[2:] {
		if node.Kind != yaml.MappingNode {
			*node = yaml.Node{Kind: yaml.MappingNode}
		}
		if field(node, name) == nil {
			node.Content = append(node.Content, scalar(name), &yaml.Node{})
		}
		node = field(node, name)
	}
	var wanted yaml.Node
	if err := wanted.Encode(value); err != nil {
		return nil, err
	}
	if reflect.DeepEqual(meaning(node), meaning(&wanted)) {
		return doc, nil
	}
	*node = wanted
	edited, err := d.replace(path[1], entry)
	if found, _ := e.Get(edited, path, new(any)); !found && err == nil { // the new lines lie past the settings' end
		return nil, errLayout
	}
	return edited, err
}

// Revert makes the entry at path what it is in original, or deletes it if
// original has none.
func (e Editor) Revert(doc, original []byte, path []string) ([]byte, error) {
	d, err := e.parse(doc, path[0])
	if err != nil {
		return nil, err
	}
	o, err := e.parse(original, path[0])
	if err != nil {
		return nil, err
	}
	if was := o.find(path[1]); was != nil {
		return d.replace(path[1], was.value)
	}
	now := d.find(path[1])
	if now == nil {
		return doc, nil
	}
	if len(d.entries) > 1 {
		return d.splice(path[1], now.start, now.end, "")
	}
	head := "" // the collection goes too, or is empty in the words that it was
	if o.key != nil {
		head = o.lines[o.key.Line-1]
	}
	return d.splice(path[1], d.key.Line-1, now.end, head+strings.Join(d.lines[d.key.Line:now.start], ""))
}

var errLayout = errors.New("not YAML settings with a key on each line")

const bom = "\uFEFF"

// A document is a file with the places of the entries of one collection.
type document struct {
	Editor
	bom, eol string
	unended  bool     // the file's last line had no line break; in lines it has
	lines    []string // each with its end
	name     string   // of the collection
	top, key *yaml.Node
	entries  []entry
}

type entry struct {
	name       string
	value      *yaml.Node
	start, end int // its lines, without the comments and blank lines after it
}

func (e Editor) parse(doc []byte, name string) (*document, error) {
	text := strings.TrimPrefix(string(doc), bom)
	d := &document{Editor: e, bom: string(doc[:len(doc)-len(text)]), eol: "\n", name: name, top: &yaml.Node{Kind: yaml.MappingNode}}
	if strings.Contains(text, "\r\n") {
		d.eol = "\r\n"
	}
	d.unended = text != "" && !strings.HasSuffix(text, "\n")
	if d.unended {
		text += d.eol
	}
	d.lines = slices.Collect(strings.Lines(text))
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return nil, fmt.Errorf("not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if len(root.Content) > 0 && root.Content[0].Tag != "!!null" {
		d.top = root.Content[0]
	}
	// Lines are counted by "\n", and YAML knows other ends.
	if d.top.Kind != yaml.MappingNode || strings.ContainsAny(strings.ReplaceAll(text, "\r\n", ""), "\r\u0085\u2028\u2029") {
		return nil, errLayout
	}
	end := len(d.lines)
	for i := len(d.top.Content) - 2; i >= 0; i -= 2 {
		key := d.top.Content[i]
		if key.Value == name {
			d.key = key
			d.scan(d.top.Content[i+1], end)
		}
		end = key.Line - 1
	}
	return d, nil
}

// scan lists the entries of a collection that ends before a line.
func (d *document) scan(collection *yaml.Node, end int) {
	for i, node := range collection.Content {
		switch name := field(node, "name"); {
		case collection.Kind == yaml.MappingNode && i%2 == 0:
			d.entries = append(d.entries, entry{name: node.Value, value: collection.Content[i+1], start: node.Line - 1})
		case collection.Kind == yaml.SequenceNode && name != nil:
			d.entries = append(d.entries, entry{name: name.Value, value: node, start: node.Line - 1})
		case collection.Kind == yaml.SequenceNode:
			d.entries = append(d.entries, entry{name: fmt.Sprint("#", i), value: node, start: node.Line - 1})
		}
	}
	for i := range slices.Backward(d.entries) {
		e := &d.entries[i]
		e.end = max(end, e.start+1)
		for e.end > e.start+1 && isBlank(d.lines[e.end-1]) {
			e.end--
		}
		end = e.start
	}
}

func isBlank(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

func (d *document) find(name string) *entry {
	if i := slices.IndexFunc(d.entries, func(e entry) bool { return e.name == name }); i >= 0 {
		return &d.entries[i]
	}
	return nil
}

// replace writes an entry where it stands, or after the last.
func (d *document) replace(name string, value *yaml.Node) ([]byte, error) {
	dropOuterComments(value)
	single := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{scalar(name), value}}
	if d.List {
		single = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{value}}
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(single), encoder.Close()); err != nil {
		return nil, err
	}
	indent, text := "  ", ""
	if len(d.entries) > 0 {
		first := d.lines[d.entries[0].start]
		indent = first[:len(first)-len(strings.TrimLeft(first, " "))]
	}
	text += indent + strings.ReplaceAll(strings.TrimSuffix(out.String(), "\n"), "\n", d.eol+indent) + d.eol
	switch old := d.find(name); {
	case old != nil:
		return d.splice(name, old.start, old.end, text)
	case len(d.entries) > 0:
		end := d.entries[len(d.entries)-1].end
		return d.splice(name, end, end, text)
	case d.key != nil:
		return d.splice(name, d.key.Line-1, d.key.Line, d.name+":"+d.eol+text)
	}
	return d.splice(name, len(d.lines), len(d.lines), d.name+":"+d.eol+text)
}

// dropOuterComments takes from an entry the comments above and below it, whose
// lines stay in the file.
func dropOuterComments(node *yaml.Node) {
	node.HeadComment = ""
	var dropFeet func(*yaml.Node)
	dropFeet = func(n *yaml.Node) {
		n.FootComment = ""
		for _, inner := range n.Content[max(len(n.Content)-2, 0):] {
			dropFeet(inner)
		}
	}
	dropFeet(node)
}

// splice returns the file with other text for some lines, if that changes no
// more than one entry.
func (d *document) splice(name string, start, end int, text string) ([]byte, error) {
	text = strings.Join(d.lines[:start], "") + text + strings.Join(d.lines[end:], "")
	if d.unended {
		text = strings.TrimSuffix(text, d.eol)
	}
	after, err := d.parse([]byte(text), d.name)
	if err != nil || !reflect.DeepEqual(d.besides(name), after.besides(name)) {
		return nil, fmt.Errorf("%s cannot be changed without rewriting the text around it", d.name)
	}
	return []byte(d.bom + text), nil
}

// besides returns the meaning of all but one entry.
func (d *document) besides(name string) (all []any) {
	for i := 0; i < len(d.top.Content); i += 2 {
		key, value := d.top.Content[i], d.top.Content[i+1]
		if key != d.key || value.Kind == yaml.AliasNode || value.Kind == yaml.ScalarNode && value.Tag != "!!null" {
			all = append(all, key.Value, meaning(value))
		}
	}
	for _, e := range d.entries {
		if e.name != name {
			all = append(all, e.name, meaning(e.value))
		}
	}
	return all
}

func meaning(node *yaml.Node) (value any) {
	_ = node.Decode(&value) // what cannot be decoded has none
	return value
}

func scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

// field returns the value of a mapping's field, or nil.
func field(mapping *yaml.Node, name string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i+1]
		}
	}
	return nil
}
