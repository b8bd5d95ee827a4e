package analytics

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/price"
)

// undigested analyzes a few sessions without reading or making a digest.
func undigested(t *testing.T, ix *index.Index, o Options) Analysis {
	t.Helper()
	r := newComparison(&o)
	sessions, prices := must(ix.Versions(t.Context(), o.reaching(r.reach))), &schedules{table: must(price.New(o.Prices))}
	var all []entry
	for i := range sessions {
		s := &sessions[i]
		all = append(all, r.cut(t.Context(), newSession(&s.Session, must(ix.Transcript(t.Context(), s.Session, index.Outline)), prices), frictionSurvey()))
	}
	return r.analysis(&o, all, must(tasksOf(t.Context(), ix, sessions)), ByBranch, 0)
}

// exchange returns a prompt and its reply as Claude Code logs them. The same
// time gives the same ids, as in a fork's copy.
func exchange(session string, at time.Time) string {
	const head = `{"sessionId":%[1]q,"cwd":"/src/shop",`
	return fmt.Sprintf(head+`"timestamp":%[2]q,"type":"user","uuid":"u%[2]s","message":{"role":"user","content":"No, that is wrong."}}`+"\n"+
		head+`"timestamp":%[3]q,"type":"assistant","uuid":"a%[2]s","message":{"id":"m%[2]s","model":"homemade",`+
		`"content":[{"type":"text","text":"Done."}],"usage":{"input_tokens":100,"output_tokens":1}}}`+"\n",
		session, at.Format(time.RFC3339), at.Add(time.Minute).Format(time.RFC3339))
}

func TestDigestsChangeNoResult(t *testing.T) {
	home := t.TempDir()
	must(fixtures.WriteDemo(home, fixtures.Now()))
	ix := must(index.Open(t.Context(), filepath.Join(t.TempDir(), "index.db")))
	defer ix.Close()
	refresh(t, ix, home)

	// The history grows from one case to the next, so that digests go stale.
	var (
		clock = fixtures.Now().Add(-2 * day).UTC()
		times = make([][]time.Time, 6) // of each growing session's exchanges
		edges = []time.Time{{}, {}}
		zones = []*time.Location{nil, time.FixedZone("Local", 19_800), time.FixedZone("Local", -8*3600), must(time.LoadLocation("Europe/Berlin"))}
		o     Options
	)
	for _, s := range must(ix.Sessions(t.Context(), index.Filter{Limit: 8})) {
		edges = append(edges, s.Started, s.Ended, s.Ended.Add(time.Millisecond))
	}
	rapid.Check(t, func(rt *rapid.T) {
		switch rapid.SampledFrom([]string{"grow", "grow", "zone", "prices", "period", "period"}).Draw(rt, "change") {
		case "grow":
			i := rapid.IntRange(0, len(times)-1).Draw(rt, "session")
			var added []time.Time
			if len(times[i]) == 0 {
				added = slices.Clone(rapid.SampledFrom(times).Draw(rt, "parent"))
			}
			clock = clock.Add(time.Duration(rapid.SampledFrom([]int{2, 4, 90}).Draw(rt, "pause")) * time.Minute)
			for _, at := range append(added, clock) {
				id := fmt.Sprint("grown", i)
				adaptertest.Append(t, filepath.Join(home, ".claude", "projects", "-src-shop", id+".jsonl"), exchange(id, at))
				times[i] = append(times[i], at)
			}
			edges = append(edges, clock)
			refresh(t, ix, home)
		case "zone":
			o.Zone = rapid.SampledFrom(zones).Draw(rt, "zone")
		case "prices":
			rate := float64(rapid.IntRange(0, 3).Draw(rt, "rate"))
			o.Prices = map[string]Price{rapid.SampledFrom([]string{"homemade", "other"}).Draw(rt, "model"): {Input: &rate, Output: &rate}}
		case "period":
			o.Now = fixtures.Now()
			o.Filter.Since, o.Filter.Until = rapid.SampledFrom(edges).Draw(rt, "since"), rapid.SampledFrom(edges).Draw(rt, "until")
		}
		for _, o := range []Options{o, {Zone: o.Zone, Prices: o.Prices}} {
			if got, want := must(Analyze(t.Context(), ix, o, ByBranch, 0)), undigested(t, ix, o); !reflect.DeepEqual(got, want) {
				t.Fatalf("with %+v\n got %+v\nwant %+v", o, got, want) // not rt's: a case cannot be replayed alone
			}
		}
	})
}

func TestKeptDigestsGiveTheSameScoresAndWaste(t *testing.T) {
	home := t.TempDir()
	must(fixtures.WriteDemo(home, fixtures.Now()))
	ix := must(index.Open(t.Context(), filepath.Join(t.TempDir(), "index.db")))
	defer ix.Close()
	refresh(t, ix, home)
	results := func() []any {
		return []any{must(Score(t.Context(), ix, Options{})), must(ReportTokens(t.Context(), ix, Options{}, 0))}
	}
	if made, kept := results(), results(); !reflect.DeepEqual(made, kept) {
		t.Errorf("made %+v\nkept %+v", made, kept)
	}
}

func TestAnalyzeUsesDigests(t *testing.T) {
	ix := indexed(t, "user Start\nassistant Started.")
	must(Analyze(t.Context(), ix, Options{}, ByDay, 0))

	sessions, basis := must(ix.Versions(t.Context(), index.Filter{})), digestBasis(&Options{})
	data := ix.Digests(t.Context(), frictionSurvey().name, basis, sessions)[0]
	for n := range data {
		if _, ok := decodeDigest(data[:n], &sessions[0].Session); ok {
			t.Errorf("the first %d of %d bytes pass for a digest", n, len(data))
		}
	}
	d, ok := decodeDigest(data, &sessions[0].Session)
	if !ok {
		t.Fatal("no digest was kept")
	}
	d.cells[0].Prompts = 42
	ix.KeepDigests(t.Context(), frictionSurvey().name, basis, sessions, [][]byte{d.encode()})
	if a := must(Analyze(t.Context(), ix, Options{}, ByDay, 0)); a.Totals.Prompts != 42 {
		t.Errorf("the session was loaded again: %+v", a.Totals)
	}
}
