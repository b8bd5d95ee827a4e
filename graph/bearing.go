package graph

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// namesIn returns the names in an error that an edit may have too: what it quotes,
// and what is spelled like an identifier.
func namesIn(line string) []string {
	const shortest = 3
	var found []string
	for at, word := range terms.Words(line) {
		quoted := at > 0 && strings.ContainsRune("'\"`", rune(line[at-1]))
		inPath := at > 0 && line[at-1] == '/' || strings.HasPrefix(line[at+len(word):], "/")
		if len(word) >= shortest && !inPath && (quoted || len(terms.Parts(word)) > 1) {
			found = appendNew(found, word)
		}
	}
	return found
}

// bearing returns the commands among the changes before a pass, and the edits that bear
// on the error: those that change one of its names, else those of its file, else those of code.
func bearing(changes []*model.Event, line string) []*model.Event {
	identifiers := namesIn(line)
	hasName := func(c *model.Call) bool {
		removed, added := changedSides(c)
		unread := c.Input == "" && len(identifiers) > 0 && slices.ContainsFunc(c.Paths, work.IsCode)
		return unread || slices.ContainsFunc(slices.Concat(removed, added), func(text string) bool { return hasAny(text, identifiers) })
	}
	inFile := func(c *model.Call) bool {
		return slices.ContainsFunc(c.Paths, func(file string) bool { return names(line, file) })
	}
	inCode := func(c *model.Call) bool { return slices.ContainsFunc(c.Paths, work.IsCode) }
	some := func(meets func(*model.Call) bool) bool {
		return slices.ContainsFunc(changes, func(e *model.Event) bool { return e.Call.Changed() && meets(e.Call) })
	}
	var keep func(*model.Call) bool
	switch isTest := shell.IsFailedTest(line); {
	case !isTest && some(func(c *model.Call) bool { return hasName(c) && inFile(c) }):
		keep = hasName
	case !isTest && (some(hasName) || some(inFile)):
		keep = func(c *model.Call) bool { return hasName(c) || inFile(c) }
	case some(inCode):
		keep = inCode
	default:
		return changes
	}
	return slices.DeleteFunc(slices.Clone(changes), func(e *model.Event) bool { return e.Call.Changed() && !keep(e.Call) })
}

// lasting returns an edit, or the one that took most of its lines back before the event end.
func lasting(t *model.Thread, edit *model.Event, end int) *model.Event {
	for n := edit.N + 1; n < end && edit.Call.Action == model.Edit; n++ {
		later := t.Event(n)
		if later.Call == nil || !later.Call.Changed() || !slices.Equal(later.Call.Paths, edit.Call.Paths) {
			continue
		}
		_, added := changedSides(edit.Call)
		removed, _ := changedSides(later.Call)
		count := len(added)
		if kept := slices.DeleteFunc(added, func(line string) bool { return slices.Contains(removed, line) }); 2*len(kept) < count {
			edit = later
		}
	}
	return edit
}

func hasAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// changedSides returns the lines that an edit removes and adds. Agents repeat their
// context on both sides, which is left out.
func changedSides(c *model.Call) (removed, added []string) {
	if c.Action == model.Write {
		return nil, strings.Split(c.Input, "\n")
	}
	surplus := make(map[string]int) // how much more often a line is added than removed
	for line := range strings.Lines(c.Input) {
		switch text := strings.TrimSpace(line[1:]); line[0] {
		case '-':
			surplus[text]--
			removed = append(removed, text)
		case '+':
			surplus[text]++
			added = append(added, text)
		}
	}
	return slices.DeleteFunc(removed, func(text string) bool { return surplus[text] >= 0 }),
		slices.DeleteFunc(added, func(text string) bool { return surplus[text] <= 0 })
}

// excerpt returns a few lines of an edit's diff, from the first that has a name of the error.
func excerpt(c *model.Call, line string) []string {
	const perSide, width = 2, 120
	identifiers := namesIn(line)
	pick := func(sign string, side []string) (lines []string) {
		side = slices.DeleteFunc(side, func(text string) bool { return !strings.ContainsFunc(text, unicode.IsLetter) })
		if code := slices.DeleteFunc(slices.Clone(side), isComment); len(code) > 0 {
			side = code
		}
		side = side[max(slices.IndexFunc(side, func(text string) bool { return hasAny(text, identifiers) }), 0):]
		for _, text := range side[:min(len(side), perSide)] {
			lines = append(lines, sign+plain.Line(text, width))
		}
		return lines
	}
	removed, added := changedSides(c)
	return slices.Concat(pick("- ", removed), pick("+ ", added))
}

func isComment(line string) bool {
	return slices.ContainsFunc([]string{"//", "# ", "/*", "* ", "-- "}, func(mark string) bool { return strings.HasPrefix(line, mark) })
}

// correction says how the run that worked differs from the one that failed, if that is little.
func correction(w *work.Session, failed, worked *work.Step) string {
	before, after := w.Wording(failed), w.Wording(worked)
	if !slices.Equal(before, after) {
		return difference(before, after)
	}
	if word := work.DroppedWord(failed, worked); word != "" {
		return "without " + word
	}
	if main := work.MainCommands(w.Script(worked)); len(main) > 0 && main[0].Dir() != "" {
		return "in " + plain.Line(main[0].Dir(), hintSize)
	}
	return ""
}

// difference says in a few words how a command that worked differs from the one that
// failed: "without --lib". It is empty if they differ in more.
func difference(failed, worked []string) string {
	const most = 4
	lacking := func(these, those []string) (words []string) {
		others := strings.Fields(strings.Join(those, " "))
		for word := range strings.FieldsSeq(strings.Join(these, " ")) {
			if i := slices.Index(others, word); i >= 0 {
				others[i] = ""
			} else {
				words = appendNew(words, word)
			}
		}
		return words
	}
	dropped, added := lacking(failed, worked), lacking(worked, failed)
	if wrapper, ok := strings.CutSuffix(strings.Join(worked, " "), strings.Join(failed, " ")); ok {
		added = strings.Fields(wrapper)
	}
	switch {
	case len(dropped) == 1 && len(added) == 1 && strings.Trim(added[0], `'"`) == dropped[0]:
		return "with quotes"
	case len(dropped) > most, len(added) > most, len(dropped)+len(added) == 0, len(strings.Join(slices.Concat(dropped, added), " ")) > hintSize:
		return ""
	case len(added) == 0:
		return "without " + strings.Join(dropped, " ")
	case len(dropped) == 0:
		return "with " + strings.Join(added, " ")
	}
	return strings.Join(added, " ") + " for " + strings.Join(dropped, " ")
}
