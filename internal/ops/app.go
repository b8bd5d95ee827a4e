package ops

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"sync"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/redact"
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
	// Budget is the size of the reply in tokens, or 0 for no limit.
	Budget int

	kept  *kept
	notes *notes
}

// NewApp returns an App for a front end, which must close it.
func NewApp(env config.Env, surface Surface) *App {
	return &App{Env: env, Surface: surface, kept: &kept{slots: map[reflect.Type]*slot{}}, notes: &notes{}}
}

func (a *App) forCall() *App {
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

func (a *App) scrub(s string) string { return a.Mask(plain.Text(s)) }

// Notef tells the caller something beside the result: on standard error for a
// command, and after the text for a tool. A note never quotes history.
func (a *App) Notef(format string, args ...any) {
	a.notes.add(a.scrub(fmt.Sprintf(format, args...)))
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

// Keep returns the App's one value of type T, which open makes when it is first
// needed. That is how a feature holds a store, or state for the length of a
// connection. Concurrent calls share the value, and an io.Closer is closed with
// the App. A failure is not kept: the next call tries again.
func Keep[T any](a *App, open func() (T, error)) (T, error) {
	s := a.kept.slot(reflect.TypeFor[T]())
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.value == nil {
		value, err := open()
		if err != nil {
			return value, err
		}
		s.value = value
		if closer, ok := s.value.(io.Closer); ok {
			a.kept.closeLater(closer)
		}
	}
	return s.value.(T), nil
}

type kept struct {
	mu      sync.Mutex
	slots   map[reflect.Type]*slot
	closers []io.Closer
}

// A slot has a lock of its own, so that opening one value can ask for another.
type slot struct {
	mu    sync.Mutex
	value any
}

func (k *kept) slot(t reflect.Type) *slot {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.slots[t] == nil {
		k.slots[t] = &slot{}
	}
	return k.slots[t]
}

func (k *kept) closeLater(c io.Closer) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.closers = append(k.closers, c)
}

// Close closes what was opened, last first.
func (a *App) Close() error {
	a.kept.mu.Lock()
	closers := a.kept.closers
	a.kept.closers = nil
	a.kept.mu.Unlock()

	var err error
	for _, c := range slices.Backward(closers) {
		err = errors.Join(err, c.Close())
	}
	return err
}
