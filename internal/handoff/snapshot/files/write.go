package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/safefile"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
)

// Written is a file that was written.
type Written struct {
	File   string `json:"file"`
	Backup string `json:"backup,omitempty"` // of what someone else had written there
}

// Preview returns the named file as it would be written, without its last line.
func (w Worktree) Preview(name string, s *snapshot.Snapshot) string {
	text := w.render(name, Document{Snapshot: *s})
	return strings.TrimSpace(text[:strings.LastIndex(text, "<!--")]) + "\n"
}

func (w Worktree) render(name string, d Document) string {
	d.Taken = d.Taken.In(w.Env.Zone)
	if name == jsonFile { // its strings are masked, and masking them encoded could break their quotes
		return Render(name, d)
	}
	return w.mask(Render(name, d))
}

// Write renders s in each format. s was taken after [Worktree.Import], and its
// strings are masked. A format that cannot be written does not hold up the others.
func (w Worktree) Write(ctx context.Context, s *snapshot.Snapshot, formats []Format) ([]Written, error) {
	if err := w.Store.CheckActive(ctx, w.Project); err != nil {
		return nil, err
	}
	k, err := sealerOf(ctx, w.Store, true)
	if err != nil {
		return nil, err
	}
	var written []Written
	var failed error
	for _, format := range formats {
		d := Document{Snapshot: *s}
		if format == FTMD {
			d.Environment = snapshot.Environment(ctx, w.Env, w.Project.Root)
		}
		done, err := w.writeFormat(ctx, k, format, d)
		written, failed = append(written, done...), errors.Join(failed, err)
	}
	if slices.Contains(formats, FTMD) {
		active := w.dated(handoffSuffix)
		failed = errors.Join(failed, w.retire(ctx, k, active[:max(len(active)-maxActive, 0)]))
	}
	return written, failed
}

func (w Worktree) namesOf(format Format, s *snapshot.Snapshot) []string {
	switch format {
	case Handoff:
		return []string{ContextFile}
	case SharedContext:
		return []string{LatestFile, diffFile, jsonFile}
	}
	h := s.Handoff
	if h == nil || snapshot.IsFTMD(h.File) {
		return []string{ProjectFile}
	}
	name := handoffPrefix + h.Saved.In(w.Env.Zone).Format(time.DateOnly) + handoffSuffix
	if read, _ := w.open(name + doneSuffix); read != nil && read.modified.After(h.Saved) {
		return []string{ProjectFile} // this handoff has been delivered
	}
	return []string{ProjectFile, name}
}

// A plan is a change, and whether it replaces someone else's text.
type plan struct {
	safefile.Change
	name   string
	theirs bool
}

// writeFormat writes none of a format's files if one of them is refused.
func (w Worktree) writeFormat(ctx context.Context, k sealer, format Format, d Document) ([]Written, error) {
	var plans []plan
	for _, name := range w.namesOf(format, &d.Snapshot) {
		// latest.md says in words what its two companions hold.
		described := format == SharedContext && len(plans) > 0 && plans[0].Existed
		p, err := w.plan(ctx, k, name, d, described)
		if err != nil {
			return nil, err
		}
		plans = append(plans, p)
	}
	if err := w.keepFromGit(path.Dir(plans[0].name)); err != nil {
		return nil, err
	}
	var written []Written
	for _, p := range plans {
		backup, err := w.apply(p)
		if err != nil {
			return written, err
		}
		written = append(written, Written{p.name, backup})
	}
	if format == SharedContext {
		return written, w.keepRecent(k, plans[0], d.Taken)
	}
	return written, nil
}

func (w Worktree) plan(ctx context.Context, k sealer, name string, d Document, described bool) (plan, error) {
	p := plan{name: name}
	old, err := w.open(name)
	if err != nil {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			return p, fail.New(fail.Refused, "%s was not written: %w", name, cause.Err).
				Try("it and its folder must be readable, and no links out of the worktree")
		}
		return p, fmt.Errorf("%s was not written: %w", name, err)
	}
	if old != nil {
		by := k.originOf(name, old.data)
		if p.theirs = by != ours; p.theirs && !described && strings.TrimSpace(decode(old.data)) != "" {
			if saved, err := w.save(ctx, old, by); err != nil {
				return p, err
			} else if !saved {
				return p, fail.New(fail.Refused, "%s was left as it is: we did not write it, and cannot import it", name).
					Try("move it aside, or leave its format out of agent-history handoff init")
			}
		}
		if name == ProjectFile { // the project's own sections live nowhere else
			was, ok := Read(name, old.data)
			if !ok && len(old.data) > maxMarkdown {
				return p, fail.New(fail.Refused, "%s was left as it is: it is over %d KiB", name, maxMarkdown>>10).Try("shorten it")
			}
			d.Rest = was.Rest
		}
	}
	text := k.seal(name, w.render(name, d))
	p.Change, err = safefile.Edit(w.Project.Root, name, func(now []byte) ([]byte, error) {
		switch {
		case old != nil && !p.theirs && undated(decode(now)) == undated(text):
			return now, nil // a file that may be committed does not change for the time alone
		case (old == nil || string(now) != string(old.data)) && len(now) > 0 && k.originOf(name, now) != ours:
			return nil, fail.New(fail.Refused, "%s has changed since it was read", name).Try("run the command again")
		}
		return []byte(text), nil
	})
	return p, err
}

// undated drops a Markdown file's last line, which has the time and the seal.
func undated(text string) string {
	if i := strings.LastIndex(text, "\n<!-- Generated"); i >= 0 {
		return text[:i]
	}
	return text
}

func (w Worktree) apply(p plan) (backup string, err error) {
	if p.theirs {
		return p.Apply(w.Env.BackupDir())
	}
	return p.Apply("")
}

// keepFromGit gives a dot folder a .gitignore, unless it has one.
func (w Worktree) keepFromGit(folder string) error {
	if folder == "." {
		return nil
	}
	change, err := safefile.Write(w.Project.Root, folder+"/.gitignore", []byte("# Generated by agent-history\n*\n"))
	if err == nil && !change.Existed {
		_, err = change.Apply("")
	}
	return err
}

// Remove deletes the files that we wrote and nobody changed, except PROJECT.ftmd.
func (w Worktree) Remove(ctx context.Context) error {
	k, err := sealerOf(ctx, w.Store, false)
	names := slices.Concat([]string{ContextFile, LatestFile, diffFile, jsonFile},
		w.recent(), w.dated(handoffSuffix), w.dated(handoffSuffix+doneSuffix))
	return errors.Join(err, w.removeAll(w.sealed(k, names)))
}

// sealed picks the files that we wrote and nobody changed.
func (w Worktree) sealed(k sealer, names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		f, _ := w.open(name)
		return f == nil || k.originOf(name, f.data) != ours
	})
}

func (w Worktree) removeAll(names []string) (err error) {
	for _, name := range names {
		err = errors.Join(err, w.remove(name))
	}
	return err
}

func (w Worktree) remove(name string) error {
	change, err := safefile.Remove(w.Project.Root, name)
	if err == nil {
		_, err = change.Apply("")
	}
	return err
}
