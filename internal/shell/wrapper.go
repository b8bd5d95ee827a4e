package shell

import (
	"slices"
	"strings"
	"sync"
)

// A wrapper runs the command that follows its own words.
type wrapper struct {
	names    set // programs, or "program:subcommand"
	valued   set // its flags that take a value
	operands int // words between its flags and the command: a host, an image
	// remote says that the command runs on another machine or in a container. It
	// is then a step of this script only if it is a check.
	remote bool
	// lossy says that the wrapper may exit with 0 when the command did not.
	lossy bool
}

const containerValues set = "-e --env --env-file -v --volume --mount -w --workdir -u --user -p --publish --name --network " +
	"--platform --entrypoint -m --memory --cpus -l --label --add-host --cap-add -f --file --profile --project-name"

var wrappers = [...]wrapper{
	{names: "sudo doas", valued: "-u -g"},
	{
		names:  "env time timeout gtimeout nice ionice nohup command exec stdbuf caffeinate xargs chronic unbuffer winpty xvfb-run cross-env dotenv",
		valued: "-u -n -s -k -I -P -L -e --signal --kill-after",
	},
	{names: "npx bunx pnpx npm:exec pnpm:exec pnpm:dlx yarn:exec yarn:dlx bun:x corepack", valued: "-p --package"},
	{
		names:  "uvx uv:run poetry:run pipenv:run pdm:run rye:run pipx:run conda:run mamba:run micromamba:run",
		valued: "-n -p --name --with --python --extra --group --project --package --directory --from --env-file",
	},
	{names: "bundle:exec go:tool mise:exec mise:x asdf:exec opam:exec stack:exec composer:exec devbox:run op:run doppler:run infisical:run"},
	{names: "xcrun fvm sail arch", valued: "-sdk --sdk"},
	{names: "rustup:run direnv:exec flock", operands: 1},
	{names: "wsl", valued: "-d --distribution -u --user --cd"},
	{names: "rtk:proxy rtk:test rtk:err rtk:summary rtk", lossy: true},
	{names: "docker:run docker:exec podman:run podman:exec compose:run compose:exec", valued: containerValues, operands: 1, remote: true},
	{names: "kubectl:exec oc:exec", valued: "-n --namespace -c --container", operands: 1, remote: true},
	{names: "ssh", valued: "-i -o -p -l -J -F -L -R", operands: 1, remote: true},
	{names: "ddev:exec devcontainer:exec", valued: "--workspace-folder", remote: true},
}

var wrapperIndex = sync.OnceValue(func() map[string]*wrapper {
	index := map[string]*wrapper{}
	for i := range wrappers {
		for name := range strings.FieldsSeq(string(wrappers[i].names)) {
			index[name] = &wrappers[i]
		}
	}
	return index
})

// cutWrapper returns the wrapper that words start with, and the command that it
// runs. It returns nil if they don't start with one, or if that runs nothing.
func cutWrapper(words []string) (w *wrapper, command []string) {
	name, rest := program(words[0]), words[1:]
	if name == "docker-compose" || len(rest) > 0 && rest[0] == "compose" {
		rest = slices.DeleteFunc(slices.Clone(rest), func(word string) bool { return word == "compose" })
		name, rest = "compose", rest[operand(rest, containerValues):]
	}
	if len(rest) == 0 {
		return nil, nil
	}
	if i := slices.IndexFunc(rest, set("-c --command --run").has); i >= 0 && set("nix nix-shell").has(name) {
		return &wrapper{}, rest[i+1:]
	}
	if w = wrapperIndex()[name+":"+rest[0]]; w != nil {
		rest = rest[1:]
	} else if w = wrapperIndex()[name]; w == nil {
		return nil, nil
	}
	if name == "mise" && slices.Contains(rest, "--") { // after the tools that it provides
		rest = rest[slices.Index(rest, "--"):]
	}
	return w, w.skipOwnWords(rest)
}

// skipOwnWords skips a wrapper's flags and operands, and a duration.
func (w *wrapper) skipOwnWords(words []string) []string {
	for operands := w.operands; len(words) > 0; {
		switch word := words[0]; {
		case len(words) > 2 && w.valued.has(word):
			words = words[2:]
		case isFlag(word), operands == 0 && word != "" && isDigit(word[0]):
			words = words[1:]
		case operands > 0:
			words, operands = words[1:], operands-1
		default:
			return words
		}
	}
	return nil
}

// unwrap sets c's Words to the command that assignments and wrappers on this
// machine lead up to. It returns the command of a remote wrapper, if c is one.
func (c *Command) unwrap(words []string) (remote []string) {
	const deepest = 20
	for len(words) > 0 && len(c.Wrappers) < deepest {
		if isAssignment(words[0]) {
			c.env, words = append(c.env, words[0]), words[1:]
			continue
		}
		if len(words) > 1 && words[0] == "command" && set("-v -V").has(words[1]) {
			words = append([]string{"which"}, words[2:]...)
		}
		w, command := cutWrapper(words)
		if len(command) == 0 {
			break
		}
		if w.remote {
			remote = command
			break
		}
		c.Wrappers, words = append(c.Wrappers, program(words[0])), command
		c.vouched = c.vouched && !w.lossy
		if len(words) == 1 && strings.Contains(words[0], " ") && !isAbs(resolve("", words[0])) { // a script in quotes
			words = []string{"sh", "-c", words[0]}
		}
	}
	if slices.Contains(c.Wrappers, "rtk") && len(words) > 0 && words[0] == "read" {
		words = append([]string{"cat"}, words[1:]...)
	}
	c.Words = words
	return remote
}

// enterRemote takes down the command of a container or another machine in place
// of c, if it is a check, and reports whether it is.
func (r *reader) enterRemote(c *Command, words []string) bool {
	if len(words) == 0 || r.shells == maxShells {
		return false
	}
	if program(c.Words[0]) == "ssh" {
		words = []string{"sh", "-c", strings.Join(words, " ")}
	}
	sub := reader{script: &Script{declared: r.script.declared}, shells: r.shells + 1, dir: r.dir}
	sub.wrappers = slices.Concat(c.Wrappers, []string{program(c.Words[0])})
	if sub.add(words, c.Text, c.place); sub.script.Check() == "" {
		return false
	}
	r.script.commands = append(r.script.commands, sub.script.commands...)
	r.script.enders = append(r.script.enders, sub.script.enders...)
	return true
}
