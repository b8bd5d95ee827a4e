package cursor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/editorfiles"
	"github.com/agent-history/agent-history/adapters/internal/sessiondb"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
	"github.com/agent-history/agent-history/model"
)

const (
	liveChats     = 128     // far more than ever run at once
	typicalBubble = 4 << 10 // bytes; a guess, for progress only
)

var errGone = errors.New("the chat was deleted while it was read")

// A placement is what other rows say of a composer, Cursor's word for a chat.
type placement struct {
	thread model.ThreadID
	cwd    string
}

// A composer is what the listing needs to know of one.
type composer struct {
	unit        adapters.Unit
	id          string
	parent, cwd string
	workspace   string // the name of a folder in workspaceStorage
}

func (a *adapter) listEditor(ctx context.Context, l *adapters.Listing, user string) {
	// A workspace may claim a chat after the chat's last change.
	workspaces, claims := a.listWorkspaces(ctx, l, user)
	path := filepath.Join(user, "globalStorage", databaseName)
	var composers map[string]*composer
	viewed := sessiondb.ViewChanged(ctx, l, &a.pool, path, claims, func(tx *sqlitefile.Tx) (err error) {
		composers, err = findComposers(tx, path)
		return err
	})
	if !viewed {
		return
	}
	claimed := sync.OnceValue(func() map[string]string { return a.claimedChats(ctx, l, workspaces) })
	parent := func(id string) string {
		if c := composers[id]; c != nil {
			return c.parent
		}
		return ""
	}
	for _, id := range slices.Sorted(maps.Keys(composers)) {
		c := composers[id]
		at := placement{thread: adapters.ThreadOf(id, parent), cwd: c.cwd}
		if at.cwd == "" && filepath.IsLocal(c.workspace) {
			at.cwd = editorfiles.WorkspaceFolder(filepath.Join(user, "workspaceStorage", c.workspace))
		}
		if at.cwd == "" {
			at.cwd = cmp.Or(claimed()[id], claimed()[at.thread.Session])
		}
		a.placements.Store(id, at)
		c.unit.Session, c.unit.Stamp = at.thread.Session, sessiondb.Digest(fmt.Sprint(c.unit.Stamp, at))
		l.Add(c.unit)
	}
}

// findComposers stamps each composer with its own row and with its bubbles.
func findComposers(tx *sqlitefile.Tx, path string) (map[string]*composer, error) {
	if !tx.Has("cursorDiskKV", "key", "value") {
		if tx.Empty() || tx.Has("ItemTable", "key", "value") && !tx.Has("cursorDiskKV") && !tx.Has("composerHeaders") {
			return nil, nil // from before there were composers
		}
		return nil, sessiondb.ErrSchema
	}
	composers := make(map[string]*composer)
	for row := range tx.Rows("SELECT substr(key, 14), value FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;'") {
		if row[1] == "" || row[1] == "null" {
			continue
		}
		c := &composer{id: row[0], unit: adapters.Unit{
			Key: composerKey + "/" + row[0], Paths: []string{path}, Size: int64(len(row[1])),
			Stamp: strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(row[1]))), 36),
		}}
		c.learn(object(row[1]))
		composers[c.id] = c
	}
	learnHeaders(tx, composers)
	stampBubbles(tx, composers)
	return composers, nil
}

// stampBubbles sums rowids, which the index of keys holds: the table changes a
// row by replacing it, and so gives it a new one. In case a row is updated
// instead, the chats that may be running have their sizes summed too. Doing
// that for all would read most of the file.
func stampBubbles(tx *sqlitefile.Tx, composers map[string]*composer) {
	newest := slices.SortedFunc(maps.Values(composers), func(a, b *composer) int {
		return cmp.Or(b.unit.Modified.Compare(a.unit.Modified), cmp.Compare(a.id, b.id))
	})
	for i, c := range newest {
		sums := "count(*), sum(rowid)"
		if i < liveChats {
			sums += ", sum(octet_length(value))"
		}
		for row := range bubbleRows(tx, c.id, sums) {
			c.unit.Stamp += fmt.Sprint(row)
			c.unit.Size += row.Int(0) * typicalBubble
		}
	}
}

func bubbleRows(tx *sqlitefile.Tx, composer, columns string) iter.Seq[sqlitefile.Row] {
	prefix := "bubbleId:" + composer
	return tx.Rows("SELECT "+columns+" FROM cursorDiskKV WHERE key > ? AND key < ?", prefix+":", prefix+";")
}

// learnHeaders reads the list of all chats, a key at first and later a table.
func learnHeaders(tx *sqlitefile.Tx, composers map[string]*composer) {
	if tx.Has("composerHeaders", "composerId", "workspaceId", "value") {
		for row := range tx.Rows("SELECT composerId, workspaceId, value FROM composerHeaders") {
			if c := composers[row[0]]; c != nil {
				c.learn(object(row[2]))
				c.workspace = cmp.Or(c.workspace, row[1])
			}
		}
	}
	if tx.Has("ItemTable", "key", "value") {
		for _, head := range object(item(tx, "composer.composerHeaders")).Get("allComposers").Array() {
			if c := composers[head.Get("composerId").Str]; c != nil {
				c.learn(head)
			}
		}
	}
}

// learn fills in what is still missing. It copies, so as not to pin every row.
func (c *composer) learn(head gjson.Result) {
	head.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "subagentInfo":
			c.parent = cmp.Or(c.parent, strings.Clone(value.Get("parentComposerId").Str))
		case "workspaceIdentifier":
			c.cwd = cmp.Or(c.cwd, strings.Clone(editorfiles.Path(value.Get("uri"))))
			c.workspace = cmp.Or(c.workspace, strings.Clone(value.Get("id").Str))
		case "createdAt", "lastUpdatedAt":
			if t := adapters.Time(value); t.After(c.unit.Modified) {
				c.unit.Modified = t
			}
		}
		return true
	})
}

func (a *adapter) readComposer(ctx context.Context, path, id string, r *adapters.Recorder) error {
	at := placement{thread: model.ThreadID{Session: id}}
	if listed, ok := a.placements.Load(id); ok {
		at = listed.(placement)
	}
	var head string
	var bubbles map[string]string
	err := a.pool.View(ctx, path, func(tx *sqlitefile.Tx) error {
		if head = tx.Text("SELECT value FROM cursorDiskKV WHERE key = ?", "composerData:"+id); head == "" {
			return errGone
		}
		bubbles = make(map[string]string)
		for row := range bubbleRows(tx, id, "key, value") {
			bubbles[strings.TrimPrefix(row[0], "bubbleId:"+id+":")] = row[1]
		}
		if at.cwd == "" {
			at.cwd = sentFolder(tx, id)
		}
		return nil
	})
	if err != nil {
		return err
	}
	reportComposer(r, at, head, bubbles)
	return nil
}

// sentFolder returns the folder whose layout was sent with a chat's requests.
func sentFolder(tx *sqlitefile.Tx, composer string) string {
	prefix := "messageRequestContext:" + composer
	for row := range tx.Rows("SELECT value FROM cursorDiskKV WHERE key > ? AND key < ?", prefix+":", prefix+";") {
		layout := nested(object(row[0]).Get("projectLayouts.0"))
		if folder := layout.Get("listDirV2Result.directoryTreeRoot.absPath").Str; folder != "" {
			return folder
		}
	}
	return ""
}

func item(tx *sqlitefile.Tx, key string) string {
	return tx.Text("SELECT value FROM ItemTable WHERE key = ?", key)
}
