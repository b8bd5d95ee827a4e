// Package team shares sessions and handoffs through a PostgreSQL server.
//
// The server carries records, in the form of an export (package transfer), and
// is no second store: a pull imports them into the local index, where every
// command works on them. Its one query of substance finds the pages that hold a
// word (shortlist.go). Its roles and row-level security decide who sees what
// (schema/1.sql).
//
// What was pushed is known to the server alone, and each session is one
// transaction, so a push can be killed at any moment and has no state to repair.
// Whatever comes from the server is untrusted, except for the columns that the
// server itself enforces: a row's owner and its project.
package team

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/agent-history/agent-history/internal/base/fail"
)

const (
	// connectTimeout holds unless the URL or the environment names another.
	connectTimeout = 10 * time.Second
	// Patience is how long a search or a forget waits for the server before it
	// goes on without it.
	Patience = 3 * time.Second
	// FetchPatience is how long one session may take to arrive on demand.
	FetchPatience = 30 * time.Second

	// isGranted holds for the rows of granted projects. The policies say nearly
	// the same, but they let own rows through, and do not bind the administrator.
	isGranted = "project LIKE ANY ((SELECT agent_history.granted())::text[])"
)

// A Server is a connection, for one goroutine.
type Server struct {
	Address string // without the password
	Role    string

	conn   *pgx.Conn
	config *Config
}

// Connect connects to a server that has been set up.
func Connect(ctx context.Context, c *Config) (*Server, error) {
	s, err := dial(ctx, c)
	if err != nil {
		return nil, err
	}
	if err := s.check(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Init connects, and creates the tables or brings them to today's format.
func Init(ctx context.Context, c *Config) (_ *Server, created bool, _ error) {
	s, err := dial(ctx, c)
	if err != nil {
		return nil, false, err
	}
	db := &database{conn: s.conn}
	err = migrations().Run(ctx, s.Address, db)
	if code(err) == insufficientPrivilege {
		err = fail.New(fail.Refused, "%s is not set up for this release, and %s may not do that", s.Address, s.conn.Config().User).
			Try("have the database's owner run `agent-history team init` first")
	}
	if err == nil {
		err = s.check(ctx)
	}
	if err != nil {
		s.Close()
		return nil, false, err
	}
	return s, db.created, nil
}

// parse never passes on the parser's error, which may quote the password.
func parse(url string) (*pgx.ConnConfig, error) {
	cfg, err := pgx.ParseConfig(url)
	// An unescaped character can move the end of a password into what follows it.
	if err != nil || strings.Contains(cfg.Host+cfg.Database, "@") || strayAt(url) {
		return nil, fail.New(fail.Usage, "the server's URL, or a PG variable, is not valid").
			Try("write it as postgres://USER@HOST:5432/DATABASE; keep the password in ~/.pgpass, or percent-encode it")
	}
	if cfg.ConnectTimeout == 0 {
		cfg.ConnectTimeout = connectTimeout
	}
	if cfg.RuntimeParams["application_name"] == "" {
		cfg.RuntimeParams["application_name"] = "agent-history"
	}
	return cfg, nil
}

// strayAt reports whether the first "@" of a URL comes too late to end its user.
func strayAt(url string) bool {
	_, rest, isURL := strings.Cut(url, "://")
	user, _, found := strings.Cut(rest, "@")
	pastTheHost := strings.ContainsAny(user, "/?#") && !strings.Contains(user, "=")
	return isURL && found && pastTheHost
}

func address(cfg *pgx.ConnConfig) string {
	return fmt.Sprintf("%s@%s/%s", cfg.User, net.JoinHostPort(cfg.Host, strconv.Itoa(int(cfg.Port))), cfg.Database)
}

func dial(ctx context.Context, c *Config) (*Server, error) {
	cfg, err := parse(c.URL)
	if err != nil {
		return nil, err
	}
	// The PG variables may be meant for some other database today.
	c.Joined = cmp.Or(c.Joined, address(cfg))
	if c.Joined != address(cfg) {
		return nil, fail.New(fail.Refused, "the PG variables now lead to %s, and the team's server is %s", address(cfg), c.Joined).
			Try("set them as they were, or run `agent-history team init` with a whole URL")
	}
	conn, err := pgx.ConnectConfig(ctx, cfg)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return nil, fail.New(fail.Refused, "%s refused the connection: %s", address(cfg), refusal.Message).
			Try("check the URL, and the password in ~/.pgpass or PGPASSWORD")
	}
	if err != nil {
		return nil, fail.New(fail.Busy, "cannot reach %s: %w", address(cfg), cause(err)).Try("try again when the server is up")
	}
	return &Server{Address: address(cfg), conn: conn, config: c}, nil
}

// cause returns what an error comes down to. The driver tells of each attempt.
func cause(err error) error {
	if op, ok := errors.AsType[*net.OpError](err); ok && !op.Timeout() {
		return op.Err
	}
	if pgconn.Timeout(err) || errors.Is(err, context.DeadlineExceeded) {
		return errors.New("no answer in time")
	}
	return err
}

// PostgreSQL's codes for the errors that we explain.
const (
	insufficientPrivilege = "42501"
	undefinedTable        = "42P01"
)

func code(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}

func (s *Server) check(ctx context.Context) error {
	var version int
	err := s.conn.QueryRow(ctx, "SELECT session_user, version FROM agent_history.format").Scan(&s.Role, &version)
	switch {
	case code(err) == undefinedTable:
		return fail.New(fail.Refused, "%s is not set up", s.Address).Try("have the database's owner run `agent-history team init`")
	case err != nil:
		return s.explain(err)
	case version < migrations().Format():
		return fail.New(fail.Refused, "%s has format %d, of an earlier release", s.Address, version).
			Try("have the team's administrator run `agent-history team init` again")
	}
	return migrations().Check(s.Address, version)
}

// explain names the server in an error that came from it.
func (s *Server) explain(err error) error {
	if err == nil || fail.KindOf(err) != fail.Internal {
		return err
	}
	return fmt.Errorf("%s: %w", s.Address, cause(err))
}

// InTheClear reports whether the connection leaves this machine without TLS.
func (s *Server) InTheClear() bool {
	conn := s.conn.PgConn().Conn()
	_, encrypted := conn.(*tls.Conn)
	peer, overTCP := conn.RemoteAddr().(*net.TCPAddr)
	return !encrypted && overTCP && !peer.IP.IsLoopback()
}

// Close ends the connection.
func (s *Server) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = s.conn.Close(ctx) // all that matters was committed
}

// each scans each row of a query into dest, and then calls visit.
func (s *Server) each(ctx context.Context, query string, args, dest []any, visit func() error) error {
	rows, _ := s.conn.Query(ctx, query, args...) // the rows repeat the error
	_, err := pgx.ForEachRow(rows, dest, visit)
	return err
}

// collect returns the rows of a query, whose columns are T's fields in order.
func collect[T any](ctx context.Context, s *Server, query string, args ...any) ([]T, error) {
	rows, _ := s.conn.Query(ctx, query, args...) // the rows repeat the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[T])
}

// owner returns a row's owner as the local stores name it.
func (s *Server) owner(role string) string {
	if role == s.Role {
		return ""
	}
	return role
}
