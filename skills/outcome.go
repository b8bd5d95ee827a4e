package skills

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/text/markdown"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// pitfalls returns the failures that two sessions met in this job, with what got
// past them. A failure that edits mended belongs to that day's code.
func (d *drafter) pitfalls() []string {
	const mostPitfalls = 4
	_, hosted := d.job.others()
	causes, remedies := votes{}, map[string]map[string]int{}
	for _, r := range d.records {
		for _, failure := range r.work.Failures() {
			failed := failure.Runs[0]
			remedy := remedyOf(r, failed)
			if remedy == "" || hosted && !slices.ContainsFunc(failed.Call.Steps, func(name string) bool { return hasPart(d.parts, name) }) {
				continue
			}
			key := shell.CauseKey(failed.Call.Cause)
			if causes.add(key, r.session); remedies[key] == nil {
				remedies[key] = map[string]int{}
			}
			remedies[key][strings.ReplaceAll(portable(remedy, r.session), skillFolder, "")]++
		}
	}
	var lines []string
	for _, key := range causes.atLeast(2) {
		lines = append(lines, ranked(remedies[key])[0]+".")
	}
	return lines[:min(len(lines), mostPitfalls)]
}

func remedyOf(r record, failed *work.Step) string {
	const longestCause = 120
	if rewording, found := r.work.RewordingOf(failed); found {
		return rewording.Instruction(failed.Call.Cause)
	}
	changes := r.work.RemedyOf(failed, failed.Call.Cause).Changes
	if len(changes) != 1 || !changes[0].IsRun() || failed.Call.Cause == "" || shell.IsSummary(failed.Call.Cause) {
		return ""
	}
	var commands []string
	for _, c := range work.MainCommands(r.work.Script(changes[0])) {
		m := classify(nameOf(c))
		if m.role == noise || m.incidental() || isRisky(c) {
			return ""
		}
		commands = append(commands, codes(newPattern(m, []sample{{session: r.session, text: c.Text}}).templates())...)
	}
	return fmt.Sprintf("After %s, run %s and try again", code(plain.Line(failed.Call.Cause, longestCause)), strings.Join(commands, ", then "))
}

// ending says how most of the good runs ended.
func (d *drafter) ending() (lines []string) {
	opensPullRequest := func(r record) bool {
		return work.First(r.work.Steps, func(st *work.Step) bool { return st.Attempts(work.PullRequest) && st.Call.Outcome != model.Failed }) != nil
	}
	if d.onlyReports() {
		return []string{"The user has your findings, and no file has changed. Wait for their decision before you change any."}
	}
	if slices.ContainsFunc(d.parts, func(p part) bool { return p.check != "" }) {
		lines = append(lines, "The checks above pass.")
	}
	goesOn := d.parts[len(d.parts)-1].specialAct()
	switch {
	case 2*countFunc(d.records, opensPullRequest) > len(d.records) && hasPart(d.parts, "git push"):
		lines = append(lines, "The pull request is open, and the user has its address.")
	case hasPart(d.parts, "git push") && hasPart(d.parts, "git commit"):
		lines = append(lines, "The work is committed and pushed.")
	case hasPart(d.parts, "git push"):
		lines = append(lines, "The branch is pushed.")
	case goesOn:
	case hasPart(d.parts, "git commit"):
		lines = append(lines, "The work is committed, and not pushed.")
	case slices.ContainsFunc(d.parts, part.edits):
		lines = append(lines, "The user has a summary of what you changed, and nothing is committed.")
	}
	return lines
}

// onlyReports reports whether the job is to find something out: it has no step that changes anything.
func (d *drafter) onlyReports() bool {
	changes := func(p part) bool {
		return p.edits() || p.role == act && !strings.HasPrefix(p.name, "gh api repos") || p.name == "git commit"
	}
	return !slices.ContainsFunc(d.parts, changes)
}

// reportParts names the headings that the agent's reports have had in common.
func (d *drafter) reportParts() string {
	const mostParts, share = 4, 3 // one report in so many
	headings := votes{}
	for _, r := range d.records {
		if report := r.report(); report != nil {
			for line := range markdown.Lines(report.Text) {
				label, _, bold := strings.Cut(strings.TrimPrefix(line.Text, "**"), "**")
				if line.Kind == markdown.Heading || bold && strings.HasPrefix(line.Text, "**") {
					label, _, _ = strings.Cut(label, ":")
					headings.add(strings.ToLower(strings.Trim(label, ". ")), r.session)
				}
			}
		}
	}
	found := slices.DeleteFunc(headings.atLeast(max(len(d.records)/share, share)), func(label string) bool { return !isPlain(label) })
	if len(found) == 0 {
		return ""
	}
	return ", including: " + strings.Join(found[:min(len(found), mostParts)], "; ")
}

// report returns the agent's words that ended the first turn of a run, or nil.
func (r record) report() *work.Step {
	steps := r.work.Steps
	if reply := work.First(steps, func(st *work.Step) bool { return st.At > 0 && st.IsPrompt() }); reply != nil {
		steps = steps[:reply.At]
	}
	return work.Request{Steps: steps}.Conclusion()
}
