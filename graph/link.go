package graph

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/work/failure"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// nearby is how many events around the agent's words are taken to be about
// them. A person's request is about all that follows it.
const nearby = 15

// A linker reads links off one session's events.
type linker struct {
	*web
	doc     int
	session *model.Session

	subagent string
	thread   *model.Thread
	done     map[*model.Event]bool // the episodes that were read, by their first event
}

// read notes what a spot shows, and what the episode around it does.
func (l *linker) read(at spot, t *model.Thread) {
	l.subagent, l.thread = at.Subagent, t
	e, events := t.Event(at.n), episode(t, at.n)
	if !l.done[&events[0]] {
		l.done[&events[0]] = true
		l.work(events)
	}
	switch {
	case at.bulk != "":
		for _, name := range apisIn(changedLines(e.Call, at.bulk)) {
			for _, file := range l.paths(e) {
				l.tie(newVertex(API, name, e), ChangedIn, file, 1)
			}
		}
	case at.role == index.Asked, at.role == index.Said, at.role == index.Planned:
		if i := at.n - events[0].N; i > 0 || !asks(e) {
			events = events[max(i-nearby, 0):min(i+nearby+1, len(events))]
		}
		l.talk(e, events, at.weight)
	}
}

func changedLines(c *model.Call, input string) string {
	if c == nil || c.Action == model.Write {
		return input
	}
	var b strings.Builder
	for line := range strings.Lines(input) {
		if line[0] == '+' || line[0] == '-' {
			b.WriteString(line[1:])
		}
	}
	return b.String()
}

func (l *linker) paths(e *model.Event) (files []vertex) {
	for _, name := range changedFiles(l.session, e) {
		v := newVertex(Path, name, e)
		v.Project, v.ProjectKey, v.id.key = l.session.Project, l.session.ProjectKey, l.session.ProjectKey+"\n"+name
		v.text = l.session.Root + "/" + name
		files = append(files, v)
	}
	return files
}

// work links the files, commands and errors of an episode. The more files
// changed together, the less each link says.
func (l *linker) work(events []model.Event) {
	var files, unchecked []vertex
	var failures []*model.Event
	wanted := false // something that may have fixed them
	for i := range events {
		e := &events[i]
		changed := l.paths(e)
		files, unchecked = addVertices(files, changed...), addVertices(unchecked, changed...)
		call, ok := callVertex(e)
		if !ok {
			continue
		}
		wanted = l.call(call, e, &events[0]) && e.Call.Check == "" || wanted
		if e.Call.Outcome == model.Failed && e.Call.Cause != "" {
			failures = append(failures, e)
		}
		if e.Call.Check != "" && e.Call.Outcome == model.Passed {
			for _, file := range unchecked {
				l.link(file, CheckedBy, Checks, call, 1/float64(len(unchecked)))
			}
			unchecked = nil
		}
	}
	for _, file := range files {
		if !l.see(file) {
			continue
		}
		wanted = true
		l.askedFor(file, &events[0], 1/float64(len(files)))
		for _, other := range files {
			if other.id != file.id {
				l.tie(file, ChangedWith, other, 1/float64(len(files)))
			}
		}
	}
	for _, e := range failures {
		if failed := errorVertex(e); wanted || l.see(failed) {
			l.fix(failed, e)
		}
	}
}

func (l *linker) askedFor(v vertex, request *model.Event, weight float64) {
	const size, followUp = 80, 0.25
	if !asks(request) {
		return
	}
	if request.Turn > 1 {
		weight *= followUp // "fix that too" says little out of its session
	}
	if words := speech.Own(request.Headline()); words != "" {
		l.tie(v, CameUpFor, newVertex(Topic, plain.Line(words, size), request), weight)
	}
}

// call links a command or a tool, and the routes that it calls, to its error.
// It reports whether any of them is wanted.
func (l *linker) call(call vertex, e, request *model.Event) (wanted bool) {
	callers := []vertex{call}
	if slices.Contains([]string{"curl", "wget", "http", "xh"}, call.Name) {
		for _, name := range apisIn(e.Call.Command) {
			callers = append(callers, newVertex(API, name, e))
		}
	}
	for _, v := range callers {
		if l.see(v) {
			l.askedFor(v, request, 1)
			wanted = true
		}
	}
	if e.Call.Outcome != model.Failed || e.Call.Cause == "" {
		return wanted
	}
	failed := errorVertex(e)
	for _, v := range callers {
		l.link(v, FailsWith, Breaks, failed, 1)
	}
	return wanted
}

func (l *linker) fix(failed vertex, e *model.Event) {
	streak := failure.Follow(l.thread, e.N, l.session.CWD)
	if streak == nil {
		return
	}
	var fix []vertex
	for _, step := range streak.Fix(l.thread.Events, e.N) {
		fix = addVertices(fix, l.paths(step)...)
		if v, ok := callVertex(step); ok && !slices.Contains(e.Call.Steps, v.Name) {
			fix = addVertices(fix, v)
		}
	}
	for _, v := range fix {
		weight := 1 / float64(len(fix))
		if v.Kind == Path && names(failed.Name, v.Name) {
			weight = 1
		}
		l.link(failed, FixedBy, Fixed, v, weight)
	}
}

// talk links the topic and the APIs that a message is about to the work
// around it.
func (l *linker) talk(said *model.Event, around []model.Event, weight float64) {
	var work, apis []vertex
	for i := range around {
		e := &around[i]
		work = addVertices(work, l.paths(e)...)
		if e.Call != nil && !e.Echo && e.Call.Action == model.Shell && e.Call.Outcome == model.Failed && e.Call.Cause != "" {
			work = addVertices(work, errorVertex(e))
		}
	}
	for _, name := range apisIn(said.Text) {
		apis = append(apis, newVertex(API, name, said))
	}
	topic := newVertex(Topic, l.topic, said)
	for _, subject := range append([]vertex{topic}, apis...) {
		if l.see(subject) {
			for _, v := range work {
				l.tie(subject, Involves, v, weight/float64(len(work)))
			}
		}
	}
	if len(apis) > maxPerRelation {
		return // a listing of code, whatever it is about
	}
	for _, api := range apis {
		l.tie(topic, Involves, api, weight/float64(len(apis)))
	}
}

// see notes an event that shows a node, if the node is wanted.
func (l *linker) see(v vertex) bool {
	hub := l.hub(v)
	if hub != nil {
		hub.add(l.evidence(v.at), 0)
	}
	return hub != nil
}

// tie notes a link, if it starts at a node that is wanted.
func (l *linker) tie(from vertex, r Relation, to vertex, weight float64) {
	if l.see(from) {
		l.hub(from).spoke(r, to).add(l.evidence(to.at), weight)
	}
}

func (l *linker) link(from vertex, r, inverse Relation, to vertex, weight float64) {
	l.tie(from, r, to, weight)
	l.tie(to, inverse, from, weight)
}

func (l *linker) evidence(n int) witness {
	return witness{l.doc, Evidence{l.session.ID, l.session.Source, Pointer{n, l.subagent}}}
}
