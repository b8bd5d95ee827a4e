package report

import (
	"encoding/csv"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/claude"
	"github.com/agent-history/agent-history/adapters/codex"
	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/fixtures/fixturetest"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/price"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/testing/golden"
	"github.com/agent-history/agent-history/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const rough = `
user Make the upload test pass
run python gen.py
  zsh:1: command not found: python
exit 127
run python3 gen.py
run go test ./store
  --- FAIL: TestUpload (0.01s)
exit 1
edit store/client.go
  +retry
run go test ./store
  --- FAIL: TestUpload (0.01s)
exit 1
wait 20m
user Try a longer timeout
edit store/client.go
  +timeout
run go test ./store
  ok  	shop/store	0.1s
run git commit -am "Retry uploads"
assistant It passes.
`

// week returns an index, and the options for the last of its two weeks.
func week(t *testing.T) (*index.Index, analytics.Options, terminal.Options) {
	t.Helper()
	home := t.TempDir()
	fixturetest.Write(t, home, model.Claude, "session s1\nstart -9d\n"+rough+"session s2\nstart -5d\nbranch fix/upload\n"+rough+
		"session s3\nstart -2d\nmodel homemade\n"+rough+"session s4\nagent codex\ncwd /home/dev/src/api\nuser List the routes\nassistant There are two.\n")
	ix := must(index.Open(t.Context(), filepath.Join(t.TempDir(), "index.db")))
	t.Cleanup(func() { _ = ix.Close() })
	must(ix.Refresh(t.Context(), index.RefreshOptions{Adapters: []adapters.Adapter{
		claude.New(filepath.Join(home, ".claude")), codex.New(filepath.Join(home, ".codex")),
	}}))
	now := fixtures.Now()
	return ix, analytics.Options{Now: now, Filter: index.Filter{Since: now.AddDate(0, 0, -7)}}, terminal.Options{Now: now, Zone: time.UTC}
}

func TestText(t *testing.T) {
	ix, o, reader := week(t)
	patterns := must(analytics.FindFriction(t.Context(), ix, o, 2))
	cards := must(analytics.Score(t.Context(), ix, o))
	for name, write := range map[string]func(*terminal.Printer){
		"analyze":   Analysis{Analysis: must(analytics.Analyze(t.Context(), ix, o, analytics.ByProject, 5))}.WriteText,
		"tokens":    Tokens{must(analytics.ReportTokens(t.Context(), ix, o, 5))}.WriteText,
		"friction":  Friction{patterns, len(patterns)}.WriteText,
		"score":     Scores{Sessions: cards}.WriteText,
		"scorecard": Scorecard{cards[0]}.WriteText,
		"compare":   Comparison{cards[0], cards[2]}.WriteText,
	} {
		golden.Check(t, "testdata/"+name+".txt", []byte(strings.ReplaceAll(terminal.Render(reader, write), price.Date, "DATE")))
	}
}

func TestChartsLinkToSessions(t *testing.T) {
	ix, o, reader := week(t)
	a := must(analytics.Analyze(t.Context(), ix, o, analytics.ByProject, 5))
	charts := Charts{Analysis: &a, Reader: reader, Link: func(s Selection) string {
		return "/sessions?day=" + s.Since.Format(time.DateOnly) + "&source=" + string(s.Source)
	}}
	svg := string(charts.Activity() + charts.Cost(analytics.BySource) + charts.Tokens(analytics.ByModel))
	if link := `<a href="/sessions?day=` + o.Now.Format(time.DateOnly) + `&amp;source=codex">`; !strings.Contains(svg, link) {
		t.Errorf("no mark has %s", link)
	}
	if strings.Contains(svg, "style") || strings.Contains(svg, "NaN") {
		t.Errorf("a chart has a style or no position:\n%s", svg)
	}
	for _, away := range []string{"javascript:alert(1)", "//example.com", `/\example.com`} {
		charts.Link = func(Selection) string { return away }
		if strings.Contains(string(charts.Activity()), "href") {
			t.Errorf("a mark links to %s", away)
		}
	}
}

func TestCSVHasNoFormulas(t *testing.T) {
	for key, want := range map[string]string{
		"fix/upload":   "fix/upload",
		`a,"b"`:        `a,"b"`,
		"=1+1":         "'=1+1",
		"+1":           "'+1",
		"-2+3":         "'-2+3",
		"@SUM(A1)":     "'@SUM(A1)",
		"\t\r =1":      "'=1",
		"\x1b[0m=1":    "'=1",
		"a\n=1":        "a =1",
		"a;=1":         "a;'=1",
		"＝1":           "'＝1",
		"naïve – name": "naïve – name",
	} {
		a := Analysis{CSV: true, Analysis: analytics.Analysis{Groups: []analytics.Group{{Key: key}}}}
		rows := must(csv.NewReader(strings.NewReader(terminal.Render(terminal.Options{ASCII: true}, a.WriteText))).ReadAll())
		if len(rows) != 2 || rows[1][0] != want {
			t.Errorf("%q gives %q, want %q", key, rows[1:], want)
		}
	}
}
