package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agent-history/agent-history/model"
)

// A witness is what a script echoes to tell how a command ended:
//
//	make && echo BUILT
//	make || echo BROKEN
//	make; echo "exit $?"
type witness struct {
	passed, failed string
	code           string // with "$?" where the exit code stands
	// shared says that a later command may have caused a code other than 0.
	shared bool
	// first says that the code is that of the first command of a pipeline.
	first bool
}

// echoed returns the line that stmt prints, if it is an echo.
func (r *reader) echoed(stmt *syntax.Stmt) string {
	for stmt != nil {
		chain, ok := stmt.Cmd.(*syntax.BinaryCmd)
		if !ok || chain.Op != syntax.AndStmt {
			break
		}
		stmt = chain.X
	}
	if stmt == nil || len(stmt.Redirs) > 0 {
		return ""
	}
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 1 && call.Args[0].Lit() == "echo" {
		return strings.TrimSpace(strings.Join(r.words(call.Args[1:]), " "))
	}
	return ""
}

// marker returns the fixed text that stmt echoes, if nothing else in the script does.
func (r *reader) marker(stmt *syntax.Stmt) string {
	if text := r.echoed(stmt); text != "" && !strings.Contains(text, "$") && strings.Count(r.src, text) == 1 {
		return text
	}
	return ""
}

// codeWitness returns the witness for a command that is followed by an echo of text.
func codeWitness(text string) witness {
	if strings.Count(text, "$") != 1 {
		return witness{}
	}
	code := strings.NewReplacer("${PIPESTATUS[0]}", "$?", "${pipestatus[1]}", "$?", "$LASTEXITCODE", "$?").Replace(text)
	if !strings.Contains(code, "$?") {
		return witness{}
	}
	return witness{code: code, first: code != text}
}

// echoedCodes returns the exit code that the script printed for each command, or
// exitUnknown. It pairs them from the end, since tail may have cut the start.
func (s *Script) echoedCodes(output string) []int {
	codes := slices.Repeat([]int{exitUnknown}, len(s.commands))
	rest, code := output, exitUnknown
	for i := range slices.Backward(s.commands) {
		w := &s.commands[i].witness
		if w.code == "" {
			continue
		}
		sameEcho := w.shared && i+1 < len(s.commands) && s.commands[i+1].witness.code == w.code
		if !sameEcho {
			code, rest = cutLastCode(rest, w.code)
		}
		if code == 0 || !w.shared {
			codes[i] = code
		}
	}
	return codes
}

// cutLastCode finds the last line that fits template, and returns the output before it.
func cutLastCode(output, template string) (code int, before string) {
	prefix, suffix, _ := strings.Cut(template, "$?")
	for rest := output; rest != "" && len(output)-len(rest) < window; {
		start := strings.LastIndexByte(rest, '\n') + 1
		if number, ok := strings.CutPrefix(strings.TrimSpace(rest[start:]), prefix); ok {
			if number = strings.TrimSuffix(number, suffix); isNumber(number) && len(number) <= len("255") {
				code, _ = strconv.Atoi(number) // it is a short number
				return code, rest[:start]
			}
		}
		rest = rest[:max(start-1, 0)]
	}
	return exitUnknown, output
}

// testimony returns what the script's echoes say of command i, or Unknown.
func (r *run) testimony(i int) model.Outcome {
	c := &r.commands[i]
	w := &c.witness
	switch code := r.echoedCodes()[i]; {
	case code == 0, code == 1 && c.probes():
		return model.Passed
	case code != exitUnknown:
		return model.Failed
	case w.failed != "" && c.Check != "" && hasLine(r.output, w.failed):
		return model.Failed
	case w.passed != "" && hasLine(r.output, w.passed):
		return model.Passed
	}
	return model.Unknown
}
