package claim

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

const (
	labelLength = 60 // characters of a command

	passCues = "pass passes passed passing green succeeds succeed succeeded clean ok"
	failCues = "fail fails failed failing red broken"
	// hedges make a statement a hope or a denial, which no run can bear out.
	hedges = "not no don't doesn't didn't never should would will must until once if except but make need needs"
)

// commandIn finds a test, lint or build command that a statement says passes or
// fails, in backticks or bare, and returns the statement without it.
func commandIn(statement string) (command, rest string) {
	const longest = 8 // words of a bare command
	for i, span := range strings.Split(statement, "`") {
		if i%2 == 1 && shell.Parse(span).Check() != "" {
			return span, strings.Replace(statement, "`"+span+"`", "", 1)
		}
	}
	words := strings.Fields(statement)
	end := slices.IndexFunc(words, func(w string) bool { return mentions(tokensOf(w), passCues+" "+failCues) })
	for end > 0 && mentions(words[end-1:end], "is are now still all also") {
		end--
	}
	for start := max(end-longest, 0); start < end; start++ {
		span := strings.TrimRight(strings.Join(words[start:end], " "), ":,")
		if shell.Parse(span).Check() != "" && !mentions(words[start:end], "and the tests") {
			return span, strings.Join(slices.Concat(words[:start], words[end:]), " ")
		}
	}
	return "", statement
}

// CitesRuns reports whether checking a text may need the transcripts.
func CitesRuns(text string) bool { return mentions(tokensOf(text), passCues+" "+failCues) }

// checkRuns checks a statement that checks pass, or that they fail.
func (c *Checker) checkRuns(ctx context.Context, command string, words []string) []finding {
	passes, fails := mentions(words, passCues), mentions(words, failCues)
	if !passes && !fails || mentions(words, hedges) {
		return nil
	}
	want := model.Passed
	if !passes {
		want = model.Failed
	}
	if command != "" {
		return []finding{c.judgeCommand(ctx, command, want)}
	}
	var findings []finding
	for _, kind := range []struct {
		check model.Check
		cues  string
	}{{model.Test, "test tests suite specs"}, {model.Lint, "lint linter linting"}, {model.Build, "build builds"}} {
		// "Fixed the failing test" says nothing about how the test ends now.
		subject := slices.IndexFunc(words, func(w string) bool { return mentions([]string{w}, kind.cues) })
		if subject >= 0 && (passes || mentions(words[subject:], failCues)) {
			findings = append(findings, c.judge(ctx, "a "+string(kind.check), want, func(r run) bool { return r.does(kind.check) }))
		}
	}
	return findings
}

// Passes checks that a command passes. The evidence does not repeat the command.
func (c *Checker) Passes(ctx context.Context, command string) Claim {
	f := c.judgeCommand(ctx, command, model.Passed)
	if strings.HasPrefix(f.text, "`") {
		f.text = f.text[strings.LastIndex(f.text, "` ")+len("` "):]
	}
	return Claim{Text: "`" + command + "` passes", Verified: f.holds, Evidence: f.text}
}

func (c *Checker) judgeCommand(ctx context.Context, command string, want model.Outcome) finding {
	cited := shell.Parse(command)
	return c.judge(ctx, "`"+plain.Line(command, labelLength)+"`", want, func(r run) bool { return shell.Covers(r.script, cited) })
}

// judge compares the last of the runs that match with what was claimed.
func (c *Checker) judge(ctx context.Context, what string, want model.Outcome, matches func(run) bool) finding {
	t := c.history(ctx)
	runs := slices.DeleteFunc(slices.Clone(t.runs), func(r run) bool { return !matches(r) })
	if len(runs) == 0 {
		return finding{false, "no recent transcript shows " + what + " run"}
	}
	last := runs[len(runs)-1]
	for i, r := range runs { // a narrow pass does not make up for a wider failure
		if r.outcome == model.Failed && r.order > t.editOrder && !slices.ContainsFunc(runs[i+1:], r.resolvedBy) {
			last = r
		}
	}
	said := fmt.Sprintf("`%s` %s", plain.Line(last.label(), labelLength), last.outcome)
	switch {
	case last.outcome == model.Unknown:
		return finding{false, fmt.Sprintf("the last `%s` shows no result", plain.Line(last.label(), labelLength))}
	case last.outcome != want:
		return finding{false, said + " when it last ran"}
	case last.order < t.editOrder:
		return finding{false, said + ", but before the last edit of " + t.edited}
	}
	if file := c.writtenAfter(ctx, last); file != "" {
		return finding{false, said + ", but before the last edit of " + file}
	}
	return finding{true, said + " after the last edit, " + last.where}
}
