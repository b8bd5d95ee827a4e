package work

import (
	"context"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

// Reading one text decodes whole blocks. A caller that has asked for singleReads of
// them is going through the session, and gets its next ones windowSize events at a time.
const singleReads, windowSize = 8, 256

// A textReader reads the texts of a session's steps from the index.
type textReader struct {
	ix      *index.Index
	session *model.Session
	reads   int
	windows map[index.Parts]window // the last that was read of each
}

type window struct {
	page   index.Page
	events *model.Thread
}

func (r *textReader) load(ctx context.Context, st *Step) error {
	parts := index.Prose
	if st.Call != nil {
		parts = index.Outputs
	}
	page := index.Page{Subagent: st.Subagent, From: st.N, Count: 1}
	if r.reads++; r.reads > singleReads {
		page.From, page.Count = st.N-st.N%windowSize, windowSize
	}
	if r.windows[parts].page != page {
		events, _, err := r.ix.Page(ctx, *r.session, page, parts)
		if err != nil {
			return err
		}
		r.windows[parts] = window{page, events}
	}
	if e := r.windows[parts].events.Event(st.N); e != nil {
		st.Text = strings.Clone(e.Text) // or it would keep its whole block in memory
	}
	return nil
}
