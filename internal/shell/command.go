package shell

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
)

const (
	shells set = "sh bash zsh dash ksh fish pwsh powershell cmd"
	// builtins are no steps of their own.
	builtins set = "export set unset source . true false : echo printf sleep wait exit return read shift trap alias " +
		"local break continue test [ shopt ulimit umask clear yes popd Write-Host Write-Output"
	// filters reshape what another command printed.
	filters set = "head tail grep egrep fgrep rg sed awk cut sort uniq wc tr tee cat jq yq less more column nl fold " +
		"rev tac paste xxd od base64 findstr xcpretty Select-Object Select-String Where-Object ForEach-Object " +
		"Sort-Object Measure-Object Format-Table Format-List Out-String Out-Null Tee-Object"
	// wrappers run the command that follows their own flags.
	wrappers set = "sudo doas env time timeout gtimeout nice nohup command exec stdbuf caffeinate xargs " +
		"npx bunx pnpx uvx cross-env dotenv xvfb-run"
	wrapperVerbs set = "uv:run poetry:run pipenv:run pdm:run rye:run pipx:run conda:run bundle:exec " +
		"npm:exec pnpm:exec pnpm:dlx yarn:exec yarn:dlx bun:x mise:exec mise:x go:tool"
	wrapperValues set = "-u -g -n -s -k -I -P -L -p --package --with --python --extra --group --project " +
		"--directory --from --env-file --signal --kill-after --name"
)

// add takes down one simple command.
func (r *reader) add(words []string, text string, at place) {
	words, env := unwrap(words)
	if len(words) == 0 || len(r.script.commands) >= maxCommands {
		return
	}
	c := Command{Words: words, Text: text, Nested: at.nested, dir: r.dir, env: env, place: at}
	c.tool, c.args = program(words[0]), words[1:]
	if r.enterShell(&c) {
		return
	}
	step := !r.changeState(&c) && !builtins.has(c.tool) && (!at.piped || !filters.has(c.tool))
	if step = step || at.writes && set("echo printf").has(c.tool); step {
		c.sign()
		c.Check = cmp.Or(r.script.declared.of(&c), c.check())
		// A "cat <<EOF" within $(...) only spells out a long argument.
		if c.Signature != "" && (!at.nested || c.tool != "cat" || len(c.args) > 0) {
			r.script.commands = append(r.script.commands, c)
		}
	}
	if at.ends && len(r.script.enders) < maxCommands {
		r.script.enders = append(r.script.enders, ender{c.tool, c.probes(), !step || Inspects(c.Signature)})
	}
}

// unwrap returns the command that assignments and wrappers lead up to.
func unwrap(words []string) (command, env []string) {
	for len(words) > 0 {
		if isAssignment(words[0]) {
			env, words = append(env, words[0]), words[1:]
			continue
		}
		name, rest := program(words[0]), words[1:]
		switch {
		case len(rest) == 0:
			return words, env
		case name == "command" && set("-v -V").has(rest[0]):
			return append([]string{"which"}, rest[1:]...), env
		case wrappers.has(name):
		case wrapperVerbs.has(name + ":" + rest[0]):
			rest = rest[1:]
		default:
			return words, env
		}
		valued := wrapperValues
		if name == "sudo" {
			valued = "-u -g" // its -n, -s and -k stand alone
		}
		if rest = skipOptions(rest, valued); len(rest) == 0 {
			break
		}
		words = rest
	}
	return words, env
}

// skipOptions skips a wrapper's own words: flags, a duration, "node@22 --".
func skipOptions(words []string, valued set) []string {
	for len(words) > 0 {
		switch w := words[0]; {
		case len(words) > 2 && valued.has(w):
			words = words[2:]
		case isFlag(w), w != "" && isDigit(w[0]), len(words) > 1 && words[1] == "--" && strings.Contains(w, "@"):
			words = words[1:]
		default:
			return words
		}
	}
	return nil
}

