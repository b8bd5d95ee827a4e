package e2e

import (
	"bufio"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/model"
)

const hostile = `<script>document.title="ran"</script><img src=x onerror=alert(1)>`

const hostileStory = "user " + hostile + " {{secret}}\nrun echo '" + hostile + "'\n  " + hostile + "\nedit <b>.go\n  +" + hostile +
	"\nassistant ![pixel](http://127.0.0.1/pixel.png) [click](javascript:alert(1)) **bold**\n"

// Web starts the web app, and returns its address and its token.
func (m *machine) Web() (base, token string) {
	m.t.Helper()
	return m.startWeb("--no-open")
}

func (m *machine) startWeb(flags ...string) (base, token string) {
	m.t.Helper()
	return m.awaitWeb(m.Command(append([]string{"web", "--port", "0"}, flags...)...))
}

func (m *machine) awaitWeb(cmd *exec.Cmd) (base, token string) {
	m.t.Helper()
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		m.t.Fatal(err)
	}
	m.t.Cleanup(func() { _ = cmd.Wait() })
	line, _ := bufio.NewReader(out).ReadString('\n')
	base, token, found := strings.Cut(strings.TrimSpace(line), "/?token=")
	if !found {
		m.t.Fatalf("web printed %q", line)
	}
	return base, token
}

func TestWebAnswers(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	script, err := fixtures.Script("everything")
	if err != nil {
		t.Fatal(err)
	}
	id := m.History(model.Claude, script)[0].ID
	base, token := m.Web()
	private := filepath.Join(m.Home, "private.txt")
	succeed(t, os.WriteFile(private, []byte(token), 0o600))
	bearer := "Authorization: Bearer " + token
	for _, c := range []struct {
		request, header string
		status          int
		holds           string
	}{
		{"GET /", "", 401, "token"},
		{"GET /assets/app.js", "", 401, "token"},
		{"GET /api/list_sessions?token=wrong", "", 401, "token"},
		{"GET /?token=" + token, "Host: other.example", 403, ""},
		{"GET /?token=" + token, "Origin: http://other.example", 403, ""},
		{"GET /?token=" + token + "&n=1", "", 200, "Export invoices"},
		{"GET /api", bearer, 200, "search_history"},
		{`POST /api/search_history {"query":"semicolons"}`, bearer, 200, id},
		{"GET /api/get_session?session_id=nothing", bearer, 404, `"hint"`},
		{"GET /api/list_sessions?limit=many", bearer, 400, "whole number"},
		{`POST /api/save_memory {"text":"x"}`, bearer, 404, "read-only"},
		{"POST /api/score_sessions", bearer, 404, "read-only"},
		{"GET /sessions/" + id, bearer, 200, "open subagent"},
		{"GET /sessions/nothing", bearer, 404, "No session"},
		{"GET /sessions/" + id + "/file?format=md", bearer, 200, "**[m0] user**"},
		{"GET /sessions/nothing/file", bearer, 404, "No session"},
		{"GET /sessions/" + id + "?at=99999&subagent=none", bearer, 404, "subagent"},
		{"GET /nothing", bearer, 404, "no such page"},
		{"GET /file?path=" + url.QueryEscape(private), bearer, 200, "No session on record changed this file"},
		{"GET /projects", bearer, 200, "shop"},
		{"GET /project?project=shop", bearer, 200, `id="brief"`},
		{"GET /report", bearer, 200, `<a href="/report/sessions?`},
		{"GET /scores", bearer, 200, "/scores/" + id},
		{"GET /scores/" + id, bearer, 200, "Rework"},
		{"GET /skills", bearer, 200, "Health"},
		{"GET /graph?q=invoice/export.go&node=path&project=shop", bearer, 200, "Changed in"},
	} {
		words := append(strings.Fields(c.request), "")
		req, err := http.NewRequestWithContext(t.Context(), words[0], base+words[1], strings.NewReader(words[2]))
		if err != nil {
			t.Fatal(err)
		}
		if name, value, ok := strings.Cut(c.header, ": "); name == "Host" {
			req.Host = value
		} else if ok {
			req.Header.Set(name, value)
		}
		reply, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(reply.Body)
		reply.Body.Close()
		if reply.StatusCode != c.status || !strings.Contains(string(body), c.holds) || strings.Contains(string(body), token) {
			t.Errorf("%s: want %d with %q and no token, got %d: %.400s", c.request, c.status, c.holds, reply.StatusCode, body)
		}
		if reply.Header.Get("Referrer-Policy") != "no-referrer" || !strings.Contains(reply.Header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s: headers %v", c.request, reply.Header)
		}
	}
}

