package setup

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/front/hook"
)

// A Client is a program that we connect to, described as data. A part without
// a place is one that the client lacks, or keeps we don't know where.
type Client struct {
	Name  string // as --client takes it
	Title string

	dir     place   // its settings folder, which other places call $DIR
	marks   []place // also show that it is installed
	tenant  place   // another program's, within dir: where it exists, dir alone shows nothing
	program string  // shows it too, if it is on the PATH

	server       serverRow
	hooks        hooksRow
	instructions instructionsRow
	commands     commandsRow
	completion   completionRow

	// afterHooks is what the user must do before new hooks run.
	afterHooks string
}

// clientTable lists the agents and editors. Where two share a file, the earlier
// one decides what is in it.
func clientTable() []Client {
	return []Client{{
		Name: "claude", Title: "Claude Code", dir: "$CLAUDE_CONFIG_DIR|~/.claude", program: "claude",
		marks:  []place{"$CLAUDE_CONFIG_DIR/.claude.json|~/.claude.json"},
		server: serverRow{files: []place{"$CLAUDE_CONFIG_DIR/.claude.json|~/.claude.json"}, kind: "stdio", inherits: true},
		hooks: hooksRow{file: "$DIR/settings.json", windows: gitBash, events: []event{
			{name: "SessionStart", hook: hook.SessionStart},
			{name: "PreCompact", hook: hook.PreCompact},
			{name: "SessionEnd", hook: hook.SessionEnd},
			{name: "PreToolUse", hook: hook.PreToolUse, matcher: "Read"},
			{name: "PostToolUse", hook: hook.PostToolUse, matcher: "Bash"},
			{name: "PostToolUseFailure", hook: hook.PostToolUse, matcher: "Bash"},
			{name: "Stop", hook: hook.Stop},
		}},
		commands: commandsRow{"$DIR/commands", claudeCommand},
	}, {
		Name: "codex", Title: "Codex", dir: "$CODEX_HOME|~/.codex", program: "codex",
		server: serverRow{files: []place{"$DIR/config.toml"}, key: "mcp_servers"},
		hooks: hooksRow{file: "$DIR/hooks.json", trust: "$DIR/config.toml", events: []event{
			{name: "SessionStart", hook: hook.SessionStart},
			{name: "PreCompact", hook: hook.PreCompact},
			{name: "SessionEnd", hook: hook.SessionEnd, seconds: 3}, // the most that it allows
			{name: "PostToolUse", hook: hook.PostToolUse, matcher: "Bash"},
			{name: "Stop", hook: hook.Stop},
		}},
		commands:   commandsRow{"$DIR/skills", skillFolder},
		afterHooks: `start Codex and trust the hooks at "Hooks need review", or it skips them`,
	}, {
		Name: "gemini", Title: "Gemini CLI", dir: "$GEMINI_CLI_HOME/.gemini|~/.gemini", program: "gemini",
		marks: []place{"$DIR/settings.json", "$DIR/tmp"}, tenant: "$DIR/antigravity*",
		server: serverRow{files: []place{"$DIR/settings.json"}, inherits: true},
		// SessionStart misses compactions, and its context costs a resumed session its prompt.
		hooks: hooksRow{file: "$DIR/settings.json", milliseconds: true, events: []event{
			{name: "BeforeAgent", hook: hook.SessionStart},
			{name: "AfterTool", hook: hook.SessionStart},
			{name: "PreCompress", hook: hook.PreCompact, matcher: "manual"}, // "auto" fires before every request
			{name: "SessionEnd", hook: hook.SessionEnd},
			{name: "BeforeTool", hook: hook.PreToolUse, matcher: "read_file"},
			{name: "AfterTool", hook: hook.PostToolUse, matcher: "run_shell_command"},
			{name: "AfterAgent", hook: hook.Stop},
		}},
		commands: commandsRow{"$DIR/commands", tomlCommand},
	}, {
		Name: "opencode", Title: "OpenCode", dir: "$XDG_CONFIG_HOME/opencode|~/.config/opencode", program: "opencode",
		marks: []place{"$XDG_DATA_HOME/opencode|~/.local/share/opencode"},
		server: serverRow{
			files: []place{"$DIR/opencode.json", "$DIR/opencode.jsonc", "$DIR/config.json"},
			key:   "mcp", kind: "local", argv: true, inherits: true,
		},
		hooks:    hooksRow{file: "$DIR/plugins/agent-history.js", layout: plugin},
		commands: commandsRow{"$DIR/commands", markdownCommand},
	}, {
		Name: "cursor", Title: "Cursor", dir: "$CURSOR_CONFIG_DIR|~/.cursor", program: "cursor-agent",
		marks:  []place{"$APP/Cursor/User"},
		server: serverRow{files: []place{"$DIR/mcp.json"}},
		hooks: hooksRow{file: "$DIR/hooks.json", layout: flat, events: []event{
			{name: "sessionStart", hook: hook.SessionStart},
			{name: "beforeSubmitPrompt", hook: hook.SessionStart},
			{name: "postToolUse", hook: hook.SessionStart},
			{name: "preCompact", hook: hook.PreCompact},
			{name: "sessionEnd", hook: hook.SessionEnd},
			{name: "preToolUse", hook: hook.PreToolUse, matcher: "Read"},
			{name: "postToolUse", hook: hook.PostToolUse, matcher: "Shell"},
			{name: "postToolUseFailure", hook: hook.PostToolUse, matcher: "Shell"},
			{name: "stop", hook: hook.Stop},
		}},
		commands: commandsRow{"$DIR/commands", plainCommand},
	}, {
		Name: "copilot", Title: "Copilot CLI", dir: "$COPILOT_HOME|~/.copilot",
		marks:  []place{"$DIR/config.json", "$DIR/settings.json"},
		server: serverRow{files: []place{"$DIR/mcp-config.json"}, kind: "local", listsTools: true},
		hooks: hooksRow{file: "$DIR/hooks/agent-history.json", layout: perShell, events: []event{
			{name: "sessionStart", hook: hook.SessionStart},
			{name: "preCompact", hook: hook.PreCompact},
			{name: "sessionEnd", hook: hook.SessionEnd},
			{name: "preToolUse", hook: hook.PreToolUse, matcher: "view", strict: true},
			{name: "postToolUse", hook: hook.PostToolUse, matcher: "bash|powershell"},
			{name: "postToolUseFailure", hook: hook.PostToolUse, matcher: "bash|powershell"},
			{name: "agentStop", hook: hook.Stop},
		}},
		commands: commandsRow{"$DIR/skills", skillFolder},
	}, {
		// It runs every file in Copilot CLI's folder of hooks, and so does Copilot
		// CLI: with a file each, both would run every hook twice.
		Name: "vscode", Title: "VS Code", dir: "$APP/Code/User",
		server: serverRow{files: []place{"$DIR/mcp.json"}, key: "servers", kind: "stdio"},
		hooks: hooksRow{file: "~/.copilot/hooks/agent-history.json", layout: perShell, events: []event{
			{name: "sessionStart", hook: hook.SessionStart},
			{name: "preCompact", hook: hook.PreCompact},
			{name: "preToolUse", hook: hook.PreToolUse, strict: true}, // it ignores matchers
			{name: "postToolUse", hook: hook.PostToolUse},
			{name: "agentStop", hook: hook.Stop},
		}},
		commands: commandsRow{"~/.copilot/skills", skillFolder},
	}, {
		Name: "junie", Title: "Junie", dir: "~/.junie", program: "junie",
		server: serverRow{files: []place{"$DIR/mcp/mcp.json"}},
		hooks: hooksRow{file: "$DIR/config.json", windows: cmdExe, events: []event{
			{name: "SessionStart", hook: hook.SessionStart},
			{name: "UserPromptSubmit", hook: hook.SessionStart},
			{name: "SessionEnd", hook: hook.SessionEnd},
			{name: "PreToolUse", hook: hook.PreToolUse, matcher: "Read"},
			{name: "Stop", hook: hook.Stop},
		}},
		instructions: instructionsRow{file: "$DIR/AGENTS.md"}, // only its CLI has hooks
		commands:     commandsRow{"$DIR/skills", skillFolder},
	}, {
		Name: "cline", Title: "Cline", dir: "$APP/Code/User/globalStorage/saoudrizwan.claude-dev",
		server:       serverRow{files: []place{"$DIR/settings/cline_mcp_settings.json"}},
		instructions: instructionsRow{file: "~/Documents/Cline/Rules/agent-history.md"},
		commands:     commandsRow{"~/Documents/Cline/Workflows", plainCommand},
	}, {
		Name: "cline-cli", Title: "Cline CLI", dir: "~/.cline",
		server:       serverRow{files: []place{"$DIR/data/settings/cline_mcp_settings.json"}},
		instructions: instructionsRow{file: "~/Documents/Cline/Rules/agent-history.md"},
		commands:     commandsRow{"~/Documents/Cline/Workflows", plainCommand},
	}, {
		Name: "kiro", Title: "Kiro", dir: "~/.kiro",
		server:       serverRow{files: []place{"$DIR/settings/mcp.json"}},
		instructions: instructionsRow{file: "$DIR/steering/agent-history.md"},
		commands:     commandsRow{"$DIR/skills", skillFolder},
	}, {
		Name: "windsurf", Title: "Windsurf", dir: "~/.codeium/windsurf",
		server:       serverRow{files: []place{"$DIR/mcp_config.json"}},
		instructions: instructionsRow{file: "$DIR/memories/global_rules.md", limit: 6000},
		commands:     commandsRow{"$DIR/global_workflows", markdownCommand},
	}, {
		Name: "antigravity", Title: "Antigravity", dir: "~/.gemini/antigravity",
		marks:        []place{"~/.gemini/antigravity-*", "~/.gemini/config/mcp_config.json"},
		server:       serverRow{files: []place{"~/.gemini/config/mcp_config.json", "$DIR/mcp_config.json"}},
		instructions: instructionsRow{file: "~/.gemini/GEMINI.md", limit: 12000},
	}, {
		Name: "zed", Title: "Zed", dir: "windows:$APP/Zed|linux:$APP/zed|~/.config/zed",
		server:       serverRow{files: []place{"$DIR/settings.json"}, key: "context_servers"},
		instructions: instructionsRow{file: "$DIR/AGENTS.md"},
	}, {
		Name: "claude-desktop", Title: "Claude Desktop",
		dir:    "windows:$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude|$APP/Claude",
		server: serverRow{files: []place{"$DIR/claude_desktop_config.json"}},
	}, {
		Name: "codegeex", Title: "CodeGeeX", dir: "~/.codegeex",
		marks: []place{"~/.vscode/extensions/aminer.codegeex-*"},
	}}
}

