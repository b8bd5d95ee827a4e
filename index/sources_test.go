package index_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/model"
)

// A damagedHistory is an agent's files, which lose parts at random. It knows only the
// kinds of file and none of the formats, so it covers an agent as soon as that is added.
type damagedHistory struct {
	*machine
	adapter adapters.Adapter
	random  *rand.Rand
	whole   map[string][]byte // by path
	written time.Time
	// gaps lets records go from the middle too. One without a time then looks like
	// a new one when it comes back, and may be kept twice.
	gaps bool
}

func newDamagedHistory(t *testing.T, source model.Source, seed uint64) *damagedHistory {
	t.Helper()
	h := &damagedHistory{machine: newMachine(t), random: rand.New(rand.NewPCG(seed, model.KeyOf(string(source))))}
	if i := slices.IndexFunc(h.adapters(), func(a adapters.Adapter) bool { return a.Source() == source }); i >= 0 {
		h.tell(source, story(t, "redis-timeout"))
		h.adapter = h.adapters()[i]
	} else {
		h.home = adaptertest.Sample(t, source)
		history := agent.Of(source).History
		h.adapter = history.Adapter(slices.Repeat([][]string{{h.home}}, len(history.Roots)))
	}
	h.whole, h.written, h.gaps = make(map[string][]byte), fixtures.Now(), seed%2 == 1
	check(t, filepath.WalkDir(h.home, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			h.whole[path], err = os.ReadFile(path)
		}
		return err
	}))
	return h
}

func (h *damagedHistory) write(path string, content []byte) {
	check(h.t, os.WriteFile(path, content, 0o600))
	if bytes.HasPrefix(content, []byte("SQLite format")) {
		_, _ = os.Remove(path+"-wal"), os.Remove(path+"-shm")
	}
	h.touch(path)
}

func (h *damagedHistory) touch(path string) {
	h.written = h.written.Add(time.Minute)
	check(h.t, os.Chtimes(path, h.written, h.written))
}

// change deletes one file, restores it, or gives it some of its records. More records
// than it has now are an append, and fewer are a truncation or an older copy.
func (h *damagedHistory) change() {
	paths := slices.Sorted(maps.Keys(h.whole))
	path := paths[h.random.IntN(len(paths))]
	whole := h.whole[path]
	switch how := h.random.IntN(8); {
	case how == 0:
		h.t.Log("delete", path)
		check(h.t, os.RemoveAll(path))
	case how == 1:
		h.t.Log("restore", path)
		h.write(path, whole)
	case bytes.HasPrefix(whole, []byte("SQLite format")):
		h.write(path, whole)
		h.deleteRows(path)
	case filepath.Ext(path) == ".json":
		h.write(path, h.withoutItems(path, whole))
	default:
		lines := slices.Collect(bytes.Lines(whole))
		from, to := h.stretch(path, len(lines))
		h.write(path, bytes.Join(slices.Delete(lines, from, to), nil))
	}
}

// stretch picks the records to lose, of n.
func (h *damagedHistory) stretch(of string, n int) (from, to int) {
	from, to = h.random.IntN(n+1), n
	if h.gaps && h.random.IntN(2) == 0 {
		to = from + h.random.IntN(n-from+1)
	}
	h.t.Logf("cut %d to %d of %d from %s", from, to, n, of)
	return from, to
}

func (h *damagedHistory) deleteRows(path string) {
	db, err := sql.Open("sqlite3", path+"?_synchronous=OFF")
	check(h.t, err)
	var names string
	var rows int
	const tables = "SELECT group_concat(name ORDER BY name) FROM pragma_table_list WHERE type = 'table' AND NOT wr AND name NOT LIKE 'sqlite%'"
	check(h.t, db.QueryRowContext(h.t.Context(), tables).Scan(&names))
	all := strings.Split(names, ",")
	table := all[h.random.IntN(len(all))]
	check(h.t, db.QueryRowContext(h.t.Context(), fmt.Sprintf("SELECT count(*) FROM %q", table)).Scan(&rows))
	from, to := h.stretch(path+" "+table, rows)
	_, err = db.ExecContext(h.t.Context(),
		fmt.Sprintf("DELETE FROM %q WHERE rowid IN (SELECT rowid FROM %[1]q ORDER BY rowid LIMIT ? OFFSET ?)", table), to-from, from)
	check(h.t, err)
	check(h.t, db.Close())
	h.touch(path)
}

