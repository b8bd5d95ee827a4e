package doctor

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/memory"
)

// Fail adds an error as a problem. Its own hint is the fix, if it has one.
func (r *Report) Fail(about string, err error, fix string) {
	err = fail.In(r.Lang, err)
	if known, ok := errors.AsType[*fail.Error](err); ok && known.Hint != "" {
		fix = known.Hint
	}
	r.add(Problem{Broken, about, err.Error(), fix, false})
}

// CheckIndex reads the whole index, given as opening it went, and reports
// whether it is sound.
func (r *Report) CheckIndex(ctx context.Context, env config.Env, ix *index.Index, err error) bool {
	path := env.IndexPath()
	if err == nil {
		path = ix.Path()
		var faults []string
		if faults, err = ix.Check(ctx); len(faults) > 0 {
			err = errors.New(r.Lang.Sprintf("it is damaged: %s", strings.Join(faults, "; ")))
		}
	}
	r.addStore("index", path, err)
	if err != nil {
		r.Fail("index", err, r.Lang.Text("if it is damaged, `agent-history doctor --fix` sets it aside and keeps all that can be read"))
	}
	return err == nil
}

// CheckSaved checks the store of saved memory, and reports whether it is sound.
func (r *Report) CheckSaved(ctx context.Context, store *memory.Store) bool {
	err := store.Check(ctx)
	r.addStore("saved memory", store.Path(), err)
	if err != nil {
		r.Fail("saved memory", err, r.Lang.Sprintf("restore %s from a backup, or move it away", store.Path()))
	}
	return err == nil
}

func (r *Report) addStore(name, path string, err error) {
	r.Stores = append(r.Stores, Store{Name: name, Path: path, Sound: err == nil})
}

// Measure notes the stores' sizes. It comes last, since other checks add to them.
func (r *Report) Measure() {
	for i, store := range r.Stores {
		for _, file := range []string{store.Path, store.Path + "-wal"} {
			if info, err := os.Stat(file); err == nil {
				r.Stores[i].Bytes += info.Size()
			}
		}
	}
}

// CheckPrivacy checks that other users cannot look into our home, and with fix
// makes it so.
func (r *Report) CheckPrivacy(env config.Env, fix bool) {
	const private, others = 0o700, 0o077
	dir := env.DataDir()
	info, err := os.Stat(dir)
	switch {
	case err != nil || env.OS == "windows" || info.Mode()&others == 0:
	case fix && os.Chmod(dir, private) == nil:
		r.Fixed = append(r.Fixed, r.Lang.Sprintf("made %s private", dir))
	default:
		r.add(Problem{
			Warning, "privacy", r.Lang.Sprintf("other users can look into %s", dir),
			r.Lang.Text("run `chmod 700` on it"), !fix,
		})
	}
}

// FindUnread looks for the history that we cannot read. It is no problem that
// the user could fix, but a search that misses it should be no surprise.
func (r *Report) FindUnread(env config.Env) {
	for _, a := range agent.All() {
		if paths := a.Unread(env); len(paths) > 0 {
			r.Unread = append(r.Unread, Unread{a.Name, paths})
		}
	}
}

// CheckSources takes what a refresh found.
func (r *Report) CheckSources(sources []Source) {
	r.Sources = sources
	total := 0
	for _, s := range sources {
		total += s.Sessions
		for _, note := range s.Notes {
			if strings.HasPrefix(note, "left out") {
				continue // as the user chose
			}
			fix := r.Lang.Text("check that the place can be read; if it can, upgrade agent-history, and report it if it stays")
			if strings.HasPrefix(note, "skipped") {
				fix = r.Lang.Text("only those records are left out; if the agent is newer than agent-history, upgrade it")
			}
			r.add(Problem{Warning, string(s.Name), note, fix, false})
		}
	}
	if total == 0 {
		r.add(Problem{
			Warning, "history", r.Lang.Text("no sessions were found"),
			r.Lang.Text("if your agents keep theirs elsewhere, name the folders under [roots] in config.toml"), false,
		})
	}
}

// CheckExclusions takes the patterns of config.toml that match nothing.
func (r *Report) CheckExclusions(unmatched []string) {
	for _, pattern := range unmatched {
		what := r.Lang.Sprintf("the exclusion %q matches no folder, project or remote", pattern)
		r.add(Problem{Warning, "privacy", what, r.Lang.Text("correct it in config.toml, unless it is for a project to come"), false})
	}
}
