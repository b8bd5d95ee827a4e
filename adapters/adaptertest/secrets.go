package adaptertest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/adapters"
)

// Masks checks that a secret at the end of any string of a log reaches neither a
// thread nor a cursor. Ids, which readers keep as they are, are left alone.
func Masks(t *testing.T, open func(roots ...string) adapters.Adapter, name, log string) {
	t.Helper()
	const body = "4fQ9xLw2" + "Zr7TbV1m" + "Hc8KdN3p" + "Ye6GsA0u"
	root := t.TempDir()
	Append(t, filepath.Join(root, name), "")
	for _, at := range regexp.MustCompile(`"([\w.]+)": ?"(?:[^"\\]|\\.)*"`).FindAllStringSubmatchIndex(log, -1) {
		field, end := log[at[2]:at[3]], at[1]-1
		if strings.HasSuffix(strings.ToLower(field), "id") {
			continue
		}
		if err := os.WriteFile(filepath.Join(root, name), []byte(log[:end]+" sk-test-"+body+log[end:]), 0o600); err != nil {
			t.Fatal(err)
		}
		r := Read(t, open(root))
		kept, err := json.Marshal(r.Threads())
		for _, reading := range r.read {
			kept = append(kept, reading.Cursor...)
		}
		if err != nil || strings.Contains(string(kept), body) {
			t.Errorf("a secret in %q was kept (%v)", field, err)
		}
	}
}
