package skills

import (
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/model"
)

// studied bounds the sessions that are read again for a draft. They are the
// newest, since commands change.
const studied = 20

// A Draft is the SKILL.md for a candidate.
type Draft struct {
	Candidate Candidate `json:"candidate"`
	Text      string    `json:"skill_md"`
}

// Draft writes the skill for the candidate with this id or name. The start of an
// id will do. The text holds no secrets and no home folders.
func (l Library) Draft(ctx context.Context, id string, scope Scope) (Draft, error) {
	all, err := l.Suggest(ctx, Query{Scope: scope})
	if err != nil {
		return Draft{}, err
	}
	c, err := find(all.Candidates, strings.ToLower(strings.TrimSpace(id)))
	if err != nil {
		return Draft{}, err
	}
	records, err := l.study(ctx, c)
	if err != nil {
		return Draft{}, err
	}
	d := drafter{Candidate: c, records: records}
	return Draft{Candidate: c, Text: d.write()}, nil
}

func find(candidates []Candidate, id string) (Candidate, error) {
	for _, matches := range []func(Candidate) bool{
		func(c Candidate) bool { return c.ID == id || c.Name == id },
		func(c Candidate) bool {
			return id != "" && strings.HasPrefix(c.ID, "wf-"+strings.TrimPrefix(id, "wf-"))
		},
		func(c Candidate) bool { return slices.Contains(c.task.ids(), id) }, // it has been merged or has changed since
	} {
		found := slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return !matches(c) })
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return Candidate{}, fail.New(fail.Ambiguous, "%q matches %d candidates", id, len(found)).
				Try("use one such as %s or %s", found[0].ID, found[1].ID)
		}
	}
	return Candidate{}, fail.New(fail.NotFound, "no candidate has the id or name %q", id).
		Try("`agent-history skills suggest` and the tool suggest_skills list them")
}

// A record is a run with its events.
type record struct {
	run
	events []model.Event
}

// study loads the events of a candidate's newest runs.
func (l Library) study(ctx context.Context, c Candidate) ([]record, error) {
	newest := c.Sessions[:min(len(c.Sessions), studied)]
	var records []record
	for _, r := range c.task.runs {
		if !slices.Contains(newest, r.session.ID) {
			continue
		}
		steps := r.steps()
		first, last := steps[0].episode.first, steps[len(steps)-1].event
		if r.from > steps[0].episode.from {
			first = min(r.session.steps[r.from-1].event+1, steps[0].event)
		}
		thread, _, err := l.Index.Page(ctx, r.session.Session, index.Page{From: first, Count: last - first + 1}, index.Events|index.Inputs)
		if err != nil {
			return nil, err
		}
		records = append(records, record{r, thread.Events})
	}
	return records, nil
}
