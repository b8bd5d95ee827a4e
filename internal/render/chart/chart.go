// Package chart draws SVG charts for HTML pages.
//
// A chart has no script and no style attribute, so a strict content security
// policy can hold: its looks come from classes in [CSS]. Horizontal positions are
// percentages and there is no viewBox, so a chart fills any width while its text
// keeps its size.
package chart

import (
	_ "embed"
	"fmt"
	"html"
	"html/template"
	"net/url"
	"strings"
)

// CSS styles the charts, in light, dark and print. Text takes the page's colour.
//
//go:embed chart.css
var CSS string

// Colors is the number of colours that series can have.
const Colors = 6

// A Mark is one value in a chart.
type Mark struct {
	Value float64
	Title string // shown on hover
	Link  string // optional: a URL without a scheme or a host
}

// A canvas collects markup. Text enters it only through escape.
type canvas struct{ strings.Builder }

func escape(text string) string { return html.EscapeString(text) }

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(c, format, args...) }

func (c *canvas) open(class, label string, height int) {
	c.printf(`<div class="chart %s"><svg width="100%%" height="%d" role="group" aria-label="%s">`, class, height, escape(label))
}

func (c *canvas) close() { c.WriteString("</svg></div>") }

// A box has x and width in percent, and y and height in pixels.
type box struct{ x, y, width, height float64 }

func (c *canvas) mark(m Mark, class string, b box) {
	if isLocal(m.Link) {
		c.printf(`<a href="%s">`, escape(m.Link))
		defer c.WriteString("</a>")
	}
	c.printf(`<rect class="%s" x="%.2f%%" y="%.1f" width="%.2f%%" height="%.1f"><title>%s</title></rect>`,
		class, b.x, b.y, b.width, b.height, escape(m.Title))
}

func isLocal(link string) bool {
	u, err := url.Parse(link)
	return err == nil && link != "" && u.Scheme == "" && u.Host == "" && !strings.ContainsAny(link, `\ `) && !strings.HasPrefix(link, "//")
}

// rowLabel writes in the margin to the left of the plot.
func (c *canvas) rowLabel(text string, y float64) {
	c.printf(`<text x="-6" y="%.1f" dy=".35em" text-anchor="end">%s</text>`, y, escape(text))
}

// columnLabels writes as many labels as a wide chart has room for. On a narrow
// one, the style sheet hides every other.
func (c *canvas) columnLabels(labels []string, y int) {
	const room = 7
	step := (len(labels) + room - 1) / room
	for i := 0; i < len(labels); i += step {
		class := "tick"
		if i/step%2 == 1 {
			class = "tick minor"
		}
		c.printf(`<text class="%s" x="%.2f%%" y="%d" text-anchor="middle">%s</text>`, class, (float64(i)+0.5)*100/float64(len(labels)), y, escape(labels[i]))
	}
}

func (c *canvas) html() template.HTML {
	return template.HTML(c.String()) // all text was escaped
}

// axisHeight is the room below a plot for the columns' labels.
const axisHeight = 22
