package blame

import (
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/work"
)

// A Fate is what has become of the lines that an edit wrote. Lines that are too
// short to tell apart are not counted.
type Fate struct {
	Written, Gone int
	Reverted      bool // all are gone, and the file has what the edit replaced
	// By is the first edit on record that removed any of them, and ByWork its session.
	By     *work.Step
	ByWork *work.Session
}

// fateOf compares keys, of lines that e wrote, with the keys of the file as it is now.
func (s *Search) fateOf(ctx context.Context, e *edit, keys []string, now string) (Fate, error) {
	keys = slices.DeleteFunc(keys, func(key string) bool { return len(key) < shortest })
	fate := Fate{Written: len(keys)}
	gone := slices.DeleteFunc(keys, func(key string) bool { return strings.Contains(now, key) })
	if fate.Gone = len(gone); fate.Gone == 0 {
		return fate, nil
	}
	fate.Reverted = fate.Gone == fate.Written && !slices.ContainsFunc(e.hunks, func(h *hunk) bool {
		return h.before().joined == "" || !strings.Contains(now, h.before().joined)
	})
	const mostRead = 5
	read := 0
	for i := range slices.Backward(s.Sessions) {
		session := &s.Sessions[i]
		if read == mostRead || session.Ended.Before(e.time()) || !s.edited(session, []string{e.path}) {
			continue
		}
		edits, err := s.load(ctx, session)
		if err != nil {
			return fate, err
		}
		read++
		for _, later := range edits {
			if later.path == e.path && earlier(e, later) < 0 && slices.ContainsFunc(gone, later.removes) {
				fate.By, fate.ByWork = later.step, later.work
				return fate, nil
			}
		}
	}
	return fate, nil
}

func (e *edit) removes(key string) bool {
	return slices.ContainsFunc(e.hunks, func(h *hunk) bool {
		return strings.Count(h.before().joined, key) > strings.Count(h.after().joined, key)
	})
}

// replay puts a deleted file together from the last edit that has all of it, and those that followed.
func (s *Search) replay(ctx context.Context, path string) (string, error) {
	var edits []*edit
	read := 0
	for i := range s.Sessions {
		if read == mostSessions || !s.edited(&s.Sessions[i], []string{path}) {
			continue
		}
		all, err := s.load(ctx, &s.Sessions[i])
		if err != nil {
			return "", err
		}
		read++
		edits = append(edits, slices.DeleteFunc(slices.Clone(all), func(e *edit) bool { return e.path != path })...)
	}
	slices.SortStableFunc(edits, earlier)
	content, known := "", false
	for _, e := range edits {
		for _, h := range e.hunks {
			before, after := strings.Join(h.old, "\n"), strings.Join(h.new, "\n")
			switch {
			case e.whole:
				content, known = after+"\n", true
			case before != "" && strings.Contains(content, before):
				content = strings.Replace(content, before, after, 1)
			default:
				known = false // the numbers of the lines are lost
			}
		}
	}
	if !known {
		return "", ErrNoText
	}
	return content, nil
}
