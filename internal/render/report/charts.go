package report

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/render/chart"
	"github.com/agent-history/agent-history/model"
)

// A Measure is what the marks of a chart stand for.
type Measure string

// The measures.
const (
	ActiveTime Measure = "active"
	Cost       Measure = "cost"
	TokenCount Measure = "tokens"
)

// Of returns the measure's value in some totals.
func (m Measure) Of(t analytics.Totals) float64 {
	switch m {
	case Cost:
		return t.Cost.USD
	case TokenCount:
		return float64(t.Tokens.Context() + t.Tokens.Output)
	default:
		return float64(t.ActiveSeconds)
	}
}

// A Selection is the work behind one mark of a chart.
type Selection struct {
	analytics.Period // within that of the analysis
	Measure          Measure
	Source           model.Source // empty for all
	Models           []string     // likewise
}

// Charts draws an analysis. A page that shows them needs [chart.CSS].
type Charts struct {
	Analysis *analytics.Analysis
	Reader   terminal.Options // for the time zone and the present
	// Link, if set, returns the address of the sessions behind a mark.
	Link func(Selection) string
}

// mostColumns keeps a column a few pixels wide on a phone.
const mostColumns = 62

// link leads to the work between two readings of the local clock, which are given in UTC.
func (c Charts) link(s Selection, from, to time.Time) string {
	if c.Link == nil {
		return ""
	}
	local := func(t time.Time) time.Time {
		return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), 0, 0, 0, cmp.Or(c.Reader.Zone, time.UTC))
	}
	s.Since, s.Until = local(from), local(to)
	whole := c.Analysis.Period
	if whole.Since.After(s.Since) {
		s.Since = whole.Since
	}
	if !whole.Until.IsZero() && whole.Until.Before(s.Until) {
		s.Until = whole.Until
	}
	return c.Link(s)
}

// Unit is what one column of Cost and Tokens stands for: "day", "week" or "month".
func (c Charts) Unit() string {
	_, unit := timeline(c.Analysis, c.Reader, mostColumns)
	return unit
}

// Activity draws active time by day and hour or, for a long period, as a
// calendar of at most its last year.
func (c Charts) Activity() template.HTML {
	buckets, unit := timeline(c.Analysis, c.Reader, mostColumns)
	if len(buckets) == 0 {
		return ""
	}
	heatmap := chart.Heatmap{Label: "Active time", Format: func(seconds float64) string { return duration(int64(seconds)) }}
	if unit == "day" {
		c.hours(&heatmap, buckets)
	} else {
		c.calendar(&heatmap)
	}
	return heatmap.HTML()
}

func (c Charts) active(when string, from, to time.Time, seconds float64) chart.Mark {
	if seconds == 0 {
		return chart.Mark{Title: when}
	}
	return chart.Mark{Value: seconds, Title: when + ": " + duration(int64(seconds)), Link: c.link(Selection{Measure: ActiveTime}, from, to)}
}

func (c Charts) hours(h *chart.Heatmap, days []bucket) {
	h.Rows = []string{"00:00", "", "", "06:00", "", "", "12:00", "", "", "18:00", "", ""}
	for _, b := range days {
		var column []chart.Mark
		for hour := 0; hour < 24; hour += 2 {
			seconds := b.sum(func(d *analytics.Day) float64 { return float64(d.Hours[hour] + d.Hours[hour+1]) })
			from := b.from.Add(time.Duration(hour) * time.Hour)
			when := fmt.Sprintf("%s, %02d–%02d h", b.from.Format("Mon 2 Jan"), hour, hour+2)
			column = append(column, c.active(when, from, from.Add(2*time.Hour), seconds))
		}
		h.Columns, h.Cells = append(h.Columns, b.label), append(h.Cells, column)
	}
}

