package index

import "github.com/agent-history/agent-history/model"

// An arena holds the lists and calls of the threads that are loaded into it.
// Allocating them one by one nearly doubles the time to decode them (BenchmarkArena).
type arena struct {
	events   slab[model.Event]
	calls    slab[model.Call]
	strings  slab[string]
	codes    slab[int]
	room     []byte // for records; unlike the rest, it is never taken back
	requests []model.Usage
	places   map[uint64]int32 // of the current thread's requests, by key
}

// reset takes back all that was handed out.
func (a *arena) reset() {
	a.events.used, a.calls.used, a.strings.used, a.codes.used, a.requests = 0, 0, 0, 0, a.requests[:0]
}

// records returns a decoder for a block, whose records are in a.room while that lasts.
func (a *arena) records(b *block) (decoder, error) {
	raw, err := unpackInto(a.room, b.data)
	a.room = raw[len(raw):]
	return decoder{data: frozen(raw), encoding: b.encoding}, err
}

const hugePage = 2 << 20 // bytes, on the usual processors

// A slab hands out parts of a larger allocation. They may hold old values.
type slab[T any] struct {
	block []T
	used  int
}

// reserve makes sure that the next n items come from one allocation.
func (s *slab[T]) reserve(n int) {
	if s.used+n > len(s.block) {
		s.block, s.used = make([]T, max(n, 2*len(s.block))), 0
		preferHugePages(s.block)
	}
}

func (s *slab[T]) take(n int) []T {
	s.reserve(n)
	s.used += n
	return s.block[s.used-n : s.used : s.used]
}

// use adds a request to those of a thread, which are the last ones in the arena,
// or merges it as [model.Thread.Apply] would.
func (a *arena) use(t *model.Thread, u *model.Usage) {
	n := len(t.Usage)
	if n == 0 {
		// Clearing takes as long as the map has ever been large.
		const large = 1024
		if a.places == nil || len(a.places) > large {
			a.places = map[uint64]int32{}
		}
		clear(a.places)
	}
	if u.Key != 0 {
		if i, seen := a.places[u.Key]; seen {
			t.Usage[i].Merge(*u)
			return
		}
		a.places[u.Key] = int32(n) // a thread's events are counted in 32 bits too
	}
	if len(a.requests) == cap(a.requests) {
		a.requests = append(make([]model.Usage, 0, max(2*cap(a.requests), 16)), t.Usage...)
	}
	a.requests = append(a.requests, *u)
	end := len(a.requests)
	t.Usage = a.requests[end-n-1 : end : end]
}
