package index_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/agent-history/agent-history/model"
)

func TestRequestReportedAgainInALaterRefreshCountsOnce(t *testing.T) {
	m := newMachine(t)
	path := m.tell(model.Claude, "session long\nuser Count along.")[0].Path
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	check(t, err)
	defer log.Close()
	lines := 0
	report := func(request, output int) {
		lines++
		_, err := fmt.Fprintf(log, `{"type":"assistant","uuid":"line%d","sessionId":"long","timestamp":"2026-01-02T03:04:05Z",`+
			`"message":{"id":"request%d","model":"m","content":[{"type":"text","text":"Next."}],"usage":{"input_tokens":1,"output_tokens":%d}}}`+"\n",
			lines, request, output)
		check(t, err)
	}
	const requests = 6000 // more than one block holds
	for i := range requests {
		report(i, 10)
	}
	m.refresh()

	report(0, 15)
	report(requests-1, 12)
	report(1, 3)
	report(requests, 7)
	m.refresh()
	want := model.Tokens{Input: requests + 1, Output: 10*requests + 5 + 2 + 7}
	if got := m.session("long").Tokens; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	m.sameAsFresh()
}
