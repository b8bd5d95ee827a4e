package skills

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/work"
)

// A Draft is the SKILL.md for a candidate.
type Draft struct {
	Candidate Candidate `json:"candidate"`
	Text      string    `json:"skill_md"`

	records []record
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
	return Draft{Candidate: c, Text: d.write(), records: records}, nil
}

func find(candidates []Candidate, id string) (Candidate, error) {
	for _, matches := range []func(Candidate) bool{
		func(c Candidate) bool { return c.ID == id || c.Name == id },
		func(c Candidate) bool {
			return id != "" && strings.HasPrefix(c.ID, "wf-"+strings.TrimPrefix(id, "wf-"))
		},
		func(c Candidate) bool { return slices.Contains(c.job.ids(), id) }, // it has been merged or has changed since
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
	*episode
	work *work.Session
}

// study loads the events of the runs that a candidate's steps are taken from.
func (l Library) study(ctx context.Context, c Candidate) ([]record, error) {
	var records []record
	for _, e := range c.models {
		page := index.Page{From: e.first, Count: max(e.last-e.first+1, 1)}
		thread, _, err := l.Index.Page(ctx, *e.session, page, index.Prose|index.Inputs)
		if err != nil {
			return nil, err
		}
		records = append(records, record{e, work.OfEvents(e.session, "", thread.Events)})
	}
	return records, nil
}

// Evidence tells the newest good runs behind a draft, and those that went wrong, in a
// few lines each: what was asked, done, reported and said next. It is quoted history.
func (d Draft) Evidence() string {
	const good, bad, mostSteps, line = 4, 3, 15, 240
	var b strings.Builder
	tell := func(e *episode, verdict string, report *work.Step) {
		var steps []string
		for _, m := range e.moves {
			steps = append(steps, m.name)
		}
		quote := func(label, text string) {
			fmt.Fprintf(&b, "  %s: %s\n", label, portable(plain.Line(text, line), e.session))
		}
		fmt.Fprintf(&b, "%s, %s\n", e.cite(), verdict)
		for _, m := range e.messages[:min(len(e.messages), bad)] {
			quote("user", m.text)
		}
		quote("steps", strings.Join(steps[:min(len(steps), mostSteps)], ", "))
		if report != nil {
			quote("agent", report.Text)
		}
		if e.next != nil {
			quote("user, next", e.next.request)
		}
	}
	for _, r := range slices.Backward(d.records[max(len(d.records)-good, 0):]) {
		tell(r.episode, "worked", r.report())
	}
	if d.Candidate.job != nil {
		wrong := slices.DeleteFunc(slices.Clone(d.Candidate.job.runs), (*episode).wentWell)
		for _, e := range slices.Backward(wrong[max(len(wrong)-bad, 0):]) {
			tell(e, "was stopped, corrected or left failing", nil)
		}
	}
	return b.String()
}
