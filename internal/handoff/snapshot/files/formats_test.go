package files

import (
	"encoding/binary"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/handoff/claim"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
	"github.com/agent-history/agent-history/internal/memory"
)

const datedFile = "HANDOFF-2026-03-14.ftmd"

func markdownFiles() []string { return []string{ContextFile, LatestFile, ProjectFile, datedFile} }

// anySnapshot has texts that look like the formats' own structure.
func anySnapshot(t *rapid.T) snapshot.Snapshot {
	words := rapid.SampledFrom([]string{"refund", "café", "数据", "`a|b`", "x.go:3", "#7", "**bold**", "a:b", "—", "_it_", `\`, "<b>", "1.", "##", "Done"})
	line := rapid.Custom(func(t *rapid.T) string {
		return "w " + strings.Join(rapid.SliceOfN(words, 0, 4).Draw(t, ""), " ") + " z"
	}).
		Filter(func(s string) bool { return s == flat(s) })
	lines := rapid.SliceOfN(line, 0, 4)
	text := rapid.Map(rapid.SliceOfN(rapid.OneOf(line, rapid.SampledFrom([]string{
		"## Next actions", "# Stack", "```", `\# x`, "", "  - nested", "**Stack**", "_None recorded._", "<!-- " + sealMark + " -->",
	})), 1, 6), func(parts []string) string { return strings.TrimSpace(strings.Join(parts, "\n")) })
	claims := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) claim.Claim {
		return claim.Claim{Text: line.Draw(t, ""), Verified: rapid.Bool().Draw(t, ""), Evidence: rapid.SampledFrom([]string{"", "x.go exists (twice)"}).Draw(t, "")}
	}), 0, 3)
	changed := rapid.SliceOfN(rapid.Map(line, func(what string) snapshot.File { return snapshot.File{Path: "a b/c.go", What: what} }), 0, 2)
	entries := func(kind memory.NoteType, label string) *rapid.Generator[[]snapshot.Entry] {
		return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) snapshot.Entry {
			text := line.Draw(t, "") + ". " + label + ": " + line.Draw(t, "")
			return snapshot.EntryOf(memory.Note{Meta: memory.Meta{Saved: time.Unix(1773500000, 0)}, Type: kind, Text: text}, time.UTC)
		}), 0, 3)
	}
	meta := memory.Meta{Saved: time.Unix(1773500000, 0).UTC(), Agent: "codex", Branch: "feat/x", Commit: "4be1c07"}
	return snapshot.Snapshot{
		Taken: meta.Saved, Project: "shop", Branch: meta.Branch, Commit: meta.Commit, Agent: meta.Agent,
		Handoff: &memory.Handoff{Meta: meta, Summary: "s\n" + text.Draw(t, "summary") + "\nz", NextActions: text.Draw(t, "next"), Stack: text.Draw(t, "stack")},
		Goal:    line.Draw(t, "goal"), Stage: line.Draw(t, "stage"), Progress: "1 of 2 tasks done",
		Done: claims.Draw(t, "done"), InProgress: claims.Draw(t, "doing"), WillDo: lines.Draw(t, "will"), NextSteps: lines.Draw(t, "steps"),
		Blockers: lines.Draw(t, "blockers"), Questions: lines.Draw(t, "questions"),
		Decisions: entries(memory.Decision, "Why").Draw(t, "decisions"), Failures: entries(memory.Failure, "Lesson").Draw(t, "failures"),
		Changed: changed.Draw(t, "changed"), Environment: []snapshot.Field{{Name: "OS", Value: line.Draw(t, "os")}},
	}
}

