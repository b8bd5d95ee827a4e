package agent

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/jsonedit"
	"github.com/agent-history/agent-history/internal/base/regularfile"
)

// AgentsFile is the file of instructions that most agents read.
const AgentsFile = "AGENTS.md"

// Instructions says which files an agent gives its model in every session.
type Instructions struct {
	User    FileSet // in its home
	Project FileSet // at the top of a project, and in each folder down to where it starts
	// Above says that it reads the first of Project's alternatives in the folders
	// above a project too, and that a file there hides the other alternatives.
	Above   bool
	Imports bool   // it follows "@path" in a file
	Private string // the name of a file that is not meant to be committed
	// Standard says that it falls back to no other agent's file, so that a project
	// needs an AGENTS.md for it.
	Standard bool

	// Configure applies the user's settings. One that cannot be read counts as absent.
	Configure func(*Instructions, Site)
	Extra     []string // set by Configure: patterns of further files in the project
	Notes     string   // set by Configure: the path of its own notes on the project
}

// HasInstructions reports whether we know which files a reads.
func (a *Agent) HasInstructions() bool { return a.Instructions.Project.Fresh != "" }

// A Site is where an agent works.
type Site struct {
	Home string // the agent's
	Root string // the top of the worktree; empty outside a project
	Main string // the top of the main worktree

	Has func(Place) bool // reports whether a file exists
}

// A FileSet names the files that an agent looks for in one folder. A name may
// start with "~/", and "rules/*.md" stands for all such files below that folder.
type FileSet struct {
	// Of the Alternatives, the first with a file that exists is read, whole.
	Alternatives [][]string
	Always       []string // are read whichever that is

	Writable []string // those that hold instructions of any kind, always
	Fresh    string   // the one to create
	Header   string   // what Fresh must begin with in order to be read
	Spare    string   // the one to create if Fresh would hide a file from another agent

	Limit        int    // how many bytes of a file are read, if not all
	LimitSetting string // the name of the setting for that
}

// firstOf returns a set in which one file is read, and the first is to be created.
func firstOf(names ...string) FileSet {
	set := FileSet{Writable: names, Fresh: names[0]}
	for _, name := range names {
		set.Alternatives = append(set.Alternatives, []string{name})
	}
	return set
}

// allOf returns a set in which every file is read, and the first is to be created.
func allOf(names ...string) FileSet {
	isPattern := func(name string) bool { return strings.Contains(name, "*") }
	return FileSet{Always: names, Writable: slices.DeleteFunc(slices.Clone(names), isPattern), Fresh: names[0]}
}

// SpareOverrides reports whether the spare file is read instead of the fresh one.
func (s FileSet) SpareOverrides() bool {
	return len(s.Alternatives) > 0 && slices.Equal(s.Alternatives[0], []string{s.Spare})
}

// IsDocument reports whether a file has the name of one that holds instructions.
func IsDocument(path string) bool {
	endings := []string{".md", ".mdc", ".markdown", ".txt", ".cursorrules", ".goosehints"}
	return slices.Contains(endings, strings.ToLower(filepath.Ext(path)))
}

// MentionsFile reports whether text names the main instruction file of an agent.
func MentionsFile(text string) bool {
	return slices.ContainsFunc(table(), func(a *Agent) bool {
		return a.HasInstructions() && strings.Contains(text, a.Instructions.Project.Fresh)
	})
}

// documents returns those of the names in a setting that are documents and stay
// in their folder. Any other could be a file of credentials.
func documents(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return !filepath.IsLocal(name) || !IsDocument(name) })
}

// jsonStrings returns the string or strings at a key of a JSON file of settings.
func jsonStrings(path string, key ...string) (list []string) {
	file, _ := regularfile.ReadFile(path)
	var one string
	if found, err := jsonedit.Get(file, key, &one); found && err == nil {
		return []string{one}
	}
	_, _ = jsonedit.Get(file, key, &list)
	return list
}

// agentsFileOr returns a set in which AGENTS.md is read along with an agent's own
// file, which is the spare, and with any others.
func agentsFileOr(own string, others ...string) FileSet {
	set := allOf(append([]string{AgentsFile, own}, others...)...)
	set.Spare = own
	return set
}
