package handoff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/internal/work/task"
	"github.com/agent-history/agent-history/model"
)

// A Task is the piece of work that a brief's first session belongs to.
type Task struct {
	Title       string       `json:"title"`
	Before      []Relative   `json:"before"`                 // its sessions before that one, the first one first
	ContinuedIn []Relative   `json:"continued_in"`           // those after it
	Planned     []Relative   `json:"planned,omitempty"`      // those that carried out its plan for new work
	PullRequest *task.Status `json:"pull_request,omitempty"` // as that session left it
}

// A Relative is another session of the same task.
type Relative struct {
	SessionID string       `json:"session_id"`
	Source    model.Source `json:"source"`
	Title     string       `json:"title"`
	Ended     time.Time    `json:"ended"`
}

// startFromLatest puts first the latest session with real work in the task of the first
// transcript, and returns that task. The brief of one session stays its own.
func startFromLatest(ctx context.Context, ix *index.Index, q *Query, chosen []*model.Transcript) (task.Task, error) {
	first := chosen[0]
	t, err := task.Of(ctx, ix, first.Session)
	if err != nil || q.Session != nil {
		return t, err
	}
	later := slices.DeleteFunc(slices.Clone(t.Sessions), func(s model.Session) bool {
		return s.ID == q.Skip || !slices.Contains(q.sources(), s.Source) || !q.lastActive(&s).After(q.lastActive(&first.Session))
	})
	slices.SortStableFunc(later, func(a, b model.Session) int { return q.lastActive(&b).Compare(q.lastActive(&a)) })
	for _, s := range later {
		latest, err := q.transcript(ctx, ix, s)
		if err != nil {
			return t, err
		}
		if isWork(latest) {
			others := slices.DeleteFunc(slices.Clone(chosen), func(c *model.Transcript) bool { return c.Session.ID == s.ID })
			chosen[0] = latest
			copy(chosen[1:], others)
			break
		}
	}
	return t, nil
}

// dropSavedElsewhere keeps a saved handoff only if it is of the branch that was asked for.
// A checkpoint is of the whole project.
func (b *Brief) dropSavedElsewhere(q *Query, chosen []*model.Transcript) {
	branches := q.Branches
	if len(chosen) == 0 {
		b.Decisions = nil
	} else if branches == nil && !task.IsLasting(chosen[0].Session.Branch) {
		branches = []string{chosen[0].Session.Branch}
	}
	if b.Handoff != nil && !slices.Contains(branches, b.Handoff.Branch) {
		b.Handoff = nil
	}
	b.Checkpoint, b.such = nil, "such "
}

// taskOf describes the task of session s, or returns nil if there is nothing to say.
func taskOf(ctx context.Context, ix *index.Index, q *Query, whole *task.Task, s *work.Session, f *Facts) (*Task, error) {
	t := whole.Around(s.Session)
	about := Task{Title: t.Title}
	relatives := func(sessions []model.Session) (all []Relative) {
		for _, other := range sessions {
			if other.ID != q.Skip && other.Prompts+other.ToolCalls > 0 { // a fork may be a mere copy
				all = append(all, Relative{other.ID, other.Source, other.Title, other.Ended})
			}
		}
		return all
	}
	about.Before, about.ContinuedIn = relatives(t.Before(s.Session)), relatives(t.After(s.Session))
	about.Planned = relatives(whole.Planned(s.Session))
	number := cmp.Or(q.PullRequest, f.pullRequest, t.PullRequest)
	if number > 0 {
		status, err := t.StatusOf(ctx, ix, number, s)
		if err != nil {
			return nil, err
		}
		about.PullRequest = &status
	}
	if len(about.Before)+len(about.ContinuedIn)+len(about.Planned) == 0 && number == 0 {
		return nil, nil
	}
	return &about, nil
}

// continuedLine warns that the session is not where its work stands.
func (t *Task) continuedLine(ago func(time.Time) string) string {
	if t == nil || len(t.ContinuedIn)+len(t.Planned) == 0 {
		return ""
	}
	name := func(r Relative) string {
		return fmt.Sprintf("%s (%s, %s)", terminal.ShortID(r.SessionID), r.Source, ago(r.Ended))
	}
	if len(t.ContinuedIn) == 0 {
		return oneLine("A plan made here for other work was continued in " + name(t.Planned[0]) + ": " + textItem(t.Planned[0].Title, 1))
	}
	text := "This work was continued in " + name(t.ContinuedIn[0])
	if last := len(t.ContinuedIn) - 1; last > 0 {
		text += ", and last in " + name(t.ContinuedIn[last])
	}
	return oneLine(text)
}

// earlierLine names the sessions that led to this one, the nearest first.
func (t *Task) earlierLine(size int) string {
	if t == nil {
		return ""
	}
	nearest := slices.Clone(t.Before)
	slices.Reverse(nearest)
	return list("Earlier sessions of this task", "; ", nearest, 1, func(r Relative, _ int) string {
		const titleLength = 60
		return terminal.ShortID(r.SessionID) + " " + `"` + plain.Line(r.Title, titleLength) + `"`
	})(size)
}

// besidesPullRequest returns the facts without the check that the pull request's line reports.
func (b *Brief) besidesPullRequest(f *Facts) *Facts {
	if b.Task == nil || b.Task.PullRequest == nil {
		return f
	}
	rest := *f
	rest.Checks = slices.DeleteFunc(slices.Clone(f.Checks), func(r Run) bool {
		return r.Check == model.CI && slices.ContainsFunc(b.Task.PullRequest.Sightings(), func(seen *task.Sighting) bool {
			return seen.IsNews() && seen.SessionID == f.SessionID && seen.Pointer == r.Pointer
		})
	})
	return &rest
}

// pullRequestLine gives the last known state of the pull request, or else only names it.
func (b *Brief) pullRequestLine(f *Facts) string {
	if b.Task == nil || b.Task.PullRequest == nil {
		return f.workedOnLine()
	}
	status := b.Task.PullRequest
	var items []string
	for _, seen := range status.Sightings() {
		if !seen.IsNews() {
			continue
		}
		item := seen.Text + " " + terminal.Cite(seen.Pointer)
		if seen.SessionID != f.SessionID {
			item += " in " + terminal.ShortID(seen.SessionID)
		}
		if seen.Pushed {
			item += " (before the last push)"
		}
		items = append(items, item)
	}
	switch {
	case len(items) > 0:
		return oneLine(fmt.Sprintf("Seen of PR #%d: %s", status.Number, strings.Join(items, "; ")))
	case f.pullRequest != status.Number:
		return fmt.Sprintf("This task's pull request: #%d", status.Number)
	}
	return f.workedOnLine()
}
