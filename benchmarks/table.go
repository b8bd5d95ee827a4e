package main

import (
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A table writes results as Markdown.
type table struct{ out io.Writer }

// begin writes the headings. The first column and the last are text, the rest numbers.
func (t table) begin(headings ...string) {
	fmt.Fprintf(t.out, "%s/%s, %d cores.\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	t.cells(headings...)
	t.cells(slices.Concat([]string{"---"}, slices.Repeat([]string{"--:"}, len(headings)-2), []string{"---"})...)
}

func (t table) cells(cells ...string) { fmt.Fprintf(t.out, "| %s |\n", strings.Join(cells, " | ")) }

func duration(d time.Duration) string {
	switch {
	case d <= 0:
		return ""
	case d < time.Second:
		return rounded(d.Seconds()*1000) + " ms"
	default:
		return rounded(d.Seconds()) + " s"
	}
}

func multiple(d, baseline time.Duration) string {
	if d <= 0 || baseline <= 0 {
		return ""
	}
	return fmt.Sprintf("%.2f×", d.Seconds()/baseline.Seconds())
}

func megabytes(n int64) string {
	if n <= 0 {
		return ""
	}
	return rounded(float64(n)/1e6) + " MB"
}

// rounded shows a positive number to two digits, or whole if it has more.
func rounded(x float64) string {
	return strconv.FormatFloat(x, 'f', max(1-int(math.Floor(math.Log10(x))), 0), 64)
}
