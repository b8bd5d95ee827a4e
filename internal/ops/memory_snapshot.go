package ops

import (
	"cmp"
	"context"
	"strings"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff/claim"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/ops/op"
)

func snapshotOps() []op.Op {
	return []op.Op{
		op.Define(op.Spec{
			Tool:    "get_resume_pack",
			Command: "handoff pack",
			Summary: "Get the notes, checked claims and open work needed to resume, widest scope first.",
			Example: "agent-history handoff pack\nagent-history handoff pack --task refunds --deep",
			Effect:  op.ReadOnly,
		}, func(ctx context.Context, a *app.App, in packArgs) (snapshot.Pack, error) {
			_, s, err := snapshotOf(ctx, a, in.noteProject, in.Task)
			return snapshot.Pack{Snapshot: s, Task: in.Task, Deep: in.Deep}, err
		}),
		op.Define(op.Spec{
			Tool:    "commit_session",
			Command: "handoff commit",
			Summary: "Save the finished work as a note and propose a commit message. It does not commit.",
			Example: `agent-history handoff commit "Round refunds down" --task refunds`,
			Effect:  op.Saves,
		}, commitSession),
		op.Define(op.Spec{
			Command: "handoff status",
			Summary: "Say in one line where the project stands.",
			Example: "agent-history handoff status",
			Effect:  op.ReadOnly,
		}, func(ctx context.Context, a *app.App, in noteProject) (snapshot.Status, error) {
			_, s, err := snapshotOf(ctx, a, in, "")
			if err != nil {
				return snapshot.Status{}, err
			}
			return s.Status(), nil
		}),
		op.Define(op.Spec{
			Command: "handoff timeline",
			Summary: "List the project's decisions and failures, oldest first.",
			Example: "agent-history handoff timeline",
			Effect:  op.ReadOnly,
		}, func(ctx context.Context, a *app.App, in noteProject) (snapshot.Timeline, error) {
			_, s, err := snapshotOf(ctx, a, in, "")
			if err != nil {
				return snapshot.Timeline{}, err
			}
			return s.Timeline(), nil
		}),
	}
}

type packArgs struct {
	Task string `json:"task" help:"the task at hand, whose notes are included" toolhelp:"-"`
	Deep bool   `json:"deep" help:"whole lists, the changed files, and the notes of every task and file" toolhelp:"more detail"`
	noteProject
}

func (in packArgs) ReplyTokens() int {
	if in.Deep {
		return 3 * op.DefaultBudget
	}
	return op.DefaultBudget
}

// snapshotOf takes the snapshot that a caller asked for.
func snapshotOf(ctx context.Context, a *app.App, in noteProject, task string) (project.Project, *snapshot.Snapshot, error) {
	p, place, err := handoffProject(in).read(ctx, a)
	if err != nil {
		return p, nil, err
	}
	if a.Withholds(place) {
		return p, nil, fail.New(fail.Refused, "the user has paused the memory of %s: nothing is read or saved", p.Name)
	}
	s, err := a.Snapshot(ctx, p, task)
	if err != nil {
		return p, nil, err
	}
	if s.Handoff == nil {
		a.Delivered(p, nil)
	} else {
		a.Delivered(p, &memory.Revision{Handoff: *s.Handoff})
	}
	return p, s, nil
}

type commitSessionArgs struct {
	Summary string `json:"summary" arg:"[SUMMARY]" stdin:"dash" help:"what was finished (default: what the snapshot shows as done)" toolhelp:"what was finished"`
	Task    string `json:"task" help:"the task's name, or the id of a task note to close" toolhelp:"name, or a task note's id to close"`
	noteProject
}

type committedSession struct {
	Note    memory.NoteState   `json:"note"`
	Closed  []memory.NoteState `json:"closed_tasks"`
	Claims  []claim.Claim      `json:"claims"`
	Files   []gitstate.Change  `json:"uncommitted"`
	Message string             `json:"commit_message"`
}

func commitSession(ctx context.Context, a *app.App, in commitSessionArgs) (result committedSession, err error) {
	p, err := handoffProject(in.noteProject).write(ctx, a)
	if err != nil {
		return result, err
	}
	summary := strings.TrimSpace(in.Summary)
	if summary == "" {
		if summary, err = finishedWork(ctx, a, p); err != nil {
			return result, err
		}
	}
	note := memory.Note{Meta: a.Author(p, ""), Type: memory.Summary, Task: in.Task, Text: summary, Confidence: memory.DefaultConfidence}
	if result.Note, err = a.Memory().SaveNote(ctx, p, note); err != nil {
		return result, err
	}
	if result.Closed, err = a.CloseTasks(ctx, p, strings.TrimSpace(in.Task)); err != nil {
		return result, err
	}
	var recent []gitstate.Commit
	if repo, err := gitstate.Open(p.Root, a.Env.Vars); err == nil { // the message is of use without git's answers too
		status, _ := repo.Status(ctx)
		recent, _ = repo.Commits(ctx, gitstate.Query{Max: 20})
		result.Files = status.Changes
	}
	result.Claims, result.Message = a.CheckClaims(ctx, p, result.Note.Text), snapshot.CommitMessage(result.Note.Text, recent)
	a.RenderSaved(ctx, p)
	return result, nil
}

func finishedWork(ctx context.Context, a *app.App, p project.Project) (string, error) {
	s, err := a.Snapshot(ctx, p, "")
	if err != nil {
		return "", err
	}
	if len(s.Done) == 0 {
		return "", fail.New(fail.Usage, "nothing is recorded as done in %s", p.Name).Try("give a summary of what was finished")
	}
	return snapshot.Fit(bullets(snapshot.Each(s.Done, func(c claim.Claim) string { return c.Text }))), nil
}

func (r committedSession) WriteText(p *terminal.Printer) {
	const listed = 20
	p.Printf("%s Saved the work as note %s.\n", terminal.Good("✓"), terminal.Accent(r.Note.ShortID()))
	for _, n := range r.Closed {
		p.Printf("%s Closed task %s.\n", terminal.Good("✓"), terminal.Accent(n.ShortID()))
	}
	for _, c := range claim.Checkable(r.Claims) {
		p.Println(c.Mark(), c.Evidence)
	}
	p.Heading("Proposed commit message")
	p.Indent("  ", r.Message)
	p.Println()
	files := snapshot.Each(r.Files[:min(len(r.Files), listed)], func(c gitstate.Change) string { return c.Path })
	if len(r.Files) > listed {
		files = append(files, "…")
	}
	p.Hintf("Nothing was committed. Uncommitted: %s", cmp.Or(strings.Join(files, ", "), "none"))
}
