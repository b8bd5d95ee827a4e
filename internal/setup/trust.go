package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
	"unicode"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/internal/base/tomledit"
)

// Codex runs a hook only once the user has approved it, which it notes in
// config.toml under the hook's file, event and position:
//
//	[hooks.state."/home/me/.codex/hooks.json:session_start:0:0"]
//	trusted_hash = "sha256:…"
//
// We read that to tell the user what is left to do, and never write it.
type approvals struct {
	State map[string]struct {
		TrustedHash string `toml:"trusted_hash"`
	} `toml:"state"`
}

// trusted reports whether the TOML file at path approves w as it is now.
func trusted(path string, e agent.Event, w wired) bool {
	var hooks approvals
	file, _ := regularfile.ReadFile(path) // a file that cannot be read approves nothing
	_, _ = tomledit.Get(file, []string{"hooks"}, &hooks)
	position := ":" + snakeCase(e.Name) + ":" + w.item[len(w.item)-1] + ":" + w.at[len(w.at)-1]
	for key, state := range hooks.State {
		// The file's path may be spelt another way, so the rest has to do.
		if strings.HasSuffix(key, position) && state.TrustedHash == trustHash(e, w) {
			return true
		}
	}
	return false
}

// trustHash is the digest of a hook with its defaults filled in, as compact JSON
// with sorted keys.
func trustHash(e agent.Event, w wired) string {
	type command struct {
		Async   bool   `json:"async"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"`
		Type    string `json:"type"`
	}
	const defaultTimeout = 600
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(struct {
		Event   string    `json:"event_name"`
		Hooks   []command `json:"hooks"`
		Matcher string    `json:"matcher,omitempty"`
	}{snakeCase(e.Name), []command{{false, w.Command, cmp.Or(w.Timeout, defaultTimeout), "command"}}, w.Matcher})
	return "sha256:" + digest(bytes.TrimSpace(out.Bytes()))
}

func snakeCase(name string) string {
	var out []rune
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			out = append(out, '_')
		}
		out = append(out, unicode.ToLower(r))
	}
	return string(out)
}

// inlineHooks returns an event's hooks from the TOML file at path, where a user
// of Codex may also keep them.
func inlineHooks(path, event string) []handler {
	var lists map[string]any
	file, _ := regularfile.ReadFile(path)
	_, _ = tomledit.Get(file, []string{"hooks"}, &lists)
	var list []handler
	data, _ := json.Marshal(lists[event])
	_ = json.Unmarshal(data, &list)
	return list
}
