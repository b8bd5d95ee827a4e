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

func (b *builder) addHandoff(ctx context.Context) {
	b.Agent, b.NextSteps = b.Handoff.Agent, claim.Items(b.Handoff.NextActions)
	b.author = b.Handoff.Meta
	b.addAccount(ctx, b.Handoff.Summary)
}

// addEarlier adds what lasts of earlier handoffs: their decisions and pitfalls.
func (b *builder) addEarlier(ctx context.Context, handoffs []memory.Revision) {
	for _, h := range handoffs {
		old := builder{Snapshot: &Snapshot{}, zone: b.zone, author: h.Meta}
		old.addAccount(ctx, h.Summary)
		b.Decisions, b.Failures = append(b.Decisions, old.Decisions...), append(b.Failures, old.Failures...)
	}
}

// addAccount sorts what an author wrote: by its labels, and else by its words.
func (b *builder) addAccount(ctx context.Context, text string) {
	var heading part
	for _, item := range claim.Items(text) {
		for _, piece := range cutAtLabels(item, heading) {
			p, rest := partOf(piece)
			if rest == "" {
				heading = p
				continue
			}
			p = cmp.Or(p, heading)
			b.addPart(ctx, p, rest)
			if p == goal {
				heading = unlabelled
			}
		}
	}
}

func (b *builder) addPart(ctx context.Context, p part, text string) {
	isNone := slices.ContainsFunc([]string{"none", "nothing", "n/a", "-"}, func(word string) bool { return same(text, word) })
	if isNone {
		return
	}
	switch p {
	case goal:
		b.Goal = cmp.Or(b.Goal, text)
	case done:
		finished, open := cutAtOpenWork(text)
		b.claim(ctx, &b.Done, finished)
		b.addSentences(ctx, open)
	case inProgress:
		b.claim(ctx, &b.InProgress, text)
	case next:
		b.NextSteps = once(b.NextSteps, text)
	case blocked:
		b.Blockers = once(b.Blockers, text)
	case questions:
		b.Questions = once(b.Questions, text)
	case decisions:
		b.Decisions = append(b.Decisions, b.stated(memory.Decision, text))
	case pitfalls:
		b.Failures = append(b.Failures, b.stated(memory.Failure, text))
	case other:
	case unlabelled:
		b.addSentences(ctx, text)
	}
}

// cutAtOpenWork ends what is labelled as done before a later sentence that plainly
// says otherwise. A finished fix may well mention what was blocked or failed.
func cutAtOpenWork(text string) (finished, open string) {
	for _, sentence := range claim.Split(text) {
		words := prose.Words(sentence)
		isOpen := says(strings.Join(words[:min(len(words), 2)], " "), "blocked on", "blocked by", "waiting for", "waiting on") ||
			says(sentence, "is blocked on", "is blocked by", "are blocked on", "are blocked by", "is failing", "are failing",
				"is broken", "not done", "not yet",
				"still fail", "still fails", "still failing", "still broken", "still blocked", "still need", "still needs")
		if at := strings.Index(text, sentence); isOpen && at > 0 {
			return strings.TrimSpace(text[:at]), text[at:]
		}
	}
	return text, ""
}

func (b *builder) addSentences(ctx context.Context, text string) {
	for _, sentence := range claim.Split(text) {
		switch p, rest := partOf(sentence); {
		case p != unlabelled && rest != "":
			b.addAccount(ctx, sentence)
		case says(sentence, "blocked on", "blocked by", "waiting for", "waiting on"):
			b.Blockers = once(b.Blockers, sentence)
		case says(sentence, "decided", "chose", "agreed"):
			b.Decisions = append(b.Decisions, b.stated(memory.Decision, sentence))
		case says(sentence, "still", "yet", "in progress", "wip", "halfway", "half", "partly", "unfinished", "remains", "remaining",
			"started", "working on", "fails", "fail", "is failing", "are failing", "is broken", "not done", "untested", "todo", "needs"):
			b.claim(ctx, &b.InProgress, sentence)
		default:
			b.claim(ctx, &b.Done, sentence)
		}
	}
}

// says reports whether a text has one of the phrases as whole words.
func says(text string, phrases ...string) bool {
	words := " " + strings.Join(prose.Words(text), " ") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(words, " "+phrase+" ") })
}

// stated makes an entry of a sentence of the account that is being read.
func (b *builder) stated(kind memory.NoteType, text string) Entry {
	e := EntryOf(memory.Note{Meta: b.author, Type: kind, Text: text}, b.zone)
	e.Source = "summary " + b.author.ShortID()
	return e
}

// sumUp fills in what follows from the rest.
func (b *builder) sumUp() {
	b.Decisions, b.Failures = newestFirst(b.Decisions), newestFirst(b.Failures)
	b.WillDo = slices.DeleteFunc(b.WillDo, func(task string) bool {
		return slices.ContainsFunc(b.Done, func(c claim.Claim) bool { return same(c.Text, task) })
	})
	if open := slices.Concat(b.NextSteps, b.WillDo); len(open) > 0 {
		b.Goal = cmp.Or(b.Goal, open[0])
	}
	switch {
	case len(b.Blockers) > 0:
		b.Stage = "Blocked"
	case b.failing:
		b.Stage = "Fixing failures"
	case len(b.InProgress)+len(b.WillDo)+len(b.NextSteps) > 0:
		b.Stage = "In progress"
	default:
		b.Stage = "Nothing open"
	}
	b.Progress = "no tasks recorded"
	if all := b.tasksDone + b.tasksOpen; all > 0 {
		b.Progress = fmt.Sprintf("%d of %d tasks done", b.tasksDone, all)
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
