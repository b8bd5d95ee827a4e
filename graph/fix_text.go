package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/shell"
)

// WriteText prints each sighting as a story: the failure, the fix and the pass.
func (f Fixes) WriteText(p *terminal.Printer) {
	if len(f.Results) == 0 {
		if len(f.Errors) == 0 {
			p.Println("That text says too little to tell one error from another.")
		} else {
			p.Printf("No session has this error: %s\n", f.Errors[0])
		}
		return
	}
	shown := writeItems(p, len(f.Results), func(p *terminal.Printer, i int) { f.Results[i].writeText(p) })
	writeReadOn(p, &f.Results[0].Origin, f.Results[0].Pointer, moreHint(p, shown < len(f.Results), f.More))
}

func (s *Sighting) writeText(p *terminal.Printer) {
	s.writeHeader(p)
	switch s.Match {
	case SameMessage:
		p.Println(terminal.Dim("  Not this very error: the same message about another name."))
	case SameCheck:
		p.Println(terminal.Dim("  Not this very error: another finding of the same check."))
	}
	if s.Status == Reported {
		writeLine(p, terminal.Cite(s.Pointer), "user", terminal.Dim, s.Error)
	} else {
		writeLine(p, terminal.Cite(s.Pointer), "failed", terminal.Bad, s.Command+": "+s.Error)
	}
	s.writeSteps(p)
	if s.Instead {
		writeLine(p, terminal.Cite(s.Pass.Pointer), "instead", terminal.Good, s.Pass.Text+s.differenceNote())
	} else if s.Pass != nil {
		writeLine(p, terminal.Cite(s.Pass.Pointer), "passed", terminal.Good, s.Pass.Text)
	}
	if s.Explanation != nil {
		writeLine(p, terminal.Cite(s.Explanation.Pointer), "agent", terminal.Dim, s.Explanation.Text)
	}
	switch s.Status {
	case Reported:
		p.Println(terminal.Dim("  Reported by the user; no run shows that it went away."))
	case Retried:
		p.Println(terminal.Dim("  It passed later, with no change on record."))
	case Unresolved:
		p.Println(terminal.Dim("  Nothing shows what solved it."))
	}
}

// writeSteps prints a short fix whole. Of a long one it prints each file and
// command once, and a few diffs: of the file that the error names, unless that is a test.
func (s *Sighting) writeSteps(p *terminal.Printer) {
	const short, shown = 3, 6
	var told []string
	diffs, named := 0, slices.ContainsFunc(s.Steps, s.isAbout) && !shell.IsFailedTest(s.Error)
	for _, step := range s.Steps {
		label, text := "edited", listPaths(step.Paths)
		if step.Command != "" {
			label, text = "ran", step.Command
		}
		fresh := !slices.Contains(told, text)
		telling := named && s.isAbout(step) || !named && fresh
		whole := len(s.Steps) <= short || diffs < short && len(step.Diff) > 0 && telling
		if told = appendNew(told, text); whole || fresh && len(told) <= shown {
			writeLine(p, terminal.Pointer(step.Message, s.Subagent), label, terminal.Dim, text)
		}
		if whole && len(step.Diff) > 0 {
			p.Indent(strings.Repeat(" ", len("  [m100] edited   ")), terminal.Diff(strings.Join(step.Diff, "\n")))
			diffs++
		}
	}
	if len(told) > shown {
		p.Println(terminal.Dim(fmt.Sprintf("  %d files and commands in all", len(told))))
	}
}

func (s *Sighting) differenceNote() string {
	if s.Difference == "" {
		return ""
	}
	return " (" + s.Difference + ")"
}

// remedy says in a few words what solved the error: "edited a.go and ran `make`".
func (s *Sighting) remedy() string {
	if s.Instead {
		return "ran `" + s.Pass.Text + "` instead" + s.differenceNote()
	}
	var files, commands, parts []string
	for _, step := range s.Steps {
		if s.isAbout(step) {
			files = appendNew(files, step.Paths...) // first, since only a few are shown
		}
	}
	for _, step := range s.Steps {
		if files = appendNew(files, step.Paths...); step.Command != "" {
			commands = appendNew(commands, "`"+plain.Line(step.Command, hintSize)+"`")
		}
	}
	if len(files) > 0 {
		parts = append(parts, "edited "+listPaths(files))
	}
	if len(commands) > 0 {
		parts = append(parts, "ran "+listPaths(commands))
	}
	return strings.Join(parts, " and ")
}

func (s *Sighting) isAbout(step Step) bool {
	return slices.ContainsFunc(step.Paths, func(file string) bool { return names(s.Error, file) })
}

// hintSize is the length of a text within a hint, in characters.
const hintSize = 100

// WriteHint prints a solved error in two lines, for an agent that has just met it.
func (s *Sighting) WriteHint(p *terminal.Printer) {
	p.Printf("This error was solved before, in %s session %s %s on %s: %s\n",
		s.Source, terminal.ShortID(s.SessionID), terminal.Cite(s.Pointer), p.Date(s.Time), plain.Line(s.Error, hintSize))
	if s.Instead {
		p.Printf("That session %s at %s. find_fix shows more.", s.remedy(), terminal.Cite(s.Pass.Pointer))
		return
	}
	p.Printf("That session %s, and `%s` passed at %s. find_fix shows more.", s.remedy(), s.Pass.Text, terminal.Cite(s.Pass.Pointer))
}
