package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (r *reader) words(args []*syntax.Word) []string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = r.word(arg)
	}
	return words
}

func (r *reader) word(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return r.unquote(word.Parts, false)
}

// hereDocument returns a document's text, which is literal if its delimiter is quoted.
func (r *reader) hereDocument(redirect *syntax.Redirect) string {
	switch {
	case redirect.Hdoc == nil:
		return ""
	case strings.ContainsAny(r.source(redirect.Word), `'"\`):
		return redirect.Hdoc.Lit()
	}
	return r.unquote(redirect.Hdoc.Parts, true)
}

func (r *reader) unquote(parts []syntax.WordPart, quoted bool) string {
	if len(parts) != 1 {
		var b strings.Builder
		for i := range parts {
			b.WriteString(r.unquote(parts[i:i+1], quoted))
		}
		return b.String()
	}
	switch part := parts[0].(type) {
	case *syntax.Lit:
		return unescape(part.Value, quoted)
	case *syntax.SglQuoted:
		return part.Value
	case *syntax.DblQuoted:
		return r.unquote(part.Parts, true)
	default:
		return r.source(part)
	}
}

// unescape removes the backslashes that quote. Those before a letter or digit
// stay, since they are nearly always those of a Windows path.
func unescape(s string, quoted bool) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && !isAlnum(s[i+1]) && (!quoted || strings.IndexByte("\"\\$`", s[i+1]) >= 0) {
			i++
		}
		b.WriteByte(s[i])
	}
	return b.String()
}

func (r *reader) source(node syntax.Node) string {
	end := min(node.End().Offset(), uint(len(r.src)))
	return r.src[min(node.Pos().Offset(), end):end]
}
