package graph_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/graph"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

const refunds = `
session refunds
start -3d
user Refunds are booked twice when POST /orders/42/refund is retried.
mcp tracker get_issue {"id":"SHOP-7"}
  Double refunds
run go test ./billing
  billing/refund.go:30:2: undefined: idempotencyKey
exit 1
edit billing/refund.go
  +key := ledger.BookOnce(order)
edit billing/keys.go
  +func idempotencyKey() {}
edit /tmp/notes.md
  +scratch
run go test ./billing
  ok
assistant Each refund now has a key.
`

const rounding = `
session rounding
agent codex
cwd /home/dev/src/shop/.worktrees/cents
user Round to cents.
edit billing/refund.go
  +round
edit billing/keys.go
  +round
run curl -f localhost:8080/api/carts/7
  curl: (22) The requested URL returned error: 500
exit 22
`

func TestSearchLinksEveryKindOfNode(t *testing.T) {
	m := newMachine(t, refunds+rounding)
	const failure = "refund.go:30:2: undefined: idempotencyKey"
	for query, want := range map[string][]string{
		"/x/y.go:1:1: undefined: idempotencyKey": {failure + " | breaks | go test (1)", failure + " | fixed by | billing/keys.go (1)"},
		"go test":                                {"go test | fails with | " + failure + " (1)", "go test | checks | billing/refund.go (1)"},
		"refund.go": {
			"billing/refund.go | changed with | billing/keys.go (2)", // across worktrees and agents
			"billing/refund.go | fixed | " + failure + " (1)",
			"billing/refund.go | came up for | Round to cents. (1)",
		},
		"/home/dev/src/shop/billing/keys.go": {"billing/keys.go | changed with | billing/refund.go (2)"},
		"booked twice":                       {"booked twice | involves | billing/refund.go (1)", "booked twice | involves | POST /orders/{id}/refund (1)"},
		"/orders refund":                     {"POST /orders/{id}/refund | involves | billing/keys.go (1)"},
		"ledger.BookOnce":                    {"ledger.BookOnce | changed in | billing/refund.go (1)"},
		"/api/carts":                         {"/api/carts/{id} | fails with | curl: (22) The requested URL returned error: 500 (1)"},
		"get_issue":                          {"mcp__tracker__get_issue | came up for | Refunds are booked twice when POST /orders/42/refund is retried. (1)"},
	} {
		links := m.links(query)
		for _, link := range want {
			if !slices.Contains(links, link) {
				t.Errorf("%q lacks %q among:\n%s", query, link, strings.Join(links, "\n"))
			}
		}
		if all := strings.Join(links, "\n"); strings.Contains(all, "notes.md") {
			t.Errorf("%q links a scratch file:\n%s", query, all)
		}
	}
	equal(t, "unknown words", m.links("kubernetes ingress"))
	equal(t, "half known", m.links("kubernetes refund"))
	equal(t, "no words", m.links("(*)"))
}

func TestAroundHasOneNodeWithEvidence(t *testing.T) {
	m := newMachine(t, refunds+rounding)
	ctx := t.Context()
	for _, node := range []graph.Node{{Kind: graph.Path, Name: "billing/keys.go"}, {Kind: graph.Error, Name: "z.go:9:9: undefined: idempotencyKey"}} {
		result := must(graph.Around(ctx, m.ix, index.Filter{}, node, 0))
		if len(result.Nodes) != 1 || result.Nodes[0].Kind != node.Kind || len(result.Nodes[0].Links) == 0 {
			t.Fatalf("around %v: %+v", node, result.Nodes)
		}
		for _, link := range result.Nodes[0].Links {
			at := link.Evidence[0]
			e := must(m.ix.Transcript(ctx, must(m.ix.Session(ctx, at.SessionID)), index.Events)).Main().Event(at.Message)
			if text := index.SearchText(e); !strings.Contains(text, link.To.Name) && (e.Call == nil || !strings.Contains(e.Call.Cause, link.To.Name)) {
				t.Errorf("%s %s: [m%d] is %q", link.Relation, link.To.Name, at.Message, text)
			}
		}
	}
}

