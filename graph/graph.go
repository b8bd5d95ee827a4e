// Package graph ties commands, paths, APIs, errors and topics to each other,
// and to the events that show them.
//
//	command ──fails with──▶ error ──fixed by──▶ path ◀──changed with──▶ path
//	   ▲                      ▲                 ▲ │
//	   │                      └──── involves ───┤ └──checked by──▶ command
//	   └─────────────────────────── topic, API ─┘
//
// The graph has no tables of its own. The index already lists, for each word,
// the requests, commands, edits and failures that hold it; that leads from a
// node to its events (seed.go). A node's links are then read off the events
// around those (link.go). So the graph is as fresh as the index, a fork's
// copies and our own echoes are no part of it, and what is forgotten leaves no
// label behind.
//
// [Search] and [Around] answer with links, [Blame] follows a path to its
// requests and commits, and [Fix] follows an error to what resolved it.
package graph

import (
	"time"

	"github.com/agent-history/agent-history/model"
)

// A Kind says what a node is.
type Kind string

// The kinds of node.
const (
	Command Kind = "command" // a command's signature: "go test", "npm run lint"
	Path    Kind = "path"    // a file, relative to its repository
	API     Kind = "api"     // an HTTP route, an MCP tool or a qualified identifier
	Error   Kind = "error"   // all errors of one signature, named after one of them
	Topic   Kind = "topic"   // what was asked for, or talked about
)

// A Node is something that sessions have to do with.
type Node struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name"`

	// A path has its project's name and identity.
	Project    string `json:"project,omitempty"`
	ProjectKey string `json:"project_key,omitempty"`
}

// A Relation reads from one node to another.
type Relation string

// The relations.
const (
	FailsWith   Relation = "fails with"   // a command or an API, an error
	Breaks      Relation = "breaks"       // the inverse
	FixedBy     Relation = "fixed by"     // an error, a path or a command
	Fixed       Relation = "fixed"        // the inverse
	CheckedBy   Relation = "checked by"   // a path, the check that passed after its edit
	Checks      Relation = "checks"       // the inverse
	ChangedWith Relation = "changed with" // two paths, for one request
	ChangedIn   Relation = "changed in"   // an API, a path
	Involves    Relation = "involves"     // a topic or an API, what was worked on for it
	CameUpFor   Relation = "came up for"  // a path, a command or an API, a request
)

// An Origin names the session that a result comes from.
type Origin struct {
	SessionID string       `json:"session_id"`
	Source    model.Source `json:"source"`
	Project   string       `json:"project"`
	Branch    string       `json:"branch"`
	Title     string       `json:"title"`
	Time      time.Time    `json:"time"` // of what the result tells, else of the session's end
	Archived  bool         `json:"archived"`
	Owner     string       `json:"owner,omitempty"`
	Machine   string       `json:"machine,omitempty"`
}

func originOf(s *model.Session, at time.Time) Origin {
	if at.IsZero() {
		at = s.Ended
	}
	return Origin{s.ID, s.Source, s.Project, s.Branch, s.Title, at, s.Archived, s.Owner, s.Machine}
}

// A Pointer is an event of a session: [mN].
type Pointer = model.Pointer

// A Quote is one line from an event.
type Quote struct {
	Pointer
	Text string `json:"text"`
}
