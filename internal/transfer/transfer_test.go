package transfer_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/transfer"
)

var (
	now     = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	shop    = project.Project{Key: "/src/shop", Name: "shop", Root: "/src/shop"}
	blog    = project.Project{Key: "/src/blog", Name: "blog", Root: "/src/blog"}
	renamed = project.Project{Key: "/src/store", Name: "store", Root: "/src/store"}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func empty(tb testing.TB) *memory.Store {
	tb.Helper()
	s := memory.Open(memory.Options{Dir: tb.TempDir(), Now: func() time.Time { return now }})
	tb.Cleanup(func() { _ = s.Close() })
	return s
}

// filled returns a store with every kind of entry that travels.
func filled(tb testing.TB) *memory.Store {
	tb.Helper()
	s, ctx := empty(tb), tb.Context()
	meta := memory.Meta{Agent: "codex", Branch: "main", Commit: "abc123", Session: "s1"}
	base := must(s.SaveHandoff(ctx, shop, memory.Handoff{Meta: meta, Summary: "base <&>\n\t界", BasedOn: memory.NoBase}))
	must(s.SaveHandoff(ctx, shop, memory.Handoff{Meta: meta, Summary: "first", BasedOn: base.ID}))
	must(s.SaveHandoff(ctx, shop, memory.Handoff{Meta: meta, Summary: "second", BasedOn: base.ID}))
	must(s.SaveCheckpoint(ctx, blog, memory.Checkpoint{Meta: meta, Note: "note", Brief: "brief"}))
	must(s.SaveAutosave(ctx, shop, memory.Autosave{Meta: meta, Text: "state"}))
	must(s.SaveNote(ctx, shop, memory.Note{Text: "everywhere", Scope: memory.GlobalScope}))
	task := must(s.SaveNote(ctx, shop, memory.Note{Text: "migrate", Type: memory.Task}))
	must(s.ChangeNote(ctx, shop, memory.Change{Note: task.ID, Action: memory.Finish}))
	return s
}

func export(tb testing.TB, s *memory.Store, p *project.Project) string {
	tb.Helper()
	var out bytes.Buffer
	must(transfer.Export(tb.Context(), &out, s, transfer.ExportOptions{Project: p, Now: now}))
	return out.String()
}

func load(t *testing.T, s *memory.Store, text string, opts transfer.ImportOptions) transfer.Imported {
	t.Helper()
	return must(transfer.Import(t.Context(), strings.NewReader(text), s, opts))
}

func TestImportingTwiceGivesAnEqualStore(t *testing.T) {
	from, to, ctx := filled(t), empty(t), t.Context()
	must(from.SetPaused(ctx, blog, true))
	text := export(t, from, nil)
	all := transfer.Counts{Handoffs: 3, Checkpoints: 1, Autosaves: 1, Notes: 2, NoteChanges: 1, Paused: 1}

	equal(t, load(t, to, text, transfer.ImportOptions{DryRun: true}), transfer.Imported{Added: all, DryRun: true})
	equal(t, load(t, to, text, transfer.ImportOptions{}), transfer.Imported{Added: all})
	equal(t, load(t, to, text, transfer.ImportOptions{}), transfer.Imported{Skipped: 8})
	equal(t, export(t, to, nil), text)
	equal(t, must(to.Handoffs(ctx, shop, 0)), must(from.Handoffs(ctx, shop, 0)))
	equal(t, []bool{must(to.Paused(ctx, shop)), must(to.Paused(ctx, blog))}, []bool{false, true})
}

func TestImportNeverEndsAPause(t *testing.T) {
	from, to, ctx := empty(t), empty(t), t.Context()
	must(from.SetPaused(ctx, shop, true))
	load(t, to, export(t, from, nil), transfer.ImportOptions{})
	must(from.SetPaused(ctx, shop, false))
	load(t, to, export(t, from, nil), transfer.ImportOptions{})
	equal(t, must(to.Paused(ctx, shop)), true)
}

func TestCopiesAsOtherProgramsSaveThem(t *testing.T) {
	text := export(t, filled(t), nil)
	for name, copied := range map[string]string{
		"CRLF and a BOM": "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
		"blank lines":    strings.ReplaceAll(text, "\n", "\n\n"),
		"no last LF":     strings.TrimSpace(text),
		"concatenated":   text + text,
		"another zone":   strings.ReplaceAll(text, "T09:00:00Z", "T11:00:00+02:00"),
	} {
		t.Run(name, func(t *testing.T) {
			s := empty(t)
			load(t, s, copied, transfer.ImportOptions{})
			equal(t, export(t, s, nil), text)
		})
	}
}

func TestBadExportIsRefusedWhole(t *testing.T) {
	text := export(t, filled(t), nil)
	lines := strings.SplitAfter(text, "\n")
	with := func(old, replacement string) string { return strings.Replace(text, old, replacement, 1) }
	for mention, bad := range map[string]string{
		"it is empty":                       "\n",
		"line 1: not the header":            "hello\n",
		"line 1: it is UTF-16":              "\xff\xfe{\x00",
		"newer release (version 3":          with(`"version":1`, `"version":3`),
		"line 9: the export is cut short":   strings.Join(lines[:9], ""),
		"line 9: damaged":                   strings.Join(lines[:8], "") + lines[8][:40],
		"counts 8 records, and there are 7": with(lines[3], ""),
		`unknown kind of record "sketch"`:   with(`"record":"note"`, `"record":"sketch"`),
		"summary is over the limit":         with("second", strings.Repeat("x", memory.MaxField+1)),
		"summary has a control character":   with("second", `\u001b[2J`),
		"damaged handoff":                   with(`"second"`, `7`),
		"saved is in the future":            with(`"saved":"2026`, `"saved":"2126`),
		"id is not a hexadecimal id":        with(`"id":"`, `"id":"../`),
	} {
		s := empty(t)
		_, err := transfer.Import(t.Context(), strings.NewReader(bad), s, transfer.ImportOptions{})
		if err == nil || fail.KindOf(err) != fail.Refused || !strings.Contains(err.Error(), mention) {
			t.Errorf("got %v, want a refusal mentioning %q", err, mention)
		}
		if _, err := os.Stat(s.Path()); err == nil {
			t.Errorf("%s: something was stored", mention)
		}
	}
}

func TestSecretsAreMaskedAtBothEnds(t *testing.T) {
	secret := "ghp_" + strings.Repeat("a1B2c3", 6)
	opts := memory.Options{Dir: t.TempDir(), Now: func() time.Time { return now }}
	masking := memory.Open(opts)
	defer masking.Close()
	opts.Unmasked = true
	careless := memory.Open(opts)
	defer careless.Close()
	must(careless.SaveHandoff(t.Context(), shop, memory.Handoff{Summary: "push with " + secret}))

	raw, to := export(t, careless, nil), empty(t)
	load(t, to, raw, transfer.ImportOptions{})
	for text, want := range map[string]bool{raw: true, export(t, masking, nil): false, must(to.LatestHandoff(t.Context(), shop)).Summary: false} {
		equal(t, strings.Contains(text, secret), want)
	}
}

func TestImportIntoAnotherProject(t *testing.T) {
	s, ctx := filled(t), t.Context()
	text := export(t, s, &shop)
	equal(t, load(t, s, text, transfer.ImportOptions{Into: &renamed}).Added.Handoffs, 3)
	equal(t, load(t, s, text, transfer.ImportOptions{Into: &renamed}), transfer.Imported{Skipped: 6})
	equal(t, load(t, s, export(t, s, &renamed), transfer.ImportOptions{Into: &shop}), transfer.Imported{Skipped: 6})

	equal(t, must(s.LatestHandoff(ctx, renamed)).Missed[0].Summary, "first")
	tasks := must(s.Notes(ctx, renamed, memory.NoteQuery{Types: []memory.NoteType{memory.Task}, Closed: true}))
	equal(t, tasks[0].Status, memory.Done)

	_, err := transfer.Import(ctx, strings.NewReader(export(t, s, nil)), s, transfer.ImportOptions{Into: &renamed})
	if err == nil || !strings.Contains(err.Error(), "several projects") {
		t.Errorf("got %v, want a refusal to merge projects", err)
	}
}

func TestImportEndsWithItsContext(t *testing.T) {
	silent, w := io.Pipe()
	defer w.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := transfer.Import(ctx, silent, empty(t), transfer.ImportOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzImport(f *testing.F) {
	f.Add(export(f, filled(f), nil))
	f.Add(`{"format":"agent-history","version":1}` + "\n" + `{"record":"note"}`)
	s := empty(f)
	f.Fuzz(func(t *testing.T, text string) {
		_, err := transfer.Import(t.Context(), strings.NewReader(text), s, transfer.ImportOptions{Into: &shop, DryRun: true})
		if err != nil && fail.KindOf(err) == fail.Internal {
			t.Errorf("bad input must be refused, not fail: %v", err)
		}
	})
}
