// Package agent pairs each agent with the adapter that reads its history.
package agent

import (
	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/claude"
	"github.com/agent-history/agent-history/adapters/codex"
	"github.com/agent-history/agent-history/adapters/cursor"
	"github.com/agent-history/agent-history/adapters/gemini"
	"github.com/agent-history/agent-history/adapters/opencode"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/model"
)

// Adapter returns the adapter of a source, set to look in its roots.
func Adapter(source model.Source, roots config.Roots) adapters.Adapter {
	switch source {
	case model.Codex:
		return codex.New(roots.Codex...)
	case model.Gemini:
		return gemini.New(roots.Gemini...)
	case model.OpenCode:
		return opencode.New(roots.OpenCode...)
	case model.Cursor:
		return cursor.New(roots.CursorEditor, roots.CursorCLI)
	default:
		return claude.New(roots.Claude...)
	}
}
