package custom_test

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/custom"
	"github.com/agent-history/agent-history/model"
)

func TestSample(t *testing.T) {
	threads := adaptertest.RunSample(t, custom.New)
	adaptertest.WantInfo(t, threads[0], model.Info{CWD: "/src/mill", Branch: "rye", Model: "m1", Title: "Hopper"},
		model.Tokens{Input: 40, Output: 5, CacheRead: 60})
	adaptertest.WantEvents(t, threads[0], `
		user/typed "Unjam the hopper"
		thinking "Perhaps gravel."
		shell command 'make' failed 2 "gravel in the chute"
		edit edit /src/mill/sieve.go passed
		other weigh failed 1 "light"
		plan "[completed] Look\n[pending] Mend"
		assistant "The sieve was torn."
		compaction "A torn sieve so far."
		user/typed "Order another"`)
	if id := threads[0].Session; id != "miller~monday" {
		t.Errorf("the id is %s", id)
	}
}

func TestLinesAsPeopleWriteThem(t *testing.T) {
	thread := adaptertest.RunFiles(t, custom.New, "a.jsonl", "\ufeff"+
		`{"Type":" User ","TIME":"2026-03-04 11:00:00+01:00","Text":"Grind"}`+"\r\n\r\n"+
		`{"type":"command","command":"make","exitCode":"2"}`)[0]
	adaptertest.WantEvents(t, thread, `
		user/typed "Grind"
		shell command 'make' failed 2`)
	if at := thread.Events[1].Time.Format("15:04"); at != "10:00" {
		t.Errorf("the command ran at %s", at)
	}
}

func TestWhatCannotBeUsedIsNamed(t *testing.T) {
	root := t.TempDir()
	adaptertest.Append(t, filepath.Join(root, "a.jsonl"), `{"role":"user"}
		{"type":"human"}
		{"type":"user","content":"Grind"}
		{"type":"command","time":"03/04/2026","command":"make","exit_code":"two"}`)
	want := map[string]int{
		`line without a "type"`: 1, `unknown line type "human"`: 1, `user line without "text"`: 1,
		`"time" that is not like 2026-03-04T10:00:00Z`: 1, `"exit_code" that is no whole number`: 1,
	}
	if got := adaptertest.Read(t, custom.New(root)).Skipped; !maps.Equal(got, want) {
		t.Errorf("skipped %v", got)
	}
}

func TestEachLogIsASessionOrIsNamed(t *testing.T) {
	root, logs := t.TempDir(), []string{"a/b-c", "a-b/c", "a/b/c", "a-b-c", "a~b/c", "a%7Eb/c"}
	for _, name := range logs {
		adaptertest.Append(t, filepath.Join(root, name+".jsonl"), `{"type":"user","text":"Grind"}`+"\n")
	}
	adaptertest.Append(t, filepath.Join(root, "a-b-c.ndjson"), `{"type":"user","text":"Sift"}`+"\n")
	var l adapters.Listing
	custom.New(root).List(t.Context(), &l)
	if len(l.Units) != len(logs) || len(l.Notes) != 1 {
		t.Errorf("%d units, notes %q", len(l.Units), l.Notes)
	}
}

func FuzzRead(f *testing.F) {
	adaptertest.Fuzz(f, custom.New, "a.jsonl", `{"type":"user","time":1772618400,"text":"Grind"}
		{"type":"command","command":"make","exit_code":2,"tokens":{"input":1}}`)
}
