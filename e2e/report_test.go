package e2e

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/internal/testing/browsertest"
	"github.com/agent-history/agent-history/model"
)

func TestReportInABrowser(t *testing.T) {
	browser := browsertest.New(t)
	const prompt = `<script>document.title="ran"</script><img src=x onerror=alert(1)>`
	// Friction is shown only with a remedy, and from three sessions on.
	failing := "run python gen.py\n  <script>bad</script> {{secret}}" + strings.Repeat("wide", 8) + ": python: command not found\nexit 127\nrun python3 gen.py\n"
	steps := "model </title></svg><script>m</script>\nuser " + prompt + "\n" + failing + "edit <script>f.go\n  +x\nassistant Done.\n"
	m := newMachine(t)
	m.History(model.Claude, "session a\n"+steps+"session b\nbranch <script>b\n"+steps+"session c\n"+steps)
	path := filepath.Join(m.Home, "report.html")
	m.Run("report", "-o", path)
	if page, err := os.ReadFile(path); err != nil || strings.Contains(string(page), fixtures.Secret) {
		t.Fatalf("the page is missing or shows the secret: %v", err)
	}

	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	if err := chromedp.Do(browser, chromedp.EmulateViewport(360, 800), chromedp.Navigate(address.String())); err != nil {
		t.Fatal(err)
	}
	page, err := chromedp.Run(browser, chromedp.Evaluate[struct {
		Text, Layout            string
		Active, Marks, Overflow int
	}](`({
		Text: document.body.innerText,
		Layout: getComputedStyle(document.querySelector("main")).display,
		Active: document.querySelectorAll("script, link, [src], [href], [onerror]").length + performance.getEntriesByType("resource").length,
		Marks: document.querySelectorAll(".chart rect").length,
		Overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
	})`))
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{prompt, "<script>bad</script>", "<script>m</script>", "<script>f.go", "<script>b"} {
		if !strings.Contains(page.Text, text) {
			t.Errorf("the page does not show %s:\n%s", text, page.Text)
		}
	}
	if page.Active > 0 {
		t.Errorf("%d things on the page run or load something", page.Active)
	}
	if page.Layout != "grid" || page.Marks == 0 || page.Overflow > 0 {
		t.Errorf("layout %q, with %d marks, is %d pixels too wide for a phone", page.Layout, page.Marks, page.Overflow)
	}
}
