package skills

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/redact"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// purposes say what well-known moves are for. Neighbours with one purpose are one step.
func purposes() map[string]string {
	const branching = "Unless the work has a branch of its own, start one from the default branch"
	return map[string]string{
		"git fetch": "Fetch the latest commits", "git pull": "Pull the latest commits",
		"git log": "Find out what has changed", "git show": "Read what a commit changed",
		"git switch": branching, "git checkout": branching,
		"git rebase": "Rebase", "git merge": "Merge", "git rebase --continue": "Continue until the rebase is done",
		"git add": "Commit", "git commit": "Commit", "git push": "Push", "git tag": "Tag the commit",
		"gh pr view": "Look at the pull request", "gh pr diff": "Read its changes", "gh pr create": "Open the pull request",
		"gh pr checks": "See how CI stands, and if a check has failed, find out why and fix that too", "gh pr merge": "Merge the pull request", "gh pr comment": "Comment on the pull request",
		"gh issue view": "Read the issue and its comments", "gh issue comment": "Comment on the issue", "gh issue create": "File the issue",
		"gh run view": "If a check failed in CI, find out why", "gh run list": "Find the run",
		"gh api repos/*/*/pulls/*/comments":                   "Read the review comments",
		"gh api repos/*/*/pulls/*/reviews":                    "Read the review comments",
		"gh api repos/*/*/issues/*/comments":                  "Read the general comments",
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
		return "Where it applies, " + lowered(text)
	}
	return text
}

// instructions words the outline.
func (d *drafter) instructions() (all []instruction) {
	known := purposes()
	if _, host := d.job.others(); host != nil && len(host.requests()) > 0 {
		text := "If the user also says '" + host.requests()[0] + "', do that first, and name and link its result here"
		all = append(all, instruction{purpose: text})
	}
	if hasPart(d.parts, "git merge") {
		known["git add"] = "If that leaves anything uncommitted, commit it"
		known["git commit"] = known["git add"]
	}
	for _, p := range d.parts {
		in := instruction{optional: p.optional}
		in.purpose, in.how = d.word(p.move, known)
		local := strings.Contains(in.how, "=~/") // it records a path of one machine
		dispensable := p.optional || local || p.role == look && p.move != d.job.anchor
		if in.purpose == "" && (in.how == "" || dispensable) { // nobody could tell what it is for
			continue
		}
		joins := in.how != "" && in.purpose != "" && !p.optional
		if n := len(all) - 1; joins && n >= 0 && in.purpose == all[n].purpose {
			all[n].how += ", then " + in.how
		} else {
			all = append(all, in)
		}
	}
	if d.onlyReports() {
		all = append(all, instruction{purpose: "Read the code concerned, and check each claim against it"},
			instruction{purpose: "Report what you found, with the evidence and what you recommend"})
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
		return "Fix what is valid, after checking each point against the code. Tell the user of any point that you leave, and why", ""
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
	pattern := newPattern(m, samples)
	pattern.named = nameWords(d.Name)
	how = strings.Join(codes(pattern.templates()), ", then ")
	if m.check != "" || formats(m.name) {
		return "Check the work, and fix what fails", how
	}
	if m.name == "git log" && d.job.anchor.edits() {
		return "List the commits, back to the last one that " + code(strings.TrimPrefix(d.job.anchor.name, filePrefix)) + " covers", how
	}
	how += conflicts(m.name)
	how += writing(how, samples)
	if m.name == "gh pr view" && d.parts[len(d.parts)-1].move == m && hasPart(d.parts, "gh pr create") {
		return "Confirm that its title, base and state are as intended", how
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

// writing says which file a command needs, and what the text that it posts is like.
func writing(how string, samples []sample) (text string) {
	flags := votes{}
	for _, s := range samples {
		flags.add(s.input, s.session)
	}
	for _, flag := range flags.atLeast(0) {
		if flag != "" && strings.Contains(how, " "+flag+" ") {
			text = " Write the file for " + code(flag) + " first."
		}
	}
	if text != "" || strings.Contains(how, "<body>") {
		text += conventions(samples)
	}
	if text == "" {
		return ""
	}
	return "." + text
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
				s.input, s.document = inputOf(r.work, st, c.Words)
				s.document = cmp.Or(s.document, st.Call.Command)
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
	case len(words) > 1 && (isVerb(words[0]) && words[0] != "pull" || among("fetch list search", words[0])):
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
	return " with " + list(found)
}
