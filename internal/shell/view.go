package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A view is how much of a command's output its filters let through.
type view struct {
	head, tail int      // only so many lines from that end, if not 0
	searches   []search // only the lines that pass these
	counted    bool     // and of those, only their number
	mangled    bool     // a filter that we can't follow
	mute       bool     // it may not have run, or have printed elsewhere
}

// A search is a grep in a pipeline.
type search struct {
	expression string // in Go's syntax
	inverted   bool
	counts     bool // it prints the number of lines
}

// through returns what is left of v if the filter with these words comes before it.
func (v view) through(words []string) view {
	const passive set = "tee cat uniq tr cut xcpretty xcbeautify out-string out-host tee-object"
	if len(words) == 0 {
		words = []string{""}
	}
	switch name, args := strings.ToLower(program(words[0])), words[1:]; {
	case passive.has(name):
	case v.counted && set("head tail").has(name):
		v.counted = false // it counts a part
	case name == "tail", set("select select-object").has(name) && hasFold(args, "-Last"):
		v.tail = lineCount(args)
	case name == "head", set("select select-object").has(name) && hasFold(args, "-First"):
		v.mangled = v.mangled || v.tail > 0 || len(v.searches) > 0 // nothing shows whether it has cut
		v.head = lineCount(args)
	case set("grep egrep rg select-string sls findstr").has(name):
		s, ok := searchOf(name, args)
		v.counted = v.counted || s.counts && v.isWhole()
		v.searches, v.mangled = append(slices.Clip(v.searches), s), v.mangled || !ok
	case name == "wc" && slices.Equal(args, []string{"-l"}):
		v.counted, v.mangled = v.isWhole(), true
	default:
		v.counted, v.mangled = false, true
	}
	return v
}

func (v view) isWhole() bool { return !v.mangled && v.head+v.tail+len(v.searches) == 0 }

// countsFailures reports whether the view is the number of r's lines of failure:
// its searches keep such a line, and none of those that sum up a clean run.
func (v view) countsFailures(r *runner) bool {
	clean := []string{" 0 fail", "3 passed; 0 failed", "Failed: 0", "Failures: 0, Errors: 0", "Found 0 errors", "ok  \tshop\t0.1s", "error: logged"}
	return v.counted && !v.mute && r != nil && slices.ContainsFunc(r.signs, v.keeps) && !slices.ContainsFunc(clean, v.keeps)
}

// lineCount returns how many lines head or tail shows.
func lineCount(args []string) int {
	const usual, bytesPerLine = 10, 100
	for _, arg := range args {
		if n, err := strconv.Atoi(strings.TrimLeft(arg, "-lines=")); err == nil {
			if set("-c --bytes").hasAny(args) {
				n /= bytesPerLine
			}
			return max(n, 1)
		}
	}
	return usual
}

// searchOf reads the arguments of a grep. It fails for one that prints no lines.
func searchOf(name string, args []string) (s search, ok bool) {
	var flags, expressions []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case set("-A -B -C -m -Context").has(arg):
			i++
		case arg == "-e" && i+1 < len(args):
			expressions, i = append(expressions, args[i+1]), i+1
		case strings.EqualFold(arg, "-NotMatch"), arg == "--invert-match":
			flags = append(flags, "v")
		case set("-Pattern -CaseSensitive -SimpleMatch").has(arg), strings.HasPrefix(arg, "--") && isName(arg[2:]):
		case isFlag(arg) && isAlnum(arg[1]):
			flags = append(flags, arg[1:])
		case len(expressions) == 0 && arg != "--":
			expressions = append(expressions, arg)
		}
	}
	letters := strings.Join(flags, "")
	s.expression, s.inverted = strings.Join(expressions, "|"), strings.Contains(letters, "v")
	s.counts = strings.Contains(letters, "c")
	if name == "grep" && !strings.ContainsAny(letters, "EP") {
		s.expression = strings.NewReplacer(`\|`, "|", `\(`, "(", `\)`, ")", "|", `\|`, "(", `\(`, ")", `\)`, "+", `\+`, "?", `\?`).Replace(s.expression)
	}
	if strings.Contains(letters, "i") || name == "select-string" || name == "sls" {
		s.expression = "(?i)" + s.expression
	}
	return s, len(expressions) > 0 && !strings.ContainsAny(letters, "cqlo")
}

// keeps reports whether line would pass the view's searches.
func (v view) keeps(line string) bool {
	return !slices.ContainsFunc(v.searches, func(s search) bool {
		matches, err := regexp.MatchString(s.expression, line)
		return err != nil || matches == s.inverted
	})
}

// showsFailures reports whether a failure of r would be seen in an output of
// so many lines. If r's words aren't known, all the usual ones have to pass.
func (v view) showsFailures(r *runner, usual []string, lines int) bool {
	switch {
	case v.mangled, v.head > 0 && lines >= v.head:
		return false
	case r != nil && len(r.signs) > 0:
		return slices.ContainsFunc(r.signs, v.keeps)
	}
	return !slices.ContainsFunc(usual, func(line string) bool { return !v.keeps(line) })
}
