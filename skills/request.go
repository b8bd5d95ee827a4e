package skills

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/internal/work/speech"
)

// People say what they want first; what follows are the particulars of one case.
const (
	requestBytes = 400
	mostAsks     = 6
	askWords     = 5
)

// An ask is one thing that a request wants: "reply to the thread".
type ask struct {
	*episode
	text  string
	words []word
	verb  string // the first of words, if the ask is an order; "fix" for a symptom
	job   *job   // that it was found to ask for
}

// A word is a word that says something. Synonyms have one stem.
type word struct{ stem, text string }

var (
	// Vague verbs say nothing without their object.
	vagueVerbs = prose.NewList(`add address apply change check commit continue create delete edit file fix handle implement make open
		pull push put raise read remove run set show start test update write`)
	tellingVerbs = prose.NewList(`analyse analyze answer audit backfill backport benchmark bootstrap build bump clean close comment
		configure convert cut debug deploy diagnose document draft export generate import inspect install investigate launch log merge
		migrate monitor post prepare profile promote provision prune publish rebase rebuild refresh regenerate release renew reply
		reproduce rerun reset resolve respond restart restore retry revert review roll rotate scaffold seed ship spawn squash
		summarise summarize sync tag translate triage upgrade upload validate verify`)
	// Whoever reports a symptom wants it fixed.
	symptoms  = prose.NewList(`fail fails failing failed failure failures broken red flaky`)
	questions = prose.NewList(`what whats why how when where which who is are was were does did do should has have isnt`)
	negations = prose.NewList(`dont never no not without`)
	joints    = prose.NewList(`and then also but + &`)
	padding   = prose.NewList(`nice nicely following recent latest upcoming current additional accordingly necessary needed ensure`)
)

func isVerb(text string) bool { return vagueVerbs(text) || tellingVerbs(text) }

func stemOf(text string) string {
	switch {
	case symptoms(text):
		return "fail"
	case among("make open raise log", text):
		text = "create"
	case among("analyse analyze analysis investigation triage", text):
		text = "investigate"
	case among("respond answer", text):
		text = "reply"
	}
	return terms.Stem(text)
}

// knownWords remembers what [wordsIn] gave, since a history has far fewer words than uses of them.
var knownWords sync.Map

// wordsOf returns the distinct words of a text or a name, without numbers and ids.
func wordsOf(text string) (words []word) {
	for _, raw := range terms.Words(text) {
		if raw != "e2e" && hasDigit(raw) {
			continue
		}
		known, found := knownWords.Load(raw)
		if !found {
			known, _ = knownWords.LoadOrStore(strings.Clone(raw), wordsIn(strings.Clone(raw)))
		}
		for _, w := range known.([]word) {
			if !hasStem(words, w.stem) {
				words = append(words, w)
			}
		}
	}
	return words
}

// wordsIn returns no word for a stop word, and several for "ReleaseNotes" or a script without spaces.
func wordsIn(raw string) (words []word) {
	parts := terms.Parts(raw)
	if strings.ContainsFunc(raw, terms.Unspaced) {
		parts = terms.Of(raw)
	} else if len(parts) == 0 || raw == "PRs" || raw == "e2e" {
		parts = []string{raw}
	}
	for _, part := range parts {
		if text := terms.Fold(part); len([]rune(text)) > 1 && !padding(text) && (text == "make" || !prose.IsFiller(text)) {
			words = append(words, word{stemOf(text), text})
		}
	}
	return words
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func hasStem(words []word, stem string) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.stem == stem })
}

// opening returns the start of what the author of a prompt wrote themselves.
func opening(prompt string) string {
	return strings.Clone(speech.Own(strings.ToValidUTF8(prompt[:min(len(prompt), requestBytes)], "")))
}

