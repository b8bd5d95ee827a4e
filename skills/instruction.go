package skills

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/redact"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

func (d *drafter) step(number int, p part) {
	d.printf("%d. ", number)
	switch {
	case p.instead != nil:
		d.printf("Or, in place of step %d (%d of %d sessions): ", number-1, p.sessions, len(d.Sessions))
	case p.optional:
		d.printf("If needed (%d of %d sessions): ", p.sessions, len(d.Sessions))
	}
	switch {
	case p.name == editMove:
		d.printf("Make the changes%s.\n", prefixed(" in ", list(codes(d.task.edited(p.sessions)), "and")))
	case !p.isCommand():
		d.printf("Call the MCP tool %s%s.\n", code(p.name), prefixed(" with ", list(d.arguments(p.move), "and")))
	case p.stands:
		d.printf("Run the project's %s, such as %s\n", checkNoun(p.check), d.commands(p.move, d.samples(p.move))[0])
	default:
		samples := d.samples(p.move)
		if purpose := caption(samples); purpose != "" && p.telling() {
			d.printf("%s: ", purpose)
		}
		d.printf("%s\n", strings.Join(d.commands(p.move, samples), ", then "))
	}
}

func checkNoun(c model.Check) string {
	switch c {
	case model.Test:
		return "tests"
	case model.Lint:
		return "linter"
	}
	return string(c)
}

// samples returns the commands by which a move was made: those that worked, if any did.
func (d *drafter) samples(m *move) []sample {
	var worked, failed []sample
	for _, r := range d.records {
		for _, e := range r.events {
			if e.Call == nil || e.Call.Outcome == model.Rejected || e.Call.Outcome == model.Cancelled || !makes(e.Call, m) {
				continue
			}
			for _, c := range shell.Parse(e.Call.Command).Commands() {
				s := sample{session: r.session, text: c.Text}
				if len(e.Call.Steps) == 1 {
					s.purpose = e.Call.Detail
				}
				switch {
				case nameOf(c) != m.name:
				case e.Call.Outcome == model.Failed:
					failed = append(failed, s)
				default:
					worked = append(worked, s)
				}
			}
		}
	}
	if len(worked) == 0 {
		return failed
	}
	return worked
}

// makes reports whether a shell call has the signature of a move.
func makes(c *model.Call, m *move) bool {
	program, _, _ := strings.Cut(m.name, " ")
	return slices.Contains(c.Steps, m.name) || slices.Contains(c.Steps, program)
}

func (d *drafter) commands(m *move, samples []sample) []string {
	if len(samples) == 0 {
		return []string{code(m.name)}
	}
	return codes(newPattern(m, samples).templates())
}

// caption returns what agents said a command was for, if two sessions agree on it.
func caption(samples []sample) string {
	const longest = 80
	sessions, counts := map[string][]*session{}, map[string]int{}
	for _, s := range samples {
		if strings.Count(s.purpose, " ") > 1 && len(s.purpose) <= longest && !strings.ContainsAny(s.purpose, "0123456789") {
			text := portable(s.purpose, s.session)
			sessions[text] = appendNew(sessions[text], s.session)
			counts[text] = len(sessions[text])
		}
	}
	if best := ranked(counts); len(best) > 0 && counts[best[0]] > 1 {
		return plain.Line(best[0], longest)
	}
	return ""
}

// wishes returns what the user said, while the task was done, about how to do it.
func (d *drafter) wishes() []string {
	const mostWishes, longest = 4, 160
	var lex lexicon
	var found []string
	for _, r := range slices.Backward(d.records) {
		for _, e := range r.events {
			if e.Kind != model.User {
				continue
			}
			for _, c := range speech.Constraints(e.Text) {
				concerns := slices.ContainsFunc(lex.words(c.Text, requestWords), func(w word) bool {
					return slices.Contains(d.task.cues, w.stem) || slices.ContainsFunc(keyMoves(d.parts), func(m *move) bool { return m.says(w.stem) })
				})
				if concerns && !c.ForNow && len(c.Text) <= longest && len(found) < mostWishes {
					found = appendNew(found, `"`+plain.Line(portable(c.Text, r.session), longest)+`"`)
				}
			}
		}
	}
	return found
}

// argumentLines match the "name: value" lines of a call's Input.
var argumentLines = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^([a-z]\w*): (.+)$`) })

// arguments returns the arguments that most calls of an MCP tool had, with their
// values where those seldom changed.
func (d *drafter) arguments(m *move) []string {
	const longestValue = 60
	calls := 0
	values, sessions := map[string][]string{}, map[*session]bool{}
	for _, r := range d.records {
		for _, e := range r.events {
			if e.Call == nil || e.Call.Name != m.name || e.Call.Outcome == model.Failed {
				continue
			}
			calls, sessions[r.session] = calls+1, true
			for _, match := range argumentLines().FindAllStringSubmatch(e.Call.Input, -1) {
				values[match[1]] = append(values[match[1]], portable(match[2], r.session))
			}
		}
	}
	var found []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if ratio(len(values[name]), calls) < most {
			continue
		}
		counts := map[string]int{}
		for _, value := range values[name] {
			counts[value]++
		}
		if usual := ranked(counts)[0]; ratio(counts[usual], calls) > most && len(sessions) > 1 && len(usual) <= longestValue && !strings.Contains(usual, redact.Marker) {
			name += ": " + usual
		}
		found = append(found, code(name))
	}
	return found
}
