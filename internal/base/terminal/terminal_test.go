package terminal

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/plain"
)

func TestOnlyOurColoursGetThrough(t *testing.T) {
	ours := regexp.MustCompile("\x1b\\[(0|1|2|1;33)m")
	pieces := []string{"\x1b", "[", "5m", "2J", "]0;title", "\a", "\r", "\n", "\u009b", "\xc2", "\x9b", "\u202e", "a", "界"}
	rapid.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), "")
		at := rapid.IntRange(0, len(s)).Draw(t, "at")
		out := Render(Options{Color: true, Width: 30}, func(p *Printer) {
			p.Printf("%s%v%-9s%s%c", s, errors.New(s), Bold(s), []byte(s), 0x1b)
			p.Println(s, Highlight(s, [][2]int{{0, at}, {at, 99}}))
			p.Indent(s, Dim(s))
			fmt.Fprint(p, s[:at])
			fmt.Fprint(p, s[at:])
			table := p.Table(Left(s), Right(s))
			table.Row(s, Bold(s))
			table.End()
		})
		if rest := ours.ReplaceAllString(out, ""); plain.Text(rest) != rest {
			t.Fatalf("%q", out)
		}
	})
}

func TestTable(t *testing.T) {
	write := func(p *Printer) {
		table := p.Table(Left("NAME"), Right("N"), Left("TITLE"))
		table.Row(Bold("世界"), 1200, "two\nlines")
		table.Row("a→b", 7, strings.Repeat("long ", 9))
		table.End()
	}
	const want = "NAME     N  TITLE\n世界  1200  two lines\na->b     7  long long long long l...\n"
	if got := Render(Options{Width: 36, ASCII: true}, write); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestFitStopsBetweenItems(t *testing.T) {
	const item = "one item of some length\n"
	got := Render(Options{Budget: 200}, func(p *Printer) {
		for range 100 {
			p.Fit(func(p *Printer) { p.Print(item) })
		}
	})
	if n := plain.Tokens(got); n > 150 || n < 100 || strings.ReplaceAll(got, item, "") != "" {
		t.Errorf("%d tokens:\n%s", n, got)
	}
}

func TestFormats(t *testing.T) {
	now := time.Date(2026, 3, 14, 23, 30, 0, 0, time.UTC)
	person := New(nil, Options{Now: now, Zone: time.FixedZone("east", 3600), Home: "/home/dev"})
	agent := New(nil, Options{Agent: true})
	for _, c := range [][2]string{
		{Count(-123456), "-123,456"},
		{Number(999), "999"},
		{Number(1250000), "1.2M"},
		{Number(999_700), "1.0M"},
		{Bytes(34_400), "34 kB"},
		{Plural(2, "entry") + Plural(1, " match") + Plural(0, "match"), "2 entries1  match0 matches"},
		{Percent(1, 300) + Percent(1, 0), "<1%-"},
		{Money(1234.499) + Money(0.001) + Money(-2), "$1,234.50<$0.01-$2.00"},
		{Duration(59*time.Minute + 50*time.Second), "1h 00m"},
		{Sparkline([]int{0, 1, 500, 1000}), "▁▂▅█"},
		{person.Time(now), "2026-03-15 00:30"},
		{person.Ago(now.Add(-3 * time.Hour)), "3h ago"},
		{person.Ago(now.AddDate(0, -2, 0)), "2026-01-15"},
		{person.Path("/home/dev/a") + person.Path("/home/devil"), "~/a/home/devil"},
		{person.Arg("days_back", 7) + agent.Arg("days_back", 7), "--days-back 7days_back=7"},
		{ShortID("3f09c1aa-0000-4000-8000-000000000000"), "3f09c1aa"},
		{ShortID("019c1aa0-12ab-7cde-8000-000000000000"), "019c1aa0-12ab-7cde"},
		{ShortID("session-2026-03-14"), "session-2026-03-14"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestDetectOnAPipe(t *testing.T) {
	for vars, want := range map[string][2]bool{ // colour, ASCII
		"":                          {false, false},
		"FORCE_COLOR=1 LANG=C":      {true, true},
		"FORCE_COLOR=1 NO_COLOR=1":  {false, false},
		"FORCE_COLOR=0 LANG=C.utf8": {false, false},
		"LANG=C.UTF-8 LC_ALL=POSIX": {false, true},
	} {
		o := Detect(config.Env{Vars: strings.Fields(vars), Now: time.Now}, &bytes.Buffer{})
		if got := [2]bool{o.Color, o.ASCII}; got != want {
			t.Errorf("%s: got %v, want %v", vars, got, want)
		}
	}
}

func TestProgressShowsOnlyForLongWork(t *testing.T) {
	var out bytes.Buffer
	var now time.Time
	bar := newProgress(&out, Options{ASCII: true}, func() time.Time { return now })
	bar.Set("reading", 1, 4)
	bar.Clear()
	now = now.Add(time.Second)
	bar.Set("reading", 2, 4)
	bar.Clear()
	const line = "############............ 50%  reading"
	if want := "\r" + line + "\r" + strings.Repeat(" ", len(line)) + "\r"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}
