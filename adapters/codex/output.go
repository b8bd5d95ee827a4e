package codex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

// A result is a tool's output, taken out of its wrapping.
type result struct {
	adapters.Reply
	process string // the id of a command that is still running
	script  string // for a script: what follows "Script "
	took    time.Duration
}

// aboutCommand reports whether res tells of a command, and not of a failure to reach it.
func (res *result) aboutCommand() bool {
	return res.Running || res.ExitCode != nil || res.Outcome == model.Unknown
}

// unwrap reads the output of a call. Commands and scripts wrap theirs in lines
// that end with "Output:", or in JSON.
func unwrap(text string) result {
	if res, ok := unwrapJSON(text); ok {
		return res
	}
	var res result
	for rest := text; rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if line == "Output:" && len(line)+len(rest)+1 < len(text) {
			res.Output = rest
			return res
		}
		if !res.readHeading(line) {
			break
		}
	}
	return result{Reply: adapters.Reply{Output: text, Outcome: refusal(text)}}
}

// readHeading takes in a line of the wrapping, and reports whether it is one.
func (res *result) readHeading(line string) bool {
	for _, prefix := range [...]string{"Exit code: ", "Process exited with code "} {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			code, err := strconv.Atoi(rest)
			res.exited(code)
			return err == nil
		}
	}
	if id, ok := strings.CutPrefix(line, "Process running with session ID "); ok {
		res.process, res.Running = id, true
		return true
	}
	if status, ok := strings.CutPrefix(line, "Script "); ok {
		res.script = status
		return true
	}
	if rest, ok := strings.CutPrefix(line, "Wall time"); ok {
		res.took, _ = time.ParseDuration(strings.Trim(strings.TrimSuffix(strings.TrimSpace(rest), "seconds"), ": ") + "s")
		return true
	}
	return hasAnyPrefix(line, "Chunk ID:", "Original token count:", "Total output lines:", "Command:", "Warning: truncated")
}

func (res *result) exited(code int) {
	res.ExitCode, res.Outcome = &code, model.Passed
	if code != 0 {
		res.Outcome = model.Failed
	}
}

// unwrapJSON reads a command's result as an object. A script may have printed
// the output apart from the rest.
func unwrapJSON(text string) (res result, ok bool) {
	if strings.HasPrefix(text, "Warning: truncated") {
		_, text, _ = strings.Cut(text, "\n\n")
	}
	if !strings.HasPrefix(text, "{") {
		return res, false
	}
	m := parse(text)
	code, exited := exitCode(cmp.Or(m.Get("exit_code"), m.Get("metadata").Get("exit_code")))
	switch {
	case !m.Get("output").IsString() && !m.Get("chunk_id").Exists():
		return res, false
	case exited:
		res.exited(code)
	case m.Get("session_id").Exists():
		res.process, res.Running = m.Get("session_id").Text(), true
	default:
		return res, false
	}
	res.Output = m.Get("output").Str()
	return res, true
}

// readStatus takes in a part in which a script has printed one field of a
// result, such as "SESSION_ID=7" or "exit: 1", and reports whether it is one.
func (res *result) readStatus(part string) bool {
	const longest = 40
	part = strings.TrimSpace(part)
	i := strings.LastIndexAny(part, "=: ")
	if i < 0 || len(part) > longest {
		return false
	}
	field, value := strings.Trim(strings.ToLower(part[:i]), "=: "), part[i+1:]
	number, err := strconv.Atoi(value)
	isProcess := slices.Contains([]string{"session", "session_id", "session id"}, field)
	switch {
	case !isProcess && !slices.Contains([]string{"exit", "exit_code", "exit code"}, field):
		return false
	case err != nil:
		return value == "undefined" || value == "null"
	case isProcess:
		res.process, res.Running = value, true
	default:
		res.exited(number)
	}
	return true
}

// unwrapAll reads the parts that a script printed, and joins those that are
// pieces of one result: an output, and its status before or after it.
func unwrapAll(parts []string) []result {
	var all []result
	wantsOutput := false
	for _, part := range parts {
		last, res := len(all)-1, result{}
		switch {
		case last >= 0 && all[last].readStatus(part):
		case last < 0 && res.readStatus(part):
			all = append(all, res)
		default:
			if res = unwrap(part); wantsOutput && !res.aboutCommand() {
				all[last].Output = part
			} else {
				all = append(all, res)
			}
			wantsOutput = res.aboutCommand() && res.Output == ""
		}
	}
	return all
}

// refusal recognises what Codex answers in place of a tool that did not run.
func refusal(text string) model.Outcome {
	const maxFirstLine = 512 // these messages are short; what tools print is not
	line, _, _ := strings.Cut(text[:min(len(text), maxFirstLine)], "\n")
	switch {
	case strings.Contains(line, "rejected by user"), strings.Contains(line, "blocked by PreToolUse hook"),
		hasAnyPrefix(line, "user rejected", "user cancelled MCP", "patch rejected", "This action was rejected"):
		return model.Rejected
	case line == "aborted", strings.HasPrefix(line, "aborted by user"), strings.HasSuffix(text, "\naborted by user"):
		return model.Cancelled
	case hasAnyPrefix(line, "apply_patch verification failed", "failed to parse function arguments", "failed in sandbox",
		"execution error", "exec_command failed", "write_stdin failed", "unsupported call", "unsupported custom tool call",
		"tool call error", "tool call failed", "err: "):
		return model.Failed
	}
	return model.NoResult
}

// contentText returns the text of an MCP result, which is a list of parts.
func contentText(text string) string {
	if strings.HasPrefix(text, "[") {
		if parts := texts(parse(text)); len(parts) > 0 {
			return strings.Join(parts, "\n")
		}
	}
	return text
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}
