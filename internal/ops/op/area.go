package op

import (
	"cmp"
	"context"
	"strings"

	"github.com/agent-history/agent-history/internal/app"
)

// An Area is a group of operations: a section of --help and of the reference,
// and a toolset.
type Area struct {
	Name    string // of the toolset, such as "skills"
	Title   string // of the section, such as "Skills"
	Ops     []Op
	Prompts []Prompt
	// Instructions are a sentence or two that an agent gets on connecting, if
	// it is offered this toolset. A second line comes after all areas' first ones.
	Instructions string
}

// A Prompt is an MCP prompt. Clients offer it as a slash command.
type Prompt struct {
	Name    string
	Summary string
	Args    []PromptArg
	// Text returns the message. args holds every argument, or its default.
	Text func(ctx context.Context, a *app.App, args map[string]string) (string, error)
}

// A PromptArg is an optional argument of a prompt.
type PromptArg struct{ Name, Default, Help string }

// Call returns the prompt's message for the given arguments.
func (p Prompt) Call(ctx context.Context, a *app.App, given map[string]string) (text string, err error) {
	a = a.ForCall()
	defer func() {
		if cause := recover(); cause != nil {
			err = a.Bug(p.Name, cause)
		}
	}()
	args := make(map[string]string, len(p.Args))
	for _, arg := range p.Args {
		args[arg.Name] = cmp.Or(strings.TrimSpace(given[arg.Name]), arg.Default)
	}
	text, err = p.Text(ctx, a, args)
	return a.Scrub(text), err
}
