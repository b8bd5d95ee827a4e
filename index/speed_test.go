package index

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agent-history/agent-history/adapters/claude"
	"github.com/agent-history/agent-history/model"
)

// Each benchmark sets one of this package's shortcuts, "ours", beside the plain
// way. A shortcut that no longer wins should go.

func compare(b *testing.B, ours, plain func()) {
	b.Helper()
	for i, run := range []func(){ours, plain} {
		b.Run([]string{"ours", "plain"}[i], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				run()
			}
		})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// madeUpThread has a message and three calls in each turn.
func madeUpThread(id string, turns int) *model.Thread {
	t, random := &model.Thread{ThreadID: model.ThreadID{Session: id}}, rand.New(rand.NewPCG(1, 1))
	words := func(n int) string {
		text := []byte("common")
		for range n {
			text = fmt.Appendf(text, " w%x", random.IntN(1+random.IntN(5000)))
		}
		return string(text)
	}
	for n := range 4 * turns {
		e := model.Event{N: n, Turn: 1 + n/4, Kind: model.User, Via: model.Typed, Time: time.Unix(int64(1e9+n), 0), Text: words(random.IntN(150))}
		if n%4 != 0 {
			e.Kind, e.Via, e.Call = model.Tool, "", &model.Call{
				Name: "Bash", Action: model.Shell, Command: words(6), Steps: []string{"go test"}, Paths: []string{"a.go"},
				Ending: model.Ending{Outcome: model.Passed, ExitCode: new(0)},
			}
		}
		t.Events = append(t.Events, e)
		t.Usage = append(t.Usage, model.Usage{Key: uint64(n + 1), At: n + 1, Tokens: model.Tokens{Output: 1}})
	}
	return t
}

// madeUpIndex holds a number of threads, and as many units.
func madeUpIndex(b *testing.B, threads, turns int) *Index {
	b.Helper()
	ix := must(Open(b.Context(), filepath.Join(b.TempDir(), "index.db")))
	b.Cleanup(func() { _ = ix.Close() })
	p := newPacker()
	must(0, ix.write(b.Context(), func(w *writer) error {
		for i := range threads {
			unit := w.exec(b.Context(), "INSERT INTO units (source, key, path, stamp, version, modified) VALUES ('claude', ?1, ?1, ?1, 1, 1)",
				fmt.Sprint("/home/dev/.claude/projects/shop/", i))
			w.grow(b.Context(), author{source: model.Claude, unit: unit}, new(must(p.draftWhole(madeUpThread(strconv.Itoa(i), turns), 0))))
		}
		return nil
	}))
	return ix
}

func BenchmarkArena(b *testing.B) {
	var e encoder
	t := madeUpThread("s", 500)
	for i := range t.Events {
		e.event(&t.Events[i], "")
	}
	decode := func(arenaFor func() *arena) {
		d := decoder{data: string(e), encoding: currentEncoding}
		for i := 0; d.more(); i++ {
			d.int()
			d.event(&t.Events[i], arenaFor())
		}
	}
	var a arena
	compare(b,
		func() { a.reset(); decode(func() *arena { return &a }) },
		func() { decode(func() *arena { a = arena{}; return &a }) }) // an empty arena allocates just what is asked for
}

func BenchmarkArenaUsage(b *testing.B) {
	requests := madeUpThread("s", 100).Usage
	var a arena
	compare(b, func() {
		var t model.Thread
		a.reset()
		for i := range requests {
			a.use(&t, &requests[i])
		}
	}, func() {
		var t model.Thread
		for i := range requests {
			t.Apply(model.Record{Usage: &requests[i]})
		}
	})
}

func BenchmarkUnpackWithoutACopy(b *testing.B) {
	data := must(newPacker().draftWhole(madeUpThread("s", 300), 0)).blocks[0].data
	var records string
	compare(b,
		func() { records = must(unpack(data)) },
		func() { records = string(must(decompressor().DecodeAll(data, nil))) })
	_ = records
}

func BenchmarkSpareBuffers(b *testing.B) {
	t, p := madeUpThread("s", 50), newPacker()
	compare(b,
		func() { must(p.draftWhole(t, 0)) },
		func() { p.spare = nil; must(p.draftWhole(t, 0)) })
}

