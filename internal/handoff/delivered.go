package handoff

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A Delivery is a commit, a push or a pull request. Its Text names it.
type Delivery struct {
	Quote
	Kind        work.DeliveryKind `json:"kind"`
	Unconfirmed bool              `json:"unconfirmed,omitempty"` // the record does not show whether it worked

	unnumbered bool // a pull request whose number is not shown
}

// deliveries are collected from the end of a session, so what became of a
// delivery is known by the time that it is met.
type deliveries struct {
	*runs
	list []Delivery

	rewritten, takenBack bool // the commits that were made up to here
	closed               bool // one of the pull requests that were opened up to here
}

// delivered returns the last commit, the last push and the new pull requests, newest first. A pull
// request without a number is left out if numbered says that one with a number is known.
func (w *runs) delivered(numbered bool) []Delivery {
	all := deliveries{runs: w}
	for _, st := range slices.Backward(w.shipping) {
		all.take(st)
	}
	list := all.list
	for i := 1; i < len(list); i++ {
		if list[i].Kind == work.Commit && list[i].Note == list[i-1].Note && !list[i].Unconfirmed {
			list[i].Note = "" // it has just been said of the push
		}
	}
	return slices.DeleteFunc(list, func(d Delivery) bool { return numbered && d.unnumbered })
}

func (all *deliveries) has(kind work.DeliveryKind) bool {
	return slices.ContainsFunc(all.list, func(d Delivery) bool { return d.Kind == kind })
}

// wants reports whether an earlier delivery of a kind is still worth listing.
func (all *deliveries) wants(kind work.DeliveryKind) bool {
	switch kind {
	case work.Commit:
		return !all.has(kind) && !all.takenBack
	case work.PullRequest:
		return !all.has(kind) || !all.closed && len(all.list) < listed
	default:
		return !all.has(kind)
	}
}

func (all *deliveries) take(st *work.Step) {
	kinds := []work.DeliveryKind{work.PullRequest, work.Push, work.Commit}
	all.closed = all.closed || st.IsRun() && slices.Contains(st.Call.Steps, "gh pr close")
	if all.wants(work.Commit) {
		all.rewritten = all.rewritten || all.Rebases(st)
		all.takenBack = !st.Attempts(work.Commit) && all.Uncommits(st)
	}
	if !slices.ContainsFunc(kinds, func(kind work.DeliveryKind) bool { return st.Attempts(kind) && all.wants(kind) }) {
		return
	}
	for _, d := range slices.Backward(all.Delivered(st)) {
		if all.rewritten {
			d.Commit = "" // it has another id now
		}
		made := all.delivery(st, d)
		isListed := slices.ContainsFunc(all.list, func(have Delivery) bool { return have.Text == made.Text })
		if all.wants(d.Kind) && !isScratch(d.Folder) && !isListed {
			all.list = append(all.list, made)
		}
	}
	// An earlier delivery must not pass for the last, if this one may have worked.
	unknown := st.Call.Outcome == model.Unknown || st.Call.Outcome == model.NoResult && st != all.stop.Call
	for _, kind := range kinds {
		if unknown && st.Attempts(kind) && !all.has(kind) {
			d := all.delivery(st, work.Delivery{Kind: kind})
			d.Note, d.Unconfirmed = "result not shown", true
			all.list = append(all.list, d)
		}
	}
}

// editedAfter says which edit a commit or a push cannot have, or is empty.
func (w *runs) editedAfter(st *work.Step) string {
	if follows(w.changed, st) && w.changed.File != "" {
		return "before " + describe(w.changed)
	}
	return ""
}

func (w *runs) delivery(st *work.Step, d work.Delivery) Delivery {
	q := Quote{Pointer: st.Pointer(), Text: "push"}
	switch {
	case d.Kind == work.Commit:
		q.Text, q.Note = strings.TrimSpace("commit "+d.Commit), w.editedAfter(st)
	case d.Kind == work.Push:
		q.Note = w.editedAfter(st)
	case d.Number > 0:
		q.Text = fmt.Sprintf("PR #%d", d.Number)
	case d.Kind == work.PullRequest:
		q.Text = "PR"
	}
	if d.NoHooks {
		q.Note = strings.TrimSuffix("with --no-verify, "+q.Note, ", ")
	}
	if d.Folder != "" && d.Kind != work.PullRequest {
		q.Note = "in another folder, " + textItem(path.Base(d.Folder), 1)
	}
	return Delivery{Quote: q, Kind: d.Kind, unnumbered: d.Kind == work.PullRequest && d.Number == 0}
}

// isScratch reports whether a folder outside the worktree was made for an experiment.
func isScratch(folder string) bool {
	return folder != "" && (folder[0] == '$' || project.IsTemporary(folder+"/"))
}

// pullRequest returns the last one that the session opened or worked on.
func (w *runs) pullRequest() (*Quote, int) {
	for _, st := range slices.Backward(w.shipping) {
		number := w.Tends(st)
		if st.Attempts(work.PullRequest) {
			for _, d := range w.Delivered(st) {
				number = max(number, d.Number)
			}
		}
		if number > 0 {
			return &Quote{Pointer: st.Pointer(), Text: fmt.Sprintf("PR #%d", number)}, number
		}
	}
	return nil, 0
}
