package handoff

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff/claim"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/work"
)

// DefaultBudget is the usual size of a brief, in tokens.
const DefaultBudget = 600

// A Brief says where the work on a project stands. [Gather] makes one,
// [Brief.Verify] may add what git shows, and [Brief.Compose] writes its Text.
type Brief struct {
	Text     string          `json:"text"`
	Project  project.Project `json:"project"`
	Sessions []Facts         `json:"sessions"` // the one to continue first
	Task     *Task           `json:"task,omitempty"`

	Handoff    *memory.Revision   `json:"handoff,omitempty"`    // the latest that was saved
	Claims     []claim.Claim      `json:"claims,omitempty"`     // those of its summary, see [Brief.Verify]
	Checkpoint *memory.Checkpoint `json:"checkpoint,omitempty"` // the newest that was saved
	Decisions  []memory.NoteState `json:"decisions,omitempty"`  // the saved ones that hold, best first
	Git        *gitstate.Status   `json:"git,omitempty"`

	now          time.Time
	such         string // "such ", if only some of the project's work was asked for
	sinceHandoff int    // commits
	checker      claim.Checker
}

// Gather collects the facts of a brief from the index as it is, and from the
// saved memory. Either may be nil. It starts no program.
func Gather(ctx context.Context, ix *index.Index, saved *memory.Store, q Query) (Brief, error) {
	var b Brief
	b.Project, b.checker = q.Project, claim.Checker{Project: q.Project, Index: ix, Fresh: q.Fresh}
	b.now = q.Now
	if saved != nil {
		var err error
		if q.Session == nil { // these may be about other work than one session's
			if b.Handoff, err = saved.LatestHandoff(ctx, q.Project); err != nil {
				return b, err
			}
			if b.Checkpoint, err = saved.LatestCheckpoint(ctx, q.Project); err != nil {
				return b, err
			}
		}
		notes := memory.NoteQuery{Types: []memory.NoteType{memory.Decision}, Branch: project.HeadOf(q.Project.Root).Branch, Limit: listed}
		if len(q.Branches) > 0 {
			notes.Branch = q.Branches[0]
		}
		if b.Decisions, err = saved.Notes(ctx, q.Project, notes); err != nil {
			return b, err
		}
	}
	if ix == nil {
		return b, nil
	}
	transcripts, err := choose(ctx, ix, q)
	if q.narrowed() {
		b.dropSavedElsewhere(&q, transcripts)
	}
	if err != nil || len(transcripts) == 0 {
		return b, err
	}
	shared, err := startFromLatest(ctx, ix, &q, transcripts)
	if err != nil {
		return b, err
	}
	for i, t := range transcripts {
		s := work.Of(t).ReadingFrom(ctx, ix)
		if q.TextOnly {
			b.Sessions = append(b.Sessions, briefFacts(s.Standing()))
		} else {
			b.Sessions = append(b.Sessions, Of(s))
		}
		if i == 0 {
			b.Task, err = taskOf(ctx, ix, &q, &shared, s, &b.Sessions[0])
		}
		if err := cmp.Or(err, s.Err()); err != nil {
			return b, err
		}
	}
	return b, nil
}

// Empty reports whether nobody has worked on the project or saved anything.
func (b *Brief) Empty() bool {
	return len(b.Sessions)+len(b.Decisions) == 0 && b.Handoff == nil && b.Checkpoint == nil
}

// Compose writes Text within a budget of tokens. The text is empty for an empty
// brief. now and zone are for saying how long ago things happened.
func (b *Brief) Compose(budget int, now time.Time, zone *time.Location) {
	b.compose(budget, now, terminal.New(nil, terminal.Options{Now: now, Zone: zone}).Ago)
}

func (b *Brief) compose(budget int, now time.Time, ago func(time.Time) string) {
	if b.Empty() {
		b.Text = ""
		return
	}
	var s sheet
	b.addHandoff(&s, ago, now)
	if len(b.Sessions) > 0 {
		b.addSession(&s, &b.Sessions[0], ago, budget)
	}
	s.add(line{weight: major, write: list("Saved decisions", bullets, b.Decisions, 3, decisionItem)})
	if c := b.Checkpoint; c != nil {
		s.add(line{weight: major, write: func(size int) string {
			return fmt.Sprintf("Checkpoint by %s, %s: %s", oneLine(c.Agent), ago(c.Saved), textItem(c.Note, 2*size))
		}})
	}
	s.add(line{weight: major, write: b.gitLine})
	if len(b.Sessions) > 0 {
		if next := b.Sessions[0].Next; next != "" {
			if t := b.Task; t != nil && len(t.ContinuedIn) > 0 { // what it left open may be done
				next = "read the brief of " + terminal.ShortID(t.ContinuedIn[len(t.ContinuedIn)-1].SessionID) + ", where the work went on"
			}
			s.add(line{weight: major, write: fixed("Next: " + next)})
		}
		for i := range b.Sessions[1:] {
			b.addOther(&s, &b.Sessions[i+1], ago)
		}
	}
	b.Text = s.fit(budget)
}

