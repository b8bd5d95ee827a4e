package report

import (
	"time"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// A bucket is a day, a week or a month of a timeline.
type bucket struct {
	from, to time.Time // its first and last day
	label    string
	days     []*analytics.Day // those on which something happened
}

// timeline cuts an analysis into days or, if that makes more than most buckets,
// into weeks or months. Quiet stretches keep their buckets.
func timeline(a *analytics.Analysis, o terminal.Options, most int) (buckets []bucket, unit string) {
	if len(a.Days) == 0 {
		return nil, "day"
	}
	from, to := bounds(a.Period, a.Days, o)
	months, days, layout := 0, 1, "2 Jan"
	switch length := int(to.Sub(from).Hours()/24) + 1; {
	case length <= most:
		unit = "day"
	case length <= 7*most:
		unit, days, from = "week", 7, monday(from)
	default:
		unit, months, days, layout, from = "month", 1, 0, "Jan 2006", from.AddDate(0, 0, 1-from.Day())
	}
	for i := 0; !from.After(to); from = from.AddDate(0, months, days) {
		b := bucket{from: from, to: from.AddDate(0, months, days-1), label: from.Format(layout)}
		for ; i < len(a.Days) && !dateOf(&a.Days[i]).After(b.to); i++ {
			b.days = append(b.days, &a.Days[i])
		}
		buckets = append(buckets, b)
	}
	return buckets, unit
}

func monday(t time.Time) time.Time { return t.AddDate(0, 0, -(int(t.Weekday())+6)%7) }

func (b bucket) sum(value func(*analytics.Day) float64) (sum float64) {
	for _, d := range b.days {
		sum += value(d)
	}
	return sum
}
