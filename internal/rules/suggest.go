package rules

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/rules/instructions"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A Kind says what a rule was learned from.
type Kind string

// The kinds of rule.
const (
	Stated   Kind = "stated"   // the user's own words
	Declined Kind = "declined" // a command that the user keeps declining
	Command  Kind = "command"  // a command that is corrected again and again
	Check    Kind = "check"    // a linter's check that keeps failing
)

// A Rule is a candidate for an instruction file.
type Rule struct {
	Text     string             `json:"text"`
	Kind     Kind               `json:"kind"`
	Scope    instructions.Scope `json:"scope"`
	Projects []string           `json:"projects"`
	Sessions []string           `json:"sessions"`
	First    time.Time          `json:"first"`
	Last     time.Time          `json:"last"`
	Evidence []Quote            `json:"evidence"` // one for each session, the most telling first
	// Conflicts are the directives and the written rules that say the opposite.
	Conflicts []Conflict `json:"conflicts"`
	// SaidOnce marks a standing instruction that one session gave with emphasis.
	SaidOnce bool `json:"said_once"`

	gist  gist
	score float64
}

// A Quote is a moment in a session.
type Quote struct {
	SessionID string       `json:"session_id"`
	Source    model.Source `json:"source"`
	model.Pointer
	Time time.Time `json:"time"`
	Via  model.Via `json:"via,omitempty"`
	Text string    `json:"text"`

	session *model.Session
}

func quote(s *model.Session, e *model.Event, text string) Quote {
	q := Quote{SessionID: s.ID, Source: s.Source, Pointer: model.Pointer{Message: e.N}, Time: e.Time, Text: text, session: s}
	q.Via = model.Via(strings.Clone(string(e.Via))) // or it keeps the whole transcript in memory
	if q.Time.IsZero() {
		q.Time = s.Ended
	}
	return q
}

// A Conflict is the opposite of a rule: said in a session, or written in a file.
type Conflict struct {
	Text      string `json:"text"`
	SessionID string `json:"session_id,omitempty"`
	Message   int    `json:"message,omitempty"`
	Path      string `json:"path,omitempty"`
	Line      int    `json:"line,omitempty"`
}

// Options say where to look for rules.
type Options struct {
	Env         config.Env
	Filter      index.Filter
	MinSessions int
	// Project is the checkout whose files say what is written already. If it is
	// zero, each rule is looked up in the projects that it came from.
	Project project.Project
	Synced  []Synced
}

// Suggestions are the rules that a history suggests, the best first.
type Suggestions struct {
	Rules    []Rule   `json:"rules"`
	Written  int      `json:"already_written"` // candidates left out for that
	Synced   []Effect `json:"synced"`
	Searched int      `json:"sessions_searched"`
}

// Suggest finds the rules that are not written down yet, and says how those that
// were synced have fared.
func Suggest(ctx context.Context, ix *index.Index, o Options) (Suggestions, error) {
	h, err := load(ctx, ix, o)
	if err != nil {
		return Suggestions{}, err
	}
	s := Suggestions{Searched: len(h.sessions)}
	files := fileCache{env: o.Env, fixed: o.Project}
	for _, rule := range h.rules(ctx, o.MinSessions) {
		if err := ctx.Err(); err != nil {
			return Suggestions{}, err
		}
		if files.check(&rule, func(File) bool { return true }) {
			s.Written++
		} else {
			s.Rules = append(s.Rules, rule)
		}
	}
	if len(o.Synced) > 0 && !o.Filter.Since.IsZero() { // "before" may lie before the period
		o.Filter.Since = time.Time{}
		if h, err = load(ctx, ix, o); err != nil {
			return Suggestions{}, err
		}
	}
	s.Synced = h.effects(o.Synced)
	return s, ctx.Err()
}

// A history is what sessions hold that rules can be made of.
type history struct {
	sessions []model.Session
	byID     map[sessionKey]*model.Session
	remarks  []remark
	commands *tally
	patterns []analytics.Pattern
}

type sessionKey struct {
	source model.Source
	id     string
}

