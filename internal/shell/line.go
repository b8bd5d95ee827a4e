package shell

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agent-history/agent-history/model"
)

// A weight is how well a line of output explains a failure.
type weight int

const (
	none       weight = iota
	summary           // a runner says that something failed, but not what
	mention           // words of trouble, which a run that passes may print too
	count             // which package failed, or how many tests
	stated            // "error: ...", an exception
	diagnostic        // a compiler's or linter's finding
	failedTest        // a test's name, or a panic
)

// A progress is what a line tells of a run that goes well.
type progress uint8

const (
	beganPart progress = iota + 1
	passedPart
	passedAll
)

// A mark is what one line of output says.
type mark struct {
	weight   weight
	progress progress
	check    model.Check // the kind of check that it speaks of, if that is known
	runner   *runner     // whose line it is, if that is known
	test     string      // for failedTest: its name
	logged   bool        // a test has printed it, maybe on purpose
}

// Severities as compilers spell them, in the languages that they are translated to.
var (
	errorWords = [...]string{
		"error", "Error", "ERROR", "fatal", "Fatal", "FATAL", "Fehler", "schwerwiegender", "erreur", "Erreur", "erro", "Erro", "błąd", "fout",
		"ошибка", "Ошибка", "エラー", "致命", "错误", "錯誤", "오류",
	}
	remarkWords = [...]string{
		"warning", "Warning", "WARN", "note", "info", "hint", "remark", "Warnung", "Anmerkung", "attention", "avertissement", "aviso",
		"advertencia", "nota", "avviso", "предупреждение", "замечание", "警告", "附注", "備考", "경고",
	}
)

// classify reads a line: by the table of runners, else by general rules.
func classify(line string) mark {
	text := unindented(line)
	if len(text) < len("OK") {
		return mark{}
	}
	if m, ok := runnerTable().match(text); ok {
		return m
	}
	if m, ok := readTally(text); ok {
		return m
	}
	switch {
	case strings.HasPrefix(line, "panic: "):
		return mark{weight: failedTest, check: model.Test}
	case isDiagnostic(text, len(text) < len(line)):
		return mark{weight: diagnostic, check: model.Lint}
	case !hasTrouble(text):
		return mark{}
	case isStated(text):
		return mark{weight: stated}
	case startsWithAny(text, remarkWords[:]...), startsWithAny(text, "=== ", "--- ", "ok ", "✓", "✔", "(pass)", "$ ", "> ", "{", `"`):
		return mark{}
	}
	return mark{weight: mention}
}

// hasTrouble reports whether a word of line, or a part of one ("TypeError"),
// speaks of trouble.
func hasTrouble(line string) bool {
	ascii := true
	for i := 0; i+len("err") <= len(line); i++ {
		letter := line[i] | ' ' - 'a'
		if int(letter) >= len(troubleStems) {
			ascii = ascii && line[i] < utf8.RuneSelf
			continue
		}
		for _, stem := range troubleStems[letter] {
			if rest := line[i:]; len(rest) >= len(stem) && rest[1]|' ' == stem[1] && strings.EqualFold(rest[:len(stem)], stem) {
				return true
			}
		}
		for i+1 < len(line) && 'a' <= line[i+1] && line[i+1] <= 'z' {
			i++
		}
	}
	return !ascii && containsAny(line, "échec", "Échec", "шибк", "не найден", "エラー", "失敗", "見つかりません", "错误", "失败", "未找到", "오류", "실패")
}

// troubleStems is indexed by first letter. The compiler lays it out, so it
// costs nothing when the program starts.
var troubleStems = [26][]string{
	0:         {"abort", "already exists"},
	'c' - 'a': {"cannot", "can't", "could not", "couldn't", "conflict"},
	'd' - 'a': {"denied", "does not"},
	'e' - 'a': {"err", "exception", "exited", "expected"},
	'f' - 'a': {"fail", "fatal", "fehl", "falha", "falló", "flag "},
	'i' - 'a': {"invalid", "illegal", "is a directory", "introuvable"},
	'k' - 'a': {"killed"},
	'm' - 'a': {"missing"},
	'n' - 'a': {
		"no such", "not found", "not a ", "not equal", "not permitted", "not defined", "not allowed", "not installed", "no matches", "no space",
		"no module", "nicht gefunden", "no se encontr", "no existe", "não encontr",
	},
	'p' - 'a': {"panic"},
	'r' - 'a': {"refused", "rejected"},
	's' - 'a': {"segmentation", "syntaxfehler"},
	't' - 'a': {"timed out", "terminated"},
	'u' - 'a': {"unable", "unknown", "undefined", "unexpected", "unrecognized", "usage:"},
}

