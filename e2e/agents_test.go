package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/internal/testing/gittest"
	"github.com/agent-history/agent-history/model"
)

// withSample returns a machine that reads a source's sample as an extra root.
func withSample(t *testing.T, name string, source model.Source) (m *machine, root string) {
	t.Helper()
	m, root = newMachine(t), adaptertest.Sample(t, source)
	m.Vars = append(m.Vars, "AGENT_HISTORY_MACHINE="+name)
	gittest.Write(t, m.Home, ".agent-history-mcp/config.toml", "[roots]\n"+string(source)+" = ['"+root+"']\n")
	return m, root
}

func TestCountedIDsDoNotCollideBetweenMachines(t *testing.T) {
	laptop, root := withSample(t, "laptop", model.Goose)
	desktop, _ := withSample(t, "desktop", model.Goose)
	adaptertest.Exec(t, filepath.Join(root, "sessions.db"), "UPDATE messages SET content_json = replace(content_json, 'hopper', 'sluice')")
	backup := filepath.Join(laptop.Home, "backup.zst")
	laptop.Run("export", "--all", "--sessions", "-o", backup)

	desktop.Run("refresh")
	desktop.Run("import", backup)
	mentions(t, desktop.Run("show", "20260304_1"), "Unjam the hopper", "!sluice")
	mentions(t, desktop.Run("show", "20260304_1."), "Unjam the sluice")

	succeed(t, os.RemoveAll(root))
	laptop.lose("index.db*")
	laptop.Run("import", backup)
	expect(t, laptop.ids(), "20260304_1")
}

func TestACompactionThatErasesItsHistoryLosesNothing(t *testing.T) {
	m, root := withSample(t, "laptop", model.Continue)
	m.Run("refresh")
	gittest.Write(t, root, "sessions/s1.json", `{"workspaceDirectory":"/src/mill","history":[
		{"message":{"role":"assistant","content":"A mesh is ordered."},"conversationSummary":"A mesh is ordered."},
		{"message":{"role":"user","content":"Fit it when it comes"}}]}`)
	m.Run("refresh")
	mentions(t, m.Run("search", "gravel"), "s1")
	mentions(t, m.Run("handoff", "--project", "mill"), "[m0]: Unjam the hopper", "Last request [m11]: Fit it when it comes")
}

func TestAWindowsFolderIsOneProjectInAnyLetterCase(t *testing.T) {
	m, root := withSample(t, "laptop", model.Custom)
	for _, session := range [][2]string{{"lower", `c:/src/shop`}, {"mixed", `C:/Src/Shop`}, {"again", `C:/src/shop`}} {
		gittest.Write(t, root, session[0]+".jsonl", `{"type":"user","time":1772618400,"text":"Price it","cwd":"`+session[1]+`"}`)
		m.Run("refresh")
	}
	expect(t, m.idsIn("C:/Src/Shop"), "again", "lower", "mixed")
}

func TestAnUnmarkedForkCountsOnlyItsOwn(t *testing.T) {
	m, root := withSample(t, "laptop", model.Continue)
	origin, err := os.ReadFile(filepath.Join(root, "sessions", "s1.json"))
	succeed(t, err)
	gittest.Write(t, root, "sessions/s2.json", strings.Replace(string(origin), "\n]}", `,{"message":{"role":"user","content":"Or two"}}]}`, 1))
	expect(t, m.pick("sessions.#.tool_calls", "sessions"), "0", "4")
}

func TestTeamKeepsCountedIDsApart(t *testing.T) {
	c := newCrew(t)
	first, second := c.join("first", allowsAll), c.join("second", allowsAll)
	for _, m := range []mate{first, second} {
		root := adaptertest.Sample(t, model.Goose)
		adaptertest.Exec(t, filepath.Join(root, "sessions.db"), "UPDATE sessions SET working_dir = ?", m.repository("shop", shop))
		gittest.Write(t, m.Home, ".agent-history-mcp/config.toml", "[roots]\ngoose = ['"+root+"']\n")
	}
	mentions(t, first.Run("team", "push", "shop", "--yes"), "Pushed 1 session")
	mentions(t, first.Run("team", "push"), "!Pushed 1")
	second.Run("refresh")
	mentions(t, second.Run("team", "pull", "shop"), "Pulled 1 session")

	first.Run("forget", "20260304_1", "--apply")
	first.Run("team", "push")
	expect(t, column(t, c.sql(c.Admin), "SELECT session_id FROM agent_history.sessions"))
}
