package skills

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/internal/work/digest"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// An episode is what is kept of a [work.Request]. A new field also needs a line in [codec.episode].
type episode struct {
	session     *model.Session
	next        *episode // in its session
	first, last int      // its events, [mN]
	time        time.Time
	request     string
	asks        []*ask
	messages    []message // all that the user said in it
	steps       []step
	moves       []*move // of steps, each once
	uses        []use   // one for each skill
	calls       int     // commands that ran
	failures    int
	worked      bool // see [ended]
	// borrows says that it ran a script of some skill, which a new skill cannot count on.
	borrows bool
	tells   bool // a move of it can be a [tie]; set by [mine]
}

// A message is something that the user wrote.
type message struct {
	event     int
	text      string
	declining bool
}

// A step is a move that was made, once or several times in a row.
type step struct {
	*move
	failed bool // on the last try
}

// A use is the loading of a skill.
type use struct {
	skill string
	way   Way
}

// load returns the sessions that match and their episodes, the oldest first. It reads
// only the sessions of which the index has no digest, and leaves it one of each.
func load(ctx context.Context, ix *index.Index, f index.Filter) ([]index.Version, []*episode, error) {
	sessions, err := ix.Versions(ctx, f)
	if err != nil {
		return nil, nil, err
	}
	slices.SortFunc(sessions, func(a, b index.Version) int {
		return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Source, b.Source))
	})
	var moves repertoire
	kind := digest.Kind[[]*episode]{
		Name: digestName, Parts: index.Events,
		Decode: func(s *model.Session, data []byte) ([]*episode, bool) { return decode(data, s, &moves) },
		Make: func(s *model.Session, t *model.Transcript) ([]*episode, []byte) {
			episodes := episodesOf(s, work.Of(t).Standing(), &moves)
			return episodes, encode(episodes)
		},
	}
	episodes, err := kind.Of(ctx, ix, sessions)
	if err != nil {
		return nil, nil, err
	}
	for _, own := range episodes {
		for i := 1; i < len(own); i++ {
			own[i-1].next = own[i]
		}
	}
	var seen work.Originals
	return sessions, slices.DeleteFunc(slices.Concat(episodes...), func(e *episode) bool { return seen.Repeats(e.time, e.request) }), nil
}

// episodesOf keeps only strings and numbers of w: see [index.Index.Scan].
func episodesOf(s *model.Session, w *work.Session, moves *repertoire) (all []*episode) {
	for _, r := range w.Requests() {
		first := &r.Steps[0]
		if first.Inherited {
			continue
		}
		e := &episode{session: s, first: first.N, time: cmp.Or(first.Time, s.Ended)}
		for i := range r.Steps {
			e.take(&r.Steps[i], moves)
		}
		if r.Prompt != nil {
			e.request = opening(r.Prompt.Headline())
			if r.Prompt.Via != model.FromPlan && len(e.steps) > 0 { // a plan is one piece of work
				e.asks = asksOf(e)
			}
		}
		// Only an episode with a telling move can be a job's model.
		e.worked = !slices.ContainsFunc(e.moves, (*move).telling) || ended(w, r, e.failures > 0)
		all = append(all, e)
	}
	return all
}

// ended reports whether the work on a request was not stopped, and left no failure open.
func ended(w *work.Session, r work.Request, failed bool) bool {
	if last := work.Last(r.Steps, (*work.Step).Moves); last == nil || last.Kind == model.Signal {
		return false
	}
	return !failed || !slices.ContainsFunc(w.Part(r).Failures(), func(f *work.Failure) bool { return f.End == work.Open })
}

// wentWell reports whether the work ended well, and the user did not correct it afterwards.
func (e *episode) wentWell() bool {
	return e.worked && (e.next == nil || !speech.IsCorrection(e.next.request))
}

func (e *episode) take(st *work.Step, moves *repertoire) {
	const longestMessage = 1000 // bytes; more is a brief or a pasted page
	if st.Echo {
		return
	}
	e.note(st.Event)
	if st.Subagent != "" {
		return
	}
	e.last = st.N
	if st.Kind == model.User && st.Via != model.Answer && st.Size <= longestMessage {
		e.messages = append(e.messages, message{st.N, strings.Clone(work.Spoken(st.Event)), st.Via == model.Declining})
	}
	c := st.Call
	if c == nil || c.Outcome == model.Rejected || c.Outcome == model.Cancelled {
		return
	}
	e.borrows = e.borrows || st.Skill == "" && strings.Contains(c.Command, "/skills/") && work.Acts(c)
	failed, ran := c.Outcome == model.Failed, false
	for _, name := range moves.namesIn(st) {
		m := moves.move(name)
		if m.role == noise {
			continue
		}
		ran = true
		if n := len(e.steps); n > 0 && e.steps[n-1].move == m {
			e.steps[n-1].failed = failed
		} else if !failed || !shell.Misused(c.Cause) {
			e.steps, e.moves = append(e.steps, step{m, failed}), appendNew(e.moves, m)
		}
	}
	if ran && st.IsRun() {
		e.calls++
		if failed {
			e.failures++
		}
	}
}

// note records the skill that an event loaded, if any.
func (e *episode) note(event *model.Event) {
	c, way := event.Call, ByCommand
	switch {
	case c == nil:
	case c.Changed(): // the skill was read to be edited
		for _, file := range c.Paths {
			if dir, name := path.Split(project.Clean(file)); name == skillFile {
				e.uses = slices.DeleteFunc(e.uses, func(u use) bool { return u == use{path.Base(dir), ByReading} })
			}
		}
		return
	case c.Outcome == model.Failed, c.Outcome == model.Rejected, c.Outcome == model.Cancelled:
		return
	case c.Action == model.Skill:
		way = ByTool
	default:
		way = ByReading
	}
	if event.Skill != "" && e.used(event.Skill) == nil {
		e.uses = append(e.uses, use{event.Skill, way})
	}
}

// used returns the episode's use of a skill, or nil.
func (e *episode) used(skill string) *use {
	for i := range e.uses {
		if strings.EqualFold(bareName(e.uses[i].skill), bareName(skill)) {
			return &e.uses[i]
		}
	}
	return nil
}

// bareName leaves out a plugin's prefix, as in "tools:review".
func bareName(skill string) string { return skill[strings.LastIndexByte(skill, ':')+1:] }

// underSkill reports whether a skill did what was asked: the user called for it,
// or the agent loaded one whose name says the request. Other skills only help.
func (e *episode) underSkill() bool {
	return slices.ContainsFunc(e.uses, func(u use) bool {
		return u.way == ByCommand || !slices.ContainsFunc(wordsOf(bareName(u.skill)), func(w word) bool { return !e.says(w.stem) })
	})
}

func (e *episode) says(stem string) bool {
	return slices.ContainsFunc(e.asks, func(a *ask) bool { return hasStem(a.words, stem) })
}

func (e *episode) has(m *move) bool { return slices.Contains(e.moves, m) }

// sessionsOf counts the sessions of episodes, which are in the order of history.
func sessionsOf(episodes []*episode) (n int) {
	for i, e := range episodes {
		if i == 0 || e.session != episodes[i-1].session {
			n++
		}
	}
	return n
}
