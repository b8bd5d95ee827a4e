package search_test

import (
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/search"
)

func rendered(r search.Result) string { return terminal.Render(terminal.Options{}, r.WriteText) }

func TestTheAnswerLeads(t *testing.T) {
	aside := strings.Repeat("The invoices were fine all along. ", 20)
	const answer = "The export stalls on large carts. That is because the cursor is opened twice, and the second waits for the first."
	ix := indexed(t, `
		session a
		title Work
		user Look into it.
		assistant Let me check why the export stalls:
		run grep -rn export .
		  export stalls: TODO
		assistant `+aside+answer+" See [export.go](/src/shop/internal/export.go:12). "+aside)
	first := run(t, ix, search.Request{Query: "why does the export stall?"}).Results[0].Lines()[0]
	if first.Message != 3 || !strings.HasPrefix(first.Snippet, "… "+answer+" See export.go.") || !strings.HasSuffix(first.Snippet, ". …") {
		t.Errorf("got %+v", first)
	}
}

func TestTheLaterTellingLeads(t *testing.T) {
	ix := indexed(t, "session a\nuser Pick one.\nassistant The retry limit is 3.\nuser No, more.\nassistant The retry limit is 5.")
	if first := run(t, ix, search.Request{Query: "retry limit"}).Results[0].Hits[0]; first.Snippet != "The retry limit is 5." {
		t.Errorf("got %+v", first)
	}
}

func TestTheBestResultGetsTheMostRoom(t *testing.T) {
	turn := func(words, end string) string {
		return "user Go on.\nassistant " + words + strings.Repeat(" More follows here.", 12) + " Part " + end + ".\n"
	}
	var many strings.Builder
	for _, end := range "abcdefghijklmnop" {
		many.WriteString(turn("The webhook signature is checked.", string(end)))
	}
	script := "session a\n" + many.String() + "session b\n" + turn("A webhook.", "x") + turn("A webhook.", "y")
	result := run(t, indexed(t, script), search.Request{Query: "webhook signature"})
	if a, b := len(result.Results[0].Hits), len(result.Results[1].Hits); a <= b || b == 0 || len(rendered(result)) > 4200 {
		t.Errorf("got %d and %d hits:\n%s", a, b, rendered(result))
	}
}

func TestWeakMatchesSaySo(t *testing.T) {
	ix := indexed(t, "session a\nuser Deploy the shop to staging.\nassistant Hell, the deploy failed on a chart of sales.\nrun make\n  error: wallaby missing")
	for query, weak := range map[string]bool{
		"deploy to staging":               false,
		"wallaby missing":                 false,
		"deploy with terraform and vault": true,
		"helm":                            true,
		"helm rollback values":            true,
		"xylophone":                       true,
	} {
		result := run(t, ix, search.Request{Query: query})
		if says := strings.HasPrefix(rendered(result), "No session matches"); result.Weak != weak || says != weak || len(result.Corrections) > 0 {
			t.Errorf("%q: weak is %v:\n%s", query, result.Weak, rendered(result))
		}
	}
}
