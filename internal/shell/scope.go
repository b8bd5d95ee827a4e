package shell

import (
	"path"
	"slices"
	"strings"
)

const (
	// chatter changes only what is printed, or how fast.
	chatter set = "-v -vv -vvv -q -qq -s -x -- --verbose --quiet --silent --no-color --nocapture --no-cache --no-pager " +
		"--no-header --failfast -failfast --bail --exitfirst --no-fail-fast -json --run --runInBand -cover --coverage --noEmit"
	valuedChatter set = "-count -timeout --timeout --color --tb --reporter --format --output-format --out-format " +
		"--maxfail -parallel -j -n --jobs -o -coverprofile --cov --durations --verbosity --max-warnings" + " " + folderFlags
	selectors set = "-run -k -m -t -g -e -p --grep --filter --tests --testNamePattern --example --package --test " +
		"--workspace -w -pl -Dtest -skip --ignore --deselect --project --config -c"
	// modes change what is compiled or detected.
	modes       set = "-race --release --all-features"
	valuedModes set = "-tags --tags --build-tags --features --target"
	widening    set = "--all --all-targets --all-files --fix"
)

func essence(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), set("-v -vv -q --verbose --quiet --no-color --no-pager").has)
}

// A scope is what a check looks at.
type scope struct {
	dir     string
	targets []string // paths; a final "/..." takes in all below
	limits  []string // flags that may leave something out
	modes   []string // flags and variables under which a failure may be the only one
}

// scope is worked out once, since a check is compared with many others.
func (c *Command) scope(dir string) scope {
	if c.scoped == nil || c.scoped.dir != dir {
		c.scoped = new(c.readScope(dir))
	}
	return *c.scoped
}

func (c *Command) readScope(dir string) scope {
	s := scope{dir: dir}
	for _, variable := range c.env {
		if name, _, _ := strings.Cut(variable, "="); name != "CI" && !containsAny(name, "COLOR", "DEBUG", "LOG", "TRACE", "CACHE", "PATH") {
			s.modes = append(s.modes, variable)
		}
	}
	for i := 0; i < len(c.args); i++ {
		arg := c.args[i]
		name, _, joined := strings.Cut(arg, "=")
		if arg == "--workspace" && c.tool == "cargo" {
			continue
		}
		if !joined && i+1 < len(c.args) && (valuedChatter.has(name) || selectors.has(name) || valuedModes.has(name)) {
			i++
			arg += "=" + c.args[i]
		}
		switch {
		case chatter.has(name), valuedChatter.has(name), widening.has(name), strings.HasPrefix(name, "-j"),
			arg == "run" && c.tool == "vitest":
		case modes.has(name), valuedModes.has(name):
			s.modes = append(s.modes, arg)
		case isFlag(arg), isAssignment(arg):
			s.limits = append(s.limits, arg)
		default:
			s.targets = append(s.targets, c.target(dir, arg))
		}
	}
	if len(s.targets) == 0 {
		s.targets = []string{c.target(dir, ".")}
	}
	return s
}

// target spells out that a folder includes those below it, as it does for all
// tools but Go's.
func (c *Command) target(dir, arg string) string {
	p := resolve(dir, strings.ReplaceAll(arg, "::", "/"))
	if path.Base(p) == "..." || c.tool == "go" {
		return p
	}
	return path.Join(p, "...")
}

func (s scope) whole() bool {
	return len(s.limits) == 0 && slices.Contains(s.targets, path.Join(s.dir, "..."))
}

func (s scope) includes(narrow scope) bool {
	return subset(narrow.modes, s.modes) &&
		eachIn(s.limits, narrow.limits, selectsAllOf) &&
		eachIn(narrow.targets, s.targets, within)
}

func subset(these, those []string) bool {
	return eachIn(these, those, func(a, b string) bool { return a == b })
}

// eachIn reports whether each of these matches one of those.
func eachIn(these, those []string, match func(this, that string) bool) bool {
	for _, this := range these {
		if !slices.ContainsFunc(those, func(that string) bool { return match(this, that) }) {
			return false
		}
	}
	return true
}

// selectsAllOf compares two limits. Go's "-run=TestA|TestB" selects all that
// "-run=TestAlpha" does.
func selectsAllOf(wide, narrow string) bool {
	w, ok := strings.CutPrefix(wide, "-run=")
	n, alsoOK := strings.CutPrefix(narrow, "-run=")
	if !ok || !alsoOK {
		return wide == narrow
	}
	return eachIn(strings.Split(n, "|"), strings.Split(w, "|"), func(n, w string) bool {
		return strings.HasPrefix(strings.Trim(n, "^$")+"$", strings.TrimPrefix(w, "^"))
	})
}

func within(target, tree string) bool {
	if tree == "..." {
		return !isAbs(target) && !strings.HasPrefix(target, "../")
	}
	root, recursive := strings.CutSuffix(tree, "/...")
	return target == root || recursive && strings.HasPrefix(target, root+"/")
}
