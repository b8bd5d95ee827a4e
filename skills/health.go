package skills

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/model"
)

// The least data on which a verdict rests.
const (
	fewestSessions = 5   // without a use, to retire a skill
	fewestRuns     = 3   // with a skill and without, to compare them or to see drift
	worseBy        = 0.1 // in the share of commands that fail
)

// A Way is how a skill came to be loaded.
type Way string

// The ways.
const (
	ByTool    Way = "tool"    // the agent called its skill tool
	ByCommand Way = "command" // the user typed its name
	ByReading Way = "read"    // the agent read its SKILL.md
)

// A Verdict says what to do with an installed skill.
type Verdict string

// The verdicts.
const (
	Keep     Verdict = "keep"
	Revise   Verdict = "revise" // its description: the work is done without it
	Outdated Verdict = "update" // its steps: they have drifted, or they fail
	Retire   Verdict = "retire"
)

// A Checkup says which work installed skills are judged on.
type Checkup struct {
	Scope
	// Roots maps worktrees to their projects' keys. Their skills are judged even if
	// they have no sessions.
	Roots map[string]string
	// Installed says when skills were installed, by name, where that is known.
	// Work before then is not held against them.
	Installed map[string]time.Time
}

// A Report is the health of the installed skills.
type Report struct {
	Skills []Health `json:"skills"`
	// Others counts the uses of skills that are in no folder that we read: built
	// in, from a plugin, or since removed.
	Others   map[string]int `json:"others"`
	Sessions int            `json:"sessions"`
}

// Health is how one skill has fared.
type Health struct {
	Name  string   `json:"name"`
	Paths []string `json:"paths"`

	Uses     int                  `json:"uses"` // requests during which it was loaded
	BySource map[model.Source]int `json:"by_source"`
	ByWay    map[Way]int          `json:"by_way"`
	LastUsed time.Time            `json:"last_used,omitzero"`
	// Missed counts the requests for its work during which it was not loaded.
	Missed int    `json:"missed"`
	Misses []Miss `json:"misses"` // the newest few

	With    Outcomes `json:"with"`
	Without Outcomes `json:"without"` // also from before it was installed
	// Drift: commands that it names and nobody runs, and commands that its uses run
	// and it does not name.
	Stale    []string `json:"stale_commands"`
	Unlisted []string `json:"unlisted_commands"`

	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason"`
	// TooLittleData marks a verdict of keep that is given for want of evidence.
	TooLittleData bool `json:"too_little_data"`
}

// A Miss is a request that should have loaded a skill.
type Miss struct {
	Session string       `json:"session_id"`
	Source  model.Source `json:"source"`
	Message int          `json:"message"`
	Request string       `json:"request"`
}

// Outcomes sum up runs of a skill's work.
type Outcomes struct {
	Runs     int `json:"runs"`
	Commands int `json:"commands"`
	Failed   int `json:"failed"` // of the commands
}

func (o *Outcomes) add(e *episode) {
	o.Runs, o.Commands, o.Failed = o.Runs+1, o.Commands+e.calls, o.Failed+e.failures
}

func (o Outcomes) rate() float64 { return ratio(o.Failed, o.Commands) }

// Health judges each installed skill.
func (l Library) Health(ctx context.Context, c Checkup) (Report, error) {
	f := l.Filter
	f.Projects, f.Since = c.Projects, c.Since
	sessions, episodes, err := load(ctx, l.Index, f)
	if err != nil {
		return Report{}, err
	}
	roots, err := l.roots(ctx, c)
	if err != nil {
		return Report{}, err
	}
	maps.Copy(roots, rootsOf(sessions))
	installed := discover(l.Folders, roots)
	episodes = slices.DeleteFunc(episodes, func(e *episode) bool { return !c.has(e) })
	made, said := tallyOf(episodes), map[string]int{}
	for _, e := range episodes {
		for _, a := range e.asks {
			for _, w := range a.words {
				said[w.stem]++
			}
		}
	}
	report := Report{Sessions: len(sessions), Others: map[string]int{}}
	for _, s := range installed {
		if err := ctx.Err(); err != nil {
			return Report{}, err
		}
		report.Skills = append(report.Skills, examine(recognise(s, made, said), episodes, c.Installed[s.Name]))
	}
	for _, e := range episodes {
		for i, u := range e.uses {
			if !slices.ContainsFunc(installed, func(s *skill) bool { return e.used(s.Name) == &e.uses[i] }) {
				report.Others[u.skill]++
			}
		}
	}
	return report, nil
}

