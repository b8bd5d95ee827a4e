package ops

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/ops/op"
)

func TestDeclarationsAreComplete(t *testing.T) {
	var tools []string
	for _, o := range All() {
		if o.Summary == "" || o.Effect == 0 || o.Name() == "" {
			t.Errorf("%q needs a name, a summary and an effect", o.Name())
		}
		if o.Tool != "" && (o.Effect == op.Deletes || slices.Contains(tools, o.Tool) || !json.Valid(o.Schema(false))) {
			t.Errorf("tool %s deletes, is declared twice, or has a bad schema", o.Tool)
		}
		tools = append(tools, o.Tool)
		for _, surface := range []app.Surface{app.CLI, app.MCP} {
			if o.On(surface) {
				checkParams(t, o, surface)
			}
		}
	}
}

func checkParams(t *testing.T, o op.Op, surface app.Surface) {
	t.Helper()
	in := o.NewInput(surface)
	for _, p := range in.Params() {
		if p.Name == "" || surface == app.CLI && p.Help == "" {
			t.Errorf("%s: %q needs a name and help", o.Name(), p.Name)
		}
		if !p.Required {
			continue
		}
		value := "claude" // good as text, and as a list of agents
		if p.Enum != nil {
			value = p.Enum[0]
		}
		if err := in.Set(p.Name, value); err != nil {
			t.Error(err)
		}
	}
	if _, err := in.Args(); err != nil {
		t.Errorf("%s refuses its own defaults: %v", o.Name(), err)
	}
}
