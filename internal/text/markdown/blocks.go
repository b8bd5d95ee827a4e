package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Block is a heading, a paragraph, a list item or a table's row, with its
// wrapped lines joined and single spaces between its words.
type Block struct {
	Line        // the first; its Text is the whole block's
	Nested bool // it is an item within an earlier one
}

// Blocks returns the blocks of text. Code is left out, and quotations lose their marks.
func Blocks(text string) []Block {
	var blocks []Block
	var parts []string // the lines of the last block, while it can go on
	end := func() {
		if len(parts) > 0 {
			blocks[len(blocks)-1].Text, parts = strings.Join(strings.Fields(strings.Join(parts, " ")), " "), nil
		}
	}
	listIndent := 0
	for line := range Lines(text) {
		if line.Kind == Paragraph && line.Text[0] == '>' {
			quoted := Read(strings.TrimLeft(line.Text, "> \t"))
			line.Kind, line.Text, line.Level = quoted.Kind, quoted.Text, quoted.Level
		}
		var last Block
		if len(blocks) > 0 {
			last = blocks[len(blocks)-1]
		}
		switch open := len(parts) > 0; {
		case open && line.Kind == Paragraph && continues(last.Kind, parts[len(parts)-1], line):
			parts = append(parts, line.Text)
			continue
		case open && line.Kind == Rule && last.Kind == Paragraph: // an underline: "===" or "---"
			blocks[len(blocks)-1].Kind, blocks[len(blocks)-1].Level = Heading, 1+strings.Count(line.Text[:1], "-")
		case line.Kind == Item && (last.Kind != Item || line.Indent() < listIndent):
			listIndent = line.Indent()
		}
		end()
		if line.Kind < Rule {
			blocks, parts = append(blocks, Block{line, line.Kind == Item && line.Indent() > listIndent}), []string{line.Text}
		}
	}
	end()
	return blocks
}

// continues tells a wrapped line from a new one, after a line of a block of the given kind.
func continues(kind Kind, before string, line Line) bool {
	const wrapped = 60 // bytes: no editor wraps a shorter line
	if kind != Paragraph && kind != Item {
		return false
	}
	first, _ := utf8.DecodeRuneInString(line.Text)
	unfinished := len(before) >= wrapped && !strings.HasSuffix(before, ".") || strings.HasSuffix(before, ",")
	return line.Indent() > 0 || unfinished && !unicode.IsUpper(first) && first != '@'
}
