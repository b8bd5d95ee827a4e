package markup

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
)

// Quoted returns a message as a Markdown quotation for any renderer. It keeps its
// formatting, but its HTML and images are escaped, and a code block that it
// leaves open ends with it.
func Quoted(message string) string {
	if len(message) > longestMarkdown {
		return Fenced("", message)
	}
	// Escaping can move the bounds of code, so it is repeated until nothing changes.
	const rounds = 4
	quoted := "> " + strings.NewReplacer("\r\n", "\n> ", "\r", "\n> ", "\n", "\n> ").Replace(strings.TrimSpace(message)) + "\n"
	for range rounds {
		escaped := escapeProse(quoted)
		if escaped == quoted {
			return quoted
		}
		quoted = escaped
	}
	return Fenced("", message)
}

// QuotedVerbatim returns a text as Markdown that shows it as it was typed: a quotation
// for one plain line, and else a code block.
func QuotedVerbatim(text string) string {
	if first, _ := utf8.DecodeRuneInString(text); unicode.IsLetter(first) && Literal(text) == text {
		return "> " + text + "\n"
	}
	return Fenced("text", text)
}

// escapeProse escapes what opens a tag or an image, outside code.
func escapeProse(source string) string {
	inCode := make([]bool, len(source))
	mark := func(start, stop int) {
		for i := start; i < stop; i++ {
			inCode[i] = true
		}
	}
	_ = ast.Walk(commonMark().Parse([]byte(source)), func(n ast.Node, _ bool) (ast.WalkStatus, error) { // the visitor has no errors
		switch n := n.(type) {
		case *ast.CodeSpan:
			// To a renderer that knows HTML, a tag at the start of a line breaks a span up.
			if lines := n.Value.Indices(); len(lines) == 1 {
				mark(lines[0].Start, lines[0].Stop)
			}
		case *ast.CodeBlock:
			for _, line := range n.Value.Segments() {
				mark(line.Start, line.Stop)
			}
		}
		return ast.WalkContinue, nil
	})
	var out strings.Builder
	for i := range len(source) {
		switch c := source[i]; {
		case !inCode[i] && c == '<':
			out.WriteString("&lt;")
		case !inCode[i] && c == '[' && source[i-1] == '!':
			out.WriteString(`\[`)
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// Literal returns one line as Markdown that shows just that.
func Literal(line string) string {
	var out strings.Builder
	for _, r := range strings.Join(strings.Fields(line), " ") {
		switch {
		case r == '<':
			out.WriteString("&lt;")
		case strings.ContainsRune("\\`*_[]&~|#", r):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
