package cursor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/editorfiles"
	"github.com/agent-history/agent-history/adapters/internal/sessiondb"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
	"github.com/agent-history/agent-history/model"
)

const (
	databaseName = "state.vscdb"
	tabsItem     = "workbench.panel.aichat.view.aichat.chatdata"
)

// A workspace is the database of one folder that was opened in the editor.
type workspace struct {
	path  string
	state sqlitefile.State
}

// workspaceChats is what a workspace held at one stamp.
type workspaceChats struct {
	stamp     string
	composers []string
	tabs      string // a digest of the earliest chats, if it has any
}

// listWorkspaces lists the earliest chats. It returns the workspaces that are
// readable as far as it knows, and a stamp of them all.
func (a *adapter) listWorkspaces(ctx context.Context, l *adapters.Listing, user string) (readable []workspace, stamp string) {
	root := filepath.Join(user, "workspaceStorage")
	entries, err := os.ReadDir(root)
	if err != nil {
		l.Fail(root, err)
	}
	var stamps strings.Builder
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			continue
		}
		w := workspace{path: filepath.Join(root, entry.Name(), databaseName)}
		var chats workspaceChats
		if w.state, err = sqlitefile.Stat(w.path); err == nil && l.Changed(w.path, w.state.Stamp) {
			chats, err = a.chatsOf(ctx, w)
		}
		if err != nil {
			l.Fail(w.path, err)
			continue
		}
		if chats.tabs != "" {
			l.Add(adapters.Unit{Key: tabsKey + "/" + entry.Name(), Paths: []string{w.path}, Stamp: chats.tabs, Size: w.state.Size, Modified: w.state.Modified})
		}
		readable = append(readable, w)
		stamps.WriteString(w.state.Stamp)
	}
	return readable, sessiondb.Digest(stamps.String())
}

func (a *adapter) chatsOf(ctx context.Context, w workspace) (chats workspaceChats, err error) {
	if seen, ok := a.workspaces.Load(w.path); ok && seen.(workspaceChats).stamp == w.state.Stamp {
		return seen.(workspaceChats), nil
	}
	err = sqlitefile.View(ctx, w.path, func(tx *sqlitefile.Tx) error {
		chats = workspaceChats{stamp: w.state.Stamp}
		if !tx.Has("ItemTable", "key", "value") {
			if tx.Empty() {
				return nil
			}
			return sessiondb.ErrSchema
		}
		chats.composers = composersOf(tx)
		if tabs := item(tx, tabsItem); tabs != "" {
			chats.tabs = sessiondb.Digest(tabs)
		}
		return nil
	})
	if err == nil {
		a.workspaces.Store(w.path, chats)
	}
	return chats, err
}

// composersOf returns the chats that a workspace lists, or has open.
func composersOf(tx *sqlitefile.Tx) (ids []string) {
	data := object(item(tx, "composer.composerData"))
	for _, list := range [...]string{"allComposers.#.composerId", "selectedComposerIds", "lastFocusedComposerIds"} {
		for _, id := range data.Get(list).Array() {
			ids = append(ids, strings.Clone(id.Str))
		}
	}
	const panes = "workbench.panel.composerChatViewPane"
	for row := range tx.Rows("SELECT value FROM ItemTable WHERE key > ? AND key < ?", panes+".", panes+"/") {
		for view := range object(row[0]).Map() {
			if id, ok := strings.CutPrefix(view, "workbench.panel.aichat.view."); ok {
				ids = append(ids, strings.Clone(id))
			}
		}
	}
	return ids
}

// claimedChats maps composers to the folders of the workspaces that list them.
func (a *adapter) claimedChats(ctx context.Context, l *adapters.Listing, workspaces []workspace) map[string]string {
	claimed := make(map[string]string)
	for _, w := range slices.Backward(workspaces) {
		chats, err := a.chatsOf(ctx, w)
		if err != nil {
			l.Fail(w.path, err)
		}
		if len(chats.composers) == 0 {
			continue
		}
		folder := editorfiles.WorkspaceFolder(filepath.Dir(w.path))
		for _, id := range chats.composers {
			claimed[id] = cmp.Or(folder, claimed[id])
		}
	}
	return claimed
}

// readTabs reports the earliest chats, which share one row and had no tools.
func readTabs(ctx context.Context, path string, r *adapters.Recorder) error {
	var row string
	err := sqlitefile.View(ctx, path, func(tx *sqlitefile.Tx) error {
		row = item(tx, tabsItem)
		return nil
	})
	if err != nil {
		return err
	}
	data := object(row)
	if !data.Exists() {
		return errors.New("the record of its chats is damaged")
	}
	folder := editorfiles.WorkspaceFolder(filepath.Dir(path))
	for _, tab := range data.Get("tabs").Array() {
		reportTab(r, tab, folder)
	}
	return nil
}

func reportTab(r *adapters.Recorder, tab gjson.Result, folder string) {
	id := tab.Get("tabId").Str
	if id == "" {
		r.Skip("chat without an id")
		return
	}
	t := r.Thread(model.ThreadID{Session: id}, rankTabs)
	t.Describe(model.Info{CWD: folder, Title: tab.Get("chatTitle").Str})
	sent := adapters.Time(tab.Get("lastSendTime"))
	for _, b := range tab.Get("bubbles").Array() {
		e := model.Event{Kind: model.User, Time: sent, Text: cmp.Or(b.Get("text").Str, b.Get("rawText").Str, b.Get("delegate.a").Str)}
		switch kind := b.Get("type").String(); kind {
		case "user":
		case "ai":
			e.Kind = model.Assistant
			t.Describe(model.Info{Model: modelName(b.Get("modelType"))})
		default:
			r.Skip(fmt.Sprintf("unknown message type %q", kind))
			continue
		}
		t.Add(e)
	}
}
