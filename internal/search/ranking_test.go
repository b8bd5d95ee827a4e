package search_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/search"
	"github.com/agent-history/agent-history/internal/testing/golden"
)

// TestRankingGate asks questions of one history. The golden file shows any change
// of order or of the leading passage. The right first result is asserted apart,
// so that updating the file cannot bless a wrong one.
func TestRankingGate(t *testing.T) {
	script, err := os.ReadFile("testdata/history.txt")
	if err != nil {
		t.Fatal(err)
	}
	ix := indexed(t, string(script))
	var got strings.Builder
	for _, q := range []struct{ query, first string }{
		{"redis pool timeout", "pool"},
		{"why did checkout fail in the evening?", "pool"},
		{"connection leak", "pool"},
		{"how are invoice totals rounded?", "rounding"},
		{"why was a refund booked twice?", "webhook"},
		{"what went into 0.4.4?", "release"},
		{"find the session where thumbnails were rotated", "images"},
		{"applyExifOrientation", "images"},
		{"why did we decide against Elasticsearch?", "search"},
		{"logged out early", "login"},
		{"canceling statement due to lock timeout", "migrate"},
		{"migartion hangs", "migrate"},
		{"how many image workers do we need?", "sizing"},
		{"how did we set up Kafka for invoices?", ""},
		{"why is the Android build slow?", ""},
	} {
		result := run(t, ix, search.Request{Query: q.query, Max: 3})
		if right := q.first != "" && strings.HasPrefix(ids(result), q.first); result.Weak == right || q.first != "" && !right {
			t.Errorf("%q found %q, weak: %v; want %q", q.query, ids(result), result.Weak, q.first)
		}
		fmt.Fprintf(&got, "%s\n  %s\n", q.query, ids(result))
		if !result.Weak {
			fmt.Fprintf(&got, "  %s\n", result.Results[0].Lines()[0].Snippet)
		}
	}
	golden.Check(t, "testdata/ranking.txt", []byte(got.String()))
}
