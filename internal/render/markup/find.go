package markup

import (
	"html"
	"html/template"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/text/snippet"
	"github.com/agent-history/agent-history/internal/text/terms"
)

// A Finder finds some words in texts, in every form in which a search does. It is for
// one goroutine. A nil Finder finds nothing.
type Finder struct {
	marker  *snippet.Marker
	weights []float64
}

// NewFinder returns the Finder for the words of a text, or nil if it has none.
func NewFinder(words string) *Finder {
	list := terms.Keys(words)
	for _, word := range terms.Words(words) {
		if first, _ := utf8.DecodeRuneInString(word); terms.Unspaced(first) {
			list = append(list, terms.Of(word)...)
		}
	}
	if len(list) == 0 {
		return nil
	}
	list = list[:min(len(list), terms.MaxSet)]
	return &Finder{snippet.NewMarker(list), slices.Repeat([]float64{1}, len(list))}
}

// In reports whether text has any of the words.
func (f *Finder) In(text string) bool { return f != nil && f.marker.Terms(text) != 0 }

// Best returns the place of the first word of the passage that has most of them, or -1.
func (f *Finder) Best(text string) int {
	if f == nil {
		return -1
	}
	return f.best(text, f.marker.Marks(text))
}

func (f *Finder) best(text string, marks []snippet.Mark) int {
	const passage = 300 // bytes, as in a search's reply
	if len(marks) == 0 {
		return -1
	}
	span := snippet.Choose(text, marks, f.weights, passage)
	return marks[max(slices.IndexFunc(marks, func(m snippet.Mark) bool { return m.Span[1] > span[0] }), 0)].Span[0]
}

// Highlight puts a <mark> around the words in HTML that this package wrote, where every
// "<" opens a tag and every ">" closes one. The mark at [Finder.Best] has the class "best".
func (f *Finder) Highlight(markup template.HTML) template.HTML {
	if f == nil {
		return markup
	}
	var texts, tags []string // each text is followed by a tag, the last by none
	for rest := string(markup); rest != ""; {
		text, _, _ := strings.Cut(rest, "<")
		end := len(text) + strings.IndexByte(rest[len(text):], '>') + 1
		texts, tags, rest = append(texts, html.UnescapeString(text)), append(tags, rest[len(text):end]), rest[end:]
	}
	whole := strings.Join(texts, " ") // so that no word spans a tag
	marks := f.marker.Marks(whole)
	best := f.best(whole, marks)

	var out strings.Builder
	done := 0
	for i, text := range texts {
		end := done + len(text)
		for ; len(marks) > 0 && marks[0].Span[1] <= end; marks = marks[1:] {
			span, opening := marks[0].Span, "<mark>"
			if span[0] == best {
				opening = `<mark class="best">`
			}
			out.WriteString(html.EscapeString(whole[done:span[0]]) + opening + html.EscapeString(span.In(whole)) + "</mark>")
			done = span[1]
		}
		out.WriteString(html.EscapeString(whole[done:end]) + tags[i])
		done = end + 1
	}
	return template.HTML(out.String())
}
