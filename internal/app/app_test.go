package app

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// scratchApp returns an App with an empty home, at the time of the fixtures.
func scratchApp(t *testing.T, surface Surface) *App {
	t.Helper()
	home := t.TempDir()
	a := New(config.Env{
		Home: home, Dir: home, Now: fixtures.Now, Zone: time.UTC,
		Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: io.Discard,
	}, surface)
	t.Cleanup(func() { _ = a.Close() })
	return a
}

func TestPeriod(t *testing.T) {
	a := scratchApp(t, CLI)
	a.Env.Zone = time.FixedZone("east", 9*3600)
	a.Env.Now = func() time.Time { return time.Date(2026, 3, 14, 20, 0, 0, 0, time.UTC) } // the 15th, locally
	for _, c := range []struct {
		days               int
		since, until, want string
	}{
		{want: "- to -"},
		{days: 1 << 30, want: "- to -"},
		{days: 7, want: "2026-03-08 05:00 to -"},
		{days: 7, until: "2026-02", want: "2026-02-22 00:00 to 2026-03-01 00:00"},
		{days: 7, since: "Yesterday", until: "today", want: "2026-03-14 00:00 to 2026-03-16 00:00"},
		{since: "2 weeks ago", until: "12h", want: "2026-03-01 05:00 to 2026-03-14 17:00"},
		{since: "2026-03-01T00:00:00Z", until: "2026-03-01", want: "2026-03-01 09:00 to 2026-03-02 00:00"},
		{since: "2026-03-02", until: "2026-03-01", want: "the period ends before it starts"},
		{until: "2026-02-30", want: `--until: "2026-02-30" is not a date`},
	} {
		from, to, err := a.Period(&c.days, c.since, c.until)
		got := terminal.Render(terminal.Plain(a.Env), func(p *terminal.Printer) { p.Print(p.Time(from), " to ", p.Time(to)) })
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestConfirm(t *testing.T) {
	a := scratchApp(t, CLI)
	a.Env.Stdin = strings.NewReader("YES\r\n\n")
	for _, want := range []bool{true, false} {
		if got, err := a.Confirm(t.Context(), "Go on?"); got != want || err != nil {
			t.Errorf("got %t, %v; want %t", got, err, want)
		}
	}
	if got, err := a.Confirm(t.Context(), "Go on?"); got || fail.KindOf(err) != fail.Refused {
		t.Errorf("at the end of input: %t, %v", got, err)
	}
}
