package skills

import (
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/text/markdown"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// votes count the sessions in which each text occurs. They are cast in the order of history.
type votes map[string][]*model.Session

func (v votes) add(text string, s *model.Session) {
	if had := v[text]; len(had) == 0 || had[len(had)-1] != s {
		v[text] = append(had, s)
	}
}

// atLeast returns the texts that so many sessions have, and at least two, the commonest first.
func (v votes) atLeast(sessions int) []string {
	counts := map[string]int{}
	for text, had := range v {
		if len(had) >= max(sessions, 2) {
			counts[text] = len(had)
		}
	}
	return ranked(counts)
}

// fileStep says how a document or a manifest is edited: by its usual path, and with
// the headings or the keys that its edits were at.
func (d *drafter) fileStep(m *move) string {
	const mostPlaces, share = 4, 4 // one session in so many
	name := strings.TrimPrefix(m.name, filePrefix)
	paths, places, raised := votes{}, votes{}, votes{}
	d.calls(m, func(r record, st *work.Step) {
		for _, file := range st.Call.Paths {
			if rel, inside := project.Rel(r.work.Folder(), file); inside && path.Base(rel) == name {
				paths.add(rel, r.session)
			}
		}
		for line := range strings.Lines(st.Call.Input) {
			if place := placeIn(line, name); place != "" && len(st.Call.Paths) == 1 {
				places.add(place, r.session)
			}
		}
		raised.add(raisedPart(st.Call.Input), r.session)
	})
	file, at := code(append(paths.atLeast(0), name)[0]), places.atLeast((sessionsOf(d.models)+share-1)/share)
	at = at[:min(len(at), mostPlaces)]
	switch part := append(raised.atLeast(0), "")[0]; {
	case path.Ext(name) == ".md":
		return "Update " + file + ", adding what has changed in the style of the existing entries, which stay" + sections(at)
	case len(at) == 0:
		return "Update " + file
	case part != "":
		return "Raise " + list(codes(at)) + " in " + file + ", by its " + part + " number unless the user says otherwise"
	}
	return "Update " + list(codes(at)) + " in " + file
}

// sections says where entries go. One heading above the others is the place of them all.
func sections(headings []string) string {
	level := func(heading string) int { return markdown.Read(heading).Level }
	slices.SortStableFunc(headings, func(a, b string) int { return level(a) - level(b) })
	switch {
	case len(headings) == 0:
		return ""
	case len(headings) > 1 && level(headings[0]) < level(headings[1]):
		return ". New entries go under " + code(headings[0]) + ", in a section such as " + strings.Join(codes(headings[1:]), ", ")
	}
	return ". New entries go in a section such as " + strings.Join(codes(headings), ", ")
}

var (
	changedKey     = lazy(`^\+\s*["<]?([\w.-]+)(?:"?\s*[:=]|>)`)
	changedVersion = lazy(`(?m)^-.*?\b(\d+)\.(\d+)\.\d+.*\n\+.*?\b(\d+)\.(\d+)\.\d+`)
)

// placeIn returns the heading that a line of a diff shows, or the key that it sets.
func placeIn(line, file string) string {
	if path.Ext(file) != ".md" {
		return append(changedKey().FindStringSubmatch(line), "", "")[1]
	}
	text := strings.TrimSpace(strings.TrimLeft(line, "+- "))
	if markdown.Read(text).Kind != markdown.Heading || hasDigit(text) {
		return ""
	}
	return text
}

// raisedPart returns the part of a version that a diff changes, or "".
func raisedPart(diff string) string {
	switch v := changedVersion().FindStringSubmatch(diff); {
	case v == nil:
		return ""
	case v[1] != v[3]:
		return "major"
	case v[2] != v[4]:
		return "minor"
	}
	return "patch"
}

// inputOf returns the flag of a command whose value is a document that was written
// before it, and that document.
func inputOf(w *work.Session, st *work.Step, words []string) (flag, text string) {
	for i, value := range words[1:] {
		name := path.Base(value)
		if !strings.HasPrefix(words[i], "-") || path.Ext(name) != ".md" {
			continue
		}
		for k := st.At; k >= 0; k-- {
			earlier := &w.Steps[k]
			if c := earlier.Call; c != nil && c.Changed() && len(c.Paths) == 1 && path.Base(c.Paths[0]) == name {
				return words[i], c.Input
			}
			writes := w.ShellWrites(earlier)
			if at := slices.IndexFunc(writes, func(write shell.Write) bool { return path.Base(write.Path) == name }); at >= 0 {
				return words[i], writes[at].Text
			}
		}
	}
	return "", ""
}

// conventions says what the texts that a step posted have in common: their headings,
// and sentences such as a signature.
func conventions(samples []sample) string {
	const mostHeadings, fewestWords = 4, 5
	all, headings, sentences := votes{}, votes{}, votes{}
	for _, s := range samples {
		all.add("", s.session)
		for line := range strings.SplitSeq(strings.ReplaceAll(s.document, `\n`, "\n"), "\n") {
			line, _, _ = strings.Cut(line, "' -") // the end of a quoted argument
			line = strings.Trim(line, "+-*_'\"\\) ")
			if _, heading, found := strings.Cut(line, "## "); found && isPlain(heading) {
				headings.add(heading, s.session)
				continue
			}
			for _, sentence := range prose.Sentences(line) {
				isCode := strings.ContainsAny(sentence, "{=$") || strings.Contains(sentence, " -")
				if !isCode && isPlain(sentence) && len(prose.Words(sentence)) >= fewestWords {
					sentences.add(sentence, s.session)
				}
			}
		}
	}
	least, text := (len(all[""])+2)/3, ""
	if found := headings.atLeast(least); len(found) > 1 {
		text += " Give the text sections such as " + list(found[:min(len(found), mostHeadings)]) + "."
	}
	if found := sentences.atLeast(least); len(found) > 0 {
		text += " Include this line in the text: " + code(portable(found[0], samples[0].session))
	}
	return text
}

// glossary explains the placeholders of some steps whose names leave a doubt.
func glossary(steps string) (lines []string) {
	for _, entry := range [][2]string{
		{"<pr>", "the number of the pull request that the user names, or else of the current branch's (`gh pr view --json number`)"},
		{"<base>", "the branch that the work is based on: the pull request's (`gh pr view --json baseRefName`), or else the default branch"},
		{"<range>", "the commits that are not covered yet, such as `<last tag>..HEAD`"},
		{"<number>", "the number in the link or the request that the work began with"},
		{"<run>", "the id of the CI run, from the link of the check"},
		{"-id>", "Each `<…-id>` is in the output of an earlier step"},
		{"<body>", "a text that you write: short, and saying what was found and what was done about it"},
	} {
		switch placeholder, meaning := entry[0], entry[1]; {
		case !strings.Contains(steps, placeholder):
		case placeholder[0] == '<':
			lines = append(lines, code(placeholder)+" is "+meaning+".")
		default:
			lines = append(lines, meaning+".")
		}
	}
	return lines
}
