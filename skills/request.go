package skills

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/work/speech"
)

// particulars match what ties a request to one occasion.
var particulars = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`https?://\S+|[\w.#/-]*\d(?:[\w./-]*\w)?`)
})

// requests returns the most typical ways in which people asked for t, each a
// short sentence of theirs.
func (t *task) requests(limit int) []string {
	const longest = 100 // bytes
	if len(t.cues) == 0 {
		return nil
	}
	said := countSessions(t.runs, func(s step) (stems []string) {
		for _, w := range s.episode.words {
			stems = append(stems, w.stem)
		}
		return stems
	})
	var lex lexicon
	scores, wordings := map[string]int{}, map[string]bool{}
	for _, r := range t.runs {
		for _, sentence := range speech.Sentences(r.episode().request) {
			words := lex.words(sentence, requestWords)
			score, wording := 0, ""
			for _, w := range words {
				score, wording = score+said[w.stem]-1, wording+" "+w.stem
			}
			cued := slices.ContainsFunc(t.cues, func(stem string) bool { return hasStem(words, stem) })
			if cued && len(sentence) <= longest && !wordings[wording] {
				text := particulars().ReplaceAllStringFunc(plain.Line(portable(sentence, r.session), longest), anonymous)
				scores[strings.TrimRight(text, ".!: ")], wordings[wording] = 100*score/(len(words)+2), true
			}
			if cued {
				break // what follows says how, not what
			}
		}
	}
	best := ranked(scores)[:min(len(scores), limit)]
	return slices.DeleteFunc(slices.Clone(best), func(text string) bool { return 2*scores[text] < scores[best[0]] })
}

// anonymous replaces a link, a number or a version, and keeps "e2e" and "s3".
func anonymous(particular string) string {
	switch {
	case strings.HasPrefix(particular, "http"):
		return "URL"
	case isVersion(particular):
		return "X.Y.Z"
	case len(particular) <= 4 && 'a' <= particular[0]|0x20 && particular[0]|0x20 <= 'z':
		return particular
	}
	return "N"
}
