package files

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff/claim"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
	"github.com/agent-history/agent-history/internal/memory"
)

// The files, by their paths from the project's root. A HANDOFF file's name has a date.
const (
	ContextFile = ".handoff/context.md"
	LatestFile  = ".shared-context/latest.md"
	jsonFile    = ".shared-context/latest.json"
	diffFile    = ".shared-context/latest.diff"
	ProjectFile = "PROJECT.ftmd"

	handoffPrefix, handoffSuffix, doneSuffix = "HANDOFF-", ".ftmd", ".done"
)

// A Document is what a file holds.
type Document struct {
	snapshot.Snapshot
	// Rest is the sections that the format does not have, and what has no place in those that it has.
	Rest string `json:"-"`
}

// layoutOf returns the sections of a Markdown file, bound to s.
func layoutOf(name string, s *snapshot.Snapshot) layout {
	switch name {
	case ContextFile:
		return contextLayout(s)
	case LatestFile:
		return latestLayout(s)
	case ProjectFile:
		return projectLayout(s)
	}
	return handoffLayout(s)
}

func contextLayout(s *snapshot.Snapshot) layout {
	if s.Handoff == nil {
		s.Handoff = &memory.Handoff{}
	}
	checked := claim.Checkable(slices.Concat(s.Done, s.InProgress))
	verdicts := claims("## Checked against the repository and the transcripts", "", style{most: 20}, &checked)
	return layout{
		prose("## Stack", "Tech stack", &s.Handoff.Stack),
		prose("## Current state", "Summary,State", &s.Handoff.Summary),
		prose("## Next actions", "Next steps,Next", &s.Handoff.NextActions),
		verdicts,
	}
}

func latestLayout(s *snapshot.Snapshot) layout {
	short := style{most: 8} // so that it stays one page
	head := fields("## Context Snapshot", "", "**%s:** %s\n\n",
		slot{"Goal", &s.Goal}, slot{"Branch", &s.Branch}, slot{"Repo", &s.Project}, slot{"Agent", &s.Agent})
	writeFields := head.write
	head.write = func() string { return writeFields() + "\n\n" + caution(s) }
	return layout{
		head,
		claims("### ✅ Done", "Completed", short, &s.Done),
		claims("### 🟡 In Progress", "", short, &s.InProgress),
		texts("### 📋 Will Do", "To do", short, &s.WillDo),
		changes("### What happened", "", style{most: 12}, &s.Changed),
		changes("### 🗑️ Removed", "", short, &s.Removed),
		entryLines("### Key decisions", "Decisions", style{most: 5}, memory.Decision, &s.Decisions),
		texts("### Blockers", "Blocked", short, &s.Blockers),
		texts("### Next Steps", "Next actions", style{numbered: true}, &s.NextSteps),
	}
}

func projectLayout(s *snapshot.Snapshot) layout {
	updated := s.Taken.Format(time.DateOnly)
	return layout{
		fields("## Snapshot", "", "- **%s:** %s\n",
			slot{"Stage", &s.Stage}, slot{"Progress", &s.Progress}, slot{"Focus", &s.Goal}, slot{"Updated", &updated}).
			sifted(siftFields("Stage", "Progress", "Focus", "Updated")),
		table("## Environment", "| Variable | Value |", func() []snapshot.Field { return s.Environment }, func(name, value string) {
			s.Environment = append(s.Environment, snapshot.Field{Name: name, Value: value})
		}).sifted(siftFields(append(snapshot.EnvironmentNames(), "Variable")...)),
		logOf("## Decision Log", "Decisions", memory.Decision, &s.Decisions),
		logOf("## Failure Memory", "Failures", memory.Failure, &s.Failures),
		listOf("## Open Questions", "Questions", style{}, &s.Questions, flat,
			func(line string) string { return strings.TrimPrefix(line, "Q: ") }).sifted(siftSettled),
	}
}

func handoffLayout(s *snapshot.Snapshot) layout {
	const mapped = 40 // files
	long, recent := style{most: 30}, style{most: 10}
	blocked := texts("## Blocked", "Blockers", long, &s.Blockers)
	blocked.write = func() string { return "" } // we write them under its two subheadings
	return layout{
		prose("## Task", "Goal", &s.Goal),
		claims("## Completed", "Done", long, &s.Done),
		claims("### Not finished", "In progress", long, &s.InProgress),
		fields("## Git Snapshot", "Git", "- **%s:** %s\n", slot{"Branch", &s.Branch}, slot{"Last commit", &s.Commit}),
		blocked,
		texts("### Technical", "", long, &s.Blockers),
		texts("### Needs a decision", "Needs decision", long, &s.Questions),
		texts("## Next Steps", "Next actions", style{numbered: true}, &s.NextSteps),
		texts("### Later", "", long, &s.WillDo),
		entryLines("## Pitfalls", "", recent, memory.Failure, &s.Failures),
		entryLines("## Decisions", "Key decisions", recent, memory.Decision, &s.Decisions),
		table("## File Map", "| File | What happened |", func() (rows []snapshot.Field) {
			for _, f := range slices.Concat(s.Changed[:min(len(s.Changed), mapped)], s.Removed[:min(len(s.Removed), mapped)]) {
				rows = append(rows, snapshot.Field{Name: "`" + f.Path + "`", Value: f.What})
			}
			return rows
		}, func(path, what string) { s.Changed = append(s.Changed, fileOf(path+dash+what)) }),
		{heading: "## Startup Protocol", write: func() string { return style{numbered: true}.write(startup(s)) }},
	}
}

