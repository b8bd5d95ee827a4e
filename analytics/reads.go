package analytics

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// overAndOver is the number of equal reads that makes a finding. A second look
// is common, and only the token report counts it.
const overAndOver = 3

// A reading is what a read asked for and got. Another range of the same file is
// another reading.
type reading struct {
	path   string
	part   string // the range, or the command
	size   int
	digest uint32
}

// readingOf recognises a read, also by the shell, which is how Codex reads. The
// shell's output has no digest, so its size stands in.
func readingOf(e *model.Event) (r reading, ok bool) {
	switch c := e.Call; {
	case c.Outcome != model.Passed || e.Size == 0 || e.Echo:
	case c.Action == model.Read && len(c.Paths) == 1 && !isPicture(c.Paths[0]):
		return reading{c.Paths[0], c.Detail, e.Size, c.Digest}, true
	case c.Action == model.Shell && len(c.Steps) == 1 && slices.Contains([]string{"cat", "sed", "nl", "head"}, c.Steps[0]):
		command, _, _ := strings.Cut(c.Command, " | ")
		name := strings.Trim(command[strings.LastIndexByte(command, ' ')+1:], `'"`)
		if !strings.ContainsAny(command, "<>$*;&\n") && !strings.Contains(command, " -i") && strings.ContainsAny(name, "./") {
			return reading{path: name, part: c.Command, size: e.Size}, true
		}
	}
	return r, false
}

// isPicture reports whether a transcript has only a stand-in for the file, which
// is the same whatever the file holds.
func isPicture(name string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf"}, strings.ToLower(path.Ext(name)))
}

// A reread is one reading, made several times while the first was still in the
// model's context.
type reread struct {
	path  string
	reads []*model.Event
}

// rereads returns a thread's rereads, in the order of their second reads.
func (s *session) rereads(t *thread) []*reread {
	type seen struct {
		first  *model.Event
		reread *reread
	}
	var (
		all      []*reread
		readings = map[reading]seen{}
		changed  = map[string]int{} // the last edit of each file
		acted    = -1               // the last call that may have changed any file
	)
	for i := range t.events {
		e := &t.events[i]
		if e.Kind == model.Compaction {
			clear(readings)
		}
		if e.Call == nil {
			continue
		}
		r, isRead := readingOf(e)
		if !isRead {
			if work.Acts(e.Call) {
				acted = e.N
				for _, path := range e.Call.Paths {
					changed[path] = e.N
				}
			}
			continue
		}
		before := readings[r]
		switch {
		case before.first == nil, changed[r.path] > before.first.N, r.digest == 0 && acted > before.first.N:
			readings[r] = seen{first: e}
		case before.reread == nil:
			before.reread = &reread{s.file(r.path).path, []*model.Event{before.first, e}}
			readings[r], all = before, append(all, before.reread)
		default:
			before.reread.reads = append(before.reread.reads, e)
		}
	}
	return all
}

func (s *session) repeatedReads(t *thread) []Finding {
	var found []Finding
	for _, r := range s.rereads(t) {
		if len(r.reads) < overAndOver {
			continue
		}
		f := s.finding(RepeatedRead, t, r.reads...)
		f.Subject, f.Summary = r.path, fmt.Sprintf("%s was read %d times, unchanged", r.path, len(r.reads))
		f.advice = advice{ground: reasoned, action: strings.TrimSuffix(f.Remedy, ".")}
		for _, e := range r.reads[1:] {
			f.spend(t, e.N-1, e.N)
		}
		found = append(found, f)
	}
	return found
}
