package index

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/work/task/ref"
	"github.com/agent-history/agent-history/model"
)

// A Filter picks sessions. Its zero value picks all.
type Filter struct {
	Sources  []model.Source
	Projects []string // keys, see [Index.ProjectAt] and [Index.FindProject]
	// A session matches if it was active at or after Since, and before Until.
	Since, Until time.Time
	Own          bool      // leave out other people's sessions
	Owner        string    // only this teammate's
	Machine      string    // only the copies from this machine
	AtMachine    bool      // Machine is this one, so what was read here matches too
	Local        bool      // leave out all copies
	Branches     []string  // only those that ended or worked on one of these
	Topic        ref.Topic // only those that refer to it
	IDs          []string  // if not nil, only these
	Limit        int       // 0 for no limit
	// NoFiles lets [Index.Versions] leave FilesEdited nil. They are most of what is stored of a session.
	NoFiles bool
}

// isSession picks a session s by its id, source and owner. Without the owner,
// one person could pass a session off as another's.
// A unary "+" keeps SQLite's planner from looking at a parameter's value. Without
// it, the statement would be compiled again for each new value.
const isSession = "s.name = +?1 AND s.source = +?2 AND s.owner = +?3"

// where returns f as a condition on sessions s and their folders f.
func (f *Filter) where() (string, []any) {
	conditions, args := []string{"1"}, []any{}
	add := func(condition string, values ...any) {
		conditions, args = append(conditions, condition), append(args, values...)
	}
	if len(f.Sources) > 0 {
		add("s.source IN "+placeholders(len(f.Sources)), anys(f.Sources)...)
	}
	if len(f.Projects) > 0 {
		add("f.key IN "+placeholders(len(f.Projects)), anys(f.Projects)...)
	}
	if !f.Since.IsZero() {
		add("s.ended >= ?", millis(f.Since))
	}
	if !f.Until.IsZero() {
		add("s.started < ?", millis(f.Until))
	}
	if f.Own {
		add("s.owner = ''")
	}
	if f.Owner != "" {
		add("s.owner = ?", f.Owner)
	}
	if f.Machine != "" {
		add("(s.machine = ? OR ? AND s.machine = '')", f.Machine, f.AtMachine)
	}
	if f.Local {
		add("s.machine = ''")
	}
	const referring = "s.id IN (SELECT t.session FROM refs r CROSS JOIN threads t ON t.id = r.thread WHERE "
	if len(f.Branches) > 0 {
		args, list := anys(f.Branches), placeholders(len(f.Branches))
		for _, branch := range f.Branches {
			args = append(args, string(ref.Branch.Topic(branch)))
		}
		add("(s.branch IN "+list+" OR "+referring+"r.topic IN "+list+" AND r.role = ?))", append(args, string(ref.WorksOn))...)
	}
	if f.Topic != "" {
		add(referring+"r.topic = ?)", string(f.Topic))
	}
	if f.IDs != nil {
		add("s.name IN "+placeholders(len(f.IDs)+1), append(anys(f.IDs), "")...)
	}
	return strings.Join(conditions, " AND "), args
}

func placeholders(n int) string { return "(?" + strings.Repeat(", ?", n-1) + ")" }

func anys[T any](list []T) []any {
	values := make([]any, len(list))
	for i, v := range list {
		values[i] = v
	}
	return values
}

// Sessions returns the sessions that match, the most recently active first.
func (ix *Index) Sessions(ctx context.Context, f Filter) ([]model.Session, error) {
	where, args := f.where()
	return findSessions(ctx, ix.db, where, f.Limit, args...)
}

// Session returns the session with this id, or the only one whose id starts so.
// Where that is ambiguous, the user's own come first, and then the preferred
// sources. "ID@OWNER" names a teammate's.
func (ix *Index) Session(ctx context.Context, id string, preferred ...model.Source) (model.Session, error) {
	if id == "" {
		return model.Session{}, fail.New(fail.Usage, "the session id is empty").Try("list the ids with: agent-history sessions")
	}
	const starts = "s.name >= ?1 AND s.name < ?1" + afterPrefix
	found, err := findSessions(ctx, ix.db, starts, 0, id)
	if start, owner, ok := strings.Cut(id, "@"); ok && err == nil && len(found) == 0 {
		found, err = findSessions(ctx, ix.db, starts+" AND s.owner = ?2", 0, start, owner)
	}
	if err == nil && len(found) == 0 { // in another letter case, which no index helps with
		found, err = findSessions(ctx, ix.db, "lower(substr(s.name, 1, length(?1))) = lower(?1)", 0, id)
	}
	if err != nil {
		return model.Session{}, err
	}
	return Choose(found, id, preferred...)
}

