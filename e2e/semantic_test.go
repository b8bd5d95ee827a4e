package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agent-history/agent-history/internal/testing/modeltest"
	"github.com/agent-history/agent-history/model"
)

// cmdModel writes a model in which the words of each further argument mean the same.
func cmdModel(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(modeltest.Write(ts.MkAbs(args[0]), args[1:]...))
}

func TestADownloadThatIsNotThePinnedModelIsRefused(t *testing.T) {
	t.Parallel()
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("{}")) }))
	defer hub.Close()
	m := newMachine(t)
	cmd := m.Command("semantic", "on")
	cmd.Env = append(cmd.Env, "HF_ENDPOINT="+hub.URL)
	out, err := cmd.CombinedOutput()
	for _, want := range []string{"This downloads the model", hub.URL, "SHA-256", "--model FOLDER"} {
		if err == nil || !strings.Contains(string(out), want) {
			t.Errorf("want %q and a failure, got %v:\n%s", want, err, out)
		}
	}
	if status := m.Run("semantic", "status"); !strings.Contains(status, "is off") {
		t.Error(status)
	}
}

func TestAServerEmbedsNewSessionsByItself(t *testing.T) {
	t.Parallel()
	m, folder := newMachine(t), filepath.Join(t.TempDir(), "model")
	if err := modeltest.Write(folder, "slow sluggish"); err != nil {
		t.Fatal(err)
	}
	m.Run("semantic", "on", "--model", folder)
	client := m.Connect("test", "serve")
	id := m.History(model.Claude, "user The dashboard is sluggish on every Monday morning.")[0].ID
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: "search_history", Arguments: map[string]string{"query": "slow"}})
		if err != nil || time.Now().After(deadline) {
			t.Fatal("not found:", err)
		}
		if strings.Contains(textOf(result.Content...), id[:8]) {
			break
		}
	}
	m.Run("semantic", "off")
	if _, err := os.Stat(folder); err != nil {
		t.Error("the user's own model was deleted:", err)
	}
}
