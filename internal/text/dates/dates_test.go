package dates

import (
	"testing"
	"time"
)

func TestCut(t *testing.T) {
	now := time.Date(2026, time.March, 11, 15, 0, 0, 0, time.UTC) // a Wednesday
	for text, want := range map[string]string{
		"the bug yesterday?":      "2026-03-10 2026-03-11 the bug",
		"last week redis":         "2026-03-02 2026-03-09 redis",
		"this month":              "2026-03-01 2026-04-01 ",
		"in the past 3 days":      "2026-03-08 2026-03-12 in the",
		"two weeks ago":           "2026-02-23 2026-03-02 ",
		"deploy on Friday":        "2026-03-06 2026-03-07 deploy",
		"last Wednesday":          "2026-03-04 2026-03-05 ",
		"tax in March":            "2026-03-01 2026-04-01 tax",
		"tax in November":         "2025-11-01 2025-12-01 tax",
		"on 3rd June, 2023 tax":   "2023-06-03 2023-06-04 tax",
		"Jan 5":                   "2026-01-05 2026-01-06 ",
		"2025-12-24 outage":       "2025-12-24 2025-12-25 outage",
		"during 2024":             "2024-01-01 2025-01-01 ",
		"it may fail":             "",
		"buffer 2048 last commit": "",
	} {
		got := ""
		if p, date, rest := Cut(text, now); date != "" {
			got = p.Start.Format(time.DateOnly) + " " + p.End.Format(time.DateOnly) + " " + rest
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	now := time.Date(2026, time.March, 11, 15, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"2026-03-04":       "03-04 00 03-05 00",
		"2026/3/4":         "03-04 00 03-05 00",
		"2026.03.04 09:00": "03-04 09 03-04 09",
		"2026-02":          "02-01 00 03-01 00",
		" Yesterday ":      "03-10 00 03-11 00",
		"7d":               "03-04 15 03-04 15",
		"2 weeks ago":      "02-25 15 02-25 15",
		"last week":        "03-02 00 03-09 00",
		"last Friday":      "03-06 00 03-07 00",
		"February":         "02-01 00 03-01 00",
		"4 March 2026":     "03-04 00 03-05 00",
		"03/04/2026":       "",
		"2026-02-30":       "",
		"last week or so":  "",
		"soon":             "",
	} {
		got := ""
		if span, ok := Parse(text, now); ok {
			got = span.Start.Format("01-02 15 ") + span.End.Format("01-02 15")
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
