package cli

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/ops"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/testing/golden"
)

const referenceHead = `# Reference

Every command and MCP tool. This page is generated from their declarations:
` + "`UPDATE_GOLDEN=1 go test -tags fts5 ./internal/front/cli`" + ` rewrites it.

- Every command takes ` + "`--json`" + `, and then prints one object. Results go to standard output, notes to standard error.
- The exit code is 0 on success, also with no results; 1 on failure, such as an unknown id; and 2 on bad usage.
- Text that starts with two dashes goes after ` + "`--`" + `.
- A tool replies with about 2,000 tokens of text, and says how to get the rest. Every tool takes ` + "`max_tokens`" + `, up to 20,000.
- ` + "`serve --toolsets`" + ` picks the tools to offer: ` + "`all`, `lean`, `core`" + `, or the toolsets named below. ` + "`setup`" + ` registers ` + "`lean`" + `,
  which lists the everyday tools, and runs the others through ` + "`run_read_tool` and `run_write_tool`" + `.
- An argument has one name in every command, and in the lean tool list: ` + "`limit`, `source`, `project`" + `. A tool's own name for it,
  such as ` + "`max_results`" + `, is accepted everywhere too.
`

func TestReference(t *testing.T) {
	page := bytes.NewBufferString(referenceHead)
	for _, area := range areas() {
		fmt.Fprintf(page, "\n## %s\n", area.Title)
		for _, o := range area.Ops {
			describeOp(page, area, o)
		}
		for _, prompt := range area.Prompts {
			fmt.Fprintf(page, "\n### Prompt `%s`\n\n%s\n", prompt.Name, prompt.Summary)
			for _, arg := range prompt.Args {
				fmt.Fprintf(page, "\n- `%s`: %s\n", arg.Name, usage(op.Param{Help: arg.Help, Default: arg.Default}))
			}
		}
	}
	golden.Check(t, "../../../docs/reference.md", page.Bytes())
}

func describeOp(page *bytes.Buffer, area op.Area, o op.Op) {
	names := slices.DeleteFunc([]string{code(o.Command), code(o.Tool)}, func(name string) bool { return name == "" })
	fmt.Fprintf(page, "\n### %s\n\n%s\n", strings.Join(names, " · "), strings.TrimSpace(o.Summary+" "+o.Details))
	if o.Example != "" {
		fmt.Fprintf(page, "\n```sh\n%s\n```\n", strings.TrimSpace(o.Example))
	}
	if rows := argumentRows(o); len(rows) > 0 {
		fmt.Fprintf(page, "\n| Command | Tool | Type | Default | Meaning |\n|---|---|---|---|---|\n%s", strings.Join(rows, ""))
	}
	if o.On(app.MCP) {
		toolsets := code(area.Name)
		if o.Core {
			toolsets += " and `core`"
		}
		if slices.ContainsFunc(ops.Offered([]string{"lean"}).Tools, func(lean op.Op) bool { return lean.Tool == o.Tool }) {
			toolsets = "`lean`, " + toolsets
		}
		effect := map[op.Effect]string{
			op.ReadOnly: "only reads",
			op.Rebuilds: "changes only the index",
			op.Saves:    "writes only to our own home",
			op.Writes:   "can write outside our home",
		}[o.Effect]
		fmt.Fprintf(page, "\nThe tool is in %s, and %s.\n", toolsets, effect)
	}
}

// argumentRows puts a command's flag and the tool's argument side by side.
func argumentRows(o op.Op) []string {
	var flags, arguments []op.Param
	if o.On(app.CLI) {
		flags = o.Params(app.CLI)
	}
	if o.On(app.MCP) {
		arguments = o.Params(app.MCP)
	}
	var rows []string
	for _, flag := range flags {
		var argument op.Param
		if i := slices.IndexFunc(arguments, flag.Same); i >= 0 {
			argument = arguments[i]
			arguments = slices.Delete(arguments, i, i+1)
		}
		rows = append(rows, argumentRow(flag, argument))
	}
	for _, argument := range arguments {
		rows = append(rows, argumentRow(op.Param{}, argument))
	}
	return rows
}

func argumentRow(flag, argument op.Param) string {
	p, label := argument, ""
	if flag.Name != "" {
		p, label = flag, code(flag.Label())
	}
	if flag.Short != "" {
		label = code("-"+flag.Short) + ", " + label
	}
	standing := func(p op.Param) string {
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
	meaning := usage(op.Param{Help: p.Help, Enum: p.Enum, Stdin: p.Stdin})
	return fmt.Sprintf("| %s | %s | %s | %s | %s |\n", label, code(argument.Name), p.Type, defaults, strings.ReplaceAll(meaning, "|", `\|`))
}

func code(s string) string {
	if s == "" {
		return ""
	}
	return "`" + s + "`"
}
