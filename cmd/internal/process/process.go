// Package process runs the program in the real process. It is the only code that
// reads the environment, the clock and the standard streams.
package process

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/front/cli"
)

// version is set by a release build, with -ldflags "-X".
var version string

// Run runs the command line and returns the exit code. The first interrupt asks
// the command to stop, and the second ends the process.
func Run() int {
	hook := len(os.Args) > 1 && os.Args[1] == "hook"
	deferCollection(hook)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	if hook { // it exits with 0 even if its client has stopped listening
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	}
	return cli.Main(ctx, environment(), os.Args[1:])
}

// environment leaves empty what cannot be found out; most commands do without.
func environment() config.Env {
	home, _ := os.UserHomeDir()
	dir, _ := os.Getwd()
	executable, _ := os.Executable()
	host, _ := os.Hostname()
	return config.Env{
		Vars:       os.Environ(),
		Home:       home,
		Dir:        dir,
		Temp:       os.TempDir(),
		Host:       host,
		OS:         runtime.GOOS,
		Executable: executable,
		Version:    buildVersion(),
		Now:        time.Now,
		Zone:       time.Local,
		Stdin:      os.Stdin,
		Stdout:     os.Stdout,
		Stderr:     os.Stderr,
	}
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0-dev"
}
