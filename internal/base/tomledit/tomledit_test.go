package tomledit

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSet(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"no file":           {"", "[s.us]\ncommand = \"C:\\\\a\"\n"},
		"a new table":       {"# mine\na = 1\n", "# mine\na = 1\n\n[s.us]\ncommand = \"C:\\\\a\"\n"},
		"CRLF, unended":     {"a = 1\r\nb = 2", "a = 1\r\nb = 2\r\n\r\n[s.us]\r\ncommand = \"C:\\\\a\""},
		"a new key":         {"[s.us]\nx = 1\n\n# next\n[t]\n", "[s.us]\nx = 1\ncommand = \"C:\\\\a\"\n\n# next\n[t]\n"},
		"a changed value":   {"[s.\"us\"]\ncommand  =  [\n 1,\n] # why\n", "[s.\"us\"]\ncommand  =  \"C:\\\\a\" # why\n"},
		"an equal value":    {"[s.us]\ncommand = 'C:\\a'\n", "[s.us]\ncommand = 'C:\\a'\n"},
		"an inline parent":  {"[s]\nus = {x='y'} # why\n", "[s]\nus = {x='y', command = \"C:\\\\a\"} # why\n"},
		"inline throughout": {"s = { b={n=0x1}, a='}' } # why\n", "s = { b={n=0x1}, a='}', us = { command = \"C:\\\\a\" } } # why\n"},
		"inline and empty":  {"s = {}\n", "s = {us = { command = \"C:\\\\a\" }}\n"},
		"inline and dotted": {"s = { us.x = 1 }\n", "s = { us.x = 1, us.command = \"C:\\\\a\" }\n"},
		"an inline value":   {"s = { us = { command='old', x=1 } }\n", "s = { us = { command=\"C:\\\\a\", x=1 } }\n"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Set([]byte(c.before), Path{"s", "us", "command"}, `C:\a`)
			if err != nil || string(got) != c.after {
				t.Errorf("got %q, %v\nwant %q", got, err, c.after)
			}
		})
	}
}

func TestSetRefuses(t *testing.T) {
	for doc, want := range map[string]string{
		"a = 1\nb = \n":  "line 2",
		"s = { us = 1 }": "without rewriting",
		"s = 1":          "without rewriting",
		"[[s]]\n":        "without rewriting",
	} {
		if _, err := Set([]byte(doc), Path{"s", "us", "command"}, "x"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", doc, err, want)
		}
	}
}

func TestDeleteKeepsTheOtherMembers(t *testing.T) {
	for before, after := range map[string]string{
		"s = { us = {a=1}, b = 2 }":         "s = { b = 2 }",
		"s = { a = 1, us = {}, b = 2 }":     "s = { a = 1, b = 2 }",
		"s = { us.a = 1, b = 2, us.c = 3 }": "s = { b = 2 }",
	} {
		if got, err := Delete([]byte(before), Path{"s", "us"}); err != nil || string(got) != after {
			t.Errorf("%q became %q, %v; want %q", before, got, err, after)
		}
	}
}

// sections are the pieces of a file. Each may appear once, in any order.
var sections = []string{
	"# [s.us]\n",
	"[s.other] # theirs\ncommand = 'x'\n\n\n",
	"[t]\ntext = '''\n[s.us]\ncommand = 1\n'''\nnan = nan\nwhen = 2020-01-02T03:04:05+01:00\n",
	"[[list]]\na = [\n  1, # one\n]\n[[list]]\n",
	"  [ s . \"us\" ]\n  command='old' # was\n  env = {B='b'}\n",
	"\n",
}

// inlines are the ways to write the table s on one line, or as TOML 1.1 allows.
var inlines = []string{
	"s = {}\n",
	"s={ other = {command='x', args=[{a=1}]} , 'a b'.c = 1 } # theirs\n",
	"s = { us = { env = {B='b'}, command='old' }, other = {} }\n",
	"s = { us.command='old', us.env.B = 'b', other = {} }\n",
	"s = {\n  # theirs\n  other = { command = 'x' }, # why\n}\n",
	"s.other = { command = 'x' }\n",
}

func install(doc []byte, command string) ([]byte, error) {
	doc, err := Set(doc, Path{"s", "us", "command"}, command)
	if err == nil {
		doc, err = Set(doc, Path{"s", "us", "args"}, []string{"serve"})
	}
	if err == nil {
		doc, err = Set(doc, Path{"s", "us", "env", "A"}, "a")
	}
	return doc, err
}

func TestRevertUndoesSet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfDistinct(rapid.SampledFrom(sections), rapid.ID).Draw(t, "sections"), "")
		if rapid.Bool().Draw(t, "inline") {
			text = rapid.SampledFrom(inlines).Draw(t, "table") + strings.NewReplacer("[s.", "[r.", "[ s .", "[ r .").Replace(text)
		}
		// Someone's later edit must survive too.
		later := rapid.SampledFrom([]string{"", "\n# later\n[later]\nb = 2\n"}).Draw(t, "later")
		if later == "" && rapid.Bool().Draw(t, "unended") {
			text = strings.TrimRight(text, "\n")
		}
		if rapid.Bool().Draw(t, "CRLF") {
			text = bom + strings.ReplaceAll(text, "\n", "\r\n")
			later = ""
		}
		command := rapid.String().Draw(t, "command")
		edited, err := install([]byte(text), command)
		if err != nil {
			t.Fatal(err)
		}
		var got struct{ Command string }
		if _, err := Get(edited, Path{"s", "us"}, &got); err != nil || got.Command != command {
			t.Fatalf("read %q, %v from %q", got.Command, err, edited)
		}
		back, err := Revert(append(edited, later...), []byte(text), Path{"s", "us"})
		if err != nil || string(back) != text+later {
			t.Fatalf("%q became %q and then %q: %v", text, edited, back, err)
		}
	})
}

func FuzzRevertUndoesSet(f *testing.F) {
	for _, seed := range slices.Concat(sections, inlines, []string{"", "s.other.a = 1", "[s]\nus = {}"}) {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, doc []byte) {
		edited, err := install(doc, "x")
		if err != nil {
			return
		}
		if back, err := Revert(edited, doc, Path{"s", "us"}); err != nil || string(back) != string(doc) {
			t.Fatalf("%q became %q and then %q: %v", doc, edited, back, err)
		}
	})
}
