package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agent-history/agent-history/internal/app"
)

// overview is what --help prints: the everyday commands, one for each job.
const overview = `Search and reuse what your coding agents have done on this machine.

Usage:
  agent-history COMMAND [flags]

Start
  setup                  Connect your agents, and build the index
  demo                   Try it on a sample history

Find
  search WORDS           Find past sessions, with what was done and concluded
  fix ERROR              Find what fixed this error before
  blame PATH             Find the sessions that changed a file
  sessions               List sessions, newest first
  show ID                Read a session
  web                    Do all that in a browser

Continue
  handoff                Say where the work stands; --branch NAME for a branch
  handoff save -s TEXT   Write down a decision, or where you stopped
  resume ID              Go on with a session, in its own agent or another

Learn
  analyze                Review time, cost and friction; --since 7d for a week
  skills suggest         Find recurring work that could become a skill

Flags that most commands share:
  --project PATH|NAME   --source AGENT   --since DATE   -n, --limit N   --json

  agent-history COMMAND --help   explains a command, with examples
  agent-history help all         lists every command
  agent-history doctor           checks that everything works
  agent-history --version        prints the version
`

// addHelp gives the root its short help, and the topic "all".
func addHelp(root *cobra.Command) {
	usual := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd != root {
			usual(cmd, args)
			return
		}
		fmt.Fprint(cmd.OutOrStdout(), overview)
	})
	root.InitDefaultHelpCmd()
	help := place(root, []string{"help"})
	help.Run = nil
	help.RunE = func(cmd *cobra.Command, topic []string) error {
		if len(topic) == 1 && strings.EqualFold(topic[0], "all") {
			listAll(cmd.OutOrStdout())
			return nil
		}
		about, rest, err := root.Find(topic)
		if err != nil || about == root && len(rest) > 0 {
			return unknownCommand(root, topic)
		}
		about.InitDefaultHelpFlag()
		return about.Help()
	}
}

func listAll(w io.Writer) {
	fmt.Fprintf(w, "Usage:\n  %s COMMAND [flags]\n\nWithout a command, it serves MCP on standard input and output.\n", program)
	for _, area := range areas() {
		fmt.Fprintf(w, "\n%s\n", area.Title)
		for _, o := range area.Ops {
			if o.On(app.CLI) {
				fmt.Fprintf(w, "  %-17s %s\n", o.Command, strings.TrimSuffix(o.Summary, "."))
			}
		}
	}
}
