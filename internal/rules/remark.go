package rules

import (
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// A remark is a sentence of the user's. It is a directive, or else it can only back
// one up: whoever asks once to "make sure it's a draft" later just says "draft".
type remark struct {
	Quote
	rule      string // Text, as it would stand in a file; empty if it cannot
	gist      gist
	directive bool
	pointed   bool // see [speech.Directive]
	// pressing marks one that is no directive, but corrects the agent or says how things should be.
	pressing bool
	reacts   bool // it is a chat's answer to something that the agent did
	recurs   bool // see [speech.Recurs]
	lasts    bool // see [speech.Lasts]
	force    speech.Force
	fitness  int // as a rule, if it can be one
	message  string
}

const (
	// Prompts beyond directiveBytes are briefs or pasted pages, and only sentences
	// of a prompt as short as a chat's back a directive up.
	directiveBytes = 2000
	chatBytes      = 300
	edge           = 2 // sentences
	// thoughtBytes hold one thought, in however many sentences.
	thoughtBytes = 80
	// resentBytes is longer than what anyone types twice word for word.
	resentBytes = 200
)

func remarksOf(ctx context.Context, s *model.Session, events []model.Event) []remark {
	var all []remark
	var declined *model.Call // what the user has just refused
	if s.Prompts == 1 && s.ToolCalls == 0 && isProbe(events) {
		return nil
	}
	acted := false // the agent has done something that a remark could be about
	for i := range events {
		e := &events[i]
		if ctx.Err() != nil {
			return nil
		}
		if e.Kind == model.User && !e.Undone && e.Size <= directiveBytes && e.Skill == "" {
			all = append(all, remarksIn(s, e, acted, declined)...)
		}
		if e.Call != nil && e.Call.Outcome == model.Rejected {
			declined = e.Call
		} else if e.Kind != model.Signal && e.Kind != model.Injected {
			declined = nil
		}
		acted = acted || e.Kind == model.Tool || e.Kind == model.Assistant
	}
	return all
}

var ordersAnswer = prose.NewList(`reply respond return`)

// isProbe recognises a session in which a program put one question to the agent, and
// said what form the answer must have.
func isProbe(events []model.Event) bool {
	return slices.ContainsFunc(events, func(e model.Event) bool {
		return e.IsPrompt() && slices.ContainsFunc(prose.Words(e.Text), ordersAnswer)
	})
}

func remarksIn(s *model.Session, e *model.Event, reacts bool, declined *model.Call) []remark {
	message := strings.Clone(ownWords(e)) // or it keeps the whole transcript in memory
	directives := speech.Directives(message, declined != nil || e.Via == model.Declining)
	if len(directives) == 0 && len(message) > chatBytes {
		return nil
	}
	var all []remark
	sentences := speech.Sentences(message)
	if len(directives) == 0 && len(message) <= thoughtBytes && len(sentences) > 1 {
		sentences = []string{strings.Join(sentences, " ")} // "pip again? it's uv here"
	}
	for i, sentence := range sentences {
		r := remark{Quote: quote(s, e, sentence), message: message, reacts: reacts && len(message) <= chatBytes}
		j := slices.IndexFunc(directives, func(w speech.Directive) bool { return strings.Contains(sentence, w.Text) })
		if j >= 0 && directives[j].ForNow {
			continue
		}
		if j >= 0 && counts(directives[j], message, reacts, i == 0 || i >= len(sentences)-edge) {
			r.take(directives[j])
			r.lasts = r.directive && (i == 0 || len(message) <= chatBytes) && speech.Lasts(directives[j])
		}
		switch {
		case r.directive && i > 0 && speech.Dangles(sentence):
			r.Text = sentences[i-1] + " " + sentence
			r.rule = joined(speech.Instruction(lastClause(sentences[i-1])), strings.TrimSuffix(sentence, "."))
		case r.directive && declined != nil && r.force < speech.Limit && strings.HasSuffix(r.rule, " first"):
			continue // it puts off that one call
		case r.directive:
		case len(message) > chatBytes || speech.ForNow(sentence):
			continue
		default:
			r.echo(reacts, i < edge)
		}
		if r.rule != "" && !speech.StandsAlone(r.rule) {
			r.rule, r.directive, r.lasts, r.pressing = "", false, false, reacts
		}
		all = append(all, r)
	}
	return all
}

// counts tells a directive from a part of the task. A hint is an aside in a chat, not
// in a first prompt. A long prompt has its standing orders at an edge.
func counts(w speech.Directive, message string, reacts, atEdge bool) bool {
	if w.Force == speech.Hint {
		return reacts && len(message) <= chatBytes
	}
	return w.Pointed || atEdge || len(message) <= chatBytes
}

// take makes r a directive, unless it is about nothing in particular: "don't do it".
func (r *remark) take(w speech.Directive) {
	rule := speech.Instruction(w.Text)
	if main, _, found := strings.Cut(rule, " ("); found && strings.HasSuffix(rule, ")") && !strings.Contains(main, "`") {
		rule = main // an aside is about the occasion
	}
	if head, rest, found := strings.Cut(rule, ", "); found && gistOf(head).weight() <= vague && speech.Instructs(rest) {
		rule = speech.Instruction(rest) // "do this one too, we always validate ids"
	}
	if g := gistOf(rule); g.weight() >= rare || w.Force == speech.Rule && g.weight() >= common {
		r.rule, r.gist, r.directive, r.force, r.pointed = rule, g, true, w.Force, w.Pointed
	}
}

// echo makes r a remark that can back a directive up. A complaint may name the fault
// as well as the cure, so it takes no side. A norm could yet become a rule.
func (r *remark) echo(reacts, early bool) {
	norm := reacts && early && speech.Norm(r.Text)
	r.gist, r.recurs = gistOf(r.Text), reacts && speech.Recurs(r.Text)
	r.pointed = r.recurs || norm || reacts && early && speech.IsCorrection(r.message)
	r.pressing = r.pointed || reacts && (speech.Instructs(r.Text) || speech.Reproaches(r.Text))
	if r.recurs {
		r.gist.set(setting)
	} else if norm {
		r.rule = speech.Instruction(r.Text)
	}
}

// joined makes one rule of a request and the directive that leans on it.
func joined(request, directive string) string {
	if speech.Directs(request) {
		return "When you " + strings.ToLower(request[:1]) + request[1:] + ", " + directive
	}
	return request + ": " + directive
}

func lastClause(sentence string) string {
	if i := strings.LastIndex(sentence, ", "); i >= 0 {
		return sentence[i+len(", "):]
	}
	return sentence
}

// ownWords returns a message without the agent's questions and recommendations,
// which an answer repeats.
func ownWords(e *model.Event) string {
	if e.Via != model.Answer {
		return e.Text
	}
	var answers []string
	for _, c := range e.Choices() {
		if c.Written || !strings.Contains(c.Answer, "(Recommended)") {
			answers = append(answers, c.Answer)
		}
	}
	return strings.Join(answers, "\n")
}

// withoutResends keeps a long prompt only in the first session that has it. One
// task that is started over is not a directive that came back.
func withoutResends(remarks []remark) []remark {
	first := map[string]*model.Session{}
	return slices.DeleteFunc(remarks, func(r remark) bool {
		if len(r.message) < resentBytes {
			return false
		}
		opening := r.message[:resentBytes]
		if first[opening] == nil {
			first[opening] = r.session
		}
		return first[opening] != r.session
	})
}
