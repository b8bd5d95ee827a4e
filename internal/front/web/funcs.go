package web

import (
	"fmt"
	"hash/crc32"
	"html/template"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/render/chart"
	"github.com/agent-history/agent-history/internal/render/markup"
	"github.com/agent-history/agent-history/internal/render/report"
)

func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"address": address, "session": sessionLink, "message": messageLink, "hit": hitLink, "task": taskLink,
		"owned": owned, "segment": url.PathEscape, "place": place,
		"marked": markup.Marked, "diff": markup.Diff, "join": strings.Join, "sentence": sentence,
		"plural": terminal.Plural[int], "count": terminal.Count[int], "number": terminal.Number[float64], "short": terminal.ShortID,
		"has": slices.Contains[[]string], "cost": cost, "caveat": report.Caveat, "duration": duration,
		"meter": func(points int) template.HTML {
			return chart.Bar(100, chart.Series{Color: 2, Marks: []chart.Mark{{Value: float64(points)}}})
		},
	}
}

// place returns the id of an item in a list, which stays the same when the list changes.
func place(identity ...any) string {
	return fmt.Sprintf("i%x", crc32.ChecksumIEEE(fmt.Appendln(nil, identity...)))
}

// sentence shows an error or a note, which is written for a terminal, as a sentence.
func sentence(text string) template.HTML {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	text = string(unicode.ToUpper(first)) + text[size:]
	if !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "?") {
		text += "."
	}
	var out template.HTML
	parts := strings.Split(text, "`")
	for i, part := range parts {
		if i%2 == 1 && i < len(parts)-1 {
			out += "<code>" + markup.Verbatim(part) + "</code>"
		} else {
			out += markup.Verbatim(part)
		}
	}
	return out
}

// cost is that of some totals. Work without logged usage is not free.
func cost(t analytics.Totals) string {
	if t.Requests == 0 {
		return "–"
	}
	return t.Cost.String()
}

func duration(seconds int64) string { return terminal.Duration(time.Duration(seconds) * time.Second) }
