package ops

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/ops/op"
)

type checkpointArgs struct {
	Note    string  `json:"note" arg:"NOTE..." stdin:"dash" help:"what the next worker should know; - reads standard input" toolhelp:"what the next worker should know"`
	Project *string `json:"project" complete:"project" help:"a path or a name; by default the working folder" toolhelp:"default cwd"`
	Apply   bool    `json:"apply" help:"also write .agent-context/HANDOFF.md in the project"`
}

type checkpointResult struct {
	Checkpoint memory.Checkpoint `json:"checkpoint"`
	File       string            `json:"file"`
	Applied    bool              `json:"applied"`
	Backup     string            `json:"backup,omitempty"` // of a file there that we had not written
}

func checkpointOp() op.Op {
	return op.Define(op.Spec{
		Tool:     "save_checkpoint",
		Command:  "checkpoint",
		Summary:  "Save a note together with the project's brief, for whoever continues.",
		Details:  "Later briefs show the newest checkpoint's note. Nothing is written into the project without `--apply`.",
		Example:  "agent-history checkpoint \"retry loop done; the cap is next\" --apply",
		Effect:   op.Writes,
		Unframed: true,
	}, saveCheckpoint)
}

func saveCheckpoint(ctx context.Context, a *app.App, in checkpointArgs) (result checkpointResult, err error) {
	p, err := a.Project(ctx, op.Value(in.Project))
	if err != nil {
		return result, err
	}
	if err := a.CheckProjectFolder(a.Pick("--project", "project"), p.Root); err != nil {
		return result, err
	}
	brief, err := a.Brief(ctx, handoff.Query{Project: p, Sessions: app.BriefSessions})
	if err != nil {
		return result, err
	}
	brief.Checkpoint = nil // the new one takes its place
	brief.Compose(handoff.DefaultBudget, a.Env.Now(), a.Env.Zone)
	result.Checkpoint, err = a.Memory().SaveCheckpoint(ctx, p, memory.Checkpoint{Meta: a.Author(p, ""), Note: in.Note, Brief: brief.Text})
	result.File = filepath.Join(p.Root, handoff.FileName)
	if err != nil || !in.Apply {
		return result, err
	}

	change, ours, err := handoff.PlanFile(p.Root, result.Checkpoint)
	if err == nil {
		backups := ""
		if !ours {
			backups = a.Env.BackupDir()
		}
		result.Backup, err = change.Apply(backups)
	}
	if err != nil {
		return result, fmt.Errorf("the checkpoint is saved, but its file is not: %w", err)
	}
	result.Applied = true
	return result, nil
}

func (r checkpointResult) WriteText(p *terminal.Printer) {
	p.Printf("Saved checkpoint %s for %s.\n", terminal.Accent(r.Checkpoint.ShortID()), r.Checkpoint.Project)
	if !r.Applied {
		p.Hintf("To write it to %s too, pass %s.", p.Path(r.File), p.Pick("--apply", "apply=true"))
		return
	}
	p.Printf("Wrote %s.\n", p.Path(r.File))
	if r.Backup != "" {
		p.Printf("The file that was there is kept as %s.\n", p.Path(r.Backup))
	}
}
