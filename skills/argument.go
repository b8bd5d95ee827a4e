package skills

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/redact"
	"github.com/agent-history/agent-history/model"
)

// A sample is one command as it was run.
type sample struct {
	session  *model.Session
	text     string
	purpose  string // as the agent gave it
	input    string // the flag that names a file which was written for it
	document string // that file's text, or else the whole script
}

// An argument is a word of a command as it was written, quotes included, in
// pieces: "origin/main" is "origin", "/" and "main".
type argument []string

func (a argument) String() string { return strings.Join(a, "") }
func (a argument) isFlag() bool   { return strings.HasPrefix(a[0], "-") && a[0] != "-" }

const (
	// skillFolder, followed by a skill's name, stands for its folder until a command is written out.
	skillFolder = "SKILL_"
	separators  = "/:=@,?&"
	proseFlags  = "m am message title body notes description" // take words written for the occasion
	// A filter that varies is dropped with its flag. Of a list of fields or a limit, any
	// example is better than a placeholder.
	filterFlags  = "jq template"
	defaultFlags = "head repo" // are best left to their default
	fieldFlags   = "json"
	tuningFlags  = "limit timeout interval tail"
)

var (
	pieces       = lazy(`(?s)^-[\w-]*|["'$(].*|[` + separators + `]|[^"'$(` + separators + `]+`)
	homes        = lazy(`(?i)(?:[a-z]:|/mnt/[a-z]|\B)[/\\](?:(?:home|Users)[/\\][^/\\\s"':]+|root\b)`)
	skillFolders = lazy(`~/\S*/skills/([\w-]+)/`) // they differ by machine, and a plugin's by version
	versions     = lazy(`^v?\d+(\.\d+)+(-[\w.]+)?$`)
	repositories = lazy(`\brepos/[\w.:-]+/[\w.:-]+/`)
	queries      = lazy(`^['"]\s*(query|mutation|\{)`)
	branches     = lazy(`^(feat|feature|fix|bugfix|hotfix|chore)/[\w-]+$`)
	queryValues  = lazy(`\b(number|id|\w+Id|body): ?(\d+|"[^"]*")`)
	commitTypes  = lazy(`\b(feat|fix|chore|docs|refactor|test|perf|ci)(\([^)]*\))?!?: `)
)

func isVersion(s string) bool { return versions().MatchString(s) }

// portable returns text without secrets, and without the folders of one machine.
func portable(text string, s *model.Session) string {
	for _, dir := range []string{s.Root, s.CWD} {
		if dir = project.Clean(dir); len(dir) > 1 && strings.Contains(text, dir) && homes().FindString(dir) != dir {
			text = regexp.MustCompile(regexp.QuoteMeta(dir)+`(/|[\s"']|$)`).ReplaceAllString(text, ".$1")
		}
	}
	return redact.Mask(skillFolders().ReplaceAllString(homes().ReplaceAllString(text, "~"), skillFolder+"$1/"))
}

// split returns the arguments of a simple command.
func split(text string) []argument {
	words := strings.Fields(text)
	if file, err := syntax.NewParser().Parse(strings.NewReader(text), ""); err == nil && len(file.Stmts) == 1 {
		if call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr); ok {
			words = nil
			written := func(n syntax.Node) {
				words = append(words, text[n.Pos().Offset():min(int(n.End().Offset()), len(text))])
			}
			for _, assign := range call.Assigns {
				written(assign)
			}
			for _, arg := range call.Args {
				written(arg)
			}
		}
	}
	var args []argument
	for _, w := range words {
		if inner := strings.Trim(w, `"'`); len(inner) == len(w)-2 && inner != "" && !strings.ContainsAny(inner, " \t\n\"'`$&|;<>()[]{}*?#!\\~") {
			w = inner
		}
		if w != "" {
			args = append(args, pieces().FindAllString(w, -1))
		}
	}
	return args
}
