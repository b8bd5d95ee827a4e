package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

const (
	shells set = "sh bash zsh dash ksh fish pwsh powershell cmd"
	// builtins are no steps of their own.
	builtins set = "export set unset source . true false : echo printf sleep wait exit return read shift trap alias " +
		"local break continue test [ shopt ulimit umask clear yes popd Write-Host Write-Output Start-Sleep"
	// filters reshape what another command printed. PowerShell's are in lower case.
	filters set = "head tail grep egrep fgrep rg sed awk cut sort uniq wc tr tee cat jq yq less more column nl fold " +
		"rev tac paste xxd od base64 findstr xcpretty xcbeautify select-object select select-string sls where-object where ? % " +
		"foreach-object sort-object group-object measure-object format-table ft format-list fl out-string out-null out-file " +
		"out-host tee-object convertfrom-json convertto-json"
)

// add takes down one simple command.
func (r *reader) add(words []string, text string, at place) {
	c := Command{Text: text, Nested: at.nested, Wrappers: slices.Clip(r.wrappers), dir: r.dir, place: at}
	remote := c.unwrap(words)
	if len(c.Words) == 0 || len(r.script.commands) >= maxCommands || r.enterRemote(&c, remote) {
		return
	}
	c.tool, c.args = program(c.Words[0]), c.Words[1:]
	if r.enterShell(&c) {
		return
	}
	step := !r.changeState(&c) && c.isStep()
	if step {
		c.sign()
		c.runner = c.findRunner()
		c.Check = cmp.Or(r.script.declared.of(&c), c.check())
		// A "cat <<EOF" within $(...) only spells out a long argument.
		spells := at.nested && c.tool == "cat" && len(c.args) == 0
		if c.Signature != "" && !spells {
			r.script.commands = append(r.script.commands, c)
		}
	}
	if at.ends && len(r.script.enders) < maxCommands {
		r.script.enders = append(r.script.enders, ender{c.tool, c.probes(), !step || Inspects(c.Signature)})
	}
}

// isStep reports whether c does more than to set up other commands, or to trim their output.
func (c *Command) isStep() bool {
	if c.writes && set("echo printf").has(c.tool) || c.tool == "Out-File" && c.input != "" {
		return true
	}
	return !builtins.has(c.tool) && (!c.piped || !filters.has(strings.ToLower(c.tool)))
}

// program returns the name of an installed program, or the path of a script of
// the project.
func program(word string) string {
	if strings.ContainsAny(word, `/\`) {
		word = resolve("", word)
		dir, name := path.Split(word)
		installed := isAbs(word) || containsAny(dir, ".bin/", "venv/", "vendor/", ".tox/") ||
			set("gradlew gradlew.bat mvnw mvnw.cmd rails rake rspec rubocop phpunit sail").has(name)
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
	i := slices.IndexFunc(c.args, takesScript)
	if i < 0 || i+1 == len(c.args) {
		return false
	}
	src, windows := c.args[i+1], set("pwsh powershell cmd").has(c.tool)
	if windows {
		src = strings.Join(c.args[i+1:], " ")
	}
	sub := reader{script: r.script, shells: r.shells + 1, dir: r.dir, wrappers: c.Wrappers, windows: windows}
	sub.setOptions(c.args[:i+1])
	c.piped = false
	sub.read(src, c.place)
	return true
}

// takesScript matches the flags of a shell that a script follows: -c, -lc, -Command, /c.
func takesScript(flag string) bool {
	bundle := isFlag(flag) && len(flag) <= len("-euxlc") && strings.HasSuffix(flag, "c")
	return bundle || set("-command /c //c").has(strings.ToLower(flag))
}

// changeState follows cd and set, and reports whether c was one of them.
func (r *reader) changeState(c *Command) bool {
	switch c.tool {
	case "cd", "pushd", "sl", "Set-Location", "Push-Location":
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

// probes reports whether c exits with 1 to say "no", "none" or "they differ".
func (c *Command) probes() bool {
	const probes set = "grep egrep fgrep zgrep rg ag ack findstr diff cmp test [ which where type pgrep pkill lsof"
	if c.tool == "git" {
		return set("grep check-ignore merge-base config").has(c.verb) ||
			set("diff diff-index rev-parse show-ref").has(c.verb) && set("--quiet -q --exit-code --no-index").hasAny(c.args)
	}
	return probes.has(c.tool)
}
