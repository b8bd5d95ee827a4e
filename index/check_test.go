package index_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/model"
)

func TestCheck(t *testing.T) {
	for name, c := range map[string]struct{ damage, want string }{
		"sound":          {"", ""},
		"changed text":   {"UPDATE blocks SET data = substr(data, 1, length(data) - 5) || x'55' || substr(data, -4)", "cannot be read"},
		"a lost session": {"DELETE FROM sessions", "threads without a session: 1"},
		"lost terms":     {"DELETE FROM prose_data WHERE id > 10", "prose"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.tell(model.Claude, "session a\nuser zebrafinch\nrun echo zebrafinch")
			m.refresh()
			execute(t, m.Path(), c.damage+"; PRAGMA wal_checkpoint(TRUNCATE)")
			before, err := os.ReadFile(m.Path())
			check(t, err)

			faults, err := m.Check(t.Context())
			check(t, err)
			if got := strings.Join(faults, "\n"); !strings.Contains(got, c.want) || c.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if after, _ := os.ReadFile(m.Path()); !bytes.Equal(before, after) {
				t.Error("the check changed the index")
			}
		})
	}
}
