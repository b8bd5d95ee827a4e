package handoff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/work"
)

// A Delivery is a commit, a push or a pull request. Its Text names it.
type Delivery struct {
	Quote
	Kind work.DeliveryKind `json:"kind"`
}

// delivered returns the last commit, push and new pull request, newest first.
func (w *runs) delivered() []Delivery {
	var list []Delivery
	lacks := func(kind work.DeliveryKind) bool {
		return !slices.ContainsFunc(list, func(d Delivery) bool { return d.Kind == kind })
	}
	for i := range slices.Backward(w.Steps) {
		st := &w.Steps[i]
		wanted := func(kind work.DeliveryKind) bool { return st.Attempts(kind) && lacks(kind) }
		if !wanted(work.Commit) && !wanted(work.Push) && !wanted(work.PullRequest) {
			continue
		}
		for _, d := range slices.Backward(w.Delivered(st)) {
			if lacks(d.Kind) && !isScratch(d.Folder) {
				list = append(list, w.delivery(st, d))
			}
		}
	}
	return list
}

func (w *runs) delivery(st *work.Step, d work.Delivery) Delivery {
	q := Quote{Pointer: st.Pointer(), Text: "push"}
	switch {
	case d.Kind == work.Commit:
		q.Text = strings.TrimSpace("commit " + d.Commit)
		if follows(w.changed, st) && w.changed.File != "" {
			q.Note = "before " + describe(w.changed)
		}
	case d.Number > 0:
		q.Text = fmt.Sprintf("PR #%d", d.Number)
	case d.Kind == work.PullRequest:
		q.Text = "PR"
	}
	if d.Folder != "" && d.Kind != work.PullRequest {
		q.Note = "in " + textItem(d.Folder, 1)
	}
	return Delivery{q, d.Kind}
}

// isScratch reports whether a folder outside the worktree was made for an experiment.
func isScratch(folder string) bool {
	return folder != "" && (folder[0] == '$' || project.IsTemporary(folder+"/"))
}

// pullRequest returns the last one that the session opened or worked on.
func (w *runs) pullRequest() *Quote {
	for i := range slices.Backward(w.Steps) {
		st := &w.Steps[i]
		number := w.Tends(st)
		if st.Attempts(work.PullRequest) {
			_, number = work.PullRequestIn(w.Text(st))
		}
		if number > 0 {
			return &Quote{Pointer: st.Pointer(), Text: fmt.Sprintf("PR #%d", number)}
		}
	}
	return nil
}
