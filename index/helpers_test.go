package index_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/model"
)

// A machine is a home folder with histories, and an index of it.
type machine struct {
	*index.Index
	t    *testing.T
	home string
}

func newMachine(t *testing.T) *machine { t.Helper(); return indexOf(t, t.TempDir()) }

// indexOf returns a new, empty index for a home.
func indexOf(t *testing.T, home string) *machine {
	t.Helper()
	ix, err := index.Open(t.Context(), filepath.Join(t.TempDir(), "data", "index.db"))
	check(t, err)
	t.Cleanup(func() { check(t, ix.Close()) })
	return &machine{ix, t, home}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// adapters returns those of the agents for which fixtures can be written.
func (m *machine) adapters() []adapters.Adapter {
	all, err := agent.Adapters(config.Env{Home: m.home, OS: "linux"}, nil)
	check(m.t, err)
	return slices.DeleteFunc(all, func(a adapters.Adapter) bool { return !slices.Contains(fixtures.Sources(), a.Source()) })
}

func (m *machine) tell(source model.Source, script string) []fixtures.Session {
	m.t.Helper()
	sessions, err := fixtures.Write(m.home, source, script, fixtures.Now())
	check(m.t, err)
	return sessions
}

func story(t *testing.T, name string) string {
	t.Helper()
	script, err := fixtures.Script(name)
	check(t, err)
	return script
}

func (m *machine) refresh(change ...func(*index.RefreshOptions)) index.Report {
	m.t.Helper()
	opts := index.RefreshOptions{Adapters: m.adapters()}
	for _, c := range change {
		c(&opts)
	}
	report, err := m.Refresh(m.t.Context(), opts)
	check(m.t, err)
	return report
}

func (m *machine) sessions() []model.Session {
	m.t.Helper()
	sessions, err := m.Sessions(m.t.Context(), index.Filter{})
	check(m.t, err)
	return sessions
}

func (m *machine) session(id string) model.Session {
	m.t.Helper()
	s, err := m.Session(m.t.Context(), id)
	check(m.t, err)
	return s
}

// where lists the places that hold a term, as "session/subagent [mN] role" for
// passages and "session/subagent bulk" for blocks.
func (m *machine) where(term string) []string {
	m.t.Helper()
	ctx := m.t.Context()
	var places []string
	check(m.t, m.Match(ctx, index.Filter{}, func(matcher *index.Matcher) error {
		name := func(s *index.Strand) string {
			return strings.TrimSuffix(matcher.Docs[s.Doc].ID+"/"+s.Subagent, "/")
		}
		uses, err := matcher.Uses(ctx, term)
		check(m.t, err)
		for _, u := range uses {
			places = append(places, fmt.Sprintf("%s [m%d] %d %v", name(u.Strand), u.N, u.Role, u.Places))
		}
		bulks, err := matcher.Bulks(ctx, term)
		for _, b := range bulks {
			places = append(places, name(b.Strand)+" bulk")
		}
		return err
	}))
	slices.Sort(places)
	return places
}

// contents is all that an index can tell.
type contents struct {
	Transcripts []*model.Transcript
	Terms       map[string][]string
	Skipped     []string
}

func (m *machine) contents() contents {
	m.t.Helper()
	ctx := m.t.Context()
	c := contents{Terms: make(map[string][]string)}
	for _, s := range m.sessions() {
		transcript, err := m.Transcript(ctx, s, index.Everything)
		check(m.t, err)
		c.Transcripts = append(c.Transcripts, transcript)
	}
	for _, source := range fixtures.Sources() {
		status, err := m.Status(ctx, source)
		check(m.t, err)
		c.Skipped = append(c.Skipped, status.Skipped...)
	}
	db, err := sql.Open("sqlite3", m.Path())
	check(m.t, err)
	defer db.Close()
	db.SetMaxOpenConns(1)
	_, err = db.ExecContext(ctx, "CREATE VIRTUAL TABLE temp.bulk_terms USING fts5vocab (main, bulk, row)")
	check(m.t, err)
	var all string
	check(m.t, db.QueryRowContext(ctx, "SELECT coalesce(group_concat(term, ' '), '') FROM (SELECT term FROM prose_terms UNION SELECT term FROM bulk_terms)").Scan(&all))
	for term := range strings.FieldsSeq(all) {
		if places := m.where(term); len(places) > 0 {
			c.Terms[term] = places
		}
	}
	return c
}
