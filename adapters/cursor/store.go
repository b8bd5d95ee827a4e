package cursor

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/sessiondb"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
	"github.com/agent-history/agent-history/model"
)

// A store of the command line holds blobs, named by their SHA-256, and one row
// that names the latest root. A root is a protocol buffer with these fields;
// every step adds a new one and leaves the old.
const (
	messageField   = 1 // repeated: the hash of a message, which is JSON
	workspaceField = 9 // a URI
)

const storeName = "store.db"

func listStores(ctx context.Context, l *adapters.Listing, dir string) {
	for _, place := range [...]struct {
		folder string
		depth  int
	}{{"chats", 2}, {"acp-sessions", 1}} {
		want := func(rel string) bool {
			if strings.HasSuffix(rel, "/") {
				return strings.Count(rel, "/") <= place.depth
			}
			return strings.Count(rel, "/") == place.depth && strings.HasSuffix(rel, "/"+storeName)
		}
		l.Walk(ctx, filepath.Join(dir, place.folder), want, func(path, rel string, _ fs.FileInfo) {
			state, err := sqlitefile.Stat(path)
			if err != nil {
				l.Fail(path, err)
				return
			}
			l.Add(adapters.Unit{
				Key: storeKey + "/" + rel, Paths: []string{path}, Stamp: state.Stamp, Size: state.Size, Modified: state.Modified,
			})
		})
	}
}

func readStore(ctx context.Context, u adapters.Unit, r *adapters.Recorder) error {
	var meta gjson.Result
	var messages []blob
	var cwd string
	err := sqlitefile.View(ctx, u.Paths[0], func(tx *sqlitefile.Tx) (err error) {
		if meta, err = storeMeta(tx); err != nil || meta.Get("latestRootBlobId").Str == "" {
			return err
		}
		root := loadBlob(tx, meta.Get("latestRootBlobId").Str)
		if root.row == 0 {
			return errors.New("the list of its messages is missing")
		}
		var ids []string
		if ids, cwd, err = parseRoot(root.data); err == nil {
			messages = history(tx, ids, root.row)
		}
		return err
	})
	if err != nil {
		return err
	}
	dir := filepath.Dir(u.Paths[0])
	id := cmp.Or(meta.Get("agentId").Str, filepath.Base(dir))
	c := newChat(r, adapters.ThreadOf(id, func(of string) string {
		if of == id {
			return meta.Get(parentField).Str
		}
		return parentOf(ctx, filepath.Join(dir, "..", filepath.Base(of), storeName))
	}), rankStore)
	c.now = cmp.Or(adapters.Time(meta.Get("createdAt")), u.Modified)
	beside, _ := adapters.ReadObject(filepath.Join(dir, "meta.json")) // older releases write none
	c.Describe(model.Info{CWD: cmp.Or(adapters.FilePath(cwd), beside.Get("cwd").Str), Model: modelName(meta.Get("lastUsedModel"))})
	if title := meta.Get("name").Str; title != "New Agent" {
		c.Describe(model.Info{Title: title})
	}
	for i, b := range messages {
		if i > 0 && i == len(messages)-1 && !c.clocked { // nothing else tells when the chat was last used
			c.now = cmp.Or(adapters.Time(beside.Get("updatedAtMs")), u.Modified)
		}
		if m := object(b.data); m.Exists() {
			c.message(m)
		} else {
			r.Skip("missing or damaged message")
		}
	}
	return nil
}

const parentField = "subagentInfo.parentAgentId"

// parentOf takes a store that cannot be read for the top one.
func parentOf(ctx context.Context, path string) (parent string) {
	_ = sqlitefile.View(ctx, path, func(tx *sqlitefile.Tx) error {
		meta, err := storeMeta(tx)
		parent = meta.Get(parentField).Str
		return err
	})
	return parent
}

// storeMeta returns nothing for a store that was only just made.
func storeMeta(tx *sqlitefile.Tx) (gjson.Result, error) {
	if tx.Empty() {
		return gjson.Result{}, nil
	}
	if !tx.Has("meta", "key", "value") || !tx.Has("blobs", "id", "data") {
		return gjson.Result{}, sessiondb.ErrSchema
	}
	text := tx.Text("SELECT value FROM meta WHERE key = '0'")
	if decoded, err := hex.DecodeString(text); err == nil {
		text = string(decoded)
	}
	meta := object(text)
	if text != "" && !meta.Exists() {
		return meta, sessiondb.ErrSchema
	}
	return meta, nil
}

type blob struct {
	id, data string
	row      int64 // rises as blobs are added; zero if it is missing
}

func loadBlob(tx *sqlitefile.Tx, id string) blob {
	for row := range tx.Rows("SELECT rowid, data FROM blobs WHERE id = ?", id) {
		return blob{id: id, row: row.Int(0), data: row[1]}
	}
	return blob{id: id}
}

// history loads the messages of a root that was written at a row. A compaction
// drops messages from the root, so the root that came before its summary is
// read first, and then what the later one adds to it.
func history(tx *sqlitefile.Tx, ids []string, row int64) []blob {
	messages, summary := make([]blob, len(ids)), -1
	for i, id := range ids {
		messages[i] = loadBlob(tx, id)
		if data := messages[i].data; strings.Contains(data, `"isSummary"`) && isSummary(object(data)) {
			summary = i
		}
	}
	if summary < 0 {
		return messages
	}
	before := min(messages[summary].row, row)
	ids, row = rootBefore(tx, before)
	if ids == nil {
		return messages
	}
	added := messages[summary+1:]
	for len(added) > 0 && slices.Contains(ids, added[0].id) {
		added = added[1:] // the last messages are kept beside the summary
	}
	return slices.Concat(history(tx, ids, row), messages[summary:summary+1], added)
}

// rootBefore finds the last root before a row. Other blobs are lists of hashes
// too, but not of messages.
func rootBefore(tx *sqlitefile.Tx, before int64) (ids []string, row int64) {
	for b := range tx.Rows("SELECT rowid, data FROM blobs WHERE rowid < ? AND substr(data, 1, 2) = x'0a20' ORDER BY rowid DESC", before) {
		if ids, _, err := parseRoot(b[1]); err == nil && len(ids) > 0 && object(loadBlob(tx, ids[0]).data).Get("role").Exists() {
			return ids, b.Int(0)
		}
	}
	return nil, 0
}

// parseRoot walks the wire format: each field is a tag and a value, whose
// length the tag's last three bits decide.
func parseRoot(root string) (ids []string, workspace string, err error) {
	const varint, fixed64, delimited, fixed32 = 0, 1, 2, 5
	for data := []byte(root); len(data) > 0; {
		tag, n := binary.Uvarint(data)
		if n <= 0 {
			return nil, "", sessiondb.ErrSchema
		}
		data = data[n:]
		var size uint64
		switch tag & 7 {
		case varint:
			_, n = binary.Uvarint(data)
		case delimited:
			size, n = binary.Uvarint(data)
		case fixed64:
			n = 8
		case fixed32:
			n = 4
		default:
			n = 0
		}
		if n <= 0 || n > len(data) || size > uint64(len(data)-n) {
			return nil, "", sessiondb.ErrSchema
		}
		value := data[n:][:size]
		data = data[n:][size:]
		switch tag {
		case messageField<<3 | delimited:
			ids = append(ids, hex.EncodeToString(value))
		case workspaceField<<3 | delimited:
			workspace = cmp.Or(workspace, string(value))
		}
	}
	return ids, workspace, nil
}
