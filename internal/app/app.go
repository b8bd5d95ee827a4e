// Package app is the service layer between the features and the operations. It
// opens the stores, keeps the index fresh, resolves projects and session ids, and
// assembles the brief, in one way for every front end.
package app

import (
	"bufio"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/redact"
	"github.com/agent-history/agent-history/internal/memory"
)

// An App is what operations run against. It serves one command or one
// connection, opens nothing until it is needed, and is safe for concurrent
// calls: each gets a copy with notes and a budget of its own.
type App struct {
	Env     config.Env
	Surface Surface
	// JSON is set when the command's result will be printed as JSON.
	JSON bool
	// Client is the name that the MCP client gave, such as "claude-code".
	Client string
	// Lean is set when the MCP client knows the tools from the lean list.
	Lean bool
	// Budget is the size of the reply in tokens, or 0 for no limit.
	Budget int

	shared *shared
	notes  *notes
}

// shared is what all calls of one App have in common.
type shared struct {
	memory *memory.Store
	bases  sync.Map // by project key, the id of the handoff that the caller last got or saved

	embedder embedder

	mu        sync.Mutex
	refresher *refresher     // holds the index; nil until that is opened
	answers   *bufio.Scanner // nil until the first question
}

// New returns an App for a front end, which must close it.
func New(env config.Env, surface Surface) *App {
	store := memory.Open(memory.Options{Dir: env.DataDir(), Now: env.Now, Unmasked: !env.Redact()}) // touches no file
	return &App{Env: env, Surface: surface, shared: &shared{memory: store}, notes: &notes{}}
}

// ForCall returns a copy with notes of its own.
func (a *App) ForCall() *App {
	call := *a
	call.notes = &notes{}
	return &call
}

// Mask hides the secrets in s, unless the user has turned that off. Results are
// masked anyway; this is for text that is stored or written to a file.
func (a *App) Mask(s string) string {
	if !a.Env.Redact() {
		return s
	}
	return redact.Mask(s)
}

// Scrub masks s, and removes its terminal escapes.
func (a *App) Scrub(s string) string { return redact.Clean(s, a.Env.Redact()) }

// Notef tells the caller something beside the result: on standard error for a
// command, and after the text for a tool. A note never quotes history.
func (a *App) Notef(format string, args ...any) {
	a.notes.add(a.Scrub(a.Env.Lang.Sprintf(format, args...)))
}

// Pick returns the wording that suits the caller, for a hint or a note.
func (a *App) Pick(command, tool string) string {
	if a.Surface == CLI {
		return command
	}
	return tool
}

type notes struct {
	mu   sync.Mutex
	list []string
}

func (n *notes) add(note string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !slices.Contains(n.list, note) {
		n.list = append(n.list, note)
	}
}

func (n *notes) all() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.list)
}

// Notes returns what [App.Notef] was told during this call.
func (a *App) Notes() []string { return a.notes.all() }

// Close stops a running refresh, which keeps what it has read, and closes the stores.
func (a *App) Close() error {
	a.shared.mu.Lock()
	r := a.shared.refresher
	a.shared.refresher = nil
	a.shared.mu.Unlock()

	var err error
	if r != nil {
		err = r.close()
	}
	return errors.Join(err, a.shared.memory.Close())
}

// A Surface is a way of reaching the operations.
type Surface int

// The surfaces. HTTP has the names and the defaults of MCP. A hook runs no
// operation and never refreshes the index; its notes go to its log.
const (
	CLI Surface = iota
	MCP
	HTTP
	Hook
)

// Bug reports a panic. The stack goes to standard error, which for a server is
// its client's log.
func (a *App) Bug(operation string, cause any) error {
	fmt.Fprintf(a.Env.Stderr, "%s\n", debug.Stack())
	return fail.New(fail.Internal, "%s met a bug: %v", operation, cause).Try("please report it, with the stack trace from standard error")
}
