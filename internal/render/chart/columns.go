package chart

import (
	"fmt"
	"html/template"
	"math"
)

// A Series is one layer of a chart of columns.
type Series struct {
	Name  string
	Color int    // from 0 to Colors-1; the last is grey
	Class string // if set, a class of the page that gives the colour instead, as --agent
	Marks []Mark // one for each column
}

// Columns is a chart of stacked columns, with a legend.
type Columns struct {
	Label   string   // for screen readers
	Columns []string // their labels
	Series  []Series // from the bottom up
	Format  func(float64) string
}

// HTML draws the chart.
func (ch Columns) HTML() template.HTML {
	const top, plot = 8, 150
	var tallest float64
	for i := range ch.Columns {
		var height float64
		for _, s := range ch.Series {
			height += s.Marks[i].Value
		}
		tallest = max(tallest, height)
	}
	step, steps := gridOf(tallest)
	scale := plot / (step * float64(steps))

	var c canvas
	c.open("columns", ch.Label, top+plot+axisHeight)
	for i := range steps + 1 {
		y := top + plot - float64(i)*step*scale
		c.printf(`<line x2="100%%" y1="%.1f" y2="%.1f"/>`, y, y)
		c.rowLabel(ch.Format(float64(i)*step), y)
	}
	slot := 100 / float64(len(ch.Columns))
	width := min(0.8*slot, 10)
	for i := range ch.Columns {
		y := float64(top + plot)
		for _, s := range ch.Series {
			if m := s.Marks[i]; m.Value > 0 {
				height := max(m.Value*scale, 1) // a little is not nothing
				y -= height
				c.mark(m, s.class(), box{(float64(i)+0.5)*slot - width/2, y, width, height})
			}
		}
	}
	c.columnLabels(ch.Columns, top+plot+axisHeight-5)
	c.close()

	c.WriteString(`<ul class="legend">`)
	for _, s := range ch.Series {
		c.key(s.class(), s.Name)
	}
	c.WriteString("</ul>")
	return c.html()
}

func (s Series) class() string {
	if s.Class != "" {
		return "own " + escape(s.Class)
	}
	return fmt.Sprintf("c%d", s.Color%Colors)
}

func (c *canvas) key(class, name string) {
	c.printf(`<li><svg width="10" height="10" aria-hidden="true"><rect class="%s" width="10" height="10" rx="2"/></svg>%s</li>`, class, escape(name))
}

// gridOf returns a round distance between grid lines, and how many of them reach
// the tallest value.
func gridOf(tallest float64) (step float64, steps int) {
	const most = 4
	if tallest <= 0 {
		return 1, 1
	}
	unit := math.Pow(10, math.Floor(math.Log10(tallest/most)))
	for _, round := range []float64{1, 2, 5, 10} {
		if step = round * unit; step*most >= tallest {
			break
		}
	}
	return step, int(math.Ceil(tallest / step))
}

// Bar draws one row of a bar chart, for a table's cell. The parts lie side by
// side, as shares of whole, each with the first of its marks.
func Bar(whole float64, parts ...Series) template.HTML {
	const height = 8
	var c canvas
	c.printf(`<svg class="bar" width="100%%" height="%d">`, height)
	var x float64
	for _, part := range parts {
		if m := part.Marks[0]; m.Value > 0 && whole > 0 {
			width := 100 * m.Value / whole
			c.mark(m, part.class(), box{x, 0, max(width, 0.5), height})
			x += width
		}
	}
	c.WriteString("</svg>")
	return c.html()
}
