package hook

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
)

// A sessionState is the folder in which hooks leave things for the later hooks
// of one session. It is empty for a session without an id, and then keeps nothing.
//
// Hooks run in parallel and take no locks. A mark is an empty file, which only
// one process can create or remove; other files are replaced whole.
type sessionState string

// The entries of a sessionState.
const (
	briefedMark    = "briefed"    // the brief was given, at the file's time
	dueMark        = "due"        // a compaction waits for its checkpoint
	checkpointFile = "checkpoint" // a savedCheckpoint
	watchFile      = "watch"      // a watch
	readsFolder    = "reads"      // a mark for each read that is in the context
	fixesFolder    = "fixes"      // a mark for each error whose earlier fix was told
)

// stateLife is how long the state of a silent session is kept.
const stateLife = 14 * 24 * time.Hour

func stateRoot(env config.Env) string { return filepath.Join(env.DataDir(), "hooks") }

func sessionsRoot(env config.Env) string { return filepath.Join(stateRoot(env), "sessions") }

func stateOf(env config.Env, session string) sessionState {
	if session == "" {
		return ""
	}
	return sessionState(filepath.Join(sessionsRoot(env), digest(session)))
}

// digest makes a file name of any text.
func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

func (s sessionState) path(name string) string { return filepath.Join(string(s), name) }

// claim sets a mark, and reports whether this call was the one to set it.
func (s sessionState) claim(mark string) (bool, error) {
	if s == "" {
		return false, nil
	}
	return create(s.path(mark))
}

// take removes a mark, and reports whether this call was the one to remove it.
func (s sessionState) take(mark string) bool { return s != "" && os.Remove(s.path(mark)) == nil }

// briefed returns when the brief was last given, or zero.
func (s sessionState) briefed() time.Time {
	if info, err := os.Stat(s.path(briefedMark)); s != "" && err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

func (s sessionState) mark(mark string, now time.Time) error {
	if s == "" {
		return nil
	}
	return touch(s.path(mark), now)
}

func (s sessionState) drop(name string) error {
	if s == "" {
		return nil
	}
	return os.RemoveAll(s.path(name))
}

// load returns what save left. A missing or damaged file gives the zero value.
func load[T any](s sessionState, name string) T {
	var data []byte
	if s != "" {
		data, _ = regularfile.ReadFile(s.path(name))
	}
	return parse[T](data)
}

func (s sessionState) save(name string, value any) error {
	if s == "" {
		return nil
	}
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(string(s), name+".*")
	if err != nil {
		return err
	}
	if err = errors.Join(json.NewEncoder(f).Encode(value), f.Close()); err == nil {
		err = os.Rename(f.Name(), s.path(name))
	}
	if err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return nil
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

// sweep removes the state of sessions that have long been silent. Not every
// client says when a session ends.
func sweep(env config.Env) error {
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
		err = errors.Join(err, os.RemoveAll(string(stateOf(env, id))))
	}
	return err
}
