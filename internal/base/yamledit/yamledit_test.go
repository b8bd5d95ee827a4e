package yamledit_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/base/yamledit"
)

var path = []string{"servers", "ours", "cmd"}

func TestSetFollowsTheLayout(t *testing.T) {
	for _, c := range []struct {
		list      bool
		doc, want string
	}{
		{false, "", "servers:\n  ours:\n    cmd: run\n"},
		{false, "# mine\r\nservers: {}\r\nz: 1", "# mine\r\nservers:\r\n  ours:\r\n    cmd: run\r\nz: 1"},
		{false, "servers:\n    a: {cmd: x} # why\n\n# next\nz: 1\n", "servers:\n    a: {cmd: x} # why\n    ours:\n      cmd: run\n\n# next\nz: 1\n"},
		{false, "servers:\n  ours:\n    cmd: old\n    keep: 1 # mine\n  # b\n  b: 2\n", "servers:\n  ours:\n    cmd: run\n    keep: 1 # mine\n  # b\n  b: 2\n"},
		{false, "servers:\n  ours: {cmd: 'run'}\n", "servers:\n  ours: {cmd: 'run'}\n"},
		{true, "servers:\n- uses: a/b\nz: 1\n", "servers:\n- uses: a/b\n- name: ours\n  cmd: run\nz: 1\n"},
	} {
		if got, err := (yamledit.Editor{List: c.list}).Set([]byte(c.doc), path, "run"); err != nil || string(got) != c.want {
			t.Errorf("%q: got %q, %v", c.doc, got, err)
		}
	}
}

func TestSetRefuses(t *testing.T) {
	for _, doc := range []string{"- a\n", "a: [", `{"a": 1}`, "servers: {a: 1}\n", "servers:\n  - a\n", "servers: text\n", "a: &x {b: 1}\nservers: *x\n"} {
		if got, err := (yamledit.Editor{}).Set([]byte(doc), path, "run"); err == nil {
			t.Errorf("%q became %q", doc, got)
		}
	}
}

func TestRevertUndoesSet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		editor := yamledit.Editor{List: rapid.Bool().Draw(t, "list")}
		collections := []string{"", "servers:\n", "servers: {}\n", "servers:\n  # a\n  a:\n    cmd: |\n      x\n"}
		if editor.List {
			collections = []string{"", "servers: []\n", "servers:\n  - name: a # why\n    cmd: x\n"}
		}
		around := rapid.SampledFrom([]string{"", "# note\n", "\n", "KEY: 1\n", "KEY:\n  - x\n"})
		doc := strings.ReplaceAll(around.Draw(t, "before"), "KEY", "a") + rapid.SampledFrom(collections).Draw(t, "collection") +
			strings.ReplaceAll(around.Draw(t, "after"), "KEY", "z")
		doc = strings.ReplaceAll(doc, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "eol"))
		value := rapid.StringMatching(`[a-z:#'" \\/é-]{1,20}`).Draw(t, "value")

		edited, err := editor.Set([]byte(doc), path, value)
		var got string
		if err == nil {
			_, err = editor.Get(edited, path, &got)
		}
		if err != nil || got != value {
			t.Fatalf("got %q, %v from %q", got, err, edited)
		}
		if back, err := editor.Revert(edited, []byte(doc), path[:2]); err != nil || string(back) != doc {
			t.Fatalf("%q came back as %q, %v", doc, back, err)
		}
	})
}

func FuzzSet(f *testing.F) {
	f.Add("servers:\n  ours:\n    cmd: old\n", false)
	f.Add("servers:\n- name: ours\n", true)
	f.Fuzz(func(t *testing.T, doc string, list bool) {
		editor := yamledit.Editor{List: list}
		if edited, err := editor.Set([]byte(doc), path, "run"); err == nil {
			if again, err := editor.Set(edited, path, "run"); err != nil || string(again) != string(edited) {
				t.Errorf("setting it again gave %q, %v; want %q", again, err, edited)
			}
			_, _ = editor.Revert(edited, []byte(doc), path[:2]) // it may refuse, and must not panic
		}
	})
}
