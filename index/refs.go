package index

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/work/task/ref"
	"github.com/agent-history/agent-history/model"
)

// A Referrer is a session with the branches, pull requests, plans and other sessions
// that its threads refer to. They are in the order in which they were first made, the
// main thread's first.
type Referrer struct {
	*model.Session
	Refs []ref.Ref
	// Files are the session's FilesEdited. If it came without, [RefReader.Sharing] adds them.
	Files []string
}

// A RefReader reads references. It has one [Referrer] for each session, which it reads once.
type RefReader struct {
	ix    *Index
	byRow map[int64]*Referrer
}

// RefReader returns a reader that has read nothing yet.
func (ix *Index) RefReader() *RefReader { return &RefReader{ix, map[int64]*Referrer{}} }

// Of returns each session with its references. One that the index lacks has none.
func (r *RefReader) Of(ctx context.Context, sessions []*model.Session) ([]*Referrer, error) {
	referrers, names := make([]*Referrer, len(sessions)), make([][3]string, len(sessions))
	for i, s := range sessions {
		referrers[i], names[i] = &Referrer{Session: s, Files: s.FilesEdited}, [3]string{s.ID, string(s.Source), s.Owner}
	}
	const named = "sessions s ON s.name = j.value ->> 0 AND s.source = j.value ->> 1 AND s.owner = j.value ->> 2"
	if err := r.read(ctx, r.ix.db, named, names, referrers); err != nil {
		return nil, fmt.Errorf("read what sessions refer to: %w", err)
	}
	return referrers, nil
}

// read gives each referrer the references of the session that an item j of list joins.
func (r *RefReader) read(ctx context.Context, q querier, session string, list any, referrers []*Referrer) error {
	items, err := json.Marshal(list)
	if err != nil {
		return err
	}
	var (
		i      int
		row    int64
		stored fields
	)
	return eachRow(ctx, q, `
		SELECT j.key, s.id, (
			SELECT coalesce(group_concat(concat_ws(char(31), topic, role, scope, message, count), char(31)), '') FROM refs WHERE thread = t.id)
		FROM json_each(?) j CROSS JOIN `+session+` CROSS JOIN threads t ON t.session = s.id
		ORDER BY j.key, t.subagent`,
		[]any{string(items)}, []any{&i, &row, &stored.rest}, func() error {
			r.byRow[row], referrers[i].Refs = referrers[i], appendRefs(referrers[i].Refs, stored)
			return nil
		})
}

// appendRefs appends the references of one thread, in order.
func appendRefs(refs []ref.Ref, f fields) []ref.Ref {
	const columns = 5
	earlier := len(refs)
	refs = slices.Grow(refs, (strings.Count(f.rest, string(separator))+1)/columns)
	for f.rest != "" {
		refs = append(refs, ref.Ref{Topic: ref.Topic(f.next()), Role: ref.Role(f.next()), Scope: f.next(), Message: f.int(), Count: f.int()})
	}
	slices.SortFunc(refs[earlier:], func(a, b ref.Ref) int {
		return cmp.Or(a.Message-b.Message, cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.Role, b.Role))
	})
	return refs
}

// A TopicQuery asks for one person's sessions that refer to a topic.
type TopicQuery struct {
	Topic    ref.Topic `json:"t"`
	Owner    string    `json:"o"`
	Project  string    `json:"p"` // its key
	Anywhere bool      `json:"a"` // in any project
}

// Sharing answers each query with at most limit sessions, or with none if only one refers
// to its topic.
func (r *RefReader) Sharing(ctx context.Context, queries []TopicQuery, limit int) ([][]*Referrer, error) {
	answers := make([][]*Referrer, len(queries))
	if len(queries) == 0 {
		return answers, nil
	}
	asked, err := json.Marshal(queries)
	if err != nil {
		return nil, err
	}
	err = r.ix.view(ctx, func(q querier) error {
		var (
			rows    = make([][]int64, len(queries))
			row     [2]int64 // a query's place, and a session that answers it
			lacking []int64
		)
		// Most topics have a single reference, which the last line finds out at less cost.
		err := eachRow(ctx, q, `
			SELECT j.key, found.id FROM json_each(?1) j CROSS JOIN sessions found ON found.id IN (
				SELECT DISTINCT s.id FROM refs r CROSS JOIN threads t ON t.id = r.thread CROSS JOIN sessions s ON s.id = t.session
					LEFT JOIN folders f ON f.path = s.folder
				WHERE r.topic = j.value ->> 't' AND s.owner = j.value ->> 'o' AND (j.value ->> 'a' OR coalesce(f.key, '') = j.value ->> 'p')
				LIMIT ?2)
			WHERE EXISTS (SELECT 1 FROM refs WHERE topic = j.value ->> 't' LIMIT 1 OFFSET 1)`,
			[]any{string(asked), limit}, []any{&row[0], &row[1]}, func() error {
				rows[row[0]] = append(rows[row[0]], row[1])
				return nil
			})
		if err != nil {
			return err
		}
		for i, sharing := range rows {
			for j := 0; j < len(sharing) && len(sharing) > 1; j++ {
				referrer := cmp.Or(r.byRow[sharing[j]], new(Referrer))
				if r.byRow[sharing[j]] = referrer; referrer.Files == nil {
					referrer.Files, lacking = []string{}, append(lacking, sharing[j])
				}
				answers[i] = append(answers[i], referrer)
			}
		}
		return r.fill(ctx, q, lacking)
	})
	if err != nil {
		return nil, fmt.Errorf("find the sessions that share a topic: %w", err)
	}
	return answers, nil
}

