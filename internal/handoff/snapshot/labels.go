package snapshot

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A part is what a passage of a handoff's summary is about.
type part string

// The parts, by the labels that [Snapshot.AsHandoff] writes.
const (
	unlabelled part = ""
	goal       part = "Goal"
	done       part = "Done"
	inProgress part = "In progress"
	next       part = "Next"
	blocked    part = "Blocked"
	questions  part = "Open questions"
	decisions  part = "Decisions"
	pitfalls   part = "Pitfalls"
	other      part = "Other"
)

// labelled returns the part that a label names.
func labelled(label string) part {
	switch strings.ToLower(flat(strings.Trim(label, "#*_ "))) {
	case "goal", "task", "objectif":
		return goal
	case "done", "completed", "finished", "fait", "terminé":
		return done
	case "in progress", "wip", "remaining", "not done", "not finished", "unfinished", "pending", "failing", "broken", "en cours",
		"still failing", "still broken", "still open", "still to do", "left to do":
		return inProgress
	case "next", "next step", "next steps", "next actions", "todo", "to do", "will do", "à faire":
		return next
	case "blocked", "blocker", "blockers", "blocked on", "blocked by", "waiting on", "waiting for", "bloqué":
		return blocked
	case "open questions", "open question", "questions", "question":
		return questions
	case "decision", "decisions", "decided", "key decisions", "décision", "décisions":
		return decisions
	case "pitfall", "pitfalls", "tried":
		return pitfalls
	case "other":
		return other
	}
	return unlabelled
}

// isDash reports whether a dash that can end a label is at item[i]. A hyphen within a word is none.
func isDash(item string, i int) bool {
	r, _ := utf8.DecodeRuneInString(item[i:])
	return r == '—' || r == '–' || r == '-' && strings.HasSuffix(item[:i], " ") && strings.HasPrefix(strings.TrimLeft(item[i:], "-")+" ", " ")
}

// partOf reads a label such as "Blocked:", "Blocked -" or "## Blockers" at the start of an item.
func partOf(item string) (_ part, rest string) {
	if i := strings.IndexAny(item, "—–-"); i > 0 && isDash(item, i) && labelled(item[:i]) != unlabelled {
		item = item[:i] + ":" + strings.TrimLeft(item[i:], "—–-")
	}
	label, rest, hasColon := strings.Cut(item, ":")
	rest = strings.TrimSpace(strings.TrimLeft(rest, "* "))
	if p := labelled(label); p != unlabelled {
		return p, rest
	}
	if strings.HasPrefix(item, "#") || hasColon && rest == "" {
		return inProgress, "" // a heading that we do not know must not pass for finished work
	}
	return unlabelled, item
}

// cutAtLabels cuts "Done: a. Blocked: b" before each label within it. under is the
// part that the item stands in. A label in code or in quotes is text.
func cutAtLabels(item string, under part) (pieces []string) {
	start, quoted := 0, false
	for i, r := range item {
		if r == '`' || r == '"' {
			quoted = !quoted
		}
		if quoted || r != ':' && !isDash(item, i) {
			continue
		}
		at, p := labelBefore(item[start:i], item[i:])
		// A decision has labels of its own, and what is not ours is left whole.
		staysWhole := under == other || under == decisions && p == decisions
		if p == unlabelled || at > 0 && staysWhole {
			continue
		}
		if before := strings.TrimRight(item[start:start+at], " ,;|/—–-"); before != "" {
			pieces = append(pieces, before)
		}
		start, under = start+at, p
	}
	return append(pieces, item[start:])
}

// labelBefore finds the label that ends the text before a colon or a dash, with which after
// starts. It must begin a clause, as in "works; blocked -", or have a capital and a
// colon, as in "works Blocked:".
func labelBefore(text, after string) (at int, _ part) {
	const longest = 40 // bytes of a label with its emphasis
	if strings.HasPrefix(after, "::") || strings.HasPrefix(after, ":/") {
		return 0, unlabelled // a name in code, or an address
	}
	previous := ' '
	from := max(len(text)-longest, 0)
	for i, r := range text[from:] {
		at, atWord := from+i, unicode.IsSpace(previous) && !unicode.IsSpace(r) && (i > 0 || from == 0)
		previous = r
		if !atWord {
			continue
		}
		p := labelled(text[at:])
		if p == unlabelled {
			continue
		}
		last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(text[:at]))
		beginsClause := at == 0 || strings.ContainsRune(".,;!?|/—–-", last)
		standsOut := (unicode.IsUpper(r) || r == '*') && !slices.Contains([]part{goal, questions, other}, p)
		if beginsClause || standsOut && after[0] == ':' {
			return at, p
		}
	}
	return 0, unlabelled
}
