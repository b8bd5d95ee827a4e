package work

import "time"

// Originals tells a message from its copies. A session that was forked without a
// mark repeats its parent's messages with their times, and whoever counts how often
// something was said must count those once. Its zero value is ready.
type Originals struct{ seen map[original]bool }

type original struct {
	time int64
	text string
}

// Repeats reports whether it was already given this text with this time.
func (o *Originals) Repeats(at time.Time, text string) bool {
	if at.Nanosecond() == 0 { // a time that is unknown or coarse proves nothing
		return false
	}
	if o.seen == nil {
		o.seen = map[original]bool{}
	}
	key := original{at.UnixNano(), text}
	repeats := o.seen[key]
	o.seen[key] = true
	return repeats
}
