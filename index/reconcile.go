package index

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

// A source can come to hold less than we do: its file is made anew, cut short or
// restored from a backup, rows are deleted, a side file is gone. So a thread that
// is read from its start is reconciled with the one that is stored:
//
//	stored  A B C D        A B C D        A B C D
//	read    A B            E F            A B E
//	result  A B c d        a b c d E F    A B c d E     lower case: Dropped
//
// Where both have an event (pairing.go), the new reading stands, except that a
// call keeps the output that it has lost. The other stored events stay in their
// place, marked, so [mN] stays put. They lose the mark if the source gets them back.

// A rereading is a stored thread, and what its source holds now.
type rereading struct {
	stored, read *model.Thread
	// otherReader says that the two may differ although the source does not: they
	// come from two versions of an adapter, or from two kinds of file.
	otherReader bool
	unmasked    bool

	words wordSets
}

// reconcile returns the thread to store, which is r.read itself if the source has
// lost nothing. It may change the events of both threads.
func (r *rereading) reconcile() *model.Thread {
	r.resolvePaths()
	partners := r.pair()
	droppedAfter := make(map[int][]int) // stored events, by the read event that they follow
	last, keptOutput := none, false
	for i, j := range partners {
		if j == none {
			droppedAfter[last] = append(droppedAfter[last], i)
			continue
		}
		last = j
		keptOutput = r.keepOutput(&r.stored.Events[i], &r.read.Events[j]) || keptOutput
	}
	info := r.info(len(droppedAfter[none]) > 0)
	lostUsage := r.lostUsage(partners)
	if len(droppedAfter)+len(lostUsage) == 0 && !keptOutput && info == r.read.Info {
		return r.read
	}
	t := &model.Thread{ThreadID: r.read.ThreadID, Info: info}
	storedPlaces, readPlaces := r.interleave(t, partners, droppedAfter)
	t.Usage = slices.Concat(moveUsage(r.read.Usage, readPlaces), moveUsage(lostUsage, storedPlaces))
	slices.SortStableFunc(t.Usage, func(a, b model.Usage) int { return cmp.Compare(a.At, b.At) })
	return t
}

// resolvePaths makes the calls of both threads alike if only one knows the working
// folder, which some agents keep in a side file.
func (r *rereading) resolvePaths() {
	dir := cmp.Or(r.read.Info.CWD, r.stored.Info.CWD)
	for _, t := range []*model.Thread{r.stored, r.read} {
		for i := range t.Events {
			if call := t.Events[i].Call; call != nil && t.Info.CWD == "" {
				for j, name := range call.Paths {
					call.Paths[j] = adapters.Resolve(dir, name)
				}
			}
		}
	}
}

// info fills in what the source no longer says about the thread. If its start is
// lost, the source does not know where it began either.
func (r *rereading) info(startLost bool) model.Info {
	info := r.stored.Info
	if startLost {
		info.Merge(r.read.Info)
		return info
	}
	read := r.read.Info
	read.CWD = cmp.Or(read.CWD, info.CWD)
	if !r.otherReader {
		read.Title = cmp.Or(read.Title, info.Title)
	}
	return read
}