func (c Charts) calendar(h *chart.Heatmap) {
	from, to := bounds(c.Analysis.Period, c.Analysis.Days, c.Reader)
	if yearAgo := to.AddDate(-1, 0, 0); from.Before(yearAgo) {
		from = yearAgo
	}
	seconds := map[string]int64{}
	for i := range c.Analysis.Days {
		seconds[c.Analysis.Days[i].Date] = c.Analysis.Days[i].ActiveSeconds
	}
	h.Rows = []string{"Mon", "", "Wed", "", "Fri", "", "Sun"}
	for week := monday(from); !week.After(to); week = week.AddDate(0, 0, 7) {
		column := make([]chart.Mark, 7)
		for i := range column {
			if day := week.AddDate(0, 0, i); !day.Before(from) && !day.After(to) {
				column[i] = c.active(day.Format("Mon 2 Jan 2006"), day, day.AddDate(0, 0, 1),
					float64(seconds[day.Format(time.DateOnly)]))
			}
		}
		h.Columns, h.Cells = append(h.Columns, week.Format("2 Jan")), append(h.Cells, column)
	}
}

// Cost draws the cost over time, by source or by model. It is empty if nothing
// has a price.
func (c Charts) Cost(by analytics.Grouping) template.HTML {
	return c.columns("Cost", by, Cost, func(usd float64) string { return strings.TrimSuffix(terminal.Money(usd), ".00") })
}

// Tokens draws the tokens of all kinds over time, by source or by model.
func (c Charts) Tokens(by analytics.Grouping) template.HTML {
	return c.columns("Tokens", by, TokenCount, terminal.Number[float64])
}

func (c Charts) columns(what string, by analytics.Grouping, measure Measure, format func(float64) string) template.HTML {
	buckets, unit := timeline(c.Analysis, c.Reader, mostColumns)
	columns := chart.Columns{Label: fmt.Sprintf("%s per %s, by %s", what, unit, by), Format: format}
	for _, b := range buckets {
		columns.Columns = append(columns.Columns, b.label)
	}
	for _, l := range c.layers(by) {
		series, selection := chart.Series{Name: l.name, Color: l.color}, Selection{Measure: measure, Models: l.keys}
		if by == analytics.BySource {
			series.Class, selection.Source, selection.Models = l.name, model.Source(l.name), nil
		}
		for _, b := range buckets {
			sum := b.sum(func(d *analytics.Day) float64 { return l.sum(d, by, measure) })
			link := c.link(selection, b.from, b.to.AddDate(0, 0, 1))
			series.Marks = append(series.Marks, chart.Mark{
				Value: sum, Title: b.label + ", " + l.name + ": " + format(sum),
				Link: link,
			})
		}
		if slices.ContainsFunc(series.Marks, func(m chart.Mark) bool { return m.Value > 0 }) {
			columns.Series = append(columns.Series, series)
		}
	}
	if len(columns.Series) == 0 {
		return ""
	}
	return columns.HTML()
}

// A layer is the groups that share one colour, the same in every chart.
type layer struct {
	name  string
	color int
	keys  []string
}

func (c Charts) layers(by analytics.Grouping) []layer {
	var layers []layer
	if by == analytics.BySource {
		for _, g := range c.Analysis.Sources {
			layers = append(layers, layer{name: g.Key, keys: []string{g.Key}})
		}
		return layers
	}
	// In another order than the agents', so that the main model is not taken for one.
	colors := []int{2, 3, 4, 1, 0}
	rest := layer{name: "other models", color: chart.Colors - 1}
	for i, g := range c.Analysis.Models {
		if i < len(colors) {
			layers = append(layers, layer{g.Key, colors[i], []string{g.Key}})
		} else {
			rest.keys = append(rest.keys, g.Key)
		}
	}
	return append(layers, rest)
}

func (l *layer) sum(d *analytics.Day, by analytics.Grouping, measure Measure) (sum float64) {
	groups := d.Models
	if by == analytics.BySource {
		groups = d.Sources
	}
	for _, g := range groups {
		if slices.Contains(l.keys, g.Key) {
			sum += measure.Of(g.Totals)
		}
	}
	return sum
}
