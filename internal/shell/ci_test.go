package shell

import (
	"testing"

	"github.com/agent-history/agent-history/model"
)

func TestCIStateNamesTheJobThatFailedAndNotTheOneCancelledForIt(t *testing.T) {
	const output = "X test (mac) in 2s (ID 1)\nX test (linux) in 9s (ID 2)\n\nANNOTATIONS\n" +
		"X The strategy configuration was canceled because \"test.linux\" failed\ntest (mac): .github#1\n"
	if state, failed := CIState(output); state != model.Failed || failed != "test (linux)" {
		t.Errorf("CIState = %s, %q", state, failed)
	}
}
