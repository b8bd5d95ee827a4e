package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"html/template"
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/render/chart"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
)

// A Page is the HTML report: one file that loads nothing and runs nothing.
type Page struct {
	Analysis *analytics.Analysis
	Tokens   *analytics.TokenReport
	// Scope names the project and the agents that the review is narrowed to, if any.
	Scope []string
}

// A pageView is what the template sees.
type pageView struct {
	*analytics.Analysis
	Tokens   *analytics.TokenReport
	Charts   Charts
	Projects []analytics.Group
	Title    string
	Figures  []figure
	Caveats  []string
	Style    template.CSS
	Policy   string

	links Links
}

// Links give the addresses of what a review rests on. A file has none.
type Links struct {
	Sessions func(Selection) string
	Evidence func(analytics.Evidence) string
	Work     func(analytics.Work) string
	// Heading returns the <th> that sorts by a column of totals, and Order is how they are sorted now.
	Heading func(table, title string) (template.HTML, error)
	Order   func(a, b *analytics.Totals) int
}

func (p Page) view(reader terminal.Options, links Links) pageView {
	const mostProjects = 12
	a := p.Analysis
	return pageView{
		Analysis: a, Tokens: p.Tokens, Charts: Charts{Analysis: a, Reader: reader, Link: links.Sessions},
		Projects: links.sorted(a.Groups)[:min(len(a.Groups), mostProjects)],
		Title:    strings.Join(append([]string{span(a.Period, a.Days, reader)}, p.Scope...), " · "),
		Figures:  figures(a), Caveats: caveats(a.Pricing),
		links: links,
	}
}

func (l Links) sorted(groups []analytics.Group) []analytics.Group {
	if l.Order == nil {
		return groups
	}
	return slices.SortedStableFunc(slices.Values(groups), func(a, b analytics.Group) int { return l.Order(&a.Totals, &b.Totals) })
}

// Sorted returns groups in the reader's order.
func (v pageView) Sorted(groups []analytics.Group) []analytics.Group { return v.links.sorted(groups) }

// SortedWork does the same for the pieces of work.
func (v pageView) SortedWork() []analytics.Work {
	if v.links.Order == nil {
		return v.Work
	}
	return slices.SortedStableFunc(slices.Values(v.Work), func(a, b analytics.Work) int { return v.links.Order(&a.Totals, &b.Totals) })
}

// Headings returns those of the first n columns of totals.
func (v pageView) Headings(table string, n int) (all template.HTML, err error) {
	for _, title := range []string{"Cost", "Active", "Sessions", "Calls", "Failed", "Tokens in", "Cached", "Out"}[:n] {
		heading := template.HTML("<th>" + title + "</th>")
		if v.links.Heading != nil {
			if heading, err = v.links.Heading(table, title); err != nil {
				return "", err
			}
		}
		all += heading
	}
	return all, nil
}

// Cite says where to look.
func (v pageView) Cite(e analytics.Evidence, most int) template.HTML {
	return link(v.links.Evidence, e, cite(e, most))
}

// WorkTitle leads to the sessions of a piece of work.
func (v pageView) WorkTitle(w analytics.Work) template.HTML {
	const length = 90
	return link(v.links.Work, w, plain.Line(w.Title, length))
}

// link has an id, by which the web app returns to it.
func link[T any](address func(T) string, to T, text string) template.HTML {
	markup := template.HTMLEscapeString(text)
	if address != nil {
		href := template.HTMLEscapeString(address(to))
		markup = fmt.Sprintf(`<a class="item" id="i%x" href="%s">%s</a>`, crc32.ChecksumIEEE([]byte(href)), href, markup)
	}
	return template.HTML(markup)
}

// CSS styles [Page.Body], but for its charts.
func CSS() string { return pageCSS }

// Body returns the review for another page to hold, and its heading.
func (p Page) Body(reader terminal.Options, links Links) (body template.HTML, heading string, err error) {
	var out bytes.Buffer
	view := p.view(reader, links)
	err = pageTemplate().ExecuteTemplate(&out, "review", view)
	return template.HTML(out.String()), view.Title, err
}

