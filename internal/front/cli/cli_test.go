package cli

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/ops/op"
)

func testEnv(t *testing.T, stdin string) (env config.Env, stdout *bytes.Buffer) {
	t.Helper()
	home, stdout := t.TempDir(), &bytes.Buffer{}
	return config.Env{
		Home: home, Dir: home, Now: time.Now, Zone: time.UTC,
		Stdin: strings.NewReader(stdin), Stdout: stdout, Stderr: &bytes.Buffer{},
	}, stdout
}

// Binding a command's flags panics if two share a name or a letter.
func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	var seen []string
	for _, area := range areas() {
		for _, o := range area.Ops {
			if !o.On(app.CLI) {
				continue
			}
			if slices.Contains(seen, o.Command) {
				t.Errorf("%s is declared twice", o.Command)
			}
			seen = append(seen, o.Command)
			env, help := testEnv(t, "")
			code := Main(t.Context(), env, append(strings.Fields(o.Command), "--help"))
			_, examples, _ := strings.Cut(help.String(), "Examples:")
			if code != exitOK || !strings.Contains(examples, program+" "+o.Command) || !strings.Contains(examples, "--json") {
				t.Errorf("%s --help exits with %d, or lacks an example or --json:\n%s", o.Command, code, help)
			}
		}
	}
}

type findArgs struct {
	Query   string      `json:"query" arg:"QUERY..." stdin:"piped"`
	Max     int         `json:"max_results" short:"n" default:"5"`
	Rules   []string    `json:"rules" flag:"rule"`
	Sources app.Sources `json:"sources"`
	Exact   bool        `json:"exact"`
}

func (findArgs) WriteText(*terminal.Printer) {}

func TestCommandLines(t *testing.T) {
	for _, c := range []struct {
		args  []string
		stdin string
		want  findArgs // zero if the line is refused
	}{
		{args: []string{"pool", "timeout", "-n", "3"}, want: findArgs{Query: "pool timeout", Max: 3}},
		{args: []string{"-n3", "--exact", "rm", "-rf", "-name"}, want: findArgs{Query: "rm -rf -name", Max: 3, Exact: true}},
		{args: []string{"-v"}, want: findArgs{Query: "-v", Max: 5}},
		{args: []string{"--- FAIL: TestX"}, want: findArgs{Query: "--- FAIL: TestX", Max: 5}},
		{args: []string{"--max-results=0", "--", "--exact", "-n"}, want: findArgs{Query: "--exact -n"}},
		{args: []string{"x", "--rule", "a, b", "--rule", "-c"}, want: findArgs{Query: "x", Max: 5, Rules: []string{"a, b", "-c"}}},
		{args: []string{"x", "--sources", "Codex", "--sources", "claude"}, want: findArgs{Query: "x", Max: 5, Sources: app.Sources{"claude", "codex"}}},
		{args: []string{"-"}, stdin: "\uFEFFpiped\r\n", want: findArgs{Query: "piped", Max: 5}},
		{stdin: "piped\n", want: findArgs{Query: "piped", Max: 5}},
		{args: []string{"x", "--exatc"}},
		{args: []string{"x", "-n"}},
		{args: []string{"x", "-n", "-1"}},
		{},
	} {
		var got findArgs
		env, _ := testEnv(t, c.stdin)
		root := &cobra.Command{Use: program, SilenceErrors: true, SilenceUsage: true}
		bind(env, place(root, []string{"find"}), op.Define(op.Spec{Command: "find"},
			func(_ context.Context, _ *app.App, in findArgs) (findArgs, error) { got = in; return in, nil }))
		root.SetArgs(protectText(root, append([]string{"find"}, c.args...)))
		err := root.ExecuteContext(t.Context())
		if diff := cmp.Diff(c.want, got); diff != "" || (err != nil) != (c.want.Query == "") {
			t.Errorf("find %q: error %v\n%s", c.args, err, diff)
		}
	}
}

func TestHelpFitsAScreenAndNamesRealCommands(t *testing.T) {
	if lines := strings.Count(overview, "\n"); lines > 40 {
		t.Errorf("--help has %d lines", lines)
	}
	_, everyday, _ := strings.Cut(overview, "\nStart\n")
	everyday, _, _ = strings.Cut(everyday, "\nFlags")
	lines := slices.Collect(maps.Keys(guesses()))
	for _, match := range regexp.MustCompile(`(?m)^  (\S.*?)  `).FindAllStringSubmatch(everyday, -1) {
		lines = append(lines, match[1])
	}
	for _, line := range lines {
		if err := parse(t, strings.Fields(line)); err != nil {
			t.Errorf("%s: %v", line, err)
		}
	}
}

// parse checks that a command line names a command and its flags, and runs nothing.
func parse(t *testing.T, words []string) error {
	t.Helper()
	env, _ := testEnv(t, "")
	env.Version = "1.0.0"
	root := newRoot(env, words)
	root.InitDefaultVersionFlag()
	cmd, rest, err := root.Find(words)
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	if err := cmd.ParseFlags(rest); err != nil {
		return err
	}
	return cmd.ValidateArgs(cmd.Flags().Args())
}

func TestACommandThatIgnoresItsContextIsLeftBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env, _ := testEnv(t, "")
		ctx, signal := context.WithCancel(t.Context())
		release := make(chan struct{})
		defer close(release)
		root := &cobra.Command{Use: program, SilenceErrors: true, SilenceUsage: true}
		bind(env, root, op.Define(op.Spec{}, func(context.Context, *app.App, struct{}) (op.Done, error) {
			signal()
			<-release
			return op.Done{}, nil
		}))
		root.SetArgs([]string{})
		began := time.Now()
		if err := root.ExecuteContext(ctx); !errors.Is(err, context.Canceled) || time.Since(began) >= time.Second {
			t.Errorf("got %v after %v", err, time.Since(began))
		}
	})
}
