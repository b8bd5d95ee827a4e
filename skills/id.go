package skills

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/agent-history/agent-history/model"
)

// identify gives each job the id of its founding move: the first of its own to have
// recurred. Later runs change its counts and its outline, but not that. Where two
// jobs have one founder, the older keeps it.
func identify(jobs []*job) {
	used := map[string]bool{}
	byAge := slices.Clone(jobs)
	slices.SortStableFunc(byAge, func(a, b *job) int { return a.runs[0].time.Compare(b.runs[0].time) })
	for _, j := range byAge {
		ids := j.ids()
		for n := 2; j.id == ""; n++ {
			if i := slices.IndexFunc(ids, func(id string) bool { return !used[id] }); i >= 0 {
				j.id, used[ids[i]] = ids[i], true
			}
			ids = []string{idOf(fmt.Sprintf("%s\n%d", j.anchor.name, n))}
		}
	}
}

// ids returns the ids that j may have or have had, the best first.
func (j *job) ids() (ids []string) {
	counts, firstSeen := tallyOf(j.runs).moves, map[*move]*model.Session{}
	var founders []*move
	for _, e := range j.runs {
		for _, m := range e.moves {
			if firstSeen[m] == nil {
				firstSeen[m] = e.session
			} else if firstSeen[m] != e.session && ratio(counts[m], len(j.runs)) > most {
				founders = appendNew(founders, m)
			}
		}
	}
	// What merely looks is shared by many jobs, and so is a file.
	for _, wanted := range []func(*move) bool{
		func(m *move) bool { return m.role == act && !m.edits() && slices.Contains(j.own, m) },
		func(m *move) bool { return m.role == act && !m.edits() }, (*move).telling, (*move).isCommand,
	} {
		for _, m := range founders {
			if wanted(m) {
				ids = appendNew(ids, idOf(m.name))
			}
		}
	}
	return ids
}

func idOf(founder string) string {
	sum := sha256.Sum256([]byte(founder))
	return fmt.Sprintf("wf-%x", sum[:6])
}
