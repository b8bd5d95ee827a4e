package logdir

import (
	"errors"
	"os"
	"sync"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
)

// Document reads a file that holds one JSON value, and that its agent rewrites whole.
func Document(path string) (jsonl.Value, error) {
	text, err := jsonl.ReadWhole(path)
	if err != nil || text == "" { // it is empty for a moment while it is rewritten
		return jsonl.Value{}, err
	}
	document, err := jsonl.Parse(text)
	if err != nil {
		return jsonl.Value{}, errors.New("the file is damaged: it is not JSON")
	}
	return document, nil
}

// A Catalog is a JSON list with an entry for each session. It is parsed once for
// all of them, and again when it has changed.
type Catalog struct {
	ID string // the member by which an entry names its session

	mu      sync.Mutex
	state   string
	entries map[string]jsonl.Value
}

// Entry returns what the list at path says of a session. If the list cannot be
// read it says nothing, since the session's own log is whole without it.
func (c *Catalog) Entry(path, session string) jsonl.Value {
	info, err := os.Stat(path)
	if err != nil {
		return jsonl.Value{}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if state := path + " " + adapters.Stamp(info); state != c.state {
		list, _ := Document(path)
		c.state, c.entries = state, make(map[string]jsonl.Value)
		for entry := range list.Items() {
			c.entries[entry.Get(c.ID).Str()] = entry
		}
	}
	return c.entries[session]
}
