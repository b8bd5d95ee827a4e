// Package browsertest gives a test a headless Chromium.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// patience is generous, since a browser on a busy machine is slow.
const patience = 2 * time.Minute

// New starts a browser with an empty profile and home, and returns the context
// of its tab, for package chromedp. The browser ends with the test. If none is
// on the PATH, the test is skipped.
func New(tb testing.TB) context.Context {
	tb.Helper()
	path := find()
	if path == "" {
		tb.Skip("no chromium or google-chrome is on the PATH")
	}
	// Not tb.TempDir: the browser's helpers may still write there as it ends.
	home, err := os.MkdirTemp("", "browsertest-") //nolint:usetesting // see above
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = os.RemoveAll(home) })

	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path),
		chromedp.UserDataDir(home),
		chromedp.Env("HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home),
		chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it refuses to start as root otherwise
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"),
	}
	for _, flag := range []string{
		"headless", "no-first-run", "disable-gpu", "disable-dev-shm-usage",
		"disable-background-networking", "disable-component-update", "disable-quic", "disable-sync",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(tb.Context()), 4*patience)
	tb.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	tb.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	tb.Cleanup(stop)
	return ctx
}

func find() string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}
