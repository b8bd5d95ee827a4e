// Package doctor says whether the program works on this machine, and for each
// thing that does not, what to do about it.
package doctor

import (
	"slices"
	"time"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/lang"
	"github.com/agent-history/agent-history/model"
)

// A Report is the result of all checks.
type Report struct {
	Lang lang.Language `json:"-"` // of the problems and fixes

	Version string `json:"version"`
	Program string `json:"program"`
	Latest  string `json:"latest_version,omitempty"` // if that was asked for

	Clients []Client     `json:"clients"`
	Sources []Source     `json:"sources"`
	Unread  []Unread     `json:"unread"`
	Stores  []Store      `json:"stores"`
	Project string       `json:"project"` // its root
	Memory  []MemoryFile `json:"memory_files"`

	Fixed    []string  `json:"fixed"`
	Problems []Problem `json:"problems"`
}

// A Client is an agent or editor that was found.
type Client struct {
	Name      string    `json:"name"`
	Title     string    `json:"title"`
	Connected bool      `json:"connected"`
	State     string    `json:"state"` // in a word or two
	Hooks     []HookRun `json:"hooks"`
}

// A HookRun is a hook that a client has.
type HookRun struct {
	Name    agent.Hook `json:"name"`
	LastRun time.Time  `json:"last_run,omitzero"`
	Trusted bool       `json:"trusted"` // false while the client waits for the user's approval
}

// A Source is what was found of one agent's history.
type Source struct {
	Name     model.Source `json:"name"`
	Sessions int          `json:"sessions"`
	Archived int          `json:"archived"`
	Roots    []string     `json:"roots"`
	Notes    []string     `json:"notes"` // on what was skipped or not recognised
}

// Unread is an agent's history that is on this machine, in a format that we don't read.
type Unread struct {
	Name  string   `json:"name"`
	Paths []string `json:"paths"`
}

// A Store is one of our databases.
type Store struct {
	Name  string `json:"name"`
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	Sound bool   `json:"sound"`
}

// A MemoryFile is a file of instructions, with the agents that read it here.
type MemoryFile struct {
	Path   string         `json:"path"`
	Agents []model.Source `json:"agents"`
	Rules  int            `json:"rules"`
}

// A Level says how bad a problem is.
type Level string

// The levels.
const (
	Warning Level = "warning" // something is not used, or not used yet
	Broken  Level = "error"   // something that was set up does not work
)

// A Problem is something wrong, with its fix.
type Problem struct {
	Level Level  `json:"level"`
	About string `json:"about"`
	What  string `json:"what"`
	Fix   string `json:"fix"`
	// Automatic says that "doctor --fix" does it.
	Automatic bool `json:"automatic"`
}

// Failed reports whether anything is broken.
func (r Report) Failed() bool {
	return slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Level == Broken })
}

func (r *Report) add(p Problem) { r.Problems = append(r.Problems, p) }
