package index_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/mattn/go-sqlite3"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

// A statementLog is a connector that counts how often each statement runs.
type statementLog struct {
	path string

	mu   sync.Mutex
	runs map[string]int
	args map[string][]driver.Value // of the last run
}

func (*statementLog) Driver() driver.Driver { return new(sqlite3.SQLiteDriver) }

func (l *statementLog) Connect(context.Context) (driver.Conn, error) {
	conn, err := l.Driver().Open(l.path)
	return loggedConn{conn, l}, err
}

func (l *statementLog) add(query string, args []driver.Value) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.runs[query]++
	l.args[query] = args
}

type loggedConn struct {
	driver.Conn
	log *statementLog
}

func (c loggedConn) Prepare(query string) (driver.Stmt, error) {
	stmt, err := c.Conn.Prepare(query)
	if err != nil {
		return nil, err
	}
	return loggedStmt{stmt, stmt.(*sqlite3.SQLiteStmt), query, c.log}, nil
}

type loggedStmt struct {
	driver.Stmt
	sqlite *sqlite3.SQLiteStmt
	query  string
	log    *statementLog
}

func (s loggedStmt) Exec(args []driver.Value) (driver.Result, error) {
	s.log.add(s.query, args)
	return s.sqlite.Exec(args)
}

func (s loggedStmt) Query(args []driver.Value) (driver.Rows, error) {
	s.log.add(s.query, args)
	return s.sqlite.Query(args)
}

// A statement that runs for each session and walks through a table makes the work
// quadratic in the number of sessions.
func TestStatementsThatRunForEachSessionScanNoTable(t *testing.T) {
	const sessions = 60 // more than a refresh repeats anything else
	m := newMachine(t)
	log := &statementLog{path: m.Path(), runs: make(map[string]int), args: make(map[string][]driver.Value)}
	db := sql.OpenDB(log)
	check(t, m.UseDB(db))
	for _, steps := range []string{"user One.\nrun ls\n  a.go", "user One.\nrun ls\n  a.go\nuser Two.", "user One."} {
		for i := range sessions {
			m.tell(model.Claude, fmt.Sprintf("session s%d\ncwd /src/p%[1]d\n%s", i, steps))
		}
		m.refresh()
	}
	for _, s := range m.sessions() {
		m.transcript(s.ID)
		_, _, err := m.Page(t.Context(), s, index.Page{Count: 1}, index.Events)
		check(t, err)
	}
	check(t, m.Forget(t.Context(), m.sessions()))

	// An agent's name narrows nothing. A virtual table does its own looking up.
	walks := regexp.MustCompile(`^SCAN \w+($| USING)|\(source=\?\)$|AUTOMATIC`)
	hot := make(map[string][]any)
	for query, runs := range log.runs {
		if runs >= sessions && !strings.HasPrefix(query, "PRAGMA") {
			hot[query] = nil
			for _, arg := range log.args[query] {
				hot[query] = append(hot[query], arg)
			}
		}
	}
	if len(hot) < 20 {
		t.Fatalf("only %d statements were seen to run for each session", len(hot))
	}
	for query, args := range hot {
		for _, step := range plan(t, db, query, args) {
			if walks.MatchString(step) {
				t.Errorf("%s in:\n%s", step, query)
			}
		}
	}
}

func plan(t *testing.T, db *sql.DB, query string, args []any) (steps []string) {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), "EXPLAIN QUERY PLAN "+query, args...)
	check(t, err)
	defer rows.Close()
	for rows.Next() {
		var step string
		check(t, rows.Scan(new(int), new(int), new(int), &step))
		steps = append(steps, step)
	}
	check(t, rows.Err())
	return steps
}
