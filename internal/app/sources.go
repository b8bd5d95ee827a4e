package app

import (
	"slices"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/model"
)

// Sources is an argument that names agents: "all", "claude,codex" or a list.
// It is empty for all of them.
type Sources []model.Source

// UnmarshalText reads a list of names, see [agent.ParseSources].
func (s *Sources) UnmarshalText(text []byte) (err error) {
	*s, err = agent.ParseSources(string(text))
	return err
}

// Has reports whether source is among those chosen.
func (s Sources) Has(source model.Source) bool { return len(s) == 0 || slices.Contains(s, source) }
