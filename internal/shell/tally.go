package shell

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/agent-history/agent-history/model"
)

// A tally is a line in which a runner counts its results. Most runners have one,
// in one of two orders:
//
//	Tests: 1 failed, 4 passed, 5 total
//	Fehler: 0, erfolgreich: 5, übersprungen: 0
//
// A log has such words too ("job 2 failed"), so a line is a tally only if nearly
// all of its words are known here.

// A role is what a word means in a tally.
type role uint8

const (
	unknownWord role = iota
	number
	filler  // says nothing
	unit    // the number before it is a time
	subject // "tests" in "2 tests failed"
	other   // a count that decides nothing
	passes
	failures
	errorCount
	oneError
	problems // errors and warnings together
	fixes
	remainder // the errors that were not fixed
	roles
)

var tallyWords = sync.OnceValue(func() map[string]role {
	byRole := [roles]string{
		filler: "found summary result results and with in on out executed ran run completed containing finished time elapsed " +
			"duration detected inspected checked lint build steps done all was were there svelte check 個",
		unit: "ms s sec secs seconds second m min µs us ns",
		subject: "test tests example examples spec specs suite suites runs assertion assertions case cases scenario scenarios " +
			"doctest doctests property properties",
		other: "total file files tasks cached skipped skip skips pending todo ignored measured filtered deselected xfailed xpassed " +
			"flaky excluded invalid warning warnings warn info infos informations hints notes incomplete risky deprecations " +
			"canceled cancelled aborted unexpected notrun inconclusive slow leaky rerun autocorrectable subtests " +
			"gesamt übersprungen warnung ignorée omitido ignorado aviso 合計 スキップ 总计 已跳过 個の警告 个警告 всего пропущено",
		passes: "pass passes passed passing success successes successful succeeded ok " +
			"erfolgreich bestanden réussite réussi superado correcto aprovado superati 合格 成功 通过 已通过 통과 пройдено",
		failures: "fail fails failed failing failure failures errored " +
			"fehlgeschlagen échec échecs fallido fallidos falha 失敗 失败 실패 сбой",
		oneError:   "error erreur erro errore",
		errorCount: "errors fehler erreurs errores erros errori błędy エラー 错误 个错误 個錯誤 오류 ошибок ошибки",
		problems:   "problem problems issue issues offense offenses violation violations",
		fixes:      "fixed corrected",
		remainder:  "remaining",
	}
	words := map[string]role{}
	for r, list := range byRole {
		for word := range strings.FieldsSeq(list) {
			words[word] = role(r)
		}
	}
	return words
})

type token struct {
	role
	value int  // of a number
	then  rune // the first character after it that is no blank
}

// A tally holds the numbers of a line by what they count.
type tally struct {
	sum    [roles]int
	seen   [roles]bool
	counts int
}

// readTally returns what line says if it is a tally.
func readTally(line string) (m mark, ok bool) {
	const longest = 200
	if len(line) > longest || !strings.ContainsAny(line, "0123456789") {
		return m, false
	}
	var buffer [32]token
	tokens, strangers := tokenize(buffer[:0], line)
	var t tally
	for i := range tokens {
		if tokens[i].role == number {
			t.count(tokens, i)
		}
	}
	isData := strings.ContainsAny(line, `"{`) || strings.HasSuffix(line, ",")
	if t.counts == 0 || isData || strangers > 0 && t.counts < 2 {
		return m, false
	}
	return t.mark(), t.countsTrouble() || !t.seen[passes] || !hasTrouble(line) // else we have read only its good half
}

