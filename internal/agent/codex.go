package agent

import (
	"path/filepath"

	"github.com/agent-history/agent-history/adapters/codex"
	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/internal/base/tomledit"
)

const codexOverride = "AGENTS.override.md"

func codexCLI() *Agent {
	return &Agent{
		Name: "codex", Title: "Codex", Color: Color{36, "#00835f", "#2cc298"}, Common: true,
		Home: "$CODEX_HOME|~/.codex", Program: "codex",
		History: History{Roots: []Root{{Place: "$CODEX_PATH|$DIR"}}, Adapter: from(codex.New), Scattered: true},
		Resume:  "codex resume ID", Start: "codex PROMPT",
		Instructions: Instructions{User: codexFiles(), Project: codexFiles(), Standard: true, Configure: configureCodex},
		Skills:       Skills{"$DIR/skills", ".codex/skills"},
		Server:       Server{Files: []Place{"$DIR/config.toml"}, Key: "mcp_servers"},
		Hooks: Hooks{
			File: "$DIR/hooks.json", Decode: decodeClaude, Encode: encodeContext,
			Trust: "$DIR/config.toml", HowToTrust: `start Codex and trust the hooks at "Hooks need review", or it skips them`,
			Events: []Event{
				{Name: "SessionStart", Hook: SessionStart},
				{Name: "PreCompact", Hook: PreCompact},
				{Name: "SessionEnd", Hook: SessionEnd, Seconds: 3}, // the most that it allows
				{Name: "PostToolUse", Hook: PostToolUse, Matcher: "Bash"},
				{Name: "Stop", Hook: Stop},
				{Name: "UserPromptSubmit", Hook: UserPrompt},
			},
		},
		Commands: Commands{"$DIR/skills", SkillCommand},
	}
}

func codexFiles(fallbacks ...string) FileSet {
	set := firstOf(append([]string{codexOverride, AgentsFile}, fallbacks...)...)
	set.Fresh, set.Spare = AgentsFile, codexOverride
	return set
}

func configureCodex(in *Instructions, site Site) {
	settings := struct {
		Fallbacks []string `toml:"project_doc_fallback_filenames"`
		MaxBytes  int      `toml:"project_doc_max_bytes"`
	}{MaxBytes: 32 << 10} // its default
	file, _ := regularfile.ReadFile(filepath.Join(site.Home, "config.toml"))
	_, _ = tomledit.Get(file, nil, &settings)
	in.Project = codexFiles(documents(settings.Fallbacks)...)
	in.Project.Limit, in.Project.LimitSetting = settings.MaxBytes, "project_doc_max_bytes"
}
