package hook

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/agent-history/agent-history/internal/base/terminal"
)

const (
	// maxPayload has room for the largest tool result seen, 22 MB.
	maxPayload = 64 << 20
	// inputPatience is how long a client may take to write its payload.
	inputPatience = 2 * time.Second
)

// readPayload returns the JSON value on standard input, without waiting for the
// stream to close. A terminal, silence and bad JSON are all an empty payload.
func readPayload(ctx context.Context, stdin io.Reader) ([]byte, error) {
	if terminal.IsTerminal(stdin) {
		return nil, nil
	}
	var payload json.RawMessage
	done := make(chan error, 1)
	go func() {
		const byteOrderMark = '\uFEFF' // PowerShell writes one
		in := bufio.NewReader(io.LimitReader(stdin, maxPayload))
		if first, _, err := in.ReadRune(); err == nil && first != byteOrderMark {
			_ = in.UnreadRune() // cannot fail after a read
		}
		done <- json.NewDecoder(in).Decode(&payload)
	}()
	ctx, cancel := context.WithTimeout(ctx, inputPatience)
	defer cancel()
	select {
	case <-ctx.Done():
		return nil, errors.New("no payload came on standard input")
	case err := <-done:
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, errors.New("the payload is not JSON") // err would quote it
		}
		return payload, nil
	}
}
