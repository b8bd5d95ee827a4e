package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/model"
)

// plantedWord is in one session of every mirror.
const plantedWord = "quillwort"

// misspeltWord is two mistakes away from it, which is the most work to correct.
const misspeltWord = "quilwirt"

// A mirror is a home folder with a copy of another's history, so that a session
// can grow. Links would do for the rest, but each costs a refresh two
// look-ups, where a file costs one.
type mirror struct {
	home    string
	project string   // where commands run; by default the home
	sources []string // the files and folders of history
	files   int
	size    int64

	largest  session // of those that are logs; empty if there is none
	appended int     // prompts added to it

	newest   []fixtures.Session // of a shape: two for commands to name
	subjects *strings.Replacer  // see [bench.subjects]
}

type session struct {
	source model.Source
	path   string // in the mirror
	size   int64
}

// A place is where an agent keeps history: a pattern below the home folder.
// Naming these, rather than the agents' folders, keeps logins and caches out of
// the copy.
type place struct {
	source  model.Source
	pattern string
}

func places() []place {
	return []place{
		{model.Claude, ".claude/projects"},
		{model.Claude, ".config/claude/projects"},
		{model.Codex, ".codex/*sessions"},
		{model.Codex, ".codex/session_index.jsonl"},
		{model.Gemini, ".gemini/tmp"},
		{model.Gemini, ".gemini/projects.json"},
		{model.OpenCode, ".local/share/opencode/opencode*.db*"},
		{model.OpenCode, ".local/share/opencode/storage"},
		{model.OpenCode, ".local/share/opencode/tool-output"},
		{model.Cursor, ".config/Cursor/User/*Storage"},
		{model.Cursor, "Library/Application Support/Cursor/User/*Storage"},
		{model.Cursor, "AppData/Roaming/Cursor/User/*Storage"},
		{model.Cursor, ".cursor/chats"},
		{model.Cursor, ".cursor/projects"},
	}
}

func newMirror(from, to string) (*mirror, error) {
	m, home := &mirror{home: to}, os.DirFS(from)
	for _, p := range places() {
		matches, err := fs.Glob(home, p.pattern)
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			m.sources = append(m.sources, filepath.Join(to, match))
			err := fs.WalkDir(home, match, func(name string, _ fs.DirEntry, err error) error {
				if err != nil {
					return err
				}
				return m.add(p.source, from, name)
			})
			if err != nil {
				return nil, fmt.Errorf("mirror %s: %w", from, err)
			}
		}
	}
	if m.size == 0 {
		return nil, fmt.Errorf("%s holds no agent's history", from)
	}
	return m, m.plant()
}

func (m *mirror) add(source model.Source, from, name string) error {
	original, copied := filepath.Join(from, name), filepath.Join(m.home, name)
	info, err := os.Stat(original)
	switch {
	case errors.Is(err, fs.ErrNotExist): // a broken link
		return nil
	case err == nil && info.IsDir():
		return os.MkdirAll(copied, 0o700)
	case err != nil || !info.Mode().IsRegular():
		return err
	}
	m.files++
	m.size += info.Size()
	if isSessionLog(source, name) && info.Size() > m.largest.size {
		m.largest = session{source: source, path: copied, size: info.Size()}
	}
	if err := copyFile(original, copied); err != nil {
		return err
	}
	return os.Chtimes(copied, time.Time{}, info.ModTime())
}

func isSessionLog(source model.Source, name string) bool {
	base, isLog := strings.CutSuffix(filepath.Base(name), ".jsonl")
	switch source {
	case model.Claude:
		return isLog && !strings.HasPrefix(base, "agent-")
	case model.Codex:
		return isLog && strings.HasPrefix(base, "rollout-")
	case model.Gemini:
		return isLog && strings.HasPrefix(base, "session-")
	default:
		return false
	}
}

func copyFile(original, copied string) error {
	from, err := os.Open(original)
	if err != nil {
		return err
	}
	defer from.Close()
	if err := os.MkdirAll(filepath.Dir(copied), 0o700); err != nil {
		return err
	}
	to, err := os.OpenFile(copied, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

// plant adds a small session with plantedWord. Its id is new each time, so that
// its file replaces none of the copies.
func (m *mirror) plant() error {
	script := fmt.Sprintf("session planted-%d\nuser Why does the %s import fail?\nassistant Its header has moved.", time.Now().UnixNano(), plantedWord)
	_, err := fixtures.Write(m.home, model.Claude, script, time.Now())
	return err
}

// grow adds a prompt to the largest session, and returns a word that only this
// prompt has. The lines come from a session of the same id, written in scratch.
func (m *mirror) grow(scratch string) (word string, err error) {
	m.appended++
	word = fmt.Sprintf("appended%dword", m.appended)
	id := strings.TrimSuffix(filepath.Base(m.largest.path), ".jsonl")
	// Steps before the prompt give its records ids that were not used yet.
	script := "session " + id + "\nstart -0s\n" + strings.Repeat("user Go on.\n", m.appended-1) + "user Look at " + word + " next."
	written, err := fixtures.Write(scratch, m.largest.source, script, time.Now())
	if err != nil {
		return "", err
	}
	content, err := os.ReadFile(written[0].Path)
	if err != nil {
		return "", err
	}
	f, err := os.OpenFile(m.largest.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(content)) {
		if err == nil && strings.Contains(line, word) {
			_, err = f.WriteString(line)
		}
	}
	return word, errors.Join(err, f.Close())
}
