package ops

import (
	"cmp"
	"context"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/memory/view"
	"github.com/agent-history/agent-history/internal/ops/op"
)

func noteOps() []op.Op {
	return []op.Op{
		op.Define(op.Spec{
			Tool:     "save_memory",
			Command:  "notes add",
			Summary:  "Save a note: a decision, task, blocker or anything else worth knowing later.",
			Guidance: "With id and action, change one instead.",
			Example: `agent-history notes add -t decision "Prices are integer cents: floats lost a cent in refunds"` + "\n" +
				`agent-history notes add --supersedes c27d "Prices are decimals"`,
			Effect: op.Saves,
		}, saveNote),
		op.Define(op.Spec{
			Command: "notes set",
			Summary: "Pin, close, invalidate, archive or reopen a note.",
			Example: "agent-history notes set c27d done\n" + `agent-history notes set e90a invalidate --reason "The port moved to 8443"`,
			Effect:  op.Saves,
		}, func(ctx context.Context, a *app.App, in setNoteArgs) (view.SavedNote, error) {
			return saveNote(ctx, a, saveNoteArgs{noteProject: in.noteProject, ID: in.ID, Action: in.Action, Text: in.Reason})
		}),
		op.Define(op.Spec{
			Command: "notes list",
			Summary: "List the notes that hold here, best first.",
			Example: "agent-history notes list -t task -t blocker\nagent-history notes list --all",
			Effect:  op.ReadOnly,
		}, func(ctx context.Context, a *app.App, in noteFilter) (view.Notes, error) {
			return findNotes(ctx, a, in, "", a.Env.Lang.Text("No notes"))
		}),
		op.Define(op.Spec{
			Tool:    "search_memory",
			Command: "notes search",
			Summary: "Find saved notes, best first.",
			Details: "A note that is found counts as used, and stays fresh for another week.",
			Example: "agent-history notes search rounding",
			Effect:  op.ReadOnly,
		}, func(ctx context.Context, a *app.App, in searchNotesArgs) (view.Notes, error) {
			return findNotes(ctx, a, in.noteFilter, in.Query, a.Env.Lang.Sprintf("No notes match %.80q", in.Query))
		}),
		op.Define(op.Spec{
			Tool:    "list_open_tasks",
			Summary: "List the saved tasks and blockers that are still open.",
			Effect:  op.ReadOnly,
		}, func(ctx context.Context, a *app.App, in openTasksArgs) (view.Notes, error) {
			open := noteFilter{noteProject: in.noteProject, Types: []memory.NoteType{memory.Task, memory.Blocker}, AllBranches: in.AllBranches}
			return findNotes(ctx, a, open, "", "No open tasks or blockers")
		}),
	}
}

// noteProject is a handoffProject that a tool may leave out too.
type noteProject struct {
	Project string `json:"project_path" flag:"project" help:"a path or a project's name (default: the working folder)" toolhelp:"absolute; default: cwd"`
}

type saveNoteArgs struct {
	Text       string          `json:"text" arg:"TEXT..." required:"command" stdin:"dash" help:"the note" toolhelp:"the note, or the reason for an action"`
	Type       memory.NoteType `json:"type" short:"t" enum:"fact,decision,task,blocker,summary,repo_map,assumption,failure,question" help:"what it is (default: fact)" toolhelp:"-"`
	Scope      memory.Scope    `json:"scope" enum:"global,project,branch,task,file" help:"where it holds (default: its file or task, else the project)" toolhelp:"-"`
	Task       string          `json:"task" help:"the name of the task that it belongs to" toolhelp:"-"`
	File       string          `json:"file" complete:"file" help:"the file that it is about" toolhelp:"-"`
	Confidence *float64        `json:"confidence" help:"from 0 to 1 (default: 0.8)" toolhelp:"0 to 1"`
	Pinned     bool            `json:"pinned" flag:"pin" help:"rank it higher, and never let it go stale" toolhelp:"-"`
	Supersedes string          `json:"supersedes" help:"the id of the note that it replaces" toolhelp:"a note's id"`
	Agent      string          `json:"-" flag:"agent" short:"a" help:"who writes it (default: cli)"`
	ID         string          `json:"id" flag:"-"`
	Action     memory.Action   `json:"action" flag:"-" enum:"pin,unpin,done,invalidate,archive,reopen"`
	noteProject
}

