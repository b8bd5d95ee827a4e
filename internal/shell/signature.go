package shell

import (
	"path"
	"slices"
	"strings"
)

const (
	// multiplexers do different things by subcommand.
	multiplexers set = "git gh glab go cargo rustup docker podman docker-compose kubectl helm terraform tofu pulumi " +
		"aws gcloud az brew apt apt-get dnf apk pip uv poetry pdm conda gem bundle composer dotnet swift zig deno " +
		"flutter dart bazel buf golangci-lint ruff biome next vite playwright cypress prisma systemctl jj hg svn " +
		"rails mix stack cabal pre-commit goreleaser wrangler vercel fly ng " +
		"meson dune rebar3 gleam forge lefthook prek hk srb ty pyrefly astro nuxt cross bazelisk buck2"
	// taskRunners take the names of the project's own tasks.
	taskRunners     set = "make gmake just task rake gradle gradlew mvn mvnw sbt nx turbo lerna lein mill ant mage poe"
	packageManagers set = "npm pnpm yarn bun mise"
	managerVerbs    set = "install i ci add remove rm uninstall update upgrade up init create publish pack link ls list " +
		"view info outdated audit why version config cache use trust tasks which env doctor"
	interpreters set = "python py node ruby perl php tsx ts-node Rscript lua julia elixir"
	// groups are the subcommands that have subcommands.
	groups set = "git:stash git:worktree git:remote git:submodule git:bisect go:mod go:work docker:compose " +
		"docker:image docker:container docker:volume docker:network docker:buildx uv:pip uv:tool kubectl:rollout cargo:nextest"
	folderFlags set = "-C --prefix --cwd --dir --directory"
	// leadingValues are the flags with a value that may come before a subcommand.
	leadingValues = folderFlags + " -c -f -F -R -p -n -w -pl --file --filter --repo --workspace --namespace --context " +
		"--profile --region --git-dir --work-tree --manifest-path"
)

// sign works out c's signature, and with it the tool and the verb.
func (c *Command) sign() {
	const longest = 100
	c.Signature = c.tool
	switch {
	case len(c.tool) > longest || strings.ContainsAny(c.tool, "\n\t(") || isFlag(c.tool):
		c.Signature = ""
	case shells.has(c.tool) || interpreters.has(c.tool):
		c.signScript()
	case packageManagers.has(c.tool):
		c.signManager()
	case taskRunners.has(c.tool):
		c.signTasks()
	case multiplexers.has(c.tool):
		c.signSubcommand()
	case c.writes && set("cat echo printf").has(c.tool):
		c.Signature += " >"
	case c.tool == "sed" && slices.ContainsFunc(c.args, func(a string) bool { return startsWithAny(a, "-i", "--in-place") }):
		c.Signature += " -i"
	case c.tool == "find" && slices.Contains(c.args, "-delete"):
		c.Signature += " -delete"
	case len(c.args) > 0 && checkOfVerb(c.args[0]) != "" && isName(c.tool) && c.opaque() && runnerOf(c.tool, "") == nil:
		c.takeVerb() // a tool that we don't know, used like those that we do
	}
}

// takeVerb moves the next subcommand from the arguments to the signature.
func (c *Command) takeVerb() bool {
	i := operand(c.args, leadingValues)
	if i == len(c.args) || !isName(c.args[i]) {
		return false
	}
	c.verb = c.args[i]
	c.Signature += " " + c.verb
	c.args = slices.Concat(c.args[:i], c.args[i+1:])
	return true
}

func (c *Command) signSubcommand() {
	c.dir = resolve(c.dir, flagValue(c.args[:operand(c.args, leadingValues)], folderFlags))
	if !c.takeVerb() {
		return
	}
	switch verb := c.verb; {
	case set("gh glab").has(c.tool) && verb == "api":
		c.signAPI()
	case set("gh glab aws gcloud az").has(c.tool), groups.has(c.tool + ":" + verb):
		c.takeVerb()
		c.verb = verb
	case set("deno:task composer:run composer:run-script").has(c.tool + ":" + verb):
		c.task = c.takeVerb()
	case c.tool == "git" && set("rebase merge cherry-pick").has(verb):
		if len(c.args) > 0 && set("--continue --abort").has(c.args[0]) {
			c.Signature += " " + c.args[0]
		}
	case c.tool == "git" && verb == "branch" && set("-d -D --delete").hasAny(c.args):
		c.Signature += " -d"
	}
}

