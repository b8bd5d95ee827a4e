package rules

import (
	"context"
	"slices"
	"time"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/model"
)

// topic is that of our records. A record's key is the rule, and its date the sync's.
const topic = "rules.synced"

// Synced is a rule that we wrote into an instruction file.
type Synced struct {
	Text       string    `json:"text"`
	Project    string    `json:"project,omitempty"` // empty for the user's files
	ProjectKey string    `json:"-"`
	Time       time.Time `json:"synced"`
}

// Record notes that rules were synced in p, or with the zero Project for the
// user. A rule keeps the date on which it first was.
func Record(ctx context.Context, store *memory.Store, p project.Project, author memory.Meta, texts []string) error {
	known, err := Recorded(ctx, store, []string{p.Key})
	if err != nil {
		return err
	}
	for _, text := range texts {
		if slices.ContainsFunc(known, func(s Synced) bool { return s.Text == text && s.ProjectKey == p.Key }) {
			continue
		}
		if err := store.Keep(ctx, p, memory.Record{Meta: author, Topic: topic, Key: text}); err != nil {
			return err
		}
	}
	return nil
}

// Recorded returns the rules that were synced for the user, and in the projects
// with these keys or, given none, in any.
func Recorded(ctx context.Context, store *memory.Store, projects []string) ([]Synced, error) {
	records, err := store.Records(ctx, topic)
	var all []Synced
	for _, r := range records {
		if r.ProjectKey == "" || len(projects) == 0 || slices.Contains(projects, r.ProjectKey) {
			all = append(all, Synced{r.Key, r.Project, r.ProjectKey, r.Saved})
		}
	}
	return all, err
}

// An Effect says how often a rule had to be said, before and after its sync.
type Effect struct {
	Synced
	Before  Rate    `json:"before"`
	After   Rate    `json:"after"`
	Verdict Verdict `json:"verdict"`
}

// A Rate counts the sessions in which a correction came up, among all.
type Rate struct {
	Corrected int `json:"corrected"`
	Sessions  int `json:"sessions"`
}

// A Verdict says whether a synced rule helped.
type Verdict string

// The verdicts.
const (
	Helped    Verdict = "helped"
	Recurring Verdict = "still recurs"
	TooEarly  Verdict = "too early to say"
)

// effects leaves out the rules that never came up, such as most synced drift.
func (h *history) effects(synced []Synced) []Effect {
	if len(synced) == 0 {
		return nil
	}
	friction := slices.Concat(h.failureRules(true), h.commands.rules())
	var all []Effect
	for _, s := range synced {
		e := Effect{Synced: s}
		corrected := h.corrected(s.Text, friction)
		for i := range h.sessions {
			session := &h.sessions[i]
			if s.ProjectKey != "" && session.ProjectKey != s.ProjectKey {
				continue
			}
			// Agents read their instructions when a session starts.
			rate := &e.Before
			if session.Started.After(s.Time) {
				rate = &e.After
			}
			if rate.Sessions++; corrected[session] {
				rate.Corrected++
			}
		}
		if e.Verdict = e.judge(); e.Before.Corrected+e.After.Corrected > 0 {
			all = append(all, e)
		}
	}
	return all
}

// corrected returns the sessions in which a rule was said, or was needed.
func (h *history) corrected(text string, friction []Rule) map[*model.Session]bool {
	rule := gistOf(text)
	found := map[*model.Session]bool{}
	for i := range h.remarks {
		if r := &h.remarks[i]; r.relateTo(rule) == alike {
			found[r.session] = true
		}
	}
	for _, r := range friction {
		if r.Text == text || rule.covers(r.gist) {
			for _, q := range r.Evidence {
				found[q.session] = true
			}
		}
	}
	return found
}

// judge says that a rule helped if its rate has at least halved, over enough
// sessions that the old rate would have shown.
func (e *Effect) judge() Verdict {
	const enough = 3 // if three are expected, none come by chance one time in twenty
	expected := float64(e.Before.Corrected*e.After.Sessions) / float64(max(e.Before.Sessions, 1))
	switch after := float64(e.After.Corrected); {
	case expected >= enough && after <= expected/2:
		return Helped
	case after > 0:
		return Recurring
	}
	return TooEarly
}
