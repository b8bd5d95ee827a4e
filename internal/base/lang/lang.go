// Package lang translates what a person reads. What agents read, what is stored or
// written to a file, and JSON are always English.
//
// A message is known by its English text, which may be a format of package fmt.
// A catalogue has each message on a line, with its translation on the next:
//
//	Saved checkpoint %s for %s.
//	Point d'étape %s enregistré pour %s.
//
// White space around a message is no part of it, and a line break within it is written \n.
// The test of this package finds the messages that a catalogue lacks.
package lang

import (
	"cmp"
	_ "embed"
	"fmt"
	"strings"
	"sync"
)

// A Language is one that we speak. The zero value is English.
type Language string

// The languages.
const (
	English Language = ""
	French  Language = "fr"
)

// Of returns the language that the user's variables ask for. LANGUAGE may list
// several, and as in gettext does not count in the locale "C".
func Of(get func(name string) string) Language {
	locale := cmp.Or(get("LC_ALL"), get("LC_MESSAGES"), get("LANG"))
	if locale != "C" && locale != "POSIX" {
		locale = cmp.Or(get("LANGUAGE"), locale)
	}
	for name := range strings.SplitSeq(strings.ToLower(cmp.Or(get("HANDOFF_LANG"), locale)), ":") {
		code, _, _ := strings.Cut(strings.NewReplacer("-", "_", ".", "_", "@", "_").Replace(strings.TrimSpace(name)), "_")
		switch code {
		case "fr", "french", "français":
			return French
		case "en":
			return English
		}
	}
	return English
}

//go:embed fr.txt
var frenchText string

var french = sync.OnceValue(func() map[string]string {
	catalogue := map[string]string{}
	for entry := range strings.SplitSeq(strings.ReplaceAll(frenchText, "\r", ""), "\n\n") {
		if message, translation, ok := strings.Cut(strings.TrimSpace(entry), "\n"); ok {
			catalogue[strings.ReplaceAll(message, `\n`, "\n")] = strings.ReplaceAll(translation, `\n`, "\n")
		}
	}
	return catalogue
})

// Text translates a message. One that the catalogue lacks stays as it is.
func (l Language) Text(message string) string {
	if l != French {
		return message
	}
	key := strings.TrimSpace(message)
	if translation, ok := french()[key]; ok {
		return strings.Replace(message, key, translation, 1)
	}
	return message
}

// Sprintf translates a format, and fills it in.
func (l Language) Sprintf(format string, args ...any) string {
	return fmt.Sprintf(l.Text(format), args...)
}

// IsSingular reports whether a noun is singular after a count.
func (l Language) IsSingular(n int64) bool { return n == 1 || n == 0 && l == French }
