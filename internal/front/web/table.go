package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// pageRows fills a few screens.
const pageRows = 100

// A column is one by which a table can be sorted.
type column[T any] struct {
	name, title string // the name is for the address, where "-" before it reverses the order
	compare     func(a, b *T) int
	numeric     bool
	descending  bool // at the first click
}

func textColumn[T any](name, title string, of func(*T) string) column[T] {
	compare := func(a, b *T) int { return strings.Compare(strings.ToLower(of(a)), strings.ToLower(of(b))) }
	return column[T]{name: name, title: title, compare: compare}
}

func numberColumn[T any, N cmp.Ordered](name, title string, of func(*T) N) column[T] {
	compare := func(a, b *T) int { return cmp.Compare(of(a), of(b)) }
	return column[T]{name: name, title: title, compare: compare, numeric: true, descending: true}
}

// lowestFirst is for numbers of which the low ones matter.
func (c column[T]) lowestFirst() column[T] {
	c.descending = false
	return c
}

// A heading leads to the table sorted by its column.
type heading struct {
	Title, Link string
	Table       string // tells apart the headings of a page with several
	Numeric     bool
	Sorted      string // "ascending" or "descending" for the column that the table is sorted by
}

// A table is one page of sorted rows. Its links hold what the user typed, and are not masked.
type table[T any] struct {
	Rows     []T
	Headings []heading `json:"-"`
	Pager    pager     `json:"-"`
}

// tabulate sorts and cuts rows as the address says. order is the usual one.
func tabulate[T any](v *view, rows []T, order string, columns ...column[T]) table[T] {
	headings, compare := sorting(v, order, columns)
	sorted := make([]*T, len(rows)) // rows are too large to move about
	for i := range rows {
		sorted[i] = &rows[i]
	}
	slices.SortStableFunc(sorted, compare)
	t := table[T]{Headings: headings, Pager: v.pager(len(rows), cmp.Or(v.number("n", 0), pageRows))}
	for _, row := range sorted[t.Pager.First-1 : t.Pager.Last] {
		t.Rows = append(t.Rows, *row)
	}
	return t
}

// sorting returns the headings of some columns, and the order that the address asks for.
func sorting[T any](v *view, order string, columns []column[T]) (headings []heading, compare func(a, b *T) int) {
	asked := v.Query.Get("sort")
	if slices.ContainsFunc(columns, func(c column[T]) bool { return c.name == strings.TrimPrefix(asked, "-") }) {
		order = asked
	}
	for _, c := range columns {
		h, descend := heading{Title: c.title, Numeric: c.numeric}, c.descending
		switch order {
		case c.name:
			h.Sorted, descend, compare = "ascending", true, c.compare
		case "-" + c.name:
			h.Sorted, descend, compare = "descending", false, func(a, b *T) int { return c.compare(b, a) }
		}
		next := c.name
		if descend {
			next = "-" + c.name
		}
		h.Link = v.With("sort", next)
		headings = append(headings, h)
	}
	return headings, compare
}

// A pager says which items a page shows, counted from 1, and leads to its neighbours.
type pager struct {
	First, Last, Total int
	Previous, Next     string
}

func (v *view) pager(total, size int) pager {
	number := max(min(v.number("page", 1), (total+size-1)/size), 1)
	p := pager{First: (number-1)*size + 1, Last: min(number*size, total), Total: total}
	if number > 1 {
		p.Previous = v.With("page", strconv.Itoa(number-1))
	}
	if p.Last < total {
		p.Next = v.With("page", strconv.Itoa(number+1))
	}
	return p
}
