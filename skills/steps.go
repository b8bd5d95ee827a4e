package skills

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/redact"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/text/markdown"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// purposes say what well-known moves are for. Neighbours with one purpose are one step.
func purposes() map[string]string {
	return map[string]string{
		"git fetch": "Fetch the latest commits", "git pull": "Pull the latest commits",
		"git log": "Find out what has changed", "git show": "Read what a commit changed",
		"git switch": "Switch to a branch for the work", "git checkout": "Switch to a branch for the work",
		"git rebase": "Rebase", "git merge": "Merge", "git rebase --continue": "Continue until the rebase is done",
		"git add": "Stage the files that you changed", "git commit": "Commit", "git push": "Push", "git tag": "Tag the commit",
		"gh pr view": "Look at the pull request", "gh pr diff": "Read its changes", "gh pr create": "Open the pull request",
		"gh pr checks": "See how the checks of the pull request stand", "gh pr merge": "Merge the pull request", "gh pr comment": "Comment on the pull request",
		"gh issue view": "Read the issue and its comments", "gh issue comment": "Comment on the issue", "gh issue create": "File the issue",
		"gh run view": "If a check failed in CI, find out why", "gh run list": "Find the run",
		"gh api repos/*/*/pulls/*/comments":                   "Read the review comments",
		"gh api repos/*/*/pulls/*/reviews":                    "Read the review comments",
		"gh api -X POST repos/*/*/pulls/*/comments/*/replies": "Reply to each comment with what was done about it",
	}
}

// An instruction is a numbered step of a draft.
type instruction struct {
	purpose  string
	how      string // empty if the purpose says it all
	optional bool
}

func (in instruction) String() string {
	text := in.purpose + ": " + in.how
	if in.how == "" {
		text = in.purpose + "."
	} else if in.purpose == "" {
		text = "Run " + in.how
	}
	if in.optional {
		return "If needed, " + lowered(text)
	}
	return text
}

// instructions words the outline.
func (d *drafter) instructions() (all []instruction) {
	known := purposes()
	for _, p := range d.parts {
		in := instruction{optional: p.optional}
		in.purpose, in.how = d.word(p.move, known)
		if in.purpose+in.how == "" {
			continue
		}
		if n := len(all) - 1; n >= 0 && in.how != "" && in.purpose != "" && in.purpose == all[n].purpose && !p.optional {
			all[n].how += ", then " + in.how
		} else {
			all = append(all, in)
		}
	}
	if d.onlyReports() {
		all = append(all, instruction{purpose: "Read the code concerned, and check each claim against it"},
			instruction{purpose: "Report what you found" + d.reportParts()})
	}
	return all
}

// word says what a move is for and how it is made, or nothing if no run shows a safe way.
func (d *drafter) word(m *move, known map[string]string) (purpose, how string) {
	verb, _, _ := strings.Cut(d.Name, "-")
	switch skill := strings.TrimPrefix(m.name, skillPrefix); {
	case skill != m.name:
		return "Load the skill " + code(skill) + ", if it is available", ""
	case m.name == editMove && among("address respond reply", verb):
		return "Fix what is valid, after checking each point against the code", ""
	case m.name == editMove && among("fix resolve debug", verb):
		return "Find the cause, and fix it in the code", ""
	case m.name == editMove:
		return "Make the changes, unless they are made already", ""
	case m.edits():
		return d.fileStep(m), ""
	case !m.isCommand():
		return cmp.Or(caption(m, nil), "Use the MCP server"), "call " + code(m.name) + d.arguments(m)
	}
	samples := d.samples(m)
	if len(samples) == 0 {
		return "", ""
	}
	how = strings.Join(codes(newPattern(m, samples).templates()), ", then ")
	if m.check != "" || formats(m.name) {
		return "Check the work, and fix what fails", how
	}
	if m.name == "git log" && d.job.anchor.edits() {
		return "List the commits, back to the last one that " + code(strings.TrimPrefix(d.job.anchor.name, filePrefix)) + " covers", how
	}
	how += conflicts(m.name)
	if flags := inputFlags(samples); len(flags) > 0 && strings.Contains(how, " "+flags[0]+" ") {
		how += ". Write the file for " + code(flags[0]) + " first."
	}
	if purpose = cmp.Or(known[m.name], caption(m, samples)); purpose == "" && m == d.job.anchor && d.job.ordered && d.job.distinct {
		purpose = titleOf(d.Name)
	}
	return purpose, how
}

// conflicts says how to go on from a merge or a rebase that stops.
func conflicts(name string) string {
	const resolve = ". If it stops at conflicts, resolve each so that the intent of both sides is kept, and stage the files"
	switch name {
	case "git merge":
		return resolve + "."
	case "git rebase":
		return resolve + ". Then run `git rebase --continue`, and repeat until it is done."
	}
	return ""
}

// inputFlags returns the flags by which a command is usually given a file that the run wrote for it.
func inputFlags(samples []sample) []string {
	flags := votes{}
	for _, s := range samples {
		if s.input != "" {
			flags.add(s.input, s.session)
		}
	}
	return flags.atLeast(0)
}

