package analytics

import (
	"cmp"
	"slices"
	"time"
)

// idleGap is the longest silence that still counts as work. On real sessions,
// first-to-last time is seven times what this leaves.
const idleGap = 5 * time.Minute

// A clock numbers the hours of a time zone: hour h is hour h%24 of local day
// h/24. It goes by offsets, so it also holds where a change of clocks skips
// midnight or repeats an hour.
type clock struct {
	zone       *time.Location
	hour       int64
	start, end int64 // the Unix times for which hour holds
}

// at returns the hour of a Unix time, and when that hour ends.
func (c *clock) at(unix int64) (hour, end int64) {
	const length = 3600
	unix = max(unix, 2*24*length) // what has no date goes to the start of 1970
	if unix < c.start || unix >= c.end {
		t := time.Unix(unix, 0).In(c.zone)
		_, offset := t.Zone()
		c.hour = (unix + int64(offset)) / length
		c.start = c.hour*length - int64(offset)
		c.end = c.start + length
		from, to := t.ZoneBounds()
		if c.start = max(c.start, from.Unix()); to.Unix() > unix {
			c.end = min(c.end, to.Unix())
		}
	}
	return c.hour, c.end
}

// dateOf returns a local day's date, as a time in UTC.
func dateOf(localDay int64) time.Time { return time.Unix(localDay*int64(day/time.Second), 0).UTC() }

// A mark says that a session did something, under a label, at a Unix time. It is
// one integer because a history has hundreds of thousands to sort.
type mark int64

const labelBits = 20

func markOf(t time.Time, label int) mark { return mark(t.Unix()<<labelBits | int64(label)) }
func (m mark) unix() int64               { return int64(m >> labelBits) }
func (m mark) label() int                { return int(m & (1<<labelBits - 1)) }

// A stretch is unbroken work under one label.
type stretch struct {
	from, to int64
	label    int
}

// stretches joins marks that have no idle gap between them. The time between two
// marks goes to the later one's label.
func stretches(marks []mark) []stretch {
	slices.Sort(marks)
	var all []stretch
	for i := 1; i < len(marks); i++ {
		next := stretch{marks[i-1].unix(), marks[i].unix(), marks[i].label()}
		last := len(all) - 1
		switch {
		case next.to == next.from, next.to-next.from > int64(idleGap/time.Second):
		case last >= 0 && all[last].to == next.from && all[last].label == next.label:
			all[last].to = next.to
		default:
			all = append(all, next)
		}
	}
	return all
}

// A span is a session's work within one local hour, and the cell that it counts for.
type span struct {
	from, to int64
	hour     int // of the day
	cell     *cell
}

// share hands each second in which any session worked to the cell of just one,
// in equal parts. So parallel sessions count once, and groups still add up.
func share(spans []*span) {
	slices.SortStableFunc(spans, func(a, b *span) int { return cmp.Compare(a.from, b.from) })
	var (
		open []*span
		now  int64
		turn int64 // who is next to get a second that does not divide
	)
	for len(spans) > 0 || len(open) > 0 {
		if len(open) == 0 {
			now = spans[0].from
		}
		for len(spans) > 0 && spans[0].from == now {
			open, spans = append(open, spans[0]), spans[1:]
		}
		next := slices.MinFunc(open, func(a, b *span) int { return cmp.Compare(a.to, b.to) }).to
		if len(spans) > 0 {
			next = min(next, spans[0].from)
		}
		n := int64(len(open))
		for i := range n {
			seconds := (next - now) / n
			if i < (next-now)%n {
				seconds++
			}
			s := open[(turn+i)%n]
			s.cell.ActiveSeconds += seconds
			s.cell.hours[s.hour] += int32(seconds)
		}
		turn, now = turn+(next-now)%n, next
		open = slices.DeleteFunc(open, func(s *span) bool { return s.to == now })
	}
}