func TestGraphFollowsTheIndex(t *testing.T) {
	const query = "refund.go"
	want := newMachine(t, refunds).links(query)
	if len(want) == 0 {
		t.Fatal("no links")
	}

	m := newMachine(t, rounding)
	ctx := t.Context()
	if err := m.ix.Forget(ctx, []model.Session{must(m.ix.Session(ctx, "rounding"))}); err != nil {
		t.Fatal(err)
	}
	equal(t, "after forget", m.links(query))

	file := m.tell(strings.ReplaceAll(refunds, "keys.go", "rewritten.go"))[0].Path
	m.tell(refunds)
	equal(t, "after a rewrite", m.links(query), want...)

	whole := must(os.ReadFile(file))
	var grown []byte
	for line := range bytes.Lines(whole) {
		grown = append(grown, line...)
		write(t, file, grown)
		m.refresh()
	}
	equal(t, "line by line", m.links(query), want...)

	write(t, filepath.Join(filepath.Dir(file), "copy.jsonl"), bytes.ReplaceAll(whole, []byte(`"sessionId":"refunds"`), []byte(`"sessionId":"copy"`)))
	m.refresh()
	must(m.ix.Session(ctx, "copy"))
	equal(t, "with a fork", m.links(query), want...)
	if fixes := m.fixes("undefined: idempotencyKey"); len(fixes) != 1 {
		t.Errorf("with a fork: %q", fixes)
	}
}

func write(t *testing.T, file string, data []byte) {
	t.Helper()
	if err := os.WriteFile(file, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestGraphLeadsWithTheWorkAroundANode(t *testing.T) {
	script := failures + `
session chosen
user Tune the client.
edit store/client.go
  +pool
assistant The client now pools connections instead of opening one for each upload.
`
	var many strings.Builder
	for i := range 25 {
		fmt.Fprintf(&many, "\nsession many%d\nstart -%dd\nuser Touch it.\nedit store/client.go\n  +x\nedit b%d.go\n  +x\n", i, 20+i, i)
	}
	m := newMachine(t, script+many.String())
	file := must(graph.Search(t.Context(), m.ix, index.Filter{}, "store/client.go", 0)).Nodes[0]
	if file.Sessions != 27 || len(file.Tasks) == 0 || len(file.Decisions) == 0 || len(file.Fixes) == 0 {
		t.Fatalf("got %+v", file)
	}
	equal(t, "leads", []string{file.Tasks[0].SessionID, file.Decisions[0].Text, file.Fixes[0].Remedy},
		"chosen", "The client now pools connections instead of opening one for each upload.", "edited store/client.go and ran `go generate ./store`")

	second := must(graph.Search(t.Context(), m.ix, index.Filter{}, "declared and not used: backoff", 0)).Nodes
	if len(second) == 0 || second[0].Kind != graph.Error || len(second[0].Fixes) != 1 {
		t.Errorf("an error that came second in its output: got %+v", second)
	}
}

func TestGraphTellsATaskOnceWithItsCommitAndEnding(t *testing.T) {
	m := newMachine(t, `
session first
branch fix/upload
start -3h
user Retry uploads.
edit upload.go
  +retry
run go generate ./... && go test ./...
run git commit -am 'Retry on 503'
  [fix/upload 4be1c07] Retry on 503

session second
branch fix/upload
user Polish.
edit upload.go
  +polish
edit other.go
  +polish
run gh pr create --fill
  https://github.com/acme/shop/pull/88
`)
	var got []string
	for _, task := range must(graph.Search(t.Context(), m.ix, index.Filter{}, "upload.go", 0)).Nodes[0].Tasks {
		got = append(got, fmt.Sprintf("%s, %d, %s, %s", task.SessionID, task.Sessions, task.Commit, task.Outcome))
	}
	equal(t, "tasks", got, "first, 2, Retry on 503, PR #88 opened")

	command := must(graph.Search(t.Context(), m.ix, index.Filter{}, "go generate", 0)).Nodes[0]
	if command.Kind != graph.Command || len(command.Uses) != 1 || command.Uses[0].Text != "go generate ./..." {
		t.Errorf("a command beside a script's main one: got %+v", command)
	}
}
