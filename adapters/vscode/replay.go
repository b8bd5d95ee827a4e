package vscode

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
)

// Each line of a log changes the chat at a path k, a list of names and indexes.
// Any part of the chat may change later, so a log is always replayed from its start.
const (
	setAll   = "0" // v is the whole chat
	set      = "1" // v is the value at k
	appendTo = "2" // the list at k is cut to length i, if given, and gets the items of v
	remove   = "3" // the value at k is gone
)

// maxPath is twice as long as any that VS Code writes. Each step parses what is below it.
const maxPath = 12

// replay returns the chat as its log leaves it.
func replay(ctx context.Context, log string, rec *adapters.Recorder) (jsonl.Value, error) {
	chat := &node{raw: "{}"}
	err := rec.Values(ctx, log, new(jsonl.Cursor), func(line jsonl.Value) {
		if !chat.change(line) {
			rec.Skip("change that does not fit its chat")
		}
	})
	if err != nil {
		return jsonl.Value{}, err
	}
	var text strings.Builder
	chat.write(&text)
	return jsonl.Parse(text.String())
}

// A node is a JSON value. It stays text until a change reaches into it.
type node struct {
	raw     string
	members map[string]*node
	items   []*node
}

func (n *node) change(line jsonl.Value) (applied bool) {
	path, value := slices.Collect(line.Get("k").Items()), line.Get("v")
	if len(path) > maxPath {
		return false
	}
	for _, step := range path {
		if n = n.child(step); n == nil {
			return false
		}
	}
	switch line.Get("kind").Raw() {
	case setAll, set, remove:
		*n = node{raw: value.Raw()}
	case appendTo:
		n.open()
		if length := line.Get("i"); length.Exists() {
			n.items = n.items[:min(max(length.Int(), 0), int64(len(n.items)))]
		}
		for item := range value.Items() {
			n.items = append(n.items, &node{raw: item.Raw()})
		}
	default:
		return false
	}
	return true
}

// open takes an object or a list apart. Anything else becomes an empty list.
func (n *node) open() {
	if n.raw == "" {
		return
	}
	value, _ := jsonl.Parse(n.raw) // it is part of a line that was parsed
	n.raw = ""
	if value.IsObject() {
		n.members = make(map[string]*node)
	}
	for name, member := range value.Members() {
		n.members[name] = &node{raw: member.Raw()}
	}
	for item := range value.Items() {
		n.items = append(n.items, &node{raw: item.Raw()})
	}
}

// child returns a member, which it adds if need be, or an item. It is nil if there can be none.
func (n *node) child(step jsonl.Value) *node {
	n.open()
	switch name, i := step.Str(), step.Int(); {
	case n.members != nil:
		if n.members[name] == nil {
			n.members[name] = new(node)
		}
		return n.members[name]
	case !step.IsString() && 0 <= i && i < int64(len(n.items)):
		return n.items[i]
	default:
		return nil
	}
}

func (n *node) write(out *strings.Builder) {
	switch {
	case n.raw != "":
		out.WriteString(n.raw)
	case len(n.members) > 0:
		separator := "{"
		for _, name := range slices.Sorted(maps.Keys(n.members)) {
			quoted, _ := json.Marshal(name) // a string always can be
			out.WriteString(separator + string(quoted) + ":")
			n.members[name].write(out)
			separator = ","
		}
		out.WriteByte('}')
	case len(n.items) > 0:
		separator := "["
		for _, item := range n.items {
			out.WriteString(separator)
			item.write(out)
			separator = ","
		}
		out.WriteByte(']')
	default:
		out.WriteString("null")
	}
}
