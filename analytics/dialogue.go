package analytics

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

const (
	// Corrections belong together if at most so many other messages of the user's
	// lie between them. A long session has more corrections, but no closer ones.
	correctionReach = 2
	// A vague prompt is a finding once the agent has made so many calls without
	// changing anything.
	guessingCalls = 6
	// runawayLookups is a run of calls without an edit or a word from either side:
	// an investigation that gets somewhere says so as it goes. runawayCalls is
	// what one request may take, whatever the agent does.
	runawayLookups = 30
	runawayCalls   = 150
)

// corrects reports whether an event is the user's correction of the agent.
func corrects(e *model.Event) bool {
	return e.Kind == model.User && e.Via != model.Answer && (e.Turn > 1 || e.Via == model.Declining) && speech.IsCorrection(e.Text)
}

// corrections finds the places where one correction followed another.
func (s *session) corrections() []Finding {
	t := s.main()
	var runs [][]*model.Event
	since := correctionReach + 1
	for i := range t.events {
		switch e := &t.events[i]; {
		case e.Kind != model.User:
		case !corrects(e):
			since++
		case since > correctionReach:
			runs, since = append(runs, []*model.Event{e}), 0
		default:
			runs[len(runs)-1], since = append(runs[len(runs)-1], e), 0
		}
	}
	var found []Finding
	for _, run := range runs {
		if last := run[len(run)-1]; len(run) > 1 {
			f := s.finding(Corrections, t, run...)
			f.Summary, f.Quote = fmt.Sprintf("The agent was corrected %d times in quick succession", len(run)), quote(last.Text)
			f.spend(t, run[0].N, last.N)
			found = append(found, f)
		}
	}
	return found
}

// unclearPrompt finds a first prompt that named nothing, and left the agent to
// search or to ask.
func (s *session) unclearPrompt() []Finding {
	t := s.main()
	i := slices.IndexFunc(t.events, func(e model.Event) bool { return isAgents(e) || e.Kind == model.Compaction || e.IsPrompt() })
	if t.Inherited > 0 || i < 0 || !t.events[i].IsPrompt() || !isVague(t.events[i].Text) {
		return nil
	}
	prompt, calls, end := &t.events[i], 0, t.events[i].N
	for _, e := range t.events[i+1:] {
		if e.Kind == model.User || e.Call != nil && e.Call.Changed() {
			break
		}
		if end = e.N; e.Call != nil {
			calls++
		}
	}
	f := s.finding(UnclearPrompt, t, prompt)
	switch next := t.Event(end + 1); {
	case calls >= guessingCalls:
		f.Summary = fmt.Sprintf("The first prompt named nothing, and the agent searched for %d calls", calls)
	case next != nil && next.Kind == model.User:
		f.Summary = "The first prompt named nothing, and the user had to explain"
	default:
		return nil
	}
	f.Quote = quote(prompt.Text)
	f.spend(t, prompt.N, end)
	return []Finding{f}
}

var (
	asksForChange = prose.NewList(`fix broken broke break improve better work working works wrong clean cleanup tidy help bug bugs
		issue issues problem problems faster nicer sort weird off debug handle change update refactor optimize optimise`)
	namesNothing = prose.NewList(`anymore app bit code error errors everything figure kind little project properly seems somehow somewhere`)
)

// isVague reports whether a prompt asks for a change in words that could be
// said of any project. One word that names something is enough to clear it.
func isVague(prompt string) bool {
	const longest = 240
	if len(prompt) > longest || strings.HasPrefix(prompt, "/") {
		return false
	}
	asks := false
	for _, word := range prose.Words(prompt) {
		if asksForChange(word) {
			asks = true
		} else if !prose.IsFiller(word) && !namesNothing(word) {
			return false
		}
	}
	return asks
}

// runaways finds the turns in which tool calls ran on. A subagent is there to
// search at length, so only the main thread counts.
func (s *session) runaways() []Finding {
	var found []Finding
	for events := s.main().events; len(events) > 0; {
		end := 1
		for end < len(events) && events[end].Kind != model.User {
			end++
		}
		found, events = append(found, s.runaway(events[:end])...), events[end:]
	}
	return found
}

// A run is a number of calls, from the first to the last.
type run struct {
	first, last *model.Event
	calls       int
}

func (r *run) add(e *model.Event) { r.first, r.last, r.calls = cmp.Or(r.first, e), e, r.calls+1 }

func (s *session) runaway(turn []model.Event) []Finding {
	var all, fruitless, longest run
	for i := range turn {
		e := &turn[i]
		if e.Call != nil && !e.Echo {
			all.add(e)
			fruitless.add(e)
		}
		if e.Kind == model.Assistant || e.Call != nil && e.Call.Changed() {
			fruitless = run{}
		}
		if fruitless.calls > longest.calls {
			longest = fruitless
		}
	}
	summary := "%d tool calls in a row changed no file and reported nothing"
	switch {
	case all.calls >= runawayCalls:
		longest, summary = all, "One request took %d tool calls"
	case longest.calls < runawayLookups:
		return nil
	}
	f := s.finding(RunawayCalls, s.main(), longest.first, longest.last)
	f.Count, f.Summary = longest.calls, fmt.Sprintf(summary, longest.calls)
	f.spend(s.main(), longest.first.N, longest.last.N)
	return []Finding{f}
}
