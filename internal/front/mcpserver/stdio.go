package mcpserver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/internal/base/config"
)

const (
	// maxRequest bounds a line of input. The largest argument is a skill's text.
	maxRequest = 8 << 20
	// lastReplies is how long requests may still be answered after the input has
	// ended, as it does at once when they are piped in.
	lastReplies = time.Second
)

// stdio stands between the standard streams and the SDK, which would stop at the
// first line that is no message, and drop the open requests at the last.
type stdio struct {
	env        config.Env
	unanswered atomic.Int64
}

// newTransport returns the SDK's side of the streams. It calls hangUp when the
// client has gone.
func newTransport(env config.Env, hangUp func()) mcp.Transport {
	s := &stdio{env: env}
	r, w := io.Pipe()
	go func() {
		s.forward(w)
		const poll = 5 * time.Millisecond
		for waited := time.Duration(0); s.unanswered.Load() > 0 && waited < lastReplies; waited += poll {
			time.Sleep(poll)
		}
		hangUp()
		w.Close()
	}()
	return &mcp.IOTransport{Reader: r, Writer: s}
}

// forward copies the messages on standard input to w, until either ends.
func (s *stdio) forward(w io.Writer) {
	lines := bufio.NewReader(s.env.Stdin)
	for {
		line, end := readLine(lines)
		for _, message := range unbatched(bytes.TrimSpace(line)) {
			if len(message) == 0 || !s.admit(message) {
				continue
			}
			if _, err := w.Write(append(message, '\n')); err != nil {
				return
			}
		}
		if end != nil {
			return
		}
	}
}

// unbatched returns the messages in a line. Those of a batch are answered one by
// one, since the SDK ends a connection at a batch that its version does not allow.
func unbatched(line []byte) []json.RawMessage {
	var batch []json.RawMessage
	if bytes.HasPrefix(line, []byte("[")) && json.Unmarshal(line, &batch) == nil {
		return batch
	}
	return []json.RawMessage{line}
}

func (s *stdio) admit(line []byte) bool {
	var message jsonrpc.Message
	if json.Valid(line) { // which also bounds its depth
		message, _ = jsonrpc.DecodeMessage(line)
	}
	if message == nil {
		fmt.Fprintln(s.env.Stderr, "agent-history: ignored a line of input that is no JSON-RPC message of at most 8 MiB")
		return false
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		s.unanswered.Add(1)
	}
	return true
}

// Write sends one message.
func (s *stdio) Write(message []byte) (int, error) {
	if !gjson.GetBytes(message, "method").Exists() { // a reply
		defer s.unanswered.Add(-1)
	}
	return s.env.Stdout.Write(message)
}

// Close leaves standard output open: it is not ours.
func (*stdio) Close() error { return nil }

// readLine consumes one line, and returns no more than about maxRequest of it.
func readLine(r *bufio.Reader) (line []byte, err error) {
	for more := true; more && err == nil; {
		var piece []byte
		piece, more, err = r.ReadLine()
		if len(line) < maxRequest {
			line = append(line, piece...)
		}
	}
	return line, err
}
