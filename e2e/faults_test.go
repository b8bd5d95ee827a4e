package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/internal/testing/sqlitetest"
	"github.com/agent-history/agent-history/model"
)

// damages are the ways in which a store is spoilt. size is that of its pages.
func damages(m *machine, file string, size int) map[string]func(*machine) {
	length := len(readFile(m.t, m.Data(file)))
	all := map[string]func(*machine){
		"header":    func(m *machine) { m.Spoil(file, 0, 100) },
		"schema":    func(m *machine) { m.Spoil(file, 100, size-100) },
		"cut short": func(m *machine) { check(m.t, os.Truncate(m.Data(file), int64(length-size/2-size))) },
		"all of it": func(m *machine) { m.Spoil(file, 0, length) },
	}
	for page := 1; page < length/size; page++ {
		all[fmt.Sprint("page ", page+1)] = func(m *machine) { m.Spoil(file, page*size, size) }
	}
	return all
}

// wantSetAside checks that the damaged file is still there, once and unchanged.
func wantSetAside(m *machine, file string, damaged []byte) {
	m.t.Helper()
	aside, _ := filepath.Glob(m.Data(file + ".damaged-*[0-9]")) // the pattern is valid
	if len(aside) != 1 || !bytes.Equal(readFile(m.t, aside[0]), damaged) {
		m.t.Errorf("set aside: %v", aside)
	}
}

func TestDamagedIndex(t *testing.T) {
	t.Parallel()
	m := settled(t)
	m.History(model.Claude, work("forgotten", 1))
	m.Run("forget", "forgotten", "--apply")
	want := m.Holdings()
	text := "page " + m.Query("index.db", "SELECT rootpage FROM sqlite_schema WHERE name = 'blocks'")[0]
	for name, damage := range damages(m, "index.db", 16<<10) {
		t.Run(name, func(t *testing.T) {
			m := m.Fork(t)
			damage(m)
			damaged := readFile(t, m.Data("index.db"))
			wantIn(t, m.Run("search", "part", "-n", "0"), "Look at in-codex")
			m.Try("doctor", "--fix") // a search does not meet every page
			wantSetAside(m, "index.db", damaged)
			got := m.Holdings()
			if strings.Contains(got, "forgotten") {
				t.Error("a forgotten session is back")
			}
			if name != text && name != "all of it" && name != "cut short" { // these take the only copy of the archived session
				wantIn(t, got, "Look at swept, part 2.")
				wantIn(t, want, strings.SplitN(got, "\n", 2)[0])
			}
		})
	}
}

func TestDamagedMemory(t *testing.T) {
	t.Parallel()
	m := settled(t)
	const notes = 12
	for i := range notes {
		m.Run("notes", "add", fmt.Sprintf("note-%d %s", i, strings.Repeat(fmt.Sprintf("filler%d ", i), 100)))
	}
	diary := m.History(model.Claude, "cwd ~/diary\nuser Write about the xylophone.")[0]
	m.Run("handoff", "pause", "--project", diary.CWD)
	all := damages(m, "memory.db", 4<<10)
	all["one entry"] = func(m *machine) {
		m.Spoil("memory.db", bytes.LastIndex(readFile(t, m.Data("memory.db")), []byte(`"paused":true`)), 12)
	}
	root := "page " + m.Query("memory.db", "SELECT rootpage FROM sqlite_schema WHERE name = 'entry'")[0]
	for name, damage := range all {
		t.Run(name, func(t *testing.T) {
			m := m.Fork(t)
			damage(m)
			damaged := readFile(t, m.Data("memory.db"))
			wantIn(t, m.Run("search", "part", "-n", "0"), "Look at swept")
			m.Try("doctor", "--fix")
			if len(m.Query("memory.db", "SELECT 1 FROM pragma_integrity_check WHERE integrity_check = 'ok'")) != 1 {
				t.Error("the store is still damaged")
			}
			wantSetAside(m, "memory.db", damaged)
			const perPage = 4
			if kept := strings.Count(m.Run("export", "--all"), "note-"); kept < notes-2*perPage && name != "all of it" && name != root {
				t.Errorf("%d notes were kept", kept)
			}
			if m.Run("refresh"); len(m.Traces("xylophon")) > 0 {
				t.Error("the paused project was indexed")
			}
		})
	}
}

func callTool(t *testing.T, session *mcp.ClientSession, name string, args map[string]string) (text string, failed bool) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: args})
	if err != nil {
		return err.Error(), true
	}
	return textOf(result.Content...), result.IsError
}

func TestServerFollowsASalvage(t *testing.T) {
	t.Parallel()
	m := settled(t)
	server := m.Connect("test")
	save := func(text string) {
		if reply, failed := callTool(t, server, "memory_save", map[string]string{"project_path": m.Dir, "summary": text}); failed {
			t.Fatal(reply)
		}
	}
	save("before the damage")
	m.Query("memory.db", `UPDATE entry SET data = '{"' WHERE rowid = 1`)
	wantIn(t, m.Run("handoff", "log"), "before the damage")
	save("after the damage")
	wantIn(t, m.Run("handoff", "log"), "before the damage", "after the damage")
}

