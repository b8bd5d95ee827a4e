// Package web serves history to a browser on this machine, as pages and as JSON.
//
// Both get their data from the read-only operations of package ops, and every
// request first passes the guard.
package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"time"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/fail"
)

// usualPort keeps bookmarks working from one run to the next.
const usualPort = 7433

// Options say how to serve.
type Options struct {
	Port *int // nil for the usual one or, if that is taken, any
	Open bool // start a browser
	JSON bool // print the address as JSON
}

// Serve prints the app's address and serves it until ctx ends.
func Serve(ctx context.Context, env config.Env, o Options) (err error) {
	listener, err := listen(o.Port)
	if err != nil {
		return err
	}
	a := app.New(env, app.HTTP)
	defer func() { err = errors.Join(err, a.Close()) }()
	go a.Index(ctx) //nolint:errcheck // a head start; the first page reports what fails

	g := &guard{port: listener.Addr().(*net.TCPAddr).Port, token: rand.Text(), ticket: rand.Text(), next: newSite(a)}
	entrance := "http://" + listener.Addr().String() + "/?token="
	if o.JSON {
		fmt.Fprintf(env.Stdout, "{\"url\":%q}\n", entrance+g.token)
	} else {
		fmt.Fprintln(env.Stdout, entrance+g.token)
		fmt.Fprintln(env.Stderr, "Whoever has this address can read your history. Press Ctrl-C to stop.")
	}
	if o.Open {
		go openBrowser(env, entrance+g.ticket)
	}
	server := &http.Server{Handler: g, ReadHeaderTimeout: time.Minute, BaseContext: func(net.Listener) context.Context { return ctx }}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}

func listen(port *int) (net.Listener, error) {
	const lastPort = 65535
	if port == nil {
		if listener, err := listen(new(usualPort)); err == nil {
			return listener, nil
		}
		return listen(new(0))
	}
	if *port > lastPort {
		return nil, fail.New(fail.Usage, "--port: ports end at %d", lastPort).Try("pass 0 to pick a free one")
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", *port))
	if err != nil {
		return nil, fail.New(fail.Busy, "%w", err).Try("pass --port 0 to pick a free one")
	}
	return listener, nil
}

func openBrowser(env config.Env, address string) {
	cmd := exec.Command("xdg-open", address)
	switch env.OS {
	case "darwin":
		cmd = exec.Command("open", address)
	case "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", address)
	}
	cmd.Env = env.Vars
	if cmd.Run() != nil {
		fmt.Fprintln(env.Stderr, "No browser could be started: open the address yourself.")
	}
}
