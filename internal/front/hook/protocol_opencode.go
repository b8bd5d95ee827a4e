package hook

import (
	"bytes"
	_ "embed"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

//go:embed plugin.js
var plugin string

// OpenCodePlugin returns the text of the plugin through which OpenCode, which has
// no command hooks, runs the binary at that path. The brief and the checkpoint
// are always on. optional may hold [PreToolUse], [PostToolUse] and [Stop].
func OpenCodePlugin(binary string, optional ...Name) string {
	on := slices.DeleteFunc([]Name{PreToolUse, PostToolUse, Stop}, func(n Name) bool { return !slices.Contains(optional, n) })
	settings := line(&struct {
		Binary   string `json:"binary"`
		Optional []Name `json:"optional"`
	}{binary, on})
	return strings.Replace(plugin, "SETTINGS", string(bytes.TrimSpace(settings)), 1)
}

// openCodePayload is what the plugin sends.
type openCodePayload struct {
	Session   string    `json:"session_id"`
	Subagent  bool      `json:"subagent"`
	Dir       string    `json:"cwd"`
	Continued bool      `json:"continued"`
	Tool      string    `json:"tool"`
	Input     toolInput `json:"input"`
	Output    string    `json:"output"`
	ExitCode  *int      `json:"exit_code"`
}

func decodeOpenCode(payload []byte) request {
	p := parse[openCodePayload](payload)
	r := request{Moment: working, Session: p.Session, Dir: p.Dir, Continued: p.Continued}
	if p.Session == "" {
		r.Moment = started
	}
	if p.Subagent {
		r.Subagent = p.Session
	}
	switch p.Tool {
	case "read":
		r.Read = p.Input.read()
	case "bash":
		r.Command = &command{Text: p.Input.Command, Reply: adapters.Reply{Outcome: model.Unknown, Output: p.Output, ExitCode: p.ExitCode}}
	}
	return r
}

func encodeOpenCode(_ Name, _ string, r reply) []byte {
	return line(struct {
		Context string `json:"context,omitempty"`
		Block   string `json:"block,omitempty"`
		Summary string `json:"summary,omitempty"`
	}(r))
}
