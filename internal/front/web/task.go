package web

import (
	"context"
	"fmt"
	"slices"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/internal/work/task"
	"github.com/agent-history/agent-history/model"
)

// pageStages is how many sessions of a task one page tells of.
const pageStages = 20

// A taskPage is the sessions of one piece of work, in the order in which they began.
type taskPage struct {
	Title, Branch, Outcome string
	Totals                 analytics.Totals // only the cost and the time
	Chain                  int              // counts the sessions with those of the other jobs that plans link to it
	Stages                 []stage
	Pager                  pager `json:"-"`
}

// A stage is one session of a task.
type stage struct {
	model.Session
	Link    string // what it has to do with an earlier one
	Totals  analytics.Totals
	Moments []moment
	Skipped int // moments between the first and the last ones
}

// A moment is a request, a delivery, or the agent's last words.
type moment struct {
	model.Pointer
	Label, Text string
}

func loadTask(v *view) {
	page := read(v, func(ctx context.Context, a *app.App) (page taskPage, _ error) {
		ix, session, err := v.session(ctx, a)
		if err != nil {
			return page, err
		}
		t, err := task.Of(ctx, ix, session)
		if err != nil {
			return page, err
		}
		chain := len(t.Sessions)
		if !v.Query.Has("chain") {
			t = t.Around(&session) // as search and the graph count it
		}
		end, err := task.EndOf(ctx, ix, &t)
		if err != nil {
			return page, err
		}
		page = taskPage{Title: t.Title, Branch: t.Branch, Outcome: end.String(), Chain: chain}
		page.Pager = v.pager(len(t.Sessions), pageStages)
		for _, s := range t.Sessions[page.Pager.First-1 : page.Pager.Last] {
			st, err := stageOf(ctx, ix, &t, s)
			if err != nil {
				return page, err
			}
			page.Stages = append(page.Stages, st)
		}
		err = page.count(ctx, a, &t)
		return page, err
	})
	if page != nil {
		v.Title, v.Data = page.Title, page
	}
}

// count adds the time and the cost of each session, and of all.
func (p *taskPage) count(ctx context.Context, a *app.App, t *task.Task) error {
	ix, o, err := a.ReviewOptions(ctx, nil, "")
	if err != nil {
		return err
	}
	o.Filter.Own = false
	for i := range t.Sessions {
		o.Filter.IDs = append(o.Filter.IDs, t.Sessions[i].ID)
	}
	parts, err := analytics.Parts(ctx, ix, o)
	for n := range parts {
		part := &parts[n]
		if !t.Holds(&part.Session) {
			continue
		}
		p.Totals.Requests += part.Totals.Requests
		p.Totals.ActiveSeconds += part.Totals.ActiveSeconds
		p.Totals.Cost = p.Totals.Cost.Add(part.Totals.Cost)
		if i := slices.IndexFunc(p.Stages, func(s stage) bool { return s.ID == part.Session.ID }); i >= 0 {
			p.Stages[i].Totals = part.Totals
		}
	}
	return err
}

func stageOf(ctx context.Context, ix *index.Index, t *task.Task, session model.Session) (stage, error) {
	s := stage{Session: session}
	if i := slices.IndexFunc(t.Links, func(l task.Link) bool { return l.To == s.ID }); i >= 0 {
		s.Link = t.Links[i].String()
	}
	w, err := work.Load(ctx, ix, session)
	if err != nil {
		return s, err
	}
	s.tell(w)
	return s, w.Err()
}

// tell finds the moments of a session. Of many, it keeps the first and the last ones.
func (s *stage) tell(w *work.Session) {
	const length, eachEnd = 240, 6
	add := func(st *work.Step, label, text string) {
		if !st.Inherited {
			s.Moments = append(s.Moments, moment{st.Pointer(), label, plain.Line(text, length)})
		}
	}
	requests := w.Requests()
	for i, r := range requests {
		if r.Prompt != nil {
			add(r.Prompt, "asked", r.Prompt.Text)
		}
		for j := range r.Steps {
			for _, d := range w.Delivered(&r.Steps[j]) {
				if label, text := deliveryWords(d); label != "" {
					add(&r.Steps[j], label, text)
				}
			}
		}
		if last := r.Conclusion(); last != nil && i == len(requests)-1 {
			add(last, "agent", w.Text(last))
		}
	}
	if s.Skipped = max(len(s.Moments)-2*eachEnd, 0); s.Skipped > 0 {
		s.Moments = slices.Replace(s.Moments, eachEnd, eachEnd+s.Skipped, moment{})
	}
}

func deliveryWords(d work.Delivery) (label, text string) {
	switch {
	case d.Kind == work.Commit:
		return "commit", d.Commit + " " + d.Title
	case d.Kind == work.PullRequest && d.Number > 0:
		return "opened", fmt.Sprintf("pull request #%d %s", d.Number, d.Title)
	case d.Kind == work.PullRequest:
		return "opened", "pull request " + d.Title
	}
	return "", ""
}
