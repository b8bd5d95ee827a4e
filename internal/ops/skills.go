package ops

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/skills"
)

// installedSkills is the topic of the records of what we installed, by name.
const installedSkills = "skills.installed"

func skillsArea() op.Area {
	return op.Area{
		Name: "skills", Title: "Skills",
		Ops:     []op.Op{SuggestSkills().Op, DraftSkill().Op, installSkillOp(), SkillHealth().Op},
		Prompts: []op.Prompt{draftSkillPrompt()},
	}
}

type suggestSkillsArgs struct {
	Sources     app.Sources `json:"sources" default:"all" help:"agents whose work counts" toolhelp:"-"`
	Max         int         `json:"max_candidates" short:"n" default:"5" help:"candidates to show; 0 for all" toolhelp:"-"`
	MinSessions int         `json:"min_sessions" default:"2" help:"sessions in which the work must recur" toolhelp:"-"`
	DaysBack    *int        `json:"days_back" help:"only work of the last days; 0 for all" toolhelp:"-"`
	Since       string      `json:"since" help:"start here instead: 2026-03-14, last week, 7d" toolhelp:"-"`
	Workflows   bool        `json:"include_workflows" default:"true" help:"also list recurring steps that no request names" toolhelp:"-"`
	Project     *string     `json:"project" complete:"project" help:"only this project: a path or a name" toolhelp:"path or name"`
	Team        bool        `json:"-" flag:"team" help:"also mine other people's sessions"`
}

func (in suggestSkillsArgs) ReplyTokens() int { return op.BudgetFor(in.Max, 10) }

// SuggestSkills is the operation suggest_skills.
func SuggestSkills() op.Of[skills.Suggestions] {
	return op.Typed(op.Spec{
		Tool:    "suggest_skills",
		Command: "skills suggest",
		Summary: "Find recurring work that could become a skill.",
		Example: "agent-history skills suggest\nagent-history skills suggest --project . --days-back 30",
		Effect:  op.ReadOnly,
	}, func(ctx context.Context, a *app.App, in suggestSkillsArgs) (skills.Suggestions, error) {
		library, scope, err := a.SkillLibrary(ctx, in.Sources, op.Value(in.Project), in.DaysBack, in.Since, in.Team)
		if err != nil {
			return skills.Suggestions{}, err
		}
		found, err := library.Suggest(ctx, skills.Query{Scope: scope, MinSessions: in.MinSessions, AskedOnly: !in.Workflows, Limit: in.Max})
		if err == nil && found.Total == 0 {
			filter := library.Filter
			filter.Sources, filter.Projects, filter.Since = scope.Sources, scope.Projects, scope.Since
			a.NoteEmpty(ctx, library.Index, filter)
		}
		return found, err
	})
}

type draftSkillArgs struct {
	ID      string      `json:"candidate_id" arg:"ID" help:"a candidate's id, the start of it, or its name" toolhelp:"id or name from suggest_skills"`
	Sources app.Sources `json:"sources" default:"all" help:"agents whose work counts" toolhelp:"-"`
	Project string      `json:"-" flag:"project" complete:"project" help:"draft from this project's runs only"`
	Team    bool        `json:"-" flag:"team" help:"also mine other people's sessions"`
}

// DraftSkill is the operation draft_skill.
func DraftSkill() op.Of[skills.Draft] {
	return op.Typed(op.Spec{
		Tool:    "draft_skill",
		Command: "skills draft",
		Summary: "Draft the SKILL.md for a candidate.",
		Example: "agent-history skills draft cut-release > SKILL.md",
		Effect:  op.ReadOnly,
	}, draftSkill)
}

func draftSkill(ctx context.Context, a *app.App, in draftSkillArgs) (skills.Draft, error) {
	library, scope, err := a.SkillLibrary(ctx, in.Sources, in.Project, nil, "", in.Team)
	if err != nil {
		return skills.Draft{}, err
	}
	draft, err := library.Draft(ctx, in.ID, scope)
	if c := draft.Candidate; c.Installed != "" {
		a.Notef("The installed skill %q covers some or all of this; consider changing that one instead.", c.Installed)
	}
	return draft, err
}

