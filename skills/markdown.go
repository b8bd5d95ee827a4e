package skills

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// A drafter writes one SKILL.md.
type drafter struct {
	Candidate
	records []record
	out     strings.Builder
}

func (d *drafter) printf(format string, args ...any) { fmt.Fprintf(&d.out, format, args...) }

func (d *drafter) write() string {
	title := titleOf(d.Name)
	d.printf("---\nname: %s\ndescription: %s\nmetadata:\n  %s: %s\n---\n\n", yamlName(d.Name), strconv.Quote(d.description(title)), candidateKey, d.ID)
	d.printf("# %s\n\n## Steps\n\n", title)
	for i, p := range d.parts {
		d.step(i+1, p)
	}
	if strings.Contains(d.out.String(), "<") {
		d.printf("\nFill in each `<placeholder>` from the request, or from the output of an earlier step.\n")
	}
	d.section("What the user has asked for", d.wishes())
	d.section("Known failures", d.pitfalls())
	d.evidence()
	return plain.Text(d.out.String())
}

func (d *drafter) section(title string, items []string) {
	if len(items) > 0 {
		d.printf("\n## %s\n\n- %s\n", title, strings.Join(items, "\n- "))
	}
}

// titleOf turns a name into a heading.
func titleOf(name string) string {
	words := strings.Split(name, "-")
	for i, w := range words {
		if among("pr mr ci api db sql ui url aws", w) {
			words[i] = strings.ToUpper(w)
		}
	}
	title := strings.Join(words, " ")
	return strings.ToUpper(title[:1]) + title[1:]
}

// yamlName quotes a name only where YAML might read it as a number or a truth.
func yamlName(name string) string {
	if name[0] >= 'a' && strings.Contains(name, "-") {
		return name
	}
	return strconv.Quote(name)
}

// description says what the skill does and when to use it. It is all that an
// agent sees before it decides.
func (d *drafter) description(title string) string {
	var names []string
	for _, m := range keyMoves(d.parts) {
		names = append(names, brief(m))
	}
	text := fmt.Sprintf("%s, using %s.", title, list(slices.Compact(names), "and"))
	if len(d.Requests) == 0 {
		text = fmt.Sprintf("Run %s in the order that has worked before. Use when a task needs %s.", list(d.Steps, "and"), list(names, "or"))
	} else {
		quoted := make([]string, len(d.Requests))
		for i, request := range d.Requests {
			quoted[i] = "'" + request + "'"
		}
		text += " Use when the user says something like " + list(quoted, "or") + "."
	}
	// Agents refuse markup here, and some end the front matter at any "---".
	return plain.Line(strings.NewReplacer("<", "", ">", "", "---", "-").Replace(text), longestDescription)
}

// brief shortens a move's name for a sentence.
func brief(m *move) string {
	if tool, _, found := strings.Cut(m.name, " api "); found {
		return tool + " api"
	}
	return strings.ReplaceAll(strings.TrimPrefix(m.name, mcpPrefix), "__", " ")
}

func list(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}

func (d *drafter) evidence() {
	const cited = 5
	var sources []string
	for _, source := range d.Sources {
		sources = append(sources, string(source))
	}
	d.printf("\n## Evidence\n\nDrafted by agent-history from %s in %s of %s, last on %s.\n\n", terminal.Plural(d.Runs, "run"),
		terminal.Plural(len(d.Sessions), "session"), list(sources, "and"), d.Last.UTC().Format(time.DateOnly))
	runs := slices.CompactFunc(slices.Clone(d.task.runs), func(a, b run) bool { return a.session == b.session })
	for _, r := range slices.Backward(runs[max(len(runs)-cited, 0):]) {
		d.printf("- %s %s\n", r.session.Source, cite(r.session, r.step().event))
	}
}

func cite(s *session, event int) string {
	return fmt.Sprintf("%s [m%d]", terminal.ShortID(s.ID), event)
}

// code returns text as a Markdown code span, on one line.
func code(text string) string {
	const longest = 400
	text, fence := plain.Line(text, longest), "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func codes(texts []string) []string {
	spans := make([]string, len(texts))
	for i, text := range texts {
		spans[i] = code(text)
	}
	return spans
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
