package e2e

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agent-history/agent-history/model"
)

// A tap shows a test when its client has sent a tool call, and what the server
// replied to that. The client itself drops the reply to a call that it has cancelled.
type tap struct {
	transport mcp.Transport
	mcp.Connection
	sent    func()
	replies chan string
}

func (t *tap) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	t.Connection, err = t.transport.Connect(ctx)
	return t, err
}

func (t *tap) Write(ctx context.Context, m jsonrpc.Message) error {
	if request, ok := m.(*jsonrpc.Request); ok && request.Method == "tools/call" {
		defer t.sent()
	}
	return t.Connection.Write(ctx, m)
}

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	m, err := t.Connection.Read(ctx)
	if reply, ok := m.(*jsonrpc.Response); ok && strings.Contains(string(reply.Result), `"content"`) {
		t.replies <- string(reply.Result)
	}
	return m, err
}

// The call waits for the first build, which the test holds up. Left to itself, it
// would give up in the end, and answer that the history is still being indexed.
func TestCancelledCallStops(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.Run("refresh")
	m.History(model.Claude, work("cancelled", 3))
	lock := flock.New(m.Data("index.db.lock"))
	check(t, lock.Lock())
	defer lock.Close()

	ctx, cancel := context.WithCancel(t.Context())
	wire := &tap{transport: &mcp.CommandTransport{Command: m.Command("serve")}, sent: cancel, replies: make(chan string, 2)}
	server, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), wire, nil)
	check(t, err)
	defer server.Close()

	if _, err := server.CallTool(ctx, &mcp.CallToolParams{Name: "refresh_history_index"}); !errors.Is(err, context.Canceled) {
		t.Fatalf("the call ended with %v", err)
	}
	wantIn(t, <-wire.replies, `"isError":true`, context.Canceled.Error())

	check(t, lock.Unlock())
	reply, _ := callTool(t, server, "refresh_history_index", nil)
	wantIn(t, reply, "1 session")
	wantSame(t, m.Holdings(), m.Fresh(t).Holdings())
}