func BenchmarkVarint(b *testing.B) {
	var e encoder
	for i := range 10000 {
		e.int([]int{1, 0, 12, 7, 40, 3000}[i%6])
	}
	d := decoder{data: string(e)}
	compare(b, func() {
		for d.at = 0; d.more(); {
			d.int64()
		}
	}, func() {
		for d.at = 0; d.more(); {
			d.varint()
		}
	})
}

func BenchmarkPassageDirectory(b *testing.B) {
	passages := must(newPacker().draftWhole(madeUpThread("s", 5000), 0)).passages
	var e encoder
	e.passages(passages)
	data := string(e)
	compare(b, func() {
		d := decoder{data: data}
		d.passage(Passage{}, len(passages))
	}, func() {
		d := decoder{data: data}
		for range passages {
			_, _, _ = d.int(), d.int(), d.int()
		}
	})
}

func BenchmarkFieldsInt(b *testing.B) {
	list := strings.Repeat("1772000000000\x1f1234\x1f0\x1f", 1000)
	compare(b, func() {
		for f := (fields{rest: list}); f.rest != ""; {
			f.int()
		}
	}, func() {
		for f := (fields{rest: list}); f.rest != ""; {
			must(strconv.Atoi(f.next()))
		}
	})
}

func BenchmarkRowsAsOneString(b *testing.B) {
	ix, ctx := madeUpIndex(b, 1000, 5), b.Context()
	b.Run("units", func(b *testing.B) {
		compare(b, func() { must(0, loadUnits(ctx, ix.db, []*survey{{adapter: claude.New()}})) }, func() {
			var u storedUnit
			var key string
			units := make(map[string]*storedUnit, 1000)
			must(0, eachRow(ctx, ix.db, "SELECT id, version, gone, stamp, excluded, key, path FROM units WHERE source = 'claude'", nil,
				[]any{&u.id, &u.version, &u.gone, &u.stamp, &u.excluded, &key, &u.path}, func() error {
					units[key] = new(u)
					return nil
				}))
		})
	})
	b.Run("uses", func(b *testing.B) {
		const from = ` FROM prose_uses WHERE term = 'common'`
		compare(b,
			func() { must(column[string](ctx, ix.db, `SELECT group_concat(doc << 27 | "offset")`+from)) },
			func() { must(column[int](ctx, ix.db, `SELECT doc << 27 | "offset"`+from)) })
	})
}

func BenchmarkUncancelledQuery(b *testing.B) {
	ix := madeUpIndex(b, 200, 1)
	count := func(ctx context.Context) {
		rows := must(ix.db.QueryContext(ctx, "SELECT id FROM blocks"))
		defer rows.Close()
		for rows.Next() {
			must(0, rows.Scan(new(int)))
		}
		must(0, rows.Err())
	}
	compare(b, func() { count(uncancelled(b.Context())) }, func() { count(b.Context()) })
}

func BenchmarkPendingText(b *testing.B) {
	ctx, g := b.Context(), must(newPacker().draftWhole(madeUpThread("", 20), 0))
	build := func(afterEachThread func(*writer, context.Context)) {
		ix := madeUpIndex(b, 0, 0)
		must(0, ix.write(ctx, func(w *writer) error {
			for i := range 200 {
				g.id.Session = strconv.Itoa(i)
				w.grow(ctx, author{source: model.Claude}, &g)
				afterEachThread(w, ctx)
			}
			return nil
		}))
	}
	compare(b, func() { build(func(*writer, context.Context) {}) }, func() { build((*writer).flushText) })
}

func BenchmarkAfterOutline(b *testing.B) {
	ix := madeUpIndex(b, 1, 500)
	s, at := must(ix.Sessions(b.Context(), Filter{}))[0], model.Pointer{Message: 1001}
	compare(b,
		func() { must(ix.Texts(&s).AfterOutline(b.Context(), at, true)) },
		func() {
			_, _, err := ix.Page(b.Context(), s, Page{From: at.Message, Count: 1}, Outputs)
			must(0, err)
		})
}
