package jsonedit

import (
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type server struct {
	Command string `json:"command"`
}

func TestSetFollowsTheLayout(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"no file":  {"", "{\n  \"s\": {\n    \"us\": {\n      \"command\": \"a&b\"\n    }\n  }\n}\n"},
		"one line": {`{"a":1}`, `{"a":1,"s":{"us":{"command":"a&b"}}}`},
		"null":     {`{"s": null}`, `{"s": {"us":{"command":"a&b"}}}`},
		"equal":    {`{"s":{"us":{ "command" : "a\u0026b" /* mine */ }}}`, `{"s":{"us":{ "command" : "a\u0026b" /* mine */ }}}`},
		"tabs, CRLF and a mark": {
			bom + "{\r\n\t\"s\": {}\r\n}",
			bom + "{\r\n\t\"s\": {\r\n\t\t\"us\": {\r\n\t\t\t\"command\": \"a&b\"\r\n\t\t}\r\n\t}\r\n}",
		},
		"a comment stays with its line": {
			"{\n \"s\": {\n  \"x\": 1 // why\n }\n}",
			"{\n \"s\": {\n  \"x\": 1, // why\n  \"us\": {\n   \"command\": \"a&b\"\n  }\n }\n}",
		},
		"a last comment without a line end": {
			"{} // end",
			"{\n  \"s\": {\n    \"us\": {\n      \"command\": \"a&b\"\n    }\n  }\n} // end",
		},
		"trailing commas": {
			"{\n \"s\": {\n  \"x\": 1,\n },\n}",
			"{\n \"s\": {\n  \"x\": 1,\n  \"us\": {\n   \"command\": \"a&b\"\n  },\n },\n}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Set([]byte(c.before), Path{"s", "us"}, server{"a&b"})
			if err != nil || string(got) != c.after {
				t.Errorf("got %q, %v\nwant %q", got, err, c.after)
			}
		})
	}
}

func TestSetRefuses(t *testing.T) {
	for doc, want := range map[string]string{
		"{\n\"a\": oops}":               "line 2",
		`{"s": 1`:                       "not valid JSON",
		`{"s": [`:                       "not valid JSON",
		`[]`:                            "the top level is not an object",
		`{"s": "text"}`:                 `"s" is not an object`,
		`{"s": {}, "s": {}}`:            `"s" appears twice`,
		"\xff\xfe{\x00}\x00":            "not valid JSON",
		strings.Repeat("[", maxDepth+1): "too deeply",
	} {
		if _, err := Set([]byte(doc), Path{"s", "us"}, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", doc, err, want)
		}
	}
}

// documents draws objects with every sort of space, comment and comma.
func documents() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		comments := 0
		gap := func() string {
			comments++
			s := rapid.SampledFrom([]string{"", "", " ", "\n", "\n  ", " \r\n\t", "\n\n", " /* # */ ", " // #\n", "// # \r\n  "}).Draw(t, "gap")
			return strings.Replace(s, "#", "c"+strconv.Itoa(comments)+".", 1)
		}
		var value func(depth int, kinds ...string) string
		value = func(depth int, kinds ...string) string {
			kind := rapid.SampledFrom(kinds).Draw(t, "kind")
			if kind != "{}" && kind != "[]" {
				return kind
			}
			var parts []string
			for _, name := range []string{"a", "b", "c"}[:rapid.IntRange(0, min(depth, 3)).Draw(t, "items")] {
				part := gap() + value(depth-1, "{}", "{}", "[]", "null", `"// x,"`) + gap()
				if kind == "{}" {
					part = gap() + strconv.Quote(name) + ":" + part
				}
				parts = append(parts, part)
			}
			if len(parts) == 0 || rapid.Bool().Draw(t, "trailing comma") {
				parts = append(parts, gap())
			}
			return kind[:1] + strings.Join(parts, ",") + kind[1:]
		}
		return rapid.SampledFrom([]string{"", bom}).Draw(t, "mark") + gap() + value(3, "{}", "{}", "{}", "") + gap() +
			rapid.SampledFrom([]string{"", "", "// end"}).Draw(t, "last line")
	})
}

func paths() *rapid.Generator[Path] {
	return rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "new"}), 1, 3)
}

type failer interface{ Fatalf(string, ...any) }

// checkRoundTrip sets a value where that is allowed, and reverts it.
func checkRoundTrip(t failer, doc []byte, path Path) {
	edited, err := Set(doc, path, server{"x"})
	if err != nil {
		if strings.Contains(err.Error(), "the edit") {
			t.Fatalf("%v", err)
		}
		return
	}
	var got server
	if _, err := Get(edited, path, &got); err != nil || got.Command != "x" {
		t.Fatalf("read %v, %v from %q", got, err, edited)
	}
	if again, err := Set(edited, path, server{"x"}); err != nil || string(again) != string(edited) {
		t.Fatalf("a second Set made %q of %q: %v", again, edited, err)
	}
	if back, err := Revert(edited, doc, path); err != nil || string(back) != string(doc) {
		t.Fatalf("%q became %q and then %q: %v", doc, edited, back, err)
	}
}

func TestRevertUndoesSet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkRoundTrip(t, []byte(documents().Draw(t, "doc")), paths().Draw(t, "path"))
	})
}

func TestDeleteUndoesAppend(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc, path := []byte(documents().Draw(t, "doc")), paths().Draw(t, "path")
		edited, err := Append(doc, path, "last")
		if err != nil {
			return
		}
		var list []any
		if _, err := Get(edited, path, &list); err != nil || list[len(list)-1] != "last" {
			t.Fatalf("read %v, %v from %q", list, err, edited)
		}
		back, err := Delete(edited, append(path[:len(path):len(path)], strconv.Itoa(len(list)-1)))
		if err == nil {
			back, err = Prune(back, doc, path)
		}
		if err != nil || string(back) != string(doc) {
			t.Fatalf("%q became %q and then %q: %v", doc, edited, back, err)
		}
	})
}

func TestDeleteKeepsTheRest(t *testing.T) {
	comment := regexp.MustCompile(`c\d+\.`)
	rapid.Check(t, func(t *rapid.T) {
		doc, name := []byte(documents().Draw(t, "doc")), rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "name")
		doc, err := Set(doc, Path{name}, 0)
		if err != nil {
			t.Fatal(err)
		}
		doc = regexp.MustCompile(`":(\s|/\*.*?\*/|//.*\n)+0`).ReplaceAll(doc, []byte(`":0`)) // a comment inside it goes with it
		edited, err := Delete(doc, Path{name})
		if err != nil {
			t.Fatal(err)
		}
		var before, after map[string]any
		_, _ = Get(doc, nil, &before)
		_, _ = Get(edited, nil, &after)
		delete(before, name)
		if !reflect.DeepEqual(before, after) || !reflect.DeepEqual(comment.FindAll(doc, -1), comment.FindAll(edited, -1)) {
			t.Fatalf("%q became %q", doc, edited)
		}
	})
}

func FuzzRevertUndoesSet(f *testing.F) {
	for _, seed := range []string{"", "// only this", `{"s":{"x":[1,],},}`, "{\r\n\"s\": { /* none */ } // end\r\n}", `{"s":{"us":null}}`, "null"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, doc []byte) { checkRoundTrip(t, doc, Path{"s", "us"}) })
}
