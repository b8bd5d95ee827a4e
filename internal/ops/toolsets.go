package ops

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/ops/op"
)

// leanTools are the tools that the toolset "lean" lists: one for each everyday
// job. An agent pays for every listed tool in every request.
func leanTools() []string {
	return []string{
		"search_history", "find_fix", "list_sessions", "get_session", "handoff_brief", "session_recall", "memory_save",
	}
}

const leanInstructions = "To continue earlier work, call handoff_brief first. " +
	"To record a decision, and before you stop, call memory_save."

// Toolsets returns the names that [Offered] takes.
func Toolsets() []string {
	names := []string{"all", "lean", "core"}
	for _, area := range Areas() {
		if slices.ContainsFunc(area.Ops, func(o op.Op) bool { return o.On(app.MCP) }) && !slices.Contains(names, area.Name) {
			names = append(names, area.Name)
		}
	}
	return names
}

// ParseToolsets reads names of toolsets, separated by commas or spaces.
func ParseToolsets(text string) ([]string, error) {
	toolsets, known := strings.Fields(strings.ToLower(strings.ReplaceAll(text, ",", " "))), Toolsets()
	for _, name := range toolsets {
		if !slices.Contains(known, name) {
			return nil, fail.New(fail.Usage, "there is no toolset %q", name).Try("use any of: %s", strings.Join(known, ", "))
		}
	}
	return toolsets, nil
}

// An Offer is what an MCP server gives its client.
type Offer struct {
	Tools []op.Op
	// Unlisted are the tools that can only be run by name. Just a lean offer has any.
	Unlisted     []op.Op
	Prompts      []op.Prompt
	Instructions []string
}

// Offered returns what the toolsets hold. No toolset means all.
func Offered(toolsets []string) (offer Offer) {
	has := func(name string) bool { return slices.Contains(toolsets, name) }
	all := len(toolsets) == 0 || has("all")
	lean := has("lean") && !all
	if lean {
		offer.Instructions = []string{leanInstructions}
	}
	for _, area := range Areas() {
		whole := all || has(area.Name)
		for _, o := range area.Ops {
			picked := o.Core && has("core") || lean && slices.Contains(leanTools(), o.Tool)
			switch {
			case !o.On(app.MCP):
			case whole || picked:
				offer.Tools = append(offer.Tools, o)
			case lean:
				offer.Unlisted = append(offer.Unlisted, o)
			}
		}
		if whole || lean {
			offer.Prompts = append(offer.Prompts, area.Prompts...)
		}
		if whole && area.Instructions != "" {
			offer.Instructions = append(offer.Instructions, area.Instructions)
		}
	}
	return offer
}