// HTML returns the file's content.
func (p Page) HTML(reader terminal.Options) ([]byte, error) {
	style := pageCSS + chart.CSS + agent.CSS()
	digest := sha256.Sum256([]byte(style))
	view := p.view(reader, Links{})
	view.Style = template.CSS(style)
	view.Policy = "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"
	var page bytes.Buffer
	if err := pageTemplate().Execute(&page, view); err != nil {
		return nil, fmt.Errorf("draw the report: %w", err)
	}
	return page.Bytes(), nil
}

// IsReport reports whether a file is a page, or scorecards in Markdown, that this
// package wrote.
func IsReport(file []byte) bool {
	const head = 200
	return bytes.HasPrefix(file, []byte(scorecardsTitle+"\n")) ||
		bytes.Contains(file[:min(len(file), head)], []byte(`<meta name="generator" content="agent-history">`))
}

// A figure is one of the numbers at the top of the page.
type figure struct{ Name, Value, Note, Change string }

func figures(a *analytics.Analysis) []figure {
	now := a.Totals
	all := []figure{
		{Name: "Estimated cost", Value: money(now), Note: "at API list prices"},
		{Name: "Active time", Value: duration(now.ActiveSeconds), Note: "parallel sessions count once"},
		{
			Name: "Sessions", Value: terminal.Count(now.Sessions),
			Note: terminal.Plural(now.Prompts, "prompt") + ", " + terminal.Plural(now.ToolCalls, "call"),
		},
		{
			Name: "Cache hit rate", Value: terminal.Percent(now.Tokens.CacheRead, now.Tokens.Context()),
			Note: "of " + terminal.Number(now.Tokens.Context()) + " tokens sent",
		},
	}
	if a.Pricing.Floor {
		all[0].Note = "a floor, " + all[0].Note
	}
	if before := a.Previous; before != nil && before.Sessions > 0 {
		all[0].Change = costChange(now, *before)
		all[1].Change = change(now.ActiveSeconds, before.ActiveSeconds)
		all[2].Change = change(now.Sessions, before.Sessions)
	}
	return all
}

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"count": terminal.Count[int], "number": terminal.Number[int64], "plural": terminal.Plural[int],
		"percent": terminal.Percent[int], "share": terminal.Percent[int64], "line": plain.Line,
		"duration": duration, "money": money, "place": place, "delivered": delivered,
		"tail": tail, "reach": reach, "worthwhile": worthwhile, "strongest": strongest, "kept": kept,
		"costBar": costBar, "useBar": useBar,
	}).Parse(pageHTML))
})

// The colours of the bars in tables.
const blue, vermilion = 2, 0

func part(color int, value float64, title string) chart.Series {
	return chart.Series{Color: color, Marks: []chart.Mark{{Value: value, Title: title}}}
}

func costBar(cost, highest analytics.Cost) template.HTML {
	return chart.Bar(highest.USD, part(blue, cost.USD, cost.String()))
}

// useBar draws a use beside the most frequent of its list, failures first.
func useBar(u analytics.Use, list []analytics.Use) template.HTML {
	highest := 0
	for _, other := range list {
		highest = max(highest, other.Count)
	}
	return chart.Bar(float64(highest),
		part(vermilion, float64(u.Failed), terminal.Count(u.Failed)+" failed"),
		part(blue, float64(u.Count-u.Failed), terminal.Count(u.Count)+" in all"))
}

// Saved says where a page was written, and sums it up.
type Saved struct {
	Path    string            `json:"path"`
	Totals  analytics.Totals  `json:"totals"`
	Pricing analytics.Pricing `json:"pricing"`
}

// WriteText prints the path.
func (s Saved) WriteText(p *terminal.Printer) {
	p.Println("Wrote", terminal.Accent(s.Path))
	p.Printf("%s · %s active · %s\n", terminal.Plural(s.Totals.Sessions, "session"), duration(s.Totals.ActiveSeconds),
		estimate(s.Totals, s.Pricing))
	p.Hintf("It quotes titles, commands and errors: look it over before you share it.")
}