// interleave gives t the read events and the dropped ones. For the events of each
// side it returns their numbers in t.
func (r *rereading) interleave(t *model.Thread, partners []int, droppedAfter map[int][]int) (storedPlaces, readPlaces []int) {
	storedPlaces, readPlaces = make([]int, len(partners)), make([]int, len(r.read.Events))
	paired := make([]bool, len(r.read.Events))
	for _, j := range partners {
		if j != none {
			paired[j] = true
		}
	}
	turn := 0
	add := func(e model.Event) int {
		if e.IsPrompt() {
			turn++
		}
		e.N, e.Turn = len(t.Events), turn
		t.Apply(model.Record{Event: &e})
		return e.N
	}
	waiting := droppedAfter[none]
	addDropped := func(while func(dropped *model.Event) bool) {
		for ; len(waiting) > 0 && while(&r.stored.Events[waiting[0]]); waiting = waiting[1:] {
			e := r.stored.Events[waiting[0]]
			e.Dropped = true
			storedPlaces[waiting[0]] = add(e)
		}
	}
	for j, e := range r.read.Events {
		// What we see for the first time comes after what we had, unless it is older.
		addDropped(func(dropped *model.Event) bool { return paired[j] || e.Time.IsZero() || !dropped.Time.After(e.Time) })
		if 0 < e.Rewound && e.Rewound <= j { // it reaches back over the dropped events as well
			e.Rewound = len(t.Events) - readPlaces[j-e.Rewound]
		}
		readPlaces[j] = add(e)
		if paired[j] {
			waiting = droppedAfter[j]
		}
	}
	addDropped(func(*model.Event) bool { return true })
	for i, j := range partners {
		if j != none {
			storedPlaces[i] = readPlaces[j]
		}
	}
	return storedPlaces, readPlaces
}

// lostUsage returns the stored requests that the source has lost: those of dropped
// events, and one that was reported after the event at which the source now ends.
func (r *rereading) lostUsage(partners []int) (lost []model.Usage) {
	type report struct {
		time   time.Time
		tokens model.Tokens
	}
	keys, reports := make(map[uint64]bool), make(map[report]bool)
	endReported := false
	for _, u := range r.read.Usage {
		keys[u.Key], reports[report{u.Time, u.Tokens}] = u.Key != 0, true
		endReported = endReported || u.At == len(r.read.Events)
	}
	for _, u := range r.stored.Usage {
		counted := keys[u.Key] || reports[report{u.Time, u.Tokens}]
		if counted || u.At < 1 || u.At > len(partners) {
			continue
		}
		event := partners[u.At-1]
		cutOff := event == len(r.read.Events)-1 && !endReported && !r.otherReader
		if event == none || cutOff {
			lost = append(lost, u)
		}
	}
	return lost
}

// moveUsage has requests follow their events to new places.
func moveUsage(requests []model.Usage, places []int) []model.Usage {
	for i := range requests {
		if u := &requests[i]; 0 < u.At && u.At <= len(places) {
			u.At = places[u.At-1] + 1
		}
	}
	return requests
}

// keepOutput gives a call that was read again the output that only the stored one
// has, and reports whether there was any.
func (r *rereading) keepOutput(stored, read *model.Event) bool {
	if stored.Call == nil || read.Call == nil {
		return false
	}
	endLost := read.Call.Outcome == model.NoResult && stored.Call.Outcome != model.NoResult && !r.otherReader
	if !endLost && strings.HasPrefix(read.Text, stored.Text) {
		return false
	}
	r.mask(stored)
	if !endLost && (r.words.covers(read.Text, stored.Text) || r.isReworded(stored, read)) {
		return false
	}
	if endLost || len(stored.Text) > len(read.Text) {
		read.Call.Ending = stored.Call.Ending
	}
	read.Text = r.words.linesMissing(stored.Text, read.Text) + stored.Text
	read.Size, read.Call.OutputDropped = len(read.Text), true
	return true
}

// maxWrapping is more than any agent puts around an output: exit codes, timings
// and reminders.
const maxWrapping = 4 << 10

// isReworded reports whether another reader gives the same output in its own way.
func (r *rereading) isReworded(stored, read *model.Event) bool {
	if !r.otherReader || stored.OutlivesSource() {
		return false
	}
	unwrapped := read.Text != "" && len(stored.Text)-len(read.Text) <= maxWrapping && r.words.hasWords(stored.Text, read.Text)
	return unwrapped || isMostOf(read.Text, stored.Text)
}

// mask brings a stored event up to today's masking. Else a secret that the new
// reading hides would pass for text that the source has dropped.
func (r *rereading) mask(e *model.Event) {
	c := cleaner{unmasked: r.unmasked}
	c.event(e)
}
