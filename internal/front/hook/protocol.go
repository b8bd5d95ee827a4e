package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/model"
)

// A Client is a program that runs hooks.
type Client string

// The clients. The first five are also the agents whose history we read.
const (
	Claude   = Client(model.Claude)
	Codex    = Client(model.Codex)
	Gemini   = Client(model.Gemini)
	OpenCode = Client(model.OpenCode)
	Cursor   = Client(model.Cursor)

	Copilot Client = "copilot"
	VSCode  Client = "vscode"
	Junie   Client = "junie"
)

// Clients lists the clients.
func Clients() []Client {
	return []Client{Claude, Codex, Gemini, OpenCode, Cursor, Copilot, VSCode, Junie}
}

// isRead reports whether we read the client's transcripts. Without them there is
// no checkpoint.
func (c Client) isRead() bool { return slices.Contains(model.Sources(), model.Source(c)) }

// A protocol translates between one client and the hooks.
type protocol struct {
	decode func(payload []byte) request
	encode func(name Name, event string, r reply) []byte
}

func (c Client) protocol() protocol {
	switch c {
	case Codex:
		return protocol{decodeClaude, encodeCodex}
	case Gemini:
		return protocol{decodeGemini, encodeGemini}
	case OpenCode:
		return protocol{decodeOpenCode, encodeOpenCode}
	case Cursor:
		return protocol{decodeCursor, encodeCursor}
	case Copilot, VSCode:
		return protocol{decodeCopilot, encodeCopilot}
	case Junie:
		return protocol{decodeClaude, encodeJunie}
	default:
		return protocol{decodeClaude, encodeClaude}
	}
}

// caller returns the client that sent a payload. Cursor and VS Code also run the
// hooks in Claude Code's settings.
func caller(wired Client, payload []byte) Client {
	if wired != Claude {
		return wired
	}
	p := parse[struct {
		CursorVersion string `json:"cursor_version"`
		Conversation  string `json:"conversation_id"`
		Transcript    string `json:"transcript_path"`
	}](payload)
	switch {
	case p.CursorVersion != "" || p.Conversation != "":
		return Cursor
	case strings.Contains(strings.ToLower(p.Transcript), "github.copilot-chat"):
		return VSCode
	}
	return Claude
}

// hasOwnHook reports whether the client also runs this hook from its own
// settings. That run then answers for both.
func (c *call) hasOwnHook() bool {
	pattern := filepath.Join(c.env.Abs(cmp.Or(c.env.Get("CURSOR_CONFIG_DIR"), "~/.cursor")), "hooks.json")
	if c.Client == VSCode {
		pattern = filepath.Join(c.env.Home, ".copilot", "hooks", "*.json")
	}
	files, _ := filepath.Glob(pattern) // a home that is no pattern has no match
	for _, file := range files {
		if settings, _ := regularfile.ReadFile(file); bytes.Contains(settings, []byte(" hook "+c.Name+" --source")) {
			return true
		}
	}
	return false
}

// toolInput holds the arguments of the tools that hooks look at, under the names
// of all clients.
type toolInput struct {
	Command string `json:"command"`

	FilePath      string `json:"file_path"`
	CamelFilePath string `json:"filePath"`
	Path          string `json:"path"`

	Offset    json.RawMessage `json:"offset"`
	Limit     json.RawMessage `json:"limit"`
	Pages     json.RawMessage `json:"pages"`
	StartLine json.RawMessage `json:"start_line"`
	EndLine   json.RawMessage `json:"end_line"`
	ViewRange json.RawMessage `json:"view_range"`
}

func (in *toolInput) read() *fileRead {
	return &fileRead{
		Path:  cmp.Or(in.FilePath, in.CamelFilePath, in.Path),
		Range: fmt.Sprintf("%q", []json.RawMessage{in.Offset, in.Limit, in.Pages, in.StartLine, in.EndLine, in.ViewRange}),
	}
}