func (c *Command) signManager() {
	c.dir = resolve(c.dir, flagValue(c.args, folderFlags))
	if !c.takeVerb() || managerVerbs.has(c.verb) {
		return
	}
	if c.verb == "workspace" && len(c.args) > 1 {
		c.Signature, c.verb, c.args = c.tool, c.args[1], append([]string{"--workspace", c.args[0]}, c.args[2:]...)
	}
	if set("run run-script r").has(c.verb) && !c.takeVerb() {
		return
	}
	if c.verb == "t" {
		c.verb = "test"
	}
	// "pnpm lint" is "pnpm run lint", and "npm run test" is "npm test".
	c.task, c.Signature = true, c.tool+" run "+c.verb
	if c.verb == "test" && c.tool != "mise" {
		c.Signature = c.tool + " test"
	}
}

func (c *Command) signTasks() {
	const mostTasks = 3
	c.dir, c.task = resolve(c.dir, flagValue(c.args, folderFlags)), true
	c.args = slices.DeleteFunc(slices.Clone(c.args), isNumber) // -j 8
	var tasks []string
	for len(tasks) < mostTasks && !c.selecting() && c.takeVerb() {
		if c.verb != "run" && c.verb != "clean" {
			tasks = append(tasks, c.verb)
			if set("just nx").has(c.tool) { // what follows are the task's arguments
				break
			}
		}
	}
	if len(tasks) > 0 {
		c.verb = strings.Join(tasks, " ")
	}
}

// selecting reports whether the next operand is the value of a flag that
// selects tests.
func (c *Command) selecting() bool {
	i := operand(c.args, leadingValues)
	return i > 0 && set("--tests -x --").has(c.args[i-1])
}

func (c *Command) signScript() {
	i := operand(c.args, "-W -X -r -o -I -ExecutionPolicy --require --import --loader")
	flags := c.args[:i]
	switch {
	case c.tool == "node" && slices.Contains(flags, "--test"):
		c.Signature, c.verb = "node --test", "test"
	case i == len(c.args) || c.args[i] == "-" || set("-c -e -p -pe -ne -n --eval").hasAny(flags):
	case slices.Contains(flags, "-m") && isName(c.args[i]):
		c.Signature += " -m " + c.args[i]
		c.tool, c.args = c.args[i], c.args[i+1:]
		if multiplexers.has(c.tool) {
			c.takeVerb()
		}
	case !strings.ContainsAny(c.args[i], " \n\t(") && c.args[i] != "":
		script := resolve("", c.args[i])
		if isAbs(script) {
			script = path.Base(script)
		}
		if c.Signature += " " + script; shells.has(c.tool) {
			c.Signature = program("./" + script)
		}
		c.tool, c.args = "./"+script, c.args[i+1:]
		if name := path.Base(script); strings.Contains(script, "bin/") && runnerOf(name, "") != nil {
			c.tool = name // "php vendor/bin/phpunit"
		}
		if path.Base(script) == "manage.py" || script == "artisan" {
			c.takeVerb()
		}
	}
}

// signAPI adds the method and the shape of the path: "repos/*/*/pulls/*/comments".
func (c *Command) signAPI() {
	const fields set = "-f -F --field --raw-field --input"
	i := operand(c.args, fields+" -X --method -H --header -q --jq -t --template --hostname --cache")
	if i == len(c.args) {
		return
	}
	endpoint, _, _ := strings.Cut(strings.TrimPrefix(c.args[i], "https://api.github.com"), "?")
	method := strings.ToUpper(flagValue(c.args, "-X --method"))
	if method == "" && endpoint != "graphql" && fields.hasAny(c.args) {
		method = "POST"
	}
	if isName(method) && method != "GET" {
		c.Signature += " -X " + method
	}
	c.Signature += " " + pathShape(endpoint)
}

func pathShape(endpoint string) string {
	const deepest = 8
	var shape []string
	for segment := range strings.SplitSeq(strings.Trim(endpoint, "/"), "/") {
		n := len(shape)
		switch {
		case n == deepest || n > 0 && set("contents branches compare ref refs").has(shape[n-1]):
			return strings.Join(append(shape, "*"), "/")
		case n == 2 && shape[0] == "repos" && set("pulls issues commits actions releases contents").has(segment):
			shape = append(shape, "*", segment) // one variable held both owner and name
		case !isName(segment) || strings.ContainsAny(segment, "0123456789:."),
			n > 0 && set("repos users orgs commits").has(shape[n-1]), n == 2 && shape[0] == "repos":
			shape = append(shape, "*")
		default:
			shape = append(shape, segment)
		}
	}
	return strings.Join(shape, "/")
}
