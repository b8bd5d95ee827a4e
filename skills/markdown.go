package skills

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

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
	title, steps := titleOf(d.Name), d.instructions()
	d.printf("---\nname: %s\ndescription: %s\n", yamlName(d.Name), strconv.Quote(d.description(title, steps)))
	d.printf("metadata:\n  %s: %s\n---\n\n", candidateKey, d.ID)
	d.printf("# %s\n\n## Steps\n\n", title)
	for i, text := range steps {
		d.printf("%d. %s\n", i+1, text)
	}
	written := d.out.String()
	d.section("Placeholders", glossary(written))
	d.section("What the user insists on", sentences(d.guidance))
	d.section("Often wanted next: offer these", sentences(d.job.companions(d.parts)))
	d.section("Known failures", d.pitfalls())
	d.section("Done when", d.ending(written))
	d.evidence()
	return plain.Text(d.out.String())
}

func (d *drafter) section(title string, items []string) {
	if len(items) > 0 {
		d.printf("\n## %s\n\n- %s\n", title, strings.Join(items, "\n- "))
	}
}

func sentences(texts []string) (all []string) {
	for _, text := range texts {
		all = append(all, capitalised(strings.TrimRight(text, "."))+".")
	}
	return all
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
func (d *drafter) description(title string, steps []instruction) string {
	var names []string
	for _, m := range keyMoves(d.parts) {
		if !m.edits() {
			names = appendNew(names, m.name)
		}
	}
	text := fmt.Sprintf("Run %s in the order that has worked before. Use when a task needs %s.", list(names), d.job.anchor.name)
	if len(d.Requests) > 0 {
		where := " in " + d.Projects[0]
		if d.Global || d.Projects[0] == "" {
			where = ""
		}
		text = fmt.Sprintf("%s%s%s. Use when the user says something like '%s'.",
			title, where, summary(title, steps), strings.Join(d.Requests, "' or '"))
	}
	// Agents refuse markup here, and some end the front matter at any "---".
	return plain.Line(strings.NewReplacer("<", "[", ">", " link]", "---", "-").Replace(text), longestDescription)
}

// summary names the main steps, after a colon.
func summary(title string, steps []instruction) string {
	const mostNamed = 6
	var named []string
	for _, in := range steps {
		gist, _, _ := strings.Cut(in.purpose, ",")
		verb, _, _ := strings.Cut(gist, " ")
		minor := in.optional || among("Load Look See If Use Unless Confirm", verb)
		if gist != "" && gist != title && !minor {
			named = append(named, lowered(strings.ReplaceAll(gist, "`", "")))
		}
	}
	if len(named) < 2 {
		return ""
	}
	return ": " + list(named[:min(len(named), mostNamed)])
}

func lowered(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToLower(first)) + text[size:]
}

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

func list(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// evidence is a comment, since it is for whoever checks the draft and not for the agent.
func (d *drafter) evidence() {
	const cited = 3
	var cites []string
	for _, r := range slices.Backward(d.records[max(len(d.records)-cited, 0):]) {
		cites = append(cites, r.cite())
	}
	d.printf("\n<!-- Drafted by agent-history from %s in %s, last on %s. Evidence: %s -->\n", terminal.Plural(d.Runs, "run"),
		terminal.Plural(len(d.Sessions), "session"), d.Last.UTC().Format(time.DateOnly), strings.Join(cites, ", "))
}

func (e *episode) cite() string {
	return fmt.Sprintf("%s [m%d]", terminal.ShortID(e.session.ID), e.first)
}

// code returns text as a Markdown code span, on one line.
func code(text string) string {
	const longest = 600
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
