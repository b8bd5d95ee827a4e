package jsonedit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const space = " \t\r\n"

func splice(text string, from, to int, with string) string { return text[:from] + with + text[to:] }

// replace returns the text with data in place of n.
func (d *document) replace(n *hujson.Value, data []byte) string {
	with := string(data)
	if strings.Contains(d.text[n.StartOffset:n.EndOffset], "\n") || isNull(n) && d.isSpread() {
		with = d.spread(data, d.indentAt(n.StartOffset))
	}
	return splice(d.text, n.StartOffset, n.EndOffset, with)
}

// insert returns the text with a last item added to parent. name is quoted, or
// empty for an element. The item goes after any comment that ends the parent,
// which so stays with what it was written for.
func (d *document) insert(parent *hujson.Value, name string, data []byte) string {
	siblings, extra := items(parent), tail(parent)
	padding := extra[len(strings.TrimRight(extra, space)):]
	at := parent.EndOffset - 1 - len(padding) + max(lineBreak(padding), 0)
	indent, ownLine := d.indentAt(parent.StartOffset)+d.unit(), lineBreak(padding) >= 0
	var closing, gap string

	if len(siblings) > 0 {
		last := siblings[len(siblings)-1].first
		if bytes.ContainsRune(last.BeforeExtra, '\n') {
			indent, ownLine = d.indentAt(last.StartOffset), true
		}
		if strings.Contains(d.text, `": `) {
			gap = " "
		}
	} else if !ownLine && extra == padding && d.isSpread() {
		ownLine, closing = true, d.eol+d.indentAt(parent.StartOffset)
	}

	lead, value := gap, string(data)
	if ownLine {
		lead, gap, value = d.eol+indent, " ", d.spread(data, indent)
	}
	if name != "" {
		value = name + ":" + gap + value
	}
	if len(siblings) == 0 {
		return splice(d.text, at, at, lead+value+closing)
	}
	comma := siblings[len(siblings)-1].comma()
	if d.text[comma] == ',' {
		return splice(d.text, at, at, lead+value+",")
	}
	return splice(splice(d.text, at, at, lead+value), comma, comma, ",")
}

// remove returns the text without n, its line and one comma.
func (d *document) remove(parent, n *hujson.Value) string {
	siblings := items(parent)
	i := slices.IndexFunc(siblings, func(it item) bool { return it.value == n })
	it, text := siblings[i], d.text
	hasComma := text[it.comma()] == ','
	if hasComma {
		text = splice(text, it.comma(), it.comma()+1, "")
	}

	before := string(it.first.BeforeExtra)
	lead := before[len(strings.TrimRight(before, space)):]
	if last := strings.LastIndexByte(lead, '\n'); last >= 0 {
		lead = lead[len(strings.TrimSuffix(lead[:last], "\r")):]
	}
	from, to := it.first.StartOffset-len(lead), n.EndOffset
	switch {
	case strings.Contains(before, "//") && lineBreak(lead) == 0 && lineBreak(text[to:]) != 0:
		from = it.first.StartOffset // or the comment would swallow what follows
	case i == 0 && hasComma && before == "":
		to = len(text) - len(strings.TrimLeft(text[to:], " "))
	}
	text = splice(text, from, to, "")
	if !hasComma && i > 0 {
		comma := siblings[i-1].comma()
		text = splice(text, comma, comma+1, "")
	}
	return text
}

// lineBreak returns where the first line of s ends, or -1.
func lineBreak(s string) int {
	line, _, found := strings.Cut(s, "\n")
	if !found {
		return -1
	}
	return len(strings.TrimSuffix(line, "\r"))
}

// spread lays data out on several lines, for a place that is indented so far.
func (d *document) spread(data []byte, indent string) string {
	var out bytes.Buffer
	_ = json.Indent(&out, data, indent, d.unit()) // we encoded it
	return strings.ReplaceAll(out.String(), "\n", d.eol)
}

// isSpread reports whether the document is, or may become, one of several lines.
func (d *document) isSpread() bool {
	return len(items(&d.root)) == 0 || strings.Contains(d.text[d.root.StartOffset:d.root.EndOffset], "\n")
}

// unit returns one level of the document's indentation.
func (d *document) unit() string {
	var unit string
	if top := items(&d.root); len(top) > 0 {
		unit = d.indentAt(top[0].first.StartOffset)
	}
	return cmp.Or(unit, "  ")
}

// indentAt returns the indentation of the line that holds an offset.
func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
