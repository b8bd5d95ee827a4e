// Package files keeps a project's snapshot in its worktree, in the formats that
// other tools read, and reads those files when others wrote them.
//
//	handoff         .handoff/context.md
//	shared-context  .shared-context/latest.md, latest.diff, latest.json, snapshots/
//	ftmd            PROJECT.ftmd, HANDOFF-2026-03-14.ftmd
//
// Each file that we write has a seal: a digest of its text, under a key that only
// this store has. A file with a good seal holds nothing that the store lacks, and
// is replaced freely. Any other was edited, or came from another tool or a clone.
// It is imported and backed up before it is replaced, or else left alone.
package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/redact"
	"github.com/agent-history/agent-history/internal/memory"
)

// A Format is a set of files.
type Format string

// The formats.
const (
	Handoff       Format = "handoff"
	SharedContext Format = "shared-context"
	FTMD          Format = "ftmd"
)

// Entrance returns the file that a reader of the format opens first.
func (f Format) Entrance() string {
	switch f {
	case Handoff:
		return ContextFile
	case SharedContext:
		return LatestFile
	default:
		return ProjectFile
	}
}

// A Worktree is the files of one worktree, and the store behind them.
type Worktree struct {
	Env     config.Env
	Store   *memory.Store
	Project project.Project
}

const formatsTopic, formatsKey = "files", "formats"

// Formats returns the formats that are turned on for the project.
func (w Worktree) Formats(ctx context.Context) ([]Format, error) {
	r, err := w.Store.Record(ctx, w.Project, formatsTopic, formatsKey)
	if r == nil {
		return nil, err
	}
	var formats []Format
	for name := range strings.FieldsSeq(r.Value) {
		formats = append(formats, Format(name))
	}
	return formats, nil
}

// SetFormats turns these formats on, and the others off.
func (w Worktree) SetFormats(ctx context.Context, formats []Format) error {
	var names strings.Builder
	for _, f := range formats {
		names.WriteString(string(f) + " ")
	}
	return w.Store.Keep(ctx, w.Project, memory.Record{Topic: formatsTopic, Key: formatsKey, Value: strings.TrimSpace(names.String())})
}

// maxFile is twice the longest diff that we write.
const maxFile = 4 << 20

// A file is one that exists.
type file struct {
	name     string
	data     []byte
	modified time.Time
}

// open returns nil for a missing file. It follows no link out of the worktree.
func (w Worktree) open(name string) (*file, error) {
	root, err := os.OpenRoot(w.Project.Root)
	if err != nil {
		return nil, ignoreMissing(err)
	}
	defer root.Close()
	info, err := root.Stat(name)
	if err != nil {
		return nil, ignoreMissing(err)
	}
	if !info.Mode().IsRegular() || info.Size() > maxFile {
		return nil, fail.New(fail.Refused, "%s is no file of at most %d MiB", name, maxFile>>20).Try("move it aside")
	}
	data, err := root.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return &file{name, data, info.ModTime()}, nil
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// dated returns the names of the HANDOFF files with a suffix, oldest first.
func (w Worktree) dated(suffix string) []string {
	entries, _ := os.ReadDir(w.Project.Root) // a folder that cannot be read has none
	var names []string
	for _, e := range entries {
		name := e.Name()
		if strings.HasPrefix(strings.ToUpper(name), handoffPrefix) && strings.HasSuffix(strings.ToLower(name), suffix) &&
			!dateIn(name).IsZero() && e.Type().IsRegular() && name == plain.Text(name) {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return dateIn(a).Compare(dateIn(b)) })
	return names
}

func (w Worktree) mask(text string) string { return redact.Clean(text, w.Env.Redact()) }
