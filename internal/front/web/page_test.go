package web

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/text/dates"
	"github.com/agent-history/agent-history/skills"
)

func TestPeriodsStepOnTheCalendar(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin") // its clocks changed on 30 March 2025
	if err != nil {
		t.Fatal(err)
	}
	for given, want := range map[string]string{
		"2025-03-01 2025-03-31":             "2025-02-01 2025-02-28",
		"2025-01-01 2025-03-31":             "2024-10-01 2024-12-31",
		"2025-03-31 2025-04-06":             "2025-03-24 2025-03-30",
		"2025-03-30 2025-03-30":             "2025-03-29 2025-03-29",
		"2025-03-05T02:00 2025-03-05T04:00": "2025-03-05 2025-03-05T02:00:00+01:00",
	} {
		since, until, _ := strings.Cut(given, " ")
		first, _ := dates.Parse(since, time.Time{}.In(berlin))
		last, _ := dates.Parse(until, time.Time{}.In(berlin))
		p := period{first.Start, last.End}
		before := p.shifted(-1)
		if got := before.since() + " " + before.until(); got != want {
			t.Errorf("before %s comes %s, want %s", given, got, want)
		}
		if back := before.shifted(1); !back.from.Equal(p.from) || !back.to.Equal(p.to) {
			t.Errorf("after %s comes %v, want %s", want, back, given)
		}
	}
}

func TestOptionalStepsAreMarked(t *testing.T) {
	candidate := skills.Candidate{Steps: []string{"git tag", "cosign sign"}, Optional: []string{"cosign sign"}}
	page, err := draw("skills", &view{
		Format: terminal.New(nil, terminal.Options{}),
		Data:   skillsPage{Suggested: &skills.Suggestions{Candidates: []skills.Candidate{candidate}}, Health: &skills.Report{}},
	})
	if want := "<code>git tag</code> <code>cosign sign</code> <small>(optional)</small>"; err != nil || !strings.Contains(string(page), want) {
		t.Errorf("want %s, got %v:\n%s", want, err, page)
	}
}
