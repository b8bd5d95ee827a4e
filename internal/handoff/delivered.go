package handoff

import (
	"fmt"
	"slices"
	"strings"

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
			if lacks(d.Kind) {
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
		if follows(w.changed, st) {
			q.Note = "before " + describe(w.changed)
		}
	case d.Number > 0:
		q.Text = fmt.Sprintf("PR #%d", d.Number)
	case d.Kind == work.PullRequest:
		q.Text = "PR"
	}
	return Delivery{q, d.Kind}
}
