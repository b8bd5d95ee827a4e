package safefile

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Each call opens the lock file anew, so goroutines contend as processes do.
func TestWritersKeepEachOthersChanges(t *testing.T) {
	const writers = 16
	home, root := t.TempDir(), t.TempDir()
	addLine := func() error {
		c, err := Edit(root, "rules.md", func(old []byte) ([]byte, error) { return append(old, "rule\n"...), nil })
		if err == nil {
			_, err = c.Apply("")
		}
		return err
	}
	var all sync.WaitGroup
	for range writers {
		all.Go(func() {
			if err := Exclusively(t.Context(), home, addLine); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if got := content(t, filepath.Join(root, "rules.md")); got != strings.Repeat("rule\n", writers) {
		t.Errorf("%d writers left %q", writers, got)
	}
}