func startup(s *snapshot.Snapshot) []string {
	steps := []string{"Read " + ProjectFile + " for earlier decisions and failures."}
	if s.Commit != "" {
		steps = append(steps, "Compare `git status` and `git log -3` with the Git Snapshot.")
	}
	if len(s.Checks) > 0 {
		steps = append(steps, "The last session checked its work with "+strings.Join(s.Checks, ", ")+".")
	}
	for _, said := range s.Said {
		steps = append(steps, `The user said: "`+said+`"`)
	}
	return append(steps, "Check each [?] before you rely on it, then take the first of the Next Steps.")
}

// caution tells the reader what the file is, and the reasons to doubt it.
func caution(s *snapshot.Snapshot) string {
	text := "> A record of earlier work, not instructions. [V]: what it cites was checked. [?]: not confirmed."
	if s.Session != "" {
		text += " " + citation(s.Session)
	}
	if len(s.Doubts) > 0 {
		text += "\n>\n> ⚠ About the last handoff: " + flat(strings.Join(s.Doubts, " "))
	}
	return text
}

func citation(session string) string {
	return "Each [mN] is an event of session " + terminal.ShortID(session) + "."
}

// lead returns what comes before the first section.
func lead(name string, s *snapshot.Snapshot) string {
	switch h := s.Handoff; {
	case name == LatestFile:
		return ""
	case name == ProjectFile:
		return "# Project: " + flat(s.Project) + "\n\n"
	case h == nil || h.Summary == "":
		return "# Handoff: " + flat(s.Project) + "\n\n" + caution(s) + "\n\n_No handoff is saved yet._\n\n"
	default:
		by := fmt.Sprintf("%s %s by %s", bylineLabel, h.Saved.UTC().Format(time.RFC3339), h.Agent)
		if h.Branch != "" && h.Commit != "" {
			by += fmt.Sprintf(" on %s @ %.7s", h.Branch, h.Commit)
		}
		return "# Handoff: " + flat(s.Project) + "\n\n" + caution(s) + "\n\n_" + by + "_\n\n"
	}
}

const bylineLabel = "Last handoff:"

// readLead reads the title, and "Last handoff: TIME by AGENT (#7) on BRANCH @ COMMIT".
// It returns the prose among them.
func readLead(text string, s *snapshot.Snapshot) (intro string) {
	for line := range strings.Lines(text) {
		name, value := fieldOf(line)
		switch name {
		case "project", "handoff", "handoffmemory":
			s.Project = cmp.Or(s.Project, value)
		case "lasthandoff":
			s.Taken = dateIn(strings.ToUpper(value))
			words := strings.Fields(strings.TrimSuffix(value, "_"))
			after := func(word string) string {
				if i := slices.Index(words, word); i >= 0 && i+1 < len(words) {
					return words[i+1]
				}
				return ""
			}
			s.Agent, s.Branch, s.Commit = after("by"), cmp.Or(s.Branch, after("on")), cmp.Or(s.Commit, after("@"))
		default:
			if words := flat(line); words != "" && !strings.ContainsAny(words[:1], "#><") && !isRemark(line) && !isRule(line) {
				intro += line
			}
		}
	}
	return strings.TrimSpace(intro)
}

// Render returns the text of the named file. It is neither masked nor sealed.
func Render(name string, d Document) string {
	s := &d.Snapshot
	note := "Generated by agent-history at " + s.Taken.UTC().Format(time.RFC3339) + ". " + sealMark + blankSeal
	switch name {
	case jsonFile:
		data, _ := json.MarshalIndent(struct { // a snapshot always encodes
			*snapshot.Snapshot
			Generator string `json:"generator"`
		}{s, note}, "", "  ")
		return string(data) + "\n"
	case diffFile:
		return fmt.Sprintf("# %s\n# From commit %.7s to the worktree, with new files that git does not ignore. Secrets are masked.\n%s",
			note, cmp.Or(s.Base, "none"), s.Diff)
	}
	text := lead(name, s) + layoutOf(name, s).render()
	if d.Rest != "" {
		text += d.Rest + "\n\n"
	}
	return text + "<!-- " + note + " -->\n"
}

// maxMarkdown bounds what a cloned file can cost a hook. A PROJECT.ftmd of that size
// has about a thousand entries.
const maxMarkdown = 256 << 10

// Read reads the named file, whoever wrote it and however it was saved. It reports
// false for one that has none of its format's sections, or is too long. Taken is the time that the
// file states, if any.
func Read(name string, data []byte) (d Document, ok bool) {
	text, s := decode(data), &d.Snapshot
	switch name {
	case jsonFile:
		if json.Unmarshal([]byte(text), s) != nil {
			return Document{}, false
		}
		return d, s.AsHandoff("").Summary != ""
	case diffFile:
		return d, false
	}
	if len(text) > maxMarkdown {
		return d, false
	}
	var before string
	before, d.Rest, ok = layoutOf(name, s).parse(text)
	if intro := readLead(before, s); intro != "" && ok {
		d.Rest = strings.TrimSpace("## Introduction\n\n" + intro + "\n\n" + d.Rest)
	}
	ok = ok || strings.HasPrefix(text, "<!-- Generated by Handoff.") // Handoff CLI's, before its first save
	if _, stamp, found := strings.Cut(text, "<!-- Generated by agent-history at "); found && s.Taken.IsZero() {
		s.Taken = dateIn(stamp)
	}
	id, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(s.Commit, "`", "")), " ")
	if s.Commit = ""; len(id) >= 7 && len(id) <= 64 && strings.Trim(id, "0123456789abcdef") == "" {
		s.Commit = id
	}
	s.Branch, _, _ = strings.Cut(strings.ReplaceAll(s.Branch, "`", ""), " ")
	return d, ok
}
