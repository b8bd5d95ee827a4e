package opencode

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

const storageKey = "storage"

const (
	// A turn that still runs belongs to a session that was written within this
	// time of the newest one.
	maxTurn = 24 * time.Hour
	// liveMessages are the last ones of a turn, which are still being written:
	// the assistant's, and a prompt queued behind it.
	liveMessages = 2
)

// storage is the folder of JSON files that came before the database.
type storage string

func (s storage) path(elem ...string) string {
	return filepath.Join(string(s), filepath.Join(elem...))
}

// list spends two stats on a session, however many files it has: a new message
// changes its folder. Only where a turn may be running does it look at parts.
func (s storage) list(ctx context.Context, l *adapters.Listing) {
	var units []adapters.Unit
	var newest time.Time
	want := func(rel string) bool {
		return strings.Count(rel, "/") == 1 && (strings.HasSuffix(rel, "/") || strings.HasSuffix(rel, ".json"))
	}
	l.Walk(ctx, s.path("session"), want, func(path, _ string, info fs.FileInfo) {
		id := stem(path)
		u := adapters.FileUnit(storageKey+"/"+id, path, info)
		if folder, err := os.Stat(s.path("message", id)); err == nil {
			u.Stamp += adapters.Stamp(folder)
			u.Modified = later(u.Modified, folder.ModTime())
		}
		units, newest = append(units, u), later(newest, u.Modified)
	})
	for _, u := range units {
		if newest.Sub(u.Modified) < maxTurn {
			u.Stamp += s.liveStamp(stem(u.Paths[0]))
		}
		l.Add(u)
	}
}

// liveStamp covers the files that a running turn rewrites. What cannot be
// listed here is reported when the session is read.
func (s storage) liveStamp(id string) string {
	files := []string{s.path("todo", id+".json")}
	messages, _ := jsonFiles(s.path("message", id))
	for _, path := range messages[max(len(messages)-liveMessages, 0):] {
		parts, _ := jsonFiles(s.path("part", stem(path)))
		files = append(append(files, path), parts...)
	}
	var stamps strings.Builder
	for _, path := range files {
		if info, err := os.Stat(path); err == nil {
			stamps.WriteString(adapters.Stamp(info))
		}
	}
	return strconv.FormatUint(model.KeyOf(stamps.String()), 36)
}

// fetchFiles returns no session if the database beside the files has it.
func (a *adapter) fetchFiles(ctx context.Context, path, id string) (*session, error) {
	project := filepath.Dir(path)
	store := storage(filepath.Dir(filepath.Dir(project)))
	folder := filepath.Dir(string(store))
	if a.holds(ctx, filepath.Join(folder, string(a.source)+".db"), id) {
		return nil, nil
	}
	head, err := adapters.ReadObject(path)
	if err != nil {
		return nil, err
	}
	s := &session{
		rank: rankStorage, folder: folder, created: adapters.Time(head.Get("time.created")),
		info:       model.Info{CWD: head.Get("directory").Str, Title: head.Get("title").Str},
		undoneFrom: head.Get("revert.messageID").Str,
	}
	s.id = adapters.ThreadOf(id, func(id string) string {
		head, _ := adapters.ReadObject(filepath.Join(project, filepath.Base(id)+".json")) // a lost parent is the top
		return head.Get("parentID").Str
	})
	if s.messages, err = store.messages(ctx, id); err != nil {
		return nil, err
	}
	if list, err := adapters.ReadFile(store.path("todo", id+".json")); err == nil && jsonl.Check(`{"":`+list+`}`) == nil {
		s.todos = todos(gjson.Parse(list))
	}
	return s, nil
}

func (s storage) messages(ctx context.Context, id string) ([]message, error) {
	paths, err := jsonFiles(s.path("message", id))
	if err != nil {
		return nil, err
	}
	messages := make([]message, len(paths))
	var last time.Time
	for i, path := range paths {
		m := &messages[i]
		m.id = stem(path)
		if m.data, err = adapters.ReadFile(path); err != nil {
			return nil, err
		}
		if jsonl.Check(m.data) == nil {
			last = adapters.Time(gjson.Get(m.data, "time.created"))
		}
		m.created = last // a damaged message keeps its place
		if m.parts, err = s.parts(m.id); cmp.Or(err, ctx.Err()) != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
	}
	// Ids rise with time, but start over every 795 days.
	slices.SortStableFunc(messages, func(a, b message) int { return a.created.Compare(b.created) })
	return messages, nil
}

func (s storage) parts(message string) ([]string, error) {
	paths, err := jsonFiles(s.path("part", message))
	if err != nil {
		return nil, err
	}
	parts := make([]string, len(paths))
	for i, path := range paths {
		if parts[i], err = adapters.ReadFile(path); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

// jsonFiles lists a folder by name. One that was never made is empty.
func jsonFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") && !entry.IsDir() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), ".json") }

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
