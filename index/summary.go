package index

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/model"
)

// sumUpSessions brings the rows of the touched sessions in line with their
// threads.
func (w *writer) sumUpSessions(ctx context.Context) {
	for _, id := range slices.Sorted(maps.Keys(w.touched)) {
		s := w.sumUp(ctx, id)
		w.fileIfNew(ctx, id, s.CWD)
		w.exec(ctx, `
			UPDATE sessions SET revision = random(), cwd = ?, branch = ?, title = ?, model = ?, started = ?, ended = ?, archived = ?,
				events = ?, prompts = ?, tool_calls = ?, compactions = ?, subagents = ?,
				input = ?, output = ?, cache_read = ?, cache_write = ?, files = ?
			WHERE id = ?`,
			s.CWD, s.Branch, s.Title, s.Model, millis(s.Started), millis(s.Ended), s.Archived,
			s.Events, s.Prompts, s.ToolCalls, s.Compactions, s.Subagents,
			s.Tokens.Input, s.Tokens.Output, s.Tokens.CacheRead, s.Tokens.CacheWrite, strings.Join(s.FilesEdited, "\n"), id)
	}
	clear(w.touched)
}

func (w *writer) sumUp(ctx context.Context, session int64) model.Session {
	var (
		sum      summary
		subagent string
		stored   []byte
		gone     bool
	)
	w.check(eachRow(ctx, w.conn, `
		SELECT t.subagent, coalesce(y.own, y.whole), coalesce(u.gone, 0)
		FROM threads t JOIN tallies y ON y.thread = t.id LEFT JOIN units u ON u.id = t.unit
		WHERE t.session = ? ORDER BY t.subagent`,
		[]any{session}, []any{&subagent, &stored, &gone}, func() error {
			var t tally
			if err := json.Unmarshal(stored, &t); err != nil {
				return errCorrupt
			}
			if sum.threads == 0 {
				sum.Archived = gone
			}
			sum.add(subagent == "", &t)
			return nil
		}))
	return sum.session()
}

// Summarize returns the session that threads make up, as the index would list
// it, less its project. The main thread comes first.
func Summarize(source model.Source, threads []*model.Thread) model.Session {
	var sum summary
	for _, t := range threads {
		own := ownTally(t)
		sum.add(t.Subagent == "", &own)
		sum.ID, sum.Source = t.Session, source
	}
	return sum.session()
}

// A summary adds up the tallies of a session's threads, the main one first.
type summary struct {
	model.Session
	span    tally // only its times
	threads int
}

func (s *summary) add(main bool, t *tally) {
	s.threads++
	if main {
		s.Events, s.Prompts, s.Compactions = t.Events, t.Prompts, t.Compactions
	} else {
		s.Subagents++
	}
	s.CWD, s.Branch, s.Model = cmp.Or(s.CWD, t.Info.CWD), cmp.Or(s.Branch, t.Info.Branch), cmp.Or(s.Model, t.Info.Model)
	s.Title = cmp.Or(s.Title, t.Or(t.Info.Title))
	s.ToolCalls += t.Calls
	s.Tokens = s.Tokens.Add(t.Tokens)
	s.FilesEdited = append(s.FilesEdited, t.Files...)
	s.span.at(t.Started)
	s.span.at(t.Ended)
}

func (s *summary) session() model.Session {
	slices.Sort(s.FilesEdited)
	s.FilesEdited = append([]string{}, slices.Compact(s.FilesEdited)...)
	s.Started, s.Ended = fromMillis(s.span.Started), fromMillis(s.span.Ended)
	return s.Session
}