// tokenize returns the words and numbers of line up to its second unknown word,
// and how many unknown words it met. It returns none if the first word is unknown.
func tokenize(tokens []token, line string) (_ []token, strangers int) {
	for len(tokens) < cap(tokens) && strangers < 2 {
		start := strings.IndexFunc(line, func(r rune) bool { return unicode.IsLetter(r) && r != 'ℹ' || '0' <= r && r <= '9' })
		if start < 0 {
			break
		}
		var t token
		t, line = cutToken(line[start:])
		t.then, _ = utf8.DecodeRuneInString(unindented(line))
		if t.role == unknownWord && t.then != '!' {
			if len(tokens) == 0 {
				return nil, 0
			}
			strangers++
		}
		tokens = append(tokens, t)
	}
	if strangers == 2 && len(tokens) < 8 { // a long tally may end in any words, such as a file's name
		return nil, 0
	}
	return tokens, strangers
}

func cutToken(s string) (t token, rest string) {
	if n := digits(s); n > 0 {
		for _, digit := range s[:min(n, 9)] {
			t.value = 10*t.value + int(digit-'0')
		}
		t.role = number
		for n+1 < len(s) && (s[n] == '.' || s[n] == ':') && isDigit(s[n+1]) { // a time or a version
			t.role, n = filler, n+1+digits(s[n+1:])
		}
		return t, s[n:]
	}
	n := strings.IndexFunc(s, func(r rune) bool { return !unicode.IsLetter(r) })
	if n < 0 {
		n = len(s)
	}
	return token{role: tallyWords()[strings.ToLower(s[:n])]}, s[n:]
}

// count adds the number at i to what it counts.
func (t *tally) count(tokens []token, i int) {
	r := countedAfter(tokens[i:])
	if r == unknownWord && i > 0 && tokens[i-1].then != ',' {
		r = tokens[i-1].role
	}
	if r == oneError && (countedAfter(tokens[i:]) == oneError || tokens[i-1].then == '=') { // "error: 404" counts nothing
		r = errorCount
	}
	if r >= subject && r != oneError {
		t.sum[r], t.seen[r] = t.sum[r]+tokens[i].value, true
		t.counts++
	}
}

// countedAfter returns the role of the words that follow a number and say what
// it counts, or unknownWord.
func countedAfter(tokens []token) role {
	r := unknownWord
	for i := 1; i < len(tokens) && unicode.IsLetter(tokens[i-1].then); i++ {
		labelsNext := strings.ContainsRune(":=", tokens[i].then) && i+1 < len(tokens) && tokens[i+1].role == number
		switch next := tokens[i].role; {
		case labelsNext, next < unit:
			return r
		case next == problems && i+1 < len(tokens) && tokens[i+1].role == fixes:
			return fixes
		case next != subject:
			return next
		}
		r = subject
	}
	return r
}

// countsTrouble reports whether the tally has a count of what went wrong, even one of 0.
func (t *tally) countsTrouble() bool {
	return t.seen[failures] || t.seen[errorCount] || t.seen[problems]
}

func (t *tally) mark() mark {
	bad := t.sum[failures] + t.sum[errorCount]
	switch {
	case t.seen[remainder]:
		bad = t.sum[remainder]
	case !t.seen[errorCount]:
		bad += t.sum[problems] - t.sum[fixes]
	}
	m := mark{check: model.Lint}
	if t.seen[passes] || t.seen[failures] || t.seen[subject] {
		m.check = model.Test
	}
	switch {
	case bad > 0:
		m.weight = count
	case t.countsTrouble(), t.sum[passes] > 0 && t.counts > 1:
		m.progress = passedAll
	case t.sum[passes] > 0:
		m.progress = passedPart // the failures may be on the next line
	}
	return m
}

// CheckedNothing reports whether a check's output ends by saying that it met no file or test.
func CheckedNothing(output string) bool {
	output = strings.TrimSpace(output)
	before, last := "", output
	if i := strings.LastIndexByte(output, '\n'); i >= 0 {
		before, last = output[:i], output[i+1:]
	}
	noTests := containsAny(last, "[no tests to run]", "[no test files]", "ok. 0 passed") && scan(before).last(mark.isSuccess) == 0
	return noTests || containsAny(" "+last, " in 0 files", " Checked 0 files", " Ran 0 tests", " No tests found")
}
