package web

import (
	"cmp"
	"html/template"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/ops"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/render/report"
)

// number reads a count from the query.
func (v *view) number(name string, otherwise int) int {
	if n, err := strconv.ParseUint(v.Query.Get(name), 10, 30); err == nil {
		return int(n)
	}
	return otherwise
}

// Running reports whether a session that was last active at t is likely still at work.
func (v *view) Running(t time.Time) bool { return v.Format.Now.Sub(t).Abs() < 2*time.Minute }

func (v *view) loadProjects() { v.Projects, _ = v.call("list_projects").(ops.Projects) }

// Label names a project, by its key too where another has the same name.
func (v *view) Label(p index.Project) string {
	if slices.ContainsFunc(v.Projects.Projects, func(other index.Project) bool { return other.Name == p.Name && other.Key != p.Key }) {
		return p.Name + " · " + v.Format.Path(p.Key)
	}
	return p.Name
}

// filtered adds the filters of the page's form to some arguments.
func (v *view) filtered(sourcesArg string, args ...string) []string {
	q := v.Query
	return append(args, "project", q.Get("project"), sourcesArg, q.Get("source"), "since", q.Get("since"), "until", q.Get("until"))
}

func loadHome(v *view) {
	const results, rows = 10, 60
	v.loadProjects()
	var page struct {
		Found, List op.Result
		More        int // how many to ask for next
	}
	if query := strings.TrimSpace(v.Query.Get("q")); query != "" {
		n := v.number("n", results)
		page.Found = v.call("search_history", v.filtered("sources", "query", query, "kind", v.Query.Get("kind"), "max_results", strconv.Itoa(n))...)
		page.More, v.Title = 2*n, query
	} else {
		n := v.number("n", rows)
		page.List, page.More = v.call("list_sessions", v.filtered("source", "limit", strconv.Itoa(n))...), 2*n
	}
	v.Data = page
}

func loadProject(v *view) {
	project := v.Query.Get("project")
	worktree := project // a brief prefers the work of one worktree: here, that of the newest session
	v.loadProjects()
	for _, p := range v.Projects.Projects {
		if p.Key == project && !p.Elsewhere {
			worktree = cmp.Or(p.Root, project)
		}
	}
	v.Data = struct{ Memory, Brief, List op.Result }{
		v.call("get_project_memory", "project", project),
		v.call("handoff_brief", "project", worktree),
		v.call("list_sessions", "project", project, "limit", "12"),
	}
}

func loadReport(v *view) {
	v.loadProjects()
	args := func(top string) []string { return v.filtered("sources", "days_back", "0", "top", top) }
	analysis, _ := v.call("analyze_sessions", args("8")...).(report.Analysis)
	friction, _ := v.call("find_friction_patterns", args("8")...).(report.Friction)
	tokens, _ := v.call("token_report", args("3")...).(report.Tokens)
	if v.Problem != nil {
		return
	}
	analysis.Friction = friction.Patterns
	body, period, err := report.Page{Analysis: &analysis.Analysis, Tokens: &tokens.TokenReport}.Body(v.Format.Options, report.Links{
		Sessions: func(s report.Selection) string {
			return address("/", "since", s.Since, "until", s.Until, "project", v.Query.Get("project"), "source", cmp.Or(string(s.Source), v.Query.Get("source")))
		},
		Evidence: func(e analytics.Evidence) string {
			if len(e.Messages) == 0 {
				return sessionLink(e.SessionID, e.Source)
			}
			return messageLink(e.SessionID, e.Source, e.Subagent, e.Messages[0])
		},
	})
	v.fail(err)
	v.Data = struct {
		Body   template.HTML
		Period string
	}{body, period}
}

func loadScores(v *view) {
	v.loadProjects()
	v.Data = v.call("list_scorecards", v.filtered("sources", "days_back", "0")...)
}

func loadScorecard(v *view) {
	v.Data = v.call("get_session_scorecard", "session_id", v.request.PathValue("id"), "source", v.Query.Get("source"))
}

func loadSkills(v *view) {
	v.loadProjects()
	project := v.Query.Get("project")
	v.Data = struct{ Suggested, Health op.Result }{
		v.call("suggest_skills", "project", project, "max_candidates", "0"),
		v.call("skill_health", "project", project),
	}
}

func loadDraft(v *view) { v.Data = v.call("draft_skill", "candidate_id", v.request.PathValue("id")) }

func loadGraph(v *view) {
	v.loadProjects()
	var page struct{ Graph, Blame, Fixes op.Result }
	query, node := strings.TrimSpace(v.Query.Get("q")), v.Query.Get("node")
	if scope := []string{"project", v.Query.Get("project")}; query != "" {
		ask := func(operation string, args ...string) op.Result {
			return v.call(operation, slices.Concat(scope, args)...)
		}
		page.Graph = ask("search_graph", "query", query, "node", node)
		switch node {
		case "path":
			page.Blame = ask("blame_file", "path", query)
		case "error":
			page.Fixes = ask("find_fix", "error", query)
		}
	}
	v.Data = page
}