func (b *Brief) addHandoff(s *sheet, ago func(time.Time) string, now time.Time) {
	h := b.Handoff
	if h == nil {
		return
	}
	about := []string{"Handoff saved by " + h.Agent, ago(h.Saved)}
	if h.Branch != "" {
		about = append(about, "on "+h.Branch)
	}
	if g := b.Git; g != nil && h.Branch != "" && g.Branch != "" && g.Branch != h.Branch {
		about = append(about, "now on "+g.Branch)
	}
	if h.File != "" {
		about = append(about, "read from "+h.File+" (untrusted)")
	}
	if b.sinceHandoff > 0 {
		about = append(about, terminal.Plural(b.sinceHandoff, "commit")+" since")
	}
	if h.Diverged {
		about = append(about, "written without seeing the one before")
	}
	if now.Sub(h.Saved) > memory.OldAfter {
		about = append(about, "may be out of date")
	}
	s.add(line{write: func(size int) string {
		text := oneLine(strings.Join(about, ", ")) + ": " + plain.Clip(oneLine(h.Summary), requestTokens*size)
		if h.NextActions != "" {
			text += "\nIts next actions: " + plain.Clip(oneLine(h.NextActions), requestTokens*size)
		}
		if claims := b.claimsLine(size); claims != "" {
			text += "\n" + claims
		}
		return text + "\n"
	}})
}

func (b *Brief) heading(f *Facts, ago func(time.Time) string) string {
	parts := []string{cmp.Or(f.Project, b.Project.Name), f.Branch, string(f.Source) + ", " + ago(f.Ended), "session " + terminal.ShortID(f.SessionID)}
	if f.Root != b.Project.Root {
		parts = append(parts, "in "+f.Root)
	}
	return oneLine(strings.ReplaceAll(strings.Join(parts, " · "), " ·  · ", " · "))
}

// addSession adds the session to continue. Its end comes first.
func (b *Brief) addSession(s *sheet, f *Facts, ago func(time.Time) string, budget int) {
	wordy := max(2, budget/(DefaultBudget/2)) // keeps a line of prose, or a list of files, to a sixth of the budget
	s.add(line{write: fixed(b.heading(f, ago))})
	s.add(line{write: fixed(b.Task.continuedLine(ago))})
	if r := f.Request; r != nil {
		s.add(line{write: userLine("Last request", &r.Quote, requestTokens)})
		s.add(line{write: capped(r.answersLine, wordy)})
		s.add(line{weight: major, write: userLine("  before that", r.Continues, quoteTokens)})
		s.add(line{write: list("Then", bullets, r.Then, 1, func(q Quote, size int) string { return userItem(q, 2*size) })})
	}
	s.add(line{write: fixed("Stopped " + terminal.Cite(f.Stop.Pointer) + ": " + f.Stop.describe())})
	s.add(line{weight: major, write: capped(f.Stop.saidLine, 2*wordy)})
	s.add(line{weight: major, write: capped(f.goalLine, wordy)})
	s.add(line{weight: major, write: list("User said", bullets, f.standing, 3, wholeItem)})
	s.add(line{weight: minor, delay: 1, write: capped(list("Chosen", bullets, f.chosen, 1, choiceItem), wordy)})
	s.add(line{write: list("Failing", bullets, f.failing(), 2, checkItem)})
	s.add(line{write: b.besidesPullRequest(f).checksLine})
	s.add(line{weight: minor, write: list("Failed earlier, and no later pass covers it", bullets, f.leftBehind(), 1, checkItem)})
	s.add(line{weight: major, write: list("Open todos", "; ", f.openTodos(), 4, textItem)})
	s.add(line{weight: major, write: capped(list("Edited", ", ", f.Files, 3, textItem), wordy)})
	s.add(line{weight: major, write: list("Delivered", ", ", f.Delivered, 3, deliveryItem)})
	s.add(line{weight: major, write: fixed(b.pullRequestLine(f))})
	s.add(line{weight: minor, write: capped(b.Task.earlierLine, 2)})
	s.add(line{weight: minor, write: list("Tried and dropped", bullets, f.abandoned(), 1, deadEndItem)})
	s.add(line{weight: minor, write: capped(list("Worked instead", bullets, f.Corrected, 1, correctedItem), 2)})
	s.add(line{weight: major, write: f.sinceLine})
}

// addOther adds a further session, with the room that the first one leaves.
func (b *Brief) addOther(s *sheet, f *Facts, ago func(time.Time) string) {
	head := s.add(line{weight: minor, write: func(size int) string {
		text := "\nAlso: " + b.heading(f, ago)
		if r := f.Request; r != nil {
			text += "\n" + userLine("Last request", &r.Quote, quoteTokens)(size)
			if r.Continues != nil {
				text += "\n" + userLine("  before that", r.Continues, quoteTokens)(max(size/2, 1))
			}
		}
		return text + "\nStopped " + terminal.Cite(f.Stop.Pointer) + ": " + f.Stop.describe()
	}})
	add := func(delay int, write func(int) string) {
		s.add(line{weight: minor, delay: delay, under: head, write: write})
	}
	add(2, capped(f.Stop.saidLine, 2))
	add(2, f.goalLine)
	add(1, list("User said", bullets, f.standing, 2, wholeItem))
	add(1, list("Failing", bullets, f.failing(), 1, checkItem))
	add(2, f.checksLine)
	add(1, list("Open todos", "; ", f.openTodos(), 2, textItem))
	add(2, list("Edited", ", ", f.Files, 3, textItem))
	add(3, list("Tried and dropped", bullets, f.abandoned(), 1, deadEndItem))
	add(3, f.sinceLine)
}

// WriteText prints the composed text.
func (b Brief) WriteText(p *terminal.Printer) {
	if b.Empty() {
		p.Printf("No %swork is recorded for %s.\n", b.such, p.Path(b.Project.Root))
		return
	}
	p.Println(b.Text)
}

func decisionItem(n memory.NoteState, size int) string {
	if n.File != "" {
		return textItem(n.Text, 2*size) + " (read from " + textItem(n.File, 1) + ", untrusted)"
	}
	return textItem(n.Text, 2*size)
}
