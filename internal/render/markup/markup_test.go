package markup

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	htmlrenderer "github.com/yuin/goldmark/v2/renderer/html"
	"pgregory.net/rapid"
)

func awkward(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
		"<script>", "<img src=x>", "![a](http://h/x)", "[a](javascript:x)", "`", "```", "\n", "\n\n", "\t", "    ", "> ", "- ",
		"|", "|-|", `\`, `"`, "'", "/*", "*/", " // ", "if", "1", "é", "[", "](", ")", "+",
	}), 0, 20).Draw(t, "pieces"), "")
}

func TestMessagesStayText(t *testing.T) {
	live := regexp.MustCompile(`<script|<img|href="javascript`)
	gfm := parser.New(parser.WithExtensions(extension.NewGFMParser()))
	trusting := htmlrenderer.New(htmlrenderer.WithUnsafe(), htmlrenderer.WithExtensions(extension.NewGFMHTMLRenderer()))
	rapid.Check(t, func(t *rapid.T) {
		text := awkward(t)
		if got := string(Markdown(text)); live.MatchString(got) {
			t.Fatalf("Markdown gave %s", got)
		}
		var out strings.Builder
		source := []byte(Quoted(text) + "\n" + Fenced("", text) + "\nx " + Literal(text))
		if err := trusting.Render(&out, source, gfm.Parse(source)); err != nil {
			t.Fatal(err)
		}
		if got := out.String(); strings.Contains(got, "<script") || strings.Contains(got, "<img") {
			t.Fatalf("another renderer gave %s", got)
		}
	})
}

func TestHighlightingKeepsTheText(t *testing.T) {
	tags := regexp.MustCompile(`<[^>]*>`)
	rapid.Check(t, func(t *rapid.T) {
		text, language := awkward(t), rapid.SampledFrom([]string{"go", "a/b.py", "sh", "diff", ""}).Draw(t, "language")
		if got := html.UnescapeString(tags.ReplaceAllString(string(Code(language, text)), "")); got != text {
			t.Fatalf("got %q", got)
		}
	})
}

func TestCode(t *testing.T) {
	const want = `<span class="keyword">if</span> x2 &lt; <span class="number">3</span> <span class="comment">// if</span>`
	if got := Code("main.go", "if x2 < 3 // if"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestMarkdown(t *testing.T) {
	const web = `" rel="noreferrer noopener" target="_blank">`
	for text, want := range map[string]string{
		"**a** `<b>`\n~~c~~":      "<p><strong>a</strong> <code>&lt;b&gt;</code><br>\n<del>c</del></p>\n",
		"see https://h.example/x": `<p>see <a href="https://h.example/x` + web + "https://h.example/x</a></p>\n",
		"![a](http://h/x) [b](c)": `<p><a href="http://h/x` + web + `[image: a]</a> <span class="nowhere" title="c">b</span></p>` + "\n",
		"```go\nif <\n```":        `<pre><span class="keyword">if</span> &lt;` + "\n</pre>\n",
		"|a|\n|-:|\n":             "<table>\n<thead>\n<tr>\n<th align=\"right\">a</th>\n</tr>\n</thead>\n</table>\n",
	} {
		if got := string(Markdown(text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if got, want := Quoted("<a> `<b>` `\n<p>`\n```\n<c>"), "> &lt;a> `<b>` `\n> &lt;p>`\n> ```\n> <c>\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
