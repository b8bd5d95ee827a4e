package vscode_test

import (
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/vscode"
	"github.com/agent-history/agent-history/model"
)

func TestSample(t *testing.T) {
	threads := adaptertest.RunSample(t, vscode.New)
	adaptertest.WantInfo(t, threads[0], model.Info{CWD: "/src/mill", Model: "m1", Title: "Hopper"}, model.Tokens{})
	adaptertest.WantEvents(t, threads[0], `
		user/typed "Unjam the hopper"
		thinking "Perhaps gravel."
		shell run_in_terminal 'make' failed 2 "gravel in the chute"
		read readFile /src/mill/sieve.go passed "package sieve"
		edit edit /src/mill/sieve.go passed
		plan "[pending] Mend"
		assistant "The sieve in 'sieve.go' was torn."
		compaction "A torn sieve so far."
		user/typed "Order another"
		mcp mcp__shop__order rejected
		signal/rejection "mcp__shop__order"
		signal/interrupt`)
	adaptertest.WantEvents(t, threads[1], `
		user/typed "What is a quern?"
		signal/quota "Rate limit"`)
}

func TestAChangeThatDoesNotFitCostsOnlyItself(t *testing.T) {
	root := adaptertest.Sample(t, model.VSCode)
	adaptertest.Append(t, root+"/workspaceStorage/a1/chatSessions/s1.jsonl",
		`{"kind":1,"k":["requests",9,"result"],"v":{}}`+"\n"+`{"kind":2,"k":["requests"],"i":1}`+"\n")
	r := adaptertest.Read(t, vscode.New(root))
	if events := len(r.Threads()[0].Events); events != 8 || len(r.Skipped) != 1 {
		t.Errorf("%d events, skipped %v", events, r.Skipped)
	}
}

func FuzzRead(f *testing.F) { adaptertest.FuzzFile(f, vscode.New) }
