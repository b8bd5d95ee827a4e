package analytics

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/model"
)

// advice is what one finding shows about how to avoid its like. A pattern takes the
// advice that most of its sessions agree on.
type advice struct {
	ground ground
	action string // for the user to take, without a full stop
	line   string // for an instruction file; with an action, either will do
	focus  Focus  // of line
}

// A Focus is what the instruction against a [RecurringError] is about, apart from its wording.
type Focus struct {
	Name string // of the command to run, or of the program, skill or lint rule
	Not  string // the command or the flag to use it without or in place of, if any
}

// A ground is what advice rests on. Later ones are surer.
type ground int

const (
	groundless ground = iota
	standing          // the code has a fault that the session did not make
	linted            // a linter has a rule that the code broke
	reasoned          // the finding itself suggests the advice
	workaround        // a command got past the error, which may be chance if it is seen once
	proven            // what worked instead
)

// agreed returns the finding that speaks for all, and how many have its advice: of those
// with the surest ground that a third have, one with the commonest advice, or the shortest.
func agreed(findings []*Finding) (best *Finding, votes int) {
	grounds, counts := map[ground]int{}, map[advice]int{}
	for _, f := range findings {
		grounds[f.advice.ground]++
		counts[f.advice]++
	}
	rank := func(a advice) []int {
		return []int{min(3*grounds[a.ground]/len(findings), 1), int(a.ground), counts[a], -len(a.line)}
	}
	for _, f := range findings {
		if best == nil || slices.Compare(rank(f.advice), rank(best.advice)) > 0 {
			best = f
		}
	}
	return best, counts[best.advice]
}

// remedy writes advice out, given the files that lack its line.
func (a advice) remedy(files string) string {
	switch {
	case a.line == "":
		return a.action + "."
	case a.action == "":
		return fmt.Sprintf("Add to %s: %s", files, a.line)
	}
	return fmt.Sprintf("%s, or add to %s: %s", a.action, files, a.line)
}

// An InstructionFile is where an agent is told how to work in a project.
type InstructionFile struct {
	Name string // relative to the top of the project
	Text string // all that the agent is told there
}

// instructionFiles finds the files that the agents of some sessions read.
type instructionFiles struct {
	find  func(root string, source model.Source) (InstructionFile, bool)
	found map[[2]string]InstructionFile
}

// of returns a session's file. Where its folder is gone, that is its agent's usual one.
func (c *instructionFiles) of(s *model.Session) InstructionFile {
	key := [2]string{s.ProjectKey, string(s.Source)}
	file, known := c.found[key]
	if !known && c.find != nil {
		if file, known = c.find(s.Root, s.Source); known {
			c.found[key] = file
		}
	}
	if !known {
		file.Name = agent.Of(s.Source).Instructions.Project.Fresh
	}
	return file
}

// lacking names the files of some sessions that do not hold a line yet.
func (c *instructionFiles) lacking(sessions []*model.Session, line string) string {
	var names []string
	var sources []model.Source
	for _, s := range sessions {
		if slices.Contains(sources, s.Source) {
			continue
		}
		sources = append(sources, s.Source)
		file := c.of(s)
		if name := cmp.Or(file.Name, agent.AgentsFile); !strings.Contains(file.Text, line) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " and ")
}
