package document

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/agent-history/agent-history/internal/base/terminal"
)

// contextLines is how many unchanged lines stay on each side of a change, as in git.
const contextLines = 3

// A diff is the lines that an edit changed, among those that it kept.
type diff struct {
	lines          []string // each with its sign
	Added, Removed int
}

// diffOf reads the input of an edit. Most agents record a block as it was and as it
// became, so the lines that both have turn into context.
func diffOf(input string) diff {
	var d diff
	lines := strings.Split(strings.TrimSuffix(input, "\n"), "\n")
	for len(lines) > 0 {
		if isFileHeader(lines) {
			d.lines, lines = append(d.lines, "*** "+lines[1][len("+++ "):]), lines[2:]
			continue
		}
		before := signed(lines, "-")
		after := signed(lines[len(before):], "+")
		if len(before)+len(after) == 0 {
			d.lines, lines = append(d.lines, lines[0]), lines[1:]
			continue
		}
		d.replace(before, after)
		lines = lines[len(before)+len(after):]
	}
	return d
}

// isFileHeader reports whether lines start like a file's part of a unified diff.
func isFileHeader(lines []string) bool {
	return slices.EqualFunc(lines[:min(len(lines), 3)], []string{"--- ", "+++ ", "@@"}, strings.HasPrefix)
}

// signed returns the leading lines that have a sign, without it.
func signed(lines []string, sign string) (run []string) {
	for _, line := range lines {
		text, ok := strings.CutPrefix(line, sign)
		if !ok {
			break
		}
		run = append(run, text)
	}
	return run
}

func (d *diff) replace(before, after []string) {
	done := 0
	for _, change := range lcs.DiffLines(before, after) {
		d.add(" ", before[done:change.Start])
		d.add("-", before[change.Start:change.End])
		d.add("+", after[change.ReplStart:change.ReplEnd])
		d.Removed += change.End - change.Start
		d.Added += change.ReplEnd - change.ReplStart
		done = change.End
	}
	d.add(" ", before[done:])
}

func (d *diff) add(sign string, lines []string) {
	for _, line := range lines {
		d.lines = append(d.lines, sign+line)
	}
}

// text returns the diff. A long run of unchanged lines is cut to its ends, unless keep wants one of them.
func (d *diff) text(keep func(line string) bool) string {
	const fewestCut = 3
	var out []string
	for i := 0; i < len(d.lines); {
		run := len(signed(d.lines[i:], " "))
		from, to := i+contextLines, i+run-contextLines
		if i == 0 {
			from = 0
		}
		if i+run == len(d.lines) {
			to = len(d.lines)
		}
		end := i + max(run, 1)
		if d.Added+d.Removed > 0 && to-from >= fewestCut && !slices.ContainsFunc(d.lines[from:to], keep) {
			out = append(append(out, d.lines[i:from]...), "@@ "+terminal.Plural(to-from, "unchanged line"))
			i = to
		}
		out, i = append(out, d.lines[i:end]...), end
	}
	return strings.Join(out, "\n")
}
