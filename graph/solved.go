package graph

import (
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
)

// solvedError returns the entry for the error that text states, as [Fix] finds it, and
// its sessions. It is nil if no session solved it. Links are read off each failure's
// main cause, so this is the only way to an error that came second in its output.
func solvedError(ctx context.Context, m *index.Matcher, text string) (*Entry, []Session, error) {
	patterns := slices.DeleteFunc(patternsOf(text), func(p pattern) bool { return p.telling() < 1 })
	f := &fixer{m: m, patterns: patterns[:min(len(patterns), 1)], want: maxSessions, exact: true}
	sightings, err := f.run(ctx, false)
	if err != nil || len(sightings) == 0 || sightings[0].Status != Solved {
		return nil, nil, err
	}
	entry := &Entry{Node: Node{Kind: Error, Name: sightings[0].Error}, Sessions: len(sightings), About: f.more}
	var sessions []Session
	for _, s := range sightings {
		at := Evidence{s.SessionID, s.Source, s.Pointer}
		if len(entry.Evidence) < maxEvidence {
			entry.Evidence = append(entry.Evidence, at)
		}
		entry.Tasks = append(entry.Tasks, Task{Origin: s.Origin, Pointer: s.Pointer, session: s.session})
		sessions = append(sessions, Session{s.Origin, []Quote{{s.Pointer, "error " + plain.Line(s.Error, quoteSize)}}})
	}
	entry.Fixes, err = f.commonRemedies(ctx, sightings)
	return entry, sessions, err
}

// commonRemedies returns the remedies that most of a fixer's sightings have. An edit
// comes with the start of its diff.
func (f *fixer) commonRemedies(ctx context.Context, sightings []Sighting) ([]Remedy, error) {
	var firsts []int // of each remedy
	texts, votes := make([]string, len(sightings)), make(map[string]int)
	for i := range sightings {
		if s := &sightings[i]; s.Status == Solved {
			texts[i] = s.remedy()
			if votes[texts[i]]++; votes[texts[i]] == 1 {
				firsts = append(firsts, i)
			}
		}
	}
	slices.SortStableFunc(firsts, func(a, b int) int { return votes[texts[b]] - votes[texts[a]] })
	var remedies []Remedy
	for _, i := range firsts[:min(len(firsts), mostLeads)] {
		s, err := f.found[i].describe(ctx, f.m, true)
		if err != nil {
			return nil, err
		}
		text := s.remedy()
		if diff := s.tellingDiff(); diff != "" {
			text += ": " + plain.Line(diff, quoteSize)
		}
		remedies = append(remedies, Remedy{s.Error, text, votes[texts[i]], Evidence{s.SessionID, s.Source, s.Pointer}})
	}
	return remedies, nil
}

// tellingDiff returns, as one line, the diff that has a name of the error, or else the only one.
func (s *Sighting) tellingDiff() string {
	for _, step := range s.Steps {
		if diff := strings.Join(step.Diff, " "); len(s.Steps) == 1 || hasAny(diff, namesIn(s.Error)) {
			return diff
		}
	}
	return ""
}

// addSolved gives a result the error that its query states, if it was solved. It goes
// first unless the query is the name of another node.
func (r *Result) addSolved(entry *Entry, sessions []Session, named bool, most int) {
	form := formOf(entry.Name)
	if i := slices.IndexFunc(r.Nodes, func(e Entry) bool { return e.Kind == Error && formOf(e.Name) == form }); i >= 0 {
		have := &r.Nodes[i]
		have.Fixes, have.Sessions = entry.Fixes, max(have.Sessions, entry.Sessions)
		return
	}
	at := 0
	if named {
		at = 1
	}
	if r.Nodes = slices.Insert(r.Nodes, min(at, len(r.Nodes)), *entry); len(r.Results) == 0 {
		r.Results = sessions
	}
	if most > 0 {
		r.Nodes, r.Results = r.Nodes[:min(len(r.Nodes), most)], r.Results[:min(len(r.Results), most)]
	}
}
