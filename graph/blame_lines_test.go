package graph_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/graph"
)

const authors = `
session first
cwd ROOT
start 2026-01-05T10:00:00Z
user Retry uploads on 503.
assistant 1. Retry three times. 2. Log each attempt.
user do 1 and 2
assistant The retry budget is three because the gateway recovers within seconds.
edit client.js
  +const retryBudget = limit("uploads", 3)
  +log.warn("retrying the upload after a failure")

session second
agent codex
cwd ROOT
start 2026-01-06T10:00:00Z
user Stop logging, and cap the delay.
edit client.js
  -log.warn("retrying the upload after a failure")
  +const maxDelay = seconds(30)
run sed -i 's/timeout = 5/timeout = seconds(12)/' client.js
`

// A checkout is a repository whose history the sessions above have made.
type checkout struct {
	*machine
	root string
}

func (c *checkout) commit(date, subject, file, text string) {
	c.t.Helper()
	if err := os.WriteFile(filepath.Join(c.root, file), []byte(text), 0o600); err != nil {
		c.t.Fatal(err)
	}
	c.git(date, "add", "-A")
	c.git(date, "commit", "-qm", subject)
}

func (c *checkout) git(date string, args ...string) {
	c.t.Helper()
	cmd := exec.CommandContext(c.t.Context(), "git", args...)
	cmd.Dir, cmd.Env = c.root, []string{
		"HOME=" + c.home, "GIT_COMMITTER_DATE=" + date + "T12:00:00Z", "GIT_AUTHOR_NAME=dev", "GIT_COMMITTER_NAME=dev", "EMAIL=dev@example.com",
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		c.t.Fatalf("git %s: %v: %s", args[0], err, out)
	}
}

// authors lists the changes as "session lines commit fate".
func (c *checkout) authors(req graph.BlameRequest) (lines []string) {
	c.t.Helper()
	req.Abs, req.Exists, req.Here = filepath.Join(c.root, req.Path), true, must(c.ix.ProjectAt(c.t.Context(), c.root))
	for _, a := range must(graph.Blame(c.t.Context(), c.ix, req)).Results {
		for _, change := range a.Changes {
			line := fmt.Sprint(a.SessionID, " ", change.Lines)
			if change.Commit != nil {
				line += " " + change.Commit.Subject
			}
			if change.Fate != nil {
				line += " " + change.Fate.State
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func lineOf(path string, from, to int) graph.BlameRequest {
	return graph.BlameRequest{Path: path, Lines: graph.Span{From: from, To: to}}
}

func TestBlameLines(t *testing.T) {
	root := must(filepath.EvalSymlinks(t.TempDir()))
	c := &checkout{&machine{t: t, home: t.TempDir()}, root}
	c.git("2026-01-01", "init", "-q")
	c.machine = newMachine(t, strings.ReplaceAll(authors, "ROOT", root))
	const (
		old    = "const gateway = connect(process.env.GATEWAY)\n"
		budget = "const retryBudget = limit(\"uploads\", 3)\n"
		later  = "const maxDelay = seconds(30)\nlet timeout = seconds(12)\n"
	)
	c.commit("2026-01-01", "Connect", "client.js", old)
	c.commit("2026-01-05", "Retry", "client.js", old+budget+"log.warn(\"retrying the upload after a failure\")\n")
	c.commit("2026-01-06", "Cap", "client.js", old+budget+later)

	equal(t, "older than all sessions", c.authors(lineOf("client.js", 1, 1)))
	equal(t, "a range", c.authors(lineOf("client.js", 1, 9)), "second [3] Cap kept", "second [4] Cap", "first [2] Retry changed")
	equal(t, "a commit", c.authors(graph.BlameRequest{Commit: "HEAD~1"}), "first [2-3] Retry changed")

	req := lineOf("client.js", 2, 2)
	req.Abs, req.Exists, req.Here = filepath.Join(root, "client.js"), true, must(c.ix.ProjectAt(t.Context(), root))
	change := must(graph.Blame(t.Context(), c.ix, req)).Results[0].Changes[0]
	equal(t, "why", []string{change.Request.Text, change.Reason.Text, change.Fate.By.SessionID},
		"Retry uploads on 503.", "The retry budget is three because the gateway recovers within seconds.", "second")

	c.git("2026-01-07", "mv", "client.js", "upload.js")
	c.git("2026-01-07", "commit", "-qm", "Rename")
	c.commit("2026-01-08", "Format", "upload.js", old+"const retryBudget = limit(\r\n  'uploads',\r\n  3,\r\n);\r\n"+later+"const byHand = true && gateway.ready\n")
	equal(t, "renamed and formatted", c.authors(lineOf("upload.js", 2, 3)), "first [2-3] Format changed")
	equal(t, "written by hand", c.authors(lineOf("upload.js", 8, 8)))

	c.git("2026-01-09", "mv", "upload.js", "client.js")
	if err := os.RemoveAll(filepath.Join(root, ".git", "objects")); err != nil {
		t.Fatal(err)
	}
	equal(t, "without git", c.authors(lineOf("client.js", 6, 6)), "second [6] kept")
}

func TestBlameLinesOfADeletedFile(t *testing.T) {
	m := newMachine(t, `
session maker
start -2d
user Add a cache.
write cache.py
  size = read_setting("cache size")
  ttl = read_setting("time to live")

session changer
start -1d
user Expire sooner.
edit cache.py
  -ttl = read_setting("time to live")
  +ttl = min(60, read_setting("expiry"))
`)
	c := &checkout{m, "/home/dev/src/shop"}
	equal(t, "replayed", c.authors(lineOf("cache.py", 1, 2)), "changer [2] kept", "maker [1] changed")
}
