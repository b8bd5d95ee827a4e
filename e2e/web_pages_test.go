package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/model"
)

func TestWebSpeaksToAPerson(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	tab, base := m.Browse()
	tab.Expect(`text("h1") == "No sessions yet" && text("#results").includes("agent-history demo web")`)
	for _, page := range []string{
		"/", "/?q=redis", "/projects", "/project?project=none", "/report", "/scores", "/skills", "/skills/none", "/graph?q=redis",
		"/sessions/none", "/scores/none", "/tasks/none", "/file?path=none.go",
	} {
		tab.Open(base + page)
		// An operation's name has an underscore.
		tab.Expect(`text("#results").length > 20 && !/\b[a-z]+_[a-z]+\b/.test(text("#results")) && !$("table")`)
	}

	garden := filepath.Join(m.Home, "garden")
	succeed(t, os.Mkdir(garden, 0o700))
	m.Run("notes", "add", "--project", garden, "Water on Mondays")
	tab.Open(base + "/projects")
	tab.Click(".item")
	tab.Expect(`text("h1") == "garden" && text("#memory").includes("Water on Mondays")`)

	// To a browser, localhost and 127.0.0.1 are two sites.
	wiki := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><a href="%s/projects">our projects</a>`, base)
	}))
	defer wiki.Close()
	tab.Open(strings.Replace(wiki.URL, "127.0.0.1", "localhost", 1))
	tab.Click("a")
	tab.Expect(`text("h1") == "Projects"`)
}

func TestWebGraphAndFile(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const key = "-----BEGIN " + "PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7Vt9Us8cKjMzEf\n-----END PRIVATE KEY-----\n"
	story, err := fixtures.Script("redis-timeout")
	succeed(t, err)
	m.History(model.Claude, story)
	m.History(model.Claude, times(40, "session r#\ncwd ~/rates\nstart -#h\ntitle Rate #\nuser Add the rate of region #\n"+
		"assistant I add rateOfRegion# because the tax office changed it.\nedit rates.go\n  +const rateOfRegion# = #\n"))
	text := "package rates\n" + times(40, "const rateOfRegion# = #\n") + key
	succeed(t, os.WriteFile(filepath.Join(m.Home, "rates", "rates.go"), []byte(text), 0o600))
	tab, base := m.Browse()

	tab.Open(base + "/graph")
	tab.Press("cart_test.go:77: get cart: redis: connection pool timeout")
	tab.Expect(`query("q").endsWith("timeout") && text(".result .tag") == "solved" && text(".result ins").includes("5 * time.Second")`)

	tab.Open(base + "/graph?q=rates.go&node=path&project=rates")
	tab.Expect(`text(".result h3").includes("40 sessions") && text("h2") == "Changed in 40 sessions"`)
	tab.Click(".more")
	tab.Expect(`$$("h2 ~ .result").length == 40`)

	tab.Click("h3 a[href^='/file']")
	tab.Expect(`$$(".run").length == 42 && text("#L1") == "no session on record" && text("#L8") == "Rate 7" && !text(".source").includes("MIIEvQ")`)
	tab.Expect(`text("#L8 ~ .reason").includes("rateOfRegion7 because the tax office")`)
	tab.Press("jj" + kb.Enter)
	tab.Expect(`text("h1") == "Rate 1" && text(".event:focus ins").includes("rateOfRegion1")`)
	tab.Run("history.back()")
	tab.Expect(focusedOn, "L2")
}

func TestWebTask(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const onBranch = "model claude-opus-4-6\nbranch feat/export\n"
	m.History(model.Claude, "session one\nstart -3h\ntitle Export invoices\n"+onBranch+
		"user Add the wombat export\nedit export.go\n  +func Export() {}\nassistant The export is written.\ntokens output=40000\n"+
		"session other\nstart -2h\nuser Tidy the logs\nassistant Done.\n")
	m.History(model.Codex, "session two\nstart -1h\n"+onBranch+
		"user Commit the export\nrun git commit -am 'Export invoices'\n  [feat/export 4f2a91c] Export invoices\nassistant It is committed.\n")
	cost := m.pick("work.0.cost_usd", "analyze")
	tab, _ := m.Browse()

	tab.Press("wombat")
	tab.Expect(`text(".facts a") == "task of 2 sessions: committed"`)
	tab.Click(".facts a")
	tab.Expect(`$$(".timeline .agent").map((e) => e.innerText).join() == "claude,codex" && text(".facts .tag") == "committed"`)
	tab.Expect(`text(".facts b") == "$" + (%s).toFixed(2) && text(".timeline").includes("same branch feat/export")`, cost[0])
	tab.Click("[data-label=commit]")
	tab.Expect(`text(".event:focus").includes("4f2a91c")`)
}

// Demo writes the sample history, which has something for every page. It returns the ids
// of the newest session and of a candidate for a skill.
func (m *machine) Demo() (session, candidate string) {
	m.t.Helper()
	sessions, err := fixtures.WriteDemo(m.Home, time.Now())
	succeed(m.t, err)
	candidates := m.pick("candidates.#.id", "skills", "suggest")
	if len(candidates) == 0 {
		m.t.Fatal("the demo suggests no skill")
	}
	return sessions[len(sessions)-1].ID, candidates[0]
}

func TestWebFitsAPhone(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	last, skill := m.Demo()
	tab, base := m.Browse()
	tab.Do(chromedp.EmulateViewport(360, 700))
	for _, page := range []string{
		"/", "/?q=redis+timeout", "/projects", "/project?project=shop", "/report", "/report/sessions", "/scores", "/scores/" + last, "/skills",
		"/skills/" + skill, "/graph?q=redis", "/file?project=shop&path=cache/pool.go", "/tasks/" + last, "/sessions/" + last,
	} {
		tab.Open(base + page)
		tab.Expect(`!$(".problem") && document.documentElement.scrollWidth <= document.documentElement.clientWidth`)
		tab.Expect(`$$(":is(th, td):not(.gauge)").every((cell) => cell.checkVisibility())`)
	}
	tab.Click(".opener")
	tab.Expect(`visible("#outline a")`)
}

func TestWebShowsTeammates(t *testing.T) {
	c := newCrew(t)
	first, second := c.join("first", shop), c.join("second", shop)
	first.History(model.Codex, "session pool\n"+inShop+"user Feed the wombat\nassistant It is fed.\n")
	first.Run("team", "push", "shop", "--yes")
	second.Run("show", "pool")
	second.History(model.Codex, inShop+"user Walk the quokka\nassistant It has walked.\n")
	tab, _ := second.Browse()
	tab.Click("tr:has(.tag:not(.running)) .item")
	tab.Expect(`text("#m0").includes("Feed the wombat") && text("#summary").includes(%q)`, first.role)
	tab.Press("/")
	tab.Expect(`document.activeElement.id == "q"`)
	tab.Press("wombat")
	tab.Click(".hit")
	tab.Expect(`text("#m0 mark") == "wombat"`)
}
