// Package markup takes a harness's tags out of a message.
//
// Harnesses mark their own text with tags that look like XML, but nothing in them
// is escaped, and people and files quote them. So a tag counts only where a
// harness would put it: at the start of a text, or on lines that end it. And
// where a quoted tag leaves doubt about the end of an element, the harness gets
// the doubtful part, so that a file's text never becomes a person's words.
package markup

import (
	"slices"
	"strings"
	"unicode"
)

// LeadingTag returns the name of the tag that text starts with.
func LeadingTag(text string) string {
	rest, ok := strings.CutPrefix(text, "<")
	if name := LeadingID(rest); ok && HasPrefix(rest[len(name):], ">", " ", "\n") {
		return name
	}
	return ""
}

// CutElement splits text that starts with <tag>inner</tag>.
func CutElement(text, tag string) (inner, rest string, ok bool) {
	if LeadingTag(text) != tag {
		return "", text, false
	}
	_, rest, _ = strings.Cut(text, ">")
	return strings.Cut(rest, "</"+tag+">")
}

// Element returns what the first <tag> in text holds.
func Element(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inner)
}

// A Wrapper is an element that a harness put beside a person's words.
type Wrapper struct{ Tag, Text string }

// CutWrappers takes the elements whose tags isWrapper accepts off the start of
// text. Each reaches to the last of its closing tags.
func CutWrappers(text string, isWrapper func(tag string) bool) (rest string, wrappers []Wrapper) {
	const most = 64 // each costs a search of the whole text
	for rest = strings.TrimSpace(text); len(wrappers) < most; {
		tag := LeadingTag(rest)
		if tag == "" || !isWrapper(tag) {
			break
		}
		_, body, _ := strings.Cut(rest, ">")
		end := strings.LastIndex(body, "</"+tag+">")
		if end < 0 {
			break
		}
		wrappers = append(wrappers, Wrapper{tag, strings.TrimSpace(body[:end])})
		rest = strings.TrimSpace(body[end+len("</"+tag+">"):])
	}
	return rest, wrappers
}

// CutTrailer splits text that ends in an element on lines of its own. The element
// reaches back to the first of its opening tags.
func CutTrailer(text, tag string) (rest, inner string, ok bool) {
	open, closed := strings.CutSuffix(strings.TrimRight(text, "\n"), "</"+tag+">")
	rest, inner, opened := strings.Cut(open, "\n<"+tag+">")
	if !closed || !opened {
		return text, "", false
	}
	return strings.TrimSpace(rest), strings.TrimSpace(inner), true
}

// IsHarnessTag reports whether a tag is of the sort that programs make up, such
// as ci-event or system_info. Those of HTML are single words. One that is named
// for the user, or for a paste, holds a person's words.
func IsHarnessTag(tag string) bool {
	return strings.ContainsAny(tag, "-_") && !HasPrefix(tag, "user", "pasted")
}

// IsEnvelope reports whether all of text is one element that a program wrote.
func IsEnvelope(text string) bool {
	tag := LeadingTag(text)
	return IsHarnessTag(tag) && strings.HasSuffix(text, "</"+tag+">")
}

// LeadingID returns the letters, digits, "-" and "_" that s starts with.
func LeadingID(s string) string {
	rest := strings.TrimLeftFunc(s, func(r rune) bool {
		return r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
	})
	return s[:len(s)-len(rest)]
}

// HasPrefix reports whether s starts with any of the prefixes.
func HasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
