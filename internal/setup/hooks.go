package setup

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/shell"
)

// An Extra is a hook that changes how an agent behaves, and so needs a yes.
type Extra struct {
	Hook        agent.Hook
	Title, Does string
}

// Extras lists the optional hooks.
func Extras() []Extra {
	return []Extra{
		{agent.PreToolUse, "re-read guard", "When an agent reads an unchanged file again, it is refused once, and told\n" +
			"that it has the text already. A second try always passes."},
		{agent.PostToolUse, "fix hook", "When a command fails in a way that was solved before, the agent is told\n" +
			"in two lines what fixed it then."},
		{agent.Stop, "stop hook", "When an agent stops after changing code, it is asked once to save a handoff.\n" +
			"That costs one more request to the model."},
		{agent.UserPrompt, "prompt hook", "When a prompt strongly matches earlier work in another session, the agent\n" +
			"is told in three lines what was said there."},
	}
}

func isExtra(name agent.Hook) bool {
	return slices.ContainsFunc(Extras(), func(e Extra) bool { return e.Hook == name })
}

// plugin returns the text of the plugin through which c starts our hooks.
func (in *Installer) plugin(c Client) string {
	settings, _ := json.Marshal(struct { // strings always encode
		Binary   string       `json:"binary"`
		Source   string       `json:"source"`
		Optional []agent.Hook `json:"optional"`
	}{in.program, c.Name, append([]agent.Hook{}, in.chosenExtras()...)})
	return c.Hooks.PluginText(settings)
}

// neverFail ends the command of a strict event, or deleting our program would
// cost the agent its tools. Bash and PowerShell read it alike.
const neverFail = "; exit 0"

// usualSeconds is how long a client waits for a hook. Ours give up far sooner;
// this only ends one that a stalled disk holds.
const usualSeconds = 10

func (h hookEntries) timeout(e agent.Event) int {
	seconds := cmp.Or(e.Seconds, usualSeconds)
	if h.Milliseconds {
		return seconds * 1000
	}
	return seconds
}

// quoteProgram returns the words that start a program.
func quoteProgram(d agent.Dialect, program string) string {
	slashed := strings.ReplaceAll(program, `\`, "/")
	switch {
	case d == agent.POSIX:
		return shell.Quote(program)
	case d == agent.GitBash:
		return shell.Quote(slashed)
	case d == agent.CmdExe && shell.Quote(slashed) == slashed:
		return program
	case d == agent.CmdExe:
		return `"` + program + `"`
	case shell.Quote(slashed) == slashed && !strings.Contains(slashed, ","):
		return slashed // every shell reads this alike
	}
	return "& '" + strings.ReplaceAll(program, "'", "''") + "'"
}

// A hookCall is a command line that runs one of our hooks, or the Python tool's.
type hookCall struct {
	hook    agent.Hook
	program string // without its quotes
	source  string // the client that it names
	flags   string // the user's own, after ours
	// wrapped says that the user has built a longer command around it. That is
	// theirs: we neither change it nor add a second one.
	wrapped bool
}

var (
	hookWords  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^(.+?)\s+hook\s+([a-z-]+)(.*)$`) })
	sourceFlag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ --source (\w+)`) })
	quoted     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^& |\\'|'[^']*'|"[^"]*"`) })
	assignment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|\s)\w+=`) })
)

// parseHookCall recognises a hook by its program's name, or as this program's.
func parseHookCall(command, program string) (hookCall, bool) {
	command = strings.TrimSuffix(strings.TrimSpace(command), neverFail)
	m := hookWords().FindStringSubmatch(command)
	if m == nil {
		return hookCall{}, false
	}
	call := hookCall{hook: agent.Hook(m[2]), program: unquote(m[1])}
	words := strings.Fields(call.program)
	if len(words) == 0 {
		return hookCall{}, false
	}
	if !startsUs(words) && !startsUs(words[len(words)-1:]) && !samePath(call.program, program) {
		return hookCall{}, false
	}
	if ours := sourceFlag().FindStringSubmatch(m[3]); ours != nil {
		call.source, call.flags = ours[1], m[3][len(ours[0]):]
	}
	bare := quoted().ReplaceAllString(command, "")
	call.wrapped = strings.ContainsAny(bare, ";&|<>\n") || assignment().MatchString(bare)
	return call, true
}

// unquote undoes [quoteProgram].
func unquote(words string) string {
	if strings.HasPrefix(words, `"`) {
		return strings.ReplaceAll(words, `"`, "")
	}
	return strings.NewReplacer(`'\''`, "'", "''", "'", "'", "", `"`, "").Replace(strings.TrimPrefix(words, "& "))
}

func samePath(a, b string) bool {
	return strings.ReplaceAll(a, `\`, "/") == strings.ReplaceAll(b, `\`, "/") || sameFile(a, b)
}
