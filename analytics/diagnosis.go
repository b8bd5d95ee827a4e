package analytics

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A diagnosis names the cause of a failed call, in words that other sessions share. It
// is zero for a failure that says nothing about any other session.
type diagnosis struct {
	subject, summary string
	advice
}

// A failedRun is a failed command with what is known about it.
type failedRun struct {
	*work.Step
	session  *work.Session
	end      work.End
	remedy   work.Remedy
	suspects []shell.Command

	name          string // of the command that failed: "uv run pytest"
	file, message string // of its cause
	key           string // what causes of its kind share
}

func diagnoseSkill(c *model.Call) diagnosis {
	if c.Detail == "" || c.Cause == "" {
		return diagnosis{}
	}
	line := fmt.Sprintf("Do not call the skill `%s`, which fails with `%s`: do that job directly.", c.Detail, code(c.Cause))
	return diagnosis{"skill " + c.Detail, fmt.Sprintf("The skill `%s` fails: %s", c.Detail, clip(c.Cause)), instruct(reasoned, c.Detail, line)}
}

func diagnose(w *work.Session, failure *work.Failure, st *work.Step) diagnosis {
	suspects := w.Suspects(st)
	if len(suspects) == 0 {
		return diagnosis{}
	}
	r := failedRun{Step: st, session: w, end: failure.End, remedy: w.RemedyOf(st, st.Call.Cause), suspects: suspects}
	r.name, r.key = work.Form(culprit(suspects)), shell.CauseKey(st.Call.Cause)
	r.file, r.message = shell.Message(st.Call.Cause)
	if d, found := r.ofCommand(); found {
		return d
	}
	return r.ofCode()
}

// culprit picks the last of some commands, or of their linters: in "fmt && lint", a
// finding is the linter's.
func culprit(suspects []shell.Command) shell.Command {
	for _, c := range slices.Backward(suspects) {
		if c.Check == model.Lint {
			return c
		}
	}
	return suspects[len(suspects)-1]
}

// ofCommand diagnoses a failure for which the command or its environment is to blame.
func (r *failedRun) ofCommand() (d diagnosis, found bool) {
	if rewording, found := r.session.RewordingOf(r.Step); found {
		if rewording.Folder == "" {
			r.name = rewording.Wrong
		}
		return r.advised(advice{proven, "", rewording.Instruction(r.message) + ".", focusOf(rewording)}), true
	}
	speaker, rest, _ := strings.Cut(r.message, ": ")
	program := r.missingProgram()
	switch _, option, lacksOption := strings.Cut(rest, " option -- "); {
	case r.says("no such file or directory", "not in the working tree", "cannot find path") && shell.Misused(r.Call.Cause):
		return r.ofPath(), true
	case speaker == "no matches found":
		d = diagnosis{speaker, "zsh refuses commands with a `?`, `*` or `[` that matches no file", advice{
			reasoned, "Put `setopt no_nomatch` in ~/.zshenv",
			"The shell is zsh, where a pattern without a match fails the command: " +
				"quote URLs, and use `find` for files that may not exist.",
			Focus{Name: "find"},
		}}
	case program != "":
		line := fmt.Sprintf("`%s` is not installed here: do not run it.", program)
		d = diagnosis{r.key, fmt.Sprintf("`%s` is not on the agent's PATH", program), advice{reasoned, "Install it", line, Focus{Name: strings.Clone(program)}}}
	case lacksOption:
		r.name = speaker + " -" + strings.Trim(option, "'")
		d = r.advised(instruct(reasoned, r.name, fmt.Sprintf("Do not use `%s`: the `%s` here has no such option.", r.name, speaker)))
	case r.says("command timed out") && len(r.Call.Steps) == 1:
		line := fmt.Sprintf("Run `%s` in the background, or with a longer time limit than the usual one.", r.name)
		d = diagnosis{"timeout " + r.name, fmt.Sprintf("`%s` times out", r.name), instruct(reasoned, r.name, line)}
	case r.substitute() != "":
		line := fmt.Sprintf("When `%s` fails with `%s`, use `%s`.", r.name, code(r.message), r.substitute())
		d = r.advised(instruct(workaround, r.name, line))
	case shell.Misused(r.Call.Cause) && r.namesTask():
		d = r.advised(instruct(reasoned, r.name, fmt.Sprintf("Do not run `%s`, which fails with `%s`.", r.name, code(r.message))))
	case shell.Misused(r.Call.Cause) && !shell.IsSummary(r.Call.Cause):
		d = r.unexplained()
	default:
		return d, r.Looks()
	}
	return d, true
}

