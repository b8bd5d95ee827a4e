package jsonl_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/base/jsonl"
)

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func newLog(t *testing.T, content string) string {
	t.Helper()
	return write(t, filepath.Join(t.TempDir(), "log.jsonl"), content)
}

// read returns the lines after the cursor, with a reason in place of a bad one.
func read(path string, at *jsonl.Cursor) (lines []string, err error) {
	err = jsonl.Read(path, at, func(line string, damage error) error {
		if damage != nil {
			line = damage.Error()
		}
		lines = append(lines, line)
		return nil
	})
	return lines, err
}

func expect(t *testing.T, path string, at *jsonl.Cursor, want ...string) {
	t.Helper()
	got, err := read(path, at)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("lines (-want +got):\n%.2000s", diff)
	}
}

func padded(size int) string { return `{"s":"` + strings.Repeat("x", size) + `"}` }

func nested(depth int) string {
	return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth)
}

func TestRead(t *testing.T) {
	const a, b = `{"n":1}`, `{"n":2}`
	huge, brackets := padded(3<<20), `{"s":"`+strings.Repeat("[", 5000)+`"}`
	for name, c := range map[string]struct {
		content string
		want    []string
	}{
		"empty":               {"", nil},
		"blank lines":         {"\n" + a + "\n \n\n" + b + "\n", []string{a, b}},
		"CRLF":                {a + "\r\n" + b + "\r\n", []string{a, b}},
		"byte order mark":     {"\ufeff" + a + "\n", []string{a}},
		"zeros after a crash": {a + "\n\x00\x00" + b + "\n", []string{a, b}},
		"whole last line":     {a + "\n" + b, []string{a, b}},
		"half a last line":    {a + "\n" + b[:4], []string{a}},
		"damaged":             {a[:4] + "\n[1]\n" + b + "\n", []string{"damaged line", "damaged line", b}},
		"huge":                {a + "\n" + huge + "\n" + b + "\n", []string{a, huge, b}},
		"deep":                {nested(jsonl.MaxDepth) + "\n", []string{nested(jsonl.MaxDepth)}},
		"too deep":            {nested(200_000) + "\n" + b + "\n", []string{"line nested too deeply", b}},
		"brackets in a text":  {brackets + "\n", []string{brackets}},
	} {
		t.Run(name, func(t *testing.T) { expect(t, newLog(t, c.content), new(jsonl.Cursor), c.want...) })
	}
}

func TestLineOverTheLimitCostsOnlyItself(t *testing.T) {
	path := newLog(t, "{}\n{")
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if _, err := f.WriteAt([]byte("\n{\"n\":2}\n"), jsonl.MaxLine+100); err != nil { // leaves a hole
		t.Fatal(err)
	}
	var at jsonl.Cursor
	expect(t, path, &at, "{}", "line over 128 MB", `{"n":2}`)
	expect(t, path, &at)
}

func TestTooManyValuesToIndex(t *testing.T) {
	text := `{"bytes":[` + strings.Repeat("0,", 5<<20) + `0]}`
	if _, err := jsonl.Parse(text); err == nil {
		t.Error("Parse has no limit")
	}
	if err := jsonl.Check(text); err != nil {
		t.Errorf("Check needs no index, but: %v", err)
	}
}

