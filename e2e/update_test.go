package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestDoctorAsksForUpdatesOnlyWhenTold(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if tag, asksLatest := strings.CutSuffix(r.URL.Path, "/latest"); asksLatest {
			http.Redirect(w, r, "/tag"+tag, http.StatusFound)
		}
	}))
	defer server.Close()
	doctor := func(tag string, args ...string) string {
		m := newMachine(t)
		m.Vars = append(m.Vars, "AGENT_HISTORY_RELEASES="+server.URL+"/"+tag)
		return m.Run(append([]string{"doctor"}, args...)...)
	}
	doctor("v99.0.0", "--fix")
	if n := requests.Load(); n > 0 {
		t.Errorf("%d requests without --check-update", n)
	}
	wantIn(t, doctor("v99.0.0", "--check-update"), "release 99.0.0 is out")
	wantIn(t, doctor("v0.0.0-a", "--check-update"), "No newer release")
	wantIn(t, doctor("none", "--check-update"), "names no release")
}
