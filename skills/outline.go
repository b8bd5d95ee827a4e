package skills

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/model"
)

const (
	mostParts    = 14
	manySessions = 5
	mostModels   = 25 // commands change, so old runs say little
	// often is the share of runs from which a special step is shown as optional.
	often = 0.3
)

// A part is one step of a job's outline.
type part struct {
	*move
	optional bool // few runs need it
}

// models returns the runs that a job's steps are taken from: the newest that worked,
// and that went the commonest way.
func (j *job) models() []*episode {
	runs := j.runs
	narrow := func(least int, keep func(*episode) bool) {
		if kept := slices.DeleteFunc(slices.Clone(runs), func(e *episode) bool { return !keep(e) }); sessionsOf(kept) >= least {
			runs = kept
		}
	}
	narrow(1, (*episode).wentWell)
	narrow(manySessions, func(e *episode) bool { return !e.borrows && slices.ContainsFunc(e.moves, (*move).special) })
	narrow(2, func(e *episode) bool { return e.has(j.anchor) })
	if way, rival := rivals(runs); way != nil {
		narrow(2, func(e *episode) bool { return e.has(way) && !e.has(rival) })
	}
	return runs[max(len(runs)-mostModels, 0):]
}

// others returns the moves of the jobs that are asked for along with j, and the larger
// one that j mostly comes with, if any. "Open a PR and reply to the thread" makes neither
// a commit part of replying, nor a reply part of opening a PR.
func (j *job) others() (foreign []*move, host *job) {
	along := map[*job]int{}
	for _, e := range j.runs {
		for _, a := range e.asks {
			if a.job != nil && a.job.id != j.id && a.job.anchor != j.anchor {
				along[a.job]++
			}
		}
	}
	for other, n := range along {
		if len(other.runs) > len(j.runs) && ratio(n, len(j.runs)) > most && (host == nil || other.id < host.id) {
			host = other
		}
		for _, m := range append(slices.Clip(other.own), other.anchor) {
			if m == other.anchor || j.fits(m) <= most && other.fits(m) == 1 {
				foreign = append(foreign, m)
			}
		}
	}
	return foreign, host
}

// fits returns the share of j's runs that made a move.
func (j *job) fits(m *move) float64 {
	return ratio(countFunc(j.runs, func(e *episode) bool { return e.has(m) }), len(j.runs))
}

// names reports whether a move is j's own, or has one of j's words in its name.
func (j *job) names(m *move) bool {
	return m == j.anchor || slices.Contains(j.own, m) || slices.ContainsFunc(wordsOf(m.name), func(w word) bool { return slices.Contains(j.stems, w.stem) })
}

// rivals returns two ways to do a job, the commoner first. Like "git rebase" and
// "git merge", they are frequent acts of one program that hardly ever meet.
func rivals(runs []*episode) (way, rival *move) {
	const seldom = 0.2
	counts := tallyOf(runs).moves
	maps.DeleteFunc(counts, func(m *move, n int) bool {
		return m.role != act || !m.isCommand() || n < 2 || ratio(n, len(runs)) < often
	})
	acts := commonest(counts)
	for i, way := range acts {
		for _, rival := range acts[i+1:] {
			both := countFunc(runs, func(e *episode) bool { return e.has(way) && e.has(rival) })
			if strings.Fields(way.name)[0] == strings.Fields(rival.name)[0] && ratio(both, counts[rival]) <= seldom {
				return way, rival
			}
		}
	}
	return nil, nil
}

func commonest(counts map[*move]int) []*move {
	return slices.SortedFunc(maps.Keys(counts), func(a, b *move) int { return cmp.Or(counts[b]-counts[a], byName(a, b)) })
}

// outline returns the moves that make up j, in their usual order.
func (j *job) outline(runs []*episode) []part {
	counts := tallyOf(runs).moves
	foreign, host := j.others()
	var parts []part
	for _, m := range commonest(counts) {
		share := ratio(counts[m], len(runs))
		if share < often || len(parts) == mostParts {
			break
		}
		made := slices.DeleteFunc(slices.Clone(runs), func(e *episode) bool { return !e.has(m) })
		switch {
		case sessionsOf(made) < min(2, sessionsOf(runs)), m.destroys() && !j.asksToDestroy(), m.incidental():
		case host != nil && !j.names(m), slices.Contains(foreign, m) && m.role == act, m.name == editMove && j.anchor.edits():
		case share > most, share == most && m.specialAct(), m.phase() > 0 && m.check != model.Build && len(j.asks) > 0:
			parts = insert(parts, part{move: m}, runs)
		case m.specialAct() && len(j.asks) > 0 && strings.ContainsAny(m.name, " /_"), m.name == "git show":
			parts = insert(parts, part{m, !j.asksFor(m)}, runs)
		}
	}
	// Runs test in different ways, none of which need be frequent.
	isTest := func(m *move) bool { return m.check == model.Test }
	tested := countFunc(runs, func(e *episode) bool { return slices.ContainsFunc(e.moves, isTest) })
	if hasPart(parts, editMove) && ratio(tested, len(runs)) >= often && !slices.ContainsFunc(parts, func(p part) bool { return isTest(p.move) }) {
		tests := slices.DeleteFunc(commonest(counts), func(m *move) bool { return !isTest(m) })
		task := slices.IndexFunc(tests, func(m *move) bool { return strings.Contains(m.name, " run ") }) // it needs no operands
		parts = insert(parts, part{move: tests[max(task, 0)]}, runs)
	}
	return j.trim(parts)
}

