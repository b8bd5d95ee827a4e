package hookstate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/redact"
)

const (
	// maxLog holds some thousand lines. A full log replaces the one before it.
	maxLog     = 256 << 10
	maxLogLine = 500
)

// LogPath returns the file in which hooks note their failures.
func LogPath(env config.Env) string { return filepath.Join(env.DataDir(), "hooks.log") }

// Log notes a failure. It is the last resort, so its own failures go unreported.
func Log(env config.Env, client, hook string, failure error) {
	path := LogPath(env)
	if env.Check() != nil || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return
	} else if err == nil && info.Size() >= maxLog-4*maxLogLine {
		_ = os.Rename(path, path+".1")
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	defer f.Close()
	text := redact.Mask(fmt.Sprintf("%s %s: %v", client, hook, failure))
	fmt.Fprintln(f, env.Now().UTC().Format(time.RFC3339), plain.Line(text, maxLogLine))
}

// LastRun returns when a client last ran a hook, or zero.
func LastRun(env config.Env, client, hook string) time.Time {
	return runs(env).Marked(client + "." + hook)
}

// MarkRun notes that a client is running a hook.
func MarkRun(env config.Env, client, hook string) error {
	return runs(env).Mark(client+"."+hook, env.Now())
}

func runs(env config.Env) Session { return Session(filepath.Join(stateRoot(env), "ran")) }

// touch sets the time of an empty file, which it creates if need be.
func touch(path string, now time.Time) error {
	err := os.Chtimes(path, now, now)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err = create(path); err == nil {
			err = os.Chtimes(path, now, now)
		}
	}
	return err
}
