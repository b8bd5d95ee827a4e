package skills

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// pitfalls returns the failures that two sessions met in this job, with what got
// past them. A failure that edits mended belongs to that day's code.
func (d *drafter) pitfalls() []string {
	const mostPitfalls = 4
	causes, remedies := votes{}, map[string]map[string]int{}
	for _, r := range d.records {
		for _, failure := range r.work.Failures() {
			failed := failure.Runs[0]
			remedy := d.remedyOf(r, failed)
			if remedy == "" {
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

// remedyOf is empty unless a failure bears on one of the steps, and they do not avoid it as written.
func (d *drafter) remedyOf(r record, failed *work.Step) string {
	const longestCause = 120
	isStep := func(name string) bool {
		return slices.ContainsFunc(d.parts, func(p part) bool { return strings.HasPrefix(p.name, name) })
	}
	if rewording, found := r.work.RewordingOf(failed); found {
		tempts := strings.HasPrefix(rewording.Wrong, rewording.Right+" ") || rewording.Folder != ""
		if tempts && isStep(rewording.Right) {
			return rewording.Instruction(failed.Call.Cause)
		}
		return ""
	}
	changes := r.work.RemedyOf(failed, failed.Call.Cause).Changes
	oneCommand, hasCause := len(changes) == 1 && changes[0].IsRun(), failed.Call.Cause != "" && !shell.IsSummary(failed.Call.Cause)
	if !oneCommand || !hasCause || !slices.ContainsFunc(failed.Call.Steps, isStep) {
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
func (d *drafter) ending(steps string) (lines []string) {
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
	if goesOn && strings.Contains(steps, "<body>") {
		lines = append(lines, "The text is posted, and the user knows where.")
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

// report returns the agent's words that ended the first turn of a run, or nil.
func (r record) report() *work.Step {
	steps := r.work.Steps
	if reply := work.First(steps, func(st *work.Step) bool { return st.At > 0 && st.IsPrompt() }); reply != nil {
		steps = steps[:reply.At]
	}
	return work.Request{Steps: steps}.Conclusion()
}
