package search

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/text/markdown"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// storyPaths is how many edited files a story names.
const storyPaths = 3

// story tells what surrounds a hit, so that a result answers without a second
// call: the request, the files changed, the pass that followed a failure, and
// the agent's conclusion. It leaves out what the hits and the title show.
func story(t *model.Thread, at *place, s *model.Session, m *marker, hits []Hit) []Hit {
	hit := t.Event(at.n)
	if hit == nil {
		return nil
	}
	var lines []Hit
	tell := func(e *model.Event, label, text string) {
		if !slices.ContainsFunc(hits, func(h Hit) bool { return h.Subagent == at.Subagent && h.Message == e.N && h.Label == label }) {
			line := plain.Line(text, snippetSize)
			lines = append(lines, Hit{Message: e.N, Subagent: at.Subagent, Kind: e.Kind, Label: label, Snippet: line, Marks: m.ranges(line)})
		}
	}

	turn := turnOf(t, hit)
	if request := &turn[0]; addsToTitle(request, s.Title) {
		tell(request, label(request), request.Headline())
	}
	changes := edits(turn, s.Root)
	pass, fix := resolution(t, hit, s)
	if pass != nil {
		changes, turn = fix, turnOf(t, pass)
	}
	if paths := changedPaths(changes); len(paths) > 0 {
		tell(changes[len(changes)-1], "edited", m.paths(paths, storyPaths))
	} else if len(changes) > 0 {
		tell(changes[len(changes)-1], "ran", changes[len(changes)-1].Call.Command)
	}
	if pass != nil {
		tell(pass, "passed", pass.Call.Command)
	}
	if last := conclusion(turn); last != nil && last.N >= hit.N {
		tell(last, label(last), markdown.Plain(last.Text, ""))
	}
	return lines
}

// addsToTitle reports whether e is a request that says something by itself, and
// that the title was not taken from.
func addsToTitle(e *model.Event, title string) bool {
	const fewestWords = 4
	line := plain.Line(e.Headline(), snippetSize)
	return e.IsPrompt() && strings.Count(line, " ")+1 >= fewestWords && !strings.HasPrefix(line, strings.TrimSuffix(title, "…"))
}

// turnOf returns the events of e's turn, as far as the thread holds them.
func turnOf(t *model.Thread, e *model.Event) []model.Event {
	start := slices.IndexFunc(t.Events, func(o model.Event) bool { return o.Turn == e.Turn })
	turn := t.Events[start:]
	if end := slices.IndexFunc(turn, func(o model.Event) bool { return o.Turn != e.Turn }); end >= 0 {
		return turn[:end]
	}
	return turn
}

// resolution returns the pass that followed a failed command, and what was
// done in between.
func resolution(t *model.Thread, e *model.Event, s *model.Session) (pass *model.Event, fix []*model.Event) {
	w := work.OfEvents(s, "", t.Events[e.N-t.Events[0].N:])
	failure := w.FailureOf(&w.Steps[0])
	if failure == nil || failure.By == nil {
		return nil, nil
	}
	for _, st := range w.Fix(&w.Steps[0], failure.By) {
		fix = append(fix, st.Event)
	}
	return failure.By.Event, fix
}

// edits returns the events that changed the work, and not just a plan or a
// scratch file.
func edits(events []model.Event, root string) []*model.Event {
	isWork := func(file string) bool { _, ok := project.WorkFile(root, file); return ok }
	var found []*model.Event
	for i := range events {
		if c := events[i].Call; c != nil && c.Changed() && slices.ContainsFunc(c.Paths, isWork) {
			found = append(found, &events[i])
		}
	}
	return found
}

func changedPaths(events []*model.Event) (paths []string) {
	for _, e := range events {
		if e.Call.Changed() {
			paths = append(paths, e.Call.Paths...)
		}
	}
	return paths
}

// conclusion returns the agent's words that end a turn. Words that a call
// follows are an intention, not a conclusion.
func conclusion(turn []model.Event) *model.Event {
	for i := range slices.Backward(turn) {
		switch e := &turn[i]; {
		case e.Call != nil:
			return nil
		case index.RoleOf(e) == index.Said:
			return e
		}
	}
	return nil
}
