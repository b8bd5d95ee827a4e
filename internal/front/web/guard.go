package web

import (
	"crypto/subtle"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
)

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

const notAdmitted = "This browser lacks the server's token, which is new with each start. " +
	"Open the address that \"agent-history web\" printed, and then load this page again."

// A guard lets through only the requests of whoever started the server.
type guard struct {
	port  int
	token string
	// ticket stands in for the token once. It is for the browser that we start,
	// whose arguments other users can read.
	ticket string
	spent  atomic.Bool
	next   http.Handler
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", policy)
	h.Set("Referrer-Policy", "no-referrer")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	switch {
	case !g.isOwnHost(r.Host) || isForeign(r):
		http.Error(w, "This server answers only its own pages, at 127.0.0.1 or localhost.", http.StatusForbidden)
	case !g.admit(w, r):
		http.Error(w, notAdmitted, http.StatusUnauthorized)
	default:
		g.next.ServeHTTP(w, r)
	}
}

// isOwnHost stops a site that points its own name at this machine.
func (g *guard) isOwnHost(host string) bool {
	name := strings.TrimSuffix(host, fmt.Sprintf(":%d", g.port))
	return name == "127.0.0.1" || name == "localhost"
}

// isForeign reports whether another site's page made the request. It may link to us.
func isForeign(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		return origin != "http://"+r.Host
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return (site == "cross-site" || site == "same-site") && r.Header.Get("Sec-Fetch-Dest") != "document"
}

// admit looks for the token. One in the address is exchanged for a cookie, which also
// comes with a link from another site: no request changes anything, and that site cannot read the reply.
func (g *guard) admit(w http.ResponseWriter, r *http.Request) bool {
	name := fmt.Sprintf("agent-history-%d", g.port) // all ports share their cookies
	if given := r.URL.Query().Get("token"); given != "" {
		if !same(given, g.token) && (!same(given, g.ticket) || g.spent.Swap(true)) {
			return false
		}
		http.SetCookie(w, &http.Cookie{Name: name, Value: g.token, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
		return true
	}
	cookie, err := r.Cookie(name)
	return err == nil && same(cookie.Value, g.token) || same(r.Header.Get("Authorization"), "Bearer "+g.token)
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
