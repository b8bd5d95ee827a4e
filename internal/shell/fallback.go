package shell

import (
	"slices"
	"strings"
)

// isPowerShell reports whether src has a statement that only PowerShell has.
// Bash would accept much of such a script, and see other commands.
func isPowerShell(src string) bool {
	if containsAny(src, "; $env:", "\n$env:", " @'\n", " @\"\n") || startsWithAny(src, "@'", `@"`) {
		return true
	}
	first, rest, _ := strings.Cut(strings.TrimSpace(src), " ")
	assigns := strings.HasPrefix(first, "$") && (strings.HasPrefix(rest, "=") || strings.Contains(first, "="))
	return assigns || isCmdlet(first) || first == "&" || first == "foreach"
}

// isCmdlet matches "Set-Location".
func isCmdlet(word string) bool {
	verb, noun, _ := strings.Cut(word, "-")
	return isName(verb) && isUpper(verb[0]) && isName(noun) && isUpper(noun[0])
}

// A plainCommand is a simple command and the separator after it.
type plainCommand struct {
	words           []string
	text, separator string
}

func (c plainCommand) isHereString() bool {
	return len(c.words) == 1 && startsWithAny(c.text, "@'", `@"`)
}

// readPlain is the reading for PowerShell, and for what the Bash parser can't
// take. It knows quotes and separators, and stops at a here-document.
func (r *reader) readPlain(src string, at place) {
	var all []plainCommand
	for src != "" && len(all) < maxCommands {
		var c plainCommand
		c.words, c.text, c.separator, src = cutCommand(src)
		src, all = strings.TrimSpace(src), append(all, c)
	}
	for i, c := range all {
		words, assigned := withoutKeywords(c.words)
		here := placeIn(all[i:], at)
		here.piped = i > 0 && all[i-1].separator == "|"
		if here.piped && all[i-1].isHereString() {
			here.input = all[i-1].words[0]
		}
		if assigned || slices.ContainsFunc(all[:i], func(c plainCommand) bool { return c.separator == "{" || c.separator == "||" }) {
			here.vouched, here.view.mute = false, true
		}
		if len(words) > 0 && !c.isHereString() {
			r.add(words, c.text, here)
		}
	}
}

// placeIn returns the place of the first of the commands that remain of a script.
func placeIn(rest []plainCommand, at place) place {
	end := 0 // of its pipeline
	for end < len(rest)-1 && rest[end].separator == "|" {
		end++
	}
	if end > 0 || slices.ContainsFunc(rest[:len(rest)-1], func(c plainCommand) bool { return c.separator != "&&" }) {
		ends := at.ends && rest[0].separator == "&&"
		at = at.hidden()
		at.ends = ends
	}
	for i := end; i > 0; i-- {
		at.view = at.view.through(rest[i].words)
	}
	if end+1 < len(rest) && len(rest[end+1].words) > 0 {
		echoed := rest[end+1].words
		if set("echo Write-Host Write-Output").has(echoed[0]) {
			echoed = echoed[1:]
		}
		if w := codeWitness(strings.Join(echoed, " ")); w.first {
			at.witness = w
		}
	}
	return at
}

// cutCommand splits off the first simple command of src.
func cutCommand(src string) (words []string, text, separator, rest string) {
	end, redirected := 0, false
	for i := 0; i < len(src); {
		switch tail := src[i:]; {
		case startsWithAny(tail, "&&", "||"):
			return words, strings.TrimSpace(src[:end]), tail[:2], tail[2:]
		case startsWithAny(tail, "|", ";", "\n", "{", "}"):
			return words, strings.TrimSpace(src[:end]), tail[:1], tail[1:]
		case startsWithAny(tail, "@'", `@"`): // a here-string
			body, _, _ := strings.Cut(tail[2:], "\n"+tail[1:2]+"@")
			i = min(i+len("@'")+len(body)+len("\n'@"), len(src))
			words, end = append(words, strings.TrimSpace(body)), i
		case strings.HasPrefix(tail, "<<"):
			return words, strings.TrimSpace(src[:end]), "", ""
		case startsWithAny(tail, " ", "\t", "\r"):
			i++
		default:
			word, n := cutWord(tail)
			i += n
			if redirected = redirected || startsWithAny(tail, ">", "2>", "*>", "#"); !redirected {
				words, end = append(words, word), i
			}
		}
	}
	return words, strings.TrimSpace(src[:end]), "", ""
}

// cutWord returns the first word of s without its quotes, and its length in s.
func cutWord(s string) (word string, n int) {
	var b strings.Builder
	var quote byte
	for ; n < len(s); n++ {
		switch c := s[n]; {
		case quote == 0 && strings.IndexByte(" \t\r\n;|", c) >= 0:
			return b.String(), n
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		default:
			b.WriteByte(c)
		}
	}
	return b.String(), n
}

// withoutKeywords returns the command among words, if there is one, and whether
// its output is assigned to a variable.
func withoutKeywords(words []string) (command []string, assigned bool) {
	if assigned = len(words) > 2 && strings.HasPrefix(words[0], "$") && words[1] == "="; assigned {
		words = words[2:]
	}
	for len(words) > 0 && set("& do then else !").has(words[0]) {
		words = words[1:]
	}
	const keywords set = "if elif elseif fi for foreach while done case esac try catch finally function"
	if len(words) == 0 || keywords.has(words[0]) || startsWithAny(words[0], "$", "(", ")", "[", "@") {
		return nil, false
	}
	isValue := assigned && !isName(words[0]) || strings.Contains(words[0], " ") && !isAbs(resolve("", words[0]))
	if isValue {
		return nil, false
	}
	return words, assigned
}
