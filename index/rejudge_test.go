package index_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

func quick(o *index.RefreshOptions)    { o.Quick = true }
func unmasked(o *index.RefreshOptions) { o.Unmasked = true }

// outdate makes all that is stored the work of an earlier release, which gave wrong
// titles and no terms.
func (m *machine) outdate() {
	m.t.Helper()
	execute(m.t, m.Path(), `
		UPDATE threads SET rules = 0;
		UPDATE sessions SET title = 'wrong';
		UPDATE tallies SET whole = json_set(whole, '$.opening', 'wrong');
		DELETE FROM prose;
		DELETE FROM bulk`)
}

func TestJudgingAgainGivesWhatReadingGives(t *testing.T) {
	m := newMachine(t)
	for _, source := range fixtures.Sources() {
		m.tell(source, story(t, "redis-timeout"))
	}
	for id, last := range map[string]int{"parent": 2, "fork": 9} {
		adaptertest.Append(t, filepath.Join(m.home, ".claude", "projects", "-src-shop", id+".jsonl"),
			exchange(id, 1, "quokka")+exchange(id, last, "Next."))
	}
	m.refresh()
	copied, importer := m.transcript("fork"), m.NewImporter(index.ImportOptions{})
	copied.Session.ID, copied.Session.Owner, copied.Session.Machine = "copy", "teammate", "laptop"
	check(t, importer.Add(t.Context(), copied, ""))
	check(t, importer.Flush(t.Context()))
	check(t, os.RemoveAll(m.home))
	if got := m.refresh().Rejudged; got != 0 {
		t.Errorf("%d sessions were outdated from the start", got)
	}
	want := m.contents()

	m.outdate()
	if got := m.refresh().Rejudged; got != len(want.Transcripts) {
		t.Errorf("%d of %d sessions were judged again", got, len(want.Transcripts))
	}
	if diff := cmp.Diff(want, m.contents(), cmpopts.IgnoreUnexported(model.Thread{})); diff != "" {
		t.Errorf("(-read +judged again):\n%s", diff)
	}
	execute(t, m.Path(), "UPDATE threads SET rules = rules + 1, checks = 'other'")
	if got := m.refresh().Rejudged; got != 0 {
		t.Errorf("%d sessions of a later release were judged again", got)
	}
}

func TestDeclaredCheckReachesTheArchive(t *testing.T) {
	m := newMachine(t)
	m.read(scripted{lines: "1 tool ./gate.sh > ok|2 user A"})
	m.read(scripted{lines: "2 user A"})
	for _, want := range []model.Check{model.Lint, ""} {
		m.refresh(func(o *index.RefreshOptions) {
			if want != "" {
				o.Checks.Lint = []string{"./gate.sh"}
			}
		})
		if e := m.transcript("s").Main().Events[0]; e.Call.Check != want || !e.Dropped {
			t.Errorf("got check %q, dropped %v; want %q", e.Call.Check, e.Dropped, want)
		}
	}
}

func TestSecretThatIsMaskedLaterLeavesTheFiles(t *testing.T) {
	const secret, rest = "zq81mv07xk42", "q81mv07xk42" // terms are stored without the start that they share
	script := "session s\nuser Use DB_PASSWORD=" + secret + "\nrun env\n  DB_PASSWORD=" + secret
	for _, fate := range []string{"deleted", "kept", "rebuilt"} {
		t.Run(fate, func(t *testing.T) {
			m := newMachine(t)
			m.tell(model.Claude, script)
			m.refresh(unmasked)
			versions, err := m.Versions(t.Context(), index.Filter{})
			check(t, err)
			if fate != "rebuilt" {
				check(t, m.KeepVectors(t.Context(), "model", &versions[0], []byte(secret)))
			}
			if m.refresh(unmasked).Rejudged != 0 || len(m.where(secret)) != 2 || !m.holds(rest) {
				t.Fatalf("unmasked, the secret is in %q", m.where(secret))
			}
			if fate == "deleted" {
				check(t, os.RemoveAll(m.home))
			}
			m.refresh(quick, func(o *index.RefreshOptions) { o.Rebuild = fate == "rebuilt" })
			if got := m.session("s").Title; len(m.where(secret)) > 0 || got != "Use DB_PASSWORD=[REDACTED]" {
				t.Errorf("the secret is in %q, and the title is %q", m.where(secret), got)
			}
			if m.refresh(); m.holds(rest) {
				t.Error("the files still hold the secret")
			}
		})
	}
}

func TestThreadGoesOnGrowingAfterItIsJudgedAgain(t *testing.T) {
	const start = "session s\nuser One.\nrun make\n  built\nassistant Done."
	m := newMachine(t)
	m.tell(model.Claude, start)
	m.refresh()
	m.outdate()
	for _, more := range []string{"\nuser Two.", "\nuser Two.\nrun ls\n  a.go"} {
		m.tell(model.Claude, start+more)
		m.refresh()
		m.sameAsFresh()
	}
}

func TestQuickRefreshJudgesOnlyAFewSmallSessions(t *testing.T) {
	const small = 20
	m := newMachine(t)
	for i := range small {
		m.tell(model.Claude, fmt.Sprintf("session s%02d\nstart -%dh\nuser Work on part %[1]d.\nassistant Done.", i, i+2))
	}
	m.tell(model.Claude, "session large\nstart -1h\nuser Print it.\nrun cat log\n  "+strings.Repeat("a long line ", 250_000))
	m.refresh()
	m.outdate()

	done := m.refresh(quick).Rejudged
	if done == 0 || done > small/2 || m.session("s00").Title == "wrong" || m.session("s19").Title != "wrong" {
		t.Errorf("%d sessions were judged again; the newest has the title %q", done, m.session("s00").Title)
	}
	for range small {
		done += m.refresh(quick).Rejudged
	}
	if done != small || m.session("large").Title != "wrong" {
		t.Errorf("quick refreshes judged %d sessions again, want the %d small ones", done, small)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := m.Refresh(stopped, index.RefreshOptions{}); err == nil {
		t.Error("a refresh that was stopped reports no error")
	}
	if got := m.refresh().Rejudged; got != 1 || m.session("large").Title != "Print it." {
		t.Errorf("the full refresh judged %d sessions again", got)
	}
}
