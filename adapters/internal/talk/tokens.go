package talk

import (
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// Counts are an agent's names for the token counts of a request.
type Counts struct {
	Input, Output, CacheRead, CacheWrite string
	// Inclusive says that Input includes the cached tokens.
	Inclusive bool
}

// Tokens reads the counts in usage. They are zero if one makes no sense.
func (l Line) Tokens(usage jsonl.Value, names Counts) model.Tokens {
	counter := l.Recorder.Counter()
	count := func(name string) int64 { return counter.Read(usage.Get(name).Raw()) }
	t := model.Tokens{
		Input: count(names.Input), Output: count(names.Output),
		CacheRead: count(names.CacheRead), CacheWrite: count(names.CacheWrite),
	}
	if names.Inclusive {
		t.Input = max(t.Input-t.CacheRead-t.CacheWrite, 0)
	}
	if !counter.Sound() {
		return model.Tokens{}
	}
	return t
}

// Spend reports a request at the record's time. The model's name may be empty.
func (l Line) Spend(name string, tokens model.Tokens) {
	l.Use(model.Usage{Time: l.Now, Model: name, Tokens: tokens})
}

// An Early request is logged just before what it produced, and has to be reported
// after that. It is meant to be part of a reader's state.
type Early struct {
	Thread model.ThreadID `json:"thread"`
	Model  string         `json:"model,omitempty"`
	Tokens model.Tokens   `json:"tokens"`
}

// Hold keeps a request of the line's thread for the next Release.
func (e *Early) Hold(l Line, name string, tokens model.Tokens) {
	e.Release(l)
	*e = Early{Thread: l.ID, Model: l.Recorder.Storable(name), Tokens: tokens}
}

// Release reports the request that is held, if any. It is for the end of each
// line that did not call Hold.
func (e *Early) Release(l Line) {
	if *e != (Early{}) {
		l.Thread = l.Recorder.Thread(e.Thread, 0)
		l.Spend(e.Model, e.Tokens)
		*e = Early{}
	}
}

// A Ledger lists a thread's requests, oldest first, for an agent that keeps them
// apart from its messages.
type Ledger []model.Usage

// Report reports the requests from before a time, and forgets them.
func (g *Ledger) Report(thread adapters.Thread, before time.Time) {
	for ; len(*g) > 0 && (*g)[0].Time.Before(before); *g = (*g)[1:] {
		thread.Use((*g)[0])
	}
}

// Close reports the requests that are left.
func (g *Ledger) Close(thread adapters.Thread) {
	for _, u := range *g {
		thread.Use(u)
	}
	*g = nil
}