// roots returns the worktrees of the projects in scope, also of idle ones.
func (l Library) roots(ctx context.Context, c Checkup) (map[string]string, error) {
	projects, err := l.Index.Projects(ctx, index.Filter{Projects: c.Projects, Own: true})
	roots := map[string]string{}
	for _, p := range projects {
		if p.Root != "" {
			roots[p.Root] = p.Key
		}
	}
	maps.Copy(roots, c.Roots)
	return roots, err
}

func examine(w purpose, episodes []*episode, installed time.Time) Health {
	const shownMisses, longestRequest = 3, 120
	s := w.skill
	h := Health{Name: s.Name, Paths: s.paths, BySource: map[model.Source]int{}, ByWay: map[Way]int{}}
	var used []*episode
	chances := map[*model.Session]bool{}
	loaded := map[*model.Session]bool{} // a skill stays in the context for the next request
	for _, e := range episodes {
		if !s.serves(e.session) {
			continue
		}
		available := !e.time.Before(installed)
		if available {
			chances[e.session] = true
		}
		if u := e.used(s.Name); u != nil {
			used, loaded[e.session] = append(used, e), true
			h.Uses, h.LastUsed = h.Uses+1, e.time
			h.BySource[e.session.Source]++
			h.ByWay[u.way]++
			h.With.add(e)
		} else if len(e.uses) == 0 && !loaded[e.session] && w.matches(e) {
			h.Without.add(e)
			if available {
				h.Missed++
				miss := Miss{e.session.ID, e.session.Source, e.first, plain.Line(e.request, longestRequest)}
				h.Misses = slices.Insert(h.Misses[:min(len(h.Misses), shownMisses-1)], 0, miss)
			}
		}
	}
	h.Stale, h.Unlisted = w.drift(used)
	h.judge(len(chances))
	return h
}

// judge sets the verdict. sessions is the number that could have used the skill.
func (h *Health) judge(sessions int) {
	compared := h.With.Runs >= fewestRuns && h.Without.Runs >= fewestRuns
	switch {
	case h.Missed > 0 && h.Missed >= h.Uses && (h.Uses == 0 || h.Missed > 1):
		h.Verdict = Revise
		h.Reason = fmt.Sprintf("its work was done without it %s; put those requests into its description", terminal.Plural(h.Missed, "time"))
	case h.Uses == 0 && sessions < fewestSessions:
		h.Verdict, h.TooLittleData = Keep, true
		h.Reason = fmt.Sprintf("too little data to judge: %s could have used it", terminal.Plural(sessions, "session"))
	case h.Uses == 0:
		h.Verdict, h.Reason = Retire, fmt.Sprintf("not used in %s, and its work did not come up", terminal.Plural(sessions, "session"))
	case len(h.Stale) > 0:
		h.Verdict, h.Reason = Outdated, "it names commands that are no longer run: "+strings.Join(h.Stale, ", ")
	case len(h.Unlisted) > 0:
		h.Verdict, h.Reason = Outdated, "most uses also run commands that it lacks: "+strings.Join(h.Unlisted, ", ")
	case compared && h.With.Failed > 1 && h.With.rate() >= h.Without.rate()+worseBy:
		h.Verdict = Outdated
		h.Reason = fmt.Sprintf("%s of commands fail with it, and %s without",
			terminal.Percent(h.With.Failed, h.With.Commands), terminal.Percent(h.Without.Failed, h.Without.Commands))
	case h.Uses < fewestRuns:
		h.Verdict, h.TooLittleData = Keep, true
		h.Reason = "too little data to judge: " + terminal.Plural(h.Uses, "use")
	default:
		h.Verdict, h.Reason = Keep, "it is loaded when its work comes up"
	}
}