// held returns what the named file is meant to hold of s.
func held(name string, s snapshot.Snapshot) string {
	text := func(c claim.Claim) string { return c.Text }
	list := func(items []string) string { return strings.Join(items, "\x00") }
	file := func(f snapshot.File) string { return f.Path + "=" + f.What }
	dated := func(e snapshot.Entry) string { return e.Date + e.Text() }
	work := []any{
		s.Goal, s.Branch, s.Project, s.Agent, list(snapshot.Each(s.Done, text)), list(snapshot.Each(s.InProgress, text)), list(s.WillDo),
		list(s.NextSteps), list(s.Blockers), list(snapshot.Each(s.Changed, file)), list(snapshot.Each(s.Decisions, snapshot.Entry.Line)),
	}
	switch name {
	case ContextFile:
		work = []any{s.Handoff.Summary, s.Handoff.NextActions, s.Handoff.Stack, s.Agent, s.Branch, s.Commit, s.Taken}
	case ProjectFile:
		work = []any{s.Project, s.Stage, s.Progress, s.Goal, s.Environment, snapshot.Each(s.Decisions, dated), snapshot.Each(s.Failures, dated), list(s.Questions)}
	case datedFile:
		work = append(work, s.Commit, s.Taken, list(s.Questions), snapshot.Each(s.Failures, snapshot.Entry.Line))
	}
	data, _ := json.Marshal(work)
	return string(data)
}

func TestEachFileReadsBackWhatItWrote(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := anySnapshot(t)
		for _, name := range append(markdownFiles(), jsonFile) {
			text := Render(name, Document{Snapshot: s})
			if d, ok := Read(name, []byte(text)); !ok || d.Rest != "" || held(name, d.Snapshot) != held(name, s) {
				t.Fatalf("%s\nholds %s\nwant  %s\nrest %q", text, held(name, d.Snapshot), held(name, s), d.Rest)
			}
		}
	})
}

func eachLine(text string, change func(string) string) string {
	return strings.Join(snapshot.Each(strings.Split(text, "\n"), change), "\n")
}

// resaved lists what editors and people do to a file without changing what it says.
func resaved() map[string]func(string) string {
	headings := func(change func(string) string) func(string) string {
		return func(text string) string {
			return eachLine(text, func(line string) string {
				if level, _ := headingOf(line); level > 1 && dateIn(line).IsZero() {
					return change(line)
				}
				return line
			})
		}
	}
	replace := func(old, with string) func(string) string {
		return func(text string) string { return strings.ReplaceAll(text, old, with) }
	}
	return map[string]func(string) string{
		"CRLF":            replace("\n", "\r\n"),
		"CR":              replace("\n", "\r"),
		"blank lines":     replace("\n", "\n\n"),
		"no blank lines":  replace("\n\n", "\n"),
		"trailing spaces": replace("\n", "  \n"),
		"stars":           replace("\n- ", "\n* "),
		"BOM":             func(text string) string { return "\uFEFF" + text },
		"upper case":      headings(strings.ToUpper),
		"lower case":      headings(strings.ToLower),
		"colons":          headings(func(line string) string { return line + ":" }),
		"numbers":         headings(func(line string) string { return strings.Replace(line, " ", " 3. ", 1) }),
		"reordered": func(text string) string {
			mark := "\n## "
			if strings.HasPrefix(text, "## ") {
				mark = "\n### "
			}
			parts := strings.Split(text, mark)
			slices.Reverse(parts[1:])
			return strings.Join(parts, mark)
		},
		"UTF-16": func(text string) string {
			data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+text)))
			return string(data)
		},
	}
}

func TestCopiesAsPeopleSaveThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := anySnapshot(t)
		s.Handoff.Summary, s.Handoff.NextActions, s.Handoff.Stack = s.Goal, s.Stage, ""
		name := rapid.SampledFrom(markdownFiles()).Draw(t, "file")
		for how, resave := range resaved() {
			text := resave(Render(name, Document{Snapshot: s}))
			if d, ok := Read(name, []byte(text)); !ok || d.Rest != "" || held(name, d.Snapshot) != held(name, s) {
				t.Fatalf("%s:\n%s\nholds %s\nwant  %s", how, text, held(name, d.Snapshot), held(name, s))
			}
		}
	})
}

