package agent_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/model"
)

func TestEverySourceHasItsAdapter(t *testing.T) {
	var read []model.Source
	for _, a := range agent.Where((*agent.Agent).IsRead) {
		read = append(read, a.History.Adapter(a.Roots(config.Env{Home: t.TempDir()}, nil)).Source())
		if read[len(read)-1] != a.Source() || a.Color == (agent.Color{}) {
			t.Errorf("%s has no colour, or the adapter of %s", a.Name, read[len(read)-1])
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(model.Sources())), slices.Sorted(slices.Values(read))); diff != "" {
		t.Errorf("model.Sources and the agents with an adapter differ:\n%s", diff)
	}
}

func TestDescriptorsAreWhole(t *testing.T) {
	colors := map[uint8]string{}
	for _, a := range agent.All() {
		for _, spelling := range append([]string{a.Name, strings.ToUpper(a.Title)}, a.Aliases...) {
			if found, _ := agent.Find(spelling); found != a {
				t.Errorf("%q does not lead to %s", spelling, a.Name)
			}
		}
		if other, taken := colors[a.Color.Terminal]; taken && a.Color.Terminal != 0 {
			t.Errorf("%s has the colour of %s", a.Name, other)
		}
		colors[a.Color.Terminal] = a.Name
		for line, name := range map[string]string{a.Resume: "ID", a.Start: "PROMPT"} {
			if line != "" && strings.Count(line, name) != 1 {
				t.Errorf("%q has no one place for the %s", line, name)
			}
		}
		if h := a.Hooks; a.HasHooks() != (h.Encode != nil) || a.HasHooks() != (h.File != "") {
			t.Errorf("%s has only half of what hooks need", a.Name)
		}
	}
}

func TestAnUnknownNameIsNobody(t *testing.T) {
	for _, name := range []string{"", "code", "clau", "aider2"} {
		if a, found := agent.Find(name); found {
			t.Errorf("%q is taken for %s", name, a.Name)
		}
	}
	if a := agent.Of("newer"); a.Name != "newer" || a.IsRead() || a.Resume != "" {
		t.Errorf("an agent of a later release is %+v", a)
	}
	if _, err := agent.ParseSources("claud"); err == nil {
		t.Error("a misspelt source is accepted")
	}
}

func TestRoots(t *testing.T) {
	env := config.Env{Home: t.TempDir(), OS: "linux"}
	for _, dir := range []string{"Library/Application Support/Cursor/User", "a,b", "data/opencode/beta.db", "cli", "xdg/cursor"} {
		if err := os.MkdirAll(filepath.Join(env.Home, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		source     model.Source
		vars, want string
	}{
		{model.Claude, "CLAUDE_PATH=", ".claude; extra; two"},
		{model.Claude, "CLAUDE_CONFIG_DIR=~/theirs CLAUDE_PATH=~/one,~/two:~/one", "one; two; extra"},
		{model.Codex, "CODEX_HOME=~/a,b", "a,b"},
		{model.Gemini, "GEMINI_CLI_HOME=~/g", "g/.gemini"},
		{model.OpenCode, "", ".local/share/opencode"},
		{model.OpenCode, "XDG_DATA_HOME=~/data OPENCODE_DB=beta.db", "data/opencode/beta.db"},
		{model.Cursor, "", ".config/Cursor/User; Library/Application Support/Cursor/User; .cursor"},
		{model.Cursor, "CURSOR_PATH=~/editor CURSOR_CONFIG_DIR=~/cli XDG_CONFIG_HOME=~/xdg", "editor; .cursor; cli"},
		{model.Cursor, "CURSOR_PATH=~/editor XDG_CONFIG_HOME=~/xdg", "editor; .cursor; xdg/cursor"},
	} {
		roots := agent.Of(c.source).Roots(env.With(strings.Fields(c.vars)...), map[string][]string{"claude": {"~/extra", "~/two"}})
		got := strings.ReplaceAll(strings.Join(slices.Concat(roots...), "; "), env.Home+string(filepath.Separator), "")
		if filepath.ToSlash(got) != c.want {
			t.Errorf("%s with %q: got %s, want %s", c.source, c.vars, got, c.want)
		}
	}
}

func TestOurVariablesDoNotMoveAnAgentsHome(t *testing.T) {
	env := config.Env{Home: t.TempDir(), Vars: []string{"CLAUDE_PATH=/backup"}}
	a := agent.Of(model.Claude)
	if got, want := a.Path(env, a.Skills.User), filepath.Join(env.Home, ".claude", "skills"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnUnknownRootNamesItsLine(t *testing.T) {
	env := config.Env{Home: t.TempDir()}.With("AGENT_HISTORY_HOME=~")
	if err := os.WriteFile(env.SettingsPath(), []byte("[roots]\r\nvim = []\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	settings, err := env.Settings()
	if err == nil {
		_, err = agent.Adapters(env, settings.Roots)
	}
	if err == nil || !strings.Contains(err.Error(), `config.toml:2: unknown setting "roots.vim"`) {
		t.Errorf("got %v", err)
	}
}

func TestEveryAgentIsFoundInItsSample(t *testing.T) {
	for _, a := range agent.Where(func(a *agent.Agent) bool { return a.IsRead() && !slices.Contains(fixtures.Sources(), a.Source()) }) {
		all, err := agent.Adapters(
			config.Env{Home: t.TempDir()}.With("AGENT_HISTORY_SOURCES="+a.Name), map[string][]string{a.Name: {adaptertest.Sample(t, a.Source())}})
		if err != nil {
			t.Fatal(err)
		}
		outline := strings.Join(adaptertest.Outline(adaptertest.Read(t, all[0]).Threads()), "\n")
		for _, want := range []string{"in /src/mill", "user typed: Unjam the hopper", "make failed 2: gravel in the chute"} {
			if !strings.Contains(outline, want) {
				t.Errorf("%s lacks %q:\n%s", a.Name, want, outline)
			}
		}
	}
}

func TestTheManualHasARowForEveryAgent(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join("..", "..", "docs", "agents.md"))
	if err != nil {
		t.Fatal(err)
	}
	yesOrNo := map[bool]string{true: "yes", false: "no"}
	for _, a := range agent.All() {
		row := fmt.Sprintf("| `%s` | %s | %s | %s |", a.Name, yesOrNo[a.IsRead()], yesOrNo[a.Server.Files != nil], yesOrNo[a.HasHooks()])
		if !strings.Contains(string(manual), row) {
			t.Errorf("docs/agents.md lacks %s", row)
		}
	}
}
