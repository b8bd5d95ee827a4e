package setup

import (
	"cmp"
	"os"
	"slices"
	"time"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/jsonedit"
	"github.com/agent-history/agent-history/internal/base/regularfile"
)

// A Link is how a client is connected now.
type Link struct {
	// Manual says that we don't know where the client keeps its settings.
	Manual bool
	// Program is what the client starts as our MCP server, if anything.
	Program string
	Missing bool // there is no such program
	Off     bool // the user has turned the server off

	Hooks     []agent.Hook // those that it has, in the order of its events
	Untrusted []agent.Hook // of those, the ones that wait for the user's approval
	// Trust says how to approve them.
	Trust    string
	HooksOff bool      // the user has turned off all hooks
	Changed  time.Time // when the file of hooks was written
	// Source is the name under which its hooks run, which is another client's
	// where the two share them.
	Source string
}

// Inspect reads how c is connected. What it cannot read counts as absent; a plan
// says why.
func (in *Installer) Inspect(c Client) Link {
	link := Link{Manual: c.IsManual(), Trust: c.Hooks.HowToTrust, Source: c.Name}
	path := in.pick(c, c.Server.Files)
	file, _ := regularfile.ReadFile(path)
	if l, _, _ := in.serverEntry(c, path).find(file); len(l.words) > 0 {
		link.Program, link.Off = l.words[0], l.off
		link.Missing = !exists(link.Program) && len(in.onPath(link.Program)) == 0
	}

	path = c.Path(in.env, c.Hooks.File)
	info, err := os.Stat(path)
	if err != nil {
		return link
	}
	link.Changed = info.ModTime()
	if c.Hooks.Layout == agent.Plugin {
		link.Hooks = append([]agent.Hook{agent.SessionStart, agent.PreCompact, agent.SessionEnd}, in.chosenExtras()...)
		return link
	}
	file, _ = regularfile.ReadFile(path)
	entries := in.hookEntries(c)
	if c.Hooks.Layout == agent.Tables {
		_, calls, _ := hookTables{entries}.calls(file)
		for _, call := range calls {
			if call != nil {
				link.Hooks = append(link.Hooks, call.hook)
			}
		}
		return link
	}
	_, _ = jsonedit.Get(file, []string{"disableAllHooks"}, &link.HooksOff)
	for _, e := range c.Hooks.Events {
		found, _ := entries.find(file, e)
		if len(found) == 0 || slices.Contains(link.Hooks, e.Hook) {
			continue
		}
		link.Hooks, link.Source = append(link.Hooks, e.Hook), cmp.Or(found[0].source, c.Name)
		if c.Hooks.Trust != "" && !trusted(c.Path(in.env, c.Hooks.Trust), e, found[0]) {
			link.Untrusted = append(link.Untrusted, e.Hook)
		}
	}
	return link
}

// IsManual reports whether the user has to add our server to c, since we know of
// no file to add it to.
func (c Client) IsManual() bool { return len(c.Server.Files) == 0 && !c.IsShell() }

// chosenExtras returns the optional hooks that the user said yes to.
func (in *Installer) chosenExtras() (hooks []agent.Hook) {
	for _, extra := range Extras() {
		if in.Answer(extraOffer(extra.Hook)) == Yes {
			hooks = append(hooks, extra.Hook)
		}
	}
	return hooks
}

// A Snippet is text for the user to add to a client's settings.
type Snippet struct {
	Client string `json:"client"`
	Path   string `json:"path"` // empty where we don't know it
	Text   string `json:"text"`
}

// Snippets returns what c would be given if it had no settings, less the commands.
func (in *Installer) Snippets(c Client) []Snippet {
	uses := in.uses(c)
	if c.IsManual() {
		uses = append(uses, use{Part: Server, piece: in.serverEntry(c, "")})
	}
	var all []Snippet
	for _, u := range uses {
		if u.Part == Commands || u.Part == Hooks && in.Answer(c.HooksOffer()) == No {
			continue
		}
		if len(all) == 0 || all[len(all)-1].Path != u.path {
			all = append(all, Snippet{Client: c.Name, Path: u.path})
		}
		last := &all[len(all)-1]
		text, _ := u.piece.put([]byte(last.Text)) // it holds nothing that could be in the way
		last.Text = string(text)
	}
	return all
}
