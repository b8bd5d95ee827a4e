// Package setup connects agents and editors to this program, and disconnects them.
//
// Package agent says where a [Client] keeps its settings and what form they
// take. From that comes a [Plan]: for each file, the pieces that belong
// in it.
//
//	Client ──▶ use (client, part, path) ──▶ piece.put / piece.take ──▶ safefile.Change
//
// Putting a piece in twice changes nothing, so a plan is also how to tell
// whether a client is connected.
//
// Before our first change to a file we keep a copy, the original, and a receipt
// that names it. If nobody else has touched the file since, removal writes the
// original back. Otherwise each piece is taken out by itself, and the original
// says what it had replaced.
package setup

import (
	"context"
	"path/filepath"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/memory"
)

// ourName names the program, its MCP server and the files that are all ours.
const ourName = "agent-history"

// An Installer plans and makes changes on one machine.
type Installer struct {
	env      config.Env
	state    *state
	program  string // as clients are to start it
	toolsets string // those that the user named in this run
}

// New returns an Installer that keeps its receipts, and the user's choices, in store.
func New(ctx context.Context, env config.Env, store *memory.Store) (*Installer, error) {
	if env.Home == "" {
		return nil, fail.New(fail.Refused, "cannot tell where the home folder is").Try("set HOME")
	}
	if !filepath.IsAbs(env.Executable) {
		return nil, fail.New(fail.Refused, "cannot tell where this program is").Try("run it by its absolute path")
	}
	s, err := loadState(ctx, store)
	if err != nil {
		return nil, err
	}
	in := &Installer{env: env, state: s}
	in.program = in.stableName()
	return in, nil
}

// Program returns the path by which clients start us.
func (in *Installer) Program() string { return in.program }

// A Part is one of the things that we give a client.
type Part string

// The parts.
const (
	Server       Part = "MCP server"
	Hooks        Part = "hooks"
	Instructions Part = "instruction"
	Commands     Part = "commands"
	Completion   Part = "completion"
)

// A piece is what one part is in one file.
type piece interface {
	// put returns file with the piece in it, up to date. It changes nothing else,
	// and nothing at all the second time.
	put(file []byte) ([]byte, error)

	// take returns file without the piece, and with what it replaced.
	take(file []byte, was origin) ([]byte, error)
}

// An origin is what is known of a file before we changed it.
type origin struct {
	// known is false without a receipt. Then only what plainly starts this very
	// program is ours to take.
	known bool
	text  []byte
}

// A use is a client's need for a piece in a file.
type use struct {
	Client string `json:"client"`
	Part   Part   `json:"part"`

	path  string
	piece piece
}

func (u use) same(v use) bool { return u.Client == v.Client && u.Part == v.Part }

// uses lists the files of c, with the pieces for them.
func (in *Installer) uses(c Client) []use {
	var all []use
	add := func(part Part, path string) {
		if path != "" {
			all = append(all, use{c.Name, part, path, in.piece(c, part, path)})
		}
	}
	add(Server, in.pick(c, c.Server.Files))
	add(Hooks, c.Path(in.env, c.Hooks.File))
	add(Instructions, c.Path(in.env, c.Reminder.File))
	if dir := c.Path(in.env, c.Commands.Dir); dir != "" {
		for _, command := range commandTable() {
			add(Commands, filepath.Join(dir, commandFile(c.Commands.Format, command)))
		}
	}
	add(Completion, c.Path(in.env, c.completion.file))
	return all
}

// piece returns the piece of c for a part. path may be from a receipt, and no
// longer where c keeps that part.
func (in *Installer) piece(c Client, part Part, path string) piece {
	switch {
	case part == Server:
		return in.serverEntry(c, path)
	case part == Hooks && c.Hooks.Layout == agent.Plugin:
		return in.ownFile(path, "// "+ownMark+"\n"+in.plugin(c))
	case part == Hooks && c.Hooks.Layout == agent.Tables:
		return hookTables{in.hookEntries(c)}
	case part == Hooks:
		return in.hookEntries(c)
	case part == Instructions:
		return instructionBlock(c.Reminder)
	case part == Commands:
		return in.ownFile(path, commandText(c.Commands.Format, path, in.program))
	default:
		return completionBlock(c, in.program)
	}
}
