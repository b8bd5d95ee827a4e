package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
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

// logFailure is the last resort, so its own failures go unreported.
func logFailure(env config.Env, opts Options, failure error) {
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
	text := redact.Mask(fmt.Sprintf("%s %s: %v", opts.Client, opts.Name, failure))
	fmt.Fprintln(f, env.Now().UTC().Format(time.RFC3339), plain.Line(text, maxLogLine))
}

// logPanic, when deferred, ends a panic. It logs the place, and the value only if
// that is the runtime's: any other may hold text from a transcript.
func (c *call) logPanic() {
	cause := recover()
	if cause == nil {
		return
	}
	what := fmt.Sprintf("%T", cause)
	if err, ok := cause.(runtime.Error); ok {
		what = err.Error()
	}
	const depth = 6
	var places []string
	for skip := range depth {
		if _, file, line, ok := runtime.Caller(skip + 2); ok { // past this function and the runtime's
			places = append(places, fmt.Sprintf("%s:%d", filepath.Base(file), line))
		}
	}
	c.log(fmt.Errorf("a bug, please report it: %s at %s", what, strings.Join(places, " < ")))
}

// LastRuns returns when a client last ran each hook. A hook that it never ran is
// missing.
func LastRuns(env config.Env, client Client) map[Name]time.Time {
	runs := make(map[Name]time.Time)
	for _, name := range Names() {
		if info, err := os.Stat(runPath(env, client, name)); err == nil {
			runs[name] = info.ModTime()
		}
	}
	return runs
}

func runPath(env config.Env, client Client, name Name) string {
	return filepath.Join(stateRoot(env), "ran", string(client)+"."+string(name))
}

func markRun(env config.Env, client Client, name Name) error {
	return touch(runPath(env, client, name), env.Now())
}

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