func TestSeal(t *testing.T) {
	const mine, theirs = sealer("a"), sealer("b")
	s := snapshot.Snapshot{Project: "shop", Diff: "+" + sealMark + blankSeal + " shop\n"}
	for _, name := range append(markdownFiles(), jsonFile, diffFile) {
		text := mine.seal(name, Render(name, Document{Snapshot: s}))
		got := []origin{
			mine.originOf(name, []byte(text)),
			mine.originOf(name, []byte("\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n"))),
			mine.originOf(name, []byte(strings.Replace(text, "shop", "blog", 1))),
			theirs.originOf(name, []byte(text)),
			mine.originOf(name, []byte("# By hand")),
		}
		if want := []origin{ours, ours, edited, foreign, foreign}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range append(markdownFiles(), jsonFile) {
		f.Add([]byte(Render(name, Document{Snapshot: rapid.Custom(anySnapshot).Example(1)})))
	}
	f.Add([]byte("\xff\xfe#\x00"))
	f.Add([]byte("## Decision Log\n### 2026-\n|\n--|\n```"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, name := range append(markdownFiles(), jsonFile) {
			d, _ := Read(name, data)
			if h := d.AsHandoff(d.Rest); max(len(h.Summary), len(h.NextActions), len(h.Stack)) > memory.MaxField {
				t.Errorf("%s gives a handoff that is too long to store", name)
			}
			if sealer("a").originOf(name, data) != foreign {
				t.Errorf("%s passes for ours", name)
			}
		}
	})
}

func TestNoBreakSpacesAreSpaces(t *testing.T) {
	const text = "# Project: shop\n\n## Decision Log\n\n###~2026-03-01~—~Prices are cents\n\n- **Why:**~floats drift\n\n## Open Questions\n\n~—~\n"
	d, ok := Read(ProjectFile, []byte(strings.ReplaceAll(text, "~", "\u00a0")))
	if !ok || len(d.Decisions) != 1 || d.Decisions[0].Date != "2026-03-01" || d.Decisions[0].Title != "Prices are cents" || len(d.Questions) > 0 {
		t.Errorf("got %+v, questions %q", d.Decisions, d.Questions)
	}
}

func TestDatesOfEntriesAsPeopleWriteThem(t *testing.T) {
	for _, heading := range []string{
		"### 2026-12-01 — X 2", "### [2026-12-01] X 2", "### **2026-12-01** — X 2", "**2026-12-01** — X 2", "**2026-12-01:** X 2",
		"### Dec 1, 2026: X 2", "### 1 December 2026 – X 2", "### 2026-12-1 — X 2", "### 2026/12/01-X 2", "### X 2 (2026-12-01)",
		"### X 2 — Dec 1, 2026", "### 2026-12-01 14:30 — X 2", "### 2026-12-01T14:30:00Z X 2",
	} {
		d, _ := Read(ProjectFile, []byte("## Decision Log\n"+heading+"\n- **Why:** drift\n"))
		if e := d.Decisions; len(e) != 1 || e[0].Date != "2026-12-01" || e[0].Title != "X 2" || e[0].Get("Why") != "drift" {
			t.Errorf("%s gives %+v", heading, e)
		}
	}
	for _, title := range []string{"Freeze until 2026-12-01", "May 5 workers run", "2048 is the limit", "Keep logs (7 days)", "Ship (March 2026)"} {
		if date, rest := cutDate(title); date != "" || rest != title {
			t.Errorf("%s gives %q and %q", title, date, rest)
		}
	}
}

func TestHandEditsThatAreNoNotesStayInTheFile(t *testing.T) {
	added := []string{
		"- Budget: small", "| Staging DB | db7 |", "```sh\n# count them\nwc -l\n```",
		"- [x] Which currency?\n  - Euros\n- ~~Which database?~~ resolved",
	}
	text := "## Snapshot\n- **Stage:** beta\n" + added[0] + "\n## Environment\n| Variable | Value |\n|---|---|\n| Go | 1.1 |\n" + added[1] +
		"\n## Decision Log\n### 2026-12-01 — Cents\n" + added[2] + "\n## Open Questions\n" + added[3] + "\n- [ ] VAT?\n"
	for range 3 {
		d, _ := Read(ProjectFile, []byte(text))
		if !slices.Equal(d.Questions, []string{"VAT?"}) || len(d.Decisions) != 1 || strings.Contains(d.Rest, "| Go |") {
			t.Fatalf("%s\ngives %+v", text, d)
		}
		text = Render(ProjectFile, d)
		for _, want := range added {
			if strings.Count(text, want) != 1 {
				t.Fatalf("%q is not once in\n%s", want, text)
			}
		}
	}
}