type installSkillArgs struct {
	Text      *string            `json:"skill_md" flag:"-" help:"the text of a SKILL.md; or pass candidate_id"`
	File      string             `json:"-" flag:"file" complete:"file" help:"the SKILL.md to install; - for standard input"`
	ID        *string            `json:"candidate_id" help:"install this candidate's draft" toolhelp:"-"`
	Targets   []agent.SkillOwner `json:"targets" flag:"target" help:"whose skills folder; by default claude and agents, which between them most agents read" toolhelp:"default: claude and agents"`
	Scope     string             `json:"scope" default:"user" enum:"user,project" help:"install for all projects, or into one" toolhelp:"-"`
	Project   *string            `json:"project" complete:"project" help:"the project, for that scope; by default the working folder's" toolhelp:"-"`
	Apply     bool               `json:"apply" help:"write the files; without it, only show them" toolhelp:"false previews"`
	Overwrite bool               `json:"overwrite" help:"replace a skill of the same name, after a backup" toolhelp:"-"`
	Team      bool               `json:"-" flag:"team" help:"the candidate is from other people's sessions too"`
}

func installSkillOp() op.Op {
	return op.Define(op.Spec{
		Tool:     "install_skill",
		Command:  "skills install",
		Summary:  "Install a skill for every agent.",
		Guidance: "Apply only once the user has seen the preview.",
		Example:  "agent-history skills install --candidate-id cut-release\nagent-history skills install --file SKILL.md --scope project --apply",
		Effect:   op.Writes,
	}, func(ctx context.Context, a *app.App, in installSkillArgs) (skills.Installation, error) {
		text, err := skillText(ctx, a, in)
		if err != nil {
			return skills.Installation{}, err
		}
		o := skills.InstallOptions{Apply: in.Apply, Overwrite: in.Overwrite, Backups: a.Env.BackupDir()}
		var owner project.Project
		if in.Scope == "project" {
			if owner, err = a.Project(ctx, op.Value(in.Project)); err != nil {
				return skills.Installation{}, err
			}
			o.Root = owner.Root
		}
		if o.Folders, err = a.SkillTargets(in.Targets, o.Root); err != nil {
			return skills.Installation{}, err
		}
		done, err := skills.Install(text, o)
		if err == nil && done.Applied && slices.ContainsFunc(done.Files, func(f skills.File) bool { return f.State != skills.Unchanged }) {
			err = a.Memory().Keep(ctx, owner, memory.Record{Topic: installedSkills, Key: done.Name, Value: done.Candidate})
		}
		return done, err
	})
}

// skillText returns the SKILL.md that the arguments name, without secrets.
func skillText(ctx context.Context, a *app.App, in installSkillArgs) (string, error) {
	text, id := op.Value(in.Text), op.Value(in.ID)
	if (text == "" && in.File == "") == (id == "") {
		return "", fail.New(fail.Usage, "name one skill to install").
			Try("pass either %s", a.Pick("--file or --candidate-id", "skill_md or candidate_id"))
	}
	if id != "" {
		draft, err := draftSkill(ctx, a, draftSkillArgs{ID: id, Team: in.Team})
		return draft.Text, err
	}
	if in.File != "" {
		read := func() ([]byte, error) { return regularfile.ReadFile(a.Env.Abs(in.File)) }
		if in.File == "-" {
			read = func() ([]byte, error) { return io.ReadAll(io.LimitReader(a.Env.Stdin, regularfile.MaxFile)) }
		}
		data, err := read()
		if err != nil {
			return "", fail.New(fail.NotFound, "read the skill: %w", err).Try("give the path of a SKILL.md")
		}
		text = string(data)
	}
	masked := a.Mask(text)
	if masked != text {
		a.Notef("The skill held what looks like a secret, which was masked.")
	}
	return masked, nil
}

