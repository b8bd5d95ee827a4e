package shell

import (
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

func BenchmarkParserPool(b *testing.B) {
	const command = "cd api && go test ./... 2>&1 | tail -20"
	b.Run("pool", func(b *testing.B) {
		for b.Loop() {
			parseBash(command)
		}
	})
	b.Run("new", func(b *testing.B) {
		for b.Loop() {
			_, _ = syntax.NewParser().Parse(strings.NewReader(command), "")
		}
	})
}
