package shell

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Write is a change to a file that can be read off a command.
type Write struct {
	Path string // as seen from [Command.Dir], if that is known
	// Text is what was written. With Partial it is a piece of a line, and for a
	// script that edits the file it is the script.
	Text    string
	Whole   bool // Text is the file's new content
	Partial bool
}

// writers are the signatures of the steps that may have a [Write].
const writers = ",cat >,echo >,printf >,tee,sed -i,perl,python,node,ruby,Set-Content,Add-Content,Out-File,"

// MayWrite reports whether a step with this signature may have [Script.Writes].
func MayWrite(signature string) bool { return strings.Contains(writers, ","+signature+",") }

// Writes returns the changes to files that the script spells out: here-documents
// and echoes, substitutions in place, and inline scripts that write.
func (s *Script) Writes() []Write { return writesOf(s.commands) }

// WritesDespite returns the writes that a failed run has still made: what fails is
// usually a check after them. The last command has made none if the exit code is its
// own, since it failed or never ran, and no command wrote a file that was refused.
func (s *Script) WritesDespite(exitCode *int, output string) []Write {
	const notExecutable = 126 // "Permission denied" is then about running the file
	ran := s.commands
	if exitCode != nil && *exitCode != 0 && len(ran) > 0 && len(s.enders) > 0 {
		if last := ran[len(ran)-1]; last.vouched && last.tool == s.enders[len(s.enders)-1].tool {
			ran = ran[:len(ran)-1]
		}
	}
	writes := writesOf(ran)
	if exitCode != nil && *exitCode == notExecutable {
		return writes
	}
	for line := range strings.Lines(output) {
		if containsAny(line, "ermission denied", "is denied", "not permitted", "Read-only file system", "No such file or directory",
			"Is a directory", "No space left", "cannot overwrite") {
			writes = slices.DeleteFunc(writes, func(w Write) bool { return namesFile(line, path.Base(w.Path)) })
		}
	}
	return writes
}

// namesFile reports whether an error is about a file, and not about a line in it.
func namesFile(line, name string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ReplaceAll(line, ": line ", ":line ")), func(word string) bool {
		return path.Base(resolve("", strings.Trim(word, `:'"`))) == name
	})
}

func writesOf(commands []Command) []Write {
	var all []Write
	for i := range commands {
		if c := &commands[i]; MayWrite(c.Signature) {
			for _, w := range c.fileWrites() {
				if w.Path != "" && !strings.ContainsAny(w.Path, "$*\n") {
					w.Path = resolve(c.dir, w.Path)
					all = append(all, w)
				}
			}
		}
	}
	return all
}

func (c *Command) fileWrites() []Write {
	operands := slices.DeleteFunc(slices.Clone(c.args), func(arg string) bool { return arg == "" || isFlag(arg) })
	inPlace := slices.ContainsFunc(c.args, func(arg string) bool { return startsWithAny(arg, "-i", "-pi", "-0pi", "--in-place") })
	switch {
	case c.tool == "cat":
		return []Write{{Path: c.outputFile, Text: c.input, Whole: !c.appends && c.input != ""}}
	case c.tool == "echo", c.tool == "printf":
		return []Write{{Path: c.outputFile, Text: strings.ReplaceAll(strings.Join(operands, "\n"), `\n`, "\n")}}
	case len(operands) > 0 && c.tool == "tee":
		return []Write{{Path: operands[0], Text: c.input, Whole: c.input != "" && !set("-a --append").hasAny(c.args)}}
	case isCmdlet(c.tool):
		file := flagValue(c.args, "-Path -LiteralPath -FilePath")
		if i := operand(c.args, "-Encoding -Value"); file == "" && i < len(c.args) {
			file = c.args[i]
		}
		appends := c.tool == "Add-Content" || slices.Contains(c.args, "-Append")
		return []Write{{Path: file, Text: cmp.Or(c.input, flagValue(c.args, "-Value")), Whole: c.input != "" && !appends}}
	case inPlace:
		return substitutions(operands)
	}
	return scriptedWrites(cmp.Or(c.input, flagValue(c.args, "-c -e")))
}

// substitutions reads the operands of "sed -i": expressions and files.
func substitutions(operands []string) []Write {
	var files, replacements []string
	for i, operand := range operands {
		if found := replacementsIn(operand); len(found) > 0 || i == 0 {
			replacements = append(replacements, found...)
		} else {
			files = append(files, operand)
		}
	}
	if len(replacements) == 0 {
		replacements = []string{""} // it deletes lines, or we can't read it
	}
	var all []Write
	for _, file := range files {
		for _, text := range replacements {
			all = append(all, Write{Path: file, Text: text, Partial: true})
		}
	}
	return all
}

// replacementsIn returns the "new" of each "s/old/new/" in a sed script.
func replacementsIn(script string) []string {
	var found []string
	for expression := range strings.SplitSeq(script, "; ") {
		expression = strings.TrimLeft(expression, "0123456789,$ ")
		if len(expression) < len("s///") || expression[0] != 's' || isAlnum(expression[1]) {
			continue
		}
		delimiter := expression[1:2]
		sides := strings.Split(strings.ReplaceAll(expression, `\`+delimiter, "\x00"), delimiter)
		if len(sides) >= len([]string{"s", "old", "new", "flags"}) {
			found = append(found, strings.NewReplacer("\x00", delimiter, `\n`, "\n", `\t`, "\t").Replace(sides[2]))
		}
	}
	return found
}

// scriptedWrites returns a write for each file that an inline script names, if it writes any.
func scriptedWrites(script string) []Write {
	const mostFiles, longest = 20, 200
	if !containsAny(script, ".write(", "write_text(", "writeFile") {
		return nil
	}
	var all []Write
	unescape := strings.NewReplacer(`\n`, "\n", `\t`, "\t")
	text := unescape.Replace(script)
	for word := range strings.FieldsFuncSeq(script, func(r rune) bool { return r == '"' || r == '\'' }) {
		isFile := len(word) < longest && isName(strings.TrimPrefix(path.Ext(word), ".")) && !strings.ContainsAny(word, " \n(),={") && word[0] != '.'
		if isFile && len(all) < mostFiles && !slices.ContainsFunc(all, func(w Write) bool { return w.Path == word }) {
			all = append(all, Write{Path: word, Text: text})
		}
	}
	if len(all) == 1 { // with more files, the script does not show which gets what
		for _, match := range replaceCall().FindAllStringSubmatch(script, -1) {
			all = append(all, Write{Path: all[0].Path, Text: unescape.Replace(strings.Trim(match[1], match[1][:1])), Partial: true})
		}
	}
	return all
}

// replaceCall matches .replace("old", "new") with two literals, and captures the second.
var replaceCall = sync.OnceValue(func() *regexp.Regexp {
	const literal = `"""(?s:.*?)"""|'''(?s:.*?)'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`
	return regexp.MustCompile(`\.replace\(\s*(?:` + literal + `),\s*(` + literal + `)\s*[,)]`)
})
