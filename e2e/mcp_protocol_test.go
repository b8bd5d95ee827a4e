package e2e

import (
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agent-history/agent-history/model"
)

//nolint:staticcheck // roots are deprecated, and editors still have them
func TestAServerInTheHomeFolderWorksInTheClientsRoot(t *testing.T) {
	m := newMachine(t)
	project := m.History(model.Claude, "cwd ~/my shop\nuser Round the totals\nassistant Rounded.\n")[0].CWD
	root := &mcp.Root{URI: (&url.URL{Scheme: "file", Path: filepath.ToSlash(project)}).String()}
	for _, c := range []struct {
		roots []*mcp.Root
		want  string
	}{
		{[]*mcp.Root{root}, "Round the totals"},
		{[]*mcp.Root{root, {URI: "file:///another"}}, "Call again with the project"},
		{nil, "Call again with the project"},
	} {
		client := mcp.NewClient(&mcp.Implementation{Name: "editor", Version: "1"}, nil)
		client.AddRoots(c.roots...)
		session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: m.Command()}, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
		if err != nil {
			t.Fatal(err)
		}
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "handoff_brief"})
		if err != nil || !strings.Contains(textOf(result.Content...), c.want) || result.IsError != (len(c.roots) != 1) {
			t.Errorf("with %d roots: got %+v, %v", len(c.roots), result, err)
		}
		_ = session.Close()
	}
}

func TestTheFirstWordsOfTheInstructionsNameTheTools(t *testing.T) {
	const shownByCodex = 250
	for _, toolsets := range []string{"lean", "all"} {
		told := newMachine(t).Connect("test", "serve", "--toolsets", toolsets).InitializeResult().Instructions
		for _, tool := range []string{"search_history", "handoff_brief", "memory_save"} {
			if !strings.Contains(told[:shownByCodex], tool) {
				t.Errorf("%s: %s comes too late in %q", toolsets, tool, told)
			}
		}
	}
}

func TestEachRequestOfABatchIsAnswered(t *testing.T) {
	server := newMachine(t).Command()
	server.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":` +
		`{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}` + "\n" +
		`[{"jsonrpc":"2.0","id":2,"method":"ping"},{"jsonrpc":"2.0","id":3,"method":"ping"}]` + "\n")
	if out, err := server.Output(); err != nil || !strings.Contains(string(out), `"id":2`) || !strings.Contains(string(out), `"id":3`) {
		t.Errorf("got %s, %v", out, err)
	}
}