// instruct returns the advice to add a line about something with a name.
func instruct(g ground, name, line string) advice {
	return advice{ground: g, line: line, focus: Focus{Name: strings.Clone(name)}}
}

func focusOf(r work.Rewording) Focus {
	switch flag, dropped := strings.CutPrefix(r.Wrong, r.Right+" -"); {
	case r.Folder != "":
		return Focus{Name: strings.Clone(r.Wrong)}
	case dropped:
		return Focus{strings.Clone(r.Right), "-" + flag}
	}
	return Focus{strings.Clone(r.Right), strings.Clone(r.Wrong)}
}

// missingProgram returns the program that the shell did not find, or "". Exit code 127
// says so in any language.
func (r *failedRun) missingProgram() string {
	const notFound = 127
	if exit := r.Call.ExitCode; (exit == nil || *exit != notFound) && !r.says("command not found", "is not recognized as") {
		return ""
	}
	for _, c := range r.suspects {
		if len(c.Words) > 0 && slices.Contains(work.WordsIn(r.message), c.Words[0]) {
			return c.Words[0]
		}
	}
	return ""
}

// namesTask reports whether the cause quotes the command's task or subcommand.
func (r *failedRun) namesTask() bool {
	i := strings.LastIndexByte(r.name, ' ')
	quoted := strings.FieldsFunc(r.message, func(c rune) bool { return strings.ContainsRune("'\"`", c) })
	return i > 0 && slices.Contains(quoted, r.name[i+1:])
}

// ofPath diagnoses a missing file. A wrong guess at a path is one session's.
func (r *failedRun) ofPath() diagnosis {
	if !r.remedy.Instead || !r.says("cd: ") && !slices.Equal(r.session.Wording(r.Step), r.session.Wording(r.remedy.Proof)) {
		return diagnosis{}
	}
	line := "Do not count on the shell's working folder: begin a command that has relative paths with `cd` to an absolute path."
	return diagnosis{"wrong folder", "Commands fail because they run in the wrong folder", instruct(proven, "cd", line)}
}

// substitute returns the other command that did the job with nothing changed, or "".
func (r *failedRun) substitute() string {
	if r.remedy.Proof == nil || len(r.remedy.Changes) > 0 || shell.IsSummary(r.Call.Cause) || r.file != "" {
		return ""
	}
	worked := work.MainCommands(r.session.Script(r.remedy.Proof))
	if len(worked) != 1 || work.Form(worked[0]) == r.name {
		return ""
	}
	return work.Form(worked[0])
}

// ofCode diagnoses a failure of a command that was right.
func (r *failedRun) ofCode() diagnosis {
	repair, fixer, repaired := r.session.Repair(r.remedy)
	edited := slices.ContainsFunc(r.remedy.Changes, func(st *work.Step) bool { return !st.IsRun() || st.MayEdit() })
	rule := lintRule(r.Call.Cause, r.message)
	hooked := r.Attempts(work.Commit) || r.Attempts(work.Push)
	switch {
	case work.IsUnformatted(r.Call.Cause), fixer && !edited && r.Call.Check == model.Lint:
		return r.unformatted(repair, fixer)
	case shell.IsSummary(r.Call.Cause):
		return diagnosis{}
	case rule != "" && r.Call.Check != model.Build && r.end != work.Preexisting:
		return r.broken(rule)
	case repaired && !fixer && r.end == work.Passed && (!hooked || r.isSpecific()):
		action := fmt.Sprintf("Remove the cause for good: the agent has to get past it with `%s`", code(repair.Text))
		return r.advised(advice{ground: workaround, action: action})
	case r.Call.Check == "" && !hooked:
		return r.unexplained()
	case !r.isSpecific(), r.end != work.Preexisting && slices.ContainsFunc(r.remedy.Changes, r.mends):
		return diagnosis{}
	}
	d := r.advised(advice{ground: standing, action: "Fix it once, or exempt it from the check: one session after another stops to look at it"})
	if r.file != "" {
		d.subject = path.Base(r.file) + ": " + shell.ErrorSignature(r.message)
		d.summary = fmt.Sprintf("`%s` fails on %s: %s", r.name, r.file, clip(r.message))
	}
	return d
}

