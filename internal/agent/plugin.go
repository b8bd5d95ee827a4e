package agent

import (
	_ "embed"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

// pluginHead begins every plugin, and has the function that runs a hook.
//
//go:embed plugin.js
var pluginHead string

// plugin returns the hooks of an agent that runs no commands for them, but JavaScript.
func plugin(file Place, script string) Hooks {
	return Hooks{File: file, Layout: Plugin, Script: script, Decode: decodePlugin, Encode: encodePlugin}
}

// PluginText returns the whole plugin, given the JSON object of its settings.
func (h Hooks) PluginText(settings []byte) string {
	return strings.Replace(pluginHead, "SETTINGS", string(settings), 1) + h.Script
}

// pluginPayload is what our plugins send.
type pluginPayload struct {
	Session    string    `json:"session_id"`
	Subagent   bool      `json:"subagent"`
	Dir        string    `json:"cwd"`
	Transcript string    `json:"transcript_path"`
	Continued  bool      `json:"continued"`
	Tool       string    `json:"tool"`
	Input      toolInput `json:"input"`
	Output     string    `json:"output"`
	ExitCode   *int      `json:"exit_code"`
	Failed     bool      `json:"failed"`
}

func decodePlugin(payload []byte) Request {
	p := parse[pluginPayload](payload)
	r := Request{Moment: Working, Session: p.Session, Dir: p.Dir, Transcript: p.Transcript, Continued: p.Continued}
	if p.Session == "" {
		r.Moment = Started
	}
	if p.Subagent {
		r.Subagent = p.Session
	}
	switch p.Tool {
	case "read":
		r.Read = p.Input.read()
	case "bash":
		r.Command = &Command{Text: p.Input.Command, Reply: adapters.Reply{Outcome: model.Unknown, Output: p.Output, ExitCode: p.ExitCode}}
		if p.Failed {
			r.Command.Outcome = model.Failed
		}
	}
	return r
}

func encodePlugin(_ Hook, _ string, r Reply) []byte {
	return line(struct {
		Context string `json:"context,omitempty"`
		Block   string `json:"block,omitempty"`
		Summary string `json:"summary,omitempty"`
	}(r))
}
