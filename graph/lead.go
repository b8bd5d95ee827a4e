package graph

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// mostLeads is how many tasks, decisions and fixes an entry leads with, each.
const mostLeads = 3

// A Decision is a choice that was made about a node, word for word.
type Decision struct {
	By   string `json:"by"` // "user", "agent", or "saved" for a note in memory
	Text string `json:"text"`
	Evidence
}

// A Remedy is an error around a node, and what made it go away.
type Remedy struct {
	Error    string `json:"error"`
	Remedy   string `json:"remedy"`
	Sessions int    `json:"sessions"` // that solved it, among those read
	Evidence
}

// A Use is a way in which a command was run, and passed.
type Use struct {
	Text     string `json:"text"`
	Sessions int    `json:"sessions"` // among those read
	Evidence
}

// noteUse counts the wording of a command that passed, once for each session.
func (h *hub) noteUse(v vertex, e *model.Event, at Evidence) {
	if v.Kind != Command || v.wording == "" || e.Call.Outcome != model.Passed {
		return
	}
	i := slices.IndexFunc(h.uses, func(u Use) bool { return u.Text == v.wording })
	if i < 0 {
		h.uses = append(h.uses, Use{v.wording, 1, at})
	} else if h.uses[i].SessionID != at.SessionID {
		h.uses[i] = Use{v.wording, h.uses[i].Sessions + 1, at}
	}
}

// usualUses returns the wordings that most sessions used.
func (h *hub) usualUses() []Use {
	const most = 2
	slices.SortStableFunc(h.uses, func(a, b Use) int { return b.Sessions - a.Sessions })
	return h.uses[:min(len(h.uses), most)]
}

// An episode is the work on one request in which a node came up.
type episode struct {
	work    *work.Session // a stretch of the session that holds it
	strand  *index.Strand
	request work.Request
	at      Evidence
	weight  float64 // how much of the work was about the node
}

// noteEpisode keeps the weightiest evidence of each request.
func (h *hub) noteEpisode(e episode) {
	i := slices.IndexFunc(h.episodes, func(have episode) bool { return have.request.Steps[0].Event == e.request.Steps[0].Event })
	if i < 0 {
		h.episodes = append(h.episodes, e)
	} else if e.weight > h.episodes[i].weight {
		h.episodes[i] = e
	}
}

// noteRemedy counts a solved error once for each session, and keeps its plainest remedy.
func (h *hub) noteRemedy(form string, r Remedy) {
	have := h.remedies[form]
	switch {
	case have == nil:
		r.Sessions, h.remedies[form] = 1, &r
	case h.lastSolver[form] != r.SessionID:
		if have.Sessions++; len(r.Remedy) < len(have.Remedy) {
			r.Sessions = have.Sessions
			*have = r
		}
	}
	h.lastSolver[form] = r.SessionID
}

// fixes returns the errors that most sessions solved.
func (h *hub) fixes() []Remedy {
	var all []Remedy
	for _, r := range h.remedies {
		all = append(all, *r)
	}
	slices.SortFunc(all, func(a, b Remedy) int { return cmp.Or(b.Sessions-a.Sessions, cmp.Compare(a.Error, b.Error)) })
	return all[:min(len(all), mostLeads)]
}

// decisions returns what people and agents settled on in the work on the node, the
// people's first.
func (h *hub) decisions(ctx context.Context, m *index.Matcher, q *query) ([]Decision, error) {
	const mostRead, focused = 8, 0.33
	var all []Decision
	for _, e := range h.episodes[:min(len(h.episodes), mostRead)] {
		steps := e.request.Steps
		t, err := m.Events(ctx, e.strand, steps[0].N, steps[len(steps)-1].N+1, index.Prose)
		if err != nil {
			return nil, err
		}
		best := bestDecision(t, e.at, func(sentence string) bool { return h.isNamedIn(sentence, q, e.weight >= focused) })
		if best != nil && !slices.ContainsFunc(all, func(d Decision) bool { return d.Text == best.Text }) {
			all = append(all, *best)
		}
	}
	slices.SortStableFunc(all, func(a, b Decision) int { return cmp.Compare(b.By, a.By) })
	return all[:min(len(all), mostLeads)], nil
}

// isNamedIn reports whether a sentence is about the node. A file may go without its
// extension in work that changed little else.
func (h *hub) isNamedIn(sentence string, q *query, focused bool) bool {
	switch name := path.Base(h.Name); h.Kind {
	case Path:
		stem := strings.TrimSuffix(name, path.Ext(name))
		return strings.Contains(sentence, name) || focused && newQuery(stem).isIn(sentence)
	case Command, API:
		return strings.Contains(sentence, h.Name)
	default:
		return q.isIn(sentence)
	}
}

// bestDecision returns the last choice in a thread that is about a node, a person's before an
// agent's, or nil. What an agent says between its calls is about its next step, and no decision.
func bestDecision(t *model.Thread, in Evidence, isAbout func(sentence string) bool) (best *Decision) {
	for i := range t.Events {
		e := &t.Events[i]
		if next := t.Event(e.N + 1); e.Kind == model.Assistant && next != nil && next.Call != nil && next.Call.Action != model.Other {
			continue
		}
		by, sentences := choicesIn(e)
		for _, sentence := range sentences {
			if (best == nil || best.By != "user" || by == "user") && isAbout(sentence) {
				in.Message = e.N
				best = &Decision{by, plain.Line(sentence, reasonSize), in}
			}
		}
	}
	return best
}

// isAboutItself reports whether an agent tells what it is doing, and not how things are to be.
func isAboutItself(sentence string) bool {
	return hasAny(strings.ReplaceAll(sentence, "’", "'"), []string{"I'm ", "I'll ", "I am ", "I will "})
}

// longestDecision is in bytes. A longer sentence is a list of things done, with a choice somewhere in it.
const longestDecision = 240

// choicesIn returns the sentences of an event that choose something, and who wrote them.
func choicesIn(e *model.Event) (by string, sentences []string) {
	switch {
	case e.Echo, e.Undone:
	case e.Via == model.Answer:
		for _, c := range e.Choices() {
			if speech.Decides(c.Answer) && !speech.IsReply(c.Answer) {
				sentences = append(sentences, plain.Line(speech.LastSentence(c.Question), nameSize)+" → "+c.Answer)
			}
		}
		return "user", sentences
	case e.Kind == model.User:
		for _, c := range speech.Constraints(e.Text) {
			if !c.ForNow {
				sentences = append(sentences, c.Text)
			}
		}
		return "user", sentences
	case e.Kind == model.Assistant:
		return "agent", slices.DeleteFunc(speech.Sentences(speech.Prose(e.Text)), func(s string) bool {
			return !speech.Chooses(s) || speech.IsIntention(s) || isAboutItself(s) || len(s) > longestDecision || strings.HasSuffix(s, ":")
		})
	}
	return "", nil
}