type skillHealthArgs struct {
	DaysBack *int    `json:"days_back" default:"60" help:"judge on the last days; 0 for all" toolhelp:"-"`
	Since    string  `json:"since" help:"start here instead: 2026-03-14, last week, 7d" toolhelp:"-"`
	Project  *string `json:"project" complete:"project" help:"only this project: a path or a name" toolhelp:"path or name"`
	Team     bool    `json:"-" flag:"team" help:"also count other people's sessions"`
}

// SkillHealth is the operation skill_health.
func SkillHealth() op.Of[skills.Report] {
	return op.Typed(op.Spec{
		Tool:    "skill_health",
		Command: "skills health",
		Summary: "Say which installed skills to keep, revise, update or retire.",
		Example: "agent-history skills health --days-back 90",
		Effect:  op.ReadOnly,
	}, func(ctx context.Context, a *app.App, in skillHealthArgs) (skills.Report, error) {
		library, scope, err := a.SkillLibrary(ctx, nil, op.Value(in.Project), in.DaysBack, in.Since, in.Team)
		if err != nil {
			return skills.Report{}, err
		}
		records, err := a.Memory().Records(ctx, installedSkills)
		if err != nil {
			return skills.Report{}, err
		}
		checkup := skills.Checkup{Scope: scope, Installed: map[string]time.Time{}}
		for _, r := range records {
			checkup.Installed[r.Key] = r.Saved
		}
		if here, err := a.Project(ctx, op.Value(in.Project)); err == nil && here.Root != "" { // a name may stand for several
			checkup.Roots = map[string]string{here.Root: here.Key}
		}
		report, err := library.Health(ctx, checkup)
		if err == nil && len(report.Skills) == 0 {
			a.Notef("Looked in %s, and in each project.", strings.Join(library.Folders, ", "))
		}
		return report, err
	})
}

func draftSkillPrompt() op.Prompt {
	return op.Prompt{
		Name:    "draft-skill",
		Summary: "Turn recurring work into a skill.",
		Args:    []op.PromptArg{{Name: "candidate_id", Help: "a candidate's id or name; leave empty to choose one"}},
		Text:    draftSkillText,
	}
}

const writeSkill = `Write the final SKILL.md from the draft, which is mechanical, and from the runs behind it.
- Say what each step is for, and add the judgement that the runs show: what I corrected or insisted on, and how good runs ended.
- Keep the commands that worked, in an order that can be run, and keep the metadata. Invent no command.
- Leave out what belongs to one session, what any agent would do anyway, and destructive steps that are not the job.
- Make the description say what the skill does and when to use it. To read a run in full, call get_session.
Then preview it with install_skill and skill_md, mend what that warns of, and apply it only once I agree.`

func draftSkillText(ctx context.Context, a *app.App, args map[string]string) (string, error) {
	id, start := strings.TrimSpace(args["candidate_id"]), ""
	library, scope, err := a.SkillLibrary(ctx, nil, "", nil, "", false)
	if err != nil {
		return "", err
	}
	if id == "" {
		found, err := library.Suggest(ctx, skills.Query{Scope: scope, Limit: 1})
		if err != nil || found.Total == 0 {
			return "Call suggest_skills, and tell me what it finds. If I choose a candidate, call draft_skill with its id. " + writeSkill, err
		}
		id = found.Candidates[0].ID
		start = "Call suggest_skills, show me the candidates, and let me choose one. The best is below; for another, call draft_skill.\n"
	}
	draft, err := library.Draft(ctx, id, scope)
	if kind := fail.KindOf(err); err != nil && (kind == fail.NotFound || kind == fail.Ambiguous) {
		return fmt.Sprintf("Call suggest_skills and let me choose, since %v. Then call draft_skill. %s", err, writeSkill), nil
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s%s\n\nThis is what draft_skill with candidate_id %q gives, and then the runs.\n%s",
		start, writeSkill, draft.Candidate.ID, plain.Frame(draft.Text+"\n# Runs\n\n"+draft.Evidence())), nil
}
