package analytics

import (
	"fmt"
	"slices"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

const (
	// outputTokens is the size from which one output is a finding. It is just below
	// where agents cut output short.
	outputTokens = 8000
	// runawayLookups is a run of calls without an edit or a word from either side: an
	// investigation that gets somewhere says so as it goes.
	runawayLookups = 30
)

// contextWaste finds what filled the context to no purpose. A subagent is there to search
// at length and its context ends with it, so most of this concerns the main thread.
func (s *session) contextWaste() []Finding {
	found := slices.Concat(s.largeOutputs(), s.runaways())
	for _, t := range s.threads {
		found = append(found, s.repeatedReads(t)...)
	}
	return found
}

// largeOutputs returns a finding for each command or file that filled the context.
func (s *session) largeOutputs() []Finding {
	t := s.main()
	var found []Finding
	for _, e := range t.where(func(e *model.Event) bool {
		return e.Call != nil && e.Size >= outputTokens*bytesPerToken && t.tokens(e) >= outputTokens
	}) {
		subject, remedy := s.trimming(e.Call)
		i := slices.IndexFunc(found, func(f Finding) bool { return f.Subject == subject })
		if i < 0 {
			i, found = len(found), append(found, s.finding(LargeOutput, t))
		}
		f, tokens := &found[i], t.tokens(e)
		f.Subject, f.advice = subject, remedy
		f.cite(s, e)
		f.Summary = terminal.Plural(f.Count, "call") + " put " + terminal.Count(outputTokens) + " tokens or more into the context"
		f.Quote = quote(fmt.Sprintf("%s: %s tokens", s.describe(e.Call), terminal.Number(tokens)))
		_, cost := t.carried(e, Period{})
		cost.USD /= 2 // some of it was needed, and finding that part has its cost
		f.Cost = f.Cost.Add(cost)
	}
	return found
}

// trimming names the source of a large output, and says how to make it smaller. It has
// nothing for a chain of commands, or for one whose whole output is what was wanted.
func (s *session) trimming(c *model.Call) (subject string, _ advice) {
	if c.Action == model.Read && len(c.Paths) == 1 {
		if f := s.file(c.Paths[0]); f.inside && work.IsCode(f.path) && !isPicture(f.path) {
			line := fmt.Sprintf("Do not read `%s` whole: search it, then read a range.", f.path)
			return f.path, advice{ground: reasoned, action: "Split the file", line: line}
		}
	}
	if len(c.Steps) != 1 {
		return "", advice{}
	}
	name, line := s.step(c.Steps[0]).name, "Send the output of `%s` to a file, and search or tail that: it can be very long."
	switch name {
	case "cat", "sed", "nl", "head", "tail", "Get-Content", "git diff", "git show", "gh pr diff", "gh pr view":
		return "", advice{}
	case "rg", "grep", "git grep":
		line = "Start a wide search with `%s -l`, then search only the files that matter."
	}
	return name, advice{ground: reasoned, line: fmt.Sprintf(line, name)}
}

// runaways finds the longest silent search, if it is long. Waiting for something, by
// asking the same again, is no search.
func (s *session) runaways() []Finding {
	t := s.main()
	var run, longest []*model.Event
	for i := range t.events {
		switch e := &t.events[i]; {
		case e.Kind == model.User, e.Kind == model.Assistant, e.Call != nil && work.Acts(e.Call):
			run = nil
		case e.Call == nil, e.Echo, e.Call.Check == model.CI:
		case e.Call.Action == model.Read, e.Call.Action == model.Search, len(e.Call.Steps) > 0 && !isPoll(e.Call, run):
			if run = append(run, e); len(run) > len(longest) {
				longest = run
			}
		}
	}
	if len(longest) < runawayLookups {
		return nil
	}
	first, last := longest[0], longest[len(longest)-1]
	f := s.finding(RunawayCalls, t, first, last)
	f.Count, f.Summary = len(longest), fmt.Sprintf("%d searches and reads in a row changed nothing and reported nothing", len(longest))
	f.spend(t, first.N, last.N)
	return []Finding{f}
}

func isPoll(c *model.Call, before []*model.Event) bool {
	const recent = 4 // calls
	return slices.ContainsFunc(before[max(len(before)-recent, 0):], func(e *model.Event) bool { return e.Call.Command == c.Command })
}
