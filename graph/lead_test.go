package graph_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/graph"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

func (m *machine) search(query string) graph.Result {
	return must(graph.Search(m.t.Context(), m.ix, index.Filter{}, query, 0))
}

// leads lists the first node's tasks by their sessions, and its decisions.
func (m *machine) leads(query string) (leads []string) {
	node := m.search(query).Nodes[0]
	for _, task := range node.Tasks {
		leads = append(leads, task.SessionID)
	}
	for _, d := range node.Decisions {
		leads = append(leads, d.Text)
	}
	return leads
}

func TestAnErrorBreaksOnlyTheCommandThatItCameFrom(t *testing.T) {
	const remote, test = "error: unable to delete the remote ref", "FAIL TestTax"
	for _, c := range []struct{ command, output, query, want string }{
		{"git push && gh pr create", remote, remote, ""},
		{"go build ./... && ./release.sh", remote, remote, ""},
		{"gh pr create --body \"Run `deploy now`\"", remote, remote, ""},
		{"terraform apply && make", "terraform: the state is locked", "terraform: the state is locked", "terraform apply"},
		{"go vet ./... && go test ./...", "--- FAIL: TestTax (0.00s)", test, "go test"},
	} {
		m := newMachine(t, "session s\nuser Go.\nrun "+c.command+"\n  "+c.output+"\nexit 1")
		var got []string
		for _, link := range m.search(c.query).Nodes[0].Links {
			if link.Relation == graph.Breaks {
				got = append(got, link.To.Name)
			}
		}
		equal(t, c.command, []string{strings.Join(got, ", ")}, c.want)
	}
}

func TestAnErrorLeadsWithItsRemedy(t *testing.T) {
	var out bytes.Buffer
	p := terminal.New(&out, terminal.Options{})
	newMachine(t, refunds).search("undefined: idempotencyKey").WriteText(p)
	if err := p.Flush(); err != nil {
		t.Fatal(err)
	}
	if row := strings.Split(out.String(), "\n")[1]; !strings.HasPrefix(row, "  fix ") || !strings.Contains(row, "+ func idempotencyKey") {
		t.Errorf("got\n%s", &out)
	}
}

func TestATopicLeadsWithTheSessionsAboutIt(t *testing.T) {
	m := newMachine(t, `
session about
start -9d
user Add gift cards to the checkout.
edit cards.go
  +x
assistant Gift cards are spent before coupons instead of after them. I kept the old logger rather than replacing it.

session passing
start -2d
user Rename the logger.
assistant The logger is also used by gift cards.
edit log.go
  +x

session marker
user Reply with SMOKE_TEST_GIFT_CARDS_READY only.
`)
	equal(t, "leads", m.leads("gift cards"), "about", "Gift cards are spent before coupons instead of after them.")
	links := slices.DeleteFunc(m.links("gift cards"), func(link string) bool { return !strings.HasPrefix(link, "gift cards |") })
	equal(t, "links", links, "gift cards | involves | cards.go (1)")
}

func TestACommandLeadsWithTheSessionsAboutIt(t *testing.T) {
	m := newMachine(t, `
session about
start -9d
user Why is go generate so slow?
run go generate ./...

session passing
user Add a field.
run go generate ./...
`)
	equal(t, "leads", m.leads("go generate"), "about")
}

func TestADecisionNamesItsFile(t *testing.T) {
	m := newMachine(t, `
session s
user Speed up the tables.
edit src/tax.rs
  +x
assistant The tax tables are cached instead of parsed each time. The build queue is waiting rather than failing.
`)
	equal(t, "leads", m.leads("src/tax.rs"), "s", "The tax tables are cached instead of parsed each time.")
}
