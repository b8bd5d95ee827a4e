package op

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// scratchApp returns an App with an empty home, at the time of the fixtures.
func scratchApp(t *testing.T, surface app.Surface) *app.App {
	t.Helper()
	home := t.TempDir()
	a := app.New(config.Env{
		Home: home, Dir: home, Now: fixtures.Now, Zone: time.UTC,
		Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: io.Discard,
	}, surface)
	t.Cleanup(func() { _ = a.Close() })
	return a
}

func callWith(ctx context.Context, a *app.App, op Op, arguments string) (Reply, error) {
	in := op.NewInput(a.Surface)
	if err := in.Decode([]byte(arguments)); err != nil {
		return Reply{}, err
	}
	return op.Call(ctx, a, in)
}

type sampleWindow struct {
	DaysBack *int `json:"days_back" default:"30"`
}

type sampleArgs struct {
	Query   string      `json:"query" arg:"QUERY..." help:"words"`
	Sources app.Sources `json:"sources" default:"all"`
	Limit   int         `json:"limit" default:"30" tooldefault:"50"`
	sampleWindow
	Project *string  `json:"project"`
	Scope   string   `json:"scope" enum:"user,project" default:"user"`
	Targets []string `json:"targets" default:"a,b"`
	Apply   bool     `json:"apply"`
	Width   int      `json:"-" flag:"width" default:"7"`
}

func (a sampleArgs) WriteText(p *terminal.Printer) { p.Print(a.Query) }

func sampleOp() Op {
	return Define(Spec{Tool: "sample", Effect: ReadOnly}, func(_ context.Context, _ *app.App, in sampleArgs) (sampleArgs, error) {
		if in.Width != 7 || in.Query == "panic" {
			panic("boom")
		}
		return in, nil
	})
}

func TestToolArguments(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"query":"q"}`: `{"query":"q","sources":[],"limit":50,"days_back":30,"project":null,"scope":"user","targets":["a","b"],"apply":false}`,
		`{"query":404,"limit":"5","apply":"true"}`:       `"query":"404".*"limit":5,.*"apply":true`,
		`{"query":"q","limit":5.0,"days_back":null}`:     `"limit":5,"days_back":null`,
		`{"query":"q","limit":null,"project":""}`:        `"limit":50,.*"project":""`,
		`{"query":"q","limit":"","scope":""}`:            `"limit":50,.*"scope":"user"`,
		`{"query":"q","limit":1e30,"scope":"PROJECT"}`:   `"limit":2147483647,.*"scope":"project"`,
		`{"query":"q","sources":"Codex, claude,vim"}`:    `"sources":\["claude","codex"\]`,
		`{"query":"q","sources":["codex"],"targets":[]}`: `"sources":\["codex"\].*"targets":\[\]`,
		`{"query":"q","targets":"[\"x\",\"y\"]"}`:        `"targets":\["x","y"\]`,
		`{"query":"q","targets":"x, y"}`:                 `"targets":\["x, y"\]`,

		`{"query":" "}`:                  `^query is required`,
		`[1]`:                            `must be a JSON object`,
		`{"query":["a","b"]}`:            `^query: give one value`,
		`{"query":{"a":1}}`:              `^query: give text`,
		`{"query":"q","limit":-1}`:       `^limit: "-1" is not a whole number`,
		`{"query":"q","limit":1.5}`:      `^limit: "1.5" is not a whole number`,
		`{"query":"q","scope":"world"}`:  `^scope: "world" is not one of user, project`,
		`{"query":"q","sources":"vim"}`:  `^sources: no agent is named "vim"`,
		`{"query":"q","width":1}`:        `no argument "width"\n  its arguments are: query, sources, limit`,
		`{"query":"q","max_tokens":"x"}`: `^max_tokens must be`,
		`{"query":"panic"}`:              `^sample met a bug: boom`,
	} {
		var got bytes.Buffer
		reply, err := callWith(t.Context(), scratchApp(t, app.MCP), sampleOp(), arguments)
		if err == nil {
			err = reply.WriteJSON(&got)
		}
		if err != nil {
			got.WriteString(fail.Explain(err))
		}
		if strings.TrimSpace(got.String()) != want && (want[0] == '{' || !regexp.MustCompile(want).Match(got.Bytes())) {
			t.Errorf("%s\n got %s\nwant %s", arguments, &got, want)
		}
	}
}

func TestSchema(t *testing.T) {
	const want = `{"type":"object","properties":{"query":{"type":"string","description":"words"},` +
		`"sources":{"anyOf":[{"type":"string"},{"type":"array","items":{"type":"string"}}],"default":"all"},` +
		`"limit":{"type":"integer","default":50},"days_back":{"type":["integer","null"],"default":30},` +
		`"project":{"type":["string","null"]},"scope":{"type":"string","enum":["user","project"],"default":"user"},` +
		`"targets":{"type":"array","items":{"type":"string"},"default":["a","b"]},"apply":{"type":"boolean","default":false},` +
		`"max_tokens":{"type":"integer"}},"required":["query"]}`
	if got := string(sampleOp().Schema(false)); got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

type nestedResult struct {
	Pointer *string             `json:"pointer"`
	Map     map[string][]string `json:"map"`
	Any     any                 `json:"any"`
	hidden  string
}

func (r nestedResult) WriteText(p *terminal.Printer) { p.Println(*r.Pointer, r.hidden) }

func TestResultsAreMaskedOnACopy(t *testing.T) {
	leak := "key " + fixtures.Secret + "\x1b[2J"
	shared := nestedResult{Pointer: new(leak), Map: map[string][]string{leak: {leak}, "none": nil}, Any: []string{leak}, hidden: leak}
	op := Define(Spec{Tool: "leak"}, func(context.Context, *app.App, struct{}) (nestedResult, error) { return shared, nil })
	reply, err := callWith(t.Context(), scratchApp(t, app.MCP), op, "")
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := reply.WriteJSON(&out); err != nil {
		t.Fatal(err)
	}
	text, err := reply.AgentText()
	if all := out.String() + text; err != nil || strings.Contains(all, fixtures.Secret) || strings.Contains(all, "[2J") || !strings.Contains(all, `"none":[]`) {
		t.Errorf("error %v, output:\n%s", err, all)
	}
	if *shared.Pointer != leak || shared.Map[leak][0] != leak || shared.Map["none"] != nil {
		t.Errorf("the operation's own value was changed: %+v", shared)
	}
}

func TestReplyBudget(t *testing.T) {
	ask := func(extra string) string {
		t.Helper()
		reply, err := callWith(t.Context(), scratchApp(t, app.MCP), sampleOp(), `{"query":"`+strings.Repeat(`a line of history\n`, 900)+`the end"`+extra+"}")
		if err != nil {
			t.Fatal(err)
		}
		text, err := reply.AgentText()
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	cut := ask("")
	advice := regexp.MustCompile(`max_tokens=(\d+) for all of it`).FindStringSubmatch(cut)
	if n := plain.Tokens(cut); n > DefaultBudget || n < DefaultBudget*8/10 || advice == nil || !strings.HasPrefix(cut, plain.FrameOpening) {
		t.Fatalf("%d tokens:\n%s", n, cut)
	}
	if whole := ask(`,"max_tokens":` + advice[1]); !strings.Contains(whole, "the end") || strings.Contains(whole, "was cut") {
		t.Errorf("following the advice does not give the rest:\n%s", whole)
	}
}