var (
	links       = lazy(`\[[^\]]*\]\((https?://[^)\s]+)\)?|(https?://\S+)`)
	ticket      = lazy(`^\W*[A-Za-z]+-\d+\W*$`)
	looseEnds   = lazy(`(?i)( (then|before|first|again|too|now|pls|please))?[.!?:, ]*$`)
	particulars = lazy(`[\w.#/-]*\d(?:[\w./-]*\w)?`)
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// asksOf cuts a request at its sentences, and where a new order begins.
func asksOf(e *episode) (asks []*ask) {
	text, linked := withoutLinks(e.request)
	for _, sentence := range prose.Sentences(text) {
		var last *ask
		for _, clause := range clausesOf(sentence) {
			next := newAsk(e, strings.TrimLeft(clause, ",;:+& "))
			if last != nil && last.verb != "" && !next.orders() { // "address the feedback and the failing checks"
				last.extend(clause, next.words)
			} else if last = next; len(last.words) > 0 && len(asks) < mostAsks {
				asks = append(asks, last)
			}
		}
		if len(asks) == mostAsks {
			break
		}
	}
	// An order without an object is about what the request links to.
	for _, a := range asks {
		if linked != "" && len(a.words) == 1 && tellingVerbs(a.verb) && !hasStem(a.words, stemOf(linked)) {
			a.words = append(a.words, word{stemOf(linked), linked})
		}
	}
	return asks
}

// clausesOf cuts a sentence before each mark or word that can join two orders.
func clausesOf(sentence string) (clauses []string) {
	from := 0
	for at := 1; at < len(sentence)-1; at++ {
		next, _, spaced := strings.Cut(sentence[at+1:], " ")
		if strings.IndexByte(",;:", sentence[at]) >= 0 && spaced && next == "" || sentence[at] == ' ' && spaced && joints(next) {
			clauses, from = append(clauses, sentence[from:at]), at
		}
	}
	return append(clauses, sentence[from:])
}

func (a *ask) extend(clause string, words []word) {
	a.text += strings.TrimRight(clause, ".")
	for _, w := range words {
		if len(a.words) < askWords && !hasStem(a.words, w.stem) {
			a.words = append(a.words, w)
		}
	}
}

// withoutLinks puts for each address the kind of thing that it leads to, such as
// "<issue>", and returns the first kind too.
func withoutLinks(text string) (_, first string) {
	if !strings.Contains(text, "://") {
		return text, ""
	}
	kinds := map[string]string{
		"issues": "issue", "browse": "issue", "issue": "issue", "pull": "pr", "merge_requests": "mr", "pull-requests": "pr",
		"discussions": "discussion", "actions": "ci", "pipelines": "ci", "jobs": "ci",
	}
	return links().ReplaceAllStringFunc(text, func(link string) string {
		for segment := range strings.SplitSeq(link[strings.LastIndex(link, "://"):], "/") {
			if kind := kinds[segment]; kind != "" {
				first = cmp.Or(first, kind)
				return "<" + kind + ">"
			}
		}
		return "<url>"
	}), first
}

func newAsk(e *episode, clause string) *ask {
	a := &ask{episode: e, text: speech.Instruction(clause)}
	said := prose.Words(a.text)
	if len(said) == 0 || negations(said[0]) || len(said) > 1 && negations(said[1]) {
		return a
	}
	var names []string
	for field := range strings.FieldsSeq(strings.ReplaceAll(a.text, "pull request", "pr")) {
		if field != "<url>" && (!hasDigit(field) || !ticket().MatchString(field)) { // of a file, only the name counts
			names = append(names, strings.TrimSuffix(path.Base(field), path.Ext(strings.TrimRight(field, ".?!"))))
		}
	}
	a.words = wordsOf(strings.Join(names, " "))
	a.words = a.words[:min(len(a.words), askWords)]
	switch symptom := hasStem(a.words, "fail"); {
	case len(a.words) == 0:
	case isVerb(a.words[0].text) && opensOrder(said, a.words[0].text):
		a.verb = a.words[0].text
	case symptom:
		a.verb = "fix"
	}
	return a
}

// opensOrder reports whether a verb stands where an order has it: "time to publish", not "the publish step".
func opensOrder(said []string, verb string) bool {
	const within = 4
	at := slices.Index(said[:min(len(said), within)], verb)
	return at == 0 || at > 0 && !questions(said[0]) && (said[at-1] == "to" || !slices.ContainsFunc(said[:at], prose.IsStop))
}

// orders reports whether a opens with its verb.
func (a *ask) orders() bool { return a.verb != "" && a.verb == a.words[0].text }

// singles returns the stems of an ask that can stand alone.
func (a *ask) singles() (stems []string) {
	for _, w := range a.words {
		if !vagueVerbs(w.text) {
			stems = append(stems, w.stem)
		}
	}
	return stems
}

// requests returns the most typical ways in which people asked for j, in their words.
func (j *job) requests() []string {
	const quoted, longest = 3, 60
	said := map[string]int{}
	for _, a := range j.asks {
		for _, w := range a.words {
			said[w.stem]++
		}
	}
	scores, wordings, usual := map[string]float64{}, map[string]string{}, map[string]bool{}
	for _, a := range j.asks {
		var stems []string
		typical := 0.0
		for _, w := range a.words {
			stems, typical = append(stems, w.text), typical+ratio(said[w.stem]-1, len(j.asks))
		}
		rambles := len(a.text) > longest || strings.Contains(a.text, " - ") || strings.Contains(a.text, "..")
		if rambles || strings.Contains(a.text, "/") || j.ordered && a.verb == "" && len(a.words) < 2 {
			continue
		}
		text, key := particulars().ReplaceAllStringFunc(portable(a.text, a.session), anonymous), strings.Join(stems, " ")
		text = looseEnds().ReplaceAllString(text, "")
		if had := wordings[key]; had == "" || len(text) < len(had) {
			wordings[key] = text
		}
		unusual := countFunc(a.words, func(w word) bool { return said[w.stem] == 1 }) // particulars, and slips of the hand
		scores[key] += typical * typical / float64((len(prose.Words(text))+1)*(1+unusual))
		if usual[key] = unusual == 0; a.orders() {
			scores[key] += typical / 2
		}
	}
	var found []string
	for _, key := range ranked(scores)[:min(len(scores), quoted)] {
		if len(found) == 0 || usual[key] {
			found = append(found, wordings[key])
		}
	}
	return found
}

// anonymous replaces a number or a version, and keeps "e2e" and "s3".
func anonymous(particular string) string {
	switch {
	case isVersion(particular):
		return "X.Y.Z"
	case len(particular) <= 4 && unicode.IsLetter(rune(particular[0])):
		return particular
	}
	return "N"
}
