package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/model"
)

// checkVerbs are the subcommands that verify, in whatever tool has them.
var checkVerbs = [...]struct {
	check model.Check
	verbs set
}{
	{model.Test, "test tests spec"},
	{model.Lint, "lint vet check typecheck analyze analyse validate"},
	{model.Build, "build compile"},
}

func checkOfVerb(verb string) model.Check {
	for _, kind := range checkVerbs {
		if kind.verbs.has(verb) {
			return kind.check
		}
	}
	return ""
}

// findRunner returns the table's entry for c, or nil.
func (c *Command) findRunner() *runner {
	if c.task && packageManagers.has(c.tool) {
		if r := runnerOf(c.verb, ""); r != nil && r.check != "" { // "pnpm vitest"
			return r
		}
	}
	if c.task && strings.Contains(c.Signature, " run ") {
		return runnerOf(c.tool, "")
	}
	verb := c.verb
	switch {
	case c.tool == "cmake" && slices.Contains(c.args, "--build"):
		verb = "build"
	case c.tool == "xcodebuild" && slices.Contains(c.args, "test"):
		verb = "test"
	case strings.HasSuffix(c.Signature, " build"): // "docker compose build"
		verb = "build"
	}
	return runnerOf(c.tool, verb)
}

func (c *Command) check() model.Check {
	const dryFlags set = "--check --check-only --dry-run --verify-no-changes --list-different --check-formatted --set-exit-if-changed --test -check -l"
	switch {
	case set("--help --version --list -list --collect-only --listTests --init").hasAny(c.args), c.verb == "version":
		return ""
	case c.asksCI():
		return model.CI
	case c.runner.is(formats), !c.task && set("fmt format").has(c.verb):
		if dryFlags.hasAny(c.args) && !set("-w --write").hasAny(c.args) {
			return model.Lint
		}
		return ""
	case c.Signature == "go test" && slices.Contains(c.args, "-c"):
		return model.Build
	case c.runner != nil && c.runner.check != "":
		return c.runner.check
	case c.task:
		return c.checkOfTask()
	case c.checksSyntax():
		return model.Lint
	case c.verb != "" && !set("git gh glab aws gcloud az brew").has(c.tool):
		return checkOfVerb(c.verb)
	}
	return c.checkOfProgram()
}

// checksSyntax matches "bash -n a.sh" and its like in other interpreters.
func (c *Command) checksSyntax() bool {
	const switches set = "sh:-n bash:-n zsh:-n ruby:-c perl:-c php:-l node:--check node:-c luac:-p"
	return len(c.Words) > 2 && switches.has(program(c.Words[0])+":"+c.Words[1])
}

// checkOfProgram guesses from the name of a program that is not in the table.
func (c *Command) checkOfProgram() model.Check {
	name := strings.TrimSuffix(path.Base(c.tool), path.Ext(c.tool))
	builtTests := strings.HasPrefix(c.tool, "./") && operand(c.args, "") == len(c.args) && checkOfName(name) == model.Test
	switch {
	case c.isScript():
		return checkOfName(name)
	case builtTests:
		return model.Test
	case name == "lint" && len(c.Wrappers) == 0: // a word, and hardly a program
	case strings.HasSuffix(name, "lint") && !multiplexers.has(c.tool):
		return model.Lint
	case c.tool == "Rscript" || c.tool == "julia":
		if containsAny(c.Text, "::test", "Pkg.test(") {
			return model.Test
		}
	}
	return ""
}

// isScript tells "./run-tests.sh" from a built program such as "/tmp/test-app".
func (c *Command) isScript() bool {
	if ext := path.Ext(c.tool); ext != "" {
		return set(".sh .bash .py .js .mjs .cjs .ts .rb .ps1 .php .pl .lua .jl .R .exs .bat .cmd").has(ext)
	}
	return strings.Contains(c.tool, "/") && len(parts(path.Base(c.tool))) == 1
}

// isOwn reports whether c is a task or a script of the project, which may run any tools.
func (c *Command) isOwn() bool {
	if c.runner != nil && c.runner.check != "" {
		return false
	}
	return c.task || c.runner == nil
}

func (c *Command) checkOfTask() model.Check {
	if set("make gmake").has(c.tool) && (c.verb == "" || c.verb == "all") ||
		set("mvn mvnw").has(c.tool) && set("package install").has(c.verb) {
		return model.Build
	}
	var check model.Check
	for task := range strings.FieldsSeq(c.verb) {
		check = stronger(check, checkOfName(splitCamelCase(task)))
	}
	return check
}

// splitCamelCase separates the words of Gradle's "integrationTest".
func splitCamelCase(name string) string {
	var b strings.Builder
	for i := range len(name) {
		if i > 0 && isUpper(name[i]) && !isUpper(name[i-1]) {
			b.WriteByte('-')
		}
		b.WriteByte(name[i])
	}
	return b.String()
}

func stronger(a, b model.Check) model.Check {
	order := []model.Check{model.CI, model.Build, model.Lint, model.Test}
	if slices.Index(order, b) > slices.Index(order, a) {
		return b
	}
	return a
}

// checkOfName guesses from the name that a project gave to a task, a script or a hook.
func checkOfName(name string) model.Check {
	words := parts(name)
	switch {
	case set("watch setup install gen generate update create seed deploy harness helper server inspect fetch list show").hasAny(words):
		return ""
	case set("test tests runtests spec specs e2e").hasAny(words) && !set("lint build compile").has(words[0]):
		return model.Test
	case set("lint vet clippy typecheck types check checks verify validate ci").hasAny(words) && words[0] != "build":
		return model.Lint
	case set("build compile assemble").hasAny(words):
		return model.Build
	}
	for _, word := range words {
		if r := runnerOf(word, ""); r != nil && len(word) > 2 && !r.is(formats) {
			return r.check
		}
	}
	return ""
}
