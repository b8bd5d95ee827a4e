package e2e

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/agent-history/agent-history/model"
)

const (
	// The long session spans 14 January, but does nothing on it.
	winter = `
session long
title Long
start 2025-01-13T10:00:00Z
model claude-opus-4-6
user Begin the migration
assistant Begun.
wait 48h
user Finish it
assistant Finished.

session opus
title Opus
start 2025-01-14T09:00:00Z
model claude-opus-4-6
user Check the migration
run go test ./...
  FAIL	example.com/shop	0.1s
exit 1

session haiku
title Haiku
start 2025-01-14T15:00:00Z
model claude-haiku-4-5
user Describe the migration
assistant It moves the tables.

session later
title Later
start 2025-02-20T12:00:00Z
user Undo the migration
assistant Undone.
`
	listed = `$$(".item").map((a) => a.innerText).join() == %q`
)

func TestWebPeriods(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.History(model.Claude, winter)
	tab, base := m.Browse()

	for _, page := range []string{"/?sort=title", "/scores?sort=title"} {
		tab.Open(base + page)
		tab.Run(`for (const [name, day] of [["since", "2025-02-01"], ["until", "2025-02-28"]]) $("[name=" + name + "]").value = day;
			$("[name=until]").dispatchEvent(new Event("input", {bubbles: true}))`) // how a date is typed depends on the locale
		tab.Expect(listed+` && query("until") == "2025-02-28"`, "Later")
		tab.Press(kb.Escape + "[")
		tab.Expect(listed+` && $("[name=since]").value == "2025-01-01" && $("[name=until]").value == "2025-01-31"`, "Haiku,Long,Opus")
		tab.Press("]")
		tab.Expect(listed, "Later")
	}
	tab.Open(base + "/?q=migration&since=2025-02-17&until=2025-02-23")
	tab.Expect(listed, "Later")
	tab.Click("#period-before")
	tab.Expect(`query("since") == "2025-02-10" && query("until") == "2025-02-16" && $("#q").value == "migration" && $(".empty")`)

	// The form says what the address does, whatever that is.
	tab.Open(base + "/scores?since=soon&project=SHOP&source=claude,codex")
	tab.Expect(`text(".problem").includes("is not a date") && $("[name=since]").value == "soon"`)
	tab.Expect(`$$("option:checked").map((o) => o.text).join(" ") == "shop claude,codex"`)
	tab.Click("#presets a")
	tab.Expect(`$$("tbody tr").length == 4 && !$("#period-before").href`)

	// The worst score is first, and headers sort.
	tab.Expect(`text(".item") == "Opus" && text("[aria-sort=ascending]") == "Score"`)
	tab.Click("th a[href*='sort=-started']")
	tab.Expect(listed+` && query("project") == "SHOP"`, "Later,Haiku,Opus,Long")
	tab.Click("[aria-sort] a")
	tab.Expect(listed, "Long,Opus,Haiku,Later")
}

func TestWebMarks(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.History(model.Claude, winter)
	tab, base := m.Browse()

	for _, c := range []struct{ period, chart, mark, sessions string }{
		{"since=2025-01&until=2025-01", "Cost per day, by source", "14 Jan, claude", "Opus,Haiku"},
		{"since=2025-01&until=2025-01", "Cost per day, by model", "14 Jan, claude-haiku", "Haiku"},
		{"since=2025-01&until=2025-01", "Active time", "Tue 14 Jan, 08", "Opus"},
		{"since=2025-01-14T12:00&until=2025-01-14", "Tokens per day, by source", "14 Jan", "Haiku"}, // a part of a day
		{"since=2024-10-01&until=2025-01-13", "Cost per week, by source", "13 Jan", "Long"},         // and of a week
	} {
		tab.Open(base + "/report?" + c.period)
		value := tab.Get(fmt.Sprintf(`$$("[aria-label='%s'] a").filter((a) => a.textContent.startsWith(%q))
			.map((a) => (a.firstChild.id = "mark", a.textContent.split(": ").at(-1)))`, c.chart, c.mark))
		tab.Click("#mark")
		tab.Expect(listed+` && text(".facts b").startsWith(%q)`, c.sessions, value)
	}

	tab.Do(chromedp.EmulateViewport(360, 700))
	tab.Open(base + "/report?project=shop&source=claude")
	tab.Expect(`text("#results h2").includes("2025 · shop · claude") && text(".review").includes("Tokens in")`)
	tab.Click(".head a[href*='sort=-sessions']")
	tab.Expect(`text(".head [aria-sort=descending]") == "Sessions" && text(":focus") == "Sessions"`)
	tab.Press(kb.Enter)
	tab.Expect(`query("sort") == "sessions" && text(".review").indexOf("claude-haiku-4-5\t") < text(".review").indexOf("claude-opus-4-6\t")`)
}
