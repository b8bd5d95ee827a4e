package skills

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/terminal"
)

// WriteText prints the candidates that fit.
func (s Suggestions) WriteText(p *terminal.Printer) {
	if len(s.Candidates) == 0 {
		p.Println("No work recurs that would make a skill. Editing, checking and committing do not count.")
		return
	}
	shown := 0
	for shown < len(s.Candidates) && p.Fit(func(p *terminal.Printer) { writeCandidate(p, s.Candidates[shown]) }) {
		shown++
	}
	if shown < s.Total {
		p.Hintf("%d more: pass %s.", s.Total-shown, p.Arg("max_candidates", s.Total))
	}
	p.Hintf("%s", p.Pick("To see a draft: agent-history skills draft "+s.Candidates[0].Name, "draft_skill writes the SKILL.md for a candidate_id."))
}

func writeCandidate(p *terminal.Printer, c Candidate) {
	const cited = 3
	p.Printf("%s  %s  %s\n", terminal.Bold(c.Name), terminal.Accent(c.ID), strings.TrimSpace(string(c.Action)+" "+c.Installed))
	where := strings.Join(c.Projects, ", ")
	if c.Global {
		where = "global"
	}
	p.Printf("  %s ·", terminal.Plural(len(c.Sessions), "session"))
	for _, source := range c.Sources {
		p.Print(" ", terminal.Source(source))
	}
	p.Printf(" · %s · last %s\n", where, p.Ago(c.Last))
	if len(c.Requests) > 0 {
		p.Printf("  %s  \"%s\"\n", terminal.Dim("asked"), strings.Join(c.Requests[:min(len(c.Requests), 2)], `", "`))
	}
	steps := slices.Clone(c.Steps)
	for i, step := range steps {
		if slices.Contains(c.Optional, step) {
			steps[i] = "(" + step + ")"
		}
	}
	p.Printf("  %s  %s\n  %s", terminal.Dim("steps"), strings.Join(steps, " → "), terminal.Dim("seen  "))
	for _, id := range c.Sessions[:min(len(c.Sessions), cited)] {
		p.Print(" ", terminal.ShortID(id))
	}
	if c.AlsoUnder != "" && c.AlsoUnder != c.Installed {
		p.Printf("; also done under the skill %s", c.AlsoUnder)
	}
	p.Print("\n\n")
}

// WriteText prints the file as it is, so that it can be redirected.
func (d Draft) WriteText(p *terminal.Printer) {
	p.ASCII = false
	p.Print(d.Text)
}

// WriteText prints what became of each file, or a preview.
func (in Installation) WriteText(p *terminal.Printer) {
	conflict := false
	for _, f := range in.Files {
		p.Printf("%-9s  %s\n", string(f.State), p.Path(f.Path))
		if f.Backup != "" {
			p.Printf("%-9s  %s\n", "backup", p.Path(f.Backup))
		}
		conflict = conflict || f.State == Conflict
	}
	for _, warning := range in.Warnings {
		p.Printf("%s  %s\n", terminal.Warn("warning  "), warning)
	}
	if in.Applied {
		p.Printf("Installed %s. Agents see it from their next session.\n", terminal.Bold(in.Name))
		return
	}
	p.Hintf("Nothing was written. To install it, pass %s.", p.Pick("--apply", "apply=true"))
	if conflict {
		p.Hintf("A different skill has this name. To replace it, also pass %s.", p.Pick("--overwrite", "overwrite=true"))
	}
	for i, f := range in.Files {
		repeats := f.State == New && slices.ContainsFunc(in.Files[:i], func(earlier File) bool { return earlier.State == New })
		if f.Diff != "" && !repeats {
			p.Print("\n", terminal.Diff(f.Diff))
		}
	}
}

// WriteText prints the verdicts that fit.
func (r Report) WriteText(p *terminal.Printer) {
	if len(r.Skills) == 0 {
		p.Println("No skills are installed.")
	}
	for i, h := range r.Skills {
		if !p.Fit(func(p *terminal.Printer) { writeHealth(p, h) }) {
			p.Hintf("%d more; a larger max_tokens gives them.", len(r.Skills)-i)
			return
		}
	}
	if len(r.Others) > 0 {
		p.Printf("Used, but built in, from a plugin or removed: %s\n", tallied(r.Others))
	}
}

func writeHealth(p *terminal.Printer, h Health) {
	verdict := terminal.Warn(string(h.Verdict))
	if h.Verdict == Keep {
		verdict = terminal.Good(string(h.Verdict))
	}
	p.Printf("%s  %s: %s\n  %s", terminal.Bold(h.Name), verdict, h.Reason, terminal.Plural(h.Uses, "use"))
	if h.Uses > 0 {
		p.Printf(" (%s; by %s), last %s", tallied(h.BySource), tallied(h.ByWay), p.Ago(h.LastUsed))
	}
	p.Printf(" · %d missed · %s\n", h.Missed, terminal.Dim(p.Path(h.Paths[0])))
	if h.With.Commands > 0 && h.Without.Commands > 0 {
		p.Printf("  commands that failed: %d of %d with it, %d of %d without\n", h.With.Failed, h.With.Commands, h.Without.Failed, h.Without.Commands)
	}
	for _, m := range h.Misses {
		p.Printf("  missed %s [m%d] \"%s\"\n", terminal.Accent(terminal.ShortID(m.Session)), m.Message, m.Request)
	}
	p.Println()
}

// tallied writes counts by name: "claude 3, codex 1".
func tallied[K ~string](counts map[K]int) string {
	var items []string
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		items = append(items, fmt.Sprintf("%s %d", key, counts[key]))
	}
	return strings.Join(items, ", ")
}