// shellTable lists the shells. Each loads the completions from the program, so
// they follow its upgrades.
func shellTable() []Client {
	return []Client{{
		Name: "bash", Title: "bash", dir: "~/.bashrc",
		completion: completionRow{
			"$XDG_DATA_HOME/bash-completion/completions/agent-history|~/.local/share/bash-completion/completions/agent-history",
			`[ -x PROGRAM ] && eval "$(PROGRAM completion bash)"`,
		},
	}, {
		Name: "zsh", Title: "zsh", dir: "$ZDOTDIR/.zshrc|~/.zshrc",
		completion: completionRow{"$DIR", `if (( $+functions[compdef] )) && [[ -x PROGRAM ]]; then source <(PROGRAM completion zsh); fi`},
	}, {
		Name: "fish", Title: "fish", dir: "$XDG_CONFIG_HOME/fish|~/.config/fish",
		completion: completionRow{"$DIR/completions/agent-history.fish", `test -x PROGRAM; and PROGRAM completion fish | source`},
	}}
}

// Clients lists the agents, editors and shells that we know.
func Clients() []Client { return append(clientTable(), shellTable()...) }

// IsShell reports whether c gets only the completion of commands.
func (c Client) IsShell() bool { return c.completion.file != "" }

// HasHooks reports whether we have hooks for c.
func (c Client) HasHooks() bool { return c.hooks.file != "" }

// ParseClients returns the clients with these names or titles, in their usual
// order. A name may also be a list of names, separated by commas.
func ParseClients(names []string) ([]Client, error) {
	all := Clients()
	simple := strings.NewReplacer(" ", "", "-", "", "_", "")
	var chosen []string
	for name := range strings.SplitSeq(strings.Join(names, ","), ",") {
		name = strings.TrimSpace(name)
		i := slices.IndexFunc(all, func(c Client) bool {
			return strings.EqualFold(simple.Replace(name), simple.Replace(c.Name)) ||
				strings.EqualFold(simple.Replace(name), simple.Replace(c.Title))
		})
		if i >= 0 {
			chosen = append(chosen, all[i].Name)
		} else if len(names) > 0 {
			return nil, fail.New(fail.Usage, "no client is named %q", name).Try("use one of: %s", strings.Join(Names(all), ", "))
		}
	}
	return slices.DeleteFunc(all, func(c Client) bool { return !slices.Contains(chosen, c.Name) }), nil
}

// Names returns the clients' names.
func Names(clients []Client) []string {
	names := make([]string, len(clients))
	for i, c := range clients {
		names[i] = c.Name
	}
	return names
}
