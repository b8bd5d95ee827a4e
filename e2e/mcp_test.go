package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/model"
)

func TestToolListsFitTheirBudgets(t *testing.T) {
	for toolset, limit := range map[string]int{"all": 24_000, "core": 6_000} {
		list, err := newMachine(t).Connect("test", "serve", "--toolsets", toolset).ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		data, err := json.Marshal(list)
		if err != nil || len(list.Tools) == 0 || len(data) > limit {
			t.Errorf("%s: %d tools in %d bytes, want at most %d; %v", toolset, len(list.Tools), len(data), limit, err)
		}
	}
}

func TestFollowingTheHintsReadsALongSessionOnce(t *testing.T) {
	const prompts = 40
	var script strings.Builder
	script.WriteString("title Many questions\n")
	for i := range prompts {
		fmt.Fprintf(&script, "user question-%d\nassistant %s\n", i, strings.Repeat("a long answer ", 10*i+1))
	}
	m := newMachine(t)
	id := m.History(model.Claude, script.String())[0].ID
	session := m.Connect("test")

	var all strings.Builder
	for offset := []string{"", "0"}; offset != nil; {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{
			Name: "get_session", Arguments: map[string]string{"session_id": id, "offset": offset[1]},
		})
		if err != nil {
			t.Fatal(err)
		}
		page := textOf(result.Content...)
		if plain.Tokens(page) > 2000 || result.StructuredContent != nil || strings.Contains(page, "was cut") {
			t.Fatalf("a page of %d tokens:\n%s", plain.Tokens(page), page)
		}
		all.WriteString(page)
		offset = regexp.MustCompile(`pass offset=(\d+)`).FindStringSubmatch(page)
	}
	for i := range prompts {
		if n := strings.Count(all.String(), fmt.Sprintf("\nquestion-%d\n", i)); n != 1 {
			t.Errorf("question %d was shown %d times", i, n)
		}
	}
}

// Claude Code opens with server/discover, and older clients with initialize.
func TestServerSurvivesJunkAndEndsWithItsInput(t *testing.T) {
	for opening, path := range map[string]string{
		`"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}`:                              "result.serverInfo.name",
		`"method":"server/discover","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}`: "result.supportedVersions",
	} {
		server := newMachine(t).Command()
		stdin, _ := server.StdinPipe() // these fail only after Start
		stdout, _ := server.StdoutPipe()
		if err := server.Start(); err != nil {
			t.Fatal(err)
		}
		if _, err := io.WriteString(stdin, "junk\n\n{}\n"+`{"jsonrpc":"2.0","id":1,`+opening+"}\r\n"); err != nil {
			t.Fatal(err)
		}
		if reply, err := bufio.NewReader(stdout).ReadString('\n'); err != nil || !gjson.Get(reply, path).Exists() {
			t.Errorf("%s: got %s, %v", opening, reply, err)
		}
		stdin.Close()
		if err := server.Wait(); err != nil {
			t.Errorf("after its input ended: %v", err)
		}
	}
}

// The refresh cannot end here, since the test holds the writer's lock.
func TestServerEndsWithItsInputInMidRefresh(t *testing.T) {
	m := newMachine(t)
	lock := flock.New(gjson.Get(m.Run("refresh", "--json"), "index").Str + ".lock")
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	m.History(model.Claude, "user Hello.")

	server := m.Command()
	server.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"refresh_history_index"}}
`)
	orphaned := time.AfterFunc(time.Minute, func() { _ = lock.Close() })
	out, err := server.Output()
	if !orphaned.Stop() || err != nil || !strings.Contains(string(out), "serverInfo") {
		t.Errorf("the server did not end cleanly with its input: %v\n%s", err, out)
	}
}