func TestUnreadableFiles(t *testing.T) {
	for want, path := range map[string]string{
		"UTF-16":               newLog(t, "\xff\xfe{\x00}\x00\n\x00"),
		"not a regular file":   t.TempDir(),
		"damaged or cut short": write(t, filepath.Join(t.TempDir(), "log.jsonl.zst"), "not compressed\n"),
	} {
		if _, err := read(path, new(jsonl.Cursor)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}

func TestAnySplitGivesTheSameLines(t *testing.T) {
	path := newLog(t, "")
	line := rapid.SampledFrom([]string{`{}`, `{"a":{"b":"}\n"}}`, `{"é":[1]}` + "\r", "", " ", `{"cut`, "junk", padded(100 << 10)})
	rapid.Check(t, func(rt *rapid.T) {
		content := strings.Join(rapid.SliceOfN(line, 0, 12).Draw(rt, "lines"), "\n")
		var at jsonl.Cursor
		var pieces []string
		for size := 0; size < len(content); {
			size = rapid.IntRange(size+1, len(content)).Draw(rt, "size")
			lines, err := read(write(t, path, content[:size]), &at)
			if err != nil {
				rt.Fatal(err)
			}
			pieces = append(pieces, lines...)
		}
		whole, err := read(write(t, path, content), new(jsonl.Cursor))
		if diff := cmp.Diff(whole, pieces); err != nil || diff != "" {
			rt.Fatalf("%v (-whole +pieces):\n%.2000s", err, diff)
		}
	})
}

func TestRewritingIsNoticed(t *testing.T) {
	const one, two = "{\"n\":1}\n", "{\"n\":2}\n"
	long := strings.Repeat(padded(50<<10)+"\n", 200) // too long to check all of it at each append
	for name, c := range map[string]struct{ before, after string }{
		"shorter":                   {one + two, one},
		"same size":                 {one, two},
		"rewound and grown":         {one + one, one + two + two},
		"long, same size":           {one + long, two + long},
		"long, rewound at its end":  {long + one, long + two + two},
		"long, shifted by one line": {long + one, two + long + one},
	} {
		t.Run(name, func(t *testing.T) {
			var at jsonl.Cursor
			path := newLog(t, c.before)
			if _, err := read(path, &at); err != nil {
				t.Fatal(err)
			}
			grown := at
			expect(t, write(t, path, c.before+two), &grown, `{"n":2}`)
			if lines, err := read(write(t, path, c.after), &at); !errors.Is(err, jsonl.ErrRewritten) || len(lines) > 0 {
				t.Errorf("got %d lines and %v, want none and ErrRewritten", len(lines), err)
			}
		})
	}
}

func TestCursorOutlivesCompression(t *testing.T) {
	var at jsonl.Cursor
	path := newLog(t, "{\"n\":1}\n")
	expect(t, path, &at, `{"n":1}`)

	z, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	write(t, path+".zst", string(z.EncodeAll([]byte("{\"n\":1}\n{\"n\":2}\n"), nil)))
	expect(t, path+".zst", &at, `{"n":2}`)

	write(t, path+".zst", string(z.EncodeAll([]byte("{\"n\":3}\n{\"n\":2}\n"), nil)))
	if _, err := read(path+".zst", &at); !errors.Is(err, jsonl.ErrRewritten) {
		t.Errorf("got %v, want ErrRewritten", err)
	}
}

func TestStringsAndPlacesOutliveTheirLine(t *testing.T) {
	filler := strings.Repeat(padded(100<<10)+"\n", 6) // overwrites the buffer
	path := newLog(t, "\ufeff{\"w\":\"first\"}\r\n"+filler+"  { \"w\" : \"l\\u0061st\" }\n"+filler)
	var kept, again []string
	var places []jsonl.Place
	err := jsonl.ReadValues(path, new(jsonl.Cursor), func(line jsonl.Value, damage error) error {
		if word := line.Get("w"); word.Exists() {
			kept, places = append(kept, word.Str()), append(places, word.Place())
		}
		return damage
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, place := range places {
		word, err := jsonl.ReadAt(path, place)
		if err != nil {
			t.Fatal(err)
		}
		again = append(again, word.Str())
	}
	if want := []string{"first", "last"}; !cmp.Equal(kept, want) || !cmp.Equal(again, want) {
		t.Errorf("kept %q and read again %q, want %q", kept, again, want)
	}
	if _, err := jsonl.ReadAt(write(t, path, "{}\n"), places[1]); !errors.Is(err, jsonl.ErrRewritten) {
		t.Errorf("past the end: got %v, want ErrRewritten", err)
	}
}
