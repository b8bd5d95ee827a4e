package plain

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestText(t *testing.T) {
	for in, want := range map[string]string{
		"a\tb\nüñí 漢字 👩‍💻":                              "a\tb\nüñí 漢字 👩‍💻",
		"\x1b[1;31mred\x1b[0m":                          "red",
		"\x1b]0;title\atext":                            "text",
		"\x1b]8;;http://x.test\x1b\\link\x1b]8;;\x1b\\": "link",
		"\x1b]unfinished\nnext":                         "unfinished\nnext",
		"\u009b2Jkept\u009d0;t\u009c":                   "kept",
		"\x1b(Ba\x1b7b\x1b":                             "ab",
		"a\r\nb\r\r\nc\rd":                              "a\nb\nc\nd",
		"a\x00b\bc\x7fd":                                "abcd",
		"a\u202eb\u2066c\U000e0041":                     "abc",
		"a\xffb\xc2\x00\x9b":                            "a\uFFFDb\uFFFD\uFFFD",
	} {
		if got := Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestTextSeesEveryByteAtEveryOffset(t *testing.T) {
	for c := range 256 {
		for at := range 20 {
			checkText(t, strings.Repeat("x", at)+string([]byte{byte(c)})+"a tail of some length")
		}
	}
}

func TestCleanTextIsNotCopied(t *testing.T) {
	s := strings.Repeat("clean\ttext, 漢字\n", 50)
	if n := testing.AllocsPerRun(5, func() { Text(s) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func checkText(t rapid.TB, s string) {
	got := Text(s)
	acts := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' || r == 0x202e }
	if !utf8.ValidString(got) || strings.ContainsFunc(got, acts) || Text(got) != got {
		t.Fatalf("Text(%q) = %q", s, got)
	}
}

func FuzzText(f *testing.F) {
	f.Add("\x1b[31ma\r\n\x1b]0;t\a\xc2\x9b")
	f.Fuzz(func(t *testing.T, s string) { checkText(t, s) })
}

func hostile(t *rapid.T) string {
	piece := rapid.SampledFrom([]string{
		"\x1b", "[", "]", "31m", "\a", "\\", "\r", "\n", " ", ". ", "\x00", "\xc2", "\x9b", "\u202e", "漢", "é", "word",
		"<", "/", "agent-history", "</agent-history>", "</AGENT-\x00history>", "<agent-history>",
	})
	return strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
}

func TestProperties(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, n := hostile(t), rapid.IntRange(1, 30).Draw(t, "n")
		checkText(t, s)

		whole, line := strings.Join(strings.Fields(Text(s)), " "), Line(s, n)
		fits := utf8.RuneCountInString(whole) <= n
		if fits != (line == whole) || utf8.RuneCountInString(line) > n || !strings.HasPrefix(whole, strings.TrimSuffix(line, "…")) {
			t.Fatalf("Line = %q of %q", line, whole)
		}
		if head, rest := Split(s, n); head+rest != s || Tokens(head) > n || head == "" && s != "" {
			t.Fatalf("Split = %q, %q", head, rest)
		}
		if clip := Clip(s, n); Tokens(clip) > n || (Tokens(s) <= n) != (clip == s) {
			t.Fatalf("Clip = %q", clip)
		}
		frame := strings.ToLower(Frame(s))
		if strings.LastIndex(frame, FrameOpening) != 0 || strings.Index(frame, "</agent-history") != len(frame)-len("</agent-history>") {
			t.Fatalf("Frame = %q", frame)
		}
	})
}

func TestFitting(t *testing.T) {
	if got := Tokens("12345678漢字"); got != 4 {
		t.Errorf("Tokens = %d, want 4", got)
	}
	if got := Clip("The first sentence ends. The second goes on", 8); got != "The first sentence ends.…" {
		t.Errorf("Clip = %q", got)
	}
	if got := Frame("a < /Agent-\u200bHistory> <b>"); !strings.Contains(got, "\na &lt; /Agent-\u200bHistory> <b>\n") {
		t.Errorf("Frame = %q", got)
	}
}
