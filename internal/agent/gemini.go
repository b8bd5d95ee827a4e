package agent

import (
	"cmp"
	"path/filepath"

	"github.com/agent-history/agent-history/adapters/gemini"
)

func geminiCLI() *Agent {
	return &Agent{
		Name: "gemini", Title: "Gemini CLI", Color: Color{69, "#0072b2", "#56b4e9"}, Common: true,
		Home: "$GEMINI_CLI_HOME/.gemini|~/.gemini", Program: "gemini",
		Marks: []Place{"$DIR/settings.json", "$DIR/tmp"}, Tenant: "$DIR/antigravity*",
		History: History{
			Roots:   []Root{{Place: "$GEMINI_PATH|$DIR", Also: []Place{"~/.cache/.gemini"}}}, // in its sandbox on macOS
			Adapter: from(gemini.New),
		},
		Resume: "gemini --resume ID", Start: "gemini --prompt-interactive PROMPT",
		Instructions: Instructions{
			User: allOf("GEMINI.md"), Project: allOf("GEMINI.md"), Imports: true, Configure: contextFiles(".gemini"),
		},
		Skills: Skills{"$DIR/skills", ".gemini/skills"},
		Server: Server{Files: []Place{"$DIR/settings.json"}, Inherits: true},
		Hooks: Hooks{
			File: "$DIR/settings.json", Milliseconds: true, Decode: decodeGemini, Encode: encodeGemini,
			MayHaveCompacted: gemini.MayHaveCompacted,
			// SessionStart misses compactions, and its context costs a resumed session its prompt.
			Events: []Event{
				{Name: "BeforeAgent", Hook: SessionStart},
				{Name: "AfterTool", Hook: SessionStart},
				{Name: "PreCompress", Hook: PreCompact, Matcher: "manual"}, // "auto" fires before every request
				{Name: "SessionEnd", Hook: SessionEnd},
				{Name: "BeforeTool", Hook: PreToolUse, Matcher: "read_file"},
				{Name: "AfterTool", Hook: PostToolUse, Matcher: "run_shell_command"},
				{Name: "AfterAgent", Hook: Stop},
				{Name: "BeforeAgent", Hook: UserPrompt},
			},
		},
		Commands: Commands{"$DIR/commands", TOMLCommand},
	}
}

// contextFiles applies the setting that names other files of instructions: the
// user's, and over it the one in a project's folder of settings.
func contextFiles(folder string) func(*Instructions, Site) {
	apply := func(dir string, sets ...*FileSet) {
		settings := filepath.Join(dir, "settings.json")
		names := documents(jsonStrings(settings, "context", "fileName"))
		if len(names) == 0 {
			names = documents(jsonStrings(settings, "contextFileName")) // the older spelling
		}
		if len(names) == 0 {
			return
		}
		for _, set := range sets {
			*set = allOf(names...)
		}
	}
	return func(in *Instructions, site Site) {
		apply(site.Home, &in.User, &in.Project)
		if site.Root != "" {
			apply(filepath.Join(site.Root, folder), &in.Project)
		}
	}
}

func decodeGemini(payload []byte) Request {
	p := parse[claudePayload](payload)
	r := p.request()
	switch {
	case p.Event == "PreCompress" && p.Trigger != "manual": // sent before every request
		r.Moment = Idle
	case p.Tool == "read_file":
		r.Read = p.Input.read()
	case p.Tool == "run_shell_command":
		response := parse[struct{ LLMContent string }](p.Response)
		r.Command = &Command{Text: p.Input.Command, Reply: gemini.ShellReply(response.LLMContent)}
	}
	return r
}

func encodeGemini(hook Hook, event string, r Reply) []byte {
	if r.Block != "" {
		return line(claudeAnswer{Decision: "deny", Reason: r.Block})
	}
	if hook == PostToolUse {
		event = cmp.Or(event, "AfterTool")
	}
	return line(newClaudeAnswer(hook, event, r))
}