// program returns the name of an installed program, or the path of a script of
// the project.
func program(word string) string {
	if strings.ContainsAny(word, `/\`) {
		word = resolve("", word)
		dir, name := path.Split(word)
		installed := isAbs(word) || containsAny(dir, ".bin/", "venv/", "vendor/") ||
			set("gradlew gradlew.bat mvnw mvnw.cmd rails rake rspec rubocop").has(name)
		if !installed {
			if strings.HasPrefix(word, "../") {
				return word
			}
			return "./" + word
		}
		word = name
	}
	if i := strings.LastIndexByte(word, '@'); i > 0 {
		word = word[:i]
	}
	if ext := path.Ext(word); set(".exe .cmd .bat").has(ext) {
		word = strings.TrimSuffix(word, ext)
	}
	if name := strings.TrimRight(word, "0123456789."); name == "python" || name == "pip" {
		return name
	}
	return word
}

// enterShell reads the script of "bash -c SCRIPT", and reports whether c was one.
func (r *reader) enterShell(c *Command) bool {
	if !shells.has(c.tool) || r.shells == maxShells {
		return false
	}
	for i, arg := range c.args {
		windows := set("-command /c").has(strings.ToLower(arg))
		if !windows && (!isFlag(arg) || len(arg) > len("-euxlc") || !strings.HasSuffix(arg, "c")) || i+1 == len(c.args) {
			continue
		}
		src := c.args[i+1]
		if windows {
			src = strings.Join(c.args[i+1:], " ")
		}
		sub := reader{script: r.script, shells: r.shells + 1, dir: r.dir}
		sub.setOptions(c.args[:i+1])
		c.piped = false
		sub.read(src, c.place)
		return true
	}
	return false
}

// changeState follows cd and set, and reports whether c was one of them.
func (r *reader) changeState(c *Command) bool {
	switch c.tool {
	case "cd", "pushd", "Set-Location", "Push-Location":
		if n := len(c.args); n > 0 && c.args[n-1] != "-" {
			r.dir = resolve(r.dir, c.args[n-1])
			break
		}
		fallthrough
	case "popd", "Pop-Location":
		r.dir = ""
	case "set":
		r.setOptions(c.args)
	default:
		return false
	}
	return true
}

func (r *reader) setOptions(args []string) {
	for i, arg := range args {
		switch {
		case arg == "pipefail" && i > 0:
			r.pipefail = isFlag(args[i-1])
		case startsWithAny(arg, "-", "+") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "e"):
			r.errexit = isFlag(arg)
		}
	}
}

// through returns what is left of v after the filter with these words.
func (v view) through(words []string) view {
	if len(words) == 0 {
		words = []string{""}
	}
	switch name, args := program(words[0]), words[1:]; name {
	case "tail", "tee", "cat":
	case "head":
		v.head = headLines(args)
	case "grep", "egrep", "rg", "Select-String", "findstr":
		keepsFailures := strings.Contains(strings.Join(args, " "), "FAIL")
		v.sifted = v.sifted || keepsFailures == slices.Contains(args, "-v")
		v.mute = true
	default:
		v.sifted, v.mute = true, true
	}
	return v
}

func headLines(args []string) int {
	if set("-c --bytes").hasAny(args) {
		return 1
	}
	for _, arg := range args {
		if n, err := strconv.Atoi(strings.TrimLeft(arg, "-lines=")); err == nil {
			return max(n, 1)
		}
	}
	return 10 // head's default
}

// probes reports whether c exits with 1 to say "no", "none" or "they differ".
func (c *Command) probes() bool {
	const probes set = "grep egrep fgrep zgrep rg ag ack findstr diff cmp test [ which where type pgrep pkill lsof"
	if c.tool == "git" {
		return set("grep check-ignore merge-base config").has(c.verb) ||
			set("diff diff-index rev-parse show-ref").has(c.verb) && set("--quiet -q --exit-code --no-index").hasAny(c.args)
	}
	return probes.has(c.tool)
}