// withoutItems cuts a document that is a list, or the longest list among its fields.
func (h *damagedHistory) withoutItems(path string, document []byte) []byte {
	var longest []json.RawMessage
	list, fields := document, make(map[string]json.RawMessage)
	if json.Unmarshal(document, &longest) != nil && json.Unmarshal(document, &fields) == nil {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			var items []json.RawMessage
			if json.Unmarshal(fields[name], &items) == nil && len(items) > len(longest) {
				longest, list = items, fields[name]
			}
		}
	}
	if len(longest) == 0 {
		return document
	}
	from, to := h.stretch(path, len(longest))
	shorter, err := json.Marshal(slices.Delete(longest, from, to))
	check(h.t, err)
	return bytes.Replace(document, list, shorter, 1)
}

func (h *damagedHistory) read(rebuild bool) {
	h.refresh(func(o *index.RefreshOptions) { o.Adapters, o.Rebuild = []adapters.Adapter{h.adapter}, rebuild })
}

// words returns those of all stored events, and the dropped events that repeat one of the source's.
func (h *damagedHistory) words() (words map[string]bool, repeats []string) {
	words = make(map[string]bool)
	for _, s := range h.sessions() {
		transcript, err := h.Transcript(h.t.Context(), s, index.Everything)
		check(h.t, err)
		for _, thread := range transcript.Threads {
			h.t.Logf("  %s %s: %.600q", s.ID, thread.Subagent, told(thread))
			var dropped, held []string
			for _, e := range thread.Events {
				if e.Call != nil {
					e.Text += " " + index.SearchText(&e) + " " + e.Call.Input
				}
				if e.Dropped {
					dropped = append(dropped, e.Text)
				} else if e.Text != "" {
					held = append(held, e.Text)
				}
				for _, word := range terms.Words(e.Text) {
					words[word] = true
				}
			}
			repeats = append(repeats, slices.DeleteFunc(dropped, func(text string) bool { return !slices.Contains(held, text) })...)
		}
	}
	return words, repeats
}

func TestNoAgentsFilesCanTakeTextAway(t *testing.T) {
	const seeds, steps = 4, 10
	for _, source := range model.Sources() {
		for seed := range uint64(seeds) {
			t.Run(fmt.Sprint(source, " seed ", seed), func(t *testing.T) {
				h := newDamagedHistory(t, source, seed)
				h.read(false)
				all, _ := h.words()
				if len(all) == 0 {
					t.Fatal("the history is empty")
				}
				h.machine = indexOf(t, h.home)
				for range seed { // so that some of the text arrives later
					h.change()
				}
				h.read(false)
				found := h.contents().Terms
				before, _ := h.words()
				for range steps {
					h.change()
					h.read(h.random.IntN(4) == 0)
					now, _ := h.words()
					for word := range before {
						if all[word] && !now[word] {
							t.Fatalf("%q was lost", word)
						}
					}
					before = now
				}
				for term := range found {
					if len(h.where(term)) == 0 {
						t.Errorf("%q is no longer found", term)
					}
				}
				for _, path := range slices.Sorted(maps.Keys(h.whole)) {
					h.write(path, h.whole[path])
				}
				h.read(true)
				if _, repeats := h.words(); len(repeats) > 0 && !h.gaps {
					t.Errorf("once the files are whole again, these are there twice: %q", repeats)
				}
			})
		}
	}
}
