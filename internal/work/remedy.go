package work

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// A Remedy is what made an error go away. It is zero if nothing is known to have.
type Remedy struct {
	Changes []*Step // edits, and commands that change something
	Proof   *Step   // the run that no longer had the error
	// Instead says that the command was at fault, and Proof is the one that worked in its place.
	Instead bool
}

// An agent that works on an error runs the command again within attentionSteps, or makes
// few changes.
const attentionSteps, fewChanges = 60, 3

// RemedyOf returns the remedy for the error that a line of a failed run's output states.
func (s *Session) RemedyOf(failed *Step, line string) Remedy {
	failure := s.FailureOf(failed)
	if failure == nil {
		return Remedy{}
	}
	if run := s.replacement(failed, line); run != nil {
		return Remedy{Proof: run, Instead: true}
	}
	r := Remedy{Proof: failure.By}
	if failure.End == Superseded {
		r.Proof = First(s.Steps[failure.Last().At:], func(st *Step) bool { return s.confirms(st, failed) })
	}
	if failure.End == Corrected && !shell.SameAim(s.Script(r.Proof), s.Script(failed)) {
		// A like command may only prepare for the same one: "git fetch" after "git push".
		soon := s.Steps[r.Proof.At:min(r.Proof.At+attentionSteps, len(s.Steps))]
		r.Proof = cmp.Or(First(soon, func(st *Step) bool { return st.IsRun() && st.Call.Outcome == model.Passed && s.sameWording(st, failed) }), r.Proof)
	}
	if r.Proof == nil || s.sidesteps(r.Proof, failed) {
		return Remedy{}
	}
	last, gone := s.lastWithError(failed, r.Proof)
	for _, between := range [][2]*Step{{last, gone}, {failed, gone}, {failed, r.Proof}} {
		if r.Changes = s.changesUpTo(between[0], between[1]); len(r.Changes) > 0 {
			break
		}
	}
	if i := slices.IndexFunc(r.Changes, func(st *Step) bool { return st.IsRun() && s.repairs(st) }); i >= 0 && IsUnformatted(line) {
		return Remedy{Changes: r.Changes[i : i+1], Proof: r.Proof} // the edits beside a formatter are other work
	}
	if n := len(r.Changes); n > fewChanges && r.Changes[n-1].At-failure.Last().At > attentionSteps {
		return Remedy{} // the work had moved on, and any of it may have done it
	}
	if !slices.Contains(r.Changes, r.Proof) && s.preparesItself(r.Proof, failed) {
		r.Changes = append(slices.DeleteFunc(r.Changes, (*Step).IsRun), r.Proof) // the runs before it did not help
	}
	reworded := failure.End == Corrected && !s.sameWording(r.Proof, failed) || DroppedWord(failed, r.Proof) != ""
	r.Instead = len(r.Changes) == 0 && reworded
	if (r.Instead || failed.Looks()) && failed.Call.Check == "" && !s.resemblesInPart(r.Proof, failed) {
		return Remedy{} // the agent turned to something else
	}
	return r
}

// sidesteps reports whether a run passed by leaving out what a failed one was for: it
// skips git's hooks, or only asks for help or a status.
func (s *Session) sidesteps(run, failed *Step) bool {
	skipsHooks := func(st *Step) bool { return strings.Contains(st.Call.Command, "--no-verify") }
	onlyAsks := func(st *Step) bool {
		return !slices.ContainsFunc(MainCommands(s.Script(st)), func(c shell.Command) bool { return !asks(c) })
	}
	return skipsHooks(run) && !skipsHooks(failed) || onlyAsks(run) && !onlyAsks(failed)
}

// asks reports whether a command of any program only asks it something.
func asks(c shell.Command) bool {
	return slices.Contains(c.Words, "--help") || len(c.Words) > 1 && slices.Contains([]string{"--version", "list", "show", "status"}, c.Words[1])
}

// resemblesInPart reports whether a run has a command that is like one that a failed run
// was for: in most of its words, or in the file or the number that it is about.
func (s *Session) resemblesInPart(run, failed *Step) bool {
	now := s.Wording(run)
	return slices.ContainsFunc(s.Wording(failed), func(old string) bool {
		_, operands, _ := strings.Cut(old, " ")
		subject := func(word string) bool {
			name, _, _ := strings.Cut(path.Base(strings.Trim(word, `'"`)), "?")
			return len(name) > 1 && strings.ContainsAny(name, ".0123456789") && strings.Contains(strings.Join(now, " "), name)
		}
		return slices.ContainsFunc(now, func(text string) bool { return resembles(old, text) }) ||
			failed.Acts() && slices.ContainsFunc(strings.Fields(operands), subject)
	})
}

