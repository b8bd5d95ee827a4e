package cli

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agent-history/agent-history/internal/base/fail"
)

// guesses lists, for a command line, what people try in its place. A guess may be
// the start of a longer line, such as "memory save".
func guesses() map[string][]string {
	return map[string][]string{
		"search WORDS":          {"find", "grep", "query", "ask", "lookup", "sessions search"},
		"fix ERROR":             {"error", "errors", "debug"},
		"blame PATH":            {"who", "why", "file"},
		"sessions":              {"list", "ls", "history", "log", "recent", "sessions list"},
		"show ID":               {"get", "view", "read", "cat", "transcript", "sessions show"},
		"handoff":               {"status", "brief", "context", "continue", "handoff brief", "memory get"},
		"handoff save -s TEXT":  {"save", "remember", "write", "add", "handoff add", "handoff write", "memory save"},
		"notes add TEXT":        {"note", "decision", "decide", "notes save", "notes new", "memory add"},
		"notes list":            {"todo", "todos", "tasks", "decisions", "notes ls", "notes show", "memory list"},
		"notes search WORDS":    {"notes find", "memory search"},
		"analyze --since 7d":    {"cost", "costs", "usage", "stats", "spend", "tokens", "review", "weekly"},
		"skills suggest":        {"skill", "skills list", "skills ls", "skills find"},
		"skills draft ID":       {"skills new", "skills create"},
		"setup":                 {"init", "install", "configure", "config", "connect"},
		"setup --remove":        {"uninstall", "disconnect"},
		"doctor":                {"check", "diagnose", "health"},
		"doctor --check-update": {"update", "upgrade"},
		"refresh":               {"index", "reindex", "sync", "scan", "rebuild"},
		"forget ID":             {"delete", "remove", "rm", "prune", "clean"},
		"web":                   {"ui", "gui", "dashboard", "open"},
		"browse":                {"tui", "pick"},
		"serve":                 {"mcp", "server", "start"},
		"help all":              {"commands"},
		"--version":             {"version"},
	}
}

// unknownCommand is the error for words that parent has no use for. It names the
// commands that were likely meant.
func unknownCommand(parent *cobra.Command, words []string) error {
	err := fail.New(fail.Usage, "unknown command %.60q for %q", words[0], parent.CommandPath())
	if parent.HasParent() && !parent.HasSubCommands() {
		err = fail.New(fail.Usage, "%s takes only flags, not %.60q", parent.CommandPath(), words[0])
	}
	meant := likelyCommands(parent, strings.ToLower(words[0]))
	if len(meant) == 0 {
		meant = likelyText(parent, words[0])
	}
	if len(meant) == 0 {
		return err.Try("see `%s --help`", parent.CommandPath())
	}
	for i, line := range meant {
		meant[i] = "`" + program + " " + line + "`"
	}
	if !parent.HasParent() {
		return err.Try("try %s; `%s help all` lists every command", strings.Join(meant, " or "), program)
	}
	return err.Try("try %s", strings.Join(meant, " or "))
}

// likelyCommands tries the known guesses, then the names that a command has as a
// tool or under another command, and then misspellings.
func likelyCommands(parent *cobra.Command, word string) (meant []string) {
	path := pathOf(parent)
	typed := strings.TrimSpace(path + " " + word)
	for line, tried := range guesses() {
		if slices.Contains(tried, typed) {
			return []string{line}
		}
	}
	for _, area := range areas() {
		for _, o := range area.Ops {
			elsewhere := parent.HasSubCommands() && strings.HasSuffix(" "+o.Command, " "+word)
			if o.Command != "" && (elsewhere || o.Tool == strings.ReplaceAll(word, "-", "_")) {
				meant = append(meant, o.Command)
			}
		}
	}
	if meant == nil {
		meant = nearest(parent, word)
		for i, name := range meant {
			meant[i] = strings.TrimSpace(path + " " + name)
		}
	}
	return meant
}

// likelyText says where free text goes that was given to cmd.
func likelyText(cmd *cobra.Command, text string) []string {
	switch path := pathOf(cmd); {
	case path == "" || path == "sessions":
		return []string{"search WORDS"}
	case path == "notes":
		return []string{"notes add TEXT"}
	case path == "handoff" && !filepath.IsAbs(text) && strings.IndexAny(text, ".~") != 0:
		return []string{"handoff --branch NAME", "handoff --session ID", "handoff --project NAME"}
	case path == "handoff save":
		return []string{"handoff save -s TEXT"}
	case path == "skills install":
		return []string{"skills install --candidate-id ID"}
	case cmd.Flags().Lookup("project") != nil && strings.ContainsAny(text, `./\`):
		return []string{path + " --project PATH"}
	}
	return nil
}

// nearest returns the subcommands that word begins, or is a slip of the hand for.
func nearest(parent *cobra.Command, word string) []string {
	const most = 3
	for slips := 1; slips <= min(2, len(word)/2); slips++ {
		parent.SuggestionsMinimumDistance = slips
		if names := parent.SuggestionsFor(word); len(names) > 0 {
			return names[:min(len(names), most)]
		}
	}
	return nil
}

func pathOf(cmd *cobra.Command) string {
	return strings.TrimSpace(strings.TrimPrefix(cmd.CommandPath(), program))
}

// usageError turns what cobra refused into an error with a way out.
func usageError(cmd *cobra.Command, err error) error {
	if fail.KindOf(err) == fail.Usage {
		return err
	}
	hint := "see `" + cmd.CommandPath() + " --help`"
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		tried := map[string][]string{ // by flag, the names that people try for it
			"apply": {"yes", "write"}, "yes": {"apply", "force"}, "since": {"after", "from"}, "until": {"before"},
			"remove": {"uninstall"}, "summary": {"message", "text"},
		}
		// Cobra measures only between the names of commands.
		flags := &cobra.Command{}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			flags.AddCommand(&cobra.Command{Use: f.Name, SuggestFor: tried[f.Name], Hidden: f.Hidden, RunE: cmd.RunE})
		})
		if names := nearest(flags, unknown.GetSpecifiedName()); names != nil {
			hint = "try --" + strings.Join(names, " or --") + ", or " + hint
		}
		if cmd.Annotations[takesText] != "" {
			hint = "if it is text, put it after `--`; else " + hint
		}
	}
	return fail.New(fail.Usage, "%s", strings.TrimSpace(err.Error())).Try("%s", hint)
}
