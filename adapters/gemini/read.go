package gemini

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// readLog reads what was appended to a .jsonl file. Nothing is reported before
// all of it is folded, so it cannot pause.
func readLog(ctx context.Context, path string, rec *adapters.Recorder) error {
	var s state
	if err := rec.Resume(&s); err != nil {
		return err
	}
	c := newChat(&s, rec, path)
	err := jsonl.ReadValues(path, &s.At, func(line jsonl.Value, damage error) error {
		if damage != nil {
			rec.Skip(damage.Error())
		} else {
			c.edit(line)
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	return c.report(rankLog)
}

// readDocuments reads .json files whole. Their headers say which of them are
// one session.
func readDocuments(ctx context.Context, paths []string, rec *adapters.Recorder) error {
	var chats []*chat
	byID, rank := make(map[model.ThreadID]*chat), rankDocument
	for _, path := range paths {
		text, err := jsonl.ReadWhole(path)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		document, damage := jsonl.Parse(text)
		if damage != nil {
			rec.Skip("damaged file")
			document, rank = salvage(text), rankSalvaged
		}
		if !document.Get("messages").IsArray() {
			if damage == nil {
				rec.Skip("not a transcript")
			}
			continue
		}
		id := threadID(path, document)
		if byID[id] == nil {
			byID[id] = newChat(&state{ID: id}, rec, path)
			chats = append(chats, byID[id])
		}
		byID[id].locator.lookAround(path)
		byID[id].set(document)
	}
	for _, c := range chats {
		if err := c.report(rank); err != nil {
			return err
		}
	}
	return nil
}

// salvage returns the header and the whole messages of a damaged document.
func salvage(text string) jsonl.Value {
	if gjson.Get(text, "sessionId").Str == "" {
		return jsonl.Value{}
	}
	whole := []byte("{")
	for _, name := range []string{"sessionId", "projectHash", "kind"} {
		whole = append(whole, `"`+name+`":`...)
		whole = append(gjson.AppendJSONString(whole, gjson.Get(text, name).Str), ',')
	}
	var messages []string
	for _, m := range gjson.Get(text, "messages").Array() {
		if jsonl.Check(m.Raw) == nil {
			messages = append(messages, m.Raw)
		}
	}
	document, _ := jsonl.Parse(string(whole) + `"messages":[` + strings.Join(messages, ",") + "]}") // or else missing
	return document
}

// threadID names the thread in a file, which may have lost its header.
func threadID(path string, header jsonl.Value) model.ThreadID {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	id := cmp.Or(header.Get("sessionId").Str(), name)
	chats, below := chatsFolder(path)
	switch {
	case len(below) > 1:
		return model.ThreadID{Session: topSession(chats, below[0]), Subagent: name}
	case header.Get("kind").Str() == "subagent": // before they had folders
		return model.ThreadID{Session: id, Subagent: name}
	default:
		return model.ThreadID{Session: id}
	}
}
