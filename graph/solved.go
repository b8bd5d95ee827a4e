package graph

import (
	"context"
	"slices"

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
		if s.Status != Solved {
			continue
		}
		same := func(r Remedy) bool { return r.Remedy == s.remedy() }
		if i := slices.IndexFunc(entry.Fixes, same); i >= 0 {
			entry.Fixes[i].Sessions++
		} else if len(entry.Fixes) < mostLeads {
			entry.Fixes = append(entry.Fixes, Remedy{s.Error, s.remedy(), 1, at})
		}
	}
	return entry, sessions, nil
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