// isDiagnostic knows the findings that start with a location ("a.go:3:1: ...",
// "a.py:3: error: ...", "a.ts(3,1): error ...") or with a linter's code.
func isDiagnostic(line string, indented bool) bool {
	if code, _, spaced := strings.Cut(line, " "); spaced && !indented && isCode(code) {
		return strings.ContainsAny(code[:1], "EFW") || strings.Contains(line, " [*] ")
	}
	column, message := cutLocation(line)
	severity := strings.TrimPrefix(message, "- ")
	switch {
	case message == "", startsWithAny(severity, remarkWords[:]...), strings.HasPrefix(message, "0x"): // a stack frame
		return false
	case indented && !column: // what a test logged
		return false
	case startsWithAny(severity, errorWords[:]...):
		return true
	case indented, strings.HasSuffix(line, "━"): // the heading of an error or of a warning
		return false
	}
	return column || trailingRule(line) != "" && strings.Contains(line, ".go:")
}

// cutLocation returns what follows a leading "file:line:column: ", and whether
// there was a column.
func cutLocation(line string) (column bool, message string) {
	location, message, _ := strings.Cut(line, " ")
	if set("[ERROR] [error] vet: vet.exe: e:").has(location) {
		location, message, _ = strings.Cut(message, " ")
	}
	if strings.IndexByte(location, ':') < 0 {
		return false, ""
	}
	file := strings.TrimRight(location, "0123456789:,()[]")
	position := location[len(file):]
	separators := strings.Trim(position, "0123456789")
	isFile := strings.Contains(file, ".") && !strings.HasSuffix(file, ".")
	isPosition := strings.ContainsAny(position, "0123456789") && strings.Contains(separators, ":")
	isEnded := len(separators) > 1 || strings.HasPrefix(message, "- ") // "host.com:80" is not
	if !isFile || !isPosition || !isEnded {
		return false, ""
	}
	return strings.Count(separators, ":") > 2 || strings.Contains(separators, ","), strings.TrimLeft(message, " ")
}

// isStated reports whether a program says in line that it has met an error.
func isStated(line string) bool {
	if startsWithAny(line, "[ERROR] ", "[error] ", "E: ") {
		return true
	}
	line = strings.TrimPrefix(line, "E   ") // pytest's margin
	end := strings.IndexAny(line, ":：")
	if end < 0 {
		return false
	}
	speaker, message := strings.TrimSpace(line[:end]), line[end+1:]
	speaker, _, _ = strings.Cut(speaker, " [") // Node's "Error [ERR_X]: ..."
	switch {
	case isSeverity(speaker), startsWithAny(speaker, "unknown flag", "unknown shorthand flag", "unknown command", "flag provided but"):
		return !startsWithAny(message, "root:", "__main__:") // Python's logging
	case strings.Contains(speaker, " "):
		return false
	case strings.HasSuffix(speaker, "Error"), strings.HasSuffix(speaker, "Exception"), isShell(speaker):
		return true
	}
	second, _, _ := strings.Cut(strings.TrimSpace(message), ":")
	return isSeverity(second) || isName(speaker) && !strings.Contains(speaker, ".") && isSystemError(message)
}

// isSeverity matches "error", "Fehler" and "fatal error".
func isSeverity(label string) bool {
	for word := range strings.FieldsSeq(label) {
		if !slices.Contains(errorWords[:], word) {
			return false
		}
	}
	return label != ""
}

func isSystemError(line string) bool {
	return containsAny(line, "No such file", "no such file", "not found", "ermission denied", "not permitted",
		"s a directory", "ot a directory", "syntax error", "parse error", "no matches found", "No space left",
		"invalid option", "illegal option", "unrecognized option", "Connection refused",
		"nicht gefunden", "introuvable", "Aucun fichier", "No existe", "não encontrad", "Нет такого", "не найдена",
		"見つかりません", "ありません", "没有那个文件", "未找到")
}

func isShell(speaker string) bool {
	return speaker == "(eval)" || shells.has(speaker[strings.LastIndexByte(speaker, '/')+1:])
}

// isCode reports whether word is a compiler's or linter's code: E501, TS2345.
func isCode(word string) bool {
	letters := 0
	for letters < len(word) && isUpper(word[letters]) {
		letters++
	}
	return 0 < letters && letters <= 3 && len(word)-letters >= 3 && isNumber(word[letters:])
}
