package e2e

import (
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/agent-history/agent-history/internal/testing/browsertest"
	"github.com/agent-history/agent-history/model"
)

// Browse starts the web app, and opens its first page in a browser.
func (m *machine) Browse() (tab *browsertest.Tab, base string) {
	m.t.Helper()
	tab = browsertest.NewTab(m.t)
	base, token := m.Web()
	tab.Open(base + "/?token=" + token)
	return tab, base
}

// times repeats a piece of a script, in which "#" counts from 1.
func times(n int, script string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(script, "#", strconv.Itoa(i+1)))
	}
	return all.String()
}

const focusedOn = `document.activeElement.id == %[1]q && location.hash == "#" + %[1]q && visible("#" + %[1]q)`

func TestWebKeepsThePlaceInResults(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.History(model.Claude, times(120, "session s#\nstart -#h\ntitle Quokka #\nuser Why is quokka # slow?\nassistant Quokka # waits for a lock.\n"))
	tab, base := m.Browse()

	tab.Press("quokka" + kb.ArrowDown)
	tab.Expect(`location.search == "?q=quokka" && $(".result:first-child .item:focus") && $("mark")`)
	tab.Press(strings.Repeat("j", 10)) // the last asks for more
	tab.Expect(`query("n") == 20 && document.activeElement == $$(".item")[10]`)
	result, next := tab.Get(`$$(".item")[10].id`), tab.Get(`$$(".item")[11].id`)
	tab.Expect(focusedOn, result)
	address, height := tab.Get("location.href"), tab.Get(`y(":focus")`)

	tab.Press(kb.Enter)
	tab.Expect(`$(".event:focus mark")`)
	tab.Run("history.back()")
	tab.Expect(focusedOn+` && y(":focus") == %s && $("#q").value == "quokka"`, result, height)
	tab.Press("j")
	tab.Expect(focusedOn+` && $("#q").value == "quokka"`, next)

	tab.Open("about:blank")
	tab.Open(address) // as someone would who was sent it
	tab.Expect(focusedOn, result)

	// Keys go on to a table's next page, and Back returns to a row that was clicked.
	tab.Open(base + "/")
	tab.Run(`$$(".item").at(-1).focus()`)
	tab.Press("j")
	tab.Expect(`query("page") == 2 && text(".item") == "Quokka 101" && text(".pager").includes("101 to 120 of 120")`)
	tab.Click("tbody tr:last-child .item")
	tab.Expect(`text("h1") == "Quokka 120"`)
	tab.Run("history.back()")
	tab.Expect(`text(":focus") == "Quokka 120" && visible(":focus")`)
}

func TestWebKeepsThePlaceInATranscript(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	// The prompts are [m0], [m301] and [m602], two pages apart.
	turn := times(150, "assistant Step #.\nrun echo #\n  #\n")
	delegation := "subagent Look around\n  user Count the files\n  assistant There are three.\n"
	id := m.History(model.Claude, "user First\n"+turn+"user Second\n"+turn+"user Third\n"+delegation+turn)[0].ID
	tab, base := m.Browse()
	tab.Open(base + "/sessions/" + id)
	tab.Expect(`$$("#outline a").map((a) => a.innerText).join() == "First,Second,Third" && !$("#m301")`)

	for _, step := range [][2]string{{"n", "m301"}, {"G", "m903"}, {"p", "m602"}, {"p", "m301"}, {"k", "m300"}, {"g", "m0"}} {
		tab.Press(step[0])
		tab.Expect(focusedOn, step[1])
	}
	// The key comes before the next page can have loaded.
	tab.Run(`window.last = $(".event:last-child"); last.focus(); last.dispatchEvent(new KeyboardEvent("keydown", {key: "j", bubbles: true}))`)
	tab.Expect(`document.activeElement == last.nextElementSibling`)

	tab.Open(base + "/sessions/" + id + "?at=400")
	tab.Expect(focusedOn+` && text("#outline [aria-current]") == "Second"`, "m400")
	tab.Press("t")
	tab.Expect(focusedOn+` && query("talk") && !$(".event.tool")`, "m400")
	tab.Press("t")
	tab.Expect(focusedOn+` && $(".event.tool")`, "m400")

	// Earlier messages come above what is being read, which stays where it is.
	tab.Run(`scrollTo(0, 0); window.first = "#" + $(".event").id; window.was = y(first)`)
	tab.Expect(`$(".event") != $(first) && Math.abs(y(first) - was) <= 1`)

	tab.Expect(`$("#m603") || ($("#later").scrollIntoView(), false)`)
	tab.Click("#m603 summary b")
	tab.Expect(`location.hash == "#m603" && query("at") == 603 && history.state.unfolded.includes("m603")`)
	height := tab.Get(`y("#m603")`)
	const unmoved = `Math.abs(y("#m603") - %s) <= 1 && $("#m603 details").open`
	tab.Do(chromedp.Reload())
	tab.Expect(unmoved, height)
	tab.Click("#m603 summary a")
	tab.Expect(`text(".events").includes("Count the files") && query("subagent")`)
	tab.Run("history.back()")
	tab.Expect(unmoved, height)

	tab.Press("o")
	tab.Expect(`text(":focus") == "Third"`)
	tab.Click("#outline a")
	tab.Expect(focusedOn+` && visible("h1")`, "m0")
}
