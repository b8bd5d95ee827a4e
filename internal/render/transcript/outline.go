package transcript

import (
	"context"
	"slices"
	"strconv"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/model"
)

// An Outline is a whole thread without its long texts.
type Outline struct {
	Prompts []Prompt

	events []model.Event
}

// A Prompt is the start of one of the user's messages.
type Prompt struct {
	Message int
	Text    string
}

// ReadOutline loads the outline of a session's main thread, or of a subagent's.
func ReadOutline(ctx context.Context, ix *index.Index, session model.Session, subagent string) (Outline, error) {
	const length = 80
	thread, _, err := ix.Page(ctx, session, index.Page{Subagent: subagent}, index.Events)
	if err != nil {
		return Outline{}, err
	}
	o := Outline{events: thread.Events}
	for i := range o.events {
		if e := &o.events[i]; e.IsPrompt() || e.Via == model.Task {
			o.Prompts = append(o.Prompts, Prompt{e.N, plain.Line(e.Text, length)})
		}
	}
	return o, nil
}

// Length returns the number of events.
func (o *Outline) Length() int { return len(o.events) }

// Around returns the options that read some events before [mN], and some from it on.
// If the thread ends before [mN], its last events are the earlier ones.
func (o *Outline) Around(n, earlier, later int, tools bool) Options {
	var numbers []int
	for i := range o.events {
		if e := &o.events[i]; tools || inConversation(e) {
			numbers = append(numbers, e.N)
		}
	}
	at, _ := slices.BinarySearch(numbers, n)
	opts := Options{Offset: n, Limit: max(min(at, earlier)+later, 1), Tools: tools}
	switch {
	case at <= earlier:
		opts.Offset = 0
	case earlier > 0:
		opts.Offset = numbers[at-earlier]
	}
	return opts
}

// States returns the [Event.State] of each event from [mN] on.
func (o *Outline) States(n int) []string {
	states := []string{}
	for i := range o.events {
		if e := &o.events[i]; e.N >= n {
			states = append(states, stateOf(e))
		}
	}
	return states
}

// State changes when a call gets its result or a text grows, so that a reader can tell what to load again.
func (e *Event) State() string { return e.state }

func stateOf(e *model.Event) string {
	if e.Call == nil {
		return strconv.Itoa(e.Size)
	}
	return string(e.Call.Outcome) + strconv.Itoa(e.Size)
}
