package files

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	xunicode "golang.org/x/text/encoding/unicode"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/handoff/claim"
	"github.com/agent-history/agent-history/internal/text/markdown"
)

// decode returns the text of a file as an editor may have saved it: with a byte
// order mark, in UTF-16 or Windows-1252, with any line ends.
func decode(data []byte) string {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		data, _ = xunicode.UTF16(xunicode.LittleEndian, xunicode.UseBOM).NewDecoder().Bytes(data) // bad input is replaced, not refused
	case !utf8.Valid(data):
		data, _ = charmap.Windows1252.NewDecoder().Bytes(data)
	}
	return plain.Text(strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n"))
}

// key reduces a heading or a label to its letters: "## 5. 📋 Will Do:" is "willdo".
func key(title string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

// fenced reports for each line whether it belongs to a code block. A fence that is
// never closed opens none.
func fenced(lines []string) []bool {
	inside, open := make([]bool, len(lines)), 0
	for line := range markdown.Lines(strings.Join(lines, "\n")) {
		if line.Kind == markdown.Open {
			open = line.Number - 1
		}
		for ; line.Kind == markdown.Close && open < line.Number; open++ {
			inside[open] = true
		}
	}
	return inside
}

// boldLevel is the level of a line in bold, which people write for a heading.
const boldLevel = 7

// headingOf returns the level of a heading, or 0 for any other line.
func headingOf(line string) (level int, title string) {
	line = strings.TrimSpace(line)
	if title := strings.TrimLeft(line, "#"); title != line {
		return len(line) - len(title), strings.Trim(flat(title), "# ")
	}
	if strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**") && strings.Count(line, "**") == 2 && !strings.Contains(line, ":") {
		return boldLevel, flat(strings.Trim(line, "*"))
	}
	return 0, ""
}

// needsEscape reports whether a line of prose would be read as structure.
func needsEscape(line string) bool {
	line = strings.TrimLeft(strings.TrimSpace(line), `\`)
	level, _ := headingOf(line)
	return level > 0 || isRemark(line) || markdown.Read(line).InCode() || strings.HasPrefix(line, "<!--")
}

// escape puts a backslash before such lines, and unescape takes it away.
func escape(text string) string {
	return mapProse(text, func(indent, line string) string { return indent + `\` + line })
}

func unescape(text string) string {
	return mapProse(text, func(indent, line string) string { return indent + strings.TrimPrefix(line, `\`) })
}

func mapProse(text string, change func(indent, line string) string) string {
	lines := strings.Split(text, "\n")
	for i, code := range fenced(lines) {
		if rest := strings.TrimLeftFunc(lines[i], unicode.IsSpace); !code && needsEscape(rest) {
			lines[i] = change(lines[i][:len(lines[i])-len(rest)], rest)
		}
	}
	return strings.Join(lines, "\n")
}

// isRemark recognises a line in italics, in which a file speaks of itself:
// "_3 more._", "_Not specified._".
func isRemark(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) > 2 && line[0] == '_' && line[1] != '_' && strings.HasSuffix(line, "._")
}

// isNothing recognises what people write into an empty section.
func isNothing(text string) bool {
	saysNone := slices.Contains([]string{"none", "na", "nothing", "notrecorded"}, key(text)) && len(text) < len("_not recorded._ ")
	return saysNone || strings.Trim(flat(text), "-—–*_=. ") == ""
}

// itemsOf returns the items of a list, the rows of a table, or the paragraphs.
func itemsOf(body string) []string {
	var lines []string
	for line := range strings.SplitSeq(body, "\n") {
		switch level, _ := headingOf(line); {
		case level > 0, isRemark(line), strings.HasPrefix(strings.TrimSpace(line), ">"):
		case isRule(line):
			if n := len(lines); n > 0 && strings.Contains(line, "|") {
				lines = lines[:n-1] // the table's header
			}
		case cellsOf(line) != nil:
			lines = append(lines, "- "+strings.Join(cellsOf(line), dash))
		case strings.TrimSpace(line) != "":
			lines = append(lines, line)
		}
	}
	return slices.DeleteFunc(claim.Items(strings.Join(lines, "\n")), isNothing)
}

// dash joins a name and what is said of it.
const dash = " — "

func isRule(line string) bool {
	return strings.Contains(line, "--") && strings.Trim(flat(line), "|-: ") == ""
}

// cellsOf returns the cells of a table's row, or nil.
func cellsOf(line string) []string {
	row, isRow := strings.CutPrefix(strings.TrimSpace(line), "|")
	if !isRow {
		return nil
	}
	cells := strings.Split(strings.TrimSuffix(strings.ReplaceAll(row, `\|`, "\x00"), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(strings.ReplaceAll(cell, "\x00", "|"))
	}
	return cells
}

// fieldOf reads "**Name:** value", "- Name: value" and a table's "| Name | value |".
func fieldOf(line string) (name, value string) {
	if cells := cellsOf(line); len(cells) == 2 {
		return key(cells[0]), cells[1]
	}
	name, value, found := strings.Cut(line, ":")
	if !found {
		return "", ""
	}
	if strings.Count(name, "**") == 1 {
		value = strings.TrimPrefix(value, "**")
	}
	return key(name), flat(value)
}

func flat(text string) string { return strings.Join(strings.Fields(text), " ") }
