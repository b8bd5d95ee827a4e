package skills

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

// A Library is a history, and the skills that are installed beside it.
type Library struct {
	Index *index.Index
	// Filter picks the sessions that may be read at all.
	Filter index.Filter
	// Folders hold the user's own skills, such as ~/.claude/skills. Those of
	// projects are found through their sessions.
	Folders []string
	// Embed returns the meaning of a text as a vector of length 1. If it is set,
	// requests are grouped by that as well as by their words.
	Embed func(text string) []float32
}

// A Scope narrows the work that is reported on. Its zero value is all work.
type Scope struct {
	Sources  []model.Source
	Projects []string // keys
	Since    time.Time
}

func (s Scope) has(e *episode) bool {
	return (len(s.Sources) == 0 || slices.Contains(s.Sources, e.session.Source)) &&
		(len(s.Projects) == 0 || slices.Contains(s.Projects, e.session.ProjectKey)) && !e.time.Before(s.Since)
}

// A Query says which candidates are wanted.
type Query struct {
	Scope
	MinSessions int  // never fewer than two
	AskedOnly   bool // leave out the workflows that no request names
	Limit       int  // 0 for all
}

// An Action is what to do about a candidate, given the installed skills.
type Action string

// The actions.
const (
	Create Action = "create" // no skill covers it
	Update Action = "update" // a skill covers a part of it
	Skip   Action = "skip"   // a skill covers it
)

// A Candidate is recurring work that could become a skill.
type Candidate struct {
	ID     string `json:"id"` // stays the same as history grows
	Name   string `json:"name"`
	Action Action `json:"action"`
	// Installed is the skill to update, or the reason to skip.
	Installed string `json:"installed,omitempty"`
	// AlsoUnder is a skill that the agent loaded in some of the runs.
	AlsoUnder string `json:"also_under,omitempty"`

	Steps    []string `json:"steps"`
	Optional []string `json:"optional_steps"` // those of Steps that few runs need
	Requests []string `json:"requests"`       // how people asked for it, if they did

	Sessions []string       `json:"sessions"` // the newest first
	Runs     int            `json:"runs"`
	Sources  []model.Source `json:"sources"`
	Projects []string       `json:"projects"`
	Global   bool           `json:"global"` // it spans projects
	Last     time.Time      `json:"last"`

	job      *job
	models   []*episode
	parts    []part
	guidance []string
}

// Suggestions are the best candidates of a history.
type Suggestions struct {
	Candidates []Candidate `json:"candidates"`
	Total      int         `json:"total"` // before the limit
}

// Suggest returns the candidates, the most valuable first.
func (l Library) Suggest(ctx context.Context, q Query) (Suggestions, error) {
	sessions, episodes, err := load(ctx, l.Index, l.Filter)
	if err != nil {
		return Suggestions{}, err
	}
	jobs, err := mine(ctx, episodes, l.Embed)
	if err != nil {
		return Suggestions{}, err
	}
	identify(jobs)
	installed, names := discover(l.Folders, rootsOf(sessions)), map[string]int{}
	var found []Candidate
	for _, whole := range jobs {
		if err := ctx.Err(); err != nil {
			return Suggestions{}, err
		}
		c := describe(whole)
		if !c.worthwhile() {
			continue
		}
		name := whole.nameFor(c.parts)
		if names[name]++; names[name] > 1 {
			name = fmt.Sprintf("%s-%d", strings.TrimRight(name[:min(len(name), longestName-4)], "-"), names[name])
		}
		j := whole.within(q.Scope)
		if sessionsOf(j.runs) < max(q.MinSessions, 2) || q.AskedOnly && len(j.asks) == 0 {
			continue
		}
		if len(j.runs) < len(whole.runs) {
			c = describe(j)
		}
		c.Name = name
		c.compare(installed)
		found = append(found, c)
	}
	slices.SortStableFunc(found, func(a, b Candidate) int { return cmp.Compare(b.worth(), a.worth()) })
	total := len(found)
	if q.Limit > 0 {
		found = found[:min(q.Limit, total)]
	}
	for i := range found {
		found[i].Requests = found[i].job.requests()
	}
	return Suggestions{Candidates: found, Total: total}, nil
}

func (j job) within(s Scope) *job {
	j.runs = slices.DeleteFunc(slices.Clone(j.runs), func(e *episode) bool { return !s.has(e) })
	j.asks = slices.DeleteFunc(slices.Clone(j.asks), func(a *ask) bool { return !s.has(a.episode) })
	return &j
}

func describe(j *job) Candidate {
	c := Candidate{ID: j.id, Runs: len(j.runs), job: j, models: j.models()}
	c.parts = j.outline(c.models)
	c.guidance = j.guidance(c.parts)
	for _, p := range c.parts {
		if c.Steps = append(c.Steps, p.name); p.optional {
			c.Optional = append(c.Optional, p.name)
		}
	}
	keys, skills := map[string]bool{}, map[string]int{}
	for _, e := range slices.Backward(j.runs) {
		c.Sessions = append(c.Sessions, e.session.ID)
		c.Sources, c.Projects = appendNew(c.Sources, e.session.Source), appendNew(c.Projects, e.session.Project)
		if keys[e.session.ProjectKey] = true; e.time.After(c.Last) {
			c.Last = e.time
		}
		for _, u := range e.uses {
			skills[u.skill]++
		}
	}
	if best := ranked(skills); len(best) > 0 && skills[best[0]] > 1 {
		c.AlsoUnder = best[0]
	}
	c.Sessions, c.Global = slices.Compact(c.Sessions), len(keys) > 1
	slices.Sort(c.Sources)
	slices.Sort(c.Projects)
	return c
}

// worthwhile tells know-how from what an agent would do anyway.
func (c *Candidate) worthwhile() bool {
	const fewestParts = 3
	keys := keyMoves(c.parts)
	if !slices.ContainsFunc(c.models, (*episode).wentWell) || len(keys) == 0 {
		return false
	}
	if !c.job.ordered {
		return len(c.parts) >= fewestParts && countFunc(c.parts, part.procedural) > 1
	}
	checked := slices.ContainsFunc(c.parts, func(p part) bool { return p.check != "" })
	if slices.ContainsFunc(keys, func(m *move) bool { return m.role == act && m.special() }) || len(c.guidance) > 0 {
		return len(c.parts) > 1
	}
	// Where to look and what to check is worth writing down only for a frequent job.
	return len(c.Sessions) >= manySessions && (checked || slices.ContainsFunc(keys, (*move).special))
}

// worth grows with how often and how widely the work recurs, and with its
// know-how. A request counts most, since a skill is loaded when one is made.
func (c *Candidate) worth() float64 {
	const asked, perLesson, mostLessons, wide = 3, 0.25, 4, 1.2
	lessons := countFunc(keyMoves(c.parts), (*move).special) + len(c.guidance)
	score := float64(len(c.Sessions)) * (1 + perLesson*float64(min(lessons, mostLessons)))
	if len(c.job.asks) > 0 {
		score *= asked
	}
	if len(c.Sources) > 1 || c.Global {
		score *= wide
	}
	if c.Action == Skip {
		return 0
	}
	return score
}

// keyMoves returns the moves by which a job is recognised.
func keyMoves(parts []part) []*move {
	var moves []*move
	for _, p := range parts {
		if p.telling() && !p.optional {
			moves = append(moves, p.move)
		}
	}
	return moves
}

func countFunc[T any](list []T, match func(T) bool) (n int) {
	for _, item := range list {
		if match(item) {
			n++
		}
	}
	return n
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
