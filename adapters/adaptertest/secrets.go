package adaptertest

import (
	"encoding/json"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const secretBody = "4fQ9xLw2" + "Zr7TbV1m" + "Hc8KdN3p" + "Ye6GsA0u"

// Masks checks that a secret at the end of any string of a log reaches neither a
// thread nor a cursor. Ids, which readers keep as they are, are left alone.
func Masks(t *testing.T, open Opener, name, log string) {
	t.Helper()
	root := t.TempDir()
	Append(t, filepath.Join(root, name), "")
	for field, text := range withSecrets(log) {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		wantMasked(t, Read(t, open(root)), field)
	}
}

// withSecrets yields a copy of text for each of its fields, with a secret added to that.
func withSecrets(text string) iter.Seq2[string, string] {
	return func(yield func(field, text string) bool) {
		for _, at := range regexp.MustCompile(`"([\w.]+)": ?"(?:[^"\\]|\\.)*"`).FindAllStringSubmatchIndex(text, -1) {
			field, end := text[at[2]:at[3]], at[1]-1
			if !strings.HasSuffix(strings.ToLower(field), "id") && !yield(field, text[:end]+" sk-test-"+secretBody+text[end:]) {
				return
			}
		}
	}
}

func wantMasked(t *testing.T, r *Reader, field string) {
	t.Helper()
	kept, err := json.Marshal(r.Threads())
	for _, reading := range r.read {
		kept = append(kept, reading.Cursor...)
	}
	if err != nil || strings.Contains(string(kept), secretBody) {
		t.Errorf("a secret in %q was kept (%v)", field, err)
	}
}
