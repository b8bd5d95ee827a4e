package blame

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"sync"

	"github.com/agent-history/agent-history/internal/base/fail"
)

// A Span is the lines of a file from one number to another, both included.
type Span struct {
	From int `json:"from"`
	To   int `json:"to"`
}

func (s Span) String() string {
	if s.From == s.To {
		return strconv.Itoa(s.From)
	}
	return fmt.Sprintf("%d-%d", s.From, s.To)
}

// spanSuffix matches ":12", ":12-20", ":12,20", a compiler's ":12:5:" and a forge's "#L12-L20".
var spanSuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?::|#L)\s*L?(\d{1,9})(?:\s*(?:-|–|,|\.\.)\s*L?(\d{1,9})|:\d+)?:?\s*$`)
})

// CutSpan splits "PATH:LINE" or "PATH:FROM-TO". For a path alone, the span is zero.
func CutSpan(text string) (path string, span Span, _ error) {
	m := spanSuffix().FindStringSubmatch(text)
	if m == nil {
		return text, span, nil
	}
	span.From, _ = strconv.Atoi(m[1]) // both are short numbers
	span.To, _ = strconv.Atoi(cmp.Or(m[2], m[1]))
	if span.From == 0 || span.To < span.From {
		return "", span, fail.New(fail.Usage, "%q names no lines", m[0]).Try("count from 1, and give the first line first: a.go:12-20")
	}
	return text[:len(text)-len(m[0])], span, nil
}

// Spans joins ascending numbers into spans.
func Spans(numbers []int) []Span {
	var spans []Span
	for _, n := range numbers {
		if last := len(spans) - 1; last >= 0 && n <= spans[last].To+1 {
			spans[last].To = max(n, spans[last].To)
		} else {
			spans = append(spans, Span{n, n})
		}
	}
	return spans
}