type setNoteArgs struct {
	ID     string        `json:"-" arg:"ID" help:"a note's id, or the start of it"`
	Action memory.Action `json:"-" arg:"ACTION" enum:"pin,unpin,done,invalidate,archive,reopen" help:"what to do with it"`
	Reason string        `json:"reason" help:"why"`
	noteProject
}

func saveNote(ctx context.Context, a *app.App, in saveNoteArgs) (view.SavedNote, error) {
	if (in.ID == "") != (in.Action == "") {
		return view.SavedNote{}, fail.New(fail.Usage, "id and action go together").
			Try("pass both to change a note, or text and supersedes to replace one")
	}
	p, _, err := a.SavedProject(ctx, in.Project)
	if err == nil && in.ID == "" && in.Scope != memory.GlobalScope {
		p, err = a.ProjectToSave(ctx, in.Project)
	}
	if err != nil {
		return view.SavedNote{}, err
	}
	var saved view.SavedNote
	meta := a.Author(p, in.Agent)
	if in.ID != "" {
		saved.Note, err = a.Memory().ChangeNote(ctx, p, memory.Change{Meta: meta, Note: in.ID, Action: in.Action, Reason: in.Text})
	} else {
		saved.Note, err = a.Memory().SaveNote(ctx, p, memory.Note{
			Meta: meta, Type: in.Type, Scope: in.Scope, Task: in.Task, Path: a.FileIn(p, in.File), Text: in.Text,
			Confidence: *cmp.Or(in.Confidence, new(memory.DefaultConfidence)), Pinned: in.Pinned, Supersedes: in.Supersedes,
		})
	}
	if err == nil {
		a.RenderSaved(ctx, p)
	}
	return saved, err
}

type noteFilter struct {
	Types       []memory.NoteType `json:"types" flag:"type" short:"t" enum:"fact,decision,task,blocker,summary,repo_map,assumption,failure,question" help:"only notes of this type" toolhelp:"-"`
	Scope       memory.Scope      `json:"-" flag:"scope" enum:"global,project,branch,task,file" help:"only notes of this scope"`
	Task        string            `json:"task" help:"rank this task's notes first"`
	File        string            `json:"file" complete:"file" help:"rank this file's notes first"`
	AllBranches bool              `json:"all_branches" help:"also the notes of other branches" toolhelp:"-"`
	Closed      bool              `json:"include_closed" flag:"all" help:"also archived, done, superseded and invalidated notes" toolhelp:"-"`
	Limit       int               `json:"limit" short:"n" default:"30" tooldefault:"10" help:"notes to show; 0 for all" toolhelp:"-"`
	noteProject
}

type searchNotesArgs struct {
	Query string `json:"query" arg:"QUERY..." required:"command" help:"words to look for" toolhelp:"-"`
	noteFilter
}

func (in searchNotesArgs) ReplyTokens() int { return op.BudgetFor(in.Limit, 30) }

type openTasksArgs struct {
	noteProject
	AllBranches bool `json:"all_branches"`
}

func findNotes(ctx context.Context, a *app.App, in noteFilter, query, sought string) (view.Notes, error) {
	p, place, err := a.SavedProject(ctx, in.Project)
	if err != nil || a.Withholds(place) {
		return view.Notes{Place: place}, err
	}
	a.ImportFiles(ctx, p)
	all, err := a.Memory().Notes(ctx, p, memory.NoteQuery{
		Text: query, Types: in.Types, Scope: in.Scope,
		Branch: project.HeadOf(p.Root).Branch, Task: in.Task, Path: a.FileIn(p, in.File),
		AllBranches: in.AllBranches, Closed: in.Closed,
	})
	if err != nil {
		return view.Notes{}, err
	}
	found := view.Notes{Place: place, Notes: all[:min(len(all), cmp.Or(in.Limit, len(all)))], Total: len(all), Sought: sought}
	if query != "" && a.Surface != app.HTTP {
		if err := a.Memory().MarkUsed(ctx, p, found.Notes); err != nil {
			a.Notef("these notes could not be marked as used: %v", err)
		}
	}
	return found, nil
}