// rewrite gives a file new content and a later time, however coarse the clock.
func rewrite(t *testing.T, path string, content []byte) {
	t.Helper()
	later := time.Now()
	if info, err := os.Stat(path); err == nil {
		later = info.ModTime().Add(time.Second)
	}
	check(t, os.WriteFile(path, content, 0o600))
	check(t, os.Chtimes(path, later, later))
}

func TestChangedSources(t *testing.T) {
	t.Parallel()
	changes := map[string]func(m *machine, path string, content []byte){
		"cut in mid-line": func(m *machine, path string, content []byte) { rewrite(m.t, path, content[:len(content)/2]) },
		"replaced at the same size": func(m *machine, path string, content []byte) {
			rewrite(m.t, path, bytes.ReplaceAll(content, []byte("part 1."), []byte("item 1.")))
		},
		"emptied for a while": func(m *machine, path string, content []byte) {
			rewrite(m.t, path, nil)
			wantIn(m.t, m.Holdings(), "part 5.")
			rewrite(m.t, path, content)
		},
		"missing for a while": func(m *machine, path string, content []byte) {
			check(m.t, os.Remove(path))
			wantIn(m.t, m.Holdings(), "part 5.", `"archived":true`)
			rewrite(m.t, path, content)
		},
		"moved": func(m *machine, path string, _ []byte) {
			dir := filepath.Dir(path)
			if filepath.Base(dir) == "chats" {
				dir = filepath.Dir(dir)
			}
			check(m.t, os.Rename(dir, dir+"1"))
		},
	}
	for name, change := range changes {
		for _, source := range []model.Source{model.Claude, model.Codex, model.Gemini} {
			t.Run(name+"/"+string(source), func(t *testing.T) {
				m := newMachine(t)
				path := m.History(source, work("changing", 6))[0].Path
				m.Run("refresh")
				change(m, path, readFile(t, path))
				want := m.Fresh(t).Holdings()
				wantIn(t, want, "found: [changing]")
				wantIn(t, m.Holdings(), "part 1.", "part 5.")
				if strings.Contains(m.Holdings(), `"dropped":true`) {
					m.Run("forget", "changing", "--dropped", "--apply")
				}
				wantSame(t, m.Holdings(), want)
			})
		}
	}
}

func TestTranscriptsSavedOtherwise(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	path := m.History(model.Codex, work("resaved", 2)+"run make\nexit 2")[0].Path
	want, text := m.Holdings(), string(readFile(t, path))
	rewrite(t, path, []byte("\uFEFF"+strings.NewReplacer("\n", "\r\n", `"exit_code":2`, `"exit_code": 2.0`).Replace(text)))
	wantSame(t, m.Holdings(), want)
	rewrite(t, path, []byte(strings.ReplaceAll(text, "\n", "\r")))
	wantIn(t, m.Run("refresh"), "the lines end in CR")
	wantSame(t, m.Holdings(), want)
}

func TestCompressedTranscriptCutShort(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	path := m.History(model.Codex, work("packed", 300))[0].Path
	whole := m.Holdings()
	z, err := zstd.NewWriter(nil)
	check(t, err)
	packed := z.EncodeAll(readFile(t, path), nil)
	check(t, os.Remove(path))
	rewrite(t, path+".zst", packed[:len(packed)*2/3])

	wantIn(t, m.Run("refresh"), "damaged or cut short")
	wantSame(t, m.Holdings(), whole) // the index has the better record

	late := m.Fresh(t)
	wantIn(t, late.Run("refresh"), "damaged end of a compressed file")
	wantIn(t, late.Holdings(), "part 100.")
	rewrite(t, path+".zst", packed)
	wantSame(t, late.Holdings(), whole)
	if report := late.Run("refresh"); strings.Contains(report, "damaged") {
		t.Errorf("the file is whole again, but:\n%s", report)
	}
}

func TestAgentInMidWrite(t *testing.T) {
	t.Parallel()
	for source, change := range map[model.Source]string{
		model.OpenCode: "UPDATE part SET data = replace(data, 'part 1.', 'part 1. Any item.'), time_updated = time_updated + 9999999",
		model.Cursor:   "REPLACE INTO cursorDiskKV SELECT key, replace(value, 'part 1.', 'part 1. Any item.') FROM cursorDiskKV",
	} {
		t.Run(string(source), func(t *testing.T) {
			m := newMachine(t)
			path := m.History(source, work("busy", 3))[0].Path
			before := m.Holdings()
			owner := sqlitetest.Open(t, path, "PRAGMA cache_size = 0")
			owner.Exec("BEGIN IMMEDIATE;" + change)
			wantSame(t, m.Fresh(t).Holdings(), before)
			owner.Exec("ROLLBACK")

			owner.Lock()
			owner.Exec(change)
			wantIn(t, m.Run("refresh"), "locked by its owner")
			wantSame(t, m.Holdings(), before) // and so not archived
			owner.Exec("COMMIT")
			wantSame(t, m.Holdings(), m.Fresh(t).Holdings())
			if gjson.Get(m.Run("search", "item", "--json"), "results.#").Int() != 1 {
				t.Error("the change is not found")
			}
		})
	}
}
