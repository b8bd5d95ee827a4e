package agent

import (
	"fmt"
	"strings"

	"github.com/agent-history/agent-history/model"
)

// A Color tells an agent from the others.
type Color struct {
	Terminal    uint8  // of the 256; it has to read on light and dark backgrounds
	Light, Dark string // in CSS, for pages of each kind
}

// TerminalColor returns a source's number in the 256-colour palette, or 0.
func TerminalColor(source model.Source) uint8 { return Of(source).Color.Terminal }

// CSS sets the property --agent to an agent's colour in the class of its name.
func CSS() string {
	var light, dark strings.Builder
	for _, a := range Where(func(a *Agent) bool { return a.Color != Color{} }) {
		fmt.Fprintf(&light, ".%s { --agent: %s; }\n", a.Name, a.Color.Light)
		fmt.Fprintf(&dark, "  .%s { --agent: %s; }\n", a.Name, a.Color.Dark)
	}
	return light.String() + "@media screen and (prefers-color-scheme: dark) {\n" + dark.String() + "}\n"
}
