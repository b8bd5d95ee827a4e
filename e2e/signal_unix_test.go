//go:build unix

package e2e

import (
	"strings"
	"syscall"
	"testing"

	"github.com/agent-history/agent-history/model"
)

func TestSignalStopsACommand(t *testing.T) {
	t.Parallel()
	const interrupted = 130
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		m := newMachine(t)
		m.Dir = m.History(model.Claude, work("signalled", 1))[0].CWD
		m.Run("notes", "add", "finished")
		cmd := m.Command("notes", "add", "-")
		in, err := cmd.StdinPipe()
		check(t, err)
		check(t, cmd.Start())
		// This is more than a pipe holds, so the command has begun to read when it is written.
		_, err = in.Write([]byte(strings.Repeat("unfinished ", 200_000)))
		check(t, err)
		check(t, cmd.Process.Signal(signal))
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != interrupted {
			t.Errorf("after %v, it ended with %v", signal, cmd.ProcessState)
		}
		if traces := m.Traces("unfinished"); len(traces) > 0 {
			t.Errorf("after %v, the note is in %v", signal, traces)
		}
	}
}
