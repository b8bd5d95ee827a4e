package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/ops/op"
)

// A flagValue keeps what was typed. The operation parses it, as it does for
// every surface.
type flagValue struct {
	param  op.Param
	values []string
}

func (f *flagValue) Set(value string) error {
	if f.param.Type != op.List && f.param.Complete != "source" {
		f.values = nil // the last one stands
	}
	f.values = append(f.values, value)
	return nil
}

func (f *flagValue) String() string { return strings.Join(f.values, ",") }

// Type is the placeholder in --help. Completion offers a flag again if its type
// is "stringArray".
func (f *flagValue) Type() string {
	switch f.param.Type {
	case op.Boolean:
		return "bool"
	case op.Integer, op.Number:
		return "N"
	case op.List:
		return "stringArray"
	default:
		return "string"
	}
}

func addFlag(env config.Env, cmd *cobra.Command, p op.Param) *flagValue {
	value := &flagValue{param: p}
	if p.Name == "limit" && p.Short == "l" { // the -n of every other command
		cmd.Flags().VarPF(value, "n", "n", "").Hidden = true
	}
	// pflag would take a word in backquotes for the placeholder.
	flag := cmd.Flags().VarPF(value, p.Name, p.Short, strings.ReplaceAll(usage(p), "`", "'"))
	if p.Type == op.Boolean {
		flag.NoOptDefVal = "true"
	}
	_ = cmd.RegisterFlagCompletionFunc(p.Name, completer(env, p)) // it fails for an unknown flag
	return value
}

// usage describes an argument in --help.
func usage(p op.Param) string {
	text := p.Help
	const many, shown = 10, 6 // completion and a refusal name them all
	switch {
	case len(p.Enum) > many:
		text += fmt.Sprintf(": %s and %d more", strings.Join(p.Enum[:shown], ", "), len(p.Enum)-shown)
	case p.Enum != nil:
		text += ": " + strings.Join(p.Enum, ", ")
	}
	var remarks []string
	if p.Required && p.Positional == "" {
		remarks = append(remarks, "required")
	}
	if p.Type == op.List && p.Positional == "" {
		remarks = append(remarks, "repeats")
	}
	if p.Stdin != "" {
		remarks = append(remarks, "- reads standard input")
	}
	if p.Default != "" {
		remarks = append(remarks, "default "+p.Default)
	}
	if remarks != nil {
		text += " (" + strings.Join(remarks, "; ") + ")"
	}
	return text
}

// placeholder shows a positional argument in a usage line.
func placeholder(p op.Param) string {
	name := p.Positional
	if p.Variadic {
		name += "..."
	}
	if !p.Required {
		return "[" + name + "]"
	}
	return name
}

// takesText annotates a command whose last argument is free text.
const takesText = "takes-text"

// protectText lets free text hold words that start with a dash, as in
// `search rm -rf`, by moving all of it behind "--". A word that could be a
// misspelt long flag is left to be refused.
func protectText(root *cobra.Command, args []string) []string {
	cmd, rest, err := root.Find(args)
	if err != nil || cmd.Annotations[takesText] == "" {
		return args
	}
	cmd.InitDefaultHelpFlag()
	flags := strings.Fields(cmd.CommandPath())[1:]
	var words []string
	for i := 0; i < len(rest); i++ {
		if rest[i] == "--" {
			words = append(words, rest[i+1:]...)
			break
		}
		isFlag, needsValue := classify(cmd.Flags(), rest[i])
		switch {
		case !isFlag:
			words = append(words, rest[i])
		case !needsValue:
			flags = append(flags, rest[i])
		case i+1 == len(rest):
			return append(flags, rest[i]) // refused for its missing value
		default:
			flags = append(flags, rest[i], rest[i+1])
			i++
		}
	}
	return slices.Concat(flags, []string{"--"}, words)
}

// classify says whether arg is a flag, and whether the next one is its value.
func classify(flags *pflag.FlagSet, arg string) (isFlag, needsValue bool) {
	if long, ok := strings.CutPrefix(arg, "--"); ok {
		name, _, hasValue := strings.Cut(long, "=")
		flag := flags.Lookup(name)
		if flag == nil {
			return !strings.ContainsAny(arg, " \n") && name != "" && name[0] != '-', false
		}
		return true, !hasValue && flag.NoOptDefVal == ""
	}
	if len(arg) < 2 || arg[0] != '-' {
		return false, false
	}
	flag := flags.ShorthandLookup(arg[1:2])
	if flag == nil {
		return false, false
	}
	if attached := arg[2:]; attached != "" { // -n5 is a flag, -name is text
		return attached[0] == '=' || strings.Trim(attached, "0123456789") == "", false
	}
	return true, flag.NoOptDefVal == ""
}