// asksFor reports whether people have named a move's subject beside the job, as in
// "bump the version and update the docs".
func (j *job) asksFor(m *move) bool {
	words := wordsOf(m.name)
	return len(words) > 0 && slices.ContainsFunc(j.runs, func(e *episode) bool { return e.says(words[len(words)-1].stem) })
}

// incidental reports whether a move's name says nothing without its operands.
func (m *move) incidental() bool {
	program, rest, _ := strings.Cut(m.name, " ")
	bare := rest == "" || among("cat echo printf sed", program) || strings.HasPrefix(m.name, "git stash")
	return bare && m.role == routine && m.phase() == 0
}

// asksToDestroy reports whether deleting something is what people want of j.
func (j *job) asksToDestroy() bool {
	return 2*countFunc(j.asks, func(a *ask) bool {
		return among("delete remove clean prune reset restart rebuild destroy drop kill wipe", a.verb)
	}) > len(j.asks)
}

// trim drops what is there only for the sake of a commit's message, and what a
// workflow has before it.
func (j *job) trim(parts []part) []part {
	if hasPart(parts, "git commit") || hasPart(parts, "git push") {
		parts = slices.DeleteFunc(parts, func(p part) bool { return p.name == "git log" || p.name == "git show" })
	}
	if j.anchor.name == "git rebase" || j.anchor.name == "git merge" { // its step covers the conflicts
		parts = slices.DeleteFunc(parts, func(p part) bool { return p.name == editMove || strings.HasSuffix(p.name, "--continue") })
	}
	if slices.ContainsFunc(parts, func(p part) bool { return p.role == act && strings.HasPrefix(p.name, mcpPrefix) }) { // what a listing finds is in the arguments that follow
		parts = slices.DeleteFunc(parts, func(p part) bool { return strings.Contains(p.name, "__list_") })
	}
	if !hasPart(parts, "git commit") {
		parts = slices.DeleteFunc(parts, func(p part) bool { return p.name == "git add" })
	}
	for len(j.asks) == 0 && len(parts) > 0 && !parts[0].telling() && parts[0].check == "" {
		parts = parts[1:]
	}
	// Runs that go round several times can outvote the only order that works.
	for from := 0; from < len(parts); from++ {
		to := from
		for to < len(parts) && parts[to].phase() > 0 {
			to++
		}
		slices.SortStableFunc(parts[from:to], func(a, b part) int { return a.phase() - b.phase() })
		from = to
	}
	return parts
}

func hasPart(parts []part, name string) bool {
	return slices.ContainsFunc(parts, func(p part) bool { return p.name == name })
}

// phase ranks the moves that finish any piece of work, from 1. It is 0 for others.
func (m *move) phase() int {
	name := m.name
	if formats(name) {
		name = "format"
	} else if m.check != "" {
		name = "check"
	}
	return 1 + slices.Index([]string{editMove, "format", "check", "git add", "git commit", "git push", "gh pr create"}, name)
}

// insert puts p where most runs agree with it, and as late as they allow.
func insert(parts []part, p part, runs []*episode) []part {
	best, top, agreement := 0, 0, 0
	for i, other := range parts {
		for _, e := range runs {
			if a, b := other.position(e), p.position(e); a >= 0 && b >= 0 {
				agreement += cmp.Compare(b, a)
			}
		}
		if agreement >= top {
			best, top = i+1, agreement
		}
	}
	return slices.Insert(parts, best, p)
}

// position returns where a move stands in an episode, or -1. What finishes work
// counts where it was last done, and all else where it was first tried: a rebase
// that stops at a conflict has begun there.
func (m *move) position(e *episode) int {
	finishes := m.phase() > 1 || strings.HasSuffix(m.name, "--continue") || m.name == "gh pr checks"
	at := -1
	for i, s := range e.steps {
		if s.move != m {
			continue
		}
		if at = i; !finishes && (!s.failed || strings.HasPrefix(m.name, "git ")) {
			break
		}
	}
	return at
}

// ranked returns the keys of counts, the most frequent first.
func ranked[N int | float64](counts map[string]N) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
}
