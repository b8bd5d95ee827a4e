package failure

import (
	"slices"
	"strings"
)

// Misused reports whether an error is about the command line and not the code.
func Misused(cause string) bool {
	cause = strings.ToLower(cause)
	return slices.ContainsFunc([]string{
		"command not found", "unknown flag", "unknown option", "unknown command", "unrecognized", "not defined: -",
		"missing script", "no rule to make target", "no tasks defined", "[setup failed]",
	}, func(mark string) bool { return strings.Contains(cause, mark) })
}