// preparesItself reports whether a run changes something that a failed one did not, and
// then repeats that one's last command: "npm install && npm test".
func (s *Session) preparesItself(run, failed *Step) bool {
	wanted := MainCommands(s.Script(failed))
	if len(wanted) == 0 {
		return false
	}
	commands := s.Script(run).Commands()
	again := slices.IndexFunc(commands, func(c shell.Command) bool { return c.Text == wanted[len(wanted)-1].Text })
	return again > 0 && slices.ContainsFunc(commands[:again], func(c shell.Command) bool {
		return isChange(c) && (!isFixer(c) || s.isRepairable(failed)) && !slices.Contains(failed.Call.Steps, c.Signature)
	})
}

// ChangingCommands returns the commands of a script that may change how a later one ends.
func ChangingCommands(script *shell.Script) []shell.Command {
	return slices.DeleteFunc(slices.Clone(script.Commands()), func(c shell.Command) bool { return !isChange(c) })
}

func isChange(c shell.Command) bool {
	if c.Nested || len(c.Words) < 2 {
		return !c.Nested && c.Check == "" && changesFiles(c.Signature)
	}
	tries := slices.Contains([]string{"-e", "-c", "-", "--eval"}, c.Words[1])
	return isFixer(c) || !tries && !asks(c) && c.Check == "" && changesFiles(c.Signature)
}

// confirms reports whether a step is a passed check like a failed one, and not the
// same tool on another part of the code.
func (s *Session) confirms(st, failed *Step) bool {
	if !st.Checks() || st.Call.Outcome != model.Passed || !shell.SameAim(s.Script(st), s.Script(failed)) {
		return false
	}
	isOtherTool := !slices.ContainsFunc(st.Call.Steps, func(step string) bool { return slices.Contains(failed.Call.Steps, step) })
	if isOtherTool && failed.Call.Check == model.Test { // it has other tests
		return shell.Covers(s.Script(st), s.Script(failed))
	}
	return !slices.Equal(st.Call.Steps, failed.Call.Steps) || shell.Covers(s.Script(failed), s.Script(st))
}

// replacement returns the run that did a failed one's job soon after it, if the error
// is about the command. It may have failed too, in the way that the first was meant to find out.
func (s *Session) replacement(failed *Step, line string) *Step {
	const within = 12 // runs: an agent looks around first
	call := *failed.Call
	call.Cause = line
	blamed, runs := blameOf(&call), 0
	for i := failed.At + 1; i < len(s.Steps) && runs < within && s.Steps[i].Turn-failed.Turn <= 1; i++ {
		run := &s.Steps[i]
		if !run.IsRun() || run.Subagent != failed.Subagent {
			continue
		}
		runs++
		c := run.Call
		moved := setsFolder(run) && !setsFolder(failed)
		switch {
		case moved && i == failed.At+1 && c.Outcome == model.Passed && s.onlyMoves(run, failed):
			return run
		case !blamed.holds(c.Command), run.Acts() != failed.Acts(), !wasAccepted(c), s.sidesteps(run, failed):
		case s.sameWording(run, failed) && !moved:
			return nil // something else has changed
		case failed.Acts() && shell.SameAim(s.Script(run), s.Script(failed)), resembles(c.Command, failed.Call.Command):
			return run
		}
	}
	return nil
}

// wasAccepted reports whether a command line was accepted. A check that found a fault was.
func wasAccepted(c *model.Call) bool {
	foundFault := c.Outcome == model.Failed && c.Check != "" && (shell.IsSummary(c.Cause) || !blameOf(c).holds(""))
	return c.Outcome == model.Passed || c.Outcome == model.Unknown || foundFault
}

// setsFolder reports whether a run names its folder. One that doesn't starts wherever an earlier one left the shell.
func setsFolder(run *Step) bool {
	return strings.HasPrefix(run.Call.Command, "cd ") || strings.HasPrefix(run.Call.Command, "Set-Location ")
}

// onlyMoves reports whether a run repeats a failed one in another folder. A failed test was found where it ran.
func (s *Session) onlyMoves(run, failed *Step) bool {
	return slices.Equal(s.Wording(run), s.Wording(failed)) && !s.sameWording(run, failed) && !shell.IsFailedTest(failed.Call.Cause)
}

