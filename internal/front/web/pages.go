package web

import (
	"cmp"
	"html/template"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/graph"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/ops"
	"github.com/agent-history/agent-history/internal/render/report"
	"github.com/agent-history/agent-history/internal/render/transcript"
	"github.com/agent-history/agent-history/skills"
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

func (v *view) loadProjects() {
	if list := call(v, ops.ListProjects()); list != nil {
		v.Projects = *list
	}
}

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
		Found *app.Found
		List  *transcript.List
		More  int // how many to ask for next
	}
	if query := strings.TrimSpace(v.Query.Get("q")); query != "" {
		n := v.number("n", results)
		page.Found = call(v, ops.Search(), v.filtered("sources", "query", query, "kind", v.Query.Get("kind"), "max_results", strconv.Itoa(n))...)
		page.More, v.Title = 2*n, query
	} else {
		n := v.number("n", rows)
		page.List, page.More = call(v, ops.Sessions(), v.filtered("source", "limit", strconv.Itoa(n))...), 2*n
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
	v.Data = struct {
		Memory *ops.ProjectMemory
		Brief  *handoff.Brief
		List   *transcript.List
	}{
		call(v, ops.GetProjectMemory(), "project", project),
		call(v, ops.Brief(), "project", worktree),
		call(v, ops.Sessions(), "project", project, "limit", "12"),
	}
}

func loadReport(v *view) {
	v.loadProjects()
	args := func(top string) []string { return v.filtered("sources", "days_back", "0", "top", top) }
	analysis := call(v, ops.Analyze(), args("8")...)
	friction := call(v, ops.Friction(), args("8")...)
	tokens := call(v, ops.TokenReport(), args("3")...)
	if v.Problem != nil {
		return
	}
	analysis.Friction = friction.Patterns
	body, period, err := report.Page{Analysis: &analysis.Analysis, Tokens: &tokens.TokenReport}.Body(v.Format.Options, report.Links{
		Sessions: func(s report.Selection) string {
			return address("/", "since", s.Since.Format(time.RFC3339), "until", s.Until.Format(time.RFC3339), "project", v.Query.Get("project"), "source", cmp.Or(string(s.Source), v.Query.Get("source")))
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
	v.Data = call(v, ops.ListScorecards(), v.filtered("sources", "days_back", "0")...)
}

func loadScorecard(v *view) {
	v.Data = call(v, ops.Scorecard(), "session_id", v.request.PathValue("id"), "source", v.Query.Get("source"))
}

func loadSkills(v *view) {
	v.loadProjects()
	project := v.Query.Get("project")
	v.Data = struct {
		Suggested *skills.Suggestions
		Health    *skills.Report
	}{
		call(v, ops.SuggestSkills(), "project", project, "max_candidates", "0"),
		call(v, ops.SkillHealth(), "project", project),
	}
}

func loadDraft(v *view) {
	v.Data = call(v, ops.DraftSkill(), "candidate_id", v.request.PathValue("id"))
}

func loadGraph(v *view) {
	v.loadProjects()
	var page struct {
		Graph *graph.Result
		Blame *graph.Blamed
		Fixes *graph.Fixes
	}
	query, node, project := strings.TrimSpace(v.Query.Get("q")), v.Query.Get("node"), v.Query.Get("project")
	if query != "" {
		page.Graph = call(v, ops.Graph(), "query", query, "node", node, "project", project)
		switch node {
		case "path":
			page.Blame = call(v, ops.Blame(), "path", query, "project", project)
		case "error":
			page.Fixes = call(v, ops.Fix(), "error", query, "project", project)
		}
	}
	v.Data = page
}
