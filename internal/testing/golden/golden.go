// Package golden compares a test's output with a file that a person has read.
package golden

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// Check fails the test with a diff unless the file at path holds got. With
// UPDATE_GOLDEN=1 it rewrites the file instead.
func Check(tb testing.TB, path string, got []byte) {
	tb.Helper()
	if os.Getenv("UPDATE_GOLDEN") == "1" {
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, got, 0o600); err != nil {
			tb.Fatal(err)
		}
		return
	}
	want, err := os.ReadFile(path)
	if err != nil {
		tb.Fatalf("%v; run with UPDATE_GOLDEN=1 to create it", err)
	}
	if diff := udiff.Unified(path, "got", string(want), string(got)); diff != "" {
		tb.Errorf("output differs; if that is meant, run with UPDATE_GOLDEN=1\n%s", diff)
	}
}
