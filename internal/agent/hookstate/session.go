// Package hookstate keeps the small files in which hooks remember things: the
// state of each session, when each hook last ran, and the log of their failures.
// They are no database, since most hook calls must be over in milliseconds.
package hookstate

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/internal/base/safefile"
)

// A Session is the folder in which hooks leave things for the later hooks
// of one session. It is empty for a session without an id, and then keeps nothing.
//
// Hooks run in parallel and take no locks. A mark is an empty file, which only
// one process can create or remove; other files are replaced whole.
type Session string

// stateLife is how long the state of a silent session is kept.
const stateLife = 14 * 24 * time.Hour

func stateRoot(env config.Env) string { return filepath.Join(env.DataDir(), "hooks") }

func sessionsRoot(env config.Env) string { return filepath.Join(stateRoot(env), "sessions") }

// Of returns the state of the session with this id.
func Of(env config.Env, session string) Session {
	if session == "" {
		return ""
	}
	return Session(filepath.Join(sessionsRoot(env), Digest(session)))
}

// Digest makes a file name of any text.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

func (s Session) path(name string) string { return filepath.Join(string(s), name) }

// Claim sets a mark, and reports whether this call was the one to set it.
func (s Session) Claim(mark string) (bool, error) {
	if s == "" {
		return false, nil
	}
	return create(s.path(mark))
}

// Take removes a mark, and reports whether this call was the one to remove it.
func (s Session) Take(mark string) bool { return s != "" && os.Remove(s.path(mark)) == nil }

// Marked returns the time of a mark, or zero.
func (s Session) Marked(mark string) time.Time {
	if info, err := os.Stat(s.path(mark)); s != "" && err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// Mark sets a mark, with a time.
func (s Session) Mark(mark string, now time.Time) error {
	if s == "" {
		return nil
	}
	return touch(s.path(mark), now)
}

// Drop removes a file, or a folder of marks.
func (s Session) Drop(name string) error {
	if s == "" {
		return nil
	}
	return os.RemoveAll(s.path(name))
}

// Load returns what Save left. A missing or damaged file gives the zero value.
func Load[T any](s Session, name string) (value T) {
	if s != "" {
		data, _ := regularfile.ReadFile(s.path(name))
		_ = json.Unmarshal(data, &value)
	}
	return value
}

// Save replaces a file with the JSON of value.
func (s Session) Save(name string, value any) error {
	if s == "" {
		return nil
	}
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return safefile.WriteTransient(s.path(name), append(data, '\n'))
}

// create makes an empty file with its folders, and reports whether it is new.
func create(path string) (bool, error) {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	f, err := os.OpenFile(path, flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			f, err = os.OpenFile(path, flags, 0o600)
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, f.Close()
}

// Sweep removes the state of sessions that have long been silent. Not every
// client says when a session ends.
func Sweep(env config.Env) error {
	entries, _ := os.ReadDir(sessionsRoot(env)) // without the folder there is nothing to remove
	var failed error
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && env.Now().Sub(info.ModTime()) > stateLife {
			failed = errors.Join(failed, os.RemoveAll(filepath.Join(sessionsRoot(env), entry.Name())))
		}
	}
	return failed
}

// Forget removes all that hooks keep about these sessions.
func Forget(env config.Env, sessions ...string) error {
	var err error
	for _, id := range sessions {
		err = errors.Join(err, os.RemoveAll(string(Of(env, id))))
	}
	return err
}
