package blame

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// An edit is what one step did to one file.
type edit struct {
	work  *work.Session
	step  *work.Step
	path  string // relative to the repository
	hunks []*hunk
	whole bool // its hunk is the file's new content
}

// A hunk replaces consecutive lines by others. Both sides may have context.
type hunk struct {
	old, new []string
	// loose says that the new side may start and end within a line.
	loose bool

	sides [2]*side // of old and new, once they are needed
}

func (e *edit) time() time.Time {
	if e.step.Time.IsZero() {
		return e.work.Started
	}
	return e.step.Time
}

func earlier(a, b *edit) int { return cmp.Or(a.time().Compare(b.time()), a.step.At-b.step.At) }

// editsOf returns the edits of a step, whose input is loaded.
func (s *Search) editsOf(w *work.Session, st *work.Step) []*edit {
	if st.Call == nil || st.Echo || st.Inherited {
		return nil
	}
	var all []*edit
	add := func(file string, whole bool, hunks ...*hunk) {
		if !project.IsPlan(file) {
			all = append(all, &edit{w, st, s.Rel(w.Session, file), hunks, whole})
		}
	}
	switch c := st.Call; {
	case st.IsRun():
		for _, write := range w.ShellWrites(st) {
			add(write.Path, write.Whole, &hunk{new: splitLines(write.Text), loose: write.Partial})
		}
	case !c.Changed() || len(c.Paths) == 0:
	case c.Action == model.Write:
		add(c.Paths[0], true, &hunk{new: splitLines(c.Input)})
	case strings.HasPrefix(c.Input, "*** "):
		for _, section := range patchSections(c.Input) {
			if file := fullPath(c.Paths, section.name); file != "" {
				add(file, section.adds, parseHunks(section.lines, false)...)
			}
		}
	default:
		add(c.Paths[0], false, parseHunks(splitLines(c.Input), true)...)
	}
	return all
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
}

// A section is one file's part of a patch in the "*** Begin Patch" format.
type section struct {
	name  string
	adds  bool
	lines []string
}

func patchSections(patch string) []section {
	var all []section
	for _, line := range splitLines(patch) {
		heading, name, _ := strings.Cut(line, ": ")
		switch last := len(all) - 1; {
		case heading == "*** Add File", heading == "*** Update File", heading == "*** Delete File":
			all = append(all, section{name: strings.TrimSpace(name), adds: heading == "*** Add File"})
		case last < 0:
		case heading == "*** Move to":
			all[last].name = strings.TrimSpace(name)
		case !strings.HasPrefix(line, "*** "):
			all[last].lines = append(all[last].lines, line)
		}
	}
	return all
}

// fullPath returns the one of a call's paths that a patch calls name.
func fullPath(paths []string, name string) string {
	name = strings.TrimLeft(path.Clean(strings.ReplaceAll(name, `\`, "/")), "./")
	best := ""
	for _, p := range paths {
		if strings.HasSuffix(p, name) && (best == "" || len(p) < len(best)) {
			best = p
		}
	}
	return best
}

// parseHunks reads a diff. In a list of replacements, each is its old lines and
// then its new ones, and no "@@" stands between them.
func parseHunks(lines []string, replacements bool) []*hunk {
	h := &hunk{loose: replacements}
	hunks, sign := []*hunk{h}, byte(' ')
	for _, line := range lines {
		previous := sign
		var text string
		sign, text = cutSign(line)
		if strings.HasPrefix(line, "@@") || replacements && sign == '-' && previous == '+' {
			h = &hunk{loose: replacements}
			hunks = append(hunks, h)
		}
		h.add(sign, text)
	}
	return slices.DeleteFunc(hunks, func(h *hunk) bool { return len(h.old)+len(h.new) == 0 })
}

func cutSign(line string) (sign byte, text string) {
	switch {
	case line == "":
		return ' ', ""
	case strings.HasPrefix(line, "@@"), line[0] == '\\':
		return '@', ""
	case line[0] == '+', line[0] == '-', line[0] == ' ':
		return line[0], line[1:]
	}
	return '+', line // some tools take the new code without signs
}

func (h *hunk) add(sign byte, text string) {
	if sign == '-' || sign == ' ' {
		h.old = append(h.old, text)
	}
	if sign == '+' || sign == ' ' {
		h.new = append(h.new, text)
	}
}

// A side is the old or the new lines of a hunk, as they are compared.
type side struct {
	text
	changed []bool // for each line: the other side lacks it
	// The lines before first, and from end on, are the same on both sides.
	first, end int
}

// before and after return the hunk's sides.
func (h *hunk) before() *side { return h.side(0, h.old, h.new) }
func (h *hunk) after() *side  { return h.side(1, h.new, h.old) }

func (h *hunk) side(i int, own, other []string) *side {
	if h.sides[i] != nil {
		return h.sides[i]
	}
	s := &side{text: newText(own), changed: make([]bool, len(own))}
	// Context at the ends goes first, so that of two equal lines the new one is left.
	start, end := 0, 0
	for start < min(len(own), len(other)) && own[start] == other[start] {
		start++
	}
	for end < min(len(own), len(other))-start && own[len(own)-1-end] == other[len(other)-1-end] {
		end++
	}
	s.first, s.end = start, len(own)-end
	unmatched := map[string]int{}
	for _, line := range other[start : len(other)-end] {
		unmatched[line]++
	}
	for j := start; j < len(own)-end; j++ {
		unmatched[own[j]]--
		s.changed[j] = unmatched[own[j]] < 0
	}
	h.sides[i] = s
	return s
}

// freshKeys returns the keys of the lines that e added.
func (e *edit) freshKeys() []string {
	if e.step.IsRun() && !e.whole {
		return nil // a script's lines are not the file's
	}
	var keys []string
	for _, h := range e.hunks {
		for i, changed := range h.after().changed {
			if changed {
				keys = append(keys, h.after().key(i))
			}
		}
	}
	return keys
}
