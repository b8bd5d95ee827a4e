package ops

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/safefile"
	"github.com/agent-history/agent-history/internal/memory"
)

func TestCopyHasWhatWasSavedWhileItWaited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env := config.Env{Home: t.TempDir(), Dir: t.TempDir(), Now: fixtures.Now, Zone: time.UTC, Stdout: io.Discard, Stderr: io.Discard}
		copier, saver := app.New(env, app.CLI), app.New(env, app.CLI)
		defer copier.Close()
		defer saver.Close()

		const decision = "Prices are kept in cents."
		copied := make(chan error, 1)
		err := safefile.Exclusively(t.Context(), env.DataDir(), func() error {
			go func() {
				_, err := copyContext(t.Context(), copier, copyContextArgs{Apply: true})
				copied <- err
			}()
			synctest.Wait() // until it waits for the lock
			p := project.Of(env.Dir, "")
			_, err := saver.Memory().SaveNote(t.Context(), p, memory.Note{
				Meta: saver.Author(p, ""), Type: memory.Decision, Text: decision, Confidence: memory.DefaultConfidence,
			})
			return err
		})
		if err := errors.Join(err, <-copied); err != nil {
			t.Fatal(err)
		}
		latest, err := os.ReadFile(filepath.Join(env.Dir, ".shared-context", "latest.md"))
		if err != nil || !strings.Contains(string(latest), decision) {
			t.Errorf("the file lacks the decision (%v):\n%s", err, latest)
		}
	})
}
