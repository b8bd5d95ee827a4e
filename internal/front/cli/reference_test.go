package cli

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/ops"
	"github.com/agent-history/agent-history/internal/testing/golden"
)

const referenceHead = `# Reference

Every command and MCP tool. This page is generated from their declarations:
` + "`UPDATE_GOLDEN=1 go test -tags fts5 ./internal/front/cli`" + ` rewrites it.

- Every command takes ` + "`--json`" + `, and then prints one object. Results go to standard output, notes to standard error.
- The exit code is 0 on success, also with no results; 1 on failure, such as an unknown id; and 2 on bad usage.
- Text that starts with two dashes goes after ` + "`--`" + `.
- A tool replies with about 2,000 tokens of text, and says how to get the rest. Every tool takes ` + "`max_tokens`" + `, up to 20,000.
- ` + "`serve --toolsets`" + ` picks the tools to offer: ` + "`all`, `core`" + `, or the toolsets named below.
`

func TestReference(t *testing.T) {
	page := bytes.NewBufferString(referenceHead)
	for _, area := range areas() {
		fmt.Fprintf(page, "\n## %s\n", area.Title)
		for _, op := range area.Ops {
			describeOp(page, area, op)
		}
		for _, prompt := range area.Prompts {
			fmt.Fprintf(page, "\n### Prompt `%s`\n\n%s\n", prompt.Name, prompt.Summary)
			for _, arg := range prompt.Args {
				fmt.Fprintf(page, "\n- `%s`: %s\n", arg.Name, usage(ops.Param{Help: arg.Help, Default: arg.Default}))
			}
		}
	}
	golden.Check(t, "../../../docs/reference.md", page.Bytes())
}

func describeOp(page *bytes.Buffer, area ops.Area, op ops.Op) {
	names := slices.DeleteFunc([]string{code(op.Command), code(op.Tool)}, func(name string) bool { return name == "" })
	fmt.Fprintf(page, "\n### %s\n\n%s\n", strings.Join(names, " · "), strings.TrimSpace(op.Summary+" "+op.Details))
	if op.Example != "" {
		fmt.Fprintf(page, "\n```sh\n%s\n```\n", strings.TrimSpace(op.Example))
	}
	if rows := argumentRows(op); len(rows) > 0 {
		fmt.Fprintf(page, "\n| Command | Tool | Type | Default | Meaning |\n|---|---|---|---|---|\n%s", strings.Join(rows, ""))
	}
	if op.On(ops.MCP) {
		toolsets := code(area.Name)
		if op.Core {
			toolsets += " and `core`"
		}
		effect := map[ops.Effect]string{
			ops.ReadOnly: "only reads",
			ops.Rebuilds: "changes only the index",
			ops.Saves:    "writes only to our own home",
			ops.Writes:   "can write outside our home",
		}[op.Effect]
		fmt.Fprintf(page, "\nThe tool is in %s, and %s.\n", toolsets, effect)
	}
}

// argumentRows puts a command's flag and the tool's argument side by side.
func argumentRows(op ops.Op) []string {
	var flags, arguments []ops.Param
	if op.On(ops.CLI) {
		flags = op.Params(ops.CLI)
	}
	if op.On(ops.MCP) {
		arguments = op.Params(ops.MCP)
	}
	var rows []string
	for _, flag := range flags {
		var argument ops.Param
		if i := slices.IndexFunc(arguments, flag.Same); i >= 0 {
			argument = arguments[i]
			arguments = slices.Delete(arguments, i, i+1)
		}
		rows = append(rows, argumentRow(flag, argument))
	}
	for _, argument := range arguments {
		rows = append(rows, argumentRow(ops.Param{}, argument))
	}
	return rows
}

func argumentRow(flag, argument ops.Param) string {
	p, label := argument, ""
	if flag.Name != "" {
		p, label = flag, code(flag.Label())
	}
	if flag.Short != "" {
		label = code("-"+flag.Short) + ", " + label
	}
	standing := func(p ops.Param) string {
		if p.Required {
			return "required"
		}
		return code(p.Default)
	}
	defaults := standing(p)
	if argument.Name != "" && standing(argument) != defaults {
		other := standing(argument)
		if other == "" {
			other = "none"
		}
		defaults = strings.TrimPrefix(defaults+"; tool: "+other, "; ")
	}
	meaning := usage(ops.Param{Help: p.Help, Enum: p.Enum, Stdin: p.Stdin})
	return fmt.Sprintf("| %s | %s | %s | %s | %s |\n", label, code(argument.Name), p.Type, defaults, strings.ReplaceAll(meaning, "|", `\|`))
}

func code(s string) string {
	if s == "" {
		return ""
	}
	return "`" + s + "`"
}
