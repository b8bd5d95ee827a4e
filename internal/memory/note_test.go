package memory_test

import (
	"math"
	"testing"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/memory"
)

const day = 24 * time.Hour

func (b *bench) note(n memory.Note) memory.NoteState {
	return must(b.SaveNote(b.t.Context(), shop, n))
}

func (b *bench) change(id string, action memory.Action) memory.NoteState {
	return must(b.ChangeNote(b.t.Context(), shop, memory.Change{Note: id, Action: action}))
}

func (b *bench) find(q memory.NoteQuery) (texts []string) {
	for _, n := range must(b.Notes(b.t.Context(), shop, q)) {
		texts = append(texts, n.Text)
	}
	return texts
}

func TestNotesAge(t *testing.T) {
	b := newBench(t)
	notes := []memory.NoteState{
		b.note(memory.Note{Text: "unused"}),
		b.note(memory.Note{Text: "used"}),
		b.note(memory.Note{Text: "pinned", Pinned: true}),
		b.note(memory.Note{Text: "task", Type: memory.Task}),
	}
	after := func(d time.Duration, want ...memory.Status) {
		t.Helper()
		b.now = b.now.Add(d)
		for i, n := range notes {
			equal(t, must(b.Note(t.Context(), shop, n.ID)).Status, want[i])
		}
	}
	after(6*day, memory.Active, memory.Active, memory.Active, memory.Active)
	check(t, b.MarkUsed(t.Context(), shop, notes[1:2]))
	after(2*day, memory.Stale, memory.Active, memory.Active, memory.Stale)
	after(83*day, memory.Archived, memory.Stale, memory.Active, memory.Stale)
	equal(t, b.change(notes[0].ID, memory.Reopen).Status, memory.Active)
}

func TestNoteLifeCycle(t *testing.T) {
	b := newBench(t)
	old := b.note(memory.Note{Text: "use Redis", Type: memory.Decision, Path: "cache.go", Pinned: true})
	next := b.note(memory.Note{Text: "use Valkey", Supersedes: old.ShortID()})
	task := b.note(memory.Note{Text: "migrate", Type: memory.Task})
	wrong := b.note(memory.Note{Text: "the port is 80"})

	equal(t, []any{next.Type, next.Scope, next.Path, next.Pinned}, []any{memory.Decision, memory.FileScope, "cache.go", true})
	equal(t, must(b.Note(t.Context(), shop, old.ID)).SupersededBy, next.ID)
	equal(t, b.change(task.ID, memory.Finish).Status, memory.Done)
	equal(t, b.change(wrong.ID, memory.Invalidate).Status, memory.Invalidated)
	equal(t, b.change(next.ID, memory.Unpin).Pinned, false)
	equal(t, b.find(memory.NoteQuery{}), []string{"use Valkey"})
	equal(t, len(b.find(memory.NoteQuery{Closed: true})), 4)

	_, err := b.ChangeNote(t.Context(), shop, memory.Change{Note: next.ID, Action: memory.Finish})
	refused(t, err, fail.Usage, "is a decision")
	_, err = b.ChangeNote(t.Context(), shop, memory.Change{Note: old.ID, Action: memory.Reopen})
	refused(t, err, fail.Refused, "superseded")
	_, err = b.ChangeNote(t.Context(), blog, memory.Change{Note: task.ID, Action: memory.Reopen})
	refused(t, err, fail.NotFound, task.ID)
}

func TestSavingANoteAgainAddsNoCopy(t *testing.T) {
	b := newBench(t)
	first := b.note(memory.Note{Text: "CI needs Docker"})
	b.now = b.now.Add(10 * day)
	again := b.note(memory.Note{Text: "ci needs docker"})
	equal(t, []any{again.ID, again.Status}, []any{first.ID, memory.Active})
}

func TestScopes(t *testing.T) {
	b := newBench(t)
	for _, branch := range []string{"main", "spike"} {
		b.note(memory.Note{Meta: memory.Meta{Branch: branch}, Text: branch, Scope: memory.BranchScope})
	}
	b.note(memory.Note{Text: "file", Path: "cart.go"})
	b.note(memory.Note{Text: "project"})
	must(b.SaveNote(t.Context(), blog, memory.Note{Text: "global", Scope: memory.GlobalScope}))
	must(b.SaveNote(t.Context(), blog, memory.Note{Text: "another project"}))

	equal(t, b.find(memory.NoteQuery{Branch: "main"}), []string{"main", "project", "global", "file"})
	equal(t, b.find(memory.NoteQuery{Branch: "main", Path: "cart.go", AllBranches: true}),
		[]string{"file", "main", "project", "global", "spike"})
}

func TestRank(t *testing.T) {
	b := newBench(t)
	b.note(memory.Note{Text: "stale cache", Path: "a.go", Confidence: 0.5})
	b.now = b.now.Add(7 * day)
	b.note(memory.Note{Text: "pinned cache", Path: "a.go", Confidence: 1, Pinned: true})
	b.note(memory.Note{Text: "unrelated"})

	var scores []float64
	for _, n := range must(b.Notes(t.Context(), shop, memory.NoteQuery{Text: "cache", Path: "a.go"})) {
		scores = append(scores, n.Score)
	}
	equal(t, scores, []float64{.35 + .25 + .15 + .10 + .10, .35 + .25 + .15/2 + .10/2 - .15})
}

func TestBadNoteIsRefusedByName(t *testing.T) {
	b := newBench(t)
	for mention, n := range map[string]memory.Note{
		"text is empty":       {},
		`unknown type "idea"`: {Text: "t", Type: "idea"},
		`unknown scope "org"`: {Text: "t", Scope: "org"},
		"needs a file":        {Text: "t", Scope: memory.FileScope},
		"needs a branch":      {Text: "t", Scope: memory.BranchScope},
		"confidence is 1.5":   {Text: "t", Confidence: 1.5},
		"confidence is NaN":   {Text: "t", Confidence: math.NaN()},
	} {
		_, err := b.SaveNote(t.Context(), shop, n)
		refused(t, err, fail.Usage, mention)
	}
	equal(t, b.find(memory.NoteQuery{Closed: true}), nil)
}
