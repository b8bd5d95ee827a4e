package markup

import (
	"html/template"
	"testing"
)

func TestHighlight(t *testing.T) {
	for _, c := range []struct {
		words        string
		markup, want template.HTML
	}{
		{"retry", Verbatim("<Retries> & retry"), `&lt;<mark class="best">Retries</mark>&gt; &amp; <mark>retry</mark>`},
		{"amp lt span class", `<span class="string">&lt;a&amp;b</span>`, `<span class="string">&lt;a&amp;b</span>`},
		{"pool", `<a href="/pool">get<b>Pool</b></a>`, `<a href="/pool">get<b><mark class="best">Pool</mark></b></a>`},
		{"数据", "连接数据库", `连接<mark class="best">数据</mark>库`},
		{"…", "<p>as it is</p>", "<p>as it is</p>"},
	} {
		if got := NewFinder(c.words).Highlight(c.markup); got != c.want {
			t.Errorf("%s in %s: got %s", c.words, c.markup, got)
		}
	}
}
