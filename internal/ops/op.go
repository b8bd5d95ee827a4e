package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/memory"
)

// A Surface is a way of reaching the operations.
type Surface int

// The surfaces. HTTP has the names and the defaults of MCP.
const (
	CLI Surface = iota
	MCP
	HTTP
)

// An Effect says what an operation changes at most. Keeping up with what is
// there to be read is no change: refreshing the index, taking in the memory files
// that others wrote, and noting that a note was found.
type Effect int

// The effects.
const (
	ReadOnly Effect = iota + 1 // nothing; the only effect that HTTP allows
	Rebuilds                   // what is derived from history, and loses nothing
	Saves                      // adds to our own stores, or new files to our home
	Writes                     // may change files outside our home
	Deletes                    // removes data for good; never a tool
)

// A Spec names and describes an operation.
type Spec struct {
	Tool    string // the MCP tool, or empty for none
	Command string // the command's words, such as "skills suggest", or empty for none

	Summary  string // one sentence, for every surface
	Details  string // more for people: --help and the reference
	Guidance string // more for agents: when to call the tool. Keep it short
	Example  string // command lines, one per line; every command has one

	Effect  Effect
	Network bool // it may reach a server that the user has named
	Core    bool // the tool is in the "core" toolset, as well as in its area's
	// Unframed is for a tool whose reply quotes no history, and is therefore
	// not framed as a quotation.
	Unframed bool
}

// A Result is what an operation returns.
type Result interface{ WriteText(p *terminal.Printer) }

// A Verdict is a [Result] that can make its command exit with 1.
type Verdict interface{ Failed() bool }

// Done is the result of a command that writes its own output, such as a server
// or an export. Nothing is printed for it, not even with --json.
type Done struct{}

// WriteText prints nothing.
func (Done) WriteText(*terminal.Printer) {}

// An Op is an operation. Declaring one costs nothing: its arguments are looked
// at only when it is run or described.
type Op struct {
	Spec

	args reflect.Type
	run  func(ctx context.Context, app *App, args any) (Result, error)
}

// Define declares an operation. In is a struct with the tags that the package
// comment lists.
func Define[In any, Out Result](spec Spec, run func(context.Context, *App, In) (Out, error)) Op {
	return Op{Spec: spec, args: reflect.TypeFor[In](), run: func(ctx context.Context, app *App, args any) (Result, error) {
		return run(ctx, app, args.(In))
	}}
}

// Name returns the tool's name, or else the command's.
func (op Op) Name() string { return cmp.Or(op.Tool, op.Command) }

// On reports whether a surface offers the operation.
func (op Op) On(surface Surface) bool {
	switch surface {
	case CLI:
		return op.Command != ""
	case MCP:
		return op.Tool != "" && op.Effect != Deletes
	default:
		return op.Tool != "" && op.Effect == ReadOnly
	}
}

// Call runs the operation. It checks the arguments, turns a panic into an
// error, and masks the secrets in the result. The reply's notes are set even
// with an error.
func (op Op) Call(ctx context.Context, app *App, in *Input) (reply Reply, err error) {
	app = app.forCall()
	defer func() {
		if cause := recover(); cause != nil {
			err = app.bug(op.Name(), cause)
		}
		reply.Notes = app.notes.all()
	}()
	if err := app.Env.Check(); err != nil {
		return Reply{}, err
	}
	args, err := in.finish()
	if err != nil {
		return Reply{}, err
	}
	app.Budget = in.budget(args)
	result, err := op.run(ctx, app, args)
	if errors.Is(err, memory.ErrDamaged) {
		if err = app.salvageMemory(ctx); err == nil {
			result, err = op.run(ctx, app, args)
		}
	}
	if index.IsDamage(err) {
		if err = app.salvage(ctx); err == nil {
			result, err = op.run(ctx, app, args)
		}
	}
	if err != nil {
		return Reply{}, err
	}
	return Reply{Result: tidy(result, app.scrub), op: op, app: app}, nil
}

// bug reports a panic. The stack goes to standard error, which for a server is
// its client's log.
func (a *App) bug(operation string, cause any) error {
	fmt.Fprintf(a.Env.Stderr, "%s\n", debug.Stack())
	return fail.New(fail.Internal, "%s met a bug: %v", operation, cause).Try("please report it, with the stack trace from standard error")
}
