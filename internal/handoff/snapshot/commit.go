package snapshot

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/handoff/claim"
)

// CommitMessage proposes a message for the work that summary describes. It has a
// Conventional Commits prefix if most of the recent commits have one.
func CommitMessage(summary string, recent []gitstate.Commit) string {
	statements := claim.Split(summary)
	if len(statements) == 0 {
		return ""
	}
	subject, body := strings.TrimRight(statements[0], "."), statements[1:]
	plainOnes := slices.DeleteFunc(slices.Clone(recent), func(c gitstate.Commit) bool { return isConventional(c.Subject) })
	switch {
	case isConventional(subject):
	case len(plainOnes)*2 < len(recent):
		if first, _, _ := strings.Cut(subject, " "); capital(strings.ToLower(first)) == first {
			subject = strings.ToLower(first) + subject[len(first):]
		}
		subject = commitType(subject) + ": " + subject
	default:
		subject = capital(subject)
	}
	if utf8.RuneCountInString(subject) > titleLength {
		subject, body = plain.Line(subject, titleLength), statements
	}
	if len(body) == 0 {
		return subject
	}
	return subject + "\n\n- " + strings.Join(body, "\n- ")
}

func isConventional(subject string) bool {
	kind, _, found := strings.Cut(subject, ": ")
	kind, _, _ = strings.Cut(strings.TrimSuffix(kind, "!"), "(")
	return found && slices.Contains(strings.Fields("feat fix docs test refactor perf chore build ci style revert"), kind)
}

func commitType(subject string) string {
	switch {
	case says(subject, "fix", "fixed", "fixes", "bug", "no longer"):
		return "fix"
	case says(subject, "refactor", "refactored", "rename", "renamed", "moved", "extracted", "simplified"):
		return "refactor"
	case says(subject, "document", "documented", "docs", "readme"):
		return "docs"
	case says(subject, "test", "tests", "tested"):
		return "test"
	}
	return "feat"
}
