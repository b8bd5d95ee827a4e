package graph

import (
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/model"
)

// describe reads what is shown of an occurrence. The diffs and the agent's
// words are read only with texts.
func (o *occurrence) describe(ctx context.Context, m *index.Matcher, texts bool) (Sighting, error) {
	session, err := m.Session(ctx, o.Doc)
	if err != nil {
		return Sighting{}, err
	}
	parts := index.Events
	if texts {
		parts = index.Prose | index.Inputs
	}
	const afterwards = 4 // room for some thinking, the agent's answer, and what follows it
	t, err := m.Events(ctx, o.Strand, o.n, o.end+1+afterwards, parts)
	if err != nil {
		return Sighting{}, err
	}
	seen := t.Event(o.n)
	s := Sighting{
		Origin: originOf(&session, seen.Time), Pointer: Pointer{Message: o.n, Subagent: o.Subagent},
		Status: o.status, Error: plain.Line(o.line, quoteSize),
	}
	if seen.Call != nil {
		s.Command = subject(seen.Call)
	}
	for _, n := range o.steps {
		s.Steps = append(s.Steps, stepOf(t.Event(n), session.Root))
	}
	if last := t.Event(o.end); o.status == Solved || o.status == Retried {
		s.Pass = quote(o.Subagent, last, subject(last.Call))
	}
	if e := o.explanation(t); e != nil && texts && o.status != Unresolved {
		s.Explanation = quote(o.Subagent, e, e.Text)
	}
	return s, nil
}

func stepOf(e *model.Event, root string) Step {
	step := Step{Message: e.N}
	if !e.Call.Changed() {
		step.Command = plain.Line(e.Call.Command, quoteSize)
		return step
	}
	for _, p := range e.Call.Paths {
		rel, _ := project.Rel(root, p)
		step.Paths = appendNew(step.Paths, rel)
	}
	if e.Call.Action == model.Edit {
		step.Diff = excerpt(e.Call.Input)
	}
	return step
}

// excerpt returns the first lines that a diff removes and adds. Agents repeat
// their context on both sides, which is left out.
func excerpt(diff string) []string {
	const perSide, width = 2, 120
	sides := make(map[string]int) // how much more often a line is added than removed
	var lines []string
	for line := range strings.Lines(diff) {
		if sign := strings.IndexByte("- +", line[0]) - 1; sign == 1 || sign == -1 {
			sides[strings.TrimSpace(line[1:])] += sign
			lines = append(lines, line)
		}
	}
	var removed, added []string
	for _, line := range lines {
		switch text := strings.TrimSpace(line[1:]); {
		case text == "":
		case line[0] == '-' && sides[text] < 0 && len(removed) < perSide:
			removed = append(removed, "- "+plain.Line(text, width))
		case line[0] == '+' && sides[text] > 0 && len(added) < perSide:
			added = append(added, "+ "+plain.Line(text, width))
		}
	}
	return slices.Concat(removed, added)
}

// explanation returns the agent's words that most likely say what was wrong:
// its longest message before the pass, or the answer that ends the work there.
func (o *occurrence) explanation(t *model.Thread) *model.Event {
	var best *model.Event
	for n := o.n + 1; t.Event(n) != nil; n++ {
		e, next := t.Event(n), t.Event(n+1)
		if n > o.end && (e.Call != nil || e.Kind == model.User) {
			break
		}
		concludes := next == nil || next.Call == nil && next.Kind != model.Plan
		switch {
		case e.Kind != model.Assistant || e.Echo:
		case n >= o.end && concludes && (best == nil || best.Size < diagnosisSize || o.status == Reported):
			return e
		case n < o.end && (best == nil || e.Size > best.Size):
			best = e
		}
	}
	if best == nil || best.Size < diagnosisSize {
		return nil
	}
	return best
}

// diagnosisSize is the length below which a message only announces a step:
// "Let me fix that and run the tests again."
const diagnosisSize = 60
