// Package model describes what happened in a coding agent's session, in terms
// that are the same for every agent.
//
// A [Session] has one main [Thread] and one more for each subagent. A thread
// is a numbered list of [Event] values and the [Usage] of each model request.
// Transcripts grow while they are read, so a thread is built from a stream of
// [Record] values, which [Thread.Apply] folds.
package model

import "time"

// A Source is an agent whose history can be read.
type Source string

// The sources.
const (
	Claude   Source = "claude"
	Codex    Source = "codex"
	Gemini   Source = "gemini"
	OpenCode Source = "opencode"
	Cursor   Source = "cursor"
	Copilot  Source = "copilot"
	Pi       Source = "pi"
	Qwen     Source = "qwen"
	Kilo     Source = "kilo"
	Droid    Source = "droid"
	Cline    Source = "cline"
	Crush    Source = "crush"
	Goose    Source = "goose"
	Continue Source = "continue"
	Kimi     Source = "kimi"
	VSCode   Source = "vscode"
	Roo      Source = "roo"
	Custom   Source = "custom" // any other agent, written in the format of adapters/custom
)

// Sources lists every source, in the order in which they are shown.
func Sources() []Source {
	return []Source{
		Claude, Codex, Gemini, OpenCode, Cursor,
		Copilot, Pi, Qwen, Kilo, Droid, Cline, Crush, Goose, Continue, Kimi, VSCode, Roo, Custom,
	}
}

// A Session sums up one conversation. ToolCalls, FilesEdited and Tokens include
// its subagents. Nothing that a fork copied from its parent is counted.
type Session struct {
	ID     string `json:"session_id"` // the agent's own id
	Source Source `json:"source"`

	Project    string `json:"project"`     // the project's short name
	ProjectKey string `json:"project_key"` // its identity, shared by worktrees and clones
	Root       string `json:"root"`        // the top of the worktree that holds CWD
	CWD        string `json:"cwd"`         // where the session began
	Branch     string `json:"branch"`      // the last one

	Title    string    `json:"title"`
	Model    string    `json:"model"` // the last one
	Started  time.Time `json:"started"`
	Ended    time.Time `json:"ended"`
	Archived bool      `json:"archived"` // the agent no longer has it

	// Owner and Machine are set for a session that came from elsewhere.
	// Owner is empty for the user's own.
	Owner   string `json:"owner,omitempty"`
	Machine string `json:"machine,omitempty"`

	Events      int      `json:"events"` // in the main thread
	Prompts     int      `json:"prompts"`
	ToolCalls   int      `json:"tool_calls"`
	Compactions int      `json:"compactions"`
	Subagents   int      `json:"subagents"`
	FilesEdited []string `json:"files_edited"`
	Tokens      Tokens   `json:"tokens"`
}

// Info is what a transcript says about a thread as a whole.
type Info struct {
	CWD    string `json:"cwd,omitempty"`
	Remote string `json:"remote,omitempty"` // the git remote, where the transcript names one
	Branch string `json:"branch,omitempty"`
	Model  string `json:"model,omitempty"`
	Title  string `json:"title,omitempty"`
	Parent string `json:"parent,omitempty"` // the session that this one was forked from
	// Planner is the session whose approved plan this one began with, see [FromPlan].
	Planner string `json:"planner,omitempty"`
	// Plan is the agent's name for its plan, which it hands on to the session that carries it out.
	Plan string `json:"plan,omitempty"`
	// PullRequest is the address of the last one that the agent tied to the session.
	PullRequest string `json:"pull_request,omitempty"`
	// Relocated says that the agent has moved the session to CWD from where it began.
	Relocated bool `json:"relocated,omitempty"`
}

// Merge takes in what was learned later. The first CWD, Remote, Parent and
// Planner stand, unless the session is relocated; of the rest, the last one that is not empty.
func (i *Info) Merge(later Info) {
	keepFirst := func(have *string, next string) {
		if *have == "" {
			*have = next
		}
	}
	keepLast := func(have *string, next string) {
		if next != "" {
			*have = next
		}
	}
	if later.Relocated && later.CWD != "" && later.CWD != i.CWD {
		i.CWD, i.Remote, i.Relocated = later.CWD, "", true
	}
	keepFirst(&i.CWD, later.CWD)
	keepFirst(&i.Remote, later.Remote)
	keepFirst(&i.Parent, later.Parent)
	keepFirst(&i.Planner, later.Planner)
	keepLast(&i.Branch, later.Branch)
	keepLast(&i.Model, later.Model)
	keepLast(&i.Title, later.Title)
	keepLast(&i.Plan, later.Plan)
	keepLast(&i.PullRequest, later.PullRequest)
}