// fill reads what is not known yet of the sessions in some rows.
func (r *RefReader) fill(ctx context.Context, q querier, rows []int64) error {
	if len(rows) == 0 {
		return nil
	}
	list, err := json.Marshal(rows)
	if err != nil {
		return err
	}
	var (
		stored    sessionRow
		row       int64
		unknown   []int64
		referrers []*Referrer
	)
	query := "SELECT " + sessionColumns + ", s.id" + fromSessions + "s.id IN (SELECT value FROM json_each(?))"
	err = eachRow(ctx, q, query, []any{string(list)}, stored.dest(&row), func() error {
		referrer, s := r.byRow[row], stored.session()
		if referrer.Files = s.FilesEdited; referrer.Session == nil {
			referrer.Session, unknown, referrers = new(s), append(unknown, row), append(referrers, referrer)
		}
		return nil
	})
	if err != nil || len(unknown) == 0 {
		return err
	}
	return r.read(ctx, q, "sessions s ON s.id = j.value", unknown, referrers)
}

// NamedSessions returns the topics of the sessions that another one refers to.
func (ix *Index) NamedSessions(ctx context.Context) ([]ref.Topic, error) {
	topics, err := column[ref.Topic](ctx, ix.db, "SELECT DISTINCT topic FROM refs WHERE topic > ?1 AND topic < ?1"+afterPrefix+" AND role != ?2",
		string(ref.Session.Topic("")), string(ref.Is))
	if err != nil {
		return nil, fmt.Errorf("list the sessions that others refer to: %w", err)
	}
	return topics, nil
}

// Branches returns, in order, the branches that the sessions which match ended or worked on.
func (ix *Index) Branches(ctx context.Context, f Filter) ([]string, error) {
	where, args := f.where()
	prefix := string(ref.Branch.Topic(""))
	branches, err := column[string](ctx, ix.db, `
		SELECT s.branch FROM sessions s LEFT JOIN folders f ON f.path = s.folder WHERE s.branch != '' AND `+where+`
		UNION
		SELECT substr(r.topic, length(?) + 1) FROM refs r CROSS JOIN threads t ON t.id = r.thread CROSS JOIN sessions s ON s.id = t.session
			LEFT JOIN folders f ON f.path = s.folder
		WHERE r.topic > ? AND r.topic < ?`+afterPrefix+" AND r.role = ? AND "+where,
		slices.Concat(args, []any{prefix, prefix, prefix, string(ref.WorksOn)}, args)...)
	if err != nil {
		return nil, fmt.Errorf("list branches: %w", err)
	}
	return branches, nil
}

// setRefs replaces a thread's references. That to its own session is the main thread's.
func (w *writer) setRefs(ctx context.Context, thread int64, g *growth) {
	if !g.fresh {
		w.exec(ctx, "DELETE FROM refs WHERE thread = ?", thread)
	}
	if g.id.Subagent == "" {
		w.addRef(ctx, thread, ref.ToSession(g.id.Session, ref.Is))
	}
	for _, r := range g.refs {
		w.addRef(ctx, thread, r)
	}
}

func (w *writer) addRef(ctx context.Context, thread int64, r ref.Ref) {
	w.exec(ctx, "INSERT OR REPLACE INTO refs (thread, topic, role, scope, message, count) VALUES (?, ?, ?, ?, ?, ?)",
		thread, string(r.Topic), string(r.Role), r.Scope, r.Message, r.Count)
}
