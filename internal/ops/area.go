package ops

import (
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/fail"
)

// An Area is a group of operations: a section of --help and of the reference,
// and a toolset.
type Area struct {
	Name    string // of the toolset, such as "skills"
	Title   string // of the section, such as "Skills"
	Ops     []Op
	Prompts []Prompt
	// Instructions are a sentence or two that an agent gets on connecting, if
	// it is offered this toolset.
	Instructions string
}

// A Prompt is an MCP prompt. Clients offer it as a slash command.
type Prompt struct {
	Name    string
	Summary string
	Args    []PromptArg
	// Text returns the message. args holds every argument, or its default.
	Text func(ctx context.Context, app *App, args map[string]string) (string, error)
}

// A PromptArg is an optional argument of a prompt.
type PromptArg struct{ Name, Default, Help string }

// Call returns the prompt's message for the given arguments.
func (p Prompt) Call(ctx context.Context, app *App, given map[string]string) (text string, err error) {
	app = app.forCall()
	defer func() {
		if cause := recover(); cause != nil {
			err = app.bug(p.Name, cause)
		}
	}()
	args := make(map[string]string, len(p.Args))
	for _, arg := range p.Args {
		if args[arg.Name] = strings.TrimSpace(given[arg.Name]); args[arg.Name] == "" {
			args[arg.Name] = arg.Default
		}
	}
	text, err = p.Text(ctx, app, args)
	return app.scrub(text), err
}

// All returns every operation.
func All() []Op {
	var all []Op
	for _, area := range Areas() {
		all = append(all, area.Ops...)
	}
	return all
}

// Toolsets returns the names that [Offer] takes.
func Toolsets() []string {
	names := []string{"all", "core"}
	for _, area := range Areas() {
		if slices.ContainsFunc(area.Ops, func(op Op) bool { return op.On(MCP) }) && !slices.Contains(names, area.Name) {
			names = append(names, area.Name)
		}
	}
	return names
}

// Offer returns the areas with just the tools, prompts and instructions that
// the named toolsets hold.
func Offer(toolsets []string) ([]Area, error) {
	for _, name := range toolsets {
		if known := Toolsets(); !slices.Contains(known, name) {
			return nil, fail.New(fail.Usage, "there is no toolset %q", name).Try("use any of: %s", strings.Join(known, ", "))
		}
	}
	areas := Areas()
	for i := range areas {
		area := &areas[i]
		whole := slices.Contains(toolsets, "all") || slices.Contains(toolsets, area.Name)
		area.Ops = slices.DeleteFunc(area.Ops, func(op Op) bool {
			chosen := whole || op.Core && slices.Contains(toolsets, "core")
			return !chosen || !op.On(MCP)
		})
		if !whole {
			area.Prompts, area.Instructions = nil, ""
		}
	}
	return areas, nil
}
