package analytics

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agent-history/agent-history/fixtures/fixturetest"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

func TestAnalyzeWork(t *testing.T) {
	ix := indexed(t, `
		session
		branch ann/retry-uploads
		model claude-opus-4-5
		user can you retry the uploads?
		edit store/client.go
		  +retry
		tokens input=100000 output=1000
		write /tmp/notes.md
		  scratch
		tokens input=100000 output=1000
		edit store/other.go
		  +declined
		tokens input=100000 output=1000
		reject

		session
		branch ann/retry-uploads
		model claude-opus-4-5
		user ship it
		run git commit -m retry && gh pr create --title "Retry uploads on 503" --body done
		tokens input=100000 output=1000

		session
		model homemade
		user Explain the cache
		assistant It is an LRU.
		tokens input=500 output=50
	`)
	a := must(Analyze(t.Context(), ix, Options{}, ByModel, 0))
	if len(a.Work) != 2 {
		t.Fatalf("work: %+v", a.Work)
	}
	if w := a.Work[0]; w.Title != "Retry uploads on 503" || w.Sessions != 2 || w.Commits != 1 || w.PullRequests != 1 || !near(w.Cost.USD, 4*0.525) {
		t.Errorf("the branch: %+v", w)
	}
	if want := []Use{{Name: "store/client.go", Project: "shop", Count: 1, Sessions: 1}}; !slices.Equal(a.Files, want) {
		t.Errorf("files: %+v", a.Files)
	}
	if got := string(must(json.Marshal(a.Groups[1].Cost))); got != "null" || a.Groups[1].UnpricedTokens != 550 {
		t.Errorf("an unknown model costs %s: %+v", got, a.Groups[1])
	}
	if !slices.Equal(a.Pricing.Unpriced, []string{"homemade"}) || a.Pricing.Floor || a.Totals.Cost.String() != "$2.10+" {
		t.Errorf("pricing: %+v, %s", a.Pricing, a.Totals.Cost)
	}
}

func TestPeriodCutsSessions(t *testing.T) {
	ix := indexed(t, `
		start 2026-03-07T12:00:00Z
		user Start
		run make
		tokens input=100 output=1
		wait 24h
		user Go on
		run make
		tokens input=20 output=1
		wait 24h
		user Finish
		run make
		tokens input=3 output=1
	`)
	zone := must(time.LoadLocation("America/New_York"))
	since := time.Date(2026, 3, 8, 0, 0, 0, 0, zone) // a day of 23 hours
	o := Options{Zone: zone, Filter: index.Filter{Since: since, Until: since.AddDate(0, 0, 1)}}
	a := must(Analyze(t.Context(), ix, o, ByDay, 0))
	if a.Totals.Tokens.Input != 20 || a.Totals.Prompts != 1 || a.Previous.Tokens.Input != 100 {
		t.Errorf("now %+v\nbefore %+v", a.Totals, a.Previous)
	}
	if before, _ := o.before(); !before.Since.Equal(since.AddDate(0, 0, -1)) {
		t.Errorf("the day before begins at %v", before.Since)
	}
	if !a.Pricing.Floor {
		t.Error("a tool call of one token is not taken for under-logged output")
	}
}

func TestPauseWithinAnHourLongCache(t *testing.T) {
	for hour, want := range map[int64]WasteKind{0: IdleRewrite, 50_000: CacheBreak} {
		tr := fixturetest.Transcript(t, model.Claude, `
			user Start
			assistant Started.
			tokens output=100 cache_write=50000
			wait 7m
			user Go on
			assistant Done.
			tokens output=100 cache_write=50100
		`)
		tr.Main().Usage[0].CacheWriteHour = hour
		s := newSession(&tr.Session, tr, &schedules{})
		if losses := s.cacheLosses(s.main(), Period{}); len(losses) != 1 || losses[0].kind != want {
			t.Errorf("with %d tokens kept for an hour: %+v, want one %s", hour, losses, want)
		}
	}
}

func TestTokenReport(t *testing.T) {
	ix := indexed(t, `
		model claude-opus-4-5
		user Look at the log
		run make log
		  `+strings.Repeat("x", 40_000-1)+`
		tokens output=100 cache_write=20000
		read go.mod
		  `+strings.Repeat("y", 4000)+`
		tokens output=100 cache_read=20000 cache_write=10100
		read go.mod
		  `+strings.Repeat("y", 4000)+`
		tokens output=100 cache_read=30100 cache_write=1100
		wait 20m
		user And now?
		assistant Fine.
		tokens output=100 cache_write=32300
		compact
		  Summary.
		wait 20m
		user Go on
		assistant Done.
		tokens output=100 cache_write=8075
	`)
	r := must(ReportTokens(t.Context(), ix, Options{}, 0))
	// Prices are $0.50 for a read and $6.25 for a write. The rewrite after the
	// compaction was of new text, and the log was gone by then.
	want := []Waste{
		{Kind: IdleRewrite, Tokens: 31_200, Cost: Cost{USD: 31_200 * 5.75e-6}},
		{Kind: ResentOutput, Tokens: 2 * 10_000, Cost: Cost{USD: 2 * 10_000 * 0.5e-6}},
		{Kind: Reread, Tokens: 1000, Cost: Cost{USD: 1000 * 6.25e-6}},
	}
	alike := func(got, want Waste) bool { // to within the line breaks and numbers around an output
		return got.Kind == want.Kind && got.Count == 1 && math.Abs(float64(got.Tokens-want.Tokens)) < 5 && math.Abs(got.Cost.USD/want.Cost.USD-1) < 0.01
	}
	if !slices.EqualFunc(r.Waste, want, alike) {
		t.Errorf("waste: %+v", r.Waste)
	}
	if r.Waste[0].Minor != "" || r.Waste[2].Minor != "it is under 5% of the cost" {
		t.Errorf("worth acting on: %+v", r.Waste)
	}
	if c := r.Compactions; c.Count != 1 || c.Before != 32_300 || c.After != 8075 {
		t.Errorf("compactions: %+v", c)
	}
	if !near(r.CacheHitRate, 50_100.0/121_675) {
		t.Errorf("hit rate: %v", r.CacheHitRate)
	}
}
