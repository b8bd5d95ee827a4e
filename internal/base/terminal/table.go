package terminal

import (
	"slices"
	"strings"
)

// A Column is the title and the alignment of one column of a [Table].
type Column struct {
	title string
	right bool
}

// Left returns a column for words.
func Left(title string) Column { return Column{title: title} }

// Right returns a column for numbers.
func Right(title string) Column { return Column{title: title, right: true} }

// A Table aligns rows by their display width. On a terminal that is too narrow,
// the widest columns are cut.
//
//	t := p.Table(term.Left("AGENT"), term.Right("TOKENS"))
//	t.Row(term.Source(source), term.Number(tokens))
//	t.End()
type Table struct {
	Indent int // columns left of every row

	p       *Printer
	columns []Column
	rows    [][]Text
}

const (
	columnGap = "  "
	// narrowest is the width below which a column is not cut: it keeps short
	// ids whole, and a cut title worth reading.
	narrowest = 20
)

// Table starts a table. It has a header unless every title is empty.
func (p *Printer) Table(columns ...Column) *Table {
	t := &Table{p: p, columns: columns}
	if slices.ContainsFunc(columns, func(c Column) bool { return c.title != "" }) {
		titles := make([]any, len(columns))
		for i, c := range columns {
			titles[i] = Dim(p.Text(c.title))
		}
		t.Row(titles...)
	}
	return t
}

// Row adds a row. A cell is a [Text], or anything that fmt can print.
func (t *Table) Row(cells ...any) {
	row := make([]Text, len(t.columns))
	for i := range min(len(cells), len(row)) {
		row[i] = t.p.clean(Join(cells[i]))
		for j, s := range row[i] {
			row[i][j].text = strings.ReplaceAll(strings.ReplaceAll(s.text, "\n", " "), "\t", " ")
		}
	}
	t.rows = append(t.rows, row)
}

// End prints the table.
func (t *Table) End() {
	widths := t.widths()
	for _, row := range t.rows {
		var line strings.Builder
		line.WriteString(strings.Repeat(" ", t.Indent))
		for i, cell := range row {
			if widths[i] > 0 {
				cell = cell.cut(widths[i], t.p.spell("…")).pad(widths[i], t.columns[i].right)
				line.WriteString(t.p.paint(cell) + columnGap)
			}
		}
		t.p.emit(strings.TrimRight(line.String(), " ") + "\n")
	}
}

func (t *Table) widths() []int {
	widths := make([]int, len(t.columns))
	for _, row := range t.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], cell.width())
		}
	}
	if t.p.Width == 0 {
		return widths
	}
	excess := t.Indent - len(columnGap) - t.p.Width
	for _, width := range widths {
		if width > 0 {
			excess += width + len(columnGap)
		}
	}
	for ; excess > 0; excess-- {
		widest := slices.Index(widths, slices.Max(widths))
		if widths[widest] <= narrowest {
			break
		}
		widths[widest]--
	}
	return widths
}
