package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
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
- Brackets hold an argument's type, unless it is a string, and its default.
- Text that starts with two dashes goes after ` + "`--`" + `.
- A tool replies with about 2,000 tokens of text, and says how to get the rest. Every tool takes ` + "`max_tokens`" + `, up to 20,000.
- ` + "`serve --toolsets`" + ` picks the tools to offer: ` + "`all`, `lean`, `core`" + `, or the toolsets named below. ` + "`setup`" + ` registers ` + "`lean`" + `,
  which lists the everyday tools, and runs the others through ` + "`run_read_tool` and `run_write_tool`" + `.
- An argument has one name in every command, and in the lean tool list: ` + "`limit`, `source`, `project`" + `. A tool's own name for it,
  such as ` + "`max_results`" + `, is accepted everywhere too.
`

func TestReference(t *testing.T) {
	page := bytes.NewBufferString(referenceHead)
	common := commonRows()
	fmt.Fprintf(page, "\n## Common arguments\n\nWhere a command only names one of these, it has this meaning.\n%s", tableHead)
	for _, name := range slices.Sorted(maps.Keys(common)) {
		page.WriteString(common[name])
	}
	for _, area := range areas() {
		fmt.Fprintf(page, "\n## %s\n", area.Title)
		for _, o := range area.Ops {
			describeOp(page, area, o, common)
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

const tableHead = "\n| Command | Tool | Meaning |\n|---|---|---|\n"

// A row is an argument's line in a table. Its name lists how each front end spells it.
type row struct{ name, text string }

// commonRows returns, by name, the rows that several operations share.
func commonRows() map[string]string {
	const several = 3
	counts, common := map[string]int{}, map[string]string{}
	for _, area := range areas() {
		for _, o := range area.Ops {
			for _, r := range argumentRows(o) {
				counts[r.text]++
				if counts[r.text] >= several && counts[r.text] > counts[common[r.name]] {
					common[r.name] = r.text
				}
			}
		}
	}
	return common
}

func describeOp(page *bytes.Buffer, area op.Area, o op.Op, common map[string]string) {
	names := slices.DeleteFunc([]string{code(o.Command), code(o.Tool)}, func(name string) bool { return name == "" })
	fmt.Fprintf(page, "\n### %s\n\n%s\n", strings.Join(names, " · "), strings.TrimSpace(o.Summary+" "+o.Details))
	if o.Example != "" {
		fmt.Fprintf(page, "\n```sh\n%s\n```\n", strings.TrimSpace(o.Example))
	}
	var own, shared []string
	for _, r := range argumentRows(o) {
		if common[r.name] == r.text {
			shared = append(shared, r.name)
		} else {
			own = append(own, r.text)
		}
	}
	if len(own) > 0 {
		page.WriteString(tableHead + strings.Join(own, ""))
	}
	if len(shared) > 0 {
		fmt.Fprintf(page, "\nCommon arguments: %s.\n", strings.Join(shared, ", "))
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
func argumentRows(o op.Op) []row {
	var flags, arguments []op.Param
	if o.On(app.CLI) {
		flags = o.Params(app.CLI)
	}
	if o.On(app.MCP) {
		arguments = o.Params(app.MCP)
	}
	var rows []row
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

func argumentRow(flag, argument op.Param) row {
	p, flagName := argument, ""
	if flag.Name != "" {
		p, flagName = flag, flag.Label()
	}
	label := code(flagName)
	if flag.Short != "" {
		label = code("-"+flag.Short) + ", " + label
	}
	facts := []string{standing(p)}
	if p.Type != "string" {
		facts = []string{string(p.Type), standing(p)}
	}
	if argument.Name != "" && standing(argument) != standing(p) {
		facts = append(facts, "tool: "+cmp.Or(standing(argument), "optional"))
	}
	meaning := usage(op.Param{Help: p.Help, Enum: p.Enum, Stdin: p.Stdin})
	if facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }); len(facts) > 0 {
		meaning += " [" + strings.Join(facts, ", ") + "]"
	}
	return row{
		name: strings.Trim(code(flagName)+"/"+code(argument.Name), "/"),
		text: fmt.Sprintf("| %s | %s | %s |\n", label, code(argument.Name), strings.ReplaceAll(meaning, "|", `\|`)),
	}
}

func standing(p op.Param) string {
	if p.Required {
		return "required"
	}
	return code(p.Default)
}

func code(s string) string {
	if s == "" {
		return ""
	}
	return "`" + s + "`"
}