// Choose returns the one that id means, among the sessions whose ids start so.
// It is how [Index.Session] chooses.
func Choose(found []model.Session, id string, preferred ...model.Source) (model.Session, error) {
	found = narrow(found, func(s model.Session) bool { return s.Owner == "" })
	if !slices.ContainsFunc(found, func(s model.Session) bool { return s.Owner != found[0].Owner }) {
		found = narrow(found, func(s model.Session) bool { return s.ID == id || s.ID+"@"+s.Owner == id })
	}
	found = narrow(found, func(s model.Session) bool { return slices.Contains(preferred, s.Source) })
	switch len(found) {
	case 0:
		return model.Session{}, fail.New(fail.NotFound, "no session has an id that starts with %q", id).
			Try("list the ids with: agent-history sessions")
	case 1:
		return found[0], nil
	}
	const shown = 5
	var ids []string
	for _, s := range found[:min(len(found), shown)] {
		ids = append(ids, fmt.Sprintf("%s (%s)", strings.TrimSuffix(s.ID+"@"+s.Owner, "@"), s.Source))
	}
	return model.Session{}, fail.New(fail.Ambiguous, "%q matches %d sessions", id, len(found)).
		Try("use one of: %s", strings.Join(ids, ", "))
}

// narrow keeps the sessions that meet a condition, if any do.
func narrow(sessions []model.Session, meets func(model.Session) bool) []model.Session {
	if !slices.ContainsFunc(sessions, meets) {
		return sessions
	}
	return slices.DeleteFunc(sessions, func(s model.Session) bool { return !meets(s) })
}

// byRecency puts the newest session first. SQLite would sort a long list in temporary files.
func byRecency(a, b *model.Session) int {
	if order := b.Ended.Compare(a.Ended); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Owner, b.Owner))
}

func findSessions(ctx context.Context, q querier, where string, limit int, args ...any) ([]model.Session, error) {
	if limit > 0 {
		where += fmt.Sprint(" ORDER BY s.ended DESC, s.name, s.source, s.owner LIMIT ", limit)
	}
	var r sessionRow
	sessions := []model.Session{}
	err := eachRow(ctx, q, "SELECT "+sessionColumns+fromSessions+where, args, r.dest(), func() error {
		if len(sessions) == cap(sessions) {
			sessions = slices.Grow(sessions, len(sessions)) // append would copy a long list five times over
		}
		sessions = append(sessions, r.session())
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("list sessions: %w", err)
	}
	slices.SortFunc(sessions, func(a, b model.Session) int { return byRecency(&a, &b) })
	return sessions, nil
}

const (
	fromSessions   = " FROM sessions s LEFT JOIN folders f ON f.path = s.folder WHERE "
	sessionColumns = `s.name, s.source, coalesce(f.name, ''), coalesce(f.key, ''), coalesce(f.root, ''), s.cwd, s.branch,
		s.title, s.model, s.started, s.ended, s.archived, s.owner, s.machine,
		s.events, s.prompts, s.tool_calls, s.compactions, s.subagents,
		s.input, s.output, s.cache_read, s.cache_write, s.files`
)

// A sessionRow receives sessionColumns.
type sessionRow struct {
	model.Session
	started, ended int64
	files          string
}

func (r *sessionRow) dest(more ...any) []any {
	return append([]any{
		&r.ID, (*string)(&r.Source), &r.Project, &r.ProjectKey, &r.Root, &r.CWD, &r.Branch,
		&r.Title, &r.Model, &r.started, &r.ended, &r.Archived, &r.Owner, &r.Machine,
		&r.Events, &r.Prompts, &r.ToolCalls, &r.Compactions, &r.Subagents,
		&r.Tokens.Input, &r.Tokens.Output, &r.Tokens.CacheRead, &r.Tokens.CacheWrite, &r.files,
	}, more...)
}

func (r *sessionRow) session() model.Session {
	r.Started, r.Ended, r.FilesEdited = fromMillis(r.started), fromMillis(r.ended), splitFiles(r.files)
	return r.Session
}

// splitFiles never returns nil.
func splitFiles(files string) []string {
	if files == "" {
		return []string{}
	}
	return strings.Split(files, "\n")
}
