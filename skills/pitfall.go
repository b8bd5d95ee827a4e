package skills

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A pitfall is one way in which a step has failed, and what got past it.
type pitfall struct {
	step     *move
	cause    string
	fix      string
	sessions []*session
	cited    string
}

// pitfalls describes the failures of the draft's steps that were overcome. A
// check fails because of that day's code, so its failures count only if they recur.
func (d *drafter) pitfalls() []string {
	const mostPitfalls, longestCause = 4, 140
	const tellingWords = 4 // of a cause; its particulars come later
	found := map[string]*pitfall{}
	for _, r := range d.records {
		w := work.OfEvents(&r.session.Session, "", r.events)
		for _, failure := range w.Failures() {
			failed := failure.Runs[0]
			step := d.culprit(failed.Call)
			if step == nil || failed.Call.Cause == "" {
				continue
			}
			fix := remedy(r, w, failure, step)
			if fix == "" {
				continue
			}
			words := strings.Fields(shell.CauseKey(failed.Call.Cause))
			command, _, _ := strings.Cut(step.name, " --")
			key := command + "\n" + strings.Join(words[:min(len(words), tellingWords)], " ")
			p := cmp.Or(found[key], &pitfall{step: step})
			if len(fix) > len(p.fix) { // the fullest account
				p.cause, p.fix, p.cited = plain.Line(portable(failed.Call.Cause, r.session), longestCause), fix, cite(r.session, failed.N)
			}
			p.sessions, found[key] = appendNew(p.sessions, r.session), p
		}
	}
	maps.DeleteFunc(found, func(_ string, p *pitfall) bool { return !p.step.telling() && len(p.sessions) < 2 })
	counts := map[string]int{}
	for key, p := range found {
		counts[key] = len(p.sessions)
	}
	var lines []string
	for _, key := range ranked(counts)[:min(len(counts), mostPitfalls)] {
		p := found[key]
		lines = append(lines, fmt.Sprintf("%s failed with %s (%s, %s). What worked: %s.",
			code(brief(p.step)), code(p.cause), terminal.Plural(len(p.sessions), "session"), p.cited, p.fix))
	}
	return lines
}

// culprit returns the draft's step that a failed call is put down to: the last
// of those that tell most. It is nil if the call has none of the steps.
func (d *drafter) culprit(c *model.Call) *move {
	var found *move
	for _, p := range d.parts {
		if makes(c, p.move) && (found == nil || p.role >= found.role) {
			found = p.move
		}
	}
	return found
}

// remedy says what was done between a failure of step and its next success, or
// returns "" if there was none, or if it only took another try.
func remedy(r record, w *work.Session, failure *work.Failure, step *move) string {
	const mostActions = 3
	failed, worked := failure.Runs[0], failure.By
	if worked == nil {
		return ""
	}
	var actions []string
	for _, e := range w.Fix(failed, worked) {
		if !e.Call.Changed() {
			actions = append(actions, general(e.Call, r.session)...)
		} else {
			actions = appendNew(actions, "edit the files concerned")
		}
	}
	if len(actions) > mostActions {
		return "" // too much happened to tell what helped
	}
	before := general(failed.Call, r.session)
	for _, command := range general(worked.Call, r.session) {
		if !slices.Contains(before, command) {
			actions = appendNew(actions, command)
		}
	}
	return strings.Join(actions[:min(len(actions), mostActions+1)], ", then ")
}

// general returns the commands of a call that do something, with placeholders
// for their ids.
func general(c *model.Call, s *session) []string {
	var commands []string
	for _, command := range shell.Parse(c.Command).Commands() {
		switch m := classify(nameOf(command)); {
		case m.role == noise, m.check != "", command.Nested:
		case m.name == "git add":
			commands = append(commands, code(m.name))
		default:
			commands = append(commands, codes(newPattern(m, []sample{{session: s, text: command.Text}}).templates())...)
		}
	}
	return commands
}
