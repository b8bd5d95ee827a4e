package op

import (
	"cmp"
	"context"
	"reflect"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/terminal"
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
	// Translated says that the command speaks the user's language, see package lang.
	Translated bool
	// StartsAgent says that the command may hand its terminal to an agent, which
	// Ctrl-C is then meant for.
	StartsAgent bool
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
	run  func(ctx context.Context, a *app.App, args any) (Result, error)
}

// Define declares an operation. In is a struct with the tags that the package
// comment lists.
func Define[In any, Out Result](spec Spec, run func(context.Context, *app.App, In) (Out, error)) Op {
	return Op{Spec: spec, args: reflect.TypeFor[In](), run: func(ctx context.Context, a *app.App, args any) (Result, error) {
		return run(ctx, a, args.(In))
	}}
}

// An Of is an operation whose result is known to be an Out.
type Of[Out Result] struct{ Op }

// Typed is [Define] for an operation that Go code calls, such as a web page.
func Typed[In any, Out Result](spec Spec, run func(context.Context, *app.App, In) (Out, error)) Of[Out] {
	return Of[Out]{Define(spec, run)}
}

// Get is [Op.Call] with a typed result.
func (o Of[Out]) Get(ctx context.Context, a *app.App, in *Input) (result Out, notes []string, err error) {
	reply, err := o.Call(ctx, a, in)
	if err == nil {
		result = reply.Result.(Out) // by [Typed]
	}
	return result, reply.Notes, err
}

// Name returns the tool's name, or else the command's.
func (op Op) Name() string { return cmp.Or(op.Tool, op.Command) }

// On reports whether a surface offers the operation.
func (op Op) On(surface app.Surface) bool {
	switch surface {
	case app.CLI:
		return op.Command != ""
	case app.MCP:
		return op.Tool != "" && op.Effect != Deletes
	default:
		return op.Tool != "" && op.Effect == ReadOnly
	}
}

// Call runs the operation. It checks the arguments, turns a panic into an
// error, and masks the secrets in the result. The reply's notes are set even
// with an error.
func (op Op) Call(ctx context.Context, a *app.App, in *Input) (reply Reply, err error) {
	a = a.ForCall()
	defer func() {
		if cause := recover(); cause != nil {
			err = a.Bug(op.Name(), cause)
		}
		reply.Notes = a.Notes()
	}()
	if err := a.Env.Check(); err != nil {
		return Reply{}, err
	}
	args, err := in.Args()
	if err != nil {
		return Reply{}, err
	}
	in.noteUnknownAgents(a)
	a.Budget = in.budget(args)
	var result Result
	err = a.WithSalvage(ctx, func() (err error) {
		result, err = op.run(ctx, a, args)
		return err
	})
	if err != nil {
		return Reply{}, err
	}
	return Reply{Result: app.Tidy(result, a.Scrub), op: op, app: a}, nil
}
