package analytics

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

const (
	// A vague prompt is a finding once the agent has made so many calls without
	// changing anything.
	guessingCalls = 6
	pasteBytes    = 16_000 // about 4,000 tokens
)

// setbacks returns a finding for each way in which the user turned against the work.
func (s *session) setbacks() []Finding {
	var found []Finding
	all, t := s.work().Setbacks(), s.main()
	for _, sort := range []struct {
		setback work.SetbackKind
		kind    Kind
		summary string
	}{
		{work.Objected, Corrections, "The user corrected the agent, or said that its work was wrong, %s"},
		{work.Restated, Restated, "The user had to say again what was meant, %s"},
		{work.Halted, Declined, "The user stopped the agent or declined a call, and steered it, %s"},
		{work.Revised, Revised, "After a follow-up, the agent edited files again that it had just changed, %s"},
	} {
		f := s.finding(sort.kind, t)
		for _, b := range all {
			if b.Kind != sort.setback {
				continue
			}
			f.cite(s, b.Said.Event)
			if f.advice.ground == groundless {
				f.Quote = quote(b.Said.Text)
			}
			if len(b.Redone) > 0 {
				f.spend(t, b.Said.N, b.Last.N)
			}
			if a := adviceOn(b); a.ground > f.advice.ground {
				f.advice, f.Quote = a, quote(b.Said.Text)
			}
		}
		if f.Count > 0 {
			f.Summary = fmt.Sprintf(sort.summary, times(f.Count))
			found = append(found, f)
		}
	}
	return found
}

// adviceOn draws the lesson from a setback, if it has one: a standing instruction in the
// user's own words, or that the user had to find out that the work did not run.
func adviceOn(b work.Setback) advice {
	const pointed = 300 // bytes; in a longer message, "never" often describes the program
	if b.Kind != work.Revised && len(b.Said.Text) <= pointed {
		for _, c := range speech.Constraints(b.Said.Text) {
			if c.Force == speech.Rule && !c.ForNow && !speech.Dangles(c.Text) {
				return advice{ground: proven, line: strings.TrimRight(quote(speech.Instruction(c.Text)), ".!") + "."}
			}
		}
	}
	if b.Kind == work.Objected && b.Faulty {
		line := "Before you report that something works, run it as its user would, and look at the result."
		return advice{ground: reasoned, line: line}
	}
	return advice{}
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return terminal.Plural(n, "time")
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

// longPastes finds the prompts that would have been better as files.
func (s *session) longPastes() []Finding {
	t := s.main()
	pastes := t.where(func(e *model.Event) bool {
		return e.IsPrompt() && e.Size > pasteBytes && e.Headline() == e.Text // a plan is meant to be long
	})
	if len(pastes) == 0 {
		return nil
	}
	f := s.finding(LongPaste, t, pastes...)
	f.Summary = "Over 16,000 characters were pasted into " + terminal.Plural(len(pastes), "prompt")
	for _, e := range pastes {
		_, cost := t.carried(e, Period{})
		f.Cost = f.Cost.Add(cost)
	}
	return []Finding{f}
}
