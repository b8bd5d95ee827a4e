// Package fail describes errors that a user can do something about.
package fail

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agent-history/agent-history/internal/base/lang"
)

// A Kind picks the exit code and the HTTP status.
type Kind int

// The kinds of error.
const (
	Internal  Kind = iota // anything that is not an *Error
	Usage                 // the arguments are wrong
	NotFound              // nothing has that id or name
	Ambiguous             // several things have
	Refused               // going on would lose or overwrite something
	Busy                  // another process or a server is in the way; try again
)

// An Error says what failed, on what, and what to do about it.
// It never quotes a transcript.
type Error struct {
	Kind Kind
	Msg  string
	Hint string // the way out
	Err  error  // the cause, if any

	msg, hint phrase // what Msg and Hint were made of
}

type phrase struct {
	format string
	args   []any
}

// New returns an error with a formatted message. A %w verb sets its cause.
func New(kind Kind, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Kind: kind, Msg: err.Error(), Err: errors.Unwrap(err), msg: phrase{format, args}}
}

// Try sets the hint.
func (e *Error) Try(format string, args ...any) *Error {
	e.Hint, e.hint = fmt.Sprintf(format, args...), phrase{format, args}
	return e
}

func (e *Error) Error() string { return e.Msg }

func (e *Error) Unwrap() error { return e.Err }

// KindOf returns the kind of the first *Error in err's chain.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return Internal
}

// Explain returns err's message and, indented on the next line, its hint.
func Explain(err error) string {
	if e, ok := errors.AsType[*Error](err); ok && e.Hint != "" {
		return err.Error() + "\n  " + e.Hint
	}
	return err.Error()
}

// In returns err in a language, as far as [New] and [Error.Try] worded it.
func In(l lang.Language, err error) error {
	e, ok := errors.AsType[*Error](err)
	if !ok || l == lang.English {
		return err
	}
	return &Error{Kind: e.Kind, Msg: strings.Replace(err.Error(), e.Msg, e.msg.in(l, e.Msg), 1), Hint: e.hint.in(l, e.Hint), Err: err}
}

func (p phrase) in(l lang.Language, english string) string {
	if l.Text(p.format) == p.format {
		return english
	}
	return fmt.Errorf(l.Text(p.format), p.args...).Error()
}