// load reads the main threads, where the user speaks. Subagents repeat one
// mistake in parallel, which is no recurrence.
func load(ctx context.Context, ix *index.Index, o Options) (*history, error) {
	sessions, err := ix.Sessions(ctx, o.Filter)
	if err != nil {
		return nil, err
	}
	h := &history{sessions: sessions, byID: make(map[sessionKey]*model.Session, len(sessions))}
	review := analytics.Options{Filter: o.Filter, Zone: o.Env.Zone}
	if o.Env.Now != nil {
		review.Now = o.Env.Now()
	}
	if h.patterns, err = analytics.FindFriction(ctx, ix, review, leastFriction); err != nil {
		return nil, err
	}
	remarks := make([][]remark, len(sessions))
	h.commands = &tally{declined: make([][]decline, len(sessions)), allowed: map[string]int{}}
	err = ix.Scan(ctx, sessions, index.Events, func(i int, t *model.Transcript) {
		events := slices.DeleteFunc(t.Main().Own(), func(e model.Event) bool {
			return e.Echo || !e.Time.IsZero() && e.Time.Before(o.Filter.Since)
		})
		remarks[i] = remarksOf(ctx, &sessions[i], events)
		h.commands.take(i, &sessions[i], events)
	})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	var seen work.Originals
	said := slices.DeleteFunc(slices.Concat(remarks...), func(r remark) bool { return seen.Repeats(r.Time, r.Text) })
	h.remarks = withoutResends(said)
	for i := range sessions {
		h.byID[sessionKey{sessions[i].Source, sessions[i].ID}] = &sessions[i]
	}
	return h, nil
}

// rules returns the candidates, the best first. It stops short when ctx ends.
func (h *history) rules(ctx context.Context, minSessions int) []Rule {
	all := statedRules(ctx, h.remarks, minSessions)
	for _, rule := range slices.Concat(h.failureRules(false), h.commands.rules()) {
		if len(rule.Sessions) >= minSessions && !slices.ContainsFunc(all, func(r Rule) bool { return r.explains(&rule) }) {
			all = append(all, rule)
		}
	}
	slices.SortStableFunc(all, func(a, b Rule) int {
		return cmp.Or(cmp.Compare(b.worth(), a.worth()), b.Last.Compare(a.Last), cmp.Compare(a.Text, b.Text))
	})
	return all
}

// worth discounts what came up within one week, which may all be one piece of work.
func (r *Rule) worth() float64 {
	const week, discount = 7 * 24 * time.Hour, 0.5
	if r.Last.Sub(r.First) < week && r.Kind == Stated && !r.SaidOnce {
		return r.score * discount
	}
	return r.score
}

// explains reports whether r has the user's own words for what friction shows, as
// "use pnpm, never npm" has for a declined npm install.
func (r *Rule) explains(friction *Rule) bool {
	together := slices.ContainsFunc(friction.Sessions, func(id string) bool { return slices.Contains(r.Sessions, id) })
	return r.Kind == Stated && (relate(r.gist, friction.gist) == alike || together && r.gist.overlap(friction.gist).agreed >= rare)
}

// newRule makes a rule of its evidence, of which it keeps each session's first.
func newRule(kind Kind, text string, evidence []Quote) Rule {
	r := Rule{Kind: kind, Text: text, Scope: instructions.Project, gist: gistOf(text)}
	seen := map[*model.Session]bool{}
	for _, q := range evidence {
		if r.First.IsZero() || q.Time.Before(r.First) {
			r.First = q.Time
		}
		if q.Time.After(r.Last) {
			r.Last = q.Time
		}
		if seen[q.session] {
			continue
		}
		seen[q.session] = true
		r.Evidence, r.Sessions = append(r.Evidence, q), append(r.Sessions, q.SessionID)
		if !slices.Contains(r.Projects, q.session.Project) {
			r.Projects = append(r.Projects, q.session.Project)
		}
	}
	if len(r.Projects) > 1 && (kind == Stated || kind == Declined) {
		r.Scope = instructions.User
	}
	return r
}
