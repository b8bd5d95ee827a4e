package team

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
)

// A Project is one that the user can see on the server.
type Project struct {
	Key      string    `json:"project_key"`
	Sessions int       `json:"sessions"`
	Own      int       `json:"own_sessions"`
	Handoffs int       `json:"handoffs"`
	Members  int       `json:"members"` // who have pushed to it
	Active   time.Time `json:"active,omitzero"`
}

// Keys returns the keys of the projects that hold anything that the user can see.
func (s *Server) Keys(ctx context.Context) (keys []string, _ error) {
	err := s.conn.QueryRow(ctx, `
		SELECT array_agg(project)
		FROM (SELECT project FROM agent_history.sessions UNION SELECT project FROM agent_history.handoffs) keys`).Scan(&keys)
	return keys, s.explain(err)
}

func (s *Server) projects(ctx context.Context) ([]Project, error) {
	projects, err := collect[Project](ctx, s, `
		SELECT project, count(*) FILTER (WHERE session), count(*) FILTER (WHERE session AND owner = session_user),
			count(*) FILTER (WHERE NOT session), count(DISTINCT owner), max(active)
		FROM (SELECT project, owner, true AS session, ended AS active FROM agent_history.sessions
			UNION ALL SELECT project, owner, false, pushed FROM agent_history.handoffs) records
		WHERE owner = session_user OR `+isGranted+` GROUP BY project ORDER BY project`)
	return projects, s.explain(err)
}

// Named returns the keys that a key or a name stands for.
func Named(keys []string, name string) []string {
	if slices.Contains(keys, name) {
		return []string{name}
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(keys))), func(key string) bool {
		return !strings.EqualFold(project.NameOf(key), name) && (strings.HasPrefix(name, "/") || !strings.HasSuffix(key, "/"+name))
	})
}

// GrantKey returns the key or pattern that an administrator means, who may have
// pasted a repository's address. What can match no project is refused.
func GrantKey(arg string) (string, error) {
	host, _, hasColon := strings.Cut(arg, ":")
	address := arg
	switch {
	case strings.Contains(arg, "://"), hasColon && strings.Contains(host, "@"):
	case hasColon: // MACHINE:PATH
		return arg, nil
	case strings.IndexAny(arg, "./~") == 0, !strings.ContainsAny(arg, "/*"):
		return "", fail.New(fail.Usage, "%q is not a project's key", arg).
			Try("give a key such as github.com/acme/shop; `agent-history team status` lists those on the server")
	default:
		address = "https://" + arg
	}
	return cmp.Or(project.Remote(address), arg), nil
}

// Grant lets a role read the projects that a key or pattern covers, and push to them.
func (s *Server) Grant(ctx context.Context, role, key string) error {
	var exists bool
	err := s.conn.QueryRow(ctx, `
		WITH role AS (SELECT rolname FROM pg_roles WHERE rolname = $2),
			added AS (INSERT INTO agent_history.grants SELECT $1, rolname FROM role ON CONFLICT DO NOTHING)
		SELECT EXISTS (SELECT FROM role)`, key, role).Scan(&exists)
	if err == nil && !exists {
		return fail.New(fail.NotFound, "%s has no role %q", s.Address, role).Try("create it first, with CREATE ROLE")
	}
	return s.explainGrant(err)
}

// Revoke undoes a Grant of the same role and key.
func (s *Server) Revoke(ctx context.Context, role, key string) error {
	done, err := s.conn.Exec(ctx, "DELETE FROM agent_history.grants WHERE project = $1 AND member = $2", key, role)
	if err == nil && done.RowsAffected() == 0 {
		return fail.New(fail.NotFound, "%s has no grant of %q", role, key).Try("`agent-history team status` lists the grants")
	}
	return s.explainGrant(err)
}

func (s *Server) explainGrant(err error) error {
	if code(err) == insufficientPrivilege {
		return fail.New(fail.Refused, "%s may not change the grants", s.Role).Try("ask the role that ran `agent-history team init` first")
	}
	return s.explain(err)
}

// A Grant is a row of the grants table.
type Grant struct {
	Role    string `json:"role"`
	Project string `json:"project"`
}

// grants returns all grants to the administrator, and none to anyone else.
func (s *Server) grants(ctx context.Context) ([]Grant, error) {
	grants, err := collect[Grant](ctx, s, "SELECT member, project FROM agent_history.grants ORDER BY 1, 2")
	if code(err) == insufficientPrivilege {
		return nil, nil
	}
	return grants, s.explain(err)
}
