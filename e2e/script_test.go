package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/model"
)

func TestScripts(t *testing.T) {
	program := binary(t)
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: os.Getenv("UPDATE_GOLDEN") == "1",
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(append(env.Vars, variables(home)...), "SECRET="+fixtures.Secret, "PROGRAM_DIR="+binDir)
			env.Values[clientsKey{}] = &clients{program: program}
			return os.MkdirAll(home, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   cmdExits,
			"history": cmdHistory,
			"json":    cmdJSON,
			"mcp":     cmdMCP,
			"model":   cmdModel,
		},
	})
}

func cmdHistory(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 2 {
		ts.Fatalf("usage: history AGENT STORY")
	}
	file, err := os.ReadFile(ts.MkAbs(args[1]))
	script := regexp.MustCompile(`\$WORK\b`).ReplaceAllLiteralString(string(file), ts.Getenv("WORK"))
	if err != nil {
		script, err = fixtures.Script(args[1])
		ts.Check(err)
	}
	sessions, err := fixtures.Write(ts.Getenv("HOME"), model.Source(args[0]), script, time.Now())
	ts.Check(err)
	ts.Setenv("ID", sessions[0].ID)
	ts.Setenv("FILE", sessions[0].Path)
	for i, s := range sessions {
		ts.Setenv("ID"+strconv.Itoa(i+1), s.ID)
	}
}

func cmdExits(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func cmdJSON(ts *testscript.TestScript, neg bool, args []string) {
	out := ts.ReadFile("stdout")
	if !gjson.Valid(out) {
		ts.Fatalf("stdout is not JSON")
	}
	var value gjson.Result
	var holds bool
	switch {
	case len(args) == 3 && args[0] == "-set":
		value = gjson.Get(out, args[2])
		holds = value.Exists()
		ts.Setenv(args[1], value.String())
	case len(args) == 3 && args[0] == "-match":
		value = gjson.Get(out, args[1])
		holds = value.Exists() && regexp.MustCompile(args[2]).MatchString(value.String())
	case len(args) == 2:
		value = gjson.Get(out, args[0])
		holds = value.Exists() && (value.String() == args[1] || value.Raw == args[1])
	case len(args) == 1:
		value = gjson.Get(out, args[0])
		holds = value.Exists()
	default:
		ts.Fatalf("usage: json PATH [VALUE] | json -match PATH REGEXP | json -set VAR PATH")
	}
	if holds == neg {
		ts.Fatalf("the value is %q", value.Raw)
	}
}