// Wording returns the commands that a run was for, as they were written.
func (s *Session) Wording(run *Step) []string {
	var texts []string
	for _, c := range MainCommands(s.Script(run)) {
		texts = append(texts, c.Text)
	}
	return texts
}

func (s *Session) sameWording(a, b *Step) bool {
	return slices.EqualFunc(MainCommands(s.Script(a)), MainCommands(s.Script(b)), isSameCommand)
}

// isSameCommand reports whether two commands are written alike and run in one folder.
func isSameCommand(a, b shell.Command) bool { return a.Text == b.Text && a.Dir() == b.Dir() }

// lastWithError returns the last run that had a failed one's error, in the same file, and
// the run after it. What was changed before the first of the two was an attempt, and what
// was changed after the second is for another error.
func (s *Session) lastWithError(failed, proof *Step) (last, gone *Step) {
	if shell.IsSummary(failed.Call.Cause) { // "3 failed": each change may have cured a part
		return failed, proof
	}
	key := func(run *Step) string {
		head, _, _ := strings.Cut(strings.ReplaceAll(run.Call.Cause, "(", ":"), ":")
		return shell.ErrorSignature(run.Call.Cause) + head
	}
	gone, its := proof, key(failed)
	for i := proof.At - 1; i > failed.At; i-- {
		switch run := &s.Steps[i]; {
		case run.failure == nil || run.Subagent != failed.Subagent:
		case key(run) == its:
			return run, gone
		case run.failure == failed.failure || shell.Covers(s.Script(run), s.Script(failed)):
			gone = run
		}
	}
	return failed, gone
}

// changesUpTo returns what can have changed how a command ends, between two of its
// runs. A check that repairs what it finds is such a change; a commit is none.
func (s *Session) changesUpTo(failed, next *Step) []*Step {
	changes := s.Fix(failed, next)
	edited := slices.ContainsFunc(changes, func(st *Step) bool { return !st.IsRun() })
	repairable := s.isRepairable(failed)
	changes = slices.DeleteFunc(changes, func(st *Step) bool {
		switch {
		case !st.IsRun(), len(s.ShellWrites(st)) > 0, slices.ContainsFunc(st.Call.Steps, prepares):
			return false
		case s.repairs(st):
			return !repairable
		case edited: // beside edits, most commands try something out
			return true
		}
		return len(ChangingCommands(s.Script(st))) == 0 && (failed.Call.Check != "" || !slices.ContainsFunc(st.Call.Steps, keepsBooks))
	})
	for i := failed.At + 1; i <= next.At && failed.Call.Check != "" && repairable; i++ {
		if st := &s.Steps[i]; st.Checks() && st.Call.Outcome != model.Failed && s.repairs(st) && !s.repairs(failed) {
			changes = append(changes, st)
		}
	}
	slices.SortFunc(changes, func(a, b *Step) int { return a.At - b.At })
	return changes
}

// isRepairable reports whether a formatter or a linter's own fixes could cure a failed run.
// They cure no test and no build.
func (s *Session) isRepairable(failed *Step) bool {
	lints := slices.ContainsFunc(s.Script(failed).Commands(), func(c shell.Command) bool { return c.Check == model.Lint })
	return (lints || failed.Call.Check == "") && !shell.IsFailedTest(failed.Call.Cause)
}

func keepsBooks(signature string) bool {
	return slices.Contains([]string{"git add", "git commit", "git push", "git fetch"}, signature)
}

func changesFiles(signature string) bool {
	return !keepsBooks(signature) && !shell.Inspects(signature) && !strings.HasPrefix(signature, "gh ")
}

// prepares reports whether a step installs or generates what code needs.
func prepares(signature string) bool {
	verbs := []string{"install", "add", "get", "tidy", "sync", "update", "generate", "gen", "render", "migrate", "rm", "mv", "chmod"}
	words := strings.FieldsFunc(signature, func(r rune) bool { return !unicode.IsLetter(r) })
	return changesFiles(signature) && slices.ContainsFunc(words, func(word string) bool { return slices.Contains(verbs, word) })
}

// repairs reports whether a run has a formatter, or a linter that is told to fix.
func (s *Session) repairs(run *Step) bool {
	return slices.ContainsFunc(s.Script(run).Commands(), isFixer)
}

func isFixer(c shell.Command) bool {
	formats := c.Check == "" && (strings.Contains(c.Signature, "fmt") || strings.Contains(c.Signature, "format"))
	return formats || strings.Contains(c.Signature, "fix") || slices.Contains(c.Words, "--fix") || slices.Contains(c.Words, "--write")
}
