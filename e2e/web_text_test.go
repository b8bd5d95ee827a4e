package e2e

import (
	"strings"
	"testing"

	"github.com/agent-history/agent-history/model"
)

func TestWebShowsTextAsItIs(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const pasted = "Why does this fail?\nif __name__ == \"__main__\":\n    print(2*3*4, 'a\\_b')\n+ added\n# not a heading"
	kept := times(8, "   kept #\n")
	id := m.History(model.Claude, "user "+strings.ReplaceAll(pasted, "\n", "\n  ")+"\n"+
		"edit pay.py\n"+kept+"  -rate = 1\n  +rate = 2\n"+kept+
		"run make report\n"+times(299, "  line # of a long and dull listing\n")+
		"  the wombats escaped\n"+times(600, "  row # of more of the same\n")+hostileStory)[0].ID
	tab, base := m.Browse()

	tab.Open(base + "/?q=dull+certificate+rotation+schedule+for+kubernetes")
	tab.Expect(`text("#results").includes("No session matches well")`)

	tab.Open(base + "/")
	tab.Press("wombat")
	tab.Click(".result .item")
	tab.Expect(`text("#m2 .folded .best") == "wombats" && visible("#m2 .folded .best") && text("#m2").includes("left out")`)
	tab.Click("#m2 .whole")
	tab.Expect(`!text("#m2").includes("left out") && visible("#m2 .folded .best")`)

	tab.Open(base + "/sessions/" + id + "?find=script+img")
	tab.Expect(`text("#m0 .typed") == %q`, pasted)
	tab.Expect(`text("#m1 .good") == "+1" && text("#m1 .bad") == "−1" && $$("#m1 :is(ins, del)").map((e) => e.innerText).join("") == %q`,
		"-rate = 1\n+rate = 2\n")
	tab.Expect(`text("#m3").includes(%q) && $("#m3 mark") && $(".prose strong")`, hostile)
	tab.Expect(`document.title != "ran" && !$(".events :is(script, img, [href^=javascript])")`)

	// The button gives what the command prints.
	for selector, format := range map[string]string{"[download][data-key=s]": "html", "[download][href*='format=md']": "md"} {
		saved := tab.Get(`fetch($("` + selector + `").href).then((r) => r.headers.get("Content-Disposition").startsWith("attachment") && r.text())`)
		if saved != m.Run("show", id, "--format", format) {
			t.Errorf("the saved %s differs from that of show:\n%.500s", format, saved)
		}
	}
	mentions(t, m.Run("show", id, "--format", "md"), "```text\n"+pasted+"\n```", " kept 8\n-rate = 1\n+rate = 2\n kept 1", "!-kept")
}

func TestWebCopies(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const summary = "Fixed pay/__init__.py, where 2*3*4 was wrong:\n    total  =  a \\ b"
	id, skill := m.Demo()
	m.Run("handoff", "save", "--project", "shop", "-s", summary, "-n", "+ announce it")
	m.Run("notes", "add", "--project", "shop", "-t", "decision", "--file", "pay/tax.py", "Keep *all* rates")
	tab, base := m.Browse()
	for _, c := range []struct {
		page, button string
		holds        []string
	}{
		{"/sessions/" + id, "id", []string{id}},
		{"/project?project=shop", "brief", []string{"Last request", "pay/__init__.py"}},
		{"/project?project=shop", "memory", []string{summary, "+ announce it", "decision · file pay/tax.py", "Keep *all* rates"}},
		{"/skills/" + skill, "draft", []string{"---\nname: "}},
	} {
		button := "[data-copy=" + c.button + "]"
		tab.Open(base + c.page)
		// The label lasts only a moment, so its changes are recorded.
		tab.Run(`window.labels = []; new MutationObserver(() => labels.push(text("` + button + `"))).observe($("` + button + `"), {childList: true})`)
		tab.Click(button)
		tab.Click(button)
		tab.Expect(`labels.includes("Copied") && labels.at(-1).startsWith("Copy")`)
		mentions(t, tab.Paste(), c.holds...)
	}
}
