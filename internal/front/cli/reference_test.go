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

// referenceHead has ^ for each backquote.
const referenceHead = `# Reference

Every command and MCP tool, with its arguments. ^agent-history COMMAND --help^ adds details and examples.
This page is [generated](development.md) from their declarations.

- Every command takes ^--json^, and then prints one object. Results go to standard output, notes to standard error.
- The exit code is 0 on success, also with no results; 1 on failure, such as an unknown id; and 2 on bad usage.
- Text that starts with two dashes goes after ^--^.
- A tool replies with about 2,000 tokens of text, and says how to get the rest. Every tool takes ^max_tokens^, up to 20,000.
- ^serve --toolsets^ picks the tools to offer: ^all^, [^lean^](setup.md#choose-the-tools), ^core^, or the toolsets named below.
- ^limit^, ^source^ and ^project^ are accepted everywhere, and so is a tool's own name for them, such as ^max_results^.
- Brackets hold an argument's type, unless it is a string, and its default.
`

func TestReference(t *testing.T) {
	page := bytes.NewBufferString(strings.ReplaceAll(referenceHead, "^", "`"))
	common := commonRows()
	fmt.Fprintf(page, "\n## Common arguments\n\nWhere a command only names one of these, it has this meaning.\n%s", tableHead)
	for _, name := range slices.Sorted(maps.Keys(common)) {
		page.WriteString(common[name])
	}
	for _, area := range areas() {
		fmt.Fprintf(page, "\n## %s\n", area.Title)
		if slices.ContainsFunc(area.Ops, func(o op.Op) bool { return o.On(app.MCP) }) {
			fmt.Fprintf(page, "\nThese tools are the toolset %s.\n", code(area.Name))
		}
		described := map[string]string{} // commands, by summary
		for _, o := range area.Ops {
			if same, ok := described[o.Summary]; ok {
				fmt.Fprintf(page, "\n### %s\n\nThe same as %s.\n", code(o.Command), code(same))
				continue
			}
			described[o.Summary] = o.Command
			describeOp(page, o, common)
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

func describeOp(page *bytes.Buffer, o op.Op, common map[string]string) {
	names := slices.DeleteFunc([]string{code(o.Command), code(o.Tool)}, func(name string) bool { return name == "" })
	fmt.Fprintf(page, "\n### %s\n\n%s%s\n", strings.Join(names, " · "), o.Summary, aboutTool(o))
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
}

// aboutTool says what a tool may change, and which of the short lists have it.
func aboutTool(o op.Op) string {
	if !o.On(app.MCP) {
		return ""
	}
	text := " The tool " + map[op.Effect]string{
		op.ReadOnly: "only reads",
		op.Rebuilds: "changes only the index",
		op.Saves:    "writes only to our own home",
		op.Writes:   "can write outside our home",
	}[o.Effect]
	var lists []string
	for _, name := range []string{"lean", "core"} {
		if slices.ContainsFunc(ops.Offered([]string{name}).Tools, func(listed op.Op) bool { return listed.Tool == o.Tool }) {
			lists = append(lists, code(name))
		}
	}
	if lists != nil {
		text += ", and is in " + strings.Join(lists, " and ")
	}
	return text + "."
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
