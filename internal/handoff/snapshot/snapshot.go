// Package snapshot joins all that is known of a project's work into one value.
//
//	latest handoff ─┐
//	live notes ─────┤                        ┌─ resume pack, status, timeline
//	transcripts ────┼─ Take ─▶ Snapshot ─────┼─ commit message
//	git ────────────┘                        └─ the formats of package files
//
// What the author wrote comes first. What they left out is filled in from the
// events of the last session, and what they claim is checked.
package snapshot

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/lang"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/handoff/claim"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A Snapshot is the state of the work on a project, in one worktree. The items of
// its lists are one line each.
type Snapshot struct {
	Taken   time.Time `json:"generated_at"`
	Project string    `json:"project"`
	Branch  string    `json:"branch"`
	Commit  string    `json:"commit"`
	Agent   string    `json:"agent"`                // who worked last
	Session string    `json:"session_id,omitempty"` // whose events fill the gaps; each [mN] is one of them

	Handoff *memory.Handoff `json:"handoff"` // the latest; null if there is none
	Doubts  []string        `json:"doubts"`  // why it may no longer hold

	Goal       string        `json:"goal"`
	Stage      string        `json:"stage"`
	Progress   string        `json:"progress"`
	Done       []claim.Claim `json:"done"`
	InProgress []claim.Claim `json:"in_progress"`
	WillDo     []string      `json:"will_do"`
	NextSteps  []string      `json:"next_steps"`
	Blockers   []string      `json:"blockers"`
	Questions  []string      `json:"questions"`
	Said       []string      `json:"constraints"` // the user's standing words
	Checks     []string      `json:"checks"`      // the commands that checked the work

	Decisions []Entry `json:"decisions"` // newest first
	Failures  []Entry `json:"failures"`  // newest first
	Notes     []Note  `json:"notes"`     // the open ones, best first

	// Changed and Removed compare the worktree with the commit Base.
	Base    string `json:"base"`
	Changed []File `json:"changed"`
	Removed []File `json:"removed"`
	Diff    string `json:"-"`

	Environment []Field `json:"environment,omitempty"` // see [Environment]
}

// A Field is a labelled line.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A Note is an open note, with the verdict on what it cites.
type Note struct {
	memory.NoteState
	Verified bool   `json:"verified"`
	Evidence string `json:"evidence,omitempty"`
}

// SameSitting is how far apart a handoff and a session's end can be and still
// describe one state: an agent saves, and then writes its last answer.
const SameSitting = 10 * time.Minute

// loggedHandoffs is how many handoffs are searched for decisions and pitfalls: as
// many as a log shows entries.
const loggedHandoffs = 30

// Take makes the snapshot of a brief's project. The brief has been verified.
// Notes of the named task, if any, rank first.
func Take(ctx context.Context, env config.Env, store *memory.Store, brief *handoff.Brief, task string) (*Snapshot, error) {
	p, head := brief.Project, project.HeadOf(brief.Project.Root)
	s := &Snapshot{Taken: env.Now().UTC().Truncate(time.Second), Project: p.Name, Branch: head.Branch, Commit: head.Commit, Goal: task}
	handoffs, err := store.Handoffs(ctx, p, loggedHandoffs)
	if err != nil {
		return nil, err
	}
	notes, err := store.Notes(ctx, p, memory.NoteQuery{Branch: head.Branch, Task: task, Closed: true})
	if err != nil {
		return nil, err
	}
	b := builder{Snapshot: s, check: brief.Checker(), zone: env.Zone}
	var before time.Time // work that was finished by then has been handed over already
	if len(handoffs) > 0 {
		s.Handoff = &handoffs[0].Handoff
		s.Doubts = memory.Doubts(lang.English, s.Handoff.Meta, memory.DriftOf(ctx, s.Handoff.Meta, p.Root, env.Vars), env.Now())
		b.addHandoff(ctx)
	}
	if len(handoffs) > 1 {
		before = handoffs[1].Saved
		b.addEarlier(ctx, handoffs[1:])
	}
	b.addNotes(ctx, notes, before)
	if len(brief.Sessions) > 0 {
		b.addSession(ctx, &brief.Sessions[0])
	}
	s.addChanges(ctx, p.Root, env.Vars, handoffs[:min(len(handoffs), 2)])
	b.sumUp()
	return s, nil
}

// A builder fills a snapshot.
type builder struct {
	*Snapshot
	check  *claim.Checker // nil to pass over claims
	zone   *time.Location
	author memory.Meta // of the account that is being read

	tasksDone, tasksOpen int
	failing              bool
}

