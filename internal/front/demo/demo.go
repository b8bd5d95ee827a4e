// Package demo keeps a sample machine in a temporary folder: a home with the
// histories of five agents, against which any command can run.
package demo

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/fail"
)

// lifetime is how long a sample is kept. Its dates count back from when it was
// made, so an old one would have nothing in "the last week".
const lifetime = 24 * time.Hour

// Enter returns the environment of the sample machine, in the folder of its
// newest session. What commands save there stays until the sample is made anew:
// on request, or after a day.
func Enter(ctx context.Context, env config.Env, anew bool) (config.Env, error) {
	dir := filepath.Join(env.Temp, fmt.Sprintf("agent-history-demo-%08x", crc32.ChecksumIEEE([]byte(env.Home))))
	if err := claim(dir); err != nil {
		return env, err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return env, fmt.Errorf("lock the demo: %w", err)
	}
	defer lock.Close()

	// The marker is written last, and names the working folder.
	home, marker := filepath.Join(dir, "home"), filepath.Join(dir, "ready")
	if info, err := os.Stat(marker); anew || err != nil || env.Now().Sub(info.ModTime()) > lifetime {
		if err := build(home, marker, env.Now()); err != nil {
			return env, fmt.Errorf("build the demo in %s: %w", dir, err)
		}
	}
	cwd, err := os.ReadFile(marker)
	if err != nil {
		return env, fmt.Errorf("open the demo: %w", err)
	}
	env.Home, env.Dir = home, string(cwd)
	env.Vars = slices.DeleteFunc(slices.Clone(env.Vars), func(entry string) bool { return !harmless(entry) })
	return env.With("HOME="+home, "USERPROFILE="+home), nil
}

// claim makes sure that dir is ours alone. Its name can be foreseen, and others
// can write to the folder above it.
func claim(dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("make the demo's folder: %w", err)
	}
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || !private(info) {
		return fail.New(fail.Refused, "%s is not a private folder of yours", dir).Try("remove it, or set TMPDIR to another folder")
	}
	return nil
}

func build(home, marker string, now time.Time) error {
	if err := errors.Join(os.RemoveAll(marker), os.RemoveAll(home)); err != nil {
		return err
	}
	sessions, err := fixtures.WriteDemo(home, now)
	if err != nil {
		return err
	}
	return os.WriteFile(marker, []byte(sessions[len(sessions)-1].CWD), 0o600)
}

// harmless reports whether a variable is known not to lead back to the user's
// own histories, settings or servers.
func harmless(entry string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
	return strings.HasPrefix(name, "LC_") || slices.Contains([]string{
		"PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "SHELL", "TMPDIR", "TEMP", "TMP", "TZ", "LANG",
		"TERM", "TERM_PROGRAM", "COLORTERM", "WT_SESSION", "TMUX", "COLUMNS", "NO_COLOR", "FORCE_COLOR",
		"BROWSER", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR",
	}, name)
}
