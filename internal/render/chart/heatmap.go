package chart

import (
	"fmt"
	"html/template"
	"math"
)

// A Heatmap shades a grid by value, in one hue, so that lightness alone tells.
type Heatmap struct {
	Label   string   // for screen readers
	Rows    []string // their labels, some of which may be empty
	Columns []string
	Cells   [][]Mark // by column, then row; one without a title is left out
	Format  func(float64) string
}

// HTML draws the chart.
func (ch Heatmap) HTML() template.HTML {
	const plot, shades = 156, 4
	var highest float64
	for _, column := range ch.Cells {
		for _, m := range column {
			highest = max(highest, m.Value)
		}
	}
	var c canvas
	c.open("heatmap", ch.Label, plot+axisHeight)
	width, height := 100/float64(len(ch.Columns)), plot/float64(len(ch.Rows))
	for y, label := range ch.Rows {
		c.rowLabel(label, (float64(y)+0.5)*height)
	}
	for x, column := range ch.Cells {
		for y, m := range column {
			shade := 0
			if m.Value > 0 {
				shade = int(math.Ceil(shades * m.Value / highest))
			}
			if m.Title != "" {
				c.mark(m, fmt.Sprintf("h%d", shade), box{float64(x) * width, float64(y) * height, width, height})
			}
		}
	}
	c.columnLabels(ch.Columns, plot+axisHeight-5)
	c.close()

	c.WriteString(`<ul class="legend">`)
	for shade := 1; shade <= shades; shade++ {
		c.key(fmt.Sprintf("h%d", shade), "≤ "+ch.Format(highest*float64(shade)/shades))
	}
	c.WriteString("</ul>")
	return c.html()
}