func (b *builder) addNotes(ctx context.Context, notes []memory.NoteState, since time.Time) {
	for _, n := range notes {
		if n.Status == memory.Superseded || n.Status == memory.Invalidated {
			continue
		}
		text, open := flat(n.Text), n.Status.Open()
		switch {
		case n.Type == memory.Decision:
			b.Decisions = append(b.Decisions, EntryOf(n.Note, b.zone))
		case n.Type == memory.Failure:
			b.Failures = append(b.Failures, EntryOf(n.Note, b.zone))
		case n.Type == memory.Task && open:
			b.WillDo, b.tasksOpen = once(b.WillDo, text), b.tasksOpen+1
		case n.Type == memory.Task && n.Status == memory.Done && n.Used.After(since):
			b.claim(ctx, &b.Done, text)
			b.tasksDone++
		case n.Type == memory.Summary && open && n.Saved.After(since):
			b.author = n.Meta
			b.addAccount(ctx, n.Text)
		case n.Type == memory.Blocker && open:
			b.Blockers = once(b.Blockers, text)
		case n.Type == memory.Question && open:
			b.Questions = once(b.Questions, text)
		}
		if open {
			b.Notes = append(b.Notes, b.checked(ctx, n))
		}
	}
}

// checked checks a note that describes the code. The others may well name a file
// that is yet to be written.
func (b *builder) checked(ctx context.Context, n memory.NoteState) Note {
	const most = 50
	if len(b.Notes) >= most || !slices.Contains([]memory.NoteType{memory.Fact, memory.RepoMap, memory.Assumption}, n.Type) {
		return Note{NoteState: n}
	}
	c := b.check.Check(ctx, flat(n.Text))
	return Note{n, c.Verified, c.Evidence}
}

// addSession fills in what nobody wrote down.
func (b *builder) addSession(ctx context.Context, f *handoff.Facts) {
	h := b.Handoff
	if h != nil && h.Saved.Sub(f.Ended) > 24*time.Hour {
		return // the handoff is about other work
	}
	o, later := f.Outline(), h == nil || f.Ended.Sub(h.Saved) > SameSitting
	b.Session, b.Said, b.Checks, b.Goal = f.SessionID, o.Said, o.Checks, cmp.Or(b.Goal, o.Goal)
	b.tasksDone, b.tasksOpen, b.failing = b.tasksDone+len(f.DoneTodos), b.tasksOpen+len(f.OpenTodos), len(o.Failing) > 0
	for _, todo := range f.DoneTodos {
		b.claim(ctx, &b.Done, flat(todo))
	}
	for _, q := range f.Delivered {
		if q.Kind == work.Commit && !q.Unconfirmed {
			b.claim(ctx, &b.Done, "Made "+q.Text)
		}
	}
	b.addEvents(ctx, f, o, later)
	for _, todo := range f.OpenTodos {
		b.WillDo = once(b.WillDo, flat(todo))
	}
	for _, d := range o.DeadEnds {
		b.Failures = append(b.Failures, deadEnd(d, f, b.zone))
	}
	if later {
		b.Agent = string(f.Source)
	}
	if later && h != nil {
		b.Doubts = append(b.Doubts, "A session of "+b.Agent+" went on after it.")
	}
	leftOpenSince := later && (o.Unfinished != "" || b.failing)
	if f.Next != "" && (len(b.NextSteps) == 0 || leftOpenSince) {
		b.NextSteps = once(b.NextSteps, capital(f.Next))
	}
}

// addEvents adds what the transcript itself bears out.
func (b *builder) addEvents(ctx context.Context, f *handoff.Facts, o handoff.Outline, later bool) {
	const inTranscript = "in the transcript"
	if len(b.Done) == 0 && len(f.Files) > 0 {
		b.claim(ctx, &b.Done, "Edited "+strings.Join(f.Files[:min(len(f.Files), 5)], ", "))
	}
	for i, r := range f.Checks {
		if r.Outcome != model.Passed {
			continue
		}
		c := b.check.Passes(ctx, r.Command)
		stated := slices.ContainsFunc(b.Done, func(have claim.Claim) bool { return strings.Contains(have.Evidence, c.Evidence) })
		if c.Text = o.Checks[i] + " passes"; !stated {
			b.Done = append(b.Done, c)
		}
	}
	if o.Unfinished != "" && later {
		b.InProgress = append(b.InProgress, claim.Claim{Text: o.Unfinished, Verified: true, Evidence: inTranscript})
	}
	for _, text := range o.Failing {
		b.InProgress = append(b.InProgress, claim.Claim{Text: text, Verified: true, Evidence: inTranscript})
	}
}

func (b *builder) claim(ctx context.Context, list *[]claim.Claim, text string) {
	if b.check != nil && !slices.ContainsFunc(*list, func(c claim.Claim) bool { return same(c.Text, text) }) {
		*list = append(*list, b.check.Check(ctx, text))
	}
}

func flat(text string) string { return strings.Join(strings.Fields(text), " ") }

func same(a, b string) bool {
	return strings.EqualFold(strings.TrimRight(a, "."), strings.TrimRight(b, "."))
}

// once appends an item that the list lacks.
func once(list []string, item string) []string {
	if slices.ContainsFunc(list, func(have string) bool { return same(have, item) }) {
		return list
	}
	return append(list, item)
}

// capital starts a sentence, unless its first word could be a name in the code.
func capital(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
