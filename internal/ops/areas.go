package ops

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/ops/op"
)

// All returns every operation.
func All() []op.Op {
	var all []op.Op
	for _, area := range Areas() {
		all = append(all, area.Ops...)
	}
	return all
}

// Toolsets returns the names that [Offer] takes.
func Toolsets() []string {
	names := []string{"all", "core"}
	for _, area := range Areas() {
		if slices.ContainsFunc(area.Ops, func(o op.Op) bool { return o.On(app.MCP) }) && !slices.Contains(names, area.Name) {
			names = append(names, area.Name)
		}
	}
	return names
}

// Offer returns the areas with just the tools, prompts and instructions that
// the named toolsets hold.
func Offer(toolsets []string) ([]op.Area, error) {
	for _, name := range toolsets {
		if known := Toolsets(); !slices.Contains(known, name) {
			return nil, fail.New(fail.Usage, "there is no toolset %q", name).Try("use any of: %s", strings.Join(known, ", "))
		}
	}
	areas := Areas()
	for i := range areas {
		area := &areas[i]
		whole := slices.Contains(toolsets, "all") || slices.Contains(toolsets, area.Name)
		area.Ops = slices.DeleteFunc(area.Ops, func(o op.Op) bool {
			chosen := whole || o.Core && slices.Contains(toolsets, "core")
			return !chosen || !o.On(app.MCP)
		})
		if !whole {
			area.Prompts, area.Instructions = nil, ""
		}
	}
	return areas, nil
}

// Areas lists the feature areas, in the order in which they are shown. Each has
// a file of its own.
func Areas() []op.Area {
	return []op.Area{
		historyArea(),
		graphArea(),
		handoffArea(),
		memoryArea(),
		rulesArea(),
		skillsArea(),
		analyticsArea(),
		teamArea(),
		setupArea(),
	}
}
