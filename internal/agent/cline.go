package agent

import "github.com/agent-history/agent-history/adapters/cline"

const clineExtension = "$APP/Code/User/globalStorage/saoudrizwan.claude-dev"

// clineAgent is the CLI and the extension for VS Code, which share their settings.
func clineAgent() *Agent {
	return &Agent{
		Name: "cline", Title: "Cline", Color: Color{103, "#5c6690", "#a5aed6"},
		Home: "$CLINE_DIR|~/.cline", Marks: []Place{"$CLINE_DATA_DIR", clineExtension},
		History: History{
			Roots: []Root{{
				Place: "$CLINE_SESSION_DATA_DIR|$CLINE_DATA_DIR/sessions|$DIR/data/sessions",
				Also:  append(inEditors("globalStorage/saoudrizwan.claude-dev/tasks"), "$DIR/data/tasks"),
			}},
			Adapter: from(cline.New),
		},
		Resume: "cline --id ID", Start: "cline --tui PROMPT",
		Instructions: Instructions{
			User:    allOf("rules/agent-history-rules.md", "~/.agents/AGENTS.md", "rules/*.md"),
			Project: agentsFileOr(".clinerules/agent-history-rules.md", ".clinerules/*.md"),
		},
		Skills: Skills{"$DIR/skills", ".cline/skills"},
		// Before release 4, the extension had a list of its own. It imports that once.
		Server: Server{Files: []Place{
			"$CLINE_MCP_SETTINGS_PATH|$CLINE_DATA_DIR/settings/cline_mcp_settings.json|$DIR/data/settings/cline_mcp_settings.json",
			clineExtension + "/settings/cline_mcp_settings.json",
		}},
		Reminder: Reminder{File: "~/Documents/Cline/Rules/agent-history.md"},
		Commands: Commands{"~/Documents/Cline/Workflows", PlainCommand},
	}
}
