package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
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
}

func (p Page) view(reader terminal.Options, links Links) pageView {
	const mostProjects = 12
	a := p.Analysis
	return pageView{
		Analysis: a, Tokens: p.Tokens, Charts: Charts{Analysis: a, Reader: reader, Link: links.Sessions},
		Projects: a.Groups[:min(len(a.Groups), mostProjects)],
		Title:    strings.Join(append([]string{span(a.Period, a.Days, reader)}, p.Scope...), " · "),
		Figures:  figures(a), Caveats: caveats(a.Pricing),
		links: links,
	}
}

// Cite says where to look.
func (v pageView) Cite(e analytics.Evidence, most int) template.HTML { return v.link(e, cite(e, most)) }

// WorkTitle leads to the costliest session of a piece of work.
func (v pageView) WorkTitle(w analytics.Work) template.HTML {
	const length = 90
	return v.link(analytics.Evidence{SessionID: w.SessionIDs[0]}, plain.Line(w.Title, length))
}

func (v pageView) link(to analytics.Evidence, text string) template.HTML {
	markup := template.HTMLEscapeString(text)
	if v.links.Evidence != nil {
		markup = `<a href="` + template.HTMLEscapeString(v.links.Evidence(to)) + `">` + markup + "</a>"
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
		{Name: "Sessions", Value: terminal.Count(now.Sessions), Note: terminal.Plural(now.Prompts, "prompt") + ", " + terminal.Plural(now.ToolCalls, "call")},
		{Name: "Cache hit rate", Value: terminal.Percent(now.Tokens.CacheRead, now.Tokens.Context()), Note: "of " + terminal.Number(now.Tokens.Context()) + " tokens sent"},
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
		part(vermilion, float64(u.Failed), terminal.Count(u.Failed)+" failed"), part(blue, float64(u.Count-u.Failed), terminal.Count(u.Count)+" in all"))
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
	p.Printf("%s · %s active · %s\n", terminal.Plural(s.Totals.Sessions, "session"), duration(s.Totals.ActiveSeconds), estimate(s.Totals, s.Pricing))
	p.Hintf("It quotes titles, commands and errors: look it over before you share it.")
}
