// Package adapters defines how an agent's history is read.
//
// Each sub-package is one [Adapter], and the only code that knows that agent's
// format. An adapter reports what it finds to a [Recorder], which does what is
// the same for every agent: it numbers events, pairs calls with results,
// judges commands, masks secrets, and remembers where to resume.
package adapters

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"time"

	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// An Adapter turns one agent's history into records. It never writes.
// Its methods may be called from several goroutines at once.
type Adapter interface {
	Source() model.Source

	// Version rises when the adapter would read the same bytes differently.
	// Units read by another version are read again.
	Version() int

	// Roots names the places that List looks in, for people.
	Roots() []string

	// List adds what can be read separately to l, without parsing it. An agent
	// that is not installed has no units. What cannot be listed is reported
	// with [Listing.Fail].
	List(ctx context.Context, l *Listing)

	// Read reports what u holds to r, from where [Recorder.Resume] says.
	// Damaged records go to [Recorder.Skip]; they are not errors.
	Read(ctx context.Context, u Unit, r *Recorder) error
}

// ErrRewritten is returned by Read, before it reports anything, when the place
// to resume at is stale. The unit is then read from its start.
var ErrRewritten = jsonl.ErrRewritten

// A Unit is the smallest thing that an adapter can read by itself: usually a
// file, or one session of a database.
type Unit struct {
	// Key identifies the unit within its source. Where possible it survives a
	// move of the files.
	Key string
	// Paths are its files. The first is the one to name in messages.
	Paths []string
	// Stamp changes whenever the content may have, see [Stamp].
	Stamp string
	// Session is the id of the session that it belongs to, where the listing
	// shows that. It only narrows a refresh; the records decide.
	Session string

	Size     int64     // in bytes, roughly; for progress
	Modified time.Time // the newest units are read first
}

// Stamp describes the state of a file without opening it.
func Stamp(info fs.FileInfo) string {
	stamp := strconv.AppendInt(make([]byte, 0, 48), info.Size(), 36)
	stamp = strconv.AppendInt(append(stamp, '.'), info.ModTime().UnixNano(), 36)
	if id, ok := fileIdentity(info); ok {
		stamp = strconv.AppendUint(append(stamp, '.'), id, 36)
	}
	return string(stamp)
}

// FileUnit returns the unit for one file.
func FileUnit(key, path string, info fs.FileInfo) Unit {
	return Unit{Key: key, Paths: []string{path}, Stamp: Stamp(info), Size: info.Size(), Modified: info.ModTime()}
}

// A Listing collects the units of one adapter.
type Listing struct {
	// Known maps each container to the stamp at which all of it was last read.
	Known map[string]string
	// Want, if set, picks the files and folders that [Listing.Walk] looks at.
	Want func(path string, folder bool) bool

	Units      []Unit
	Containers []Container
	// Notes tell of what was passed over, such as a schema that is not known.
	Notes []string
	// Failed are the files and folders that could not be listed. The sessions
	// below them are not taken to be gone.
	Failed []string
}

// A Container is a file or folder that holds many units, whose first path it
// is, and that is costly to list: a database.
type Container struct {
	Path      string
	Stamp     string
	Unchanged bool
}

// Add lists a unit. Of two with the same key, the first one stands.
func (l *Listing) Add(u Unit) {
	if len(l.Units) == cap(l.Units) {
		l.Units = slices.Grow(l.Units, len(l.Units)) // append would copy a long list five times over
	}
	l.Units = append(l.Units, u)
}

// Changed announces a container. If it reports false, the container's units
// are as they were, and need not be added.
func (l *Listing) Changed(path, stamp string) bool {
	known, ok := l.Known[path]
	unchanged := ok && known == stamp
	l.Containers = append(l.Containers, Container{Path: path, Stamp: stamp, Unchanged: unchanged})
	return !unchanged
}

// Notef records something that the user should hear about.
func (l *Listing) Notef(format string, args ...any) {
	l.Notes = append(l.Notes, fmt.Sprintf(format, args...))
}

// Fail records that path could not be listed. A path that does not exist is no
// failure.
func (l *Listing) Fail(path string, err error) {
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	l.Failed = append(l.Failed, path)
	l.Notef("cannot read %s: %v", path, err)
}

// KeepLonger settles between unit i and u, which have one key, and names the one
// that it leaves out. Mostly a folder was copied, and the session went on in one of the two.
func (l *Listing) KeepLonger(i int, u Unit) {
	if u.Size > l.Units[i].Size {
		u, l.Units[i] = l.Units[i], u
	}
	if u.Size > 0 && u.Size < l.Units[i].Size {
		l.Notef("skipped %s: %s is a longer record of that session", u.Paths[0], l.Units[i].Paths[0])
	}
}
