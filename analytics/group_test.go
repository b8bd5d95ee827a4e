package analytics

import (
	"maps"
	"slices"
	"strconv"
	"testing"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/model"
)

// drawTranscript draws a session that begins within a few hours of base.
func drawTranscript(t *rapid.T, id int, base time.Time) *model.Transcript {
	project := rapid.SampledFrom([][2]string{{"/a/shop", "shop"}, {"/b/shop", "shop"}, {"/a/api", "api"}, {}}).Draw(t, "project")
	tr := &model.Transcript{Session: model.Session{
		ID: strconv.Itoa(id), Source: rapid.SampledFrom(model.Sources()).Draw(t, "source"), ProjectKey: project[0], Project: project[1],
		Started: base.Add(time.Duration(rapid.IntRange(-4, 4).Draw(t, "start")) * 7 * time.Minute),
	}}
	for range rapid.IntRange(1, 2).Draw(t, "threads") {
		thread, now := &model.Thread{}, tr.Session.Started
		for n := range rapid.IntRange(0, 25).Draw(t, "events") {
			now = now.Add(time.Duration(rapid.SampledFrom([]int{0, 1, 7, 299, 300, 301, 290, 280, 86_000}).Draw(t, "gap")) * time.Second)
			if rapid.Bool().Draw(t, "prompt") {
				thread.Apply(model.Record{Event: &model.Event{N: n, Kind: model.User, Via: model.Typed, Time: now}})
				continue
			}
			tokens := rapid.Int64Range(0, 300_000)
			thread.Apply(model.Record{Event: &model.Event{N: n, Kind: model.Tool, Time: now, Call: &model.Call{Name: "Read"}}})
			thread.Apply(model.Record{Usage: &model.Usage{
				At: n + 1, Time: now,
				Model:  rapid.SampledFrom([]string{"claude-opus-4-6", "gpt-5.5", "homemade", ""}).Draw(t, "model"),
				Branch: rapid.SampledFrom([]string{"main", "fix", ""}).Draw(t, "branch"),
				Tokens: model.Tokens{Input: tokens.Draw(t, "in"), Output: tokens.Draw(t, "out"), CacheRead: tokens.Draw(t, "read"), CacheWrite: tokens.Draw(t, "write")},
			}})
		}
		tr.Threads = append(tr.Threads, thread)
	}
	return tr
}

// byHand counts tokens and active seconds for each local day, one at a time.
func byHand(transcripts []*model.Transcript, p Period, zone *time.Location) map[string]Totals {
	days, active := map[string]Totals{}, map[int64]bool{}
	book := func(when time.Time, what Totals) {
		if p.holds(when) {
			date := when.In(zone).Format(time.DateOnly)
			what.add(new(days[date]))
			days[date] = what
		}
	}
	for _, tr := range transcripts {
		var times []int64
		for _, thread := range tr.Threads {
			for _, u := range thread.Usage {
				book(u.Time, Totals{Tokens: u.Tokens})
			}
			for _, e := range thread.Events {
				book(e.Time, Totals{})
				times = append(times, e.Time.Unix())
			}
		}
		slices.Sort(times)
		for i := 1; i < len(times); i++ {
			for second := times[i-1]; second < times[i] && times[i]-times[i-1] <= 300; second++ {
				active[second] = true
			}
		}
	}
	for second := range active {
		book(time.Unix(second, 0), Totals{ActiveSeconds: 1})
	}
	return days
}

func TestGroupsSumToTotals(t *testing.T) {
	// Local midnights, among them one that a change of clocks skips and one that
	// it repeats, and other changes.
	moments := [][2]string{
		{"UTC", "2026-03-02T00:00:00Z"},
		{"Asia/Kathmandu", "2026-03-01T18:15:00Z"},
		{"Pacific/Kiritimati", "2025-12-31T10:00:00Z"},
		{"Pacific/Pago_Pago", "2026-03-02T11:00:00Z"},
		{"America/Santiago", "2026-09-06T04:00:00Z"},
		{"America/Santiago", "2026-04-05T03:00:00Z"},
		{"America/New_York", "2026-11-01T06:00:00Z"},
		{"Australia/Lord_Howe", "2026-04-04T15:00:00Z"},
	}
	rapid.Check(t, func(t *rapid.T) {
		moment := rapid.SampledFrom(moments).Draw(t, "moment")
		zone, base := must(time.LoadLocation(moment[0])), must(time.Parse(time.RFC3339, moment[1]))
		var p Period
		if rapid.Bool().Draw(t, "bounded") {
			p.Since = base.Add(time.Duration(rapid.IntRange(-900, 900).Draw(t, "since")) * time.Second)
			p.Until = p.Since.Add(time.Duration(rapid.IntRange(1, 200_000).Draw(t, "length")) * time.Second)
		}
		var transcripts []*model.Transcript
		var ledgers []*ledger
		for id := range rapid.IntRange(0, 5).Draw(t, "sessions") {
			transcripts = append(transcripts, drawTranscript(t, id, base))
			ledgers = append(ledgers, newSession(&transcripts[id].Session, transcripts[id], &schedules{}).ledger(p, zone))
		}
		cells := settle(ledgers)
		total := sum(cells)

		for _, by := range []Grouping{ByProject, BySource, ByDay, ByWeek, ByModel, ByBranch} {
			got := Totals{Sessions: total.Sessions}
			for _, g := range groups(cells, by) {
				got.add(&g.Totals)
				if by == ByWeek && must(time.Parse(time.DateOnly, g.Key)).Weekday() != time.Monday {
					t.Fatalf("week %s does not begin on a Monday", g.Key)
				}
			}
			if near(got.Cost.USD, total.Cost.USD) {
				got.Cost.USD = total.Cost.USD
			}
			if got != total {
				t.Fatalf("groups by %s sum to\n%+v, but the totals are\n%+v", by, got, total)
			}
		}
		got := map[string]Totals{}
		for _, g := range groups(cells, ByDay) {
			got[g.Key] = Totals{ActiveSeconds: g.ActiveSeconds, Tokens: g.Tokens}
		}
		if want := byHand(transcripts, p, zone); !maps.Equal(got, want) {
			t.Fatalf("the days are\n%+v, want\n%+v", got, want)
		}
	})
}
