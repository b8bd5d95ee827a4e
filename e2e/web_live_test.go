package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/internal/testing/browsertest"
	"github.com/agent-history/agent-history/model"
)

// grow returns a function that writes a session again, each time with more steps.
func (m *machine) grow(source model.Source) func(steps string) fixtures.Session {
	script, now := "session live\nstart -1m\n", time.Now()
	return func(steps string) fixtures.Session {
		m.t.Helper()
		script += steps
		sessions, err := fixtures.Write(m.Home, source, script, now)
		succeed(m.t, err)
		return sessions[0]
	}
}

func TestWebFollowsEveryKindOfStore(t *testing.T) {
	t.Parallel()
	tab := browsertest.NewTab(t)
	for _, source := range []model.Source{model.Claude, model.OpenCode, model.Cursor} {
		m := newMachine(t)
		write := m.grow(source)
		id := write("user Start the work.\n" + times(30, "assistant Step #.\nrun echo #\n  #\n")).ID
		base, token := m.Web()
		tab.Open(base + "/sessions/" + id + "?token=" + token)
		tab.Expect(`text("#summary").includes("1 prompt") && $("#later").hidden`)
		tab.Run("scrollTo(0, document.documentElement.scrollHeight)")

		write("user Now the wombat.\nassistant It is fed.\n")
		tab.Expect(`text(".event:last-child").includes("It is fed.") && visible(".event:last-child .prose")`)
		tab.Expect(`text("#summary").includes("2 prompts") && text("#outline a:last-child") == "Now the wombat."`)
	}
}

func TestWebOutlivesItsServer(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	session := m.History(model.Claude, "user Run the suite.\nrun make slow\n  the suite broke\nexit 2\n"+times(40, "assistant Waiting, #.\n"))[0]
	whole, err := os.ReadFile(session.Path)
	succeed(t, err)
	late := regexp.MustCompile(".*the suite broke.*\n").FindString(string(whole)) // the call's result comes last
	early := strings.Replace(string(whole), late, "", 1)
	succeed(t, os.WriteFile(session.Path, []byte(early), 0o600))

	tab := browsertest.NewTab(t)
	server := m.Command("web", "--no-open", "--port", "0")
	base, token := m.awaitWeb(server)
	stop := func() {
		succeed(t, server.Process.Kill())
		_ = server.Wait() // we ended it
	}
	restart := func() {
		server = m.Command("web", "--no-open", "--port", base[strings.LastIndexByte(base, ':')+1:])
		_, token = m.awaitWeb(server)
		tab.Expect(`text("#notice").includes("was restarted")`)
		tab.Run(`fetch("/?token=` + token + `")`) // as opening it in another tab does
		tab.Expect(`text("#notice") == ""`)
	}

	tab.Open(base + "/sessions/" + session.ID + "?token=" + token)
	tab.Expect(`text("#m1 .tag") == "no result"`)
	tab.Click("#m1 summary b")
	stop()
	tab.Expect(`text("#notice").includes("does not answer") && visible("#notice")`)
	succeed(t, os.WriteFile(session.Path, []byte(early+late), 0o600))
	restart()
	tab.Expect(`text("#m1 .tag") == "exit 2" && text("#m1 .output").includes("the suite broke") && $("#m1 details").open`)

	tab.Open(base + "/")
	stop()
	tab.Press("suite")
	tab.Expect(`text("#notice").includes("does not answer") && $("#results").ariaBusy == "true"`)
	restart()
	tab.Expect(`query("q") == "suite" && $(".result mark") && !$("#results").ariaBusy`)
}