func (r *failedRun) advised(a advice) diagnosis {
	return diagnosis{r.key, fmt.Sprintf("`%s` fails: %s", r.name, clip(r.message)), a}
}

// unexplained names a failure that has no remedy, if it is clear which command failed.
func (r *failedRun) unexplained() diagnosis {
	if len(r.suspects) > 1 {
		return diagnosis{}
	}
	return r.advised(advice{})
}

// mends reports whether a change may have been the fix: it is to the file that the cause
// names, or to any if it names none.
func (r *failedRun) mends(change *work.Step) bool {
	if r.file == "" {
		return !change.IsRun() || change.MayEdit()
	}
	named := func(text string) bool { return strings.Contains(text, path.Base(r.file)) }
	return slices.ContainsFunc(change.Call.Paths, named) || named(change.Call.Command)
}

func (r *failedRun) says(phrases ...string) bool {
	cause := strings.ToLower(r.Call.Cause)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(cause, phrase) })
}

// isSpecific reports whether the cause of a failed check is a finding or a failed test,
// and not some line that a test has logged, or a verdict on a whole package.
func (r *failedRun) isSpecific() bool {
	return r.file != "" || shell.IsFailedTest(r.message) && strings.Contains(r.message, " - ") ||
		r.says("cannot find module", "no module named", "cannot find package")
}

func (r *failedRun) unformatted(fixer shell.Command, known bool) diagnosis {
	d := diagnosis{subject: "formatting", summary: "Checks fail on what a formatter puts right by itself"}
	d.advice = instruct(reasoned, r.name, fmt.Sprintf("Run the formatter after editing, and before `%s`.", r.name))
	if known {
		words := []string{work.Form(fixer)}
		for _, word := range fixer.Words {
			if strings.HasPrefix(word, "--") && word != "--" {
				words = append(words, word)
			}
		}
		command := strings.Join(words, " ")
		line := fmt.Sprintf("Run `%s` after editing, and before any check: the checks fail on unformatted code.", command)
		d.advice = instruct(proven, command, line)
	}
	return d
}

func (r *failedRun) broken(rule string) diagnosis {
	example := strings.TrimSpace(strings.NewReplacer("("+r.key+")", "", "["+r.key+"]", "").Replace(r.message))
	example = particulars().ReplaceAllString(example, "")
	line := fmt.Sprintf("Keep to the lint rule `%s`, which `%s` enforces. A typical finding: %s.", rule, r.name, clip(example))
	return diagnosis{rule, fmt.Sprintf("The lint rule `%s` is broken again and again", rule), instruct(linted, rule, line)}
}

// particulars are the parts of a linter's message that hold for one place only.
var particulars = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` \(line \d+\)| \[Expected: [^\]]*\]`) })

// lintRule returns the rule that a cause names. Where a linter has rules of its own, as
// in "G304: ... (gosec)", that is both. A compiler's code is no rule: it marks a bug.
func lintRule(cause, message string) string {
	rule := shell.LintCheck(cause)
	compilers := []string{"TS", "CS", "FS", "BC", "C"}
	if slices.Contains(compilers, strings.TrimRight(rule, "0123456789")) || strings.Contains(cause, "error["+rule+"]") {
		return ""
	}
	if own, _, found := strings.Cut(message, ": "); rule != "" && found && !strings.ContainsAny(own, " `") && own != rule {
		return rule + " " + own
	}
	return rule
}

func clip(message string) string {
	const longest = 110
	return strings.TrimSuffix(plain.Line(message, longest), ".")
}

// code fits a text between backticks.
func code(text string) string { return strings.ReplaceAll(clip(text), "`", "'") }
