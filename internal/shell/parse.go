package shell

import (
	"cmp"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Bounds on the work for one script, far above what agents write by hand.
const (
	maxScript   = 128 << 10 // bytes given to the parser, which recurses
	maxBrackets = 100       // open at once
	maxShells   = 4         // bash -c within bash -c
	maxCommands = 200
)

// parsers are used again, because each holds large buffers (BenchmarkParserPool).
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// A place is what a command's position in its script means for the exit code
// and the output.
type place struct {
	vouched    bool // the script exits with 0 only if the command did
	ends       bool // the script may exit with the command's code
	tolerated  bool // the script expects that it may fail: "cmd || ...", "if cmd"
	piped      bool // it reads another command's output
	nested     bool
	writes     bool // its output goes to a file
	outputFile string
	appends    bool
	input      string // a here-document
	view       view
	witness    witness
}

// hidden returns the place of a command whose exit code is lost.
func (p place) hidden() place {
	p.vouched, p.ends, p.witness = false, false, witness{}
	return p
}

// A reader walks a syntax tree and collects a Script.
type reader struct {
	script *Script
	src    string
	shells int

	dir               string
	wrappers          []string // around the shell whose script this is
	windows           bool     // that shell is PowerShell or cmd
	errexit, pipefail bool
}

func (r *reader) read(src string, at place) {
	r.src = src
	if !r.windows && !isPowerShell(src) {
		if file := parseBash(src); file != nil {
			r.list(file.Stmts, at)
			return
		}
	}
	r.readPlain(src[:min(len(src), maxScript)], at)
}

// parseBash returns nil for what is not Bash, or too large to parse safely.
func parseBash(src string) *syntax.File {
	if len(src) > maxScript || tooDeep(src) {
		return nil
	}
	parser, _ := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(src), "")
	if err != nil {
		return nil
	}
	return file
}

func tooDeep(src string) bool {
	depth := 0
	for i := range len(src) {
		switch src[i] {
		case '(', '{':
			if depth++; depth > maxBrackets {
				return true
			}
		case ')', '}':
			depth = max(depth-1, 0)
		}
	}
	return false
}

func (r *reader) list(stmts []*syntax.Stmt, at place) {
	for i, stmt := range stmts {
		here := at
		if i < len(stmts)-1 && !r.errexit {
			here = at.hidden()
			here.view.mute = here.view.mute || at.view.tail > 0 // later commands push its lines out
			here.witness = codeWitness(r.echoed(stmts[i+1]))
		}
		r.stmt(stmt, here)
	}
}

func (r *reader) stmt(stmt *syntax.Stmt, at place) {
	if stmt == nil || len(r.script.commands) >= maxCommands {
		return
	}
	if stmt.Background || stmt.Negated {
		at = at.hidden()
		at.view.mute = true
	}
	for _, redirect := range stmt.Redirs {
		r.redirect(redirect, &at)
	}
	maybe := at // for what runs any number of times, or never
	maybe.vouched, maybe.view.mute = false, true
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		r.call(cmd, at)
	case *syntax.BinaryCmd:
		r.binary(cmd, at)
	case *syntax.Block:
		r.list(cmd.Stmts, at)
	case *syntax.Subshell:
		sub := *r
		sub.list(cmd.Stmts, at)
	case *syntax.TimeClause:
		r.stmt(cmd.Stmt, at)
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			r.condition(cmd.Cond, at)
			r.list(cmd.Then, maybe)
		}
	case *syntax.WhileClause:
		r.condition(cmd.Cond, at)
		r.list(cmd.Do, maybe)
	case *syntax.ForClause:
		r.substitutions(cmd.Loop, at.hidden())
		r.list(cmd.Do, maybe)
	case *syntax.CaseClause:
		for _, item := range cmd.Items {
			r.list(item.Stmts, maybe)
		}
	case *syntax.FuncDecl:
		r.stmt(cmd.Body, maybe.hidden())
	case *syntax.DeclClause:
		r.substitutions(cmd, at.hidden())
	case *syntax.TestClause:
		r.substitutions(cmd, at.hidden())
		r.add([]string{"test"}, "", at)
	}
}

func (r *reader) condition(stmts []*syntax.Stmt, at place) {
	at.tolerated = true
	r.list(stmts, at.hidden())
}

func (r *reader) redirect(redirect *syntax.Redirect, at *place) {
	switch redirect.Op {
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll:
		at.view.mute = true
		if redirect.N == nil || redirect.N.Value == "1" {
			at.outputFile, at.appends = r.word(redirect.Word), redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll
			at.writes = !strings.HasPrefix(at.outputFile, "/dev/")
		}
	case syntax.Hdoc, syntax.DashHdoc:
		at.input = r.hereDocument(redirect)
	default:
	}
}

func (r *reader) binary(cmd *syntax.BinaryCmd, at place) {
	left, right := at, at
	switch cmd.Op {
	case syntax.AndStmt:
		left.witness.passed = cmp.Or(r.marker(cmd.Y), at.witness.passed)
		left.witness.shared = true
	case syntax.OrStmt:
		if !r.exitsBadly(cmd.Y) {
			left = at.hidden()
			left.tolerated, left.witness.failed = true, r.marker(cmd.Y)
		}
		right.vouched, right.view.mute, right.witness = false, true, witness{}
	default:
		if !r.pipefail {
			left = at.hidden()
		}
		if at.witness.first {
			left.witness, right.witness = at.witness, witness{}
		}
		left.view = left.view.through(r.lastWords(cmd.Y))
		right.piped = true
	}
	r.stmt(cmd.X, left)
	r.stmt(cmd.Y, right)
}

func (r *reader) exitsBadly(stmt *syntax.Stmt) bool {
	words := r.lastWords(stmt)
	return len(words) > 0 && set("exit false").has(words[0]) && words[len(words)-1] != "0"
}

// lastWords returns the words of a simple command, or of a block's last one.
func (r *reader) lastWords(stmt *syntax.Stmt) []string {
	if stmt == nil {
		return nil
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return r.words(cmd.Args)
	case *syntax.Block:
		if n := len(cmd.Stmts); n > 0 {
			return r.lastWords(cmd.Stmts[n-1])
		}
	}
	return nil
}

func (r *reader) call(call *syntax.CallExpr, at place) {
	text := r.source(call)
	if containsAny(text, "$(", "`", "<(") {
		if len(call.Args) == 0 {
			r.substitutions(call, at) // an assignment exits as its substitution does
		} else {
			r.substitutions(call, at.hidden())
		}
	}
	var assigns []string
	for _, assign := range call.Assigns {
		if assign.Name != nil {
			assigns = append(assigns, assign.Name.Value+"="+r.word(assign.Value))
		}
	}
	r.add(append(assigns, r.words(call.Args)...), text, at)
}

// substitutions reads the commands in the $(...) and <(...) under node.
func (r *reader) substitutions(node syntax.Node, at place) {
	at.nested, at.piped, at.writes, at.view.mute = true, false, false, true
	syntax.Walk(node, func(node syntax.Node) bool {
		var stmts []*syntax.Stmt
		switch node := node.(type) {
		case *syntax.CmdSubst:
			stmts = node.Stmts
		case *syntax.ProcSubst:
			stmts = node.Stmts
		default:
			return true
		}
		sub := *r
		sub.list(stmts, at)
		return false
	})
}
