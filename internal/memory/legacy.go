package memory

import (
	"context"
	"crypto/sha1"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/redact"
)

// purgedTopic holds, for a project, the id of the Python tool's checkpoint that
// was the newest at its last purge.
const purgedTopic = "checkpoints.purged"

// shownLegacy returns the Python tool's newest checkpoint of p, unless it was purged.
func (s *Store) shownLegacy(ctx context.Context, p project.Project) (*Checkpoint, error) {
	c := s.legacyCheckpoint(p)
	if c == nil {
		return nil, nil
	}
	purge, err := s.Record(ctx, p, purgedTopic, p.Key)
	purged := purge != nil && (purge.Value == c.ID || c.Saved.Before(purge.Saved))
	if err != nil || purged {
		return nil, err
	}
	return c, nil
}

// hideLegacy returns 1 if there was a checkpoint to hide.
func (s *Store) hideLegacy(ctx context.Context, p project.Project) (int, error) {
	c, err := s.shownLegacy(ctx, p)
	if c == nil {
		return 0, err
	}
	return 1, s.Keep(ctx, p, Record{Topic: purgedTopic, Key: p.Key, Value: c.ID})
}

// legacyCheckpoint returns the Python tool's newest checkpoint of p, or nil.
// That tool keeps them, per worktree, as
//
//	checkpoints/<12 hex digits of the root's SHA-1>/<UTC stamp>.md
//
// and the last name in sort order wins. They are read in place, never changed.
func (s *Store) legacyCheckpoint(p project.Project) *Checkpoint {
	for _, root := range slices.Compact([]string{p.Root, p.Main}) {
		dir := filepath.Join(s.opts.Dir, "checkpoints", legacyFolder(root))
		files, _ := os.ReadDir(dir) // most users have none
		for _, file := range slices.Backward(files) {
			if !file.Type().IsRegular() || filepath.Ext(file.Name()) != ".md" {
				continue
			}
			if c, err := s.readLegacy(filepath.Join(dir, file.Name())); err == nil {
				c.Project, c.ProjectKey, c.Root = p.Name, p.Key, root
				return &c
			}
		}
	}
	return nil
}

func legacyFolder(root string) string {
	root = filepath.ToSlash(root)
	if len(root) > 1 && root[1] == ':' {
		root = strings.ToLower(root[:1]) + root[1:]
	}
	sum := sha1.Sum([]byte(root))
	return hex.EncodeToString(sum[:6])
}

func (s *Store) readLegacy(path string) (Checkpoint, error) {
	f, err := os.Open(path)
	if err != nil {
		return Checkpoint{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return Checkpoint{}, err
	}
	data, err := io.ReadAll(io.LimitReader(f, MaxBrief))
	if err != nil {
		return Checkpoint{}, err
	}
	text := plain.Text(strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n"))
	if !s.opts.Unmasked {
		text = redact.Mask(text) // that tool stored the note unmasked
	}
	c := parseLegacy(text)
	c.ID, c.Agent, c.File = IDOf(text), Unknown, path
	if c.Saved.IsZero() {
		c.Saved = info.ModTime().UTC()
	}
	return c, nil
}

// parseLegacy reads "Saved:" and "Note:" lines, a "---" line, and the brief.
// The note may run over several lines.
func parseLegacy(text string) Checkpoint {
	header, brief, found := strings.Cut(text+"\n", "\n---\n")
	if !found {
		return Checkpoint{Brief: strings.TrimSpace(text)}
	}
	c := Checkpoint{Brief: strings.TrimSpace(brief)}
	inNote := false
	for line := range strings.Lines(header) {
		if stamp, ok := strings.CutPrefix(line, "Saved:"); ok && c.Saved.IsZero() {
			c.Saved, inNote = parseStamp(strings.TrimSpace(stamp)), false
		} else if inNote {
			c.Note += line
		} else if note, ok := strings.CutPrefix(line, "Note:"); ok {
			c.Note, inNote = note, true
		}
	}
	c.Note = strings.TrimSpace(c.Note)
	return c
}

// parseStamp reads the ways in which Python commonly prints a UTC time, and
// returns the zero time for any other.
func parseStamp(stamp string) time.Time {
	stamp = strings.Replace(strings.TrimSuffix(stamp, " UTC"), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", "20060102T150405Z"} {
		if t, err := time.Parse(layout, stamp); err == nil {
			return t.UTC()
		}
	}
	return time.Time{}
}
