package hookstate

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/agent-history/agent-history/internal/base/config"
)

func TestLogIsCapped(t *testing.T) {
	env := config.Env{Home: t.TempDir(), Now: time.Now}
	for range 3 * maxLog / maxLogLine {
		Log(env, "claude", "stop", errors.New(strings.Repeat("long ", maxLogLine)))
	}
	if log, err := os.ReadFile(LogPath(env)); len(log) == 0 || len(log) > maxLog {
		t.Errorf("the log has %d bytes: %v", len(log), err)
	}
}

func TestSweepTakesOnlyOldState(t *testing.T) {
	env := config.Env{Home: t.TempDir(), Now: time.Now}
	old, live := Of(env, "old"), Of(env, "live")
	long := time.Now().Add(-2 * stateLife)
	err := errors.Join(old.Mark("m", long), live.Mark("m", long), os.Chtimes(string(old), long, long), Sweep(env))
	if err != nil {
		t.Fatal(err)
	}
	if !old.Marked("m").IsZero() || live.Marked("m").IsZero() {
		t.Errorf("old is marked at %v, live at %v", old.Marked("m"), live.Marked("m"))
	}
}
