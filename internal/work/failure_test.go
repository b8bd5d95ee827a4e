package work_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// events reads steps such as "fail go test", "pass go test" and "edit a.go".
func events(steps ...string) []model.Event {
	var list []model.Event
	for n, step := range steps {
		verb, rest, _ := strings.Cut(step, " ")
		call := &model.Call{Action: model.Edit, Paths: []string{rest}}
		if verb != "edit" {
			script := shell.Parse(rest)
			call = &model.Call{Action: model.Shell, Command: rest, Steps: script.Steps(), Check: script.Check()}
		}
		call.Outcome = map[string]model.Outcome{"fail": model.Failed, "pass": model.Passed, "edit": model.Passed, "hidden": model.Unknown}[verb]
		list = append(list, model.Event{N: n, Kind: model.Tool, Call: call})
	}
	return list
}

func numbers(events []*work.Step) (ns []int) {
	for _, e := range events {
		ns = append(ns, e.N)
	}
	return ns
}

func TestFailures(t *testing.T) {
	for _, tt := range []struct {
		name  string
		steps []string
		want  string
	}{
		{"fixed by an edit", []string{"fail go test ./a", "pass grep -n x a.go", "edit a.go", "pass go test ./a"}, "[0] passed 3 after [2];"},
		{"fixed by a command", []string{"fail npm test", "pass npm install", "pass npm test"}, "[0] passed 2 after [1];"},
		{"a wider pass", []string{"fail go test ./a -run X", "pass go test ./..."}, "[0] passed 1 after [];"},
		{"another package", []string{"fail go test ./a", "pass go test ./b"}, "[0] open;"},
		{"a run without a verdict", []string{"fail go test ./a", "hidden go test ./a | head -1"}, "[0] open;"},
		{"again through a pipe", []string{"fail go test ./a", "fail go test ./a 2>&1 | tail"}, "[0 1] open;"},
		{"broken anew", []string{"fail make test", "pass make test", "fail make test"}, "[0] passed 1 after [];[2] open;"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var got strings.Builder
			w := work.OfEvents(&model.Session{CWD: "/src/shop"}, "", events(tt.steps...))
			for _, s := range w.Failures() {
				if s.By == nil {
					fmt.Fprintf(&got, "%v open;", numbers(s.Runs))
					continue
				}
				fmt.Fprintf(&got, "%v passed %d after %v;", numbers(s.Runs), s.By.N, numbers(w.Fix(s.Runs[0], s.By)))
			}
			if got.String() != tt.want {
				t.Errorf("got %s, want %s", &got, tt.want)
			}
		})
	}
}
