package search

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// storyPaths is how many edited files a story names.
const storyPaths = 3

// A story is what surrounds a hit, so that a result answers without a second
// call. What it lacks is nil.
type story struct {
	hit, request *work.Step
	// changes are the edits for the request or, if the hit is a failure that
	// ended, what was done about it. files are those that they changed.
	changes    []*work.Step
	files      []string
	pass       *work.Step // the run that ended the failure
	conclusion *work.Step
}

// storyAt returns the story of an event that the thread holds.
func storyAt(t *model.Thread, at *place, s *model.Session) *story {
	i := at.n - t.Events[0].N
	from := max(i-reach, 0)
	w := work.OfEvents(s, at.Subagent, t.Events[from:min(i+reach, len(t.Events))])
	st := &story{hit: &w.Steps[i-from]}
	request := w.RequestOf(st.hit)
	st.request = request.Prompt
	if st.hit.Call != nil && st.hit.Call.Outcome == model.Failed {
		if failure := w.FailureOf(st.hit); failure != nil && failure.By != nil {
			st.pass, st.changes, request = failure.By, w.Fix(st.hit, failure.By), w.RequestOf(failure.By)
		}
	}
	for i := 0; st.pass == nil && i < len(request.Steps); i++ {
		if step := &request.Steps[i]; len(w.Edited(step)) > 0 {
			st.changes = append(st.changes, step)
		}
	}
	for _, change := range st.changes {
		for _, file := range w.Edited(change) {
			if !slices.Contains(st.files, file) {
				st.files = append(st.files, file)
			}
		}
	}
	if last := request.Conclusion(); last != nil && last.N >= at.n {
		st.conclusion = last
	}
	return st
}

// lines tells the story. The agent's own words need no conclusion after them:
// the room is better spent on more passages.
func (st *story) lines(h *highlighter, title string) (lines []Hit) {
	tell := func(step *work.Step, label, text string) {
		lines = append(lines, h.hit(step.Event, step.Subagent, label, plain.Line(text, lineSize)))
	}
	if st.request != nil && addsToTitle(st.request.Event, title) {
		tell(st.request, label(st.request.Event), st.request.Headline())
	}
	if len(st.files) > 0 {
		tell(st.changes[len(st.changes)-1], "edited", h.paths(st.files, storyPaths))
	} else if len(st.changes) > 0 {
		last := st.changes[len(st.changes)-1]
		tell(last, "ran", last.Call.Command)
	}
	if st.pass != nil {
		tell(st.pass, "passed", st.pass.Call.Command)
	}
	if st.conclusion != nil && st.hit.Kind != model.Assistant {
		tell(st.conclusion, label(st.conclusion.Event), readable(st.conclusion.Event))
	}
	return lines
}

// addsToTitle reports whether a request says something by itself, and is not
// what the title was taken from.
func addsToTitle(request *model.Event, title string) bool {
	const fewestWords = 4
	line := plain.Line(request.Headline(), lineSize)
	return strings.Count(line, " ")+1 >= fewestWords && !strings.HasPrefix(line, strings.TrimSuffix(title, "…"))
}
