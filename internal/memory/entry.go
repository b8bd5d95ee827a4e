package memory

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
)

// A Kind says which type an entry has.
type Kind string

// The kinds of entry.
const (
	KindHandoff    Kind = "handoff"
	KindCheckpoint Kind = "checkpoint"
	KindAutosave   Kind = "autosave"
	KindNote       Kind = "note"
	KindChange     Kind = "note_change"
	KindRecord     Kind = "record"
	kindPause      Kind = "pause"
	kindSighting   Kind = "sighting"
)

// An Entry is a pointer to a [Handoff], [Checkpoint], [Autosave], [Note],
// [Change] or [Record].
type Entry interface {
	Kind() Kind
	Head() *Meta

	// vet checks and masks what Meta does not hold.
	vet(*vetter)
}

// Meta is what every entry says about itself. A save fills in the project, and
// the ID and time unless the caller has.
type Meta struct {
	ID    string    `json:"id"` // the same in every store that the entry reaches
	Saved time.Time `json:"saved"`

	Project    string `json:"project,omitempty"`     // the project's short name
	ProjectKey string `json:"project_key,omitempty"` // empty for what holds everywhere
	Root       string `json:"root,omitempty"`        // the worktree that it was saved in
	Branch     string `json:"branch,omitempty"`
	Commit     string `json:"commit,omitempty"`

	Agent   string `json:"agent"` // see AgentName
	Session string `json:"session_id,omitempty"`
	File    string `json:"from_file,omitempty"` // set if it was read from a file that others wrote

	// Owner and Machine are set for an entry that came from elsewhere.
	// Owner is empty for the user's own.
	Owner   string `json:"owner,omitempty"`
	Machine string `json:"machine,omitempty"`
}

// Head returns m, and so the Meta of any entry.
func (m *Meta) Head() *Meta { return m }

// ShortID returns as much of the ID as people need.
func (m Meta) ShortID() string { return ShortID(m.ID) }

// ShortID returns as much of id as people need.
func ShortID(id string) string { return id[:min(len(id), 8)] }

// idBytes gives ids that a team's worth of stores will never repeat.
const idBytes = 10

func newID() string {
	var b [idBytes]byte
	_, _ = rand.Read(b[:]) // never fails
	return formatID(b[:])
}

// IDOf returns the ID for an entry that is made from the given text, such as a
// project's key and a file's content. Saving it a second time adds nothing.
func IDOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return formatID(sum[:idBytes])
}

// formatID starts with a letter, so that no client takes an id for a number.
func formatID(b []byte) string {
	return string('a'+b[0]%6) + hex.EncodeToString(b)[1:]
}

// Decode reads the JSON of an entry.
func Decode(kind Kind, data []byte) (Entry, error) {
	var e Entry
	switch kind {
	case KindHandoff:
		e = new(Handoff)
	case KindCheckpoint:
		e = new(Checkpoint)
	case KindAutosave:
		e = new(Autosave)
	case KindNote:
		e = new(Note)
	case KindChange:
		e = new(Change)
	case KindRecord:
		e = new(Record)
	case kindPause:
		e = new(pause)
	case kindSighting:
		e = new(Sighting)
	default:
		return nil, fail.New(fail.Refused, "unknown kind of record %.40q", kind).Try("a newer release of agent-history may read it")
	}
	if err := json.Unmarshal(data, e); err != nil {
		return nil, fail.New(fail.Refused, "damaged %s: %w", kind, err)
	}
	return e, nil
}
