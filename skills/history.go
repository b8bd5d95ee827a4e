package skills

import (
	"cmp"
	"context"
	"path"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A session is the skeleton of a transcript's main thread.
type session struct {
	model.Session
	steps    []step
	episodes []*episode
}

// An episode is a request and the work on it. A bare reply such as "yes" goes on
// with the episode before it.
type episode struct {
	session     *session
	first, last int // its events, [mN]
	from, to    int // its steps, in the session's
	time        time.Time
	request     string
	words       []word
	uses        []use // one for each skill
	calls       int   // commands that ran
	failures    int
}

// A step is a move that was made, once or several times in a row.
type step struct {
	*move
	episode *episode
	event   int      // [mN] of the last try
	failed  bool     // on the last try
	files   []string // for an edit: their names, without folders
}

// A use is the loading of a skill.
type use struct {
	skill string
	way   Way
}

func (e *episode) steps() []step { return e.session.steps[e.from:e.to] }

// load returns the skeletons of the sessions that match, the oldest first.
func load(ctx context.Context, ix *index.Index, f index.Filter) ([]*session, error) {
	listed, err := ix.Sessions(ctx, f)
	if err != nil {
		return nil, err
	}
	var moves repertoire
	lexicons := make(chan *lexicon, runtime.GOMAXPROCS(0)) // unlike a sync.Pool, it outlasts a collection
	for range cap(lexicons) {
		lexicons <- new(lexicon)
	}
	sessions := make([]*session, len(listed))
	err = ix.Scan(ctx, listed, index.Events, func(i int, t *model.Transcript) {
		r := reducer{moves: &moves, lexicon: <-lexicons}
		defer func() { lexicons <- r.lexicon }()
		sessions[i] = r.reduce(t)
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(sessions, func(a, b *session) int {
		return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Source, b.Source))
	})
	return sessions, nil
}

// A reducer turns one transcript into its skeleton, which keeps only its strings
// and numbers: see [index.Index.Scan].
type reducer struct {
	moves   *repertoire
	lexicon *lexicon
	session *session
	current *episode
}

func (r *reducer) reduce(t *model.Transcript) *session {
	r.session = &session{Session: t.Session}
	events := t.Main().Own()
	r.session.steps = make([]step, 0, len(events)/3) // the usual share
	for i := range events {
		e := &events[i]
		if e.Echo {
			continue
		}
		if r.current == nil || work.Begins(e) {
			r.begin(e)
		}
		r.current.last = e.N
		r.current.note(e)
		if e.Call != nil {
			r.call(e)
		}
	}
	for _, thread := range t.Threads[1:] {
		r.delegated(thread.Own())
	}
	return r.session
}

func (r *reducer) begin(e *model.Event) {
	at := len(r.session.steps)
	r.current = &episode{session: r.session, first: e.N, from: at, to: at, time: cmp.Or(e.Time, r.session.Ended)}
	if e.IsPrompt() {
		r.current.request = opening(e.Headline())
		r.current.words = r.lexicon.words(r.current.request, requestWords)
	}
	r.session.episodes = append(r.session.episodes, r.current)
}

func (r *reducer) call(e *model.Event) {
	c := e.Call
	switch {
	case c.Outcome == model.Rejected, c.Outcome == model.Cancelled:
	case c.Changed():
		r.edit(e)
	case c.Action == model.MCP:
		r.add(c.Name, e)
	case c.Action == model.Shell:
		ran := false
		for _, name := range r.moves.namesIn(c) {
			ran = r.add(name, e) != nil || ran
		}
		if ran {
			r.current.calls++
			if c.Outcome == model.Failed {
				r.current.failures++
			}
		}
	}
}

func (r *reducer) edit(e *model.Event) {
	const mostFiles = 8
	s := r.add(editMove, e)
	for _, file := range e.Call.Paths {
		dir, name := path.Split(project.Clean(file))
		if name == skillFile { // the skill was read to be edited
			r.current.uses = slices.DeleteFunc(r.current.uses, func(u use) bool { return u == use{path.Base(dir), ByReading} })
		}
		if len(s.files) < mostFiles && !slices.Contains(s.files, name) {
			s.files = append(s.files, name)
		}
	}
}

// add returns the step that a move became, or nil for noise.
func (r *reducer) add(name string, e *model.Event) *step {
	m := r.moves.move(name)
	if m.role == noise {
		return nil
	}
	if had := r.current.steps(); len(had) == 0 || had[len(had)-1].move != m {
		r.session.steps = append(r.session.steps, step{move: m, episode: r.current})
		r.current.to++
	}
	s := &r.session.steps[r.current.to-1]
	s.event, s.failed = e.N, e.Call.Outcome == model.Failed
	return s
}

// delegated credits a subagent's skills to the episode in which it worked.
func (r *reducer) delegated(events []model.Event) {
	for i := range events {
		e := &events[i]
		if e.Skill == "" || len(r.session.episodes) == 0 {
			continue
		}
		next, _ := slices.BinarySearchFunc(r.session.episodes, e.Time, func(ep *episode, t time.Time) int { return ep.time.Compare(t) })
		r.session.episodes[max(next-1, 0)].note(e)
	}
}

// note records the skill that an event loaded, if any.
func (e *episode) note(event *model.Event) {
	if event.Skill == "" || e.used(event.Skill) != nil {
		return
	}
	way := ByCommand
	if c := event.Call; c != nil {
		switch {
		case c.Outcome == model.Failed, c.Outcome == model.Rejected, c.Outcome == model.Cancelled:
			return
		case c.Action == model.Skill:
			way = ByTool
		default:
			way = ByReading
		}
	}
	e.uses = append(e.uses, use{event.Skill, way})
}

// used returns the episode's use of a skill, or nil. A plugin's prefix, as in
// "tools:review", does not count.
func (e *episode) used(skill string) *use {
	bare := func(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }
	for i := range e.uses {
		if strings.EqualFold(bare(e.uses[i].skill), bare(skill)) {
			return &e.uses[i]
		}
	}
	return nil
}
