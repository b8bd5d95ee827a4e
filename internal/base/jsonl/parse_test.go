package jsonl_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/base/jsonl"
)

// tokens lists a value's parts as a json.Decoder would.
func tokens(v jsonl.Value) []json.Token {
	switch {
	case v.IsObject():
		list := []json.Token{json.Delim('{')}
		for name, member := range v.Members() {
			list = append(append(list, name), tokens(member)...)
		}
		return append(list, json.Delim('}'))
	case v.IsArray():
		list := []json.Token{json.Delim('[')}
		for item := range v.Items() {
			list = append(list, tokens(item)...)
		}
		return append(list, json.Delim(']'))
	case v.IsString():
		return []json.Token{v.Str()}
	case v.Raw() == "null":
		return []json.Token{nil}
	case v.Raw() == "true" || v.Raw() == "false":
		return []json.Token{v.Bool()}
	default:
		return []json.Token{json.Number(v.Raw())}
	}
}

// agreesWithStandard compares verdict and content with those of encoding/json.
func agreesWithStandard(text string, fatalf func(string, ...any)) {
	if strings.Count(text, "[")+strings.Count(text, "{") > jsonl.MaxDepth {
		return
	}
	v, err := jsonl.Parse(text)
	if valid := json.Valid([]byte(text)); valid != (err == nil) {
		fatalf("Parse(%q): %v, but valid is %t", text, err, valid)
	}
	if err := jsonl.Check(text); (err == nil) != v.IsObject() {
		fatalf("Check(%q): %v", text, err)
	}
	if err != nil || !utf8.ValidString(text) { // we leave bad bytes as they are
		return
	}
	var want []json.Token
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		want = append(want, token)
	}
	if diff := cmp.Diff(want, tokens(v)); diff != "" {
		fatalf("Parse(%q) (-want +got):\n%s", text, diff)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		``, `{}`, ` { "a" : [ 1 , -2.5e+3 , true , false , null ] , "b" : { } } `, `{"a":1,}`, `[1,]`, `{"a"}`, `{"a":}`, `{1:2}`,
		`{} {}`, `[}`, `01`, `-`, `1.`, `.5`, `1e`, `1E-0`, `tru`, `"\`, `"\u12"`, `"\u+123"`, `"\x"`, `"\/\b\f\n\r\t\"\\"`,
		`"\ud83d\ude00"`, `"\ud83d alone"`, `"\ude00\ud83d\ude00"`, `"\ud83d\n"`, "\"a long text with a\ttab\"", "\"\xff\xa2\xdc bad bytes\"",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { agreesWithStandard(text, t.Fatalf) })
}

func TestEveryByteAtEveryPlaceOfAString(t *testing.T) {
	for _, filler := range []string{"n", "!", "\xa2"} {
		for before := range 18 {
			for c := range 256 {
				agreesWithStandard(`"`+strings.Repeat(filler, before)+string([]byte{byte(c)})+strings.Repeat(filler, 17-before)+`"`, t.Fatalf)
			}
		}
	}
}

func TestParseAgreesOnTextsWithOneFault(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		valid, err := json.Marshal(rapid.Make[map[string][]struct {
			S string
			N int
			B *bool
		}]().Draw(t, "value"))
		if err != nil {
			t.Fatal(err)
		}
		text := string(valid)
		agreesWithStandard(text, t.Fatalf)
		i := rapid.IntRange(0, len(text)-1).Draw(t, "at")
		agreesWithStandard(text[:i]+rapid.StringMatching(`[\[\]{}",:\\ u0e.-]?`).Draw(t, "instead")+text[i+1:], t.Fatalf)
	})
}

func TestLookups(t *testing.T) {
	v, err := jsonl.Parse(`{"in":{"id":"inner"},"i\u0064":"a\nb","id":"second","n":12.9,"quoted":"7","huge":1e30,"none":null,"list":[1]}`)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ got, want any }{
		{v.Get("id").Str(), "a\nb"},
		{v.Get("in").Get("id").Str(), "inner"},
		{v.Get("n").Int(), int64(12)},
		{v.Get("quoted").Int(), int64(7)},
		{v.Get("huge").Int(), int64(0)},
		{v.Get("n").Str(), ""},
		{v.Get("n").Text(), "12.9"},
		{v.Get("none").Text(), ""},
		{v.Get("none").Exists(), true},
		{v.Get("list").Get("id").Exists(), false},
		{v.Get("missing").Get("id").Raw(), ""},
	} {
		if c.got != c.want {
			t.Errorf("got %#v, want %#v", c.got, c.want)
		}
	}
}
