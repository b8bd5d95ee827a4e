package jsonl

import (
	"encoding/json"
	"strings"
	"testing"
)

// BenchmarkParse reads one long, escaped string from a record, as adapters do.
func BenchmarkParse(b *testing.B) {
	line := `{"type":"result","id":7,"text":"` + strings.Repeat(`\tif name == \"shop\" {\n\t\treturn open(name)\n\t}\n`, 100) + `"}`
	b.Run("jsonl", func(b *testing.B) {
		b.SetBytes(int64(len(line)))
		for b.Loop() {
			if v, err := Parse(line); err != nil || v.Get("text").Str() == "" {
				b.Fatal(err)
			}
		}
	})
	b.Run("standard", func(b *testing.B) {
		data := []byte(line)
		b.SetBytes(int64(len(line)))
		for b.Loop() {
			var record struct{ Text string }
			if err := json.Unmarshal(data, &record); err != nil || record.Text == "" {
				b.Fatal(err)
			}
		}
	})
}
