package web

import (
	"fmt"
	"html/template"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/render/chart"
	"github.com/agent-history/agent-history/internal/render/markup"
	"github.com/agent-history/agent-history/model"
)

func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"address": address, "session": sessionLink, "message": messageLink, "segment": url.PathEscape,
		"markdown": markup.Markdown, "marked": markup.Marked, "code": markup.Code,
		"plural": terminal.Plural[int], "short": terminal.ShortID, "sources": model.Sources,
		"list":     func(items ...string) []string { return items },
		"duration": func(seconds int64) string { return terminal.Duration(time.Duration(seconds) * time.Second) },
		"meter": func(points int) template.HTML {
			return chart.Bar(100, chart.Series{Color: 2, Marks: []chart.Mark{{Value: float64(points)}}})
		},
	}
}

// values takes names and values in turn, and leaves out those that are empty.
func values(pairs []string) url.Values {
	query := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			query.Add(pair[0], pair[1])
		}
	}
	return query
}

func address(path string, pairs ...string) string { return withQuery(path, values(pairs)) }

func withQuery(path string, query url.Values) string {
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

// With returns the page's own address with one parameter changed.
func (v *view) With(name string, value int) string {
	query := maps.Clone(v.Query)
	query.Set(name, strconv.Itoa(value))
	return withQuery(v.request.URL.EscapedPath(), query)
}

// sessionLink names the agent too, since two may use one id.
func sessionLink(id string, source model.Source, pairs ...string) string {
	return address("/sessions/"+url.PathEscape(id), append(pairs, "source", string(source))...)
}

func messageLink(id string, source model.Source, subagent string, n int) string {
	return fmt.Sprintf("%s#m%d", sessionLink(id, source, "subagent", subagent, "at", strconv.Itoa(n)), n)
}
