package graph

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A file that more sessions than hubSessions changed says nothing about any of
// them, and one of more than maxFiles that were changed together says little.
const hubSessions, maxFiles = 5, 3

// A Neighbour is a session that changed the same file as another.
type Neighbour struct {
	Doc     int // its place among the matcher's docs
	Session model.Session
	Path    string
	Edit    Pointer
	Request *Quote // what the edit was for, if that is known
}

// Neighbours returns the other sessions of doc's project that changed one of
// the files, which are relative to the repository, the latest first for each
// file. That is how a search gets from an error's words to a session that has
// none of them.
func Neighbours(ctx context.Context, m *index.Matcher, doc int, files []string) ([]Neighbour, error) {
	if len(files) > maxFiles {
		return nil, nil
	}
	var found []Neighbour
	for _, file := range files {
		spots, err := holding(ctx, m, terms.Keys(file), index.Changed)
		if err != nil {
			return nil, err
		}
		groups := bySession(m, slices.DeleteFunc(spots, func(s spot) bool {
			return s.Doc == doc || m.Docs[s.Doc].ProjectKey != m.Docs[doc].ProjectKey
		}))
		if len(groups) >= hubSessions {
			continue
		}
		for _, group := range groups {
			if slices.ContainsFunc(found, func(n Neighbour) bool { return n.Doc == group[0].Doc }) {
				continue
			}
			n, err := neighbourAt(ctx, m, group, file)
			if err != nil {
				return nil, err
			}
			if n != nil {
				found = append(found, *n)
			}
		}
	}
	return found, nil
}

// neighbourAt goes by the last of a session's spots that did change the file.
// It returns nil if none did.
func neighbourAt(ctx context.Context, m *index.Matcher, spots []spot, file string) (n *Neighbour, _ error) {
	const tried = 3
	session, err := m.Session(ctx, spots[0].Doc)
	if err != nil {
		return nil, err
	}
	err = visit(ctx, m, &session, spots[max(len(spots)-tried, 0):], index.Events, func(at spot, w *work.Session, st *work.Step) {
		if slices.Contains(w.Edited(st), file) {
			n = &Neighbour{Doc: at.Doc, Session: session, Path: file, Edit: st.Pointer(), Request: quoteRequest(w.RequestOf(st))}
		}
	})
	return n, err
}
