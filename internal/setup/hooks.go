package setup

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/internal/front/hook"
	"github.com/agent-history/agent-history/internal/shell"
)

// An Extra is a hook that changes how an agent behaves, and so needs a yes.
type Extra struct {
	Hook        hook.Name
	Title, Does string
}

// Extras lists the optional hooks.
func Extras() []Extra {
	return []Extra{
		{hook.PreToolUse, "re-read guard", "When an agent reads an unchanged file again, it is refused once, and told\n" +
			"that it has the text already. A second try always passes."},
		{hook.PostToolUse, "fix hook", "When a command fails in a way that was solved before, the agent is told\n" +
			"in two lines what fixed it then."},
		{hook.Stop, "stop hook", "When an agent stops after changing code, it is asked once to save a handoff.\n" +
			"That costs one more request to the model."},
	}
}

func isExtra(name hook.Name) bool {
	return slices.ContainsFunc(Extras(), func(e Extra) bool { return e.Hook == name })
}

// A hooksRow says how a client lists its hooks.
type hooksRow struct {
	file         place
	layout       layout
	events       []event
	milliseconds bool    // the unit of its timeouts, rather than seconds
	windows      dialect // the shell that runs a hook there
	trust        place   // the TOML file in which it notes the hooks that the user has approved
}

// A layout is the form of a file of hooks. The JSON ones keep a list for each
// event under "hooks".
type layout int

const (
	grouped  layout = iota // of {"matcher", "hooks": [{"type", "command"}]}
	flat                   // of {"matcher", "command"}, and the file has a "version"
	perShell               // as flat, with "bash" and "powershell" for "command"
	plugin                 // JavaScript that starts our hooks itself
)

// An event is a moment at which a client runs one of our hooks.
type event struct {
	name    string
	hook    hook.Name
	matcher string // empty for every tool, and every way to start a session
	seconds int    // if not usualSeconds
	strict  bool   // the client refuses the tool call if the command fails
}

// neverFail ends the command of a strict event, or deleting our program would
// cost the agent its tools. Bash and PowerShell read it alike.
const neverFail = "; exit 0"

// usualSeconds is how long a client waits for a hook. Ours give up far sooner;
// this only ends one that a stalled disk holds.
const usualSeconds = 10

func (r hooksRow) timeout(e event) int {
	seconds := cmp.Or(e.seconds, usualSeconds)
	if r.milliseconds {
		return seconds * 1000
	}
	return seconds
}

// A dialect is the language of a command line.
type dialect int

const (
	powerShell dialect = iota
	gitBash
	cmdExe
	posix
)

// call returns the words that start a program.
func (d dialect) call(program string) string {
	slashed := strings.ReplaceAll(program, `\`, "/")
	switch {
	case d == posix:
		return shell.Quote(program)
	case d == gitBash:
		return shell.Quote(slashed)
	case d == cmdExe && shell.Quote(slashed) == slashed:
		return program
	case d == cmdExe:
		return `"` + program + `"`
	case shell.Quote(slashed) == slashed && !strings.Contains(slashed, ","):
		return slashed // every shell reads this alike
	}
	return "& '" + strings.ReplaceAll(program, "'", "''") + "'"
}

// A hookCall is a command line that runs one of our hooks, or the Python tool's.
type hookCall struct {
	hook    hook.Name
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
	call := hookCall{hook: hook.Name(m[2]), program: unquote(m[1])}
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

// unquote undoes [dialect.call].
func unquote(words string) string {
	if strings.HasPrefix(words, `"`) {
		return strings.ReplaceAll(words, `"`, "")
	}
	return strings.NewReplacer(`'\''`, "'", "''", "'", "'", "", `"`, "").Replace(strings.TrimPrefix(words, "& "))
}

func samePath(a, b string) bool {
	return strings.ReplaceAll(a, `\`, "/") == strings.ReplaceAll(b, `\`, "/") || sameFile(a, b)
}
