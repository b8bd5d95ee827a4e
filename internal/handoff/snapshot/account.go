package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/handoff/claim"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/text/prose"
)

func (t *taker) addHandoff(ctx context.Context) {
	t.Agent, t.NextSteps = t.Handoff.Agent, claim.Items(t.Handoff.NextActions)
	t.author = t.Handoff.Meta
	t.addAccount(ctx, t.Handoff.Summary)
}

// addEarlier adds what lasts of earlier handoffs: their decisions and pitfalls.
func (t *taker) addEarlier(ctx context.Context, handoffs []memory.Revision) {
	for _, h := range handoffs {
		old := taker{Snapshot: &Snapshot{}, zone: t.zone, author: h.Meta}
		old.addAccount(ctx, h.Summary)
		t.Decisions, t.Failures = append(t.Decisions, old.Decisions...), append(t.Failures, old.Failures...)
	}
}

// addAccount sorts what an author wrote: by its labels, and else by its words.
func (t *taker) addAccount(ctx context.Context, text string) {
	var heading part
	for _, item := range claim.Items(text) {
		for _, piece := range cutAtLabels(item, heading) {
			p, rest := partOf(piece)
			if rest == "" {
				heading = p
				continue
			}
			p = cmp.Or(p, heading)
			t.addPart(ctx, p, rest)
			if p == goal {
				heading = unlabelled
			}
		}
	}
}

func (t *taker) addPart(ctx context.Context, p part, text string) {
	isNone := slices.ContainsFunc([]string{"none", "nothing", "n/a", "-"}, func(word string) bool { return same(text, word) })
	if isNone {
		return
	}
	switch p {
	case goal:
		t.Goal = cmp.Or(t.Goal, text)
	case done:
		t.claim(ctx, &t.Done, text)
	case inProgress:
		t.claim(ctx, &t.InProgress, text)
	case next:
		t.NextSteps = once(t.NextSteps, text)
	case blocked:
		t.Blockers = once(t.Blockers, text)
	case questions:
		t.Questions = once(t.Questions, text)
	case decisions:
		t.Decisions = append(t.Decisions, t.stated(memory.Decision, text))
	case pitfalls:
		t.Failures = append(t.Failures, t.stated(memory.Failure, text))
	case other:
	case unlabelled:
		t.addSentences(ctx, text)
	}
}

func (t *taker) addSentences(ctx context.Context, text string) {
	for _, sentence := range claim.Split(text) {
		switch p, rest := partOf(sentence); {
		case p != unlabelled && rest != "":
			t.addAccount(ctx, sentence)
		case says(sentence, "blocked on", "blocked by", "waiting for", "waiting on"):
			t.Blockers = once(t.Blockers, sentence)
		case says(sentence, "decided", "chose", "agreed"):
			t.Decisions = append(t.Decisions, t.stated(memory.Decision, sentence))
		case says(sentence, "still", "yet", "in progress", "wip", "halfway", "half", "partly", "unfinished", "remains", "remaining",
			"started", "working on", "fails", "fail", "is failing", "are failing", "is broken", "not done", "untested", "todo", "needs"):
			t.claim(ctx, &t.InProgress, sentence)
		default:
			t.claim(ctx, &t.Done, sentence)
		}
	}
}

// says reports whether a text has one of the phrases as whole words.
func says(text string, phrases ...string) bool {
	words := " " + strings.Join(prose.Words(text), " ") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(words, " "+phrase+" ") })
}

// stated makes an entry of a sentence of the account that is being read.
func (t *taker) stated(kind memory.NoteType, text string) Entry {
	e := EntryOf(memory.Note{Meta: t.author, Type: kind, Text: text}, t.zone)
	e.Source = "summary " + t.author.ShortID()
	return e
}

// sumUp fills in what follows from the rest.
func (t *taker) sumUp() {
	t.Decisions, t.Failures = newestFirst(t.Decisions), newestFirst(t.Failures)
	t.WillDo = slices.DeleteFunc(t.WillDo, func(task string) bool {
		return slices.ContainsFunc(t.Done, func(c claim.Claim) bool { return same(c.Text, task) })
	})
	if open := slices.Concat(t.NextSteps, t.WillDo); len(open) > 0 {
		t.Goal = cmp.Or(t.Goal, open[0])
	}
	switch {
	case len(t.Blockers) > 0:
		t.Stage = "Blocked"
	case t.failing:
		t.Stage = "Fixing failures"
	case len(t.InProgress)+len(t.WillDo)+len(t.NextSteps) > 0:
		t.Stage = "In progress"
	default:
		t.Stage = "Nothing open"
	}
	t.Progress = "no tasks recorded"
	if all := t.tasksDone + t.tasksOpen; all > 0 {
		t.Progress = fmt.Sprintf("%d of %d tasks done", t.tasksDone, all)
	}
}

// AsHandoff returns what a snapshot that was read from a file has to say, within
// the size that the store takes. rest is the text that fitted none of its fields.
func (s *Snapshot) AsHandoff(rest string) memory.Handoff {
	h := memory.Handoff{Meta: memory.Meta{Agent: s.Agent, Branch: s.Branch, Commit: s.Commit}}
	if s.Handoff != nil {
		h.Summary, h.NextActions, h.Stack = s.Handoff.Summary, s.Handoff.NextActions, s.Handoff.Stack
	} else {
		h.Summary = s.account()
		if steps := slices.Concat(s.NextSteps, s.WillDo); len(steps) > 0 {
			h.NextActions = "- " + strings.Join(steps, "\n- ")
		}
	}
	if rest != "" {
		h.Summary += "\n\n" + string(other) + ":\n" + rest
	}
	for _, field := range []*string{&h.Summary, &h.NextActions, &h.Stack} {
		*field = Fit(strings.TrimSpace(*field))
	}
	return h
}

// Fit cuts a text to what the store takes, with room for masks that are longer
// than their secrets.
func Fit(text string) string {
	const most = memory.MaxField * 7 / 8
	for tokens := most / 4; len(text) > most; tokens = tokens * 3 / 4 {
		text = plain.Clip(text, tokens)
	}
	return text
}

// account writes the lists in the form that addAccount reads.
func (s *Snapshot) account() string {
	var b strings.Builder
	if s.Goal != "" {
		fmt.Fprintf(&b, "%s: %s\n", goal, s.Goal)
	}
	write := func(label part, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&b, "%s:\n- %s\n", label, strings.Join(items, "\n- "))
		}
	}
	text := func(c claim.Claim) string { return c.Text }
	write(done, Each(s.Done, text))
	write(inProgress, Each(s.InProgress, text))
	write(blocked, s.Blockers)
	write(questions, s.Questions)
	write(decisions, Each(s.Decisions, Entry.Line))
	write(pitfalls, Each(s.Failures, Entry.Line))
	return b.String()
}

// Each returns the line for each item.
func Each[T any](items []T, line func(T) string) []string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = line(item)
	}
	return lines
}
