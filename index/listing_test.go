package index_test

import (
	"context"
	"io/fs"
	"os"
	"testing"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

// A refresh looks no further if a listing is the one that the index is known to match.
// In these tests the listing is the same as before, and the index does not match it.

func TestASessionThatCameAndWentBetweenWholeRefreshesIsArchived(t *testing.T) {
	m := newMachine(t)
	m.tell(model.Claude, "session first\nuser One.")
	m.refresh()
	brief := m.tell(model.Claude, "session brief\nuser Two.")[0]
	m.refresh(func(o *index.RefreshOptions) { o.Only = func(model.Source, adapters.Unit) bool { return true } })
	check(t, os.Remove(brief.Path))
	if m.refresh(); !m.session("brief").Archived {
		t.Error("the session is not archived")
	}
}

// An unreadable adapter lists its units and fails to read them.
type unreadable struct {
	adapters.Adapter
	err error
}

func (u unreadable) Read(context.Context, adapters.Unit, *adapters.Recorder) error { return u.err }

func TestATranscriptThatCouldNotBeReadIsTriedAgain(t *testing.T) {
	for _, cause := range []error{fs.ErrPermission, fs.ErrNotExist} {
		m := newMachine(t)
		m.tell(model.Claude, "session first\nuser One.")
		m.refresh(func(o *index.RefreshOptions) {
			for i, a := range o.Adapters {
				o.Adapters[i] = unreadable{a, cause}
			}
		})
		if read := m.refresh().Read; read != 1 {
			t.Errorf("after %q, %d transcripts were read", cause, read)
		}
	}
}
