package graph

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// nearby is how many events around the agent's words are taken to be about
// them. A person's request is about all that follows it.
const nearby = 15

// mention scales the weight of a session that is not about a topic. It is then
// told only if none is.
const mention = 0.01

// A linker reads links off one session's events.
type linker struct {
	*web
	doc     int
	session *model.Session
	titled  bool // its title has the query
	onTopic bool // it is about the query, and does not merely mention it

	stretch *work.Session
	strand  *index.Strand
	done    map[*model.Event]bool // the requests that were read, by their first event
}

// read notes what a spot shows, and what the work on its request does.
func (l *linker) read(at spot, w *work.Session, st *work.Step) {
	l.stretch, l.strand = w, at.Strand
	e, request := st.Event, w.RequestOf(st)
	if first := request.Steps[0].Event; !l.done[first] {
		l.done[first] = true
		l.work(request)
	}
	switch {
	case at.bulk != "":
		for _, name := range apisIn(changedLines(e.Call, at.bulk)) {
			for _, file := range l.paths(e) {
				l.tie(newVertex(API, name, e), ChangedIn, file, 1)
			}
		}
	case isTalk(at.role) && len(e.Text) >= e.Size && !l.query.isMentionedIn(e.Text):
	case isTalk(at.role), l.titled:
		around := request.Steps
		if i := st.At - around[0].At; st != request.Prompt {
			around = around[max(i-nearby, 0):min(i+nearby+1, len(around))]
		}
		l.talk(e, around, at.weight)
		if topic := newVertex(Topic, l.topic, e); l.onTopic {
			l.episode(topic, request, at.weight)
		} else if l.query.isIn(e.Text) {
			l.episode(topic, request, at.weight*mention)
		}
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
	for _, name := range l.stretch.Edited(&work.Step{Event: e}) {
		v := newVertex(Path, name, e)
		v.Project, v.ProjectKey, v.id.key = l.session.Project, l.session.ProjectKey, l.session.ProjectKey+"\n"+name
		v.text = l.session.Root + "/" + name
		files = append(files, v)
	}
	return files
}

// work links the files, commands and errors of a request. The more files
// changed together, the less each link says.
func (l *linker) work(request work.Request) {
	var files, unchecked []vertex
	var failures []*work.Step
	wanted := false // something that may have fixed them
	for i := range request.Steps {
		e := request.Steps[i].Event
		changed := l.paths(e)
		files, unchecked = addVertices(files, changed...), addVertices(unchecked, changed...)
		call, ok := callVertex(e)
		if !ok {
			continue
		}
		wanted = l.call(call, e, request) || wanted
		l.sideCommands(call, &request.Steps[i], request)
		if e.Call.Outcome == model.Failed && e.Call.Cause != "" {
			failures = append(failures, &request.Steps[i])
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
		l.episode(file, request, 1/float64(len(files)))
		l.askedFor(file, request.Prompt, 1/float64(len(files)))
		for _, other := range files {
			if other.id != file.id {
				l.tie(file, ChangedWith, other, 1/float64(len(files)))
			}
		}
	}
	for _, run := range failures {
		l.failure(run, request, wanted)
	}
}

func (l *linker) askedFor(v vertex, request *work.Step, weight float64) {
	const size, followUp = 80, 0.25
	if request == nil {
		return
	}
	if request.Turn > 1 {
		weight *= followUp // "fix that too" says little out of its session
	}
	if words := speech.Own(request.Headline()); words != "" {
		l.tie(v, CameUpFor, newVertex(Topic, plain.Line(words, size), request.Event), weight)
	}
}

// call notes a command or a tool, and the routes that it calls. It reports whether any of them is wanted.
func (l *linker) call(call vertex, e *model.Event, request work.Request) (wanted bool) {
	for _, v := range callers(call, e) {
		if l.see(v) {
			l.hub(v).noteUse(v, e, l.evidence(e.N).Evidence)
			l.usedFor(v, request)
			wanted = true
		}
	}
	return wanted
}

func callers(call vertex, e *model.Event) []vertex {
	all := []vertex{call}
	if slices.Contains([]string{"curl", "wget", "http", "xh"}, call.Name) {
		for _, name := range apisIn(e.Call.Command) {
			all = append(all, newVertex(API, name, e))
		}
	}
	return all
}

// usedFor ties what was called to its request. A command is run in work of every kind,
// so a request weighs something only if it names it.
func (l *linker) usedFor(v vertex, request work.Request) {
	weight := 0.0
	if v.Kind != Command || request.Prompt != nil && strings.Contains(speech.Own(request.Prompt.Headline()), v.Name) {
		weight = 1
		l.askedFor(v, request.Prompt, weight)
	}
	l.episode(v, request, weight)
}

// culprit returns the command or the tool that a failure came from, if only one can be meant.
func (l *linker) culprit(run *work.Step) (vertex, bool) {
	if !run.IsRun() {
		return callVertex(run.Event)
	}
	blamed := l.stretch.Blamed(run)
	if len(blamed) == 0 || slices.ContainsFunc(blamed, func(c shell.Command) bool { return c.Signature != blamed[0].Signature }) {
		return vertex{}, false
	}
	return commandVertex(blamed[0], run.Event), blamed[0].Signature != ""
}

// failure links an error to where it came from, and to what solved it.
func (l *linker) failure(run *work.Step, request work.Request, fixWanted bool) {
	const ownError = 0.5 // the weight of a request for a command that failed in it
	failed := errorVertex(run.Event)
	l.episode(failed, request, 0)
	wanted := l.see(failed) || fixWanted
	var origins []vertex
	if culprit, ok := l.culprit(run); ok {
		origins = callers(culprit, run.Event)
	}
	for _, v := range origins {
		l.link(v, FailsWith, Breaks, failed, 1)
		l.episode(v, request, ownError)
		wanted = wanted || l.see(v)
	}
	if wanted {
		l.fix(failed, run, origins)
	}
}

// sideCommands notes the wanted commands of a script besides its main one.
func (l *linker) sideCommands(main vertex, run *work.Step, request work.Request) {
	for _, signature := range run.Call.Steps {
		v := newVertex(Command, signature, run.Event)
		if signature == main.Name || shell.Inspects(signature) || !l.see(v) {
			continue
		}
		l.usedFor(v, request)
		for _, c := range l.stretch.Script(run).Commands() {
			if c.Signature == signature {
				v.wording = shortWording(c.Text)
				l.hub(v).noteUse(v, run.Event, l.evidence(run.N).Evidence)
			}
		}
	}
}

// episode notes that a node came up in the work on a request, if the node is wanted.
func (l *linker) episode(v vertex, request work.Request, weight float64) {
	if hub := l.hub(v); hub != nil {
		hub.noteEpisode(episode{l.stretch, l.strand, request, l.evidence(v.at).Evidence, weight})
	}
}

// fix links an error to what solved it, and tells that to the error, its command and those files.
func (l *linker) fix(failed vertex, run *work.Step, origins []vertex) {
	remedy := l.stretch.RemedyOf(run, run.Call.Cause)
	if !remedy.Instead && len(remedy.Changes) == 0 || shell.IsSummary(run.Call.Cause) && !l.see(failed) {
		return
	}
	s := Sighting{Error: failed.Name, Instead: remedy.Instead}
	if s.Instead {
		s.Pass = quote("", remedy.Proof.Event, subject(remedy.Proof.Call))
		s.Difference = correction(l.stretch, run, remedy.Proof)
	}
	var changes []*model.Event
	for _, st := range remedy.Changes {
		changes = append(changes, st.Event)
	}
	var fix []vertex
	for _, e := range bearing(changes, run.Call.Cause) {
		s.Steps, fix = append(s.Steps, stepOf(e, l.session.Root, "")), addVertices(fix, l.paths(e)...)
		for _, c := range work.ChangingCommands(l.stretch.Script(&work.Step{Event: e})) {
			if !slices.Contains(run.Call.Steps, c.Signature) {
				fix = addVertices(fix, commandVertex(c, e))
			}
		}
	}
	for _, v := range fix {
		l.tie(failed, FixedBy, v, 1/float64(len(fix)))
	}
	if len(fix) > 1 { // which of them did it is known only if the error names it
		fix = slices.DeleteFunc(fix, func(v vertex) bool { return v.Kind != Path || !names(run.Call.Cause, v.Name) })
	}
	for _, v := range fix {
		l.tie(v, Fixed, failed, 1)
	}
	for _, v := range append(addVertices(fix, origins...), failed) {
		if hub := l.hub(v); hub != nil {
			hub.noteRemedy(failed.id.key, Remedy{Error: failed.Name, Remedy: s.remedy(), Evidence: l.evidence(run.N).Evidence})
		}
	}
}

// talk links the topic and the APIs that a message is about to the work
// around it.
func (l *linker) talk(said *model.Event, around []work.Step, weight float64) {
	var done, apis []vertex
	for i := range around {
		e := around[i].Event
		done = addVertices(done, l.paths(e)...)
		if around[i].IsRun() && around[i].Acts() && e.Call.Outcome == model.Failed && e.Call.Cause != "" {
			if _, message := shell.Message(e.Call.Cause); l.query.isIn(message) { // others merely happened meanwhile
				done = addVertices(done, errorVertex(e))
			}
		}
	}
	for _, name := range apisIn(said.Text) {
		apis = append(apis, newVertex(API, name, said))
	}
	topic, subjects := newVertex(Topic, l.topic, said), apis
	if l.see(topic) && l.onTopic {
		subjects = append([]vertex{topic}, apis...)
	}
	for _, subject := range subjects {
		if l.see(subject) {
			for _, v := range done {
				l.tie(subject, Involves, v, weight/float64(len(done)))
			}
		}
	}
	if !l.onTopic || len(apis) > maxPerRelation { // many are a listing of code, whatever it is about
		return
	}
	for line := range strings.Lines(said.Text) {
		for _, name := range apisIn(line) {
			if isRoute := strings.Contains(name, "/"); isRoute && l.query.isIn(line) {
				l.tie(topic, Involves, newVertex(API, name, said), weight/float64(len(apis)))
			}
		}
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
	return witness{l.doc, Evidence{l.session.ID, l.session.Source, Pointer{Message: n, Subagent: l.stretch.Steps[0].Subagent}}}
}
