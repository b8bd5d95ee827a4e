package markup

import (
	"html"
	"html/template"
	"strings"
)

// Code highlights source text, for a <pre>. language is a name or a file's path.
// It knows only comments, strings, numbers and keywords, which most languages
// write in one of a few ways.
func Code(language, text string) template.HTML {
	if language == "diff" || language == "patch" {
		return Diff("", text)
	}
	var out strings.Builder
	syntaxOf(language).write(&out, text)
	return template.HTML(out.String())
}

// Diff marks the added and removed lines of a change to a file, for a <pre>.
func Diff(path, diff string) template.HTML {
	var out strings.Builder
	lang := syntaxOf(path)
	for line := range strings.Lines(diff) {
		tag := "span"
		switch line[0] {
		case '+':
			tag = "ins"
		case '-':
			tag = "del"
		case '@', '*':
			out.WriteString(`<span class="line comment">` + html.EscapeString(line) + "</span>")
			continue
		}
		out.WriteString("<" + tag + ` class="line">`)
		lang.write(&out, line)
		out.WriteString("</" + tag + ">")
	}
	return template.HTML(out.String())
}

// Verbatim returns text as HTML that shows just that.
func Verbatim(text string) template.HTML { return template.HTML(html.EscapeString(text)) }

// Marked emphasises ranges of bytes, which must be in order. One that does not
// fit the text is left out.
func Marked(text string, ranges [][2]int) template.HTML {
	var out strings.Builder
	done := 0
	for _, r := range ranges {
		if done <= r[0] && r[0] < r[1] && r[1] <= len(text) {
			out.WriteString(html.EscapeString(text[done:r[0]]) + "<mark>" + html.EscapeString(text[r[0]:r[1]]) + "</mark>")
			done = r[1]
		}
	}
	return template.HTML(out.String() + html.EscapeString(text[done:]))
}

func (s *syntax) write(out *strings.Builder, text string) {
	done := 0
	for at := 0; s != nil && at < len(text); {
		class, size := s.token(text[at:], at == 0 || isSpace(text[at-1]))
		if class != "" {
			out.WriteString(html.EscapeString(text[done:at]))
			out.WriteString(`<span class="` + class + `">` + html.EscapeString(text[at:at+size]) + "</span>")
			done = at + size
		}
		at += size
	}
	out.WriteString(html.EscapeString(text[done:]))
}

// token returns the class and the size of what text starts with. apart says
// that a space precedes it: the "#" of "$#" and the "//" of a URL open no comment.
func (s *syntax) token(text string, apart bool) (class string, size int) {
	switch c := text[0]; {
	case apart && s.comment != "" && strings.HasPrefix(text, s.comment):
		return "comment", len(firstLine(text))
	case apart && s.blocks && strings.HasPrefix(text, "/*"):
		return "comment", through(text, "/*", "*/")
	case strings.IndexByte(s.quotes, c) >= 0:
		if size := quoted(text); size > 0 {
			return "string", size
		}
	case isWord(c):
		for size < len(text) && isWord(text[size]) {
			size++
		}
		if '0' <= c && c <= '9' && !s.bare {
			return "number", size
		}
		if (apart || !s.bare) && strings.Contains(s.keywords, " "+text[:size]+" ") {
			return "keyword", size
		}
		return "", size
	}
	return "", 1
}

// quoted returns the size of the string that text starts with, or 0 if the quote
// is not closed on its line, like an apostrophe or a lifetime in Rust.
func quoted(text string) int {
	for _, long := range []string{`"""`, "'''", "`"} {
		if strings.HasPrefix(text, long) {
			return through(text, long, long)
		}
	}
	const longest = 2000 // so that a line full of escaped quotes takes linear time
	for i := 1; i < min(len(text), longest) && text[i] != '\n'; i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		}
	}
	return 0
}

// through returns the size of text up to and with its closing, or else all of it.
func through(text, opening, closing string) int {
	_, rest, _ := strings.Cut(text[len(opening):], closing)
	return len(text) - len(rest)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

func isWord(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
