package terminal

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/lang"
	"github.com/agent-history/agent-history/model"
)

// Count writes n in full: "1,234,567".
func Count[N ~int | ~int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Plural counts things: "1 session", "2 sessions", "3 entries".
func Plural[N ~int | ~int64](n N, noun string) string { return PluralIn(lang.English, n, noun) }

// Plural counts things in the reader's language.
func (p *Printer) Plural(n int, noun string) string { return PluralIn(p.Lang, n, noun) }

// PluralIn counts things in a language. The noun is English.
func PluralIn[N ~int | ~int64](l lang.Language, n N, noun string) string {
	switch {
	case l.IsSingular(int64(n)):
	case strings.HasSuffix(noun, "ry"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	case strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "x"), strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "sh"):
		noun += "es"
	default:
		noun += "s"
	}
	return Count(n) + " " + l.Text(noun)
}

// Number abbreviates n: "950", "1.2k", "34M".
func Number[Q Quantity](n Q) string { return abbreviate(float64(n), "", "k", "M", "B", "T") }

// Bytes writes a size: "950 B", "1.2 MB".
func Bytes[Q Quantity](n Q) string { return abbreviate(float64(n), " B", " kB", " MB", " GB", " TB") }

func abbreviate(v float64, units ...string) string {
	unit := 0
	for math.Abs(v) >= 999.5 && unit < len(units)-1 {
		v /= 1000
		unit++
	}
	if unit > 0 && math.Abs(v) < 9.95 {
		return fmt.Sprintf("%.1f%s", v, units[unit])
	}
	return fmt.Sprintf("%.0f%s", v, units[unit])
}

// Percent writes part as a share of whole: "42%", "<1%", or "-" of nothing.
func Percent[Q Quantity](part, whole Q) string {
	if whole == 0 {
		return "-"
	}
	share := 100 * float64(part) / float64(whole)
	if share > 0 && share < 1 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", share)
}

// Money writes US dollars: "$1,234.50". A little is never shown as nothing.
func Money(usd float64) string {
	cents := int64(math.Round(usd * 100))
	switch {
	case cents < 0:
		return "-" + Money(-usd)
	case cents == 0 && usd > 0:
		return "<$0.01"
	}
	return fmt.Sprintf("$%s.%02d", Count(cents/100), cents%100)
}

// Duration writes a length of time: "340ms", "45s", "12m", "31h 05m".
func Duration(d time.Duration) string {
	switch minutes := int(d.Round(time.Minute).Minutes()); {
	case d < 0:
		return "-" + Duration(d.Abs())
	case d > 0 && d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%ds", int(d.Seconds()))
	case minutes < 60:
		return fmt.Sprintf("%dm", minutes)
	default:
		return fmt.Sprintf("%dh %02dm", minutes/60, minutes%60)
	}
}

// Time writes t in the reader's zone: "2026-03-14 09:30".
func (p *Printer) Time(t time.Time) string { return p.local(t, "2006-01-02 15:04") }

// Date writes the day of t in the reader's zone.
func (p *Printer) Date(t time.Time) string { return p.local(t, time.DateOnly) }

// Clock writes the time of day of t in the reader's zone.
func (p *Printer) Clock(t time.Time) string { return p.local(t, "15:04") }

func (p *Printer) local(t time.Time, layout string) string {
	if t.IsZero() {
		return "-"
	}
	return t.In(p.Zone).Format(layout)
}

// Ago writes "5m ago", "3h ago" or "12d ago", and the date beyond a month.
func (p *Printer) Ago(t time.Time) string {
	const day = 24 * time.Hour
	switch age := p.Now.Sub(t); {
	case t.IsZero(), age < -time.Minute, age >= 31*day:
		return p.Date(t)
	case age < time.Minute:
		return p.Text("just now")
	case age < time.Hour:
		return p.Lang.Sprintf("%dm ago", int(age.Minutes()))
	case age < 2*day:
		return p.Lang.Sprintf("%dh ago", int(age.Hours()))
	default:
		return p.Lang.Sprintf("%dd ago", int(age/day))
	}
}

// Path writes a path with "~" for the home folder. An agent gets it whole,
// since its tools may not expand that.
func (p *Printer) Path(path string) string {
	rest, below := strings.CutPrefix(path, p.Home)
	if below && len(p.Home) > 1 && !p.Agent && (rest == "" || rest[0] == '/' || rest[0] == '\\') {
		return "~" + rest
	}
	return path
}

// ReadOn spells the call that shows a session from [mN] on, as the reader would
// make it. tools says that the event is not shown without the tool calls.
func (p *Printer) ReadOn(s *model.Session, subagent string, n int, tools bool) string {
	id := strings.TrimSuffix(ShortID(s.ID)+"@"+s.Owner, "@")
	args := []string{p.Pick("agent-history show "+id, "get_session session_id="+id+" source="+string(s.Source))}
	if subagent != "" {
		args = append(args, p.Arg("subagent", subagent))
	}
	if n > 0 {
		args = append(args, p.Arg("offset", n))
	}
	if tools {
		args = append(args, p.Pick("--tools", "include_tools=true"))
	}
	return "Read on with: " + strings.Join(args, " ")
}

// ShortID returns a prefix of a session's id that is unique in practice. Ids
// that start with a time need a longer one than ids that are random throughout.
func ShortID(id string) string {
	const uuidLength = 36
	isUUID := len(id) == uuidLength && id[8] == '-' && id[13] == '-'
	switch {
	case isUUID && id[14] == '7':
		return id[:18] // the millisecond, and 12 more bits
	case isUUID && id[14] == '4':
		return id[:8]
	case strings.HasPrefix(id, "session_") && len(id) == len("session_")+uuidLength:
		return "session_" + ShortID(strings.TrimPrefix(id, "session_"))
	case strings.HasPrefix(id, "ses_") && len(id) > 18:
		return id[:18] // the millisecond, a counter, and two random characters
	}
	return id
}
