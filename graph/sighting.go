package graph

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/internal/work/speech"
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
		Status: o.status, Error: plain.Line(o.line, quoteSize), Instead: o.instead, Difference: o.difference,
		Command: o.command, session: session,
	}
	changes := make([]*model.Event, len(o.steps))
	for i, n := range o.steps {
		changes[i] = lasting(t, t.Event(n), o.end)
	}
	slices.SortFunc(changes, func(a, b *model.Event) int { return a.N - b.N })
	changes = slices.Compact(changes)
	for _, e := range bearing(changes, o.line) {
		s.Steps = append(s.Steps, stepOf(e, session.Root, o.line))
	}
	if last := t.Event(o.end); o.status == Solved || o.status == Retried {
		s.Pass = quote(o.Subagent, last, subject(last.Call))
	}
	if e := o.explanation(t, s.lastStep(o.end)); e != nil && texts && o.status != Unresolved && (!o.instead || o.explainsCommand(e)) {
		s.Explanation = quote(o.Subagent, e, e.Text)
	}
	return s, nil
}

// explainsCommand reports whether a message is about a command that was at fault. An
// agent often corrects one in silence, while it talks of other things.
func (o *occurrence) explainsCommand(e *model.Event) bool {
	said := terms.Keys(e.Text)
	shared := func(word string) bool { return !prose.IsStop(word) && slices.Contains(said, word) }
	return e.N < o.end && slices.ContainsFunc(terms.Keys(o.line+" "+o.difference), shared)
}

// lastStep returns the number of the last step's event, or else otherwise.
func (s *Sighting) lastStep(otherwise int) int {
	if len(s.Steps) == 0 {
		return otherwise
	}
	return s.Steps[len(s.Steps)-1].Message
}

func stepOf(e *model.Event, root, line string) Step {
	step := Step{Message: e.N}
	if !e.Call.Changed() {
		step.Command = change(e.Call)
		return step
	}
	for _, p := range e.Call.Paths {
		rel, _ := project.Rel(root, p)
		step.Paths = appendNew(step.Paths, rel)
	}
	if e.Call.Action == model.Edit {
		step.Diff = excerpt(e.Call, line)
	}
	return step
}

// explanation returns the agent's words that most likely say what was wrong:
// its longest message before the event that completed the remedy, or the answer that
// ends the work at the pass.
func (o *occurrence) explanation(t *model.Thread, remedied int) *model.Event {
	var best *model.Event
	for n := o.n + 1; t.Event(n) != nil; n++ {
		e, next := t.Event(n), t.Event(n+1)
		if n > o.end && (e.Call != nil || e.Kind == model.User) {
			break
		}
		concludes := next == nil || next.Call == nil && next.Kind != model.Plan
		switch {
		case len(o.steps) > 0 && n < o.steps[0] && e.Call != nil && e.Call.Cause == o.line:
			best = nil // what was said so far did not solve it
		case e.Kind != model.Assistant || e.Echo:
		case n >= o.end && concludes && (best == nil || best.Size < diagnosisSize || o.status == Reported):
			return e
		case speech.IsIntention(e.Text) && !speech.GivesReason(e.Text):
		case n <= remedied+1 && n < o.end && (best == nil || e.Size > best.Size):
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