// inputOf returns the flag of a command whose value is a file that was written before it.
func inputOf(w *work.Session, st *work.Step, words []string) string {
	for i, value := range words[1:] {
		name := path.Base(value)
		wrote := func(earlier *work.Step) bool {
			return earlier.Call != nil && earlier.Call.Changed() && slices.ContainsFunc(earlier.Call.Paths, func(file string) bool { return path.Base(file) == name }) ||
				slices.ContainsFunc(w.ShellWrites(earlier), func(write shell.Write) bool { return path.Base(write.Path) == name })
		}
		if strings.HasPrefix(words[i], "-") && path.Ext(name) == ".md" && work.Last(w.Steps[:st.At+1], wrote) != nil {
			return words[i]
		}
	}
	return ""
}

// calls yields the calls of the studied runs that were made and that have a move.
func (d *drafter) calls(m *move, yield func(record, *work.Step)) {
	var moves repertoire
	for _, r := range d.records {
		for i := range r.work.Steps {
			st := &r.work.Steps[i]
			if c := st.Call; c != nil && c.Outcome != model.Rejected && c.Outcome != model.Cancelled && slices.Contains(moves.namesIn(st), m.name) {
				yield(r, st)
			}
		}
	}
}

// samples returns the commands by which a move was made: those that worked, if any
// did. A risky one is no example, unless it is the job.
func (d *drafter) samples(m *move) []sample {
	var worked, failed []sample
	var last *episode
	d.calls(m, func(r record, st *work.Step) {
		for _, c := range r.work.Script(st).Commands() {
			s := sample{session: r.session, text: c.Text}
			if len(st.Call.Steps) == 1 {
				s.purpose = st.Call.Detail
			}
			switch {
			case nameOf(c) != m.name, isRisky(c) && !d.job.asksToDestroy():
			case st.Call.Outcome == model.Failed:
				failed = append(failed, s)
			case m.role == look && last == r.episode: // later looks verify what was done
			default:
				last = r.episode
				s.input = inputOf(r.work, st, c.Words)
				worked = append(worked, s)
			}
		}
	})
	if len(worked) == 0 {
		return failed
	}
	return worked
}

// caption returns what agents said a command was for, in words that two sessions
// agree on, or else what its name says.
func caption(m *move, samples []sample) string {
	said := votes{}
	for _, s := range samples {
		for _, w := range wordsOf(s.purpose) {
			said.add(w.stem, s.session)
		}
	}
	scores := map[string]int{}
	for _, s := range samples {
		words := wordsOf(s.purpose)
		if len(words) > 1 && isPlain(s.purpose) && !slices.ContainsFunc(words, func(w word) bool { return len(said[w.stem]) < 2 }) {
			scores[s.purpose] += len(words)
		}
	}
	if len(scores) > 0 {
		return ranked(scores)[0]
	}
	last := path.Base(m.name[max(strings.LastIndexByte(m.name, ' '), strings.LastIndex(m.name, "__"))+1:])
	var words []string
	for _, w := range wordsOf(strings.TrimSuffix(last, path.Ext(last))) {
		words = append(words, w.text)
	}
	switch {
	case len(words) > 1 && (isVerb(words[0]) || among("fetch list search", words[0])):
		return titleOf(strings.Join(words, "-"))
	case strings.HasPrefix(m.name, graphQL+" "):
		return "Look up the " + strings.Join(words, " ")
	}
	return ""
}

func isPlain(text string) bool {
	const longest = 80
	return len(text) <= longest && !hasDigit(text) && !strings.ContainsAny(text, "/`<\n")
}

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

// fileStep names a file by its usual path, with the headings or the keys that its edits were at.
func (d *drafter) fileStep(m *move) string {
	const mostPlaces = 4
	name := strings.TrimPrefix(m.name, filePrefix)
	paths, places := votes{}, votes{}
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
	})
	text, at := "Update "+code(append(paths.atLeast(0), name)[0]), places.atLeast(0)
	at = codes(at[:min(len(at), mostPlaces)])
	switch {
	case path.Ext(name) == ".md" && len(at) > 0:
		text += " in the style of its existing entries. Its sections include " + list(at, "and")
	case path.Ext(name) == ".md":
		text += " in the style of its existing text"
	case len(at) > 0:
		text = "Update " + list(at, "and") + " in" + strings.TrimPrefix(text, "Update")
	}
	return text
}

var changedKey = lazy(`^\+\s*["<]?([\w.-]+)(?:"?\s*[:=]|>)`)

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

// argumentLines match the "name: value" lines of a call's Input.
var argumentLines = lazy(`(?m)^([a-z]\w*): (.+)$`)

// arguments names the arguments that most calls of an MCP tool had, with their
// values where those seldom changed.
func (d *drafter) arguments(m *move) string {
	const longestValue = 60
	sessions, values := votes{}, map[string]votes{}
	d.calls(m, func(r record, st *work.Step) {
		if st.Call.Outcome == model.Failed {
			return
		}
		sessions.add("", r.session)
		for _, match := range argumentLines().FindAllStringSubmatch(st.Call.Input, -1) {
			if sessions.add(match[1], r.session); values[match[1]] == nil {
				values[match[1]] = votes{}
			}
			values[match[1]].add(portable(match[2], r.session), r.session)
		}
	})
	var found []string
	majority := len(sessions[""])/2 + 1
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch usual := append(values[name].atLeast(majority), "")[0]; {
		case len(sessions[name]) < majority:
		case usual != "" && len(usual) <= longestValue && !among(proseFlags, name) && !strings.Contains(usual, redact.Marker):
			found = append(found, code(name+": "+usual))
		default:
			found = append(found, code(name))
		}
	}
	if len(found) == 0 {
		return ""
	}
	return " with " + list(found, "and")
}
