package web

import (
	"strconv"

	"github.com/agent-history/agent-history/internal/ops"
	"github.com/agent-history/agent-history/skills"
)

type skillsPage struct {
	Suggested *skills.Suggestions
	More      string
	Health    *skills.Report
}

func loadSkills(v *view) {
	const candidates = 30
	v.loadForm()
	project, n := v.Query.Get("project"), v.number("n", candidates)
	v.Data = skillsPage{
		call(v, ops.SuggestSkills(), "project", project, "max_candidates", strconv.Itoa(n)),
		v.With("n", strconv.Itoa(n+candidates)),
		call(v, ops.SkillHealth(), "project", project),
	}
}

func loadDraft(v *view) {
	v.Data = call(v, ops.DraftSkill(), "candidate_id", v.Subject())
}
