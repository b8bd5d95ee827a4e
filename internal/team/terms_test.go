package team

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/internal/transfer"
	"github.com/agent-history/agent-history/model"
)

// fullPage returns a page of some 128 KiB, most of it the output of commands.
func fullPage() (page transfer.Page) {
	at := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	for n := 0; n < 80; n += 2 {
		output := strings.Repeat(fmt.Sprintf("cart_test.go:%d:\tthe total is \"%d\", want 12\n", n, n), 60)
		page.Events = append(page.Events,
			model.Event{N: n, Kind: model.Assistant, Time: at, Text: "The totals are rounded too early, so I will run the tests again."},
			model.Event{N: n + 1, Kind: model.Tool, Time: at, Text: output, Call: &model.Call{Name: "Bash", Command: "go test ./cart"}})
	}
	return page
}

// BenchmarkDirectory compares a page's directory with the same numbers as JSON. A
// search reads some hundreds of directories.
func BenchmarkDirectory(b *testing.B) {
	directory := vectorOf(new(terms.Analyzer), fullPage().Events, 0, "").directory
	var rows [][5]int
	for i, p := range readDirectory(directory) {
		rows = append(rows, [5]int{i, 1, int(index.Failure), 12, p.start})
	}
	asJSON, err := json.Marshal(rows)
	if err != nil || len(rows) == 0 {
		b.Fatal("no directory:", err)
	}
	b.Run("varints", func(b *testing.B) {
		for b.Loop() {
			readDirectory(directory)
		}
	})
	b.Run("encoding/json", func(b *testing.B) {
		for b.Loop() {
			if err := json.Unmarshal(asJSON, new([][5]int)); err != nil {
				b.Fatal(err)
			}
		}
	})
}
