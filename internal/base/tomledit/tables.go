package tomledit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// ReplaceTables edits the list of tables [[name]]: it takes out those whose
// positions drop picks, and adds values, which are structs, at the end.
func ReplaceTables[T any](doc []byte, name string, drop func(i int) bool, values ...T) ([]byte, error) {
	d, err := parse(doc)
	if err != nil {
		return nil, err
	}
	path := Path{name}
	list, _ := d.values[name].([]any)
	text, i, end := d.text, len(list), 0
	for _, s := range slices.Backward(d.statements) {
		switch {
		case s.member || !within(s.path, path):
		case s.header && len(s.path) == 1:
			i--
			if drop(i) {
				text = d.withoutBlankLine(text[:s.start]) + text[max(end, s.end):]
			}
			end = 0
		case len(s.path) == 1 && len(list) == 0 && len(values) > 0: // "name = []"
			text = text[:s.start] + text[s.end:]
		default:
			end = max(end, s.end)
		}
	}
	for _, value := range values {
		fields, err := toml.Marshal(value)
		if err != nil {
			return nil, fmt.Errorf("cannot write a %T: %w", value, err)
		}
		if text != "" {
			text += d.eol
		}
		text += "[[" + key(path) + "]]" + d.eol + strings.ReplaceAll(string(fields), "\n", d.eol)
	}
	var after table
	_ = toml.Unmarshal([]byte(text), &after) // checked says what is wrong
	return d.checked(text, path, after[name] != nil)
}

// withoutBlankLine returns the text before a table's header, less a blank line at its end.
func (d *document) withoutBlankLine(before string) string {
	if shorter := strings.TrimSuffix(before, d.eol); shorter == "" || strings.HasSuffix(shorter, "\n") {
		return shorter
	}
	return before
}
