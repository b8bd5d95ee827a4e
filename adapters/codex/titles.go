package codex

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
)

const titlesFile = "session_index.jsonl"

// A titleCache holds the titles of all threads until their files change.
type titleCache struct {
	mu     sync.Mutex
	stamp  string
	titles map[string]string // by id; replaced, never changed
}

func (c *titleCache) load(roots []string) map[string]string {
	var stamp strings.Builder
	for _, root := range roots {
		if info, err := os.Stat(filepath.Join(root, titlesFile)); err == nil {
			stamp.WriteString(adapters.Stamp(info) + " ")
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if stamp.String() == c.stamp {
		return c.titles
	}
	c.stamp, c.titles = stamp.String(), make(map[string]string)
	for _, root := range slices.Backward(roots) {
		// Without a readable title, a session is named by its first prompt.
		_ = jsonl.ReadValues(filepath.Join(root, titlesFile), new(jsonl.Cursor), func(line jsonl.Value, damage error) error {
			if damage == nil {
				c.titles[strings.Clone(line.Get("id").Str())] = strings.Clone(line.Get("thread_name").Str())
			}
			return nil
		})
	}
	return c.titles
}
