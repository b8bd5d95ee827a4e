package analytics

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// A Pattern is a finding that recurs in the sessions of one project.
type Pattern struct {
	Kind       Kind   `json:"kind"`
	Subject    string `json:"subject,omitempty"`
	Project    string `json:"project"` // its name, or its key where two share a name
	ProjectKey string `json:"project_key"`
	Summary    string `json:"summary"`
	Remedy     string `json:"remedy"`

	Sessions int       `json:"sessions"`
	Count    int       `json:"count"` // this and the next two are sums over Findings
	Seconds  int64     `json:"seconds"`
	Cost     Cost      `json:"cost_usd"`
	Findings []Finding `json:"findings"` // the strongest first
}

// recurring is the least number of sessions of which that can be said.
const recurring = 2

// FindFriction returns what went wrong in at least minSessions sessions, the
// costliest first.
func FindFriction(ctx context.Context, ix *index.Index, o Options, minSessions int) ([]Pattern, error) {
	found, err := survey(ctx, ix, &o, o.period(), func(s *session) []Finding { return s.friction(o.period()) })
	return patterns(slices.Concat(found...), minSessions), err
}

// friction returns the findings that can recur, if they ended in the period.
func (s *session) friction(p Period) []Finding {
	found := slices.Concat(s.corrections(), s.unclearPrompt(), s.runaways())
	for _, t := range s.threads {
		found = slices.Concat(found, s.repeatedReads(t), s.failures(t))
	}
	return slices.DeleteFunc(found, func(f Finding) bool { return !p.holds(f.Time) })
}

// patterns groups findings, of which those of one session are next to each other.
func patterns(findings []Finding, minSessions int) []Pattern {
	type key struct {
		kind             Kind
		project, subject string
	}
	var all []Pattern
	places := map[key]int{}
	for _, f := range findings {
		k := key{f.Kind, f.projectKey, f.Subject}
		if _, known := places[k]; !known {
			places[k] = len(all)
			all = append(all, Pattern{Kind: f.Kind, Subject: f.Subject, Project: f.project, ProjectKey: f.projectKey, Remedy: f.Remedy})
		}
		p := &all[places[k]]
		if n := len(p.Findings); n == 0 || p.Findings[n-1].SessionID != f.SessionID {
			p.Sessions++
		}
		p.Count, p.Seconds, p.Cost = p.Count+f.Count, p.Seconds+f.Seconds, p.Cost.Add(f.Cost)
		p.Findings = append(p.Findings, f)
	}
	all = slices.DeleteFunc(all, func(p Pattern) bool {
		return p.Sessions < minSessions || p.Kind == RecurringError && p.Sessions < recurring
	})
	all = withoutRetellings(all)
	names := map[string]string{}
	for i := range all {
		names[all[i].ProjectKey] = all[i].Project
	}
	names = distinct(names)
	for i := range all {
		all[i].Project, all[i].Summary = names[all[i].ProjectKey], all[i].summary()
		slices.SortStableFunc(all[i].Findings, func(a, b Finding) int { return b.Count - a.Count })
	}
	slices.SortStableFunc(all, func(a, b Pattern) int {
		return cmp.Or(cmp.Compare(b.Cost.USD, a.Cost.USD), cmp.Compare(b.Seconds, a.Seconds), b.Sessions-a.Sessions)
	})
	return all
}

// withoutRetellings drops each recurring error that was met only where a command
// is already said to have kept failing.
func withoutRetellings(all []Pattern) []Pattern {
	type message struct {
		session, subagent string
		n                 int
	}
	told := map[message]bool{}
	for _, p := range all {
		for _, f := range p.Findings {
			if f.Kind == FailingCommand {
				told[message{f.SessionID, f.Subagent, f.Messages[0]}] = true
			}
		}
	}
	return slices.DeleteFunc(all, func(p Pattern) bool {
		untold := func(f Finding) bool { return !told[message{f.SessionID, f.Subagent, f.Messages[0]}] }
		return p.Kind == RecurringError && !slices.ContainsFunc(p.Findings, untold)
	})
}

func (p *Pattern) summary() string {
	switch p.Kind {
	case RepeatedRead:
		return fmt.Sprintf("%s was read over and over, unchanged (%d reads)", p.Subject, p.Count)
	case FailingCommand:
		return fmt.Sprintf("%s kept failing (%d runs)", p.Subject, p.Count)
	case RecurringError:
		return fmt.Sprintf("The same error came back: %s (%d times)", p.Subject, p.Count)
	case Corrections:
		return fmt.Sprintf("The agent was corrected again and again (%d corrections)", p.Count)
	case UnclearPrompt:
		return "The first prompt left the agent guessing"
	default:
		return fmt.Sprintf("Requests took runaway numbers of tool calls (%s)", terminal.Count(p.Count))
	}
}
