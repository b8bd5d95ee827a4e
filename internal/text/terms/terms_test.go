package terms_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/text/terms"
)

// Terms are stored. A change that fails this test needs a migration.
func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"Retries, broken!":         "retri break",
		"getUserName":              "getusernam get user name",
		"get_user_name":            "getusernam get user name",
		"parseHTTPHeader_v2 IDs":   "parsehttpheaderv2 pars http header v2 ids",
		"__init__ store/client.go": "init store client go",
		"Café Straße Ｇｏ":           "cafe strass go",
		"修复bug了":                   "修 修复 复 bug 了",
		"C++17, c#, i++ and C":     "cpp 17 csharp i and c",
		"aB3dE5fG7hI9jK":           "ab3de5fg7hi9jk",
		strings.Repeat("x", 65):    "",
	} {
		got, _ := new(terms.Analyzer).AppendAll(nil, text)
		if strings.TrimSpace(string(got)) != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestStemAgreesWithTheStemmerOnEveryEnding(t *testing.T) {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	for start := range strings.FieldsSeq("internation internat internatio internationa internationali internationf internationme") {
		for i := range len(letters) * len(letters) * len(letters) {
			word := start + string([]byte{letters[i%26], letters[i/26%26], letters[i/26/26]})
			env := snowballstem.NewEnv(word)
			if english.Stem(env); terms.Stem(word) != env.Current() {
				t.Fatalf("%s: got %s, want %s", word, terms.Stem(word), env.Current())
			}
		}
	}
}

// FTS5's ascii tokenizer must take each term as it is.
func TestTermsAreTokens(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		var a terms.Analyzer
		all, _ := a.AppendAll(nil, text)
		for _, c := range all {
			if c < utf8.RuneSelf && !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789 ", rune(c)) {
				t.Fatalf("terms %q", all)
			}
		}
		distinct := func(b []byte) []string { return slices.Compact(slices.Sorted(strings.FieldsSeq(string(b)))) }
		if set := a.AppendSet(nil, []string{text, text}); !slices.Equal(distinct(set), distinct(all)) {
			t.Fatalf("the set is %q, and all terms are %q", set, all)
		}
	})
}

func TestSetFindsEveryTermOfAWord(t *testing.T) {
	irregular := strings.Fields("went dying getRan skies Caught became chosen children indices overwritten understood flew paid C++ f#")
	words := rapid.OneOf(rapid.StringMatching(`[a-cA-C_1é数+#]{1,8}`), rapid.SampledFrom(irregular),
		rapid.StringMatching(`[a-ey]{0,6}(ies|ied|ying|ing|ed|biliti|bility|ational|ization|ency|ivity|ly|y|s)`))
	rapid.Check(t, func(t *rapid.T) {
		for _, word := range terms.Words(words.Draw(t, "text")) {
			for _, term := range terms.Of(word) {
				if got := terms.NewSet([]string{"", "zzz", term}).In(word); got != 0b100 {
					t.Fatalf("%q in %q: got %b", term, word, got)
				}
			}
		}
	})
}

// An Analyzer is only a faster way to the terms of each word, whatever it has
// met before and wherever it cuts a long text.
func TestAnalyzerAgreesWithWords(t *testing.T) {
	bit := rapid.OneOf(
		rapid.StringMatching(`[a-cA-C_1é\x{301}\x{93e}数→+# ]{1,20}`),
		rapid.SampledFrom([]string{"C++", "getUserName", "user", "\xff", strings.Repeat("y", 1000), strings.Repeat(" ", 1000), strings.Repeat("a ", 1000)}),
	)
	var a terms.Analyzer
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(bit).Draw(t, "text"), "")
		var want, once []string
		words := 0
		for _, word := range terms.Words(text) {
			want, words = append(want, terms.Of(word)...), words+1
		}
		for _, term := range want {
			if !slices.Contains(once, term) {
				once = append(once, term)
			}
		}
		if got, n := a.AppendAll(nil, text); !slices.Equal(strings.Fields(string(got)), want) || n != words {
			t.Fatalf("got %q of %d words, want %q of %d", got, n, want, words)
		}
		if got := a.AppendSet(nil, []string{text}); !slices.Equal(strings.Fields(string(got)), once) {
			t.Fatalf("got the set %q, want %q", got, once)
		}
	})
}