// Other users can see a command line, so the browser's address must soon be worthless.
func TestWebStartsABrowser(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for a browser is a shell script")
	}
	m := newMachine(t)
	opened := filepath.Join(m.Home, "opened")
	succeed(t, exec.CommandContext(t.Context(), "mkfifo", opened).Run())
	for _, name := range []string{"xdg-open", "open"} {
		succeed(t, os.WriteFile(filepath.Join(m.Home, name), []byte("#!/bin/sh\nprintf %s \"$*\" > \"$HOME/opened\"\n"), 0o700))
	}
	m.Vars = append(m.Vars, "PATH="+m.Home)
	base, token := m.startWeb()
	address, err := os.ReadFile(opened) // waits for the browser
	succeed(t, err)
	if !strings.HasPrefix(string(address), base+"/?token=") || strings.Contains(string(address), token) {
		t.Fatalf("the browser got %q, and the user %s with the token %s", address, base, token)
	}
	for _, want := range []int{http.StatusOK, http.StatusUnauthorized} {
		if got := statusOf(t, string(address)); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

func TestWebServesWithoutABrowser(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.Vars = append(m.Vars, "PATH="+m.Home)
	cmd := m.Command("web", "--port", "0")
	out, err := cmd.StdoutPipe()
	succeed(t, err)
	cmd.Stderr = cmd.Stdout
	succeed(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	var lines [3]string
	for i, reader := 0, bufio.NewReader(out); i < len(lines); i++ {
		lines[i], err = reader.ReadString('\n')
		succeed(t, err)
	}
	if !strings.Contains(lines[2], "open the address yourself") || statusOf(t, strings.TrimSpace(lines[0])) != http.StatusOK {
		t.Errorf("it printed %q, and must still serve", lines)
	}
}

func statusOf(t *testing.T, address string) int {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	succeed(t, err)
	reply, err := http.DefaultClient.Do(req)
	succeed(t, err)
	defer reply.Body.Close()
	return reply.StatusCode
}

func TestWebStoresNoTeamSession(t *testing.T) {
	c := newCrew(t)
	first, second := c.join("first", shop), c.join("second", shop)
	first.History(model.Codex, "session pool\n"+inShop+poolStory)
	first.Run("team", "push", "shop", "--yes")
	base, token := second.Web()
	statuses := func() (all []string) {
		for _, path := range []string{"/api/get_session?session_id=pool&", "/sessions/pool?"} {
			all = append(all, http.StatusText(statusOf(t, base+path+"token="+token)))
		}
		return all
	}
	expect(t, statuses(), "Not Found", "Not Found")
	expect(t, second.ids())
	second.Run("show", "pool")
	expect(t, statuses(), "OK", "OK")
}

func TestSharedFiles(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.Vars = append(m.Vars, "AGENT_HISTORY_REDACT=0")
	id := m.History(model.Claude, hostileStory)[0].ID
	page, text := m.Run("show", id, "--format", "html"), m.Run("show", id, "--format", "md")
	if strings.Contains(page+text, fixtures.Secret) {
		t.Error("a file shows the secret")
	}
	if strings.Contains(page, "<script") || strings.Contains(page, "<img") || !strings.Contains(page, "<ins ") {
		t.Errorf("the page has live markup, or no diff:\n%s", page)
	}
	for _, want := range []string{"```text\n<script>", `!\[pixel]`, "**bold**", "```diff\n"} {
		if !strings.Contains(text, want) {
			t.Errorf("the Markdown lacks %q:\n%s", want, text)
		}
	}
}
